"""Routes to a quantity that use no algebra: search and finite differences."""

from collections.abc import Callable

import numpy as np


def minimise(function: Callable[[float], float], low: float = -20, high: float = 20) -> float:
    """Where a function with one valley is least, to some eight digits, by golden-section search."""
    keep = (np.sqrt(5) - 1) / 2
    left, right = high - keep * (high - low), low + keep * (high - low)
    at_left, at_right = function(left), function(right)
    while high - low > 1e-9:
        if at_left < at_right:
            high, right, at_right = right, left, at_left
            at_left = function(left := high - keep * (high - low))
        else:
            low, left, at_left = left, right, at_right
            at_right = function(right := low + keep * (high - low))
    return (low + high) / 2


def slope(function: Callable[[float], float], at: float, step: float = 1e-5) -> float:
    """The derivative, by a central difference."""
    return (function(at + step) - function(at - step)) / (2 * step)
