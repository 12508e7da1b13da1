"""Linear and logistic regression. Both standardise their columns, so units make no difference."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Data, Floats
from ensemble_lib.base.estimator import Classifier, Regressor
from ensemble_lib.base.inputs import as_numbers
from ensemble_lib.base.scores import by_class, log_softmax
from ensemble_lib.learners.newton import newton, penalty
from ensemble_lib.learners.scaling import Scaling


@dataclass(eq=False, repr=False)
class LinearRegression(Regressor):
    """Least squares. Columns that repeat each other share their coefficient."""

    takes_any_table = False

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Find the `coef_` and `intercept_` with the least squared error."""
        table, values, weights = self._begin_fit(X, y, sample_weight)
        scaling, root = Scaling.of(as_numbers(table, self), weights), np.sqrt(weights)
        w = np.linalg.lstsq(scaling.design(table) * root[:, None], values * root, rcond=1e-10)[0]
        self.coef_, self.intercept_ = scaling.undo(w)
        return self

    def predict(self, X: Data) -> Floats:
        """The fitted plane's height at each row."""
        return as_numbers(self._table(X), self) @ self.coef_ + self.intercept_


class LinearClassifier(Classifier):
    """A classifier whose scores are planes, given by `coef_` and `intercept_`."""

    coef_: Floats
    intercept_: Floats
    takes_any_table = False

    def decision_function(self, X: Data) -> Floats:
        """The score, positive for `classes_[1]`. With more than two classes, one for each."""
        scores = as_numbers(self._table(X), self) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores


@dataclass(eq=False, repr=False)
class LogisticRegression(LinearClassifier):
    """A linear score for each class, turned into probabilities by the softmax.

    Args:
        C: How much the log loss counts against the penalty ½‖w‖² on standardised columns.
    """

    C: float = 1.0

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Minimise the penalised log loss. Two classes share one row of `coef_`."""
        table, codes, weights = self._begin_fit(X, y, sample_weight)
        scaling, K = Scaling.of(as_numbers(table, self), weights), len(self.classes_)
        Z, truth = scaling.design(table), np.eye(K)[codes]
        # Two classes' weights are ±w/2, so it takes twice the penalty on each to make that on w.
        ridge = np.tile(penalty(self.C, table.shape[1]), K) * (2 if K == 2 else 1)

        def objective(w: Floats) -> tuple[float, Floats, Floats]:
            log_p = log_softmax(Z @ w.reshape(K, -1).T)
            p = np.exp(log_p)
            loss = -weights @ (truth * log_p).sum(axis=1)
            gradient = (weights * (p - truth).T) @ Z
            bend = [weights * p[:, c] * (np.eye(K)[c] - p).T for c in range(K)]
            return loss, gradient.ravel(), np.block([[b * Z.T @ Z for b in row] for row in bend])

        w = newton(objective, ridge).reshape(K, -1)
        self.coef_, self.intercept_ = scaling.undo(w[1:] - w[:1] if K == 2 else w)
        return self

    def predict_proba(self, X: Data) -> Floats:
        """The softmax of the scores. With two classes, the one score is the log-odds."""
        return np.exp(log_softmax(by_class(self.decision_function(X))))
