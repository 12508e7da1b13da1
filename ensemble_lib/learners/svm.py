"""A linear support vector machine: a learner whose scores are no probabilities."""

from dataclasses import dataclass
from typing import NoReturn, Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats
from ensemble_lib.base.estimator import Classifier
from ensemble_lib.base.inputs import as_numbers
from ensemble_lib.learners.linear import Scaling, by_class, newton, penalty


@dataclass(eq=False, repr=False)
class LinearSVC(Classifier):
    """The plane with the widest soft margin, under the squared hinge loss max(0, 1 − y · score)².

    With more than two classes, each has a plane against the rest. For probabilities, wrap it in
    `CalibratedClassifierCV`.

    Args:
        C: How much the loss counts against the penalty ½‖w‖² on standardised columns.
    """

    C: float = 1.0
    takes_any_table = False

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Find the planes. Two classes share one row of `coef_`."""
        table, codes, weights = self._begin_fit(X, y, sample_weight)
        scaling, K = Scaling.of(as_numbers(table, self), weights), len(self.classes_)
        Z, ridge = scaling.design(table), penalty(self.C, table.shape[1])
        sides = [np.where(codes == c, 1.0, -1.0) for c in ([1] if K == 2 else range(K))]
        planes = [_plane(Z, side, weights, ridge) for side in sides]
        self.coef_, self.intercept_ = scaling.undo(np.array(planes))
        return self

    def decision_function(self, X: Data) -> Floats:
        """The score, positive for `classes_[1]` and ±1 at the margin; or one for each class."""
        scores = as_numbers(self._table(X), self) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores

    def predict(self, X: Data) -> Array:
        """The class with the highest score."""
        scores = by_class(self.decision_function(X))
        return self.classes_[self.labels_.winners(scores)]

    @property
    def predict_proba(self) -> NoReturn:
        """Absent, so that `hasattr` tells an ensemble the truth."""
        raise AttributeError


def _plane(Z: Floats, side: Floats, weights: Floats, ridge: Floats) -> Floats:
    def objective(w: Floats) -> tuple[float, Floats, Floats]:
        shortfall = np.maximum(0, 1 - side * (Z @ w))  # above 0 for the support vectors alone
        gradient = -2 * (weights * shortfall * side) @ Z
        return float(weights @ shortfall**2), gradient, 2 * weights * (shortfall > 0) * Z.T @ Z

    return newton(objective, ridge)
