"""How large a gap between two methods' cross-validated scores luck alone could make."""

from collections.abc import Callable

import numpy as np

from ensemble_lib.base.arrays import Array, Floats

RISK = 0.05  #: of calling any method worse, in a comparison of equally good ones
SWAPS = 40


def student_factor(risk: float, freedom: int) -> float:
    """The size that Student's t, with these degrees of freedom, exceeds with this probability."""
    edges = np.linspace(np.pi / 2, 0, 20_001)  # t is √freedom · tan(angle)
    tail = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return float(np.sqrt(freedom) * np.tan(np.interp(risk, np.r_[0, tail / tail[-1]], edges)))


def fold_variance(parts: Floats) -> float:
    """The squared standard error of a mean score, from its parts: a row of them for each fold.

    A part is NaN in a fold that lacks its class. It rests on fewer folds, so each counts for more.
    """
    deviations = np.nan_to_num(parts - np.nanmean(parts, axis=0)) / np.isfinite(parts).mean(axis=0)
    return float(deviations.mean(axis=1).var(ddof=1) / len(parts))


def row_variance(score: Callable[[Array], float], first: Array, second: Array) -> float:
    """The variance of two methods' gap, if a coin decided which of them gave each row's answer."""
    rng = np.random.default_rng([SWAPS, len(first)])  # not a stream that the rows were made from
    coins = rng.random((SWAPS, len(first), *[1] * (first.ndim - 1))) < 1 / 2
    gaps = [score(np.where(c, first, second)) - score(np.where(c, second, first)) for c in coins]
    return float(np.mean(np.square(gaps)))


def margins(by_folds: Floats, by_rows: Floats, n_folds: int, held_share: float) -> Floats:
    """How far luck could move each other method's gap to one method, from the gaps' variances.

    `held_share` is the number of held-out rows over the number of training rows.
    """
    others, differ = len(by_folds), by_rows > 0
    # A few folds can agree by luck. So the gaps share what they show of the folds' scatter.
    shared = by_rows * np.sum(by_folds[differ] / by_rows[differ]) / max(differ.sum(), 1)
    # Folds share training rows (Nadeau and Bengio, 2003).
    variances = np.maximum(by_folds, shared) * (1 + n_folds * held_share)
    # Any two methods could have come first and last, so every pair takes a share of the risk.
    t = student_factor(RISK / (others * (others + 1) / 2), others * (n_folds - 1))
    return t * np.sqrt(np.maximum(variances, by_rows))
