"""A short cut for boosting's commonest member: on sorted columns, a stump is one running sum."""

import math

import numpy as np

from ensemble_lib.base.arrays import TIE, Floats, Ints
from ensemble_lib.learners.engine.columns import Columns, midpoint
from ensemble_lib.learners.engine.nodes import LEAF, Nodes
from ensemble_lib.learners.engine.splits import GROUP
from ensemble_lib.learners.engine.targets import BITS, Classes, exact
from ensemble_lib.learners.impurity import COSTS


def best_stump(columns: Columns, target: Classes, weights: Floats) -> Nodes:
    """For a table of numbers with no empty cell, and weights that are all above 0."""
    exponent = math.frexp(weights.sum())[1]
    weights, K = exact(weights, exponent), len(target.labels)
    total = np.bincount(target.y, weights, K).astype(float)
    costs_of_cuts = _row_by_row if K > 8 and K * len(weights) > 10_000 else _class_by_class
    cost = costs_of_cuts(columns.order, target, weights, total)
    impurity = cost[0, -1]  # with every row on the left
    cost[columns.no_cut] = np.inf
    j, i = divmod(int((cost <= cost.min() + TIE * impurity).argmax()), len(weights))
    threshold = midpoint(*columns.numbers[:, j].take(columns.order[j, i : i + 2]).tolist())

    below = columns.order[j, : i + 1]
    left = np.bincount(target.y.take(below), weights.take(below), K)
    tallies = np.array([total, left, total - left])
    share = tallies.sum(axis=1)
    value = tallies / share[:, None]
    return Nodes(
        feature=np.array([j, LEAF, LEAF]),
        threshold=np.array([threshold, np.inf, np.inf]),
        heaviest=np.array([int(share[2] > share[1]), 0, 0]),
        n_tried=np.array([cost.size - np.count_nonzero(columns.no_cut), 0, 0]),
        child=np.array([1, 1, 2]),
        n_branches=np.array([2, 0, 0]),
        branch=np.array([-1, 0, 1]),
        depth=np.array([0, 1, 1]),
        weight=np.ldexp(share, exponent - BITS),
        value=value,
        answer=target.answers(value),
    )


def _class_by_class(order: Ints, target: Classes, weights: Floats, total: Floats) -> Floats:
    """The cost of a cut after each place in each column's order, from both sides' tallies."""
    steps = ((target.y == np.arange(len(total))[:, None]) * weights).astype(np.int64)
    cost, together = np.empty(order.shape), max(1, GROUP // 4 // steps.size)
    for j in range(0, len(cost), together):  # class × attribute × place
        left = steps.take(order[j : j + together], axis=1)
        left = left.cumsum(axis=2, out=left).astype(float)
        right = total[:, None, None] - left
        cost[j : j + together] = target.cost(left, target.weight(left))
        cost[j : j + together] += target.cost(right, target.weight(right))
    return cost


def _row_by_row(order: Ints, target: Classes, weights: Floats, total: Floats) -> Floats:
    """The same in a time that does not grow with the classes, as a row changes one class's sum."""
    codes, cost = target.y.astype(np.min_scalar_type(len(total))), np.empty(order.shape)
    starts = (total.cumsum() - total).repeat(np.bincount(codes, minlength=len(total)))
    for j, rows in enumerate(order):
        y, w, before = codes.take(rows), weights.take(rows), np.empty(len(rows))
        by_class = y.argsort(kind="stable")
        before[by_class] = w.take(by_class).cumsum() - starts
        before -= w  # the weight of the earlier rows of each row's own class
        after = total.take(y) - before - w
        cost[j] = _growing_cost(target, w, before)
        cost[j, :-1] += _growing_cost(target, w[::-1], after[::-1])[-2::-1]
    return cost


def _growing_cost(target: Classes, w: Floats, own: Floats) -> Floats:
    """The cost of a set after each row joins it, and finds there the weight `own` of its class."""
    size = w.cumsum()
    if target.cost is COSTS["error"]:
        return size - np.maximum.accumulate(own + w)
    found = size - w
    if target.cost is COSTS["gini"]:  # the row makes a pair with each row of another class
        return 2 * (w * (found - own)).cumsum() / size
    # The cost is s ln s for the whole set, less the same for each class.
    rise = found * np.log1p(w / np.maximum(found, 1)) - own * np.log1p(w / np.maximum(own, 1))
    return (rise + w * np.log(size / (own + w))).cumsum() / np.log(2)
