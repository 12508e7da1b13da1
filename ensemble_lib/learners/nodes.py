"""A fitted tree as flat arrays, and the walk from its root to a leaf."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.learners.columns import UNSEEN

LEAF = -1
WALKERS = 30_000  # (tree, row) pairs that walk together: few enough to stay in the CPU's cache


@dataclass
class Nodes:
    """One entry for each node. Node 0 is the root, and a node comes before its children."""

    feature: Ints  #: the column that the node tests, or LEAF
    threshold: Floats  #: branch 0 takes x <= threshold; NaN for a categorical test; inf at a leaf
    child: Ints  #: where branch 0 leads, branch b leading to child + b; a leaf leads to itself
    n_branches: Ints  #: 2, or the number of categories; 0 at a leaf
    heaviest: Ints  #: the branch that an empty cell follows
    depth: Ints
    weight: Floats  #: the weight of the training rows that reached the node
    value: Floats  #: their class shares or their mean; the parent's if no row came
    answer: Array  #: the code of the winning class, or the mean
    n_tried: Ints  #: how many candidate splits were scored at the node

    def __len__(self) -> int:
        return len(self.feature)

    def children(self, node: int) -> range:
        """The nodes that a node's branches lead to."""
        return range(self.child[node], self.child[node] + self.n_branches[node])

    def parents(self) -> Ints:
        """Each node's parent. The root counts as its own."""
        return np.append(0, np.arange(len(self)).repeat(self.n_branches))

    def pruned(self, cut: Bools) -> "Nodes":
        """A copy in which the marked nodes are leaves. The nodes that are left keep their order."""
        kept = np.ones(len(self), dtype=bool)
        for node in np.flatnonzero(self.feature != LEAF).tolist():
            kept[self.children(node)] = kept[node] and not cut[node]
        copy = Nodes(*[getattr(self, field.name)[kept] for field in fields(self)])
        leaves = np.flatnonzero(cut[kept])
        copy.child = (kept.cumsum() - 1)[copy.child]
        copy.feature[leaves], copy.threshold[leaves] = LEAF, np.inf
        copy.child[leaves], copy.n_branches[leaves] = leaves, 0
        return copy


def branches(x: Floats, threshold: Floats, heaviest: Ints) -> Ints:
    """The branch that each value takes at its node, in training and in prediction alike."""
    branch = np.where(np.isnan(threshold), x, x > threshold)
    return np.where(np.isnan(x) & (threshold != np.inf), heaviest, branch).astype(np.intp)


def walk(trees: Sequence[Nodes], X: Floats) -> Iterator[Ints]:
    """For each tree, the node where each row stops: a leaf, or a test new to its category."""
    together = max(1, WALKERS // len(X))
    has_empty = bool(np.isnan(X).any())
    for first in range(0, len(trees), together):
        yield from _walk_together(trees[first : first + together], X, has_empty)


def _walk_together(trees: Sequence[Nodes], X: Floats, has_empty: bool) -> Ints:
    sizes = np.array([len(tree) for tree in trees])
    roots = sizes.cumsum() - sizes
    feature = np.concatenate([tree.feature for tree in trees])
    threshold = np.concatenate([tree.threshold for tree in trees])
    heaviest = np.concatenate([tree.heaviest for tree in trees])
    child = np.concatenate([tree.child for tree in trees]) + roots.repeat(sizes)
    plain = not has_empty and not np.isnan(threshold).any()

    node = stop = roots.repeat(len(X))
    walker = np.arange(len(node))
    row_start = np.arange(0, X.size, X.shape[1])[None].repeat(len(trees), axis=0).ravel()
    for step in range(1, max(tree.depth[-1] for tree in trees) + 1):
        x, before = X.take(row_start + feature.take(node)), node
        if plain:
            node = child.take(node) + (x > threshold.take(node))
        else:
            branch = branches(x, threshold[node], heaviest[node])
            node = np.where(branch == UNSEEN, node, child[node] + branch)
        if step % 4 == 0:  # now and then, leave behind the walkers that have stopped
            stop[walker] = node
            moving = np.flatnonzero(node != before)
            node, walker, row_start = node.take(moving), walker.take(moving), row_start.take(moving)
    stop[walker] = node
    return np.asarray(stop.reshape(len(trees), -1) - roots[:, None])
