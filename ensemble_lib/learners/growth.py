"""The tree engine: grow all nodes of many trees together, one level at a time.

It makes the same trees as the usual recursion. But a level of a hundred trees costs a few dozen
calls to numpy, where the recursion would make that many for every node.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import count, pairwise

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Ints, Seed
from ensemble_lib.base.inputs import as_generator
from ensemble_lib.learners.columns import Columns
from ensemble_lib.learners.nodes import LEAF, Nodes, branches
from ensemble_lib.learners.splits import Splits, best_splits
from ensemble_lib.learners.targets import Rows, Target

BATCH = 400_000  # table cells in one level of the trees that grow together


@dataclass
class Grower:
    """Grows trees on one table, each tree under its own weights for the rows."""

    columns: Columns
    target: Target
    max_depth: int | None
    k: int  #: how many attributes each node draws

    def grow(self, weights: Array, seeds: Sequence[Seed]) -> list[Nodes]:
        """One tree for each row of weights. No tree depends on the others."""
        if weights.size * self.k > 20_000:
            # Once it has freed one large block, glibc keeps freed memory for reuse. Otherwise every
            # level's arrays come fresh from the system, which takes a third of the time.
            np.empty(30_000_000, dtype=np.uint8)
        together = max(1, BATCH // (weights.shape[1] * self.k))
        batches = [slice(first, first + together) for first in range(0, len(weights), together)]
        return [tree for one in batches for tree in self._grow_batch(weights[one], seeds[one])]

    def _grow_batch(self, weights: Array, seeds: Sequence[Seed]) -> list[Nodes]:
        draws = self.k < len(self.columns.ranks)
        streams = [as_generator(seed) for seed in seeds] if draws else []
        root, drawn = np.nonzero(weights)
        rows = Rows(drawn, weights[root, drawn].astype(float), root, len(weights))
        tree = np.arange(len(weights))  # the tree that each node of the level belongs to
        levels: list[Nodes] = []
        owners, n_above = [], 0

        for depth in count():
            weight, value = rows.total(rows.weight), self.target.values(rows)
            if levels and not weight.all():  # a branch that no row took answers as its parent does
                inherited = levels[-1].value.repeat(levels[-1].n_branches, axis=0)
                value[weight == 0] = inherited[weight == 0]

            wanted = self._impure(rows) & (depth != self.max_depth)
            feature, threshold, heaviest, n_tried = self._choose_splits(rows, wanted, tree, streams)
            split = feature != LEAF
            n_branches = split * np.maximum(2, self.columns.n_categories[feature])
            below = n_branches.cumsum() - n_branches
            child = n_above + np.where(split, len(tree) + below, np.arange(len(tree)))
            depths, answer = np.full(len(tree), depth), self.target.answers(value)
            tests = (feature, threshold, child, n_branches, heaviest)
            levels.append(Nodes(*tests, depths, weight, value, answer, n_tried))
            owners.append(tree)
            if not split.any():
                break

            going = np.flatnonzero(split[rows.node])
            index, node = rows.index[going], rows.node[going]
            x = self.columns.numbers.take(index * len(self.columns.ranks) + feature[node])
            node = below[node] + branches(x, threshold[node], heaviest[node])
            n_above, tree = n_above + len(tree), tree.repeat(n_branches)
            rows = Rows(index, rows.weight[going], node, len(tree))
        return _separate(levels, np.concatenate(owners))

    def _impure(self, rows: Rows) -> Bools:
        y = self.target.y[rows.index]
        example = np.empty(rows.n_nodes, dtype=y.dtype)
        example[rows.node] = y
        return rows.total(y != example[rows.node]) > 0

    def _choose_splits(
        self, rows: Rows, wanted: Bools, tree: Ints, streams: list[np.random.Generator]
    ) -> Splits:
        """Split each wanted node on the best of k attributes; if none of them can, draw k more."""
        n, d = rows.n_nodes, len(self.columns.ranks)
        chosen = Splits(np.full(n, LEAF), np.full(n, np.inf), *np.zeros((2, n), dtype=np.intp))
        waiting = np.flatnonzero(wanted)
        if not len(waiting):
            return chosen
        order = np.broadcast_to(np.arange(d), (len(waiting), d))
        if streams:
            counts = np.bincount(tree[waiting]).tolist()
            lots = [rng.random((n, d)) for rng, n in zip(streams, counts, strict=False) if n]
            order = np.concatenate(lots).argsort(axis=1)

        for first in range(0, d, self.k):
            rows = rows.at(wanted)
            candidates = np.sort(order[:, first : first + self.k], axis=1)
            best = best_splits(self.columns, self.target, rows, candidates)
            found = best.n_tried > 0
            for field, values in zip(chosen, best, strict=True):
                field[waiting[found]] = values[found]
            if found.all():
                break
            wanted, waiting, order = ~found, waiting[~found], order[~found]
        return chosen


def _separate(levels: list[Nodes], owner: Ints) -> list[Nodes]:
    """Sort the nodes of all levels into their trees, each numbered from its own root."""
    order = np.argsort(owner, kind="stable")
    ends = np.append(0, np.bincount(owner).cumsum())
    place = np.empty_like(order)
    place[order] = np.arange(len(order)) - ends[owner[order]]
    arrays = {
        field.name: np.concatenate([getattr(level, field.name) for level in levels])[order]
        for field in fields(Nodes)
    }
    arrays["child"] = place[arrays["child"]]
    spans = pairwise(ends.tolist())
    return [Nodes(*[array[start:end] for array in arrays.values()]) for start, end in spans]
