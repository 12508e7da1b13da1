"""A table as histogram boosting sees it: every number replaced by the number of its bin."""

import numpy as np

from ensemble_lib.base.arrays import Array, Floats, Ints
from ensemble_lib.learners.engine.columns import midpoint


class Bins:
    """Bin b of column j holds the values above `edges[j, b − 1]`, up to `edges[j, b]`."""

    def __init__(self, X: Floats, weights: Floats, max_bin: int) -> None:
        cuts = [bin_edges(column, weights, max_bin) for column in X.T]
        #: How many bins a histogram has for each column. The last is for empty cells.
        self.width = max(map(len, cuts)) + 2
        self.edges = np.full((len(cuts), self.width - 1), np.finfo(float).max)
        self.codes = np.empty(X.shape[::-1], np.min_scalar_type(self.width))  #: column × row
        for j, column in enumerate(X.T):
            self.edges[j, : len(cuts[j])] = cuts[j]
            self.codes[j] = np.where(np.isnan(column), self.width - 1, cuts[j].searchsorted(column))

    def histograms(
        self, amounts: Array, rows: Ints, node: Ints, n_nodes: int, columns: Ints
    ) -> Array:
        """The sum of these rows' amounts in each bin, as node × column × bin."""
        sums = np.zeros((n_nodes, len(columns), self.width), amounts.dtype)
        every_row = len(rows) == len(amounts)
        first, amounts = node * sums[0].size, amounts.take(rows)
        for place, j in enumerate(columns):
            codes = self.codes[j] if every_row else self.codes[j].take(rows)
            np.add.at(sums.ravel()[place * self.width :], first + codes, amounts)
        return sums


def bin_edges(column: Floats, weights: Floats, max_bin: int) -> Floats:
    """Midpoints between values: all of them or, if there are too many, those at even quantiles."""
    known = ~np.isnan(column)
    values, place = np.unique(column[known], return_inverse=True)
    below = np.arange(len(values) - 1)
    if len(values) > max_bin:
        so_far = np.bincount(place, weights[known]).cumsum()
        quantiles = so_far.searchsorted(so_far[-1] * np.arange(1, max_bin) / max_bin)
        below = np.unique(quantiles.clip(max=len(values) - 2))
    return midpoint(values[below], values[below + 1])
