"""The decision stump: a tree of one question."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ensemble_lib.base.arrays import TIE, Array, Floats, Seed
from ensemble_lib.learners.columns import Columns, midpoint
from ensemble_lib.learners.growth import Grower
from ensemble_lib.learners.nodes import LEAF, Nodes
from ensemble_lib.learners.targets import Classes, Target, exact
from ensemble_lib.learners.tree import DecisionTreeClassifier


@dataclass(eq=False, repr=False)
class DecisionStump(DecisionTreeClassifier):
    """One test of one attribute; each side predicts its weighted majority.

    Args:
        criterion: What the test minimises: the weighted "error", "gini" or "entropy".
    """

    criterion: str = "error"
    max_depth: int | None = field(default=1, init=False)
    max_features: int | str | None = field(default=None, init=False)
    random_state: Seed = field(default=None, init=False)

    @property
    def feature_(self) -> int:
        """The column that the stump tests; −1 if no column varies."""
        return int(self.tree_.feature[0])

    @property
    def threshold_(self) -> float:
        """Values up to this go one way and larger ones the other; NaN for a text column."""
        return float(self.tree_.threshold[0])

    def _grower(self, columns: Columns, target: Target, k: int) -> Grower:
        plain = not columns.has_empty and not columns.n_categories.any() and columns.ranks.any()
        if plain and isinstance(target, Classes):
            return SortedStumps(columns, target)
        return super()._grower(columns, target, k)


class SortedStumps(Grower):
    """Stumps on numbers, for boosting: sort once, and each round is one cumulative sum."""

    def __init__(self, columns: Columns, target: Classes) -> None:
        super().__init__(columns, target, max_depth=1, k=len(columns.ranks))
        self.order = np.argsort(columns.ranks, axis=1, kind="stable")  # attribute × position
        classes = np.arange(len(target.labels))[:, None, None]
        self.is_class = (target.y[self.order] == classes).astype(float)
        values = np.take_along_axis(columns.numbers.T, self.order, axis=1)
        following = np.append(values[:, 1:], values[:, -1:], axis=1)
        self.thresholds = midpoint(values, following)
        self.barred = np.where(values < following, 0, np.inf)  # no cut between equal values
        self.n_cuts = np.sum(values < following)

    def grow(self, weights: Array, seeds: Sequence[Seed]) -> list[Nodes]:
        if len(weights) == 1 and weights.all():  # a row of weight 0 must not place a threshold
            return [self._best_stump(weights[0])]
        return super().grow(weights, seeds)

    def _best_stump(self, weights: Floats) -> Nodes:
        target, exponent = self.target, math.frexp(weights.sum())[1]
        left = self.is_class * exact(weights, exponent).take(self.order)
        left.cumsum(axis=2, out=left)
        total = left[:, :1, -1:]
        right = total - left
        cost = target.cost(left, target.weight(left))
        impurity = cost[0, -1]  # with every row on the left
        cost += target.cost(right, target.weight(right))
        cost += self.barred
        j, i = divmod(int((cost <= cost.min() + TIE * impurity).argmax()), cost.shape[1])

        tallies = np.array([total[:, 0, 0], left[:, j, i], right[:, j, i]])
        share = tallies.sum(axis=1)
        value = tallies / share[:, None]
        return Nodes(
            feature=np.array([j, LEAF, LEAF]),
            threshold=np.array([self.thresholds[j, i], np.inf, np.inf]),
            child=np.array([1, 1, 2]),
            n_branches=np.array([2, 0, 0]),
            heaviest=np.array([int(share[2] > share[1]), 0, 0]),
            depth=np.array([0, 1, 1]),
            weight=np.ldexp(share, exponent),
            value=value,
            answer=target.answers(value),
            n_tried=np.array([self.n_cuts, 0, 0]),
        )
