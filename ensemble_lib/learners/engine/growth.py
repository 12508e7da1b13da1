"""Grow all nodes of many trees together, one level at a time.

It makes the same trees as the usual recursion. But a level of a hundred trees costs a few dozen
calls to numpy, where the recursion would make that many for every node.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import pairwise

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Ints, Seed
from ensemble_lib.base.inputs import as_generator
from ensemble_lib.learners.engine.columns import Columns
from ensemble_lib.learners.engine.nodes import LEAF, Nodes, branches
from ensemble_lib.learners.engine.splits import Splits, best_splits
from ensemble_lib.learners.engine.stumps import best_stump
from ensemble_lib.learners.engine.targets import Classes, Level, Target

BATCH = 400_000  # table cells in one level of the trees that grow together
FEW = 16  # a test with more branches than this gets no node for one that no row takes


@dataclass
class Grower:
    """Grows trees on one table, each tree under its own weights for the rows."""

    columns: Columns
    target: Target
    max_depth: int | None
    k: int  #: how many attributes each node draws

    def grow(self, weights: Array, seeds: Sequence[Seed]) -> list[Nodes]:
        """One tree for each row of weights. No tree depends on the others."""
        columns, target = self.columns, self.target
        stump = self.max_depth == 1 and self.k == len(columns.ranks) and len(weights) == 1
        if stump and columns.plain and isinstance(target, Classes) and weights.all():
            return [best_stump(columns, target, weights[0])]
        together = max(1, BATCH // (weights.shape[1] * self.k))
        batches = [slice(first, first + together) for first in range(0, len(weights), together)]
        return [tree for one in batches for tree in self._grow_batch(weights[one], seeds[one])]

    def _grow_batch(self, weights: Array, seeds: Sequence[Seed]) -> list[Nodes]:
        draws = self.k < len(self.columns.ranks)
        streams = [as_generator(seed) for seed in seeds] if draws else []
        root, drawn = np.nonzero(weights)
        rows = Level(drawn, weights[root, drawn].astype(float), root, len(weights))
        tree = np.arange(len(weights))  # the tree that each node of the level belongs to
        branch = np.full(len(tree), -1)
        levels: list[Nodes] = []
        owners: list[Ints] = []

        while len(tree):
            weight, value = rows.total(rows.weight), self.target.values(rows)
            wanted = self.target.impure(rows, value) & (len(levels) != self.max_depth)
            if not weight.all():  # a branch that no row took answers as its parent does
                inherited = levels[-1].value.repeat(levels[-1].n_branches, axis=0)
                value[weight == 0] = inherited[weight == 0]
            splits = self._choose_splits(rows, wanted, tree, streams)
            rows, parent, next_branch = self._descend(rows, splits)

            n_branches, above = np.bincount(parent, minlength=len(tree)), sum(map(len, owners))
            child = np.where(
                n_branches, len(tree) + n_branches.cumsum() - n_branches, np.arange(len(tree))
            )
            links = above + child, n_branches, branch, np.full(len(tree), len(levels))
            levels.append(Nodes(*splits, *links, weight, value, self.target.answers(value)))
            owners.append(tree)
            tree, branch = tree[parent], next_branch
        return _separate(levels, np.concatenate(owners))

    def _descend(self, rows: Level, splits: Splits) -> tuple[Level, Ints, Ints]:
        """The rows of the next level, and the parent and the branch of each of its nodes."""
        feature, split = splits.feature, splits.feature != LEAF
        width = split * np.maximum(2, self.columns.n_categories[feature])
        first, parent = width.cumsum() - width, np.arange(len(width)).repeat(width)
        going = split[rows.node].nonzero()[0]
        index, node = rows.index[going], rows.node[going]
        x = self.columns.numbers.take(index * len(self.columns.ranks) + feature[node])
        cut, plain = splits.threshold[node], self.columns.plain
        taken = first[node] + (x > cut if plain else branches(x, cut, splits.heaviest[node]))
        kept = width[parent] <= FEW
        if not kept.all():
            kept[taken] = True
            taken = (kept.cumsum() - 1)[taken]
        below = Level(index, rows.weight[going], taken, int(kept.sum()))
        return below, parent[kept], kept.nonzero()[0] - first[parent[kept]]

    def _choose_splits(
        self, rows: Level, wanted: Bools, tree: Ints, streams: list[np.random.Generator]
    ) -> Splits:
        """Split each wanted node on the best of k attributes; if none of them can, draw k more."""
        n, d = rows.n_nodes, len(self.columns.ranks)
        chosen = Splits(np.full(n, LEAF), np.full(n, np.inf), *np.zeros((2, n), dtype=np.intp))
        waiting = wanted.nonzero()[0]
        if not len(waiting):
            return chosen
        if streams:
            counts = np.bincount(tree[waiting]).tolist()
            lots = np.concatenate(
                [rng.random((n, d)) for rng, n in zip(streams, counts, strict=False) if n]
            )
        else:
            lots = np.broadcast_to(np.arange(d), (len(waiting), d))

        for tried in range(0, d, self.k):
            rows = rows.at(wanted)
            best = best_splits(
                self.columns, self.target, rows, draw_attributes(lots, self.k, tried)
            )
            found = best.n_tried > 0
            for field, values in zip(chosen, best, strict=True):
                field[waiting[found]] = values[found]
            if found.all():
                break
            wanted, waiting, lots = ~found, waiting[~found], lots[~found]
        return chosen


def draw_attributes(lots: Array, k: int, tried: int = 0) -> Ints:
    """Each node has drawn a random number for every attribute. It takes the k with the least.

    A node that none of the first `tried` attributes could split takes the next k.
    """
    ends = [tried] * (tried > 0) + [min(tried + k, lots.shape[1]) - 1]
    return np.sort(lots.argpartition(ends, axis=1)[:, tried : tried + k], axis=1)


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
