"""Newton's method for a convex loss with a ridge penalty."""

from collections.abc import Callable
from numbers import Real

import numpy as np

from ensemble_lib.base.arrays import TIE, Floats
from ensemble_lib.base.errors import InputError

MOST_STEPS = 100  # of Newton's method, which seldom needs more than fifteen


def penalty(C: float, d: int) -> Floats:
    """The penalty on each of d coefficients, and none on the intercept."""
    if not isinstance(C, Real) or not C > 0:
        raise InputError(f"C must be a number above 0, not {C!r}.")
    return np.append(np.full(d, 1 / C), 0)


def newton(objective: Callable[[Floats], tuple[float, Floats, Floats]], ridge: Floats) -> Floats:
    """Minimise a convex loss plus ½ Σ ridge · w². `objective` gives loss, gradient and Hessian."""
    w, step, least = np.zeros(len(ridge)), np.zeros(len(ridge)), np.inf
    for _ in range(MOST_STEPS):
        loss, gradient, hessian = objective(w - step)
        loss += float(ridge @ (w - step) ** 2) / 2
        if loss > least:  # the step went too far
            step = step / 2
            continue
        w, least = w - step, loss
        gradient = gradient + ridge * w
        floor = TIE * (1 + hessian.trace())  # the loss may be flat along an intercept
        step = np.linalg.solve(hessian + np.diag(ridge + floor), gradient)
        if gradient @ step <= TIE * loss:
            return w - step
    return w
