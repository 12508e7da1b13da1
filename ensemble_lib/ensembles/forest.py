"""Random forests: bagged trees in which every node may choose among only k attributes."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ensemble_lib.base.arrays import Ints
from ensemble_lib.base.estimator import Learner
from ensemble_lib.ensembles.bagging import BaggingClassifier, BaggingRegressor, bagging
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor

Tree = DecisionTreeClassifier | DecisionTreeRegressor


def random_forest(
    rows: Rows, tree: Tree, k: int | str | None, seeds: Sequence[int]
) -> tuple[Vote, Ints]:
    """Bagging (Figure 8.5), with one change to line 8 of the tree (Figure 4.2).

    Each node first draws k of the d attributes, and then takes the best test on those. If none of
    them can split it, it draws k more. The draw is `draw_attributes`, in
    `learners/engine/growth.py`. With k = d this is plain bagging.
    """
    random_tree = replace(tree, max_features=k)
    return bagging(rows, random_tree, seeds)


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(BaggingClassifier):
    """Bagged classification trees that draw k attributes afresh at every node.

    Args:
        n_estimators: How many trees.
        ties: How a tied vote is settled, as in `BaggingClassifier`.
        random_state: The seed of the samples and of the attributes drawn.
        criterion: The impurity to lower: "entropy" (information gain), "gini" or "error".
        max_depth: The most tests on a path, or None for no limit.
        max_features: k: a number, "log2" or "sqrt" of the number of columns, or None for all.
    """

    estimator: Learner | None = field(default=None, init=False)
    n_estimators: int = field(default=100, kw_only=False)
    criterion: str = "entropy"
    max_depth: int | None = None
    max_features: int | str | None = "log2"

    def _run(self, rows: Rows, seeds: Sequence[int]) -> tuple[Vote, Ints]:
        tree = DecisionTreeClassifier(self.criterion, self.max_depth)
        return random_forest(rows, tree, self.max_features, seeds)


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(BaggingRegressor):
    """Bagged regression trees that draw k attributes afresh at every node.

    Args:
        n_estimators: How many trees.
        random_state: The seed of the samples and of the attributes drawn.
        max_depth: The most tests on a path, or None for no limit.
        max_features: k: a number, "log2" or "sqrt" of the number of columns, or None for all.
    """

    estimator: Learner | None = field(default=None, init=False)
    n_estimators: int = field(default=100, kw_only=False)
    max_depth: int | None = None
    max_features: int | str | None = "log2"

    def _run(self, rows: Rows, seeds: Sequence[int]) -> tuple[Vote, Ints]:
        return random_forest(rows, DecisionTreeRegressor(self.max_depth), self.max_features, seeds)
