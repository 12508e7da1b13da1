"""Decision trees for classes and for numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Estimator, Regressor
from ensemble_lib.base.inputs import check_count, check_option
from ensemble_lib.learners.columns import Columns
from ensemble_lib.learners.growth import Grower
from ensemble_lib.learners.impurity import COSTS
from ensemble_lib.learners.nodes import LEAF, walk
from ensemble_lib.learners.targets import Classes, Target, Values


class Tree(Estimator):
    """What the two kinds of tree share. The fitted nodes are in `tree_`."""

    max_depth: int | None
    max_features: int | str | None
    random_state: Seed

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Split until a node is pure, has no attribute left that varies, or is at `max_depth`."""
        grower, weights = self._prepare(X, y, sample_weight)
        [self.tree_] = grower.grow(weights[None], [self.random_state])
        return self

    def apply(self, X: Data) -> Ints:
        """The node at which each row stops."""
        table = self._table(X)
        return next(walk([self.tree_], self.encoding_.encode(table)))

    def get_depth(self) -> int:
        """The number of tests on the longest path."""
        return int(self.tree_.depth.max())

    def get_n_leaves(self) -> int:
        """The number of leaves, with those that no training row reached."""
        return int(np.sum(self.tree_.feature == LEAF))

    def _prepare(self, X: Data, y: Data, sample_weight: Data) -> tuple[Grower, Floats]:
        """Do all of `fit` that does not depend on the weights, so an ensemble can do it once."""
        table, target, weights = self._read(X, y, sample_weight)
        if self.max_depth is not None:
            check_count("max_depth", self.max_depth, least=0)
        columns = Columns(table)
        self.encoding_ = columns.encoding
        k = n_candidates(self.max_features, table.shape[1])
        return self._grower(columns, target, k), weights

    def _grower(self, columns: Columns, target: Target, k: int) -> Grower:
        return Grower(columns, target, self.max_depth, k)

    def _read(self, X: Data, y: Data, sample_weight: Data) -> tuple[Array, Target, Floats]:
        raise NotImplementedError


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

    def predict(self, X: Data) -> Array:
        """The weighted majority of the training rows in each row's leaf."""
        leaves = self.apply(X)
        return np.asarray(self.classes_[self.tree_.answer[leaves]])

    def predict_proba(self, X: Data) -> Floats:
        """The classes' shares of the training weight in each row's leaf."""
        leaves = self.apply(X)
        return self.tree_.value[leaves]

    def _read(self, X: Data, y: Data, sample_weight: Data) -> tuple[Array, Target, Floats]:
        check_option("criterion", self.criterion, COSTS)
        table, codes, weights = self._begin_fit(X, y, sample_weight)
        return table, Classes(codes, self.labels_, COSTS[self.criterion]), weights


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

    def predict(self, X: Data) -> Floats:
        """The weighted mean of the training rows in each row's leaf."""
        leaves = self.apply(X)
        return self.tree_.answer[leaves]

    def _read(self, X: Data, y: Data, sample_weight: Data) -> tuple[Array, Target, Floats]:
        table, values, weights = self._begin_fit(X, y, sample_weight)
        return table, Values(values), weights


def n_candidates(max_features: int | str | None, d: int) -> int:
    """k, the number of attributes that a node draws from the d that there are."""
    if max_features is None:
        return d
    if isinstance(max_features, str):
        rules = {"log2": np.log2, "sqrt": np.sqrt}
        check_option("max_features", max_features, rules)
        return max(1, int(rules[max_features](d)))
    if check_count("max_features", max_features) > d:
        raise InputError(f"max_features is {max_features}, but X has only {d} columns.")
    return max_features
