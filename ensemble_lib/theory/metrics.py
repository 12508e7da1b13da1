"""Ways to score predictions. Classes are the codes 0, 1, 2, ..., and P has a column for each."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arguments import SHARES, Numbers, takes
from ensemble_lib.base.arrays import Array, Data, Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_count
from ensemble_lib.base.words import later

CODES = Numbers(
    later("{name} must be a list of class codes, 0 or more, not {value}."), 0, 1e4, ndim=(1,)
)
SCORES = Numbers(
    later("{name} must be a list with one finite number for each row, not {value}."), ndim=(1,)
)
COST = Numbers(later("{name} must be a number, 0 or more, not {value}."), 0, ndim=(0,))


def _codes(values: Data, name: str) -> Ints:
    codes = CODES(values, name)
    if (fractions := codes[codes % 1 > 0]).size:
        raise InputError(
            "{} must hold classes as whole numbers, but it holds {:g}. "
            "To get classes from probabilities, use predict, or a threshold such as p > 0.5.",
            name,
            fractions[0],
        )
    return codes.astype(np.intp)


@takes(y=_codes, said=_codes)
def confusion_matrix(y: Ints, said: Ints, n_classes: int = 2) -> Ints:
    """Entry [i, j] counts the rows of class i that are predicted as class j."""
    pairs = np.stack([y, said])
    K = max(n_classes, pairs.max() + 1)
    return np.bincount(K * pairs[0] + pairs[1], minlength=K * K).reshape(K, K)


def recalls(y: Data, said: Data, n_classes: int = 2) -> Floats:
    """For each class, the share of its rows that are found; NaN if it has none."""
    counts = confusion_matrix(y, said, n_classes)
    return np.diag(counts) / np.where(counts.any(axis=1), counts.sum(axis=1), np.nan)


def balanced_error(y: Data, said: Data) -> float:
    """The mean of the classes' own error rates. Always giving one of two answers scores 1/2."""
    return float(1 - np.nanmean(recalls(y, said)))


def f1(y: Data, said: Data, positive: int = 1) -> float:
    """The harmonic mean of one class's precision and recall: 2 TP / (2 TP + FP + FN)."""
    counts = confusion_matrix(y, said, check_count("positive", positive, least=0) + 1)
    return float(2 * counts[positive, positive] / max((counts + counts.T)[positive].sum(), 1))


@takes(y=_codes, scores=SCORES)
def auc(y: Ints, scores: Floats) -> float:
    """The chance that a row of class 1 scores above a row of class 0. A tie counts as half."""
    positive, negative = scores[(y == 1) & np.isfinite(scores)], np.sort(scores[y == 0])
    if not len(positive) or not len(negative) or y.max() > 1:
        raise InputError("AUC needs y to hold both 0 and 1, and nothing else.")
    beaten = negative.searchsorted(positive, "left") + negative.searchsorted(positive, "right")
    return float(beaten.mean() / 2 / len(negative))


def log_loss(y: Data, P: Data) -> float:
    """The mean of −ln P(true class). A probability of 0 counts as the least gap between floats."""
    y, P = _codes(y, "y"), SHARES(P, "P")
    if P.ndim != 2 or len(P) != len(y) or y.max() >= P.shape[1]:
        raise InputError("P must hold a row for each entry of y, and a column for each class.")
    if abs(P.sum(axis=1) - 1).max() > 0.02:  # enough for probabilities that were rounded
        raise InputError("Each row of P must hold probabilities that sum to 1.")
    own = P[np.arange(len(y)), y]
    return float(-np.log(np.maximum(own, np.finfo(float).eps)).mean())


@takes(cost=COST)
def cost_threshold(cost: float) -> float:
    """The best threshold on a true probability, if a miss costs as much as `cost` false alarms."""
    return 1 / (1 + cost)


@dataclass(frozen=True)
class Metric:
    """What `compare` needs to know of a metric."""

    #: Of y, the answers or the probabilities, and the classes that count as positive.
    #: It may give the parts that the score is the mean of, with NaN for a class that y lacks.
    score: Callable[[Array, Array, list[int]], float | Floats]
    classifies: bool = True
    needs_probabilities: bool = False
    higher_is_better: bool = False


METRICS = {
    "error": Metric(lambda y, said, _: np.mean(y != said)),
    "balanced_error": Metric(lambda y, said, cs: 1 - recalls(y, said, max(len(cs), 2))),
    "auc": Metric(
        lambda y, P, cs: sum(auc(y == c, P[:, c]) for c in cs) / len(cs), True, True, True
    ),
    "log_loss": Metric(lambda y, P, _: log_loss(y, P), needs_probabilities=True),
    "f1": Metric(lambda y, h, cs: sum(f1(y, h, c) for c in cs) / len(cs), higher_is_better=True),
    "squared_error": Metric(lambda y, said, _: np.mean((y - said) ** 2), classifies=False),
    "absolute_error": Metric(lambda y, said, _: np.mean(abs(y - said)), classifies=False),
}
