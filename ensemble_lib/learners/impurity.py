"""How mixed a set of rows is.

Each function takes the weight of every class along the first axis, so `entropy([8, 9])` is the
entropy of eight rows of one class and nine of another. Further axes hold further sets.
"""

from collections.abc import Callable

import numpy as np

from ensemble_lib.base.arguments import SIZES
from ensemble_lib.base.arrays import TINY, Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import magnitude


def entropy(weights: Data) -> Floats:
    """−Σ p log₂ p, in bits."""
    return _per_unit_weight(_entropy_cost, weights)


def gini(weights: Data) -> Floats:
    """Σ p (1 − p): the chance that two rows drawn at random differ in class."""
    return _per_unit_weight(_gini_cost, weights)


def error(weights: Data) -> Floats:
    """1 − max p: the share that is wrong if every row is given the majority's class."""
    return _per_unit_weight(_error_cost, weights)


# A set's cost is its total weight times its impurity. Written as below, a nearly pure set's cost
# keeps all its digits, which 1 − Σ p² would not, and so equal splits really tie.


def _entropy_cost(weights: Floats, total: Floats) -> Floats:
    log_shares = np.log2(np.maximum(weights / (total + TINY), TINY))
    return 0 - np.einsum("k...,k...->...", weights, log_shares)


def _gini_cost(weights: Floats, total: Floats) -> Floats:
    if len(weights) == 2:
        return 2 * weights[0] * weights[1] / (total + TINY)
    return np.einsum("k...,k...->...", weights, total - weights) / (total + TINY)


def _error_cost(weights: Floats, total: Floats) -> Floats:
    return total - weights.max(axis=0)


Cost = Callable[[Floats, Floats], Floats]
COSTS: dict[str, Cost] = {"entropy": _entropy_cost, "gini": _gini_cost, "error": _error_cost}


def _per_unit_weight(cost: Cost, weights: Data) -> Floats:
    weights = SIZES(weights, "weights")
    if not weights.ndim:
        raise InputError("weights must be a list, with the weight of each class.")
    weights = weights / magnitude(weights, axis=0)
    total = weights.sum(axis=0)
    return np.asarray(cost(weights, total) / (total + TINY))[()]
