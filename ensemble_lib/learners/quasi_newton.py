"""L-BFGS: steps like Newton's, for a problem whose Hessian would cost too much.

It learns how the objective bends from how the gradient changed over the last few steps. See Nocedal
and Wright, Numerical Optimization, Algorithm 7.4.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ensemble_lib.base.arrays import TIE, Floats
from ensemble_lib.learners.objective import Objective, Point

MOST_STEPS = 1000  # it seldom needs more than a hundred
MEMORY = 10  # how many steps it learns from
CLOSE = 1e-9  # it stops when a step would gain less than this share of the objective
SLIGHT = 1e-6  # a penalty below this share of the objective leaves some directions all but flat


def quasi_newton(objective: Objective, point: Point) -> tuple[Point, bool]:
    """Go downhill from a point. Return where that ends, and whether it is the minimum."""
    history: deque[tuple[Floats, Floats]] = deque(maxlen=MEMORY)
    start = point.value
    inverse = 1 / (start + objective.ridge)  # a first guess at the Hessian's inverse: a diagonal
    due = _steps_worth_a_block(len(objective.Z), len(objective.ridge), len(point.w))
    if objective.ridge[0] < SLIGHT * start:  # a long flat valley could pass for the minimum
        due = 0
    for t in range(MOST_STEPS):
        if t == due:  # one block of the Hessian undoes the columns' correlation for every plane
            inverse, due = np.linalg.inv(objective.mean_block(point)), 3 * due + 8
        step = _step(point.gradient, history, inverse)
        if np.vdot(point.gradient, step) <= CLOSE * point.value or point.value <= TIE * start:
            return point, True
        before, point = point, objective.downhill(point, step)
        moved, change = point.w - before.w, point.gradient - before.gradient
        if np.vdot(moved, change) > 0:
            history.append((moved, change))
    return point, False


def _steps_worth_a_block(n: int, d: int, n_planes: int) -> int:
    """How many steps cost about as much as making and inverting one block. Fewer may be enough."""
    return (n * d**2 + 3 * d**3) // (5 * n * d * (n_planes + 2))


def _step(gradient: Floats, history: Sequence[tuple[Floats, Floats]], inverse: Floats) -> Floats:
    """Hessian⁻¹ · gradient, by a guess at the inverse that each (move, change) corrects."""
    times, shares = np.multiply if inverse.ndim == 1 else np.matmul, []
    for moved, change in reversed(history):  # take out what the known changes account for
        shares.append(np.vdot(moved, gradient) / np.vdot(moved, change))
        gradient = gradient - shares[-1] * change
    step = times(gradient, inverse)
    if history:  # the last move gives the guess its size
        moved, change = history[-1]
        step *= np.vdot(moved, change) / np.vdot(times(change, inverse), change)
    for (moved, change), share in zip(history, reversed(shares), strict=True):  # and put it back
        step += (share - np.vdot(change, step) / np.vdot(moved, change)) * moved
    return step
