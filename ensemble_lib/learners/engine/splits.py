"""Find the best split of many nodes at once.

A *segment* is one node with one of its candidate attributes. A *cell* holds the rows of a segment
that share a value. Cells are ordered by node, attribute and value, so the first best cell of a
node is the one with the lowest attribute and then the lowest threshold.
"""

from typing import NamedTuple

import numpy as np

from ensemble_lib.base.arrays import TIE, Bools, Floats, Ints
from ensemble_lib.learners.engine.columns import Columns, midpoint
from ensemble_lib.learners.engine.targets import Level, Tally, Target

GROUP = 130_000  # table cells scored at a time: few enough to stay in the CPU's cache


class Splits(NamedTuple):
    """For each node, its best test, with the meanings that `Nodes` gives these names."""

    feature: Ints
    threshold: Floats
    heaviest: Ints
    n_tried: Ints  #: 0 where no candidate attribute can split the node


class Cells(NamedTuple):
    """The tallies of all cells, and how the cells fall into segments."""

    tallies: Floats  #: all zero for a cell of rows whose value is missing
    rank: Ints
    first: Ints  #: each segment's first cell
    length: Ints  #: how many cells each segment has
    known: Floats  #: each segment's tally of the rows that have a value
    empty: Floats | None  #: and of those that have none


def best_splits(columns: Columns, target: Target, rows: Level, candidates: Ints) -> Splits:
    """The split of least cost for each node, among its row of candidate attributes."""
    tally, impurity = target.tally(rows)
    known = tally(rows.node, rows.n_nodes)
    most_cells = min(len(rows.index), rows.n_nodes * columns.width)  # for one attribute
    together = max(1, GROUP // max(len(rows.index), most_cells * len(known) // 2))
    groups = (candidates[:, j : j + together] for j in range(0, candidates.shape[1], together))
    tables = ((_tabulate(columns, tally, known, rows, group), group) for group in groups)
    found = (_best_of(columns, target, *table, TIE * impurity) for table in tables)
    best, least = next(found)
    for splits, cost in found:
        better, n_tried = cost < least - TIE * impurity, best.n_tried + splits.n_tried
        best = Splits(*(np.where(better, *pair) for pair in zip(splits, best, strict=True)))
        best.n_tried[:] = n_tried
        least = np.where(better, cost, least)
    return best


def _best_of(
    columns: Columns, target: Target, cells: Cells, candidates: Ints, tolerance: Floats
) -> tuple[Splits, Floats]:
    """Each node's best split among these candidates, and its cost."""
    k = candidates.shape[1]
    cost, heaviest = _cost_of_thresholds(cells, target)
    allowed = np.concatenate([cells.rank[1:] < columns.width - 1, [False]])  # a value must follow
    allowed[cells.first[1:] - 1] = False

    categorical = columns.n_categories[candidates.ravel()] > 0
    if categorical.any():  # one multiway split a segment, kept in its first cell
        first = cells.first[categorical]
        multiway_cost, heaviest_category = _cost_of_categories(cells, target)
        cost[first], heaviest[first] = multiway_cost[categorical], heaviest_category[categorical]
        later = categorical.repeat(cells.length)
        later[first] = False
        allowed &= ~later

    cost[~allowed] = np.inf
    node_first = cells.first[::k]
    best = _first_least(cost, node_first, tolerance)
    feature = candidates.ravel()[np.searchsorted(cells.first, best, side="right") - 1]
    low = columns.values[feature, cells.rank[best]]
    high = columns.values[feature, cells.rank.take(best + 1, mode="clip")]
    threshold = np.where(columns.n_categories[feature], np.nan, midpoint(low, high))
    n_tried = np.add.reduceat(allowed, node_first, dtype=np.intp)
    return Splits(feature, threshold, heaviest[best], n_tried), cost[best]


def _tabulate(
    columns: Columns, tally: Tally, known: Floats, rows: Level, candidates: Ints
) -> Cells:
    k, n_segments, width = candidates.shape[1], candidates.size, columns.width
    where = (candidates.T * len(columns.numbers)).take(rows.node, axis=1)
    where += rows.index
    # Keys outgrow the 32-bit indices of Python in a browser, so their type is spelt out.
    keys = columns.ranks.take(where) + rows.node.astype(np.int64) * (k * width)
    keys += np.arange(k)[:, None] * width
    distinct, cell = _number(keys, n_segments * width)
    segment = (distinct // width).astype(np.intp, copy=False)
    length = np.bincount(segment)
    rank = (distinct - segment * np.int64(width)).astype(np.intp, copy=False)

    tallies, known = tally(cell, len(distinct)), known.repeat(k, axis=1)
    empty = None
    if columns.has_empty:
        missing = np.flatnonzero(rank == width - 1)
        empty = np.zeros_like(known)
        empty[:, segment[missing]], tallies[:, missing] = tallies[:, missing], 0
        known -= empty
    return Cells(tallies, rank, length.cumsum() - length, length, known, empty)


def _number(keys: Ints, n_keys: int) -> tuple[Ints, Ints]:
    """`np.unique(keys, return_inverse=True)` for keys below n_keys, by the quickest way."""
    if n_keys <= 16 * keys.size:  # few enough to tick off
        keys = keys.astype(np.intp, copy=False)
        present = np.zeros(n_keys, dtype=bool)
        present[keys] = True
        distinct = present.nonzero()[0]
        place = np.empty(n_keys, dtype=np.intp)
        place[distinct] = np.arange(len(distinct))
        return distinct, place.take(keys)

    if n_keys.bit_length() + (bits := keys.size.bit_length()) > 63:
        return np.unique(keys, return_inverse=True)
    carrying = keys.ravel() << bits  # sorting keys that carry their positions beats argsort
    carrying |= np.arange(keys.size)
    carrying.sort()
    ordered, place = carrying >> bits, np.empty(keys.size, dtype=np.intp)
    new = np.append(True, ordered[1:] != ordered[:-1])
    place[carrying & ((1 << bits) - 1)] = new.astype(np.intp).cumsum() - 1
    return ordered.compress(new), place.reshape(keys.shape)


def _cost_of_thresholds(cells: Cells, target: Target) -> tuple[Floats, Ints]:
    """The cost of cutting just after each cell, and the heavier side of that cut."""
    steps = cells.tallies.astype(np.int64)  # numpy sums whole numbers several times as fast
    steps[:, cells.first[1:]] -= cells.known[:, :-1].astype(np.int64)  # so each segment restarts
    left = steps.cumsum(axis=1, out=steps).astype(float)
    right = cells.known.repeat(cells.length, axis=1)
    right -= left
    on_left, on_right = target.weight(left), target.weight(right)
    right_is_heavier: Bools = on_right > on_left
    if cells.empty is not None:
        empty = cells.empty.repeat(cells.length, axis=1)
        left += empty * ~right_is_heavier
        right += empty * right_is_heavier
        on_left, on_right = target.weight(left), target.weight(right)
    cost = target.cost(left, on_left) + target.cost(right, on_right)
    return cost, right_is_heavier.astype(np.int16)


def _cost_of_categories(cells: Cells, target: Target) -> tuple[Floats, Ints]:
    """The cost of giving each cell of a segment its own branch, and the heaviest of them."""
    tallies = cells.tallies.copy()
    heaviest = _first_least(-target.weight(tallies), cells.first, 0)
    if cells.empty is not None:
        tallies[:, heaviest] += cells.empty
    cost = np.add.reduceat(target.cost(tallies, target.weight(tallies)), cells.first)
    return cost, cells.rank[heaviest]


def _first_least(scores: Floats, first: Ints, tolerance: Floats | float) -> Ints:
    """In each run of scores, the first that is within the tolerance of the run's least."""
    limit = np.minimum.reduceat(scores, first) + tolerance
    lengths = np.concatenate([first[1:], [len(scores)]]) - first
    close = (scores <= limit.repeat(lengths)).nonzero()[0]
    return close[close.searchsorted(first)]
