"""A short cut for boosting's commonest member: on sorted columns, a stump is one running sum."""

import math

import numpy as np

from ensemble_lib.base.arrays import TIE, Floats
from ensemble_lib.learners.engine.columns import Columns, midpoint
from ensemble_lib.learners.engine.nodes import LEAF, Nodes
from ensemble_lib.learners.engine.splits import GROUP
from ensemble_lib.learners.engine.targets import BITS, Classes, exact


def best_stump(columns: Columns, target: Classes, weights: Floats) -> Nodes:
    """For a table of numbers with no empty cell, and weights that are all above 0."""
    exponent = math.frexp(weights.sum())[1]
    by_class = (target.y == np.arange(len(target.labels))[:, None]) * exact(weights, exponent)
    steps, total = by_class.astype(np.int64), by_class.sum(axis=1)
    cost, together = np.empty(columns.order.shape), max(1, GROUP // 4 // steps.size)
    for j in range(0, len(cost), together):  # class × attribute × place
        left = steps.take(columns.order[j : j + together], axis=1)
        left = left.cumsum(axis=2, out=left).astype(float)
        right = total[:, None, None] - left
        cost[j : j + together] = target.cost(left, target.weight(left))
        cost[j : j + together] += target.cost(right, target.weight(right))
    impurity = cost[0, -1]  # with every row on the left
    cost[columns.no_cut] = np.inf
    j, i = divmod(int((cost <= cost.min() + TIE * impurity).argmax()), len(weights))
    threshold = midpoint(*columns.numbers[:, j].take(columns.order[j, i : i + 2]).tolist())

    left = by_class.take(columns.order[j, : i + 1], axis=1).sum(axis=1)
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
