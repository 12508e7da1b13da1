"""Run any cell of a page, after those that it needs, as if the page had been run from the top."""

import ast
import io
import linecache
import sys
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from ensemble_lib.base.errors import InputError
from ensemble_lib.display.cells.errors import explain, file_name
from ensemble_lib.display.cells.needs import Cell, last_to_set, names, needs
from ensemble_lib.display.cells.outputs import CURRENT, Outputs, Stream
from ensemble_lib.display.shown import Shown
from ensemble_lib.figures.kit.marks import Plain

#: Given a cell's id, a kind and its contents. Besides the kinds of output there are "start", with
#: the ids of the cells that it needs, and "end", with whether it ran without an error.
Tell = Callable[[str, str, Any], None]


@dataclass(eq=False)
class Run:
    """One run of a cell."""

    source: str
    after: list["Run"]  #: the runs that gave it its names
    bound: dict[str, Any] = field(default_factory=dict)
    succeeded: bool = False


class Session:
    """The cells that have run. Each sees only the names of those that it needs.

    So a cell finds the values that belong to its place in the page, whatever has run since.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._runs: dict[str, Run] = {}
        self._figures: dict[str, tuple[str, Run, list[Shown]]] = {}

    def run(
        self, cells: Sequence[Cell], token: str, tell: Tell, up_to_date: Collection[str] = ()
    ) -> None:
        """Run the last of the cells, and first those that it needs and that have not run as it is.

        Args:
            cells: The page, down to the cell to run.
            token: Names this request, so that `scene` can find the figures that it displayed.
            tell: Gets what happens. It is first told "plan", with the ids of the cells to be run.
            up_to_date: Earlier cells whose outputs the page has already, and does not want again.
        """
        needed, last = needs(cells), cells[-1]
        plan = self._plan(last, needed)
        tell(last.id, "plan", [cell.id for cell in plan])
        for cell in plan:
            draws = cell is last or cell.id not in up_to_date
            if not self._run(cell, needed[cell.id], token, tell, draws):
                break

    def scene(self, cells: Sequence[Cell], token: str, index: int, state: Plain) -> Plain:
        """A scene of a figure that the last cell displayed. After a restart, that runs again."""
        last = cells[-1].id
        if last not in self._figures or self._figures[last][0] != token:
            self.run(cells, token, lambda *_: None, [cell.id for cell in cells])
        made_for, run, figures = self._figures.get(last, ("", None, []))
        if run is None or made_for != token or index >= len(figures):
            raise InputError("Python has lost this figure. Run its cell again.")
        self._enter([*run.after, run])
        return figures[index].follow(state)

    def _plan(self, last: Cell, needed: Mapping[str, list[Cell]]) -> list[Cell]:
        chain, stale, count = [*needed[last.id], last], {last}, 0
        while count < (count := len(stale)):
            for cell in chain:
                run, before = self._runs.get(cell.id), needed[cell.id]
                inputs = [self._runs.get(one.id) for one in before]
                fresh = run and run.succeeded and (run.source, run.after) == (cell.source, inputs)
                if not fresh or stale.intersection(before):
                    stale.add(cell)
                if run and cell in stale:  # what it changed in place must be made anew
                    stale.update(*(last_to_set(name, before) for name in names(cell).changes))
        return [cell for cell in chain if cell in stale]

    def _run(self, cell: Cell, before: list[Cell], token: str, tell: Tell, draws: bool) -> bool:
        run = self._runs[cell.id] = Run(cell.source, [self._runs[one.id] for one in before])
        outputs = Outputs(lambda kind, contents: tell(cell.id, kind, contents), draws)
        tell(cell.id, "start", [one.id for one in before])
        self._enter(run.after)
        given, outside = dict(self._namespace), CURRENT.set(outputs)
        try:
            with redirect_stdout(Stream("stdout")), redirect_stderr(Stream("stderr")):
                _execute(cell, self._namespace, outputs)
            run.succeeded = True
        except BaseException as error:  # a reader's code may raise anything, SystemExit included
            tell(cell.id, "error", explain(error, cell.id))
            if isinstance(error, MemoryError):  # only a new worker gives the memory back
                raise
        finally:
            outputs.flush()
            CURRENT.reset(outside)
        own = names(cell).binds | names(cell).changes
        run.bound = {
            name: value
            for name, value in self._namespace.items()
            if name in own or not (name.startswith("__") or given.get(name, self) is value)
        }
        if draws:
            self._figures[cell.id] = (token, run, outputs.figures)
        tell(cell.id, "end", run.succeeded)
        return run.succeeded

    def _enter(self, runs: list[Run]) -> None:
        self._namespace.clear()
        self._namespace.update(__name__="__main__", __builtins__=__builtins__, display=_display)
        for run in runs:
            self._namespace.update(run.bound)


def _execute(cell: Cell, namespace: dict[str, Any], outputs: Outputs) -> None:
    """As a notebook does, show the value of a last expression that no semicolon follows."""
    name = file_name(cell.id)
    linecache.cache[name] = (len(cell.source), None, io.StringIO(cell.source).readlines(), name)
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        tree = ast.parse(cell.source, name)
        last = tree.body[-1] if tree.body else None
        if not isinstance(last, ast.Expr) or cell.source.rstrip().endswith(";"):
            exec(compile(tree, name, "exec"), namespace)
            return
        exec(compile(ast.Module(tree.body[:-1], []), name, "exec"), namespace)
        value = eval(compile(ast.Expression(last.value), name, "eval"), namespace)
        if value is not None:
            outputs.display(value)


def _display(*things: object, **_: object) -> None:
    if outputs := CURRENT.get():
        outputs.display(*things)


def _show_warning(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
    print(f"{category.__name__}: {message}", file=sys.stderr)
