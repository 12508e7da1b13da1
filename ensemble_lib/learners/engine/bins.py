"""A table as histogram boosting sees it: every number replaced by the number of its bin."""

import numpy as np

from ensemble_lib.base.arrays import TIE, Array, Bools, Floats, Ints
from ensemble_lib.learners.engine.columns import midpoint


class Bins:
    """Bin b of column j holds the values above `edges[j, b − 1]`, up to `edges[j, b]`."""

    def __init__(self, X: Floats, weights: Floats, max_bin: int) -> None:
        cuts, codes = zip(*(binned(column, weights, max_bin) for column in X.T), strict=True)
        #: How many bins a histogram has for each column. The last is for empty cells.
        self.width = max(map(len, cuts)) + 2
        self.edges = np.full((len(cuts), self.width - 1), np.finfo(float).max)
        self.codes = np.empty(X.shape[::-1], np.min_scalar_type(self.width))  #: column × row
        for j, own in enumerate(cuts):
            self.edges[j, : len(own)], self.codes[j] = own, codes[j]
        self.codes[np.isnan(X.T)] = self.width - 1

    def histograms(
        self, amounts: Array, rows: Ints, node: Ints, n_nodes: int, columns: Ints
    ) -> Array:
        """The sum of these rows' amounts in each bin, as node × column × bin."""
        sums = np.zeros((n_nodes, len(columns), self.width), amounts.dtype)
        first, amounts = node * sums[0].size, amounts.take(rows)
        for place, j in enumerate(columns):
            np.add.at(sums.ravel()[place * self.width :], first + self.codes[j].take(rows), amounts)
        return sums

    def root_histogram(self, amounts: Array, columns: Ints) -> Array:
        """The same for one node that has every row."""
        sums = np.zeros((1, len(columns), self.width), amounts.dtype)
        for place, j in enumerate(columns):
            np.add.at(sums[0, place], self.codes[j].astype(np.intp), amounts)
        return sums


def binned(column: Floats, weights: Floats, max_bin: int) -> tuple[Floats, Ints]:
    """The edges, which are midpoints between values, and the bin of each cell that is not empty."""
    column = np.ascontiguousarray(column)
    known = np.flatnonzero(~np.isnan(column))
    order = known.take(column.take(known).argsort())
    cells = column.take(order)
    starts = np.flatnonzero(cells[:-1] < cells[1:]) + 1  # of every value but the least
    if len(starts) >= max_bin:
        starts = starts[_even_gaps(np.add.reduceat(weights[order], np.append(0, starts)), max_bin)]
    codes = np.zeros(len(column), np.min_scalar_type(len(starts)))
    codes[order] = np.arange(len(starts) + 1).repeat(np.diff([0, *starts, len(cells)]))
    return midpoint(cells[starts - 1], cells[starts]), codes


def _even_gaps(weights: Floats, max_bin: int) -> Bools:
    """Which gaps between neighbouring values to cut at, for bins of about equal weight.

    A gap weighs as much as the heavier of its two values. One that outweighs a bin is cut at
    first, so a very common value gets one bin, and the other values share all the other bins.
    """
    gaps = np.append(np.maximum(weights[:-1], weights[1:]), weights.min())  # and the top end
    cut, n_bins = np.zeros(len(gaps), dtype=bool), max_bin
    while (heavy := gaps > gaps.sum() / n_bins * (1 + TIE)).any():
        cut[heavy], gaps[heavy], n_bins = True, 0, n_bins - int(heavy.sum())
    so_far = gaps.cumsum()
    cut[so_far.searchsorted(so_far[-1] * np.arange(1, n_bins) / n_bins)] = True
    return cut[:-1]
