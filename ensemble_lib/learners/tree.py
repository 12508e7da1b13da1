"""Decision trees for classes and for numbers. Read `recursion.py` first: it has the algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Estimator, Regressor
from ensemble_lib.base.inputs import check_count, check_option
from ensemble_lib.base.labels import Labels, decoded
from ensemble_lib.learners.engine import LEAF, Classes, Columns, Grower, Target, Values, walk
from ensemble_lib.learners.impurity import COSTS


class Tree(Estimator):
    """What the two kinds of tree share. The fitted nodes are in `tree_`."""

    criterion: str
    max_depth: int | None
    max_features: int | str | None
    random_state: Seed

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Split until a node is pure, has no attribute left that varies, or is at `max_depth`."""
        table, y, weights = self._begin_fit(X, y, sample_weight)
        grower = self._grower(Columns(table), y, self.labels_)
        self.encoding_ = grower.columns.encoding
        [self.tree_] = grower.grow(weights[None], [self.random_state])
        return self

    def fit_copies(
        self,
        columns: Columns,
        y: Array,
        labels: Labels | None,
        weights: Array,
        seeds: Sequence[Seed],
    ) -> list[Self]:
        """For ensembles: a fitted copy for each row of weights, all grown together."""
        trees = [self.blank_copy(len(columns.ranks), labels) for _ in seeds]
        grown = self._grower(columns, y, labels).grow(weights, seeds)
        for tree, nodes, seed in zip(trees, grown, seeds, strict=True):
            tree.tree_, tree.encoding_, tree.random_state = nodes, columns.encoding, seed
        return trees

    def apply(self, X: Data) -> Ints:
        """The node at which each row stops."""
        table = self._table(X)
        return next(walk([self.tree_], self.encoding_.encode(table)))

    def predict(self, X: Data) -> Array:
        """The weighted majority, or mean, of the training rows in each row's leaf."""
        leaves = self.apply(X)
        return decoded(self.tree_.answer[leaves], self.labels_)

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        return int(self.tree_.depth.max())

    def get_n_leaves(self) -> int:
        """The number of leaves, with those that no training row reached."""
        return int(np.sum(self.tree_.feature == LEAF))

    def _grower(self, columns: Columns, y: Array, labels: Labels | None) -> Grower:
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, least=0)
        target: Target = Values(y)
        if labels:
            target = Classes(y, labels, COSTS[check_option("criterion", self.criterion, COSTS)])
        k = n_candidates(self.max_features, len(columns.ranks))
        return Grower(columns, target, self.max_depth, k)


@dataclass(eq=False, repr=False)
class DecisionTreeClassifier(Tree, Classifier):
    """A classification tree. A text column splits into one branch for each of its categories.

    Args:
        criterion: The impurity to lower: "entropy" (information gain), "gini" or "error".
        max_depth: The most tests on a path, or None for no limit.
        max_features: How many attributes each node draws: a number, "log2", "sqrt" or None (all).
        random_state: The seed of those draws.
    """

    criterion: str = "entropy"
    max_depth: int | None = None
    max_features: int | str | None = None
    random_state: Seed = None

    def predict_proba(self, X: Data) -> Floats:
        """The classes' shares of the training weight in each row's leaf."""
        leaves = self.apply(X)
        return self.tree_.value[leaves]


@dataclass(eq=False, repr=False)
class DecisionTreeRegressor(Tree, Regressor):
    """A regression tree: each split lowers the squared error as far as one split can.

    Args:
        max_depth: The most tests on a path, or None for no limit.
        max_features: How many attributes each node draws: a number, "log2", "sqrt" or None (all).
        random_state: The seed of those draws.
    """

    max_depth: int | None = None
    max_features: int | str | None = None
    random_state: Seed = None


def is_own_tree(model: object) -> bool:
    """Whether `tree_` says all about this model. A reader's subclass may answer in any way."""
    return isinstance(model, Tree) and type(model).__module__.startswith("ensemble_lib.")


def n_candidates(max_features: int | str | None, d: int) -> int:
    """k, the number of attributes that a node draws from the d that there are."""
    if max_features is None:
        return d
    if isinstance(max_features, str):
        rules = {"log2": np.log2, "sqrt": np.sqrt}
        return max(1, int(rules[check_option("max_features", max_features, rules)](d)))
    if check_count("max_features", max_features) > d:
        raise InputError("max_features is {}, but X has only {} columns.", max_features, d)
    return max_features
