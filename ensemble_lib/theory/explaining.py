"""What a fitted model does with its attributes.

`predict` gives one number for each row. If it gives several, as `predict_proba` does, the result
has a column for each. It is handed tables like X: a DataFrame keeps its names and its types.
"""

from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import TINY, Data, Floats
from ensemble_lib.base.errors import InputError, NotFittedError
from ensemble_lib.base.floats import as_array, finite_floats
from ensemble_lib.base.tables import as_given, as_row, filled, place_of, with_columns
from ensemble_lib.learners.impurity import COSTS
from ensemble_lib.learners.tree import DecisionTreeClassifier

MOST_ATTRIBUTES = 10  # Shapley values ask the model about every subset of them
Predict = Callable[[Data], Any]


def impurity_importance(forest: Any) -> Floats:
    """Each column's share of the impurity that a tree's tests remove, averaged over the trees.

    The columns are in the order of the fit. A tree counts as much as its vote does.
    """
    if not hasattr(forest, "n_features_in_"):
        raise NotFittedError(
            "This {} is not fitted yet. Call fit(X, y) first.", type(forest).__name__
        )
    trees = getattr(forest, "estimators_", [forest])
    if not all(isinstance(tree, DecisionTreeClassifier) for tree in trees):
        raise InputError("Impurity importance needs the library's classification trees.")
    votes = getattr(forest, "estimator_weights_", getattr(forest, "weights_", np.ones(len(trees))))
    total = np.zeros(forest.n_features_in_)
    for tree, vote in zip(trees, votes, strict=True):
        nodes = tree.tree_
        impurity = COSTS[tree.criterion](nodes.weight * nodes.value.T, nodes.weight)
        removed = impurity - np.bincount(nodes.parents()[1:], impurity[1:], len(nodes))
        own = np.bincount(nodes.feature + 1, removed, len(total) + 1)[1:]  # a leaf's column is −1
        total += vote * own / max(own.sum(), TINY)
    return total / max(total.sum(), TINY)


def partial_dependence(predict: Predict, X: Data, column: int | str, values: Data) -> Floats:
    """The mean prediction when every row's cell in one column is set to each of the values.

    The column is given by its place, counted from 0, or by its name in a DataFrame.
    """
    table = as_given(X)
    j = place_of(column, table)
    tables = (with_columns(table, {j: filled(table, j, cell)}) for cell in as_array(values).flat)
    return np.array([_mean_prediction(predict, rows) for rows in tables])


def shapley_values(predict: Predict, x: Data, X: Data) -> Floats:
    """Each attribute's share of the prediction for x, less the mean prediction over the rows of X.

    A set of attributes is worth the mean prediction when the rows of X take x's values for them.
    If x has names, they are matched to those of X. The shares are in the order of X's columns.
    """
    table = as_given(X)
    if (d := table.shape[1]) > MOST_ATTRIBUTES:
        raise InputError(
            "X has {} attributes, and exact Shapley values take at most {}.", d, MOST_ATTRIBUTES
        )
    own = [filled(table, j, cell) for j, cell in enumerate(as_row(x, table))]
    subsets = np.arange(2**d)[:, None] >> np.arange(d) & 1  # s has attribute j if bit j is set
    tables = (with_columns(table, {j: own[j] for j in range(d) if known[j]}) for known in subsets)
    worth = np.array([_mean_prediction(predict, rows) for rows in tables])
    # The chance that exactly this subset comes before j, if attributes join in a random order.
    chance = np.array([1 / (d * comb(d - 1, size)) for size in range(d)])
    without = [np.flatnonzero(subsets[:, j] == 0) for j in range(d)]
    return np.array(
        [
            chance[subsets[s].sum(axis=1)] @ (worth[s + 2**j] - worth[s])
            for j, s in enumerate(without)
        ]
    )


def _mean_prediction(predict: Predict, rows: Data) -> Floats:
    if not callable(predict):
        raise InputError("Pass a function, such as model.predict or model.predict_proba.")
    said, model = finite_floats(predict(rows), "predict"), getattr(predict, "__self__", None)
    many_classes = len(getattr(model, "classes_", ())) > 2 and predict.__name__ == "predict"
    if said is None or many_classes:  # the mean of the labels 0 and 2 is not the class 1
        raise InputError(
            "predict must give finite numbers that can be averaged, and not labels. "
            "For a classifier, pass its predict_proba."
        )
    if said.shape[:1] != (len(rows),):
        raise InputError(
            "predict must give an answer for each of {} rows, but its answer has the shape {}.",
            len(rows),
            said.shape,
        )
    return said.mean(axis=0).squeeze()
