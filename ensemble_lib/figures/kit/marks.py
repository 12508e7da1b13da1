"""The things that can be drawn in a panel.

A mark holds data coordinates. `data` turns it into the plain form that both renderers read, in
which an axis runs from 0 to `FULL` and there are just five kinds of thing to draw.
"""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Data
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit.outline import as_curves, smooth_outline
from ensemble_lib.figures.kit.palette import COLORS, class_color

FULL = 10_000
NO_ANSWER = -1  # the class code that is drawn in grey
SHADES = 6
FIRST_LETTER = 35  # a region's cell is one character; this skips the ones that JSON escapes most

#: Maps data coordinates along one axis to whole numbers from 0 to FULL, and NaN to None.
Scale = Callable[[Data], list[int | None]]
Plain = dict[str, Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """What every mark has. One with a label gets an entry in the legend, even if it is empty."""

    color: str = "ink"
    label: str = ""
    opacity: float = 1.0

    def data(self, x: Scale, y: Scale) -> Plain:
        """The plain form."""
        style = {"color": COLORS[self.color], "label": self.label, "opacity": self.opacity}
        return style | self._geometry(x, y)

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Markers. `size` (an area, 1 being usual) and `hollow` may differ from point to point."""

    x: Data
    y: Data
    _: KW_ONLY
    shape: str = "circle"  #: one of `palette.SHAPES`, or "ring" to circle other points
    size: Data = 1.0
    hollow: Data = False
    text: Sequence[str] = ()  #: written beside each point
    hover: Sequence[str] = ()
    ids: Sequence[int] = ()  #: given for the figure's own data points

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        each = np.ones(np.size(self.x))
        return {
            "kind": "points",
            "x": x(self.x),
            "y": y(self.y),
            "shape": self.shape,
            "radius": np.sqrt(each * self.size).round(2).tolist(),
            "hollow": (each * self.hollow > 0).tolist()
            if each.size
            else [bool(np.any(self.hollow))],
            "text": list(self.text),
            "hover": list(self.hover),
            "ids": [int(number) for number in self.ids],
        }


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """A curve, broken wherever it is NaN. Rows of a two-dimensional y are separate curves."""

    x: Data
    y: Data
    _: KW_ONLY
    width: float = 2.0
    dash: bool = False
    step: bool = False  #: hold each y until the next x

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        xs, ys = np.broadcast_arrays(np.atleast_2d(self.x), np.atleast_2d(self.y))
        if self.step:
            xs, ys = xs.repeat(2, axis=1)[:, 1:], ys.repeat(2, axis=1)[:, :-1]
        gap = np.full((len(ys), 1), np.nan)
        path = {"x": x(np.hstack([xs, gap])), "y": y(np.hstack([ys, gap]))}
        return {"kind": "line", "width": self.width, "dash": self.dash} | path


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule(Mark):
    """A line right across the panel: upright at `x`, or level at `y`."""

    x: float | None = None
    y: float | None = None
    width: float = 1.2
    dash: bool = True

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        xs, ys = (
            [0, FULL] if at is None else to([at, at]) for at, to in [(self.x, x), (self.y, y)]
        )
        return {"kind": "line", "width": self.width, "dash": self.dash, "x": xs, "y": ys}


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves."""

    x: Data
    low: Data
    high: Data
    _: KW_ONLY
    opacity: float = 0.2

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        xs, low, high = np.broadcast_arrays(self.x, self.low, self.high)
        return {"kind": "area", "x": x(np.r_[xs, xs[::-1]]), "y": y(np.r_[low, high[::-1]])}


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars centred at `at`, from `base` to `base + length`. Give a base to stack them."""

    at: Data
    length: Data
    _: KW_ONLY
    base: Data = 0.0
    width: float = 0.7
    horizontal: bool = False
    opacity: float = 0.85

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        at, length, base = (np.reshape(v, (-1, 1)) for v in (self.at, self.length, self.base))
        across, along = np.broadcast_arrays(
            at + self.width / 2 * np.array([-1, 1, 1, -1, np.nan]),
            base + length * np.array([0, 0, 1, 1, np.nan]),
        )
        xs, ys = (along, across) if self.horizontal else (across, along)
        return {"kind": "area", "x": x(xs), "y": y(ys)}


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Words at a point; a newline starts another line. Plain Unicode, not TeX."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    anchor: str = "middle"  #: or "start" or "end"
    box: bool = False  #: a frame in the mark's colour; the words themselves are always ink

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        words = {"text": self.text, "anchor": self.anchor, "box": self.box}
        return {"kind": "text", "x": x([self.x]), "y": y([self.y])} | words


@dataclass(frozen=True, eq=False)
class Regions(Mark):
    """A grid of cells in their classes' colours, with a line wherever the class changes."""

    x_edges: Data
    y_edges: Data
    classes: Data  #: codes, one row for each y
    strength: Data = 0.5  #: from 0 to 1: how strong each cell's colour is
    smooth: bool = False  #: the cells are pixels, and the boundary does not follow their edges

    def _geometry(self, x: Scale, y: Scale) -> Plain:
        colors = ["grey", *map(class_color, range(np.max(self.classes) + 1))]
        curve = {}
        if self.smooth:
            along = smooth_outline(self.classes, self.strength, self.x_edges, self.y_edges)
            curve = {"outline": as_curves(x(along[0]), y(along[1]), tolerance=FULL / 2500)}
        return curve | {
            "kind": "regions",
            "x": x(self.x_edges),
            "y": y(self.y_edges),
            "cells": spelt(letters_of(self.classes, self.strength)),
            "first": FIRST_LETTER,
            "colors": [COLORS[color] for color in colors],
            "shades": np.linspace(0.1, 0.4, SHADES).round(2).tolist(),
        }


def letters_of(classes: Data, strength: Data) -> Array:
    """The code of the character that stands for each cell of some regions."""
    shade = np.rint(np.clip(strength, 0, 1) * (SHADES - 1))
    return np.asarray(FIRST_LETTER + (np.asarray(classes) + 1) * SHADES + shade, dtype="<u4")


def spelt(letters: Array) -> str:
    """Those characters, row after row."""
    return letters.tobytes().decode("utf-32-le")


#: The legend's entry for regions of NO_ANSWER.
REJECTED_KEY = Bars([], [], color="grey", opacity=0.4, label=tr("rejected"))
