"""A fitted tree as flat arrays, and the walk from its root to a leaf."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.learners.engine.columns import MAX_CATEGORIES

LEAF = -1
STRIDE = MAX_CATEGORIES + 1
WALKERS = 60_000  # (tree, row) pairs that walk together: few enough to stay in the CPU's cache
SMALL = 32  # the most nodes of a tree that is quicker to ask at every node than to walk


@dataclass
class Nodes:
    """One entry for each node. Node 0 is the root, and a node comes before its children."""

    feature: Ints  #: the column that the node tests, or LEAF
    threshold: Floats  #: branch 0 takes x <= threshold; NaN for a categorical test; inf at a leaf
    heaviest: Ints  #: the branch that an empty cell follows
    n_tried: Ints  #: how many candidate splits were scored at the node
    child: Ints  #: the first of its children, which stand side by side; a leaf leads to itself
    n_branches: Ints  #: how many children it has
    branch: Ints  #: which of its parent's branches leads here; −1 at the root
    depth: Ints
    weight: Floats  #: the weight of the training rows that reached the node
    value: Floats  #: their class shares or their mean; the parent's if no row came
    answer: Array  #: the code of the winning class, or the mean

    def __len__(self) -> int:
        return len(self.feature)

    def children(self, node: int) -> range:
        """The nodes that a node's branches lead to."""
        return range(self.child[node], self.child[node] + self.n_branches[node])

    def parents(self) -> Ints:
        """Each node's parent. The root counts as its own."""
        return np.append(0, np.arange(len(self)).repeat(self.n_branches))

    def paths(self, stops: Ints) -> tuple[Ints, Ints]:
        """Every (row, node) on the rows' ways to their stops. The stops themselves come first."""
        parents, rows, nodes = self.parents(), [np.arange(len(stops))], [stops]
        while (below_root := nodes[-1] > 0).any():
            rows.append(rows[-1][below_root])
            nodes.append(parents[nodes[-1][below_root]])
        return np.concatenate(rows), np.concatenate(nodes).astype(np.intp)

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
    return np.where(np.isnan(x), heaviest, branch).astype(np.intp)


def walk(trees: Sequence[Nodes], X: Floats) -> Iterator[Ints]:
    """For each tree, the node where each row stops: a leaf, or a test with no child for it."""
    together = max(1, WALKERS // len(X))
    has_empty = bool(np.isnan(X).any())
    for first in range(0, len(trees), together):
        yield from _walk_together(trees[first : first + together], X, has_empty)


def _walk_together(trees: Sequence[Nodes], X: Floats, has_empty: bool) -> Ints:
    if len(trees) == 1 and len(trees[0]) == 3 and not has_empty and trees[0].threshold[0] < np.inf:
        return 1 + (X[None, :, trees[0].feature[0]] > trees[0].threshold[0])  # a round's stump
    sizes = np.array([len(tree) for tree in trees])
    roots = sizes.cumsum() - sizes
    feature = np.concatenate([tree.feature for tree in trees])
    threshold = np.concatenate([tree.threshold for tree in trees])
    child = np.concatenate([tree.child for tree in trees]) + roots.repeat(sizes)
    plain = not has_empty and not np.isnan(threshold).any()
    if plain and sizes.max() <= SMALL and X.shape[1] < len(trees) < len(X) / 2:
        depth = np.concatenate([tree.depth for tree in trees])
        own = np.arange(len(child)) - roots.repeat(sizes)
        return _stops_below(own, feature, threshold, child, depth, X)[roots].astype(np.intp)
    if not plain:  # a child is looked up by its parent and its branch, since some may be absent
        heaviest = np.concatenate([tree.heaviest for tree in trees])
        ways = np.concatenate([tree.parents() * STRIDE + tree.branch for tree in trees])
        ways += roots.repeat(sizes) * STRIDE

    def below(node: Ints, x: Floats) -> Ints:
        if plain:
            return child.take(node) + (x > threshold.take(node))
        way = node * STRIDE + branches(x, threshold[node], heaviest[node])
        found = ways.searchsorted(way)
        return np.where(ways.take(found, mode="clip") == way, found, node)

    node = stop = below(roots[:, None], X.T[feature[roots]]).ravel()  # a root tests a whole column
    walker: Ints | slice = slice(None)
    row_start = np.tile(np.arange(0, X.size, X.shape[1]), len(trees))
    for step in range(2, max(tree.depth[-1] for tree in trees) + 1):
        node = below(node, X.take(row_start + feature.take(node)))
        if step % 5 == 0:  # now and then, leave behind the walkers that have reached a leaf
            stop[walker], moving = node, np.flatnonzero(feature.take(node) != LEAF)
            walker = moving if isinstance(walker, slice) else walker.take(moving)
            node, row_start = node.take(moving), row_start.take(moving)
    stop[walker] = node
    return stop.reshape(len(trees), -1) - roots[:, None]


def _stops_below(
    own: Ints, feature: Ints, threshold: Floats, child: Ints, depth: Ints, X: Floats
) -> Ints:
    """Node × row: where the row would stop if it came to the node, by that stop's `own` number.

    Every test is put to a whole column, from the leaves up. That is more tests than a walk makes,
    but nothing is looked up row by row, which is slow in a browser. It pays for many small trees
    on a long, narrow table, such as the cells of a figure.
    """
    columns, stops = np.ascontiguousarray(X.T), np.empty((len(own), len(X)), np.int8)
    stops[:] = own.astype(np.int8)[:, None]
    for level in reversed(range(depth.max())):
        at = ((depth == level) & (feature != LEAF)).nonzero()[0]
        goes_right = (columns[feature[at]] > threshold[at, None]).view(np.int8)
        left, right = stops[child[at]], stops[child[at] + 1]
        stops[at] = left + (right - left) * goes_right
    return stops
