"""A scene: everything that a figure shows for one setting of its controls."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import lru_cache

import numpy as np

from ensemble_lib.base.arrays import Data
from ensemble_lib.base.html import Table
from ensemble_lib.base.words import english
from ensemble_lib.figures.kit.marks import FULL, Mark, Plain


@dataclass(frozen=True)
class Axis:
    """A labelled range. Keep it fixed while a slider moves. Ticks are chosen if none are given."""

    label: str
    low: float
    high: float
    ticks: tuple[float, ...] | None = None
    names: tuple[str, ...] | None = None  #: what to write at the ticks, if not their values
    log: bool = False
    categories: tuple[str, ...] = ()  #: given if all places near a whole number are one category

    @classmethod
    def of_names(cls, label: str, names: Sequence[str]) -> "Axis":
        """An axis with these names at 0, 1, 2, ..., as for bars."""
        return cls(label, -0.6, len(names) - 0.4, tuple(range(len(names))), tuple(names))

    @classmethod
    def of_categories(cls, label: str, names: Sequence[str]) -> "Axis":
        """An axis that is cut into a band for each of these names."""
        ticks, written = tuple(range(len(names))), tuple(map(_shortened, names))
        return cls(label, -0.5, len(names) - 0.5, ticks, written, categories=tuple(names))

    def data(self) -> Plain:
        """The plain form that the renderers read."""
        return _axis_data(self)

    def scale(self, values: Data) -> list[int | None]:
        """Where values fall, from 0 at `low` to FULL at `high`. NaN gives None."""
        values, low, high = np.asarray(values, dtype=float).ravel(), self.low, self.high
        if self.log:
            values, low, high = np.log(np.maximum(values, 1e-300)), np.log(low), np.log(high)
        places = np.rint((values - low) * (FULL / (high - low))).clip(-99 * FULL, 99 * FULL)
        return [int(place) if place == place else None for place in places.tolist()]


@dataclass(frozen=True, eq=False)
class Panel:
    """One plot. Its marks are drawn in order."""

    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    _: KW_ONLY
    aspect: float = 0.8  #: height over width, as far as the screen allows
    wide: bool = False  #: take a whole row
    axes: bool = True  #: False for a diagram
    editable: bool = False  #: its coordinates are those of the figure's points

    def data(self) -> Plain:
        """The plain form that the renderers read."""
        return {
            "title": self.title,
            "x": self.x.data(),
            "y": self.y.data(),
            "marks": [mark.data(self.x.scale, self.y.scale) for mark in self.marks],
            "aspect": self.aspect,
            "wide": self.wide,
            "axes": self.axes,
            "editable": self.editable,
        }


@dataclass(frozen=True, eq=False)
class TablePanel:
    """A small table in the place of a plot."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    _: KW_ONLY
    highlight: Sequence[int] = ()  #: rows to stress
    stressed: Sequence[tuple[int, int]] = ()  #: single cells to stress, as (row, column)
    widths: Sequence[float] = ()  #: the columns' shares, if they must not follow their cells
    wide: bool = False

    def data(self) -> Plain:
        """The plain form that the renderers read."""
        table = Table(self.header, self.rows)
        cells = {
            "header": table.header,
            "rows": table.rows,
            "highlight": [*map(int, self.highlight)],
            "widths": [f"{width / sum(self.widths):.1%}" for width in self.widths],
            "stressed": [f"{row},{column}" for row, column in self.stressed],
        }
        return {"title": self.title, "wide": self.wide, "marks": []} | cells


@dataclass(frozen=True, eq=False)
class Scene:
    """Panels, a few named numbers above them, and a sentence on what has happened below them."""

    panels: Sequence[Panel | TablePanel]
    readout: Mapping[str, object] = field(default_factory=dict)
    note: str = ""
    columns: int = 2  #: the most panels side by side

    def data(self) -> Plain:
        """The plain form that the renderers read. Floats in the readout get three decimals."""
        [values] = Table([], [self.readout.values()]).rows
        return {
            "panels": [panel.data() for panel in self.panels],
            "readout": [
                [english(name), re.sub(r"^-(?=\d)", "−", value)]
                for name, value in zip(self.readout, values, strict=True)
            ],
            "labels": {english(name): name for name in self.readout if english(name) != name},
            "note": self.note,
            "columns": min(self.columns, len(self.panels)),
        }


def _shortened(name: str) -> str:
    """A long name keeps both of its ends, since either may tell it from the others."""
    kept = 8 if name.isascii() else 5
    return name if len(name) <= 2 * kept + 1 else f"{name[:kept]}…{name[-kept:]}"


@lru_cache(maxsize=256)
def _axis_data(axis: Axis) -> Plain:
    ticks = _round_ticks(axis) if axis.ticks is None else axis.ticks
    names = axis.names or [f"{tick + 0.0:.10g}".replace("-", "−") for tick in ticks]
    places = list(zip(axis.scale(ticks), names, strict=True))
    ends = {"low": float(axis.low), "high": float(axis.high)}
    return {"label": axis.label, **ends, "ticks": places, "banded": bool(axis.categories)}


def _round_ticks(axis: Axis) -> tuple[float, ...]:
    low, high = sorted(np.log10([axis.low, axis.high]) if axis.log else [axis.low, axis.high])
    steps = np.array([1, 2, 5, 10]) * 10.0 ** np.floor(np.log10((high - low) / 6))
    step = max(steps[steps >= (high - low) / 6.001][0], axis.log)
    ticks = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
    return tuple(10**ticks if axis.log else ticks)
