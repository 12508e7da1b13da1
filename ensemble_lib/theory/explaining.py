"""What a fitted model does with its attributes. `predict` gives one number for each row."""

from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import TINY, Array, Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_table, check_count
from ensemble_lib.learners.impurity import COSTS
from ensemble_lib.learners.tree import DecisionTreeClassifier

MOST_ATTRIBUTES = 10  # Shapley values ask the model about every subset of them
Predict = Callable[[Array], Any]


def impurity_importance(forest: Any) -> Floats:
    """Each column's share of the impurity that a tree's tests remove, averaged over the trees."""
    trees = getattr(forest, "estimators_", [forest])
    if not all(isinstance(tree, DecisionTreeClassifier) for tree in trees):
        raise InputError("Impurity importance needs the library's classification trees.")
    total = np.zeros(forest.n_features_in_)
    for tree in trees:
        nodes = tree.tree_
        impurity = COSTS[tree.criterion](nodes.weight * nodes.value.T, nodes.weight)
        removed = impurity - np.bincount(nodes.parents()[1:], impurity[1:], len(nodes))
        own = np.bincount(nodes.feature + 1, removed, len(total) + 1)[1:]  # a leaf's column is −1
        total += own / max(own.sum(), TINY)
    return total / max(total.sum(), TINY)


def partial_dependence(predict: Predict, X: Data, column: int, values: Data) -> Floats:
    """The mean prediction when every row's cell in one column is set to each of the values."""
    table = as_table(X)
    chosen = np.arange(table.shape[1]) == check_count("column", column, 0, table.shape[1] - 1)
    cells = np.array(values, dtype=table.dtype).reshape(-1, 1)
    return np.array([np.mean(predict(np.where(chosen, cell, table))) for cell in cells])


def shapley_values(predict: Predict, x: Data, X: Data) -> Floats:
    """Each attribute's share of the prediction for x, less the mean prediction over the rows of X.

    A set of attributes is worth the mean prediction when the rows of X take x's values for them.
    """
    table, [row] = as_table(X), as_table([x])
    if not len(row) == (d := table.shape[1]) <= MOST_ATTRIBUTES:
        raise InputError("x and X must have the same attributes, and at most {}.", MOST_ATTRIBUTES)
    subsets = np.arange(2**d)[:, None] >> np.arange(d) & 1  # s has attribute j if bit j is set
    worth = np.array([np.mean(predict(np.where(known, row, table))) for known in subsets])
    # The chance that exactly this subset comes before j, if attributes join in a random order.
    chance = np.array([1 / (d * comb(d - 1, size)) for size in range(d)])
    without = [np.flatnonzero(subsets[:, j] == 0) for j in range(d)]
    return np.array(
        [
            chance[subsets[s].sum(axis=1)] @ (worth[s + 2**j] - worth[s])
            for j, s in enumerate(without)
        ]
    )
