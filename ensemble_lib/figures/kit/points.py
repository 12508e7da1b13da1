"""Labelled points in a plane: what a boundary is drawn over, and what a reader may edit."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Data, Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.labels import Labels
from ensemble_lib.base.words import english, listed, tr, trn
from ensemble_lib.datasets import (
    Dataset,
    load_watermelon,
    make_circles,
    make_moons,
    make_three_classes,
    make_xor,
)
from ensemble_lib.figures.kit.columns import axis_of, cells_at, places_of, table_at
from ensemble_lib.figures.kit.marks import Mark, Points
from ensemble_lib.figures.kit.palette import class_color, class_shape
from ensemble_lib.figures.kit.scene import Axis, Panel

MAX_POINTS = 120  # as many as can be refitted while one of them is dragged
MAX_NUMBERED = 25
WRONG = tr("wrong")

#: A point: its two coordinates, its class's code and its own number.
Row = tuple[float, float, int, int]


@dataclass(frozen=True)
class PointSet:
    """Points with their axes and class names. It is hashable, so that fits on it can be cached."""

    name: str
    rows: tuple[Row, ...]
    x_axis: Axis
    y_axis: Axis
    classes: tuple[Any, ...]
    class_names: tuple[str, ...]
    noun: str = tr("point")
    nouns: str = tr("points")
    title: str = ""  #: what a reader sees of `name`, which links hold
    fixed: bool = False  #: the points may be moved, but not added, removed or relabelled
    moving: bool = False  #: a point is being dragged, so a coarser picture will do

    @classmethod
    def of(cls, name: str, data: Dataset, axes: tuple[Axis, Axis] | None = None) -> "PointSet":
        """The points of a two-column data set, numbered from 1."""
        labels = Labels.of(data.y)
        codes, numbers = labels.encode(data.y).tolist(), range(1, len(data.y) + 1)
        x, y = axes or map(axis_of, data.feature_names, data.X.T)
        rows = tuple(zip(*places_of(data.X, x, y).T.tolist(), codes, numbers, strict=True))
        classes = tuple(labels.classes.tolist())
        names = ("−1", "+1") if classes == (-1, 1) else tuple(map(str, classes))
        return cls(english(name), rows, x, y, classes, names, title=name)

    @property
    def X(self) -> Floats:
        """The coordinates."""
        return np.array([row[:2] for row in self.rows], dtype=float).reshape(-1, 2)

    @property
    def table(self) -> Array:
        """The points as a model takes them: `X`, with text for an axis of categories."""
        return table_at(self.X, self.x_axis, self.y_axis)

    @property
    def codes(self) -> Ints:
        """Each point's place in `classes`."""
        return np.array([row[2] for row in self.rows], dtype=np.intp)

    @property
    def y(self) -> Array:
        """Each point's label."""
        return self.labels.classes[self.codes]

    @property
    def ids(self) -> Ints:
        """Each point's number, which it keeps when others are removed."""
        return np.array([row[3] for row in self.rows], dtype=np.intp)

    @property
    def labels(self) -> Labels:
        """All of the classes, whether or not a point of each is left."""
        alike = len(set(map(type, self.classes))) == 1
        classes = np.array(self.classes) if alike else np.fromiter(self.classes, dtype=object)
        return Labels(classes, np.arange(len(classes)))

    def with_rows(self, rows: Iterable[Sequence[float]]) -> "PointSet":
        """The same plane with a reader's points in it."""
        edited = tuple((float(x), float(y), int(code), int(number)) for x, y, code, number in rows)
        if len(edited) > MAX_POINTS:
            raise InputError("A figure takes at most {} points.", MAX_POINTS)
        if not all(0 <= code < len(self.classes) for _, _, code, _ in edited):
            raise InputError("A point has a class that this figure does not have.")
        return replace(self, rows=edited)

    def check_learnable(self) -> None:
        """Say so if there is nothing to learn from these points."""
        if not self.rows:
            raise InputError("There are no {} left. Add some, or undo.", self.nouns)
        if len(set(self.codes)) < 2 and not self.fixed:
            raise InputError(
                "Only one class is left ({name}), so there is no "
                "boundary to learn. Flip a label, or add a {noun} of another class.",
                name=self.class_names[self.codes[0]],
                noun=self.noun,
            )

    def dots(self, size: Data = 1.0, hollow: Data = False) -> list[Mark]:
        """The points, each class in its colour and shape. `size` is an area, 1 being usual."""
        X, codes, ids = self.X, self.codes, self.ids
        sizes, hollows = self._sizes(size), np.broadcast_to(hollow, len(X))
        marks: list[Mark] = []
        for code, name in enumerate(self.class_names):
            own = codes == code
            dots = Points(
                *X[own].T,
                color=class_color(code),
                shape=class_shape(code),
                label=name,
                size=sizes[own],
                hollow=hollows[own],
                text=[str(number) for number in ids[own]] if len(X) <= MAX_NUMBERED else (),
                hover=[*compress(self._descriptions, own)],
                ids=ids[own].tolist(),
            )
            marks.append(dots)
        return marks

    def rings(self, chosen: Bools, label: str = WRONG, size: Data = 1.0) -> Mark:
        """Rings round the chosen points. Pass the `size` that their dots have."""
        return Points(*self.X[chosen].T, shape="ring", label=label, size=self._sizes(size)[chosen])

    def panel(self, title: str, *marks: Mark, aspect: float = 0.8) -> Panel:
        """A panel on this plane. In a live figure the reader edits the points in it."""
        return Panel(title, self.x_axis, self.y_axis, marks, aspect=aspect, editable=True)

    def named(self, chosen: Bools) -> str:
        """The chosen points in words: "melons 7, 10 and 15", or a count if there are many."""
        numbers = [str(number) for number in self.ids[chosen]]
        if len(numbers) == 1:
            return self.numbered(numbers[0])
        if not numbers:
            return tr("no {nouns}", nouns=self.nouns)
        if len(numbers) > 6 or len(self.rows) > MAX_NUMBERED:
            return self.counted(len(numbers))
        return tr("{nouns} {numbers}", nouns=self.nouns, numbers=listed(numbers))

    def numbered(self, number: object) -> str:
        """Such as "melon 7"."""
        return tr("{noun} {number}", noun=self.noun, number=number)

    def counted(self, count: int) -> str:
        """Such as "1 melon" or "5 melons"."""
        return trn("{n} {noun}", "{n} {nouns}", count, noun=self.noun, nouns=self.nouns)

    def _sizes(self, size: Data) -> Floats:
        crowding = np.clip(np.sqrt(MAX_NUMBERED / max(len(self.rows), 1)), 0.25, 1)
        return np.full(len(self.rows), crowding * np.asarray(size))

    @cached_property
    def _descriptions(self) -> list[str]:
        across, up = map(_coordinates, (self.x_axis, self.y_axis), self.X.T.tolist())
        name = self.numbered("{}").capitalize()
        return [
            f"{name.replace('{}', str(number))}: {x}, {y}, {self.class_names[code]}"
            for x, y, (_, _, code, number) in zip(across, up, self.rows, strict=True)
        ]


def _coordinates(axis: Axis, values: list[float]) -> list[str]:
    """With as many decimals as a drag along this axis can set."""
    if axis.categories:
        return [f"{axis.label} {name}" for name in cells_at(axis, np.array(values))]
    decimals = max(0, math.ceil(2.5 - math.log10(axis.high - axis.low)))
    return [f"{axis.label} {round(value, decimals):.15g}" for value in values]


def _in_unit_square(name: str, data: Dataset) -> PointSet:
    rounded = replace(data, X=data.X.clip(0.02, 0.98).round(3))
    return PointSet.of(name, rounded, (Axis("x₁", 0, 1), Axis("x₂", 0, 1)))


MELONS = replace(
    PointSet.of(
        tr("melons"),
        load_watermelon(),
        (Axis(tr("density"), 0.18, 0.84), Axis(tr("sugar"), 0, 0.52)),
    ),
    class_names=(tr("unripe"), tr("ripe")),
    noun=tr("melon"),
    nouns=tr("melons"),
)

#: The point sets that a reader may switch between, for a method that needs two classes.
TWO_CLASSES = (
    MELONS,
    _in_unit_square(tr("moons"), make_moons(48, random_state=1)),
    _in_unit_square(tr("XOR"), make_xor(40, random_state=1)),
    _in_unit_square(tr("circles"), make_circles(48, random_state=1)),
)
#: And for a method that takes any number.
ANY_CLASSES = (
    *TWO_CLASSES,
    _in_unit_square(tr("three classes"), make_three_classes(45, random_state=1)),
)
