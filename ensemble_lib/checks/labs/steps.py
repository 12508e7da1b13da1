"""What the labs share: rows to check a step on, and the choice of the model that ends a lab."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.checks.check import Case
from ensemble_lib.checks.raised import UnusableResult
from ensemble_lib.checks.verdict import Verdict


def yours_or_library(yours: Any, library: Any, steps: Sequence[Verdict]) -> Any:
    """Your model if every step holds, and otherwise the library's. It prints which, and why."""
    faults = [fault for n, step in enumerate(steps, start=1) if (fault := _fault(n, step))]
    if faults:
        print(*faults, tr("So this is the library's model, in the place of yours."), sep="\n")
        return library
    print(tr("All {} steps hold, so this is your own model.", len(steps)))
    return yours


def _fault(n: int, step: Verdict) -> str:
    if step.outcome == "fails":
        return tr("Step {n}: fails.", n=n)
    if not step:
        return tr("Step {n}: not attempted.", n=n)
    return "" if step.yours else tr("Step {n}: the function is the library's, and not yours.", n=n)


def draw_rows(rng: np.random.Generator, least: int, most: int) -> Case:
    """Some rows of two or three columns, with balanced labels that follow a noisy circle."""
    m, d = rng.integers([least, 2], [most + 1, 4])
    X = rng.random((m, d)).round(3)
    distance = np.linalg.norm(X - 0.4, axis=1) + rng.normal(0, 0.1, m)
    return {"X": X, "y": np.where(distance < np.median(distance), 1, -1)}


def two_items(result: Any, names: str) -> tuple[Any, Any]:
    """The two things that a step must return, or an error that says so."""
    if not isinstance(result, tuple | list) or len(result) != 2 or hasattr(result[0], "predict"):
        raise UnusableResult(tr("The function must return two things: {names}.", names=names))
    return result[0], result[1]


def as_label(score: Array) -> Ints:
    """+1 for a score of 0 or more, and −1 for the rest."""
    return np.where(score >= 0, 1, -1)
