"""Help with the errors that beginners make most often."""

import difflib
import re
import traceback
from collections.abc import Iterable, Mapping

from ensemble_lib.base.words import later, tr

#: By what Python's own message says. The first that matches is given.
SYNTAX = {
    r"U\+(FF|30|201|00A0)": later(
        "Python needs half-width punctuation and spaces, so switch your input method to English."
    ),
    "never closed": later("A bracket that opens on this line is not closed."),
    "unmatched|not match": later("A closing bracket on this line has no opening bracket."),
    "unterminated": later("A string that starts on this line has no closing quotation mark."),
    "expected ':'": later("This line needs a colon at its end."),
    "indented block": later("Indent the line that follows a colon by four spaces."),
    "unexpected indent|unindent|tabs": later(
        "Lines of one block must start with the same number of spaces."
    ),
    "outside function": later("Indent this line, so that it is inside its function."),
    "'=='": later("To compare two values, write == in the place of =."),
    "comma": later("A comma, an operator or a closing bracket is missing here."),
    "": later("Python cannot read this line, so check its spelling, brackets and commas."),
}
#: Likewise, for other errors whose own words do not say what to change.
OTHERS = {
    r"bitwise_xor|for \^": later("In Python, ^ is not a power. Write x**2, and np.exp(x)."),
    r"cast.*dtype\('float.*dtype\('int": later(
        "An array of integers cannot hold fractions. Make it with floats, as np.zeros(m) does."
    ),
    r"converted.*scalars": later(
        "One number is needed here, and an array is given. "
        "The functions of math take one number, and those of np take arrays."
    ),
    r"truth.*array.*ambiguous": later(
        "A condition needs one value, and an array is given. "
        "To test each entry of an array, use np.where, with ~ for not."
    ),
    r"'(numpy\.)?(float|int|ndarray)\d*'.*callable": later(
        "A round bracket follows a number or an array. To multiply, write *. To index, write [ ]."
    ),
    "(unexpected|invalid) keyword": later(
        "The function has no argument of this name, so check its spelling."
    ),
}


def advice(error: BaseException) -> str:
    """What probably went wrong, in the reader's language, or "" if it is no common error."""
    match error:
        case SyntaxError(msg=message):
            return _first(SYNTAX, str(message))
        case UnboundLocalError():
            return tr("The function uses a variable before it gives that variable a value.")
        case NameError(name=str(name)):
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            return misspelt(name, [*frame.f_locals, *frame.f_globals, *frame.f_builtins]) or tr(
                "Nothing is named {} yet, so check its spelling, or define or import it first.",
                name,
            )
        case AttributeError(name=str(name), obj=None):
            return tr("The value before .{} is None, so a function may lack its return.", name)
        case AttributeError(name=str(name)) if name.endswith("_") and hasattr(error.obj, "fit"):
            return misspelt(name, dir(error.obj)) or tr(
                "This model has no {}, so check the spelling, and that fit was called first.", name
            )
        case AttributeError(name=str(name)):
            return misspelt(name, dir(error.obj)) or tr(
                "The value before the dot has no attribute {}, so check its type and the spelling.",
                name,
            )
        case TypeError() | ValueError():
            return _first(OTHERS, str(error))
        case RecursionError():
            return tr("A function calls itself too many times, so check when it stops.")
    return ""


def _first(table: Mapping[str, str], message: str) -> str:
    return next((tr(words) for pattern, words in table.items() if re.search(pattern, message)), "")


def misspelt(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the most similar known name, or "" if none is similar."""
    others = {one.lower(): one for one in known if one != name and not one.startswith("_")}
    close = difflib.get_close_matches(name.lower(), others, n=1, cutoff=0.75)
    if not close:
        return ""
    return tr("Python does not know {}, which may be a misspelling of {}.", name, others[close[0]])
