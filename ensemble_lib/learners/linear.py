"""Linear and logistic regression. Both standardise their columns, so units make no difference."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import TIE, Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Regressor
from ensemble_lib.base.inputs import as_numbers

MOST_STEPS = 100  # of Newton's method, which seldom needs more than fifteen


@dataclass(frozen=True)
class Scaling:
    """Gives each column mean 0 and variance 1 over the training rows; a constant one becomes 0."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, table: Floats, weights: Floats) -> "Scaling":
        """The scaling of these weighted rows."""
        origin = table[weights.argmax()]  # measured from here, a constant column is exactly 0
        mean = origin + np.average(table - origin, axis=0, weights=weights)
        spread = np.sqrt(np.average((table - mean) ** 2, axis=0, weights=weights))
        return cls(mean, np.where(spread > 0, spread, np.inf))

    def __call__(self, table: Floats) -> Floats:
        return (table - self.mean) / self.spread

    def design(self, table: Floats) -> Floats:
        """The scaled columns, and a last column of ones for the intercept."""
        return np.column_stack([self(table), np.ones(len(table))])

    def undo(self, w: Floats) -> tuple[Floats, Floats]:
        """Weights on the columns of `design`, as coefficients and intercept in the given units."""
        coef = w[..., :-1] / self.spread
        return coef, w[..., -1] - coef @ self.mean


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


@dataclass(eq=False, repr=False)
class LogisticRegression(Classifier):
    """A linear score for each class, turned into probabilities by the softmax.

    Args:
        C: How much the log loss counts against the penalty ½‖w‖² on standardised columns.
    """

    C: float = 1.0
    takes_any_table = False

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

    def decision_function(self, X: Data) -> Floats:
        """The log-odds of `classes_[1]`. With more classes, each one's score."""
        scores = as_numbers(self._table(X), self) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores

    def predict_proba(self, X: Data) -> Floats:
        """The softmax of the scores."""
        return np.exp(log_softmax(by_class(self.decision_function(X))))


def by_class(scores: Floats) -> Floats:
    """A column for each class, where two classes have a single score between them."""
    return np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores


def log_softmax(scores: Floats) -> Floats:
    """The logarithms of probabilities that are in proportion to exp(score) along each row."""
    shifted = scores - np.asfortranarray(scores).max(axis=1, keepdims=True)  # exp cannot overflow
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True)))


def penalty(C: float, d: int) -> Floats:
    """The penalty on each of d coefficients, and none on the intercept."""
    if not isinstance(C, Real) or not C > 0:
        raise InputError(f"C must be a number above 0, not {C!r}.")
    return np.append(np.full(d, 1 / C), 0)


def newton(objective: Callable[[Floats], tuple[float, Floats, Floats]], ridge: Floats) -> Floats:
    """Minimise a convex loss plus ½ Σ ridge · w². `objective` gives loss, gradient and Hessian."""
    w, step, least = np.zeros(len(ridge)), np.zeros(len(ridge)), np.inf
    for _ in range(MOST_STEPS):
        loss, gradient, hessian = objective(w - step)
        loss += float(ridge @ (w - step) ** 2) / 2
        if loss > least:  # the step went too far
            step = step / 2
            continue
        w, least = w - step, loss
        gradient = gradient + ridge * w
        floor = TIE * (1 + hessian.trace())  # the loss may be flat along an intercept
        step = np.linalg.solve(hessian + np.diag(ridge + floor), gradient)
        if gradient @ step <= TIE * loss:
            return w - step
    return w
