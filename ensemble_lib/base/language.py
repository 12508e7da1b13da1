"""Choose the language of all that the library shows."""

import os
import sys

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_option
from ensemble_lib.base.words import LANGUAGES, VARIABLE, language, speaking

#: These word their figures and checks once, when they are imported.
WORDED_ON_IMPORT = {"ensemble_lib.figures", "ensemble_lib.checks"}


def set_language(name: str) -> None:
    """Show messages, figures and verdicts in "en" or "zh". Call it before any other import."""
    if check_option("name", name, LANGUAGES) != language() and WORDED_ON_IMPORT & {*sys.modules}:
        with speaking(name):
            raise InputError("Restart Python, and set the language before any other import.")
    os.environ[VARIABLE] = name
