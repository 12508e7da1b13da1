"""What keeps a page readable in a browser that is too old, or has no storage."""

import json
import re
from pathlib import Path

from ensemble_lib.display.oldest import is_new_enough, too_old

INLINE = Path(__file__).with_name("inline")
#: With no script to open their drawer, the contents stand below the text on a narrow screen.
WITHOUT_SCRIPTS = (
    "<style>dialog:not([open]){display:none}@media (max-width:959.98px){"
    "html:not(.eb-scripts) .bd-container__inner{flex-direction:column-reverse}"
    "html:not(.eb-scripts) #pst-primary-sidebar{position:static;visibility:visible;"
    "width:auto;max-width:none;height:auto;max-height:none;margin:0;flex:none}}</style>"
)


def call(name: str, *arguments: str) -> str:
    """A call of the function in a file of `inline/`. The arguments are JavaScript."""
    code = re.sub(r"(?m)^\s*(/[/*].*\n)?", "", (INLINE / name).read_text("utf-8"))
    return f"{code.strip()}({', '.join(arguments)})"


def gate() -> str:
    """The first script of a page. It sets `ensembleTooOld` and says so, or a class `eb-scripts`."""
    sentence = json.dumps(too_old(), ensure_ascii=False)
    return f"<script>{call('gate.js', is_new_enough(), sentence)}</script>"


def with_safe_storage(script: bytes) -> bytes:
    """A script of the theme's, which now goes on if the storage fails."""
    return b"(function (localStorage) {%b\n})(%b);\n" % (script, call("storage.js").encode())
