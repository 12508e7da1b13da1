"""Points for a figure that predicts a number: how high a point is, from how far across it is."""

from dataclasses import replace
from typing import Any, Self

import numpy as np

from ensemble_lib.base.arrays import Data
from ensemble_lib.base.words import english, tr
from ensemble_lib.figures.kit import MELONS, Axis, Mark, Points, PointSet


class Measured(PointSet):
    """Points with no classes, whose heights are their labels."""

    @classmethod
    def on(cls, name: str, X: Data, x: Axis, y: Axis, **words: Any) -> Self:
        rows = tuple((a, b, 0, j) for j, (a, b) in enumerate(np.array(X, float).tolist(), 1))
        return cls(english(name), rows, x, y, (0,), (tr("training row"),), title=name, **words)

    def check_learnable(self) -> None:
        if not self.rows:
            super().check_learnable()

    def dots(self, size: Data = 0.6, hollow: Data = False) -> list[Mark]:
        [dots] = super().dots(size, hollow)
        assert isinstance(dots, Points)
        return [replace(dots, color="ink", shape="circle")]


TENTHS = tuple(np.arange(6) / 10)  # as wide as the ticks of the plot below, to line up with it
SUGAR = replace(MELONS.y_axis, ticks=TENTHS, names=tuple(f"{tick:.2f}" for tick in TENTHS))
REGRESSION_SETS = (
    Measured.on(MELONS.title, MELONS.X, MELONS.x_axis, SUGAR, noun=MELONS.noun, nouns=MELONS.nouns),
    Measured.on(
        tr("four points"),
        [(1, 100), (2, 100), (3, 104), (4, 104)],
        Axis("x", 0.5, 4.5),
        Axis("y", 98, 106),
    ),
)
