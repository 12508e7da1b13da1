"""A table's column as an axis, whether it holds numbers or categories."""

import math
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Floats
from ensemble_lib.figures.kit.marks import Line, Mark
from ensemble_lib.figures.kit.scene import Axis

FILLED = 0.9  # the share of a category's width over which its points are spread
LANES = 3
GOLDEN = 0.618  # its multiples shuffle the lanes, which taken in order would draw false streaks


def axis_of(label: str, cells: Array) -> Axis:
    """Room for a column's numbers or, if it holds text, a band for each category as first seen."""
    if isinstance(cells[0], str):
        return Axis.of_categories(label, list(dict.fromkeys(cells)))
    values = cells.astype(float)
    margin = 0.07 * float(np.ptp(values)) or max(1.0, abs(float(values[0])) / 10)
    return Axis(label, values.min() - margin, values.max() + margin)


def edges_of(axis: Axis, cuts: Floats) -> Floats:
    """Where cells meet along an axis: between its categories, or else at the cuts."""
    if axis.categories:
        return np.arange(len(axis.categories) + 1) - 0.5
    inside = cuts[(axis.low < cuts) & (cuts < axis.high)].tolist()
    return np.array(sorted({axis.low, *inside, axis.high}), dtype=float)


def dividers(x: Axis, y: Axis) -> Mark:
    """Faint lines between the categories, which neighbours of one colour would not show."""
    across, up = (np.arange(1, len(axis.categories)) - 0.5 for axis in (x, y))
    ends = [[[at, at], [y.low, y.high]] for at in across] + [
        [[x.low, x.high], [at, at]] for at in up
    ]
    return Line(*np.reshape(ends, (-1, 2, 2)).swapaxes(0, 1), color="grey", width=0.8, opacity=0.6)


def cells_at(axis: Axis, places: Floats) -> Array:
    """What the column holds at these places. All of a category's band is that category."""
    if not axis.categories:
        return places
    bands = np.rint(places).clip(0, len(axis.categories) - 1).astype(np.intp)
    return np.array(axis.categories, dtype=object)[bands]


def table_at(places: Floats, x: Axis, y: Axis) -> Array:
    """The rows that lie at these places, as a model takes them."""
    if not (x.categories or y.categories):
        return places
    return np.column_stack([cells_at(x, places[:, 0]), cells_at(y, places[:, 1])])


def places_of(table: Array, x: Axis, y: Axis) -> Floats:
    """Where to draw the rows of two columns. Rows that share a category are spread within it."""
    columns: list[Any] = [
        [*map(axis.categories.index, cells)] if axis.categories else cells
        for axis, cells in zip((x, y), table.T, strict=True)
    ]
    places = np.array(columns, dtype=float).T
    banded = np.array([bool(x.categories), bool(y.categories)])
    if not banded.any():
        return places
    groups = np.unique(places[:, banded], axis=0, return_inverse=True)[1].ravel()
    for group in range(groups.max() + 1):
        rows = np.flatnonzero(groups == group)
        turn, side = np.arange(len(rows)), math.ceil(math.sqrt(len(rows)))
        if banded.all():  # in lines, as on a page
            places[rows, 0] += _offsets(turn % side)
            places[rows, 1] -= _offsets(turn // side)
        else:  # neighbours along the other axis take different lanes
            numbers = places[rows, banded.argmin()]
            lanes = max(LANES, side, np.unique(numbers, return_counts=True)[1].max())
            lane = (np.arange(min(lanes, len(rows))) * GOLDEN % 1).argsort()[turn % lanes]
            places[rows[numbers.argsort(kind="stable")], banded.argmax()] += _offsets(lane)
    places[:, banded] = places[:, banded].round(3)  # a link spells them out
    return places


def _offsets(lanes: Array) -> Floats:
    return FILLED * ((lanes + 0.5) / (int(lanes.max()) + 1) - 0.5)
