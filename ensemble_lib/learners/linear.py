"""Linear and logistic regression. Both standardise their columns, so units make no difference."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import TIE, Data, Floats, Ints
from ensemble_lib.base.estimator import Classifier, Regressor
from ensemble_lib.base.inputs import as_numbers
from ensemble_lib.base.scores import by_class, log_softmax
from ensemble_lib.learners.newton import minimise, penalty
from ensemble_lib.learners.objective import Bend, Objective
from ensemble_lib.learners.scaling import Scaling


@dataclass(eq=False, repr=False)
class LinearRegression(Regressor):
    """Least squares. Columns that repeat each other share their coefficient."""

    takes_any_table = False

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Find the `coef_` and `intercept_` with the least squared error."""
        table, values, weights = self._begin_fit(X, y, sample_weight)
        self.scaling_ = Scaling.of(as_numbers(table, self), weights)
        self.y_scaling_ = Scaling.of(values, weights)
        Z, z, root = self.scaling_.design(table), self.y_scaling_(values), np.sqrt(weights)
        self.w_ = np.linalg.lstsq(Z * root[:, None], z * root, rcond=1e-10)[0]
        slopes, height = self.w_[:-1] * self.y_scaling_.spread, self.y_scaling_.restore(self.w_[-1])
        self.coef_, self.intercept_ = self.scaling_.undo(np.append(slopes, height))
        return self

    def predict(self, X: Data) -> Floats:
        """The fitted plane's height at each row."""
        table = self._numbers(X)
        return self.y_scaling_.restore(self.scaling_.design(table) @ self.w_)


@dataclass(eq=False, repr=False)
class LinearClassifier(Classifier):
    """A classifier whose scores are planes, given by `coef_` and `intercept_`."""

    C: float = 1.0
    takes_any_table = False

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Minimise the penalised loss. Two classes share one row of `coef_`."""
        table, codes, weights = self._begin_fit(X, y, sample_weight)
        self.scaling_ = Scaling.of(as_numbers(table, self), weights)
        Z = rows = self.scaling_(table)
        if wide := Z.shape[1] > len(Z):  # the best planes lie in the rows' span, which is smaller
            Z, mixes = _row_space(rows)
        ridge = penalty(self.C, Z.shape[1], weights)
        w = self._planes(np.column_stack([Z, np.ones(len(Z))]), codes, weights, ridge)
        # They are kept on standardised columns too, where a large offset costs no digits.
        self.w_ = np.column_stack([w[:, :-1] @ mixes @ rows, w[:, -1]]) if wide else w
        self.coef_, self.intercept_ = self.scaling_.undo(self.w_)
        return self

    def decision_function(self, X: Data) -> Floats:
        """The score, positive for `classes_[1]`. With more than two classes, one for each."""
        table = self._numbers(X)
        scores = self.scaling_.design(table) @ self.w_.T
        return scores[:, 0] if len(self.w_) == 1 else scores

    def _planes(self, Z: Floats, codes: Ints, weights: Floats, ridge: Floats) -> Floats:
        raise NotImplementedError


class LogisticRegression(LinearClassifier):
    """A linear score for each class, turned into probabilities by the softmax.

    Args:
        C: How much the log loss counts against the penalty ½‖w‖² on standardised columns.
    """

    def _planes(self, Z: Floats, codes: Ints, weights: Floats, ridge: Floats) -> Floats:
        if len(self.classes_) == 2:
            return minimise(Objective(Z, partial(sigmoid_loss, codes, weights), ridge), 1)
        loss = partial(softmax_loss, codes, weights)
        return minimise(Objective(Z, loss, ridge), len(self.classes_))

    def predict_proba(self, X: Data) -> Floats:
        """The softmax of the scores. With two classes, the one score is the log-odds."""
        return np.exp(log_softmax(by_class(self.decision_function(X))))


def sigmoid_loss(codes: Ints, weights: Floats, scores: Floats) -> tuple[float, Floats, Bend]:
    """The log `Loss` of two classes, whose one score is the log-odds of the second."""
    side = 2 * codes - 1
    surprise = np.logaddexp(0, -side * scores)  # −ln p(true class)
    miss = -np.expm1(-surprise)  # 1 − p(true class)
    loss = float(weights @ surprise[0])
    return loss, -weights * side * miss, lambda c, e: weights * miss * (1 - miss)


def softmax_loss(codes: Ints, weights: Floats, scores: Floats) -> tuple[float, Floats, Bend]:
    """The log `Loss` of a score for each class."""
    true = codes, np.arange(len(codes))
    scores = scores - scores.max(axis=0)  # so exp cannot overflow
    p = np.exp(scores)
    total = p.sum(axis=0)
    p /= total
    loss = float(weights @ (np.log(total) - scores[true]))
    slope = weights * p
    slope[true] -= weights
    return loss, slope, lambda c, e: weights * p[c] * ((c == e)[:, None] - p[e])


def _row_space(Z: Floats) -> tuple[Floats, Floats]:
    """The rows along axes at right angles that span them, and each axis as a mix of the rows."""
    squares, mixes = np.linalg.eigh(Z @ Z.T)
    kept = squares > TIE * squares[-1]
    lengths, mixes = np.sqrt(squares[kept]), mixes[:, kept]
    return mixes * lengths, (mixes / lengths).T
