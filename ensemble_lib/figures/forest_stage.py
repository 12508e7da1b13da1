"""The pictures of the forest's player: a tree above a row of attributes, and the points."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit import (
    METHOD_COLORS,
    Axis,
    Bars,
    Line,
    Mark,
    Panel,
    Points,
    PointSet,
    Text,
    class_color,
)
from ensemble_lib.figures.tree_diagram import MOST_LEVELS

GOLD = METHOD_COLORS["Random forest"]
ROW = MOST_LEVELS + 0.58  # where the attributes stand, in the tree's levels


def attribute_marks(
    names: Sequence[str], drawn: Sequence[int], gains: Mapping[int, float]
) -> list[Mark]:
    """Every attribute's name, in a frame if it was drawn, over its gain if that is known."""
    lengths = np.array([max(len(name), 5) + 2.0 for name in names])
    room, everyone = lengths / lengths.sum(), range(len(names))
    at, chosen = room.cumsum() - room / 2, np.isin(everyone, drawn)
    xs = np.where(chosen, at + np.outer([-1, 1, 1, -1, -1], 0.49 * room), np.nan).T
    longest = 0.8 * room.min(initial=1)
    shares = np.array([gains.get(a, 0) for a in everyone]) / max([1, *gains.values()])
    bars = Bars([ROW + 0.65] * len(at), 0, base=at - longest / 2, width=0.1, horizontal=True)
    values = [f"{gains[a]:.3f}" if a in gains else "" for a in everyone]
    inks = np.where(chosen | (not drawn), 1, 0.65).tolist()
    return [
        *(Text(at[a], ROW, names[a], opacity=inks[a]) for a in everyone),
        *(Text(at[a], ROW + 0.39, values[a], opacity=inks[a]) for a in everyone),
        Line(
            xs,
            ROW + np.array([-0.23, -0.23, 0.75, 0.75, -0.23]),
            color=GOLD,
            label=tr("attribute drawn"),
        ),
        replace(bars, length=longest * shares * chosen, color=GOLD),
        replace(bars, length=longest * shares * ~chosen, color="grey", opacity=0.6),
    ]


def ballot_marks(data: PointSet, said: Ints, elected: int) -> list[Mark]:
    """In the attributes' place: the class that each tree answers, and the forest's."""
    voters = [*(f"h{t}" for t, _ in zip("₁₂₃", said, strict=True)), "H"]
    return [
        Text(x, ROW + 0.3, f"{voter}: {data.class_names[code]}", box=True, color=class_color(code))
        for x, voter, code in zip(np.linspace(0.13, 0.87, 4), voters, [*said, elected], strict=True)
    ]


def areas(copies: Ints) -> Floats:
    """A point's area is the number of its copies. One with none is small."""
    return np.where(copies, copies, 0.6)


def stage(
    data: PointSet, title: str, diagram: Sequence[Mark], copies: Ints, *marks: Mark
) -> list[Panel]:
    """The diagram, and the plane, in which a point that has no copy is hollow."""
    dots = data.dots(areas(copies), hollow=copies == 0)
    keys = replace(data, rows=()).dots()  # so that a class stays solid in the legend
    outside = Points([], [], color="grey", hollow=True, label=tr("not in D"))
    axes = Axis("", -0.003, 1.003), Axis("", ROW + 0.79, -0.15)
    return [
        Panel(title, *axes, diagram, aspect=0.55, wide=True, axes=False),
        replace(data.panel("", *dots, *keys, outside, *marks, aspect=0.46), wide=True),
    ]
