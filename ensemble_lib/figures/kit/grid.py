"""Cells over a plane, in each of which a model is asked once."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints
from ensemble_lib.ensembles.members import Constant
from ensemble_lib.ensembles.rules import REJECT
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.figures.kit.columns import edges_of, table_at
from ensemble_lib.figures.kit.marks import NO_ANSWER, Regions
from ensemble_lib.figures.kit.points import PointSet
from ensemble_lib.learners.tree import is_own_tree

PIXELS = 160  # along each side, for a model whose boundary is not made of thresholds
MOST_CELLS = 220**2
COARSE = 28  # along each side, while a point is dragged


@dataclass(frozen=True, eq=False)
class Grid:
    """An array over a grid's `places` has the data points first, and then the cells."""

    data: PointSet
    x_edges: Floats
    y_edges: Floats
    smooth: bool = True  #: whether the boundary is a curve, and not made of thresholds

    @classmethod
    def of_pixels(cls, data: PointSet, pixels: int = PIXELS) -> "Grid":
        """Equal cells, or along an axis of categories one for each."""
        pixels = min(pixels, COARSE) if data.moving else pixels
        axes = data.x_axis, data.y_axis
        banded = any(axis.categories for axis in axes)
        pixels *= 5 if banded else 1  # there are few bands, and no curve is drawn through them
        x, y = (np.linspace(a.low, a.high, (len(a.categories) or pixels) + 1) for a in axes)
        return cls(data, x, y, smooth=not banded)

    @classmethod
    def for_model(cls, model: Any, data: PointSet, pixels: int = PIXELS) -> "Grid":
        """For the library's trees, cells between their thresholds, which makes a picture exact."""
        if trees := _trees(model):
            feature = np.concatenate([tree.tree_.feature for tree in trees])
            cuts = np.concatenate([tree.tree_.threshold for tree in trees])
            x, y = (
                edges_of(data.x_axis, cuts[feature == 0]),
                edges_of(data.y_axis, cuts[feature == 1]),
            )
            if len(x) * len(y) <= (COARSE**2 if data.moving else MOST_CELLS):
                return cls(data, x, y, smooth=False)
            return replace(cls.of_pixels(data, pixels), smooth=False)
        return cls.of_pixels(data, pixels)

    @cached_property
    def places(self) -> Array:
        """Where to ask a model."""
        x, y = ((edges[:-1] + edges[1:]) / 2 for edges in (self.x_edges, self.y_edges))
        centres = np.empty((len(y), len(x), 2))
        centres[:, :, 0], centres[:, :, 1] = x, y[:, None]
        places = np.concatenate([self.data.X, centres.reshape(-1, 2)])
        return table_at(places, self.data.x_axis, self.data.y_axis)

    def codes(self, predicted: Data) -> Ints:
        """The class code of each prediction, and NO_ANSWER for a vote's rejection."""
        predicted = np.asarray(predicted).ravel()
        if predicted.dtype != object:
            return self.data.labels.encode(predicted)
        codes, answered = np.full(len(predicted), NO_ANSWER), predicted != REJECT
        codes[answered] = self.data.labels.encode(predicted[answered])
        return codes

    def regions(self, codes: Ints, lead: Array) -> Regions:
        """The cells in their classes' colours, stronger where the winner's lead is greater."""
        strength, shape = np.where(codes == NO_ANSWER, 1, lead), (len(self.y_edges) - 1, -1)
        cells = (part[len(self.data.rows) :].reshape(shape) for part in (codes, strength))
        return Regions(self.x_edges, self.y_edges, next(cells), next(cells), smooth=self.smooth)


def lead_of(scores: Floats) -> Floats:
    """How far each row's highest score is ahead of its next."""
    top = scores if scores.shape[1] == 2 else np.sort(scores, axis=1)[:, -2:]
    return abs(top[:, -1] - top[:, 0])


def _trees(model: Any) -> list[Any] | None:
    """The trees that the model's answer rests on, or None if it rests on anything else."""
    if isinstance(model, Constant):
        return []
    if is_own_tree(model):
        return [model]
    members = model.members if isinstance(model, Vote) else getattr(model, "estimators_", None)
    if members is None or not type(model).__module__.startswith("ensemble_lib.ensembles"):
        return None  # a reader's subclass may do anything
    trees = []
    for member in members.flat if isinstance(members, np.ndarray) else members:
        if (own := _trees(member)) is None:
            return None
        trees += own
    return trees
