"""Cost-complexity pruning, with the price of a leaf chosen by cross-validation."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import TIE, Data, Floats, Ints
from ensemble_lib.base.floats import check_squarable
from ensemble_lib.base.inputs import check_count
from ensemble_lib.base.related import Related, inner_folds
from ensemble_lib.base.scores import losses
from ensemble_lib.learners.engine import LEAF, Classes, Columns, Nodes, Target, walk
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor, Tree


def break_even(saving: float, extra_leaves: float) -> float:
    """The price of a leaf at which a branch saves just as much impurity as its leaves cost."""
    return saving / extra_leaves


def cut_prices(nodes: Nodes, target: Target) -> Floats:
    """For each node, the least price of a leaf at which it is a leaf itself, or gone."""
    parent, cost = nodes.parents().tolist(), _costs(nodes, target)
    tests = np.flatnonzero(nodes.feature != LEAF)
    saving, extra, worth = *np.zeros((2, len(nodes))), np.full(len(nodes), np.inf)
    for node in tests[::-1]:
        below = slice(nodes.child[node], nodes.child[node] + nodes.n_branches[node])
        saving[node] = cost[node] - (cost[below] - saving[below]).sum()
        extra[node] = (extra[below] + 1).sum() - 1
        worth[node] = break_even(saving[node], extra[node])

    prices = np.where(nodes.feature == LEAF, 0, np.inf)
    saving, extra = saving.tolist(), extra.tolist()  # one number at a time, lists are quicker
    while worth[0] < np.inf:
        weakest = node = int(worth.argmin())
        prices[weakest], worth[weakest] = max(worth[weakest], 0), np.inf
        while node and worth[node := parent[node]] < np.inf:  # the tests above lose this branch
            saving[node] -= saving[weakest]
            extra[node] -= extra[weakest]
            worth[node] = break_even(saving[node], extra[node])
    for node in tests[1:]:  # a test goes, at the latest, with the one above it
        prices[node] = min(prices[node], prices[parent[node]])
    return prices


class PrunedTree(Tree):
    """What the two kinds of pruned tree share.

    After `fit`, `ccp_alphas_` holds the prices at which the tree shrinks, `cv_errors_` the held-out
    error from each of them to the next, and `ccp_alpha_` the price that was chosen.
    """

    cv: int

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        groups: Data = None,
        time: Data = None,
    ) -> Self:
        """Grow a full tree, and cut it back at the price that does best on held-out rows.

        Given each row's group or time, a fold holds out whole `groups`, or a period of `time`.
        """
        table, y, weights = self._begin_fit(X, y, sample_weight)
        grower, rows = self._grower(Columns(table), y, self.labels_), np.flatnonzero(weights)
        target, self.encoding_ = grower.target, grower.columns.encoding
        check_squarable(np.ptp(y), "y")  # the prices are in the units of its square
        [self.full_tree_] = grower.grow(weights[None], [self.random_state])
        self.prices_ = cut_prices(self.full_tree_, target)
        steps = np.unique(self.prices_)
        steps = steps[np.diff(steps, append=np.inf) > TIE * steps[-1]]  # merge what rounding split
        between = np.append(np.sqrt(steps[:-1]) * np.sqrt(steps[1:]), np.inf)

        self.ccp_alphas_, self.cv_errors_ = steps, np.zeros(len(steps))
        cv = min(check_count("cv", self.cv, least=2), len(rows))
        related, stratify = Related.of(groups, time, sample_weight, len(rows)), bool(self.labels_)
        dealt = inner_folds(y[rows], cv, stratify, self.random_state, related) if cv > 1 else []
        held = [weights * np.isin(np.arange(len(weights)), rows[out]) for _, out in dealt]
        kept = weights - np.reshape(held, (-1, len(weights)))
        for nodes, out in zip(
            grower.grow(kept, [self.random_state] * len(kept)), held, strict=True
        ):
            stop = next(walk([nodes], grower.columns.numbers))
            self.cv_errors_ += _errors(nodes, target, stop, out / weights.sum(), between)

        best = self.cv_errors_ <= self.cv_errors_.min() * (1 + 1e-9)
        self.ccp_alpha_ = float(steps[best][-1])  # of equals, the smallest tree
        self.tree_ = self.full_tree_.pruned(self.prices_ <= self.ccp_alpha_)
        return self


@dataclass(eq=False, repr=False)
class PrunedTreeClassifier(PrunedTree, DecisionTreeClassifier):
    """A `DecisionTreeClassifier`, cut back to the size that cross-validation favours.

    Args:
        cv: The number of folds, which `random_state` deals.
    """

    cv: int = 10


@dataclass(eq=False, repr=False)
class PrunedTreeRegressor(PrunedTree, DecisionTreeRegressor):
    """A `DecisionTreeRegressor`, cut back to the size that cross-validation favours.

    Args:
        cv: The number of folds, which `random_state` deals.
    """

    cv: int = 10


def _errors(nodes: Nodes, target: Target, stop: Ints, share: Floats, alphas: Floats) -> Floats:
    """At each price, the error on the rows that have a share, given where each stops unpruned."""
    row, node = nodes.paths(stop[share > 0])
    y, share, parent = target.y[share > 0][row], share[share > 0][row], nodes.parents()[node]
    here, above = (
        share * losses(nodes.answer[at], y, isinstance(target, Classes)) for at in (node, parent)
    )
    change = np.bincount(parent, above - here, len(nodes))  # what cutting each test would change
    prices, unpruned = cut_prices(nodes, target), here[: row.max() + 1]
    order = prices.argsort()
    totals = np.append(unpruned.sum(), change[order]).cumsum().clip(min=0)
    return totals[prices[order].searchsorted(alphas, side="right")]


def _costs(nodes: Nodes, target: Target) -> Floats:
    """Each node's share of the rows times its impurity, apart from terms that no cut changes."""
    share, value = nodes.weight / nodes.weight[0], nodes.value
    if isinstance(target, Classes):
        return target.cost(share * value.T, share)
    return -share * (value - value[0]) ** 2
