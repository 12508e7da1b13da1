"""A fitted model's decision regions, exact wherever the model is made of the library's trees."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.figures.kit.grid import PIXELS, Grid, lead_of
from ensemble_lib.figures.kit.marks import NO_ANSWER, REJECTED_KEY, Regions
from ensemble_lib.figures.kit.points import PointSet
from ensemble_lib.figures.kit.scene import Panel


class Boundary:
    """What a model says all over a plane, and of the points in it, at each of its sizes.

    Every method takes the `size` of a model that has `staged_predict`; None, or a size that the
    model never reached, means the whole model. Stages are computed as far as they are asked for.
    """

    def __init__(self, model: Any, data: PointSet, pixels: int = PIXELS) -> None:
        self.model, self.data = model, data
        self.grid = Grid.for_model(model, data, pixels)
        self._stages: list[tuple[Ints, Array]] = []
        self._coming = self._evaluate(staged=hasattr(model, "staged_predict"))

    def regions(self, size: int | None = None) -> Regions:
        """The regions, deeper in colour where the model is surer."""
        codes, per_cent = self._at(size)
        return self.grid.regions(codes, per_cent / 100)

    def codes(self, size: int | None = None) -> Ints:
        """The class that the model gives each of the points."""
        return self._at(size)[0][: len(self.data.rows)]

    def wrong(self, size: int | None = None) -> Bools:
        """Which of the points the model gets wrong."""
        return np.asarray(self.codes(size) != self.data.codes)

    def panel(self, title: str, size: int | None = None, aspect: float = 0.8) -> Panel:
        """The usual picture: the regions, the points, and rings round those that are wrong."""
        regions = self.regions(size)
        key = [REJECTED_KEY] if (regions.classes == NO_ANSWER).any() else []
        marks = regions, *self.data.dots(), self.data.rings(self.wrong(size)), *key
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
        for codes, lead in self._codes_and_leads(staged):
            # Small types, because a large model has thousands of stages to keep.
            yield codes.astype(np.int16), (lead * 100).astype(np.int8)

    def _codes_and_leads(self, staged: bool) -> Iterator[tuple[Ints, Floats]]:
        model, places = self.model, self.grid.places
        if type(model) in (BaggingClassifier, RandomForestClassifier):  # ask each member just once
            codes = self.grid.codes(model.classes_)
            for size, (votes, confidence) in enumerate(model._totals(model._table(places)), 1):
                yield codes[model._elect(votes, confidence)], lead_of(votes) / size
            return
        said = model.staged_predict(places) if staged else [model.predict(places)]
        yield from zip(map(self.grid.codes, said), _leads(model, places, staged), strict=False)


def _leads(model: Any, places: Floats, staged: bool) -> Iterator[Floats]:
    """At each stage, how far the winning class is ahead of the next, from 0 to 1."""
    if isinstance(model, AdaBoostClassifier):  # its probabilities are all but 0 or 1 too soon
        scores = model.staged_decision_function(places)
        for score, total in zip(scores, model.estimator_weights_.cumsum(), strict=True):
            yield (abs(score) if score.ndim == 1 else lead_of(score)) / total
    elif staged and hasattr(model, "staged_predict_proba"):
        yield from map(lead_of, model.staged_predict_proba(places))
    elif not staged and hasattr(model, "predict_proba"):
        yield lead_of(model.predict_proba(places))
    else:
        yield from repeat(np.full(len(places), 0.6))
