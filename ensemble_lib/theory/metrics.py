"""Ways to score predictions. Classes are the codes 0, 1, 2, ..., and P has a column for each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arguments import NUMBERS, Numbers, takes
from ensemble_lib.base.arrays import Array, Data, Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import later

CODES = Numbers(
    later("{name} must be a list of class codes, 0 or more, not {value}."), 0, 1e4, ndim=(1,)
)
COST = Numbers(later("{name} must be a number, 0 or more, not {value}."), 0, ndim=(0,))


@takes(y=CODES, said=CODES)
def confusion_matrix(y: Ints, said: Ints, n_classes: int = 2) -> Ints:
    """Entry [i, j] counts the rows of class i that are predicted as class j."""
    one_hot = np.eye(max(n_classes, int(max(y.max(), said.max())) + 1), dtype=int)
    return one_hot[y.astype(int)].T @ one_hot[said.astype(int)]


def recalls(y: Data, said: Data, n_classes: int = 2) -> Floats:
    """For each class, the share of its rows that are found; NaN if it has none."""
    counts = confusion_matrix(y, said, n_classes)
    return np.diag(counts) / np.where(counts.any(axis=1), counts.sum(axis=1), np.nan)


def balanced_error(y: Data, said: Data) -> float:
    """The mean of the classes' own error rates. Always giving one of two answers scores 1/2."""
    return float(1 - np.nanmean(recalls(y, said)))


def f1(y: Data, said: Data, positive: int = 1) -> float:
    """The harmonic mean of one class's precision and recall: 2 TP / (2 TP + FP + FN)."""
    counts = confusion_matrix(y, said, positive + 1)
    return float(2 * counts[positive, positive] / max((counts + counts.T)[positive].sum(), 1))


@takes(y=CODES, scores=NUMBERS)
def auc(y: Ints, scores: Floats) -> float:
    """The chance that a row of class 1 scores above a row of class 0. A tie counts as half."""
    positive, negative = scores[(y == 1) & np.isfinite(scores)], np.sort(scores[y == 0])
    if not len(positive) or not len(negative) or y.max() > 1:
        raise InputError("AUC needs y to hold both 0 and 1, and nothing else.")
    beaten = negative.searchsorted(positive, "left") + negative.searchsorted(positive, "right")
    return float(beaten.mean() / 2 / len(negative))


def log_loss(y: Data, P: Data) -> float:
    """The mean of −ln P(true class). A probability of 0 counts as the least gap between floats."""
    y, P = CODES(y, "y"), NUMBERS(P, "P")
    if P.ndim != 2 or len(P) != len(y) or y.max() >= P.shape[1]:
        raise InputError("P must hold a row for each entry of y, and a column for each class.")
    own = P[np.arange(len(y)), y.astype(int)]
    return float(-np.log(np.maximum(own, np.finfo(float).eps)).mean())


@takes(cost=COST)
def cost_threshold(cost: float) -> float:
    """The best threshold on a true probability, if a miss costs as much as `cost` false alarms."""
    return 1 / (1 + cost)


@dataclass(frozen=True)
class Metric:
    """What `compare` needs to know of a metric."""

    #: Of y, the answers or the probabilities, and the classes that count as positive.
    score: Callable[[Array, Array, list[int]], float]
    classifies: bool = True
    needs_probabilities: bool = False
    higher_is_better: bool = False


METRICS = {
    "error": Metric(lambda y, said, _: np.mean(y != said)),
    "balanced_error": Metric(lambda y, said, _: balanced_error(y, said)),
    "auc": Metric(
        lambda y, P, cs: sum(auc(y == c, P[:, c]) for c in cs) / len(cs), True, True, True
    ),
    "log_loss": Metric(lambda y, P, _: log_loss(y, P), needs_probabilities=True),
    "f1": Metric(lambda y, h, cs: sum(f1(y, h, c) for c in cs) / len(cs), higher_is_better=True),
    "squared_error": Metric(lambda y, said, _: np.mean((y - said) ** 2), classifies=False),
    "absolute_error": Metric(lambda y, said, _: np.mean(abs(y - said)), classifies=False),
}
