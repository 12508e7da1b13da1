"""An error in a cell, told in the reader's own lines."""

import re
import sys
import traceback

from ensemble_lib.base.advice import advice, misspelt
from ensemble_lib.base.words import later, tr

NEEDS_A_NOTEBOOK = tr(
    "This code needs a package that the web page does not have, so it runs in a notebook."
)
NO_FILE = tr("A web page has only the files that you have chosen in it since it was opened.")
NO_INPUT = tr("A web page cannot ask for input, so write the value in the code.")
NO_INSTALL = tr("A web page cannot install packages, but it has numpy and ensemble_lib already.")
NO_COMMAND = tr("A line that starts with % or ! works only in a notebook, so remove it here.")
IN_THE_PAGE = ("numpy", "ensemble_lib", "tqdm", "openpyxl")
#: A name that is like none of these and none in the page may be a package or a mistake.
IN_A_NOTEBOOK = (
    *("matplotlib", "sklearn", "ipywidgets", "IPython", "pandas", "scipy", "seaborn"),
    *("xgboost", "lightgbm", "catboost", "torch", "PIL"),
)
MOST_CALLS, MOST_LETTERS = 4, 2000


def file_name(cell_id: str) -> str:
    """The name under which a cell is compiled."""
    return f"<cell {cell_id}>"


def explain(error: BaseException, cell_id: str) -> str:
    """The last few calls that were in cells, then the error."""
    report = traceback.TracebackException.from_exception(error)
    own = [call for call in report.stack if call.filename.startswith("<cell ")]
    lines = list(dict.fromkeys(_quote(call, cell_id) for call in own))[-MOST_CALLS:]
    message = "".join(report.format_exception_only()).rstrip()
    if isinstance(error, SyntaxError) and error.filename == file_name(cell_id):
        lines.append(tr("Line {}:", error.lineno))
        message = message.partition("\n")[2]
    return "\n".join([*lines, message[:MOST_LETTERS].removeprefix("ensemble_lib.base.errors.")])


def help_with(error: BaseException) -> str:
    """One sentence on what a page cannot do, or else on a common error. It may be empty."""
    match error:
        case SyntaxError(text=str(line)) if re.match(r"\s*[%!]?(pip3?|conda) ", line):
            return NO_INSTALL
        case SyntaxError(text=str(line), msg="invalid syntax") if re.match(r"\s*[%!]", line):
            return NO_COMMAND
        case ModuleNotFoundError(name=str(name)) if name in IN_A_NOTEBOOK:
            return NEEDS_A_NOTEBOOK
        case ModuleNotFoundError(name=str(name)) if "." not in name:
            return misspelt(name, [*IN_THE_PAGE, *IN_A_NOTEBOOK, *sys.stdlib_module_names]) or tr(
                "The web page has no package {}, so check its spelling, or use a notebook.", name
            )
        case ImportError():
            return tr("The package has nothing of this name, so check its spelling and capitals.")
        case FileNotFoundError():
            return NO_FILE
        case EOFError() if "when reading" in str(error):
            return NO_INPUT
    return advice(error)[:MOST_LETTERS]


def _quote(call: traceback.FrameSummary, cell_id: str) -> str:
    here = call.filename == file_name(cell_id)
    if call.name.isidentifier():
        place = later("Line {}, in {}:") if here else later("Line {} of an earlier cell, in {}:")
    else:
        place = later("Line {}:") if here else later("Line {} of an earlier cell:")
    return f"{tr(place, call.lineno, call.name)}\n    {call.line}"
