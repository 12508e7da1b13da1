"""Which cells run before a cell: all of them, less those that are known to make no difference.

Whether code changes an object cannot be read from its text. So a cell is left out only if the book
marks it as `skippable`, which a test proves, and no code of the reader's comes before it.
"""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ensemble_lib.display.cells.names import Names, names, parsed

#: With these, code can read a name that its text does not hold.
READS_ANY_NAME = re.compile(
    r"\b((globals|locals|vars|dir)\b(?!\(\w)|(eval|exec|inspect|modules|_getframe|__globals__)\b)"
    r"|import __main__|from __main__"
)


@dataclass(frozen=True)
class Cell:
    """A cell of a page, or the code of a folded solution."""

    id: str
    source: str
    original: str | None = None  #: the book's source, if that may be another
    solution: bool = False  #: if so, only later solutions come after it
    skippable: bool = False  #: whether the book's source changes nothing but the names it binds
    #: The state that the reader has given each of its figures, by their number in the output.
    figures: Mapping[str, Any] = field(default_factory=dict, compare=False)

    @property
    def names(self) -> Names:
        """Those of its source, or of the book's while that has a syntax error."""
        return names(self.source if parsed(self.source) else self.original or "")


def plan(cells: Sequence[Cell]) -> list[Cell]:
    """The cells to run, in order, so that the last does what it does in a run from the top."""
    page = _down_to_last(cells)
    edited = [not _same_code(cell.source, cell.original) for cell in page]
    if any(READS_ANY_NAME.search(cell.source) for cell in page):
        return page
    first = [*edited[:-1], True].index(True)
    return _with_needs(page, [c for n, c in enumerate(page) if n >= first or not c.skippable])


def needs(cells: Sequence[Cell]) -> list[Cell]:
    """The earlier cells that bind the names which the last one uses, or which those cells use."""
    return _with_needs(_down_to_last(cells), [cells[-1]])[:-1]


def _down_to_last(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cells[-1].solution or not cell.solution]


def _with_needs(page: list[Cell], chosen: list[Cell]) -> list[Cell]:
    while True:
        # A function finds its globals when it is called, which may be from any later cell.
        ids, later = {c.id for c in chosen}, {name for c in chosen for name in c.names.later}
        wanted, found = set(later), []
        for cell in reversed(page):
            if cell.id in ids or cell.names.binds & wanted:
                found.append(cell)
                wanted = (wanted - cell.names.always_binds) | cell.names.reads | later
        if len(found) == len(chosen):
            return chosen
        chosen = found[::-1]


@lru_cache(maxsize=256)
def _same_code(source: str, original: str | None) -> bool:
    """Whether the reader has changed no more than comments and values, as in `depth = 3`."""
    if original is None or source == original:
        return True
    new, old = parsed(source), parsed(original)
    return bool(new and old and _alike(new[0], old[0]))


def _alike(new: Any, old: Any) -> bool:
    if isinstance(new, ast.expr) and isinstance(old, ast.expr) and _is_value(new):
        return True
    if isinstance(new, ast.AST):
        fields = (_alike(part, getattr(old, name)) for name, part in ast.iter_fields(new))
        return type(new) is type(old) and all(fields)
    if isinstance(new, list):
        return len(new) == len(old) and all(map(_alike, new, old))
    return bool(new == old)


def _is_value(code: ast.expr) -> bool:
    try:
        ast.literal_eval(code)
    except (ValueError, TypeError):
        return False
    return True
