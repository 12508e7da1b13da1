"""The proof that the book's skippable cells may be left out. It watches nbval's run of them."""

import random
from collections.abc import Iterator
from functools import cached_property
from types import FunctionType, ModuleType

import numpy as np

from ensemble_lib.display.cells.names import names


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


class Watch:
    """Notes each skippable cell that changes more than the names which it is seen to bind."""

    def __init__(self, shell, sources, skippable):
        self.space, self.unproved = shell.user_ns, set(skippable)
        self.own = {name for source in sources for name in names(source).binds}
        self.own.discard("_")  # IPython binds it after every cell
        self.skippable, self.source, self.faulty = set(skippable), None, []
        shell.events.register("pre_run_cell", self.before)
        shell.events.register("post_run_cell", self.after)

    def before(self, cell):
        self.source = cell.raw_cell.strip()
        if self.source in self.skippable:
            self.given = {name: self.space[name] for name in self.own & self.space.keys()}
            self.state = state_of(self.given)

    def after(self, _):
        if self.source in self.skippable:
            others = self.given.keys() - names(self.source).binds
            rebound = any(self.space.get(name, self) is not self.given[name] for name in others)
            if rebound or state_of(self.given) != self.state:
                self.faulty.append(self.source)
            self.unproved.discard(self.source)

    def check(self):
        assert not self.faulty and not self.unproved, (self.faulty, self.unproved)
