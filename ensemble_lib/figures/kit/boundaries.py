"""A fitted model's decision regions, exact wherever the model is made of the library's trees."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice, repeat
from typing import Any

import numpy as np

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.figures.kit.grid import PIXELS, Grid, lead_of
from ensemble_lib.figures.kit.marks import NO_ANSWER, REJECTED_KEY, Regions
from ensemble_lib.figures.kit.points import PointSet
from ensemble_lib.figures.kit.scene import Panel

VOTERS = Vote, AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
#: Gives the answers at one size, and how far each is ahead of the next class, from 0 to 1.
Stage = Callable[[], tuple[Array, Floats]]


class Boundary:
    """What a model says all over a plane, and of the points in it, at each of its sizes.

    Every method takes the `size` of a model that has `staged_predict`; None, or a size that the
    model never reached, means the whole model. Only the stages that are asked for are kept.
    """

    _reached: int  #: how many stages have been passed

    def __init__(self, model: Any, data: PointSet, pixels: int = PIXELS) -> None:
        self.model, self.data = model, data
        self.grid = Grid.for_model(model, data, pixels)
        self._kept: dict[int | None, tuple[Ints, Array]] = {}
        self._start()

    def regions(self, size: int | None = None) -> Regions:
        """The regions, stronger in colour where the model is surer."""
        codes, per_cent = self._at(size)
        return self.grid.regions(codes, per_cent / 100)

    def codes(self, size: int | None = None) -> Ints:
        """The class that the model gives each of the points."""
        return self._at(size)[0][: len(self.data.rows)]

    def wrong(self, size: int | None = None) -> Bools:
        """Which of the points the model gets wrong."""
        return self.codes(size) != self.data.codes

    def panel(self, title: str, size: int | None = None, aspect: float = 0.8) -> Panel:
        """The usual picture: the regions, the points, and rings round those that are wrong."""
        regions = self.regions(size)
        key = [REJECTED_KEY] if (regions.classes == NO_ANSWER).any() else []
        marks = regions, *self.data.dots(), self.data.rings(self.wrong(size)), *key
        return self.data.panel(title, *marks, aspect=aspect)

    def n_stages(self) -> int:
        """How many sizes the model has."""
        self._at(None)
        return self._n_stages

    def _at(self, size: int | None) -> tuple[Ints, Array]:
        if size not in self._kept:
            if size is not None and size < self._reached:
                self._start()
            for stage in islice(self._coming, size and size - self._reached):
                self._reached, self._stage = self._reached + 1, stage
            said, lead = self._stage()
            self._kept[size] = self.grid.codes(said).astype(np.int16), (lead * 100).astype(np.int8)
            if size is None:
                self._n_stages = self._reached
        return self._kept[size]

    def _start(self) -> None:
        voters = type(self.model) in VOTERS
        self._coming = (_votes if voters else _answers)(self.model, self.grid.places)
        self._reached = 0


def codes_by_size(model: Any, data: PointSet) -> Ints:
    """Size × point: the class that the model's first 1, 2, 3, ... members give each point."""
    if type(model) is AdaBoostClassifier:  # all of its rounds are judged at once, which is quicker
        said = model.classes_[model.labels_.winners(np.vstack([*model.staged_votes(data.X)]))]
    else:
        said = np.concatenate([*model.staged_predict(data.X)])
    return data.labels.encode(said).reshape(-1, len(data.rows))


def _votes(model: Any, places: Floats) -> Iterator[Stage]:
    """The library's own voters are asked just once about each place."""
    whole = model if isinstance(model, Vote) else model.vote_
    stages = whole.staged_totals(places) if model is whole else model.staged_votes(places)

    def read(size: int, totals: Floats) -> tuple[Array, Floats]:
        vote = replace(whole, members=whole.members[:size], weights=whole.weights[:size])
        if isinstance(model, AdaBoostClassifier):  # its ties go to no member's confidence
            said = model.classes_[model.labels_.winners(totals)]
        else:
            said = vote.elect(totals, places)
        return said, lead_of(totals) / vote.weights.cumsum()[-1]

    return (partial(read, *stage) for stage in enumerate(stages, 1))


def _answers(model: Any, places: Floats) -> Iterator[Stage]:
    def read(said: Array, shares: Floats | None) -> tuple[Array, Floats]:
        return said, np.full(len(places), 0.6) if shares is None else lead_of(shares)

    if hasattr(model, "staged_predict"):
        shares = getattr(model, "staged_predict_proba", lambda _: repeat(None))(places)
        return map(partial(partial, read), model.staged_predict(places), shares)
    shares = model.predict_proba(places) if hasattr(model, "predict_proba") else None
    return iter([partial(read, model.predict(places), shares)])
