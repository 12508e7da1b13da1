"""Tune each member of a bagged ensemble on the rows that its sample left out.

Each function returns a tuned copy. That copy's `oob_score_` is too hopeful, because its members
have now learnt from those rows: judge it on new ones.
"""

import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from ensemble_lib.base.arrays import Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import check_squarable
from ensemble_lib.base.labels import decoded
from ensemble_lib.ensembles.bagging import Bagging
from ensemble_lib.ensembles.members import Constant
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.engine import LEAF
from ensemble_lib.learners.network import Network
from ensemble_lib.learners.tree import DecisionTreeClassifier, Tree

Bag = TypeVar("Bag", bound=Bagging)
Unseen = Rows  #: the training rows that one member never saw, with weights that sum to 1


def unseen_rows(bag: Bagging) -> Iterator[tuple[Any, Ints, Unseen]]:
    """Each member that left some row out, with its sample's counts and the rows left out."""
    if not isinstance(bag, Bagging):
        raise InputError("Only bagging and forests have out-of-bag rows, and {!r} is neither.", bag)
    rows = bag.training_.get()
    check_squarable(np.ptp(rows.y), "y")
    for member, counts in zip(bag.estimators_, bag.sample_counts_, strict=True):
        unseen = rows[(counts == 0) & (rows.weights > 0)]
        if len(unseen) and not isinstance(member, Constant):
            yield member, counts, replace(unseen, weights=unseen.weights / unseen.weights.sum())


def prune_trees(bag: Bag) -> Bag:
    """Make a leaf of every node whose subtree does no better on the tree's out-of-bag rows."""
    bag = _copy(bag, Tree)
    for tree, _, unseen in unseen_rows(bag):
        nodes = tree.tree_
        rows, at = nodes.paths(tree.apply(unseen.X))
        said = nodes.answer[at]
        if unseen.labels:  # a tree has codes of its own if its sample lacked a class
            said = unseen.labels.encode(tree.classes_)[said]
        loss, ends = unseen.losses(said, rows), slice(len(unseen.y))
        as_leaf = np.bincount(at, loss, len(nodes))
        cost = np.bincount(at[ends], loss[ends], len(nodes))  # of the rows that end at a node
        cut = np.zeros(len(nodes), dtype=bool)
        for node in np.flatnonzero(nodes.feature != LEAF)[::-1]:  # children before parents
            as_subtree = cost[node] + cost[nodes.children(node)].sum()
            cut[node] = as_leaf[node] <= as_subtree * (1 + 1e-9)  # a tie, rounding apart
            cost[node] = min(as_leaf[node], as_subtree)
        tree.tree_ = nodes.pruned(cut)
    return bag


def estimate_posteriors(bag: Bag) -> Bag:
    """Give every node the class shares of the out-of-bag rows that reach it.

    The parent's estimate counts as one more row, so a node that no such row reaches inherits it.
    """
    bag = _copy(bag, DecisionTreeClassifier)
    for tree, _, unseen in unseen_rows(bag):
        nodes = tree.tree_
        assert unseen.labels
        if len(tree.classes_) < len(unseen.labels):  # its sample lacked a class that these may have
            known, shares = unseen.labels.encode(tree.classes_), nodes.value
            nodes.value = shares @ np.eye(len(unseen.labels))[known]
            tree.labels_, tree.classes_ = unseen.labels, unseen.labels.classes
        rows, at = nodes.paths(tree.apply(unseen.X))
        counts = np.zeros_like(nodes.value)
        np.add.at(counts, (at, unseen.y[rows]), unseen.weights[rows] * len(unseen.y))
        for node, parent in enumerate(nodes.parents()):  # parents before children
            nodes.value[node] = (counts[node] + nodes.value[parent]) / (counts[node].sum() + 1)
        nodes.answer = tree.labels_.winners(nodes.value)
    return bag


def stop_early(bag: Bag) -> Bag:
    """Train each network again, and keep it as it was when its out-of-bag error was least."""
    bag = _copy(bag, Network)
    for network, counts, unseen in unseen_rows(bag):
        rows = bag.training_.get()[counts > 0]
        sample = rows.X, decoded(rows.y, rows.labels), counts[counts > 0]
        errors = [unseen.error(so_far) for so_far in network.staged_fit(*sample)]
        network.set_params(max_iter=1 + int(np.argmin(errors))).fit(*sample)
    return bag


def _copy(bag: Bag, kind: type) -> Bag:
    for member, _, _ in unseen_rows(bag):
        if not isinstance(member, kind):
            raise InputError(
                "This needs members of the library's kind {}, not {!r}.", kind.__name__, member
            )
    tuned = copy.deepcopy(bag)
    vars(tuned).pop("oob_", None)  # that was the estimate for the members as they were
    return tuned
