"""Calibration: turn a member's scores into probabilities that can be averaged with others."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ensemble_lib.base.arguments import NUMBERS, Numbers
from ensemble_lib.base.arrays import TINY, Array, Data, Floats, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Learner
from ensemble_lib.base.inputs import as_values, as_weights, check_option
from ensemble_lib.base.related import Related
from ensemble_lib.base.words import later
from ensemble_lib.ensembles.members import parts_with, probabilities
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.linear import LogisticRegression
from ensemble_lib.learners.svm import LinearSVC

SCORES = Numbers(later("{name} must hold one finite number for each row, not {value}."), ndim=(1,))


@dataclass(frozen=True)
class Sigmoid:
    """Call it on scores s for the probabilities 1 / (1 + exp(−(slope · s + intercept)))."""

    slope: float
    intercept: float

    def __call__(self, scores: Data) -> Floats:
        log_odds = self.slope * NUMBERS(scores, "scores") + self.intercept
        return np.exp(-np.logaddexp(0, -log_odds))


@dataclass(frozen=True, eq=False)
class Staircase:
    """Call it on scores for their probabilities. Between the scores that it knows, it is linear."""

    scores: Floats
    probabilities: Floats

    def __call__(self, scores: Data) -> Floats:
        return np.interp(NUMBERS(scores, "scores"), self.scores, self.probabilities)


def platt(scores: Data, y: Data, sample_weight: Data = None) -> Sigmoid:
    """The sigmoid that best predicts y from the scores. y is 1 for the class in question."""
    scores, hit, w = _read(scores, y, sample_weight)
    # Targets just short of 1 and 0 keep the slope finite when the scores separate the classes.
    target = np.where(hit, (w @ hit + 1) / (w @ hit + 2), 1 / (w @ ~hit + 2))
    twice, sides = np.tile(scores, 2), np.repeat([1, 0], len(scores))
    line = LogisticRegression(C=np.inf).fit(twice, sides, np.r_[w * target, w * (1 - target)])
    return Sigmoid(line.coef_.item(), line.intercept_.item())


def isotonic(scores: Data, y: Data, sample_weight: Data = None) -> Staircase:
    """The rising function of the score that is nearest to y, by pooling adjacent violators."""
    scores, hit, w = _read(scores, y, sample_weight)
    distinct, place = np.unique(scores, return_inverse=True)  # tied scores are pooled at once
    pools: list[tuple[float, float, int]] = []  # each one's hits, rows and distinct scores
    for hits, rows in zip(np.bincount(place, w * hit), np.bincount(place, w), strict=True):
        width = 1
        while pools and pools[-1][0] / pools[-1][1] > hits / rows:  # a step down: merge the two
            more_hits, more_rows, more_width = pools.pop()
            hits, rows, width = hits + more_hits, rows + more_rows, width + more_width
        pools.append((hits, rows, width))
    return Staircase(distinct, np.concatenate([[hits / rows] * n for hits, rows, n in pools]))


def leads(scores: Floats) -> Floats:
    """Each class's score less the highest of the other classes' scores in its row."""
    second, first = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    return scores - np.where(scores == first, second, first)


METHODS: dict[str, Callable[..., Sigmoid | Staircase]] = {"sigmoid": platt, "isotonic": isotonic}


@dataclass(eq=False, repr=False)
class CalibratedClassifierCV(Classifier):
    """A learner with a map from its scores to probabilities, fitted on out-of-fold scores.

    The scores are those of `decision_function`, or else of `predict_proba`. With more than two
    classes each gets a map of its own, and the results are scaled to sum to 1. A class's decision
    score is then measured from its best rival's, where scikit-learn takes it alone.

    Args:
        estimator: The learner to calibrate; a `LinearSVC` if None.
        method: "sigmoid" for Platt scaling, or "isotonic".
        cv: How many folds.
        random_state: The seed that deals rows into folds.
    """

    estimator: Learner | None = None
    method: str = "sigmoid"
    cv: int = 5
    random_state: Seed = 0
    _drops_weightless_rows = True

    @property
    def takes_any_table(self) -> bool:  # type: ignore[override]
        """Whether the learner takes text columns and empty cells."""
        return getattr(self.estimator, "takes_any_table", False)

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        groups: Data = None,
        time: Data = None,
    ) -> Self:
        """Fit the maps on out-of-fold scores, and the learner itself on all rows.

        Given each row's group or time, a fold holds out whole `groups`, or a period of `time`.
        """
        method = METHODS[check_option("method", self.method, METHODS)]
        rows = Rows(*self._begin_fit(X, y, sample_weight), self.labels_)
        rows.related = Related.of(groups, time, sample_weight, len(rows))
        learner = LinearSVC() if self.estimator is None else self.estimator
        self.estimator_ = rows.fit(learner)
        # A class's only row cannot be held out, so a copy of it stands in another fold.
        dealt = rows[np.r_[: len(rows), np.flatnonzero(np.bincount(rows.y)[rows.y] == 1)]]
        mapped = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        scores = np.empty((len(dealt), len(mapped)))
        for kept, held in dealt.folds(self.cv, self.random_state):
            scores[held] = self._scores(dealt[kept].fit(learner), dealt.X[held])
        self.maps_ = [
            method(s, rows.y == c, rows.weights)
            for s, c in zip(scores[: len(rows)].T, mapped, strict=True)
        ]
        return self

    def predict_proba(self, X: Data) -> Floats:
        """The calibrated probabilities."""
        table = self._table(X)
        scores = self._scores(self.estimator_, table).T
        p = np.column_stack([to(s) for to, s in zip(self.maps_, scores, strict=True)])
        p = np.maximum(np.hstack([1 - p, p]) if len(self.maps_) == 1 else p, TINY)
        return p / p.sum(axis=1, keepdims=True)

    def _scores(self, member: Any, table: Array) -> Floats:
        """A column for each class; with two classes, for the second alone."""
        K = len(self.classes_)
        if not hasattr(member, "decision_function"):
            return next(probabilities([member], table, self.labels_))[:, int(K == 2) :]
        for part in parts_with("decision_function_shape", member):
            part.decision_function_shape = "ovr"  # a score for each class, not for each pair
        scores = np.reshape(member.decision_function(table), (len(table), -1))
        if scores.shape[1] != (1 if K == 2 else K):
            raise InputError("Calibration needs a score for each class, and {!r} has none.", member)
        return scores if K == 2 else leads(scores)


def _read(scores: Data, y: Data, weights: Data) -> tuple[Floats, Array, Floats]:
    scores = SCORES(scores, "scores")
    marks = as_values(y, len(scores))
    if not np.isin(marks, [1, 0, -1]).all():
        raise InputError("y must be 1 for the class in question, and 0 or −1 for the rest.")
    w = as_weights(weights, len(scores))
    return scores[w > 0], marks[w > 0] == 1, w[w > 0]
