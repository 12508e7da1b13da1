"""What the tree engine must know about y: how to sum rows up, and what a set of rows costs.

A *tally* is a few sums that describe a set of rows: the weight of each class, or for regression
the weight and the weighted sum of y. Tallies add, so a cumulative sum scores every threshold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ensemble_lib.base.arrays import TINY, Array, Bools, Floats, Ints
from ensemble_lib.base.labels import Labels
from ensemble_lib.learners.impurity import Cost

BITS = 51

#: Given a set number for each row (or several, in rows), and the number of sets: their tallies.
Tally = Callable[[Ints, int], Floats]


@dataclass(frozen=True)
class Level:
    """The training rows at one level of a batch of trees, and the node that each has reached."""

    index: Ints
    weight: Floats
    node: Ints
    n_nodes: int

    def at(self, chosen: Bools) -> "Level":
        """The rows at the chosen nodes, with those nodes numbered afresh."""
        if chosen.all():
            return self
        kept = chosen[self.node].nonzero()[0]
        node = (chosen.cumsum() - 1)[self.node[kept]]
        return Level(self.index[kept], self.weight[kept], node, int(chosen.sum()))

    def total(self, amounts: Array) -> Floats:
        """The sum of one amount a row, for each node."""
        return _sums(self.node, amounts, self.n_nodes)

    def exact_weight(self) -> Floats:
        """The weights, made `exact` within each node."""
        return exact(self.weight, np.frexp(self.total(self.weight))[1][self.node])


def exact(weights: Floats, exponent: Ints | int) -> Floats:
    """Weights whose total is below 2^exponent, scaled to whole numbers with a total near 2^BITS.

    Sums of such numbers are exact. So total − left is the right side's true weight, and no node's
    rounding reaches the next, however unequal boosting has made their weights.
    """
    return np.maximum(np.rint(np.ldexp(weights, BITS - exponent)), 1)


@dataclass(frozen=True)
class Classes:
    """Labels, as codes, with one of the impurity measures."""

    y: Ints
    labels: Labels
    cost: Cost  #: weight times impurity, for each set of rows

    def values(self, rows: Level) -> Floats:
        """What each node's rows say of y."""
        y, K = self.y[rows.index], len(self.labels)
        tallies = _by_class(y, K, rows.weight, rows.node, rows.n_nodes)
        return (tallies / np.maximum(self.weight(tallies), TINY)).T

    def impure(self, rows: Level, values: Floats) -> Bools:
        """Which nodes have rows that differ in y."""
        return (values > 0).sum(axis=1) > 1

    def answers(self, values: Floats) -> Array:
        """What a node with each of these values predicts."""
        return self.labels.winners(values)

    def tally(self, rows: Level) -> tuple[Tally, Floats]:
        """A function that tallies sets of these rows, and each node's impurity in its units."""
        y, K, weight = self.y[rows.index], len(self.labels), rows.exact_weight()
        whole = _by_class(y, K, weight, rows.node, rows.n_nodes)
        if K > 2:  # few classes reach a deep node, so each node numbers its own
            own = (whole > 0).cumsum(axis=0, dtype=np.intp)
            y, K = (own - 1).take(y * rows.n_nodes + rows.node), int(own.max())
        return partial(_by_class, y, K, weight), self.cost(whole, self.weight(whole))

    def weight(self, tallies: Floats) -> Floats:
        """The weight of each set."""
        return tallies[0] + tallies[1] if len(tallies) == 2 else tallies.sum(axis=0)


@dataclass(frozen=True)
class Values:
    """Numbers, with squared error as the impurity. Its cost leaves out what no split changes."""

    y: Floats

    def values(self, rows: Level) -> Floats:
        share = rows.weight / rows.total(rows.weight)[rows.node]
        y = self.y[rows.index]
        mean = rows.total(share * y)
        return mean + rows.total(share * (y - mean[rows.node]))  # the digits that an offset cost

    def impure(self, rows: Level, values: Floats) -> Bools:
        y, example = self.y[rows.index], np.empty(rows.n_nodes)
        example[rows.node] = y
        return rows.total(y != example[rows.node]) > 0

    def answers(self, values: Floats) -> Array:
        return values

    def tally(self, rows: Level) -> tuple[Tally, Floats]:
        weight = rows.exact_weight()
        deviation = self.y[rows.index] - self.values(rows)[rows.node]  # so an offset costs nothing
        deviation /= np.maximum(rows.total(weight / 2**BITS * abs(deviation)), TINY)[rows.node]
        moment = np.rint(weight * deviation)

        def tally(sets: Ints, n: int) -> Floats:
            return np.array([_sums(sets, weight, n), _sums(sets, moment, n)])

        return tally, rows.total(moment * deviation)

    def weight(self, tallies: Floats) -> Floats:
        return tallies[0]

    def cost(self, tallies: Floats, weight: Floats) -> Floats:
        return -(tallies[1] ** 2) / (weight + TINY)


Target = Classes | Values


def _by_class(y: Ints, K: int, weight: Floats, sets: Ints, n_sets: int) -> Floats:
    return _sums(sets + y * n_sets, weight, K * n_sets).reshape(K, n_sets)


def _sums(sets: Ints, amounts: Array, n_sets: int) -> Floats:
    if sets.ndim > 1:
        sets, amounts = sets.ravel(), amounts[None].repeat(len(sets), axis=0).ravel()
    return np.bincount(sets, amounts, n_sets).astype(float, copy=False)
