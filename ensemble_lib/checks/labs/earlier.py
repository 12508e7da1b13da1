"""Faults of a step that lie in the earlier steps' functions, or in what it gives them."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from ensemble_lib.base.words import tr
from ensemble_lib.checks.check import Check, Formula
from ensemble_lib.checks.reading import outer_names
from ensemble_lib.checks.results import short


@dataclass(frozen=True)
class Rule:
    """What an argument must be: as a test, and as a sentence."""

    test: Callable[[Any], Any]
    sentence: str


class Misuse(Exception):
    """An earlier step was called with an argument that breaks its rule."""


@dataclass(frozen=True)
class Earlier:
    """The checks of earlier steps, by their functions' names, and rules, by arguments' names."""

    checks: Mapping[str, Check]
    rules: Mapping[str, tuple[Rule, ...]] = field(default_factory=dict)

    def __call__(self, step: Formula, arguments: list[Any]) -> str:
        """A hint for a step that fails on these arguments, if the cause is of this kind."""
        used = _used_by(step)
        for name, check in self.checks.items():
            if name in used and check(used[name]).outcome == "fails":
                return tr("This step uses {}, which fails its own check. Fix that first.", name)
        if not inspect.isfunction(step):
            return ""
        watched = {n: partial(self._watch, n, used[n]) for n in self.checks if n in used}
        names = step.__globals__ | watched
        again = FunctionType(step.__code__, names, None, step.__defaults__, step.__closure__)
        try:
            with np.errstate(all="ignore"):
                again(*arguments)
        except Exception as error:  # any other error is in the verdict already
            return str(error) if isinstance(error, Misuse) else ""
        return ""

    def _watch(self, name: str, function: Formula, /, *given: Any, **named: Any) -> Any:
        bound = inspect.signature(function).bind(*given, **named).arguments
        for argument, value in zip(self.checks[name].arguments, bound.values(), strict=False):
            for rule in self.rules.get(argument, ()):
                if not rule.test(np.asarray(value)):
                    raise Misuse(
                        tr(
                            "{call} is given {argument} = {value}. {rule}",
                            call=f"{name}({', '.join(bound)})",
                            argument=argument,
                            value=short(value),
                            rule=rule.sentence,
                        )
                    )
        return function(*given, **named)


def _used_by(step: Formula) -> dict[str, Any]:
    """The global names that a step reads, itself or through the student's other functions."""
    used: dict[str, Any] = {}
    waiting, home = [step], step.__module__
    while waiting:
        new = {name: one for name, one in outer_names(waiting.pop()).items() if name not in used}
        used |= new
        waiting += [one for one in new.values() if getattr(one, "__module__", "") == home]
    return used
