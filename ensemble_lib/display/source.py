"""Show the library's code in a chapter, straight from its module."""

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from ensemble_lib.base.code_words import reworded, words_in
from ensemble_lib.base.words import listed, tr, trc
from ensemble_lib.display.listing import listing

CHECKS_OF_ARGUMENTS = re.compile(r"\A@takes\(.*?^(?=def )", re.DOTALL | re.MULTILINE)
#: The context of the messages that are comments and docstrings.
IN_THE_SOURCE = "in the source"


@dataclass(frozen=True, repr=False)
class Source:
    """Python code that a notebook shows highlighted."""

    code: str
    summary: str = ""  #: if given, the code is in a fold with this label

    def __repr__(self) -> str:
        return self.code

    def _repr_html_(self) -> str:
        if not self.summary:
            return listing(self.code)
        label = f"<summary>{escape(self.summary)}</summary>"
        return f'<details class="eb-source">{label}{listing(self.code)}</details>'


def source(*things: Callable[..., Any], folded: bool = False) -> Source:
    """The source of these functions, methods or classes, under the name of each one's module."""
    blocks, module = [], None
    for thing in things:
        heading = "" if thing.__module__ == module else f"# {thing.__module__}\n"
        blocks.append(heading + reworded(as_written(thing), _translated))
        module = thing.__module__
    names = listed(thing.__name__ for thing in things)
    return Source("\n".join(blocks), tr("The library's source: {}", names) if folded else "")


def as_written(thing: Callable[..., Any]) -> str:
    """The part of its code that is shown, in English."""
    return CHECKS_OF_ARGUMENTS.sub("", textwrap.dedent(inspect.getsource(thing)))


def remark_in(text: str) -> str:
    """The words of a comment or a docstring. Any other string is code, and has none."""
    return words_in(text).strip() if text.startswith(("#", '"""')) else ""


def _translated(text: str) -> str:
    english = remark_in(text)
    if not english or (words := trc(IN_THE_SOURCE, english)) == english:
        return text
    if text.startswith("#"):
        return "# " + words.replace("\n", "\n# ")
    return f'"""{words}\n"""' if "\n" in words else f'"""{words}"""'
