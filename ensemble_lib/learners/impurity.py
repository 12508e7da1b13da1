"""How mixed a set of rows is.

Each measure takes the weight of every class along the first axis, so `entropy([8, 9])` is the
entropy of eight rows of one class and nine of another. Further axes hold further sets.
"""

from collections.abc import Callable

import numpy as np

from ensemble_lib.base.arrays import Data, Floats

TINY = np.finfo(float).tiny


def entropy(weights: Data) -> Floats:
    """−Σ p log₂ p, in bits."""
    p = _shares(weights)
    return np.asarray(0 - (p * np.log2(np.maximum(p, TINY))).sum(axis=0))[()]


def gini(weights: Data) -> Floats:
    """1 − Σ p²: the chance that two rows drawn at random differ in class."""
    weights = np.asarray(weights, dtype=float)
    square = np.maximum(weights.sum(axis=0) ** 2, TINY)
    return np.asarray(1 - np.einsum("k...,k...->...", weights, weights) / square)[()]


def error(weights: Data) -> Floats:
    """1 − max p: the share that is wrong if every row is given the majority's class."""
    return np.asarray(1 - _shares(weights).max(axis=0))[()]


IMPURITIES: dict[str, Callable[[Data], Floats]] = {"entropy": entropy, "gini": gini, "error": error}


def _shares(weights: Data) -> Floats:
    weights = np.asarray(weights, dtype=float)
    return np.asarray(weights / np.maximum(weights.sum(axis=0), TINY))
