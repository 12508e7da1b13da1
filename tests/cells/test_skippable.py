"""The proof that the book's skippable cells may be left out of a run."""

import json
import random
from collections.abc import Iterator
from functools import cached_property
from types import FunctionType, ModuleType

import numpy as np
import pytest
from plain_python import IN_A_PAGE, execute

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.cells import runnable_cells
from ensemble_lib.display.cells.names import names
from ensemble_lib.display.cells.needs import Cell
from ensemble_lib.display.cells.outputs import CURRENT
from ensemble_lib.display.cells.session import Session

NOTEBOOKS = sorted((shipped_root() / "chapters").glob("*.ipynb"))


def contents(thing, seen):
    """All that is in it, however deep, as values that can be compared."""
    if isinstance(thing, str | int | float | np.generic | None):
        return repr(thing)
    if id(thing) in seen or isinstance(thing, type | ModuleType | FunctionType):
        return "seen"
    seen[id(thing)] = thing
    if isinstance(thing, np.ndarray):
        return thing.shape, thing.tobytes()
    if isinstance(thing, np.random.Generator):
        return thing.bit_generator.state
    if isinstance(thing, Iterator) and not hasattr(thing, "closed"):
        return object()  # nothing can tell whether it has moved on
    if isinstance(thing, list | tuple | set | dict):
        return [contents(one, seen) for one in (thing.items() if type(thing) is dict else thing)]
    own = getattr(thing, "__dict__", {}).items()
    kept = [one for one in own if not isinstance(getattr(type(thing), one[0], 0), cached_property)]
    return contents(kept, seen)


def state_of(values):
    draws = np.random.get_state()[1:3], random.getstate()  # noqa: NPY002
    return contents([values, draws, np.get_printoptions(), np.geterr()], {})


def faulty(cells):
    """The skippable cells that change more than the names which they are seen to bind."""
    surroundings, space = Session()._surroundings, {"__name__": "__main__", "display": print}
    space["__builtins__"], outside = __builtins__, CURRENT.set(IN_A_PAGE)
    last = max((place for place, cell in enumerate(cells) if cell.skippable), default=-1)
    with surroundings.as_new(""):
        for cell in cells[: last + 1]:
            given = {name: value for name, value in space.items() if not name.startswith("__")}
            before = state_of(given) if cell.skippable else None
            execute(cell.source, space)
            others = [name for name in given if name not in names(cell.source).binds]
            rebound = any(space.get(name, space) is not given[name] for name in others)
            if cell.skippable and (rebound or state_of(given) != before):
                yield cell.id
    CURRENT.reset(outside)
    if surroundings.changed:
        yield "Python itself"


@pytest.mark.parametrize("path", NOTEBOOKS, ids=[path.stem for path in NOTEBOOKS])
def test_a_skippable_cell_changes_nothing_but_its_own_names(path):
    assert list(faulty(runnable_cells(json.loads(path.read_bytes())))) == []


@pytest.mark.parametrize(
    "code",
    [
        *("x.T[0] = 1", "z = rng.random()", "model.fit([[0], [1]], [0, 1])", "del x"),
        *("np.random.rand()", "np.set_printoptions(precision=1)", "globals()['x'] = 1"),
    ],
)
def test_that_proof_can_fail(code):
    made = """import numpy as np
from ensemble_lib import DecisionStump
x, rng, model = np.zeros(2), np.random.default_rng(0), DecisionStump()"""
    assert list(faulty([Cell("made", made), Cell("changes", code, skippable=True)])) == ["changes"]
