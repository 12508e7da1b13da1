"""Random forests: bagged trees in which every node may choose among only k attributes."""

from dataclasses import dataclass, field

from ensemble_lib.base.estimator import Learner
from ensemble_lib.ensembles.bagging import BaggingClassifier, BaggingRegressor
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor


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

    def _learner(self) -> Learner:
        return DecisionTreeClassifier(self.criterion, self.max_depth, self.max_features)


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

    def _learner(self) -> Learner:
        return DecisionTreeRegressor(self.max_depth, self.max_features)
