"""Newton's method for a convex loss with a ridge penalty."""

from collections.abc import Callable
from numbers import Real

import numpy as np

from ensemble_lib.base.arrays import TIE, TINY, Floats
from ensemble_lib.base.errors import InputError

MOST_STEPS = 100  # of Newton's method, which seldom needs more than fifteen
MOST_UNKNOWNS = 4000  # the Hessian has the square of this many entries
HEAVIEST = 1e20  # the largest weight of a row for which those steps are enough


def penalty(C: float, d: int, weights: Floats) -> Floats:
    """The penalty on each of d coefficients, and none on the intercept."""
    if not isinstance(C, Real) or not C >= TINY:
        raise InputError("C must be a number above 0, not {!r}.", C)
    check_against_a_penalty(weights)
    return np.append(np.full(d, 1 / C), 0)


def check_against_a_penalty(weights: Floats) -> None:
    """Refuse weights of an extreme size, where their ratios are not all that counts."""
    if not 1 / HEAVIEST <= weights.max() <= HEAVIEST:
        raise InputError(
            "The size of sample_weight counts against this learner's penalty, so the largest "
            "weight must lie from {:g} to {:g}. Rescale the weights.",
            1 / HEAVIEST,
            HEAVIEST,
        )


def newton(objective: Callable[[Floats], tuple[float, Floats, Floats]], ridge: Floats) -> Floats:
    """Minimise a convex loss plus ½ Σ ridge · w². `objective` gives loss, gradient and Hessian."""
    if len(ridge) > MOST_UNKNOWNS:
        raise InputError(
            "This learner would solve for {:,} weights at once, and its limit is {:,}. "
            "Use fewer columns or classes, or use trees.",
            len(ridge),
            MOST_UNKNOWNS,
        )
    w, step, least = np.zeros(len(ridge)), np.zeros(len(ridge)), np.inf
    for _ in range(MOST_STEPS):
        loss, gradient, hessian = objective(w - step)
        loss += float(ridge @ (w - step) ** 2) / 2
        if loss > least:  # the step went too far
            step = step / 2
            continue
        w, least = w - step, loss
        gradient = gradient + ridge * w
        floor = TIE * (min(1, loss) + hessian.trace()) + TINY  # an intercept's loss may be flat
        step = np.linalg.solve(hessian + np.diag(ridge + floor), gradient)
        if gradient @ step <= TIE * loss:
            return w - step
    return w
