"""One tree of second-order boosting, grown level by level on histograms (Chen and Guestrin, 2016).

A row's two derivatives travel as one complex number, g + ih, so that one sum gives both G and H.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ensemble_lib.base.arrays import TINY, Array, Floats, Ints
from ensemble_lib.learners.engine import LEAF, Bins, Nodes

LEAST_GAIN = 1e-6  # as in XGBoost
BLOCK = 20_000  # cuts to score at once: about as many as the processor's cache holds


def leaf_value(G: Floats, H: Floats, reg_lambda: float) -> Floats:
    """The w that minimises G w + ½ (H + λ) w²."""
    return -G / np.maximum(H + reg_lambda, TINY)


def split_gain(G_L: Floats, H_L: Floats, G_R: Floats, H_R: Floats, reg_lambda: float) -> Floats:
    """Twice the fall in the objective, before γ. XGBoost leaves out its paper's ½, and so do we."""
    whole = (G_L + G_R) ** 2 / (H_L + H_R + reg_lambda)
    return G_L**2 / (H_L + reg_lambda) + G_R**2 / (H_R + reg_lambda) - whole


@dataclass(frozen=True)
class NewtonGrower:
    """Grows trees on one binned table. The settings are XGBoost's."""

    bins: Bins
    max_depth: int
    reg_lambda: float
    gamma: float
    min_child_weight: float
    least_gain: float = LEAST_GAIN

    def grow(self, gh: Array, columns: Ints) -> tuple[Nodes, Ints]:
        """A tree that tests only these columns, and each row's leaf. A row left out has gh = 0."""
        bins, rows, node = self.bins, np.arange(len(gh)), np.zeros(len(gh), dtype=np.intp)
        histograms = bins.root_histogram(gh, columns)
        totals, leaves, above = histograms[:, 0].sum(axis=1), node.copy(), 0
        levels: list[tuple[Array, ...]] = []
        while True:
            split, column, cut, empty_right, left = self._best_splits(histograms, totals)
            feature, first = columns[column], 2 * (split.cumsum() - 1)
            levels.append((totals, split, feature, cut, empty_right))
            if not split.all():  # the rows of these nodes have reached their leaves
                leaves[rows] = above + node
                if not split.any():
                    return self._as_nodes(levels), leaves
                going = np.flatnonzero(split.take(node))
                rows, node = rows.take(going), node.take(going)

            right = np.arange(bins.width) > cut[:, None]  # node × bin
            right[:, -1] = empty_right
            code = bins.codes.take((feature * len(gh)).take(node) + rows)
            node = (first[:, None] + right).take(node * bins.width + code)
            totals, above = np.array([left, totals - left]).T[split].ravel(), above + len(split)
            if len(levels) == self.max_depth:  # every child is a leaf
                leaves[rows], no_test = above + node, np.zeros((4, len(totals)), dtype=np.intp)
                return self._as_nodes([*levels, (totals, *no_test)]), leaves
            parents = compress(histograms, split)
            histograms = self.child_histograms(parents, totals, gh, rows, node, columns)

    def _best_splits(self, histograms: Array, totals: Array) -> tuple[Array, ...]:
        """For each node: whether to split, the column, the cut, the empty cells' side, its left."""
        cuts, any_empty = self.bins.width - 1, histograms[:, :, -1].any()
        best, left = np.zeros(len(totals), dtype=np.intp), totals.copy()
        # A side with no row may keep a trace of rounding from the subtraction of histograms.
        least = np.maximum(self.min_child_weight * (1 - 1e-9), 1e-10 * totals.imag + TINY)
        heavy, step = np.flatnonzero(totals.imag >= 2 * least), BLOCK // histograms[0].size + 1
        for nodes in (heavy[i : i + step] for i in range(0, len(heavy), step)):
            sums = histograms[nodes, :, :-1].cumsum(axis=2)  # with the empty cells on the right
            if any_empty:  # and on the left, from the last cut to the first
                sums = np.dstack([sums, (sums + histograms[nodes, :, -1:])[:, :, ::-1]])
            sums = sums.reshape(len(nodes), -1)
            best[nodes], left[nodes] = self._best_cuts(sums, totals[nodes], least[nodes])
        right = totals - left
        gain = split_gain(left.real, left.imag, right.real, right.imag, self.reg_lambda + TINY)
        column, place = np.divmod(best, 2 * cuts if any_empty else cuts)
        cut, empty_right = np.where(place < cuts, place, 2 * cuts - 1 - place), 1 * (place < cuts)
        return (gain > self.least_gain) & (gain >= self.gamma), column, cut, empty_right, left

    def _best_cuts(self, left: Array, totals: Array, least: Floats) -> tuple[Ints, Array]:
        """Each node's first cut with the greatest gain, and its left: all, if none is allowed."""
        G_L, H_L = left.real, left.imag.copy()
        G_R, H_R = totals.real[:, None] - G_L, totals.imag[:, None] - H_L
        with np.errstate(divide="ignore", invalid="ignore"):  # the gain, but for its last term
            score = G_L * G_L / (H_L + self.reg_lambda) + G_R * G_R / (H_R + self.reg_lambda)
        score[np.minimum(H_L, H_R) < least[:, None]] = 0
        most = score.max(axis=1)
        best = (score >= most[:, None] * (1 - 1e-11)).argmax(axis=1)
        return best, np.where(most > 0, left[np.arange(len(best)), best], totals)

    def _as_nodes(self, levels: list[tuple[Array, ...]]) -> Nodes:
        """The levels' nodes in one row, where children come in the order of their parents."""
        totals, split, feature, cut, empty_right = map(np.concatenate, zip(*levels, strict=True))
        value, place = leaf_value(totals.real, totals.imag, self.reg_lambda), np.arange(len(totals))
        return Nodes(
            feature=np.where(split, feature, LEAF),
            threshold=np.where(split, self.bins.edges[feature, cut], np.inf),
            heaviest=empty_right * split,
            n_tried=np.zeros_like(place),
            child=np.where(split, 2 * split.cumsum() - 1, place),
            n_branches=2 * split,
            branch=np.append(-1, place[:-1] % 2),
            depth=np.arange(len(levels)).repeat([len(level[0]) for level in levels]),
            weight=totals.imag.copy(),
            value=value,
            answer=value.copy(),
        )

    def child_histograms(
        self,
        parents: Iterable[Array],
        totals: Array,
        gh: Array,
        rows: Ints,
        node: Ints,
        columns: Ints,
    ) -> Array:
        """Count the lighter child of each pair. Its sibling is the parent less that."""
        right = totals.imag[1::2] < totals.imag[::2]
        lighter = np.array([~right, right]).T.ravel()
        counted = np.flatnonzero(lighter.take(node))
        children = self.bins.histograms(
            gh, rows.take(counted), node.take(counted), len(totals), columns
        )
        for parent, i in zip(parents, np.flatnonzero(lighter), strict=True):
            np.subtract(parent, children[i], out=children[i ^ 1])
        return children
