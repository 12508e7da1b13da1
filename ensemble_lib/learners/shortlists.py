"""A short cut for nearest neighbours: rule out most rows with one matrix product.

‖q − r‖² = ‖q‖² + ‖r‖² − 2 q·r is quick for all pairs at once, but its terms cancel, so it cannot be
trusted to rank rows that are nearly as near. It only rules out those that are farther by more
than its rounding could explain.
"""

from collections.abc import Iterator

import numpy as np

from ensemble_lib.base.arrays import TINY, Floats, Ints
from ensemble_lib.base.floats import magnitude

DISTANCES = 200_000  # how many are measured at a time: few enough to stay in the CPU's cache
ESTIMATES = 1_500_000  # and how many are estimated: enough to make the product efficient


def shortlists(queries: Floats, rows: Floats, k: int) -> Iterator[tuple[Floats, Ints]]:
    """Some queries at a time, with the rows that may be among the k nearest of each.

    Each list is in the rows' order, and is filled up with −1. One list may serve all the queries.
    """
    if rows.size < 1500 or len(queries) < 8 or len(queries) * rows.size < 200_000:  # no gain
        for some in _batches(len(queries), DISTANCES // len(rows)):
            yield queries[some], np.arange(len(rows))[None]
        return
    centre = np.median(rows[:: 1 + len(rows) // 100], axis=0)  # so an offset costs no digits
    q, r = queries - centre, rows - centre
    unit = max(magnitude(q), magnitude(r))
    q, r = q / unit, r / unit
    # The product of these two is ‖r‖² − 2 q·r. ‖q‖² is the same for all rows, and is left out.
    left, right = np.c_[-2 * q, np.ones(len(q))], np.c_[r, (r**2).sum(axis=1)]
    rounding = 32 * (rows.shape[1] + 4) * np.finfo(float).eps
    for some in _batches(len(queries), ESTIMATES // len(rows)):
        estimate = left[some] @ right.T
        limit = _at_least_kth(estimate, k)
        limit += rounding * (abs(limit) + (q[some] ** 2).sum(axis=1)) + TINY
        query, row = np.divmod(np.flatnonzero(estimate <= limit[:, None]), len(rows))
        counts = np.bincount(query)
        listed = np.full((len(counts), counts.max()), -1)
        listed[np.arange(counts.max()) < counts[:, None]] = row
        yield queries[some], listed


def _at_least_kth(numbers: Floats, k: int) -> Floats:
    """For each line, its k-th least number or one a little above: that of some groups' minima."""
    size = max(1, min(32, numbers.shape[1] // (20 * k)))
    whole = numbers[:, : numbers.shape[1] // size * size]
    minima = whole.reshape(len(numbers), size, -1).min(axis=1)
    return np.partition(minima, k - 1, axis=1)[:, k - 1]


def _batches(count: int, size: int) -> Iterator[slice]:
    size = max(1, size)
    return (slice(first, first + size) for first in range(0, count, size))
