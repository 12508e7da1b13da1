"""Gradient boosting: each round fits trees to the loss's negative gradient, the residuals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import TIE, TINY, Array, Data, Floats, Ints, Seed, last
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Estimator, Regressor
from ensemble_lib.base.scores import softmax
from ensemble_lib.ensembles.additive import AdditiveClassifier
from ensemble_lib.ensembles.members import member_seeds
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.learners.engine import Nodes
from ensemble_lib.learners.tree import DecisionTreeRegressor, Tree


def gradient_boosting(
    rows: Rows, tree: Tree, rate: float, seeds: Sequence[int]
) -> tuple[Floats, Array]:
    """Friedman's algorithm, which the textbook does not have. It returns H₀ and the trees.

    H has one column or, for three classes or more, one for each.
    """
    start = best_constant(rows)  # line 1: H₀
    H, trees = np.tile(start, (len(rows), 1)), []
    damping = len(start) / max(len(start) - 1, 1)  # K trees move at once, but only K − 1 are free
    for seed in seeds:  # line 2
        residuals, curvatures = loss_slopes(rows, H)  # line 3: the negative gradient
        for c in range(len(start)):
            member = rows.with_values(residuals[:, c]).fit(tree, rows.weights, seed)  # line 4: fit
            nodes, leaves = member.tree_, rows.leaves(member)  # line 5: set the leaves' answers
            nodes.answer = newton_steps(nodes, leaves, rows.weights * damping * curvatures[:, c])
            H[:, c] += rate * nodes.answer[leaves]  # line 6: add the tree, shrunk by η
            trees.append(member)
    return start, np.reshape(trees, (len(seeds), len(start)))  # H(x) = H₀ + η Σ h(x)


def best_constant(rows: Rows) -> Floats:
    """The mean of y under the squared error, and the classes' log-odds under the log loss."""
    if rows.labels is None:
        return rows.weights / rows.weights.sum() @ rows.y[:, None]
    logs = np.log(np.maximum(np.bincount(rows.y, rows.weights), TINY))
    return logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean()


def loss_slopes(rows: Rows, H: Floats) -> tuple[Floats, Floats]:
    """The loss's negative derivative in each score, and its second derivative."""
    if rows.labels is None:
        return rows.y[:, None] - H, np.ones_like(H)
    if rows.n_classes == 2:  # y − p again, from the one score
        side = 2.0 * rows.y[:, None] - 1
        r = side / (1 + np.exp(np.minimum(side * H, 700)))
    else:
        r = log_loss_residuals(np.eye(rows.n_classes)[rows.y], H)
    return r, abs(r) * (1 - abs(r))  # that product is p (1 − p)


def log_loss_residuals(y: Floats, H: Floats) -> Floats:
    """y − p, the negative gradient of the log loss. y is 1 at each row's class and 0 elsewhere."""
    p = softmax(H)
    rest = p @ (1 - np.eye(p.shape[1]))  # 1 − p, without the rounding when p is all but 1
    return np.where(y, rest, -p)


def newton_steps(nodes: Nodes, leaves: Ints, curvatures: Floats) -> Floats:
    """A Newton step in place of a line search: each node's mean residual over its mean curvature.

    `nodes.value` holds those means. Inner nodes get a step too: a new category stops there.
    """
    row, node = nodes.paths(leaves)
    total = np.bincount(node, curvatures[row], len(nodes))
    source = np.where(nodes.weight > 0, np.arange(len(nodes)), nodes.parents())  # if no row came
    return nodes.value / np.maximum(total[source] / nodes.weight[source], TIE)


@dataclass(eq=False, repr=False)
class GradientBoosting(Estimator):
    """What boosted regressors and classifiers share."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 3
    max_features: int | str | None = None
    random_state: Seed = None

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """From the best constant, step down the loss for `n_estimators` rounds."""
        rows = Rows(*self._begin_fit(X, y, sample_weight), self.labels_)
        tree = DecisionTreeRegressor(self.max_depth, self.max_features)
        seeds = member_seeds(self.random_state, self.n_estimators)
        self.learning_rate_ = self._rate()
        self.start_, self.estimators_ = gradient_boosting(rows, tree, self.learning_rate_, seeds)
        return self

    def _rate(self) -> float:
        rate: object = self.learning_rate
        if not isinstance(rate, Real) or not 0 < float(rate) <= 2:
            raise InputError(
                "learning_rate must be above 0 and at most 2, not {!r}. "
                "Try 0.1: a step of more than twice the residual would leave a larger one.",
                rate,
            )
        return float(rate)

    def _staged_sums(self, X: Data) -> list[Iterator[Floats]]:
        """For each column of H, Σ η h(x) after each round."""
        table, rates = self._table(X), np.full(len(self.estimators_), self.learning_rate_)
        return [Vote(list(trees), rates).staged_totals(table) for trees in self.estimators_.T]


class GradientBoostingRegressor(GradientBoosting, Regressor):
    """The mean of y, plus trees that are each fitted to what the sum so far leaves of y.

    After `fit`, `start_` holds the mean, and `estimators_[t, 0]` is the tree of round t + 1.

    Args:
        n_estimators: How many rounds.
        learning_rate: The share of each tree's answer that is added.
        max_depth: The depth of the trees; 1 gives stumps.
        max_features: How many attributes each node draws: a number, "log2", "sqrt" or None (all).
        random_state: The seed of those draws.
    """

    def predict(self, X: Data) -> Floats:
        """The sum after the last round."""
        return last(self._staged_sums(X)[0])[:, 0] + self.start_

    def staged_predict(self, X: Data) -> Iterator[Floats]:
        """`predict` after each round."""
        return (total[:, 0] + self.start_ for total in self._staged_sums(X)[0])


class GradientBoostingClassifier(GradientBoosting, AdditiveClassifier):
    """Gradient boosting under the log loss. With two classes, the score is the log-odds.

    After `fit`, `estimators_[t]` holds the trees of round t + 1: one for two classes, and
    otherwise one for each class.

    Args:
        n_estimators: How many rounds.
        learning_rate: The share of each tree's answer that is added.
        max_depth: The depth of the trees; 1 gives stumps.
        max_features: How many attributes each node draws: a number, "log2", "sqrt" or None (all).
        random_state: The seed of those draws.
    """

    def _staged_scores(self, X: Data) -> Iterator[Floats]:
        stages = zip(*self._staged_sums(X), strict=True)
        return (for_each_class(self.start_ + np.hstack(totals)) for totals in stages)


def for_each_class(H: Floats) -> Floats:
    """Two classes need one score between them: the first class's is held at 0."""
    return np.hstack([np.zeros_like(H), H]) if H.shape[1] == 1 else H
