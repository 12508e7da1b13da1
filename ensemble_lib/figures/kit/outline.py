"""The boundary between classes on a grid of pixels, as a curve that does not follow their edges."""

from collections import defaultdict
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Floats, Ints

Line = list[int | None]  #: one coordinate of some points. None lifts the pen
Point = tuple[int, int]


def smooth_outline(classes: Ints, strength: Array, x_edges: Floats, y_edges: Floats) -> Floats:
    """The x and the y of short strokes, with NaN between them, by marching squares."""
    x, y = (np.r_[e[0], (e[:-1] + e[1:]) / 2, e[-1]] for e in (x_edges, y_edges))
    present = np.unique(classes)
    strokes: list[Floats] = [np.empty((0, 2, 2))]
    for code in present[1:] if len(present) <= 2 else present:
        # This is above 0 inside the class. Blurring leaves a slope as it is, and rounds a step.
        field = np.pad(np.where(classes == code, 1, -1) * (strength + 0.005), 2, mode="edge")
        field = field[:-2] + 2 * field[1:-1] + field[2:]
        strokes.append(_crossings(field[:, :-2] + 2 * field[:, 1:-1] + field[:, 2:], x, y))
    ends = np.concatenate(strokes)
    return np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1).reshape(-1, 2).T


def _crossings(field: Floats, x: Floats, y: Floats) -> Floats:
    """Stroke × end × (x, y): where the field is 0, between each four neighbouring places."""
    inside = (field > 0).astype(np.int8)
    row, column = np.nonzero(
        (inside[:-1, :-1] + inside[:-1, 1:] + inside[1:, 1:] + inside[1:, :-1]) % 4
    )
    rows, columns = np.add.outer(row, [0, 0, 1, 1]), np.add.outer(column, [0, 1, 1, 0])
    value, corner = field[rows, columns], np.stack([x[columns], y[rows]], axis=2)
    following, next_corner = np.roll(value, -1, axis=1), np.roll(corner, -1, axis=1)
    cut = (value > 0) != (following > 0)  # two sides of each square, or all four
    share = (value[cut] / (value[cut] - following[cut]))[:, None]
    return (corner[cut] + share * (next_corner[cut] - corner[cut])).reshape(-1, 2, 2)


def as_curves(x: Line, y: Line, tolerance: float) -> dict[str, Line]:
    """Those strokes joined end to end, less the points that lie within `tolerance` of the rest."""
    points: list[Any] = list(zip(x, y, strict=True))
    neighbours: defaultdict[Point, list[Point]] = defaultdict(list)
    for a, b in zip(points[::3], points[1::3], strict=True):
        if a != b:
            neighbours[a].append(b)
            neighbours[b].append(a)
    drawn: list[tuple[int | None, int | None]] = []
    for start in sorted(neighbours, key=lambda point: len(neighbours[point]) != 1):  # ends first
        while neighbours[start]:
            curve = [start]
            while neighbours[here := curve[-1]]:
                curve.append(neighbours[here].pop())
                neighbours[curve[-1]].remove(here)
            drawn += [*_thinned(curve, tolerance), (None, None)]
    return {"x": [point[0] for point in drawn], "y": [point[1] for point in drawn]}


def _thinned(curve: list[Point], tolerance: float) -> list[Point]:
    """Douglas and Peucker's rule: keep the point farthest from the chord, and treat each side."""
    places = np.array(curve) @ [1, 1j]
    kept, spans = {0, len(curve) - 1}, [(0, len(curve) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first > 1:
            offsets, chord = places[first:last] - places[first], places[last] - places[first]
            along = (offsets / chord).real.clip(0, 1) if chord else 0
            distances = abs(offsets - along * chord)
            if distances[farthest := int(distances.argmax())] > tolerance:
                kept.add(middle := first + farthest)
                spans += [(first, middle), (middle, last)]
    return [curve[place] for place in sorted(kept)]
