"""A fitted model's decision regions, exact wherever the model is made of the library's trees."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.ensembles.adaboost import AdaBoostClassifier
from ensemble_lib.ensembles.members import OWN_TREES, Constant
from ensemble_lib.figures.kit.marks import Regions
from ensemble_lib.figures.kit.points import PointSet
from ensemble_lib.figures.kit.scene import Axis, Panel

PIXELS = 160  # along each side, for a model whose boundary is not made of thresholds
MOST_CELLS = 220**2


class Boundary:
    """What a model says all over a plane, and of the points in it, at each of its sizes.

    Every method takes the `size` of a model that has `staged_predict`; None, or a size that the
    model never reached, means the whole model. Stages are computed as far as they are asked for.
    """

    def __init__(self, model: Any, data: PointSet, pixels: int = PIXELS) -> None:
        self.model, self.data = model, data
        self.x_edges, self.y_edges = grid_edges(model, data, pixels)
        centres = np.meshgrid(*((e[:-1] + e[1:]) / 2 for e in (self.x_edges, self.y_edges)))
        self.shape = centres[0].shape
        self.places = np.vstack([data.X, np.column_stack([c.ravel() for c in centres])])
        self._stages: list[tuple[Ints, Array]] = []
        self._coming = self._evaluate(staged=hasattr(model, "staged_predict"))

    def regions(self, size: int | None = None) -> Regions:
        """The regions, deeper in colour where the model is surer."""
        codes, lead = (part[len(self.data.rows) :].reshape(self.shape) for part in self._at(size))
        return Regions(self.x_edges, self.y_edges, codes, lead)

    def wrong(self, size: int | None = None) -> Bools:
        """Which of the points the model gets wrong."""
        return np.asarray(self._at(size)[0][: len(self.data.rows)] != self.data.codes)

    def panel(self, title: str, size: int | None = None, aspect: float = 0.8) -> Panel:
        """The usual picture: the regions, the points, and rings round those that are wrong."""
        marks = self.regions(size), *self.data.dots(), self.data.rings(self.wrong(size))
        return self.data.panel(title, *marks, aspect=aspect)

    def n_stages(self) -> int:
        """How many sizes the model has."""
        self._at(None)
        return len(self._stages)

    def _at(self, size: int | None) -> tuple[Ints, Array]:
        while (size is None or len(self._stages) < size) and (stage := next(self._coming, None)):
            self._stages.append(stage)
        return self._stages[:size][-1]

    def _evaluate(self, staged: bool) -> Iterator[tuple[Ints, Array]]:
        model, places, labels = self.model, self.places, self.data.labels
        said = model.staged_predict(places) if staged else [model.predict(places)]
        for predicted, lead in zip(said, _leads(model, places, staged), strict=False):
            # Small types, because a large model has thousands of stages to keep.
            yield labels.encode(predicted).astype(np.int16), lead.astype(np.float16)


def grid_edges(model: Any, data: PointSet, pixels: int = PIXELS) -> tuple[Floats, Floats]:
    """Lines that cut the plane into cells in each of which the model's answer is the same."""
    trees = _trees(model)
    if trees:
        feature = np.concatenate([tree.tree_.feature for tree in trees])
        threshold = np.concatenate([tree.tree_.threshold for tree in trees])
        x, y = (
            _edges(data.x_axis, threshold[feature == 0]),
            _edges(data.y_axis, threshold[feature == 1]),
        )
        if len(x) * len(y) <= MOST_CELLS:
            return x, y
    x, y = (np.linspace(axis.low, axis.high, pixels + 1) for axis in (data.x_axis, data.y_axis))
    return x, y


def _edges(axis: Axis, cuts: Floats) -> Floats:
    return np.unique(np.r_[axis.low, cuts[(axis.low < cuts) & (cuts < axis.high)], axis.high])


def _trees(model: Any) -> list[Any] | None:
    """The trees that the model's answer rests on, or None if it rests on anything else."""
    if type(model) in OWN_TREES or isinstance(model, Constant):
        return [] if isinstance(model, Constant) else [model]
    package = type(model).__module__.rpartition(".")[0]
    if package != "ensemble_lib.ensembles" or not hasattr(model, "estimators_"):
        return None
    trees = []
    for member in np.ravel(np.array(model.estimators_, dtype=object)):
        if (own := _trees(member)) is None:
            return None
        trees += own
    return trees


def _leads(model: Any, places: Floats, staged: bool) -> Iterator[Floats]:
    """At each stage, how far the winning class is ahead of the next, from 0 to 1."""
    if isinstance(model, AdaBoostClassifier):  # its probabilities are all but 0 or 1 too soon
        scores = model.staged_decision_function(places)
        for score, total in zip(scores, model.estimator_weights_.cumsum(), strict=True):
            yield (abs(score) if score.ndim == 1 else _gap(score)) / total
    elif staged and hasattr(model, "staged_predict_proba"):
        yield from map(_gap, model.staged_predict_proba(places))
    elif not staged and hasattr(model, "predict_proba"):
        yield _gap(model.predict_proba(places))
    else:
        yield from repeat(np.full(len(places), 0.6))


def _gap(scores: Floats) -> Floats:
    top = scores if scores.shape[1] == 2 else np.sort(scores, axis=1)[:, -2:]
    return np.asarray(abs(top[:, -1] - top[:, 0]))
