"""Run any cell of a page as a run from the top does. No run uses what an earlier one left."""

import __future__

import ast
import io
import linecache
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from ensemble_lib.base.errors import InputError
from ensemble_lib.display.cells.errors import explain, file_name, help_with
from ensemble_lib.display.cells.needs import Cell, needs, plan
from ensemble_lib.display.cells.outputs import CURRENT, RESULTS, Outputs, Stream
from ensemble_lib.display.cells.surroundings import Surroundings
from ensemble_lib.display.shown import Shown
from ensemble_lib.figures.kit.marks import Plain

#: Given a cell's id, a kind and its contents. Besides the kinds of output there are "start", with
#: the ids of the cells whose names it uses, and "end", with whether it ran without an error.
Tell = Callable[[str, str, Any], None]


@dataclass(frozen=True)
class Drawn:
    """The figures of a run's last cell, with the names that the reader's models in them use."""

    token: str
    main: ModuleType
    figures: list[Shown]


class Session:
    """Runs cells, and keeps only their figures. `folders` are those where code may write files."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._surroundings = Surroundings(folders)
        self._drawn: dict[str, Drawn] = {}
        self._last: tuple[str, str] | None = None

    def can_serve(self, cell_id: str = "", token: str = "") -> bool:
        """Once a run has changed Python itself, it is fit only for the figures of that run."""
        return not self._surroundings.changed or (cell_id, token) == self._last

    def run(
        self, cells: Sequence[Cell], token: str, tell: Tell, up_to_date: Collection[str] = ()
    ) -> None:
        """Run the cells in new names. An error ends that only if the last cell needs the names.

        Args:
            cells: The page, down to the cell to run.
            token: Names this request, so that `scene` can find the figures that it displayed.
            tell: Gets what happens. It is first told "plan", with the ids of the cells to be run.
            up_to_date: Earlier cells whose outputs the page has already, and does not want again.
        """
        last, chosen, main = cells[-1], plan(cells), ModuleType("__main__")
        vars(main)["display"] = _display
        self._last, self._drawn[last.id] = (last.id, token), Drawn(token, main, figures := [])
        tell(last.id, "plan", [cell.id for cell in chosen])
        with _as_main(main), self._surroundings.as_new("\n".join(c.source for c in chosen)):
            warnings.showwarning = _show_warning
            for cell in chosen:
                draws = cell is last or cell.id not in up_to_date
                tell(cell.id, "start", [one.id for one in needs(cells[: cells.index(cell) + 1])])
                succeeded, shown = _run(cell, vars(main), tell, draws)
                tell(cell.id, "end", succeeded)
                if cell is last:
                    figures += shown
                elif not succeeded and cell in needs(cells):
                    break
        if not figures:
            vars(main).clear()  # its functions refer to it, so it would wait for the collector

    def scene(self, cells: Sequence[Cell], token: str, index: int, state: Plain) -> Plain:
        """A scene of a figure that the last cell displayed. If it is not kept, that runs again."""
        last = cells[-1].id
        if last not in self._drawn or self._drawn[last].token != token:
            self.run(cells, token, lambda *_: None, [cell.id for cell in cells])
        if index >= len((drawn := self._drawn[last]).figures):
            raise InputError("Python has lost this figure. Run its cell again.")
        with _as_main(drawn.main):
            return drawn.figures[index].follow(state)


@contextmanager
def _as_main(module: ModuleType) -> Iterator[None]:
    """That is where pickle and dataclasses look for a cell's classes."""
    usual, sys.modules["__main__"] = sys.modules["__main__"], module
    try:
        yield
    finally:
        sys.modules["__main__"] = usual


def _run(cell: Cell, names: dict[str, Any], tell: Tell, draws: bool) -> tuple[bool, list[Shown]]:
    """Whether the cell ran without an error, and the figures that it displayed."""
    outputs = Outputs(lambda kind, contents: tell(cell.id, kind, contents), draws)
    outside, failure = CURRENT.set(outputs), None
    try:
        with redirect_stdout(Stream("stdout")), redirect_stderr(Stream("stderr")):
            _execute(cell, names, outputs)
        for index, figure in enumerate(outputs.figures):  # a later cell may ask for its points
            if state := cell.figures.get(str(index)):
                figure.take(state)
    except BaseException as error:  # a reader's code may raise anything, SystemExit included
        failure = {"help": help_with(error), "text": explain(error, cell.id)}
        if isinstance(error, MemoryError):  # only a new worker gives the memory back
            raise
    finally:
        CURRENT.reset(outside)
        outputs.flush()
        if failure:
            tell(cell.id, "error", failure)
    return not failure, outputs.figures


def _execute(cell: Cell, names: dict[str, Any], outputs: Outputs) -> None:
    """Show the value of a last expression, as a notebook does, and of any verdict or figure."""
    name, lines = file_name(cell.id), io.StringIO(cell.source, newline=None).readlines()
    linecache.cache[name] = (len(cell.source), None, lines, name)
    tree = ast.parse(cell.source, name)
    steps, future = [], 0  # all is compiled first, so nothing runs of a cell with a syntax error
    for one in tree.body:
        if isinstance(one, ast.Expr):
            steps.append(compile(ast.Expression(one.value), name, "eval", future))
        else:
            steps.append(compile(ast.Module([one], []), name, "exec", future))
        future |= steps[-1].co_flags & __future__.annotations.compiler_flag
    for statement, step in zip(tree.body, steps, strict=True):
        value, is_last = eval(step, names), statement is tree.body[-1]
        rest = lines[(statement.end_lineno or 0) - 1].encode()[statement.end_col_offset :]
        wanted = not rest.lstrip().startswith(b";") if is_last else isinstance(value, RESULTS)
        if wanted and value is not None:
            outputs.display(value)


def _display(*things: object, **_: object) -> None:
    if outputs := CURRENT.get():
        outputs.display(*things)


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    print(f"{category.__name__}: {message}", file=sys.stderr)
