"""What a linear classifier minimises: a convex loss of its scores, plus a penalty on weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ensemble_lib.base.arrays import TIE, TINY, Floats, Ints

MOST_HALVINGS = 100

#: For each pair of planes c and e, every row's second derivative in those two scores.
Bend = Callable[[Ints | np.intp, Ints], Floats]
#: From the scores (plane × row) to the total loss, its slope in each score, and how it bends.
Loss = Callable[[Floats], tuple[float, Floats, Bend]]


class Point(NamedTuple):
    """Some weights (plane × column), and the objective there."""

    w: Floats
    value: float
    gradient: Floats
    bend: Bend


@dataclass(frozen=True)
class Objective:
    """loss(w Zᵀ) + ½ Σ ridge · w², with one ridge for each column of Z."""

    Z: Floats
    loss: Loss
    ridge: Floats

    def at(self, w: Floats) -> Point:
        """The value and the gradient, for two passes over the table."""
        loss, slope, bend = self.loss(w @ self.Z.T)
        pull = self.ridge * w
        return Point(w, loss + float(np.vdot(pull, w)) / 2, slope @ self.Z + pull, bend)

    def downhill(self, start: Point, step: Floats) -> Point:
        """Take the step, halved as often as it goes too far."""
        for _ in range(MOST_HALVINGS):
            if (end := self.at(start.w - step)).value <= start.value:
                return end
            step = step / 2
        return start

    def hessian(self, point: Point) -> Floats:
        """The second derivative in every pair of weights: a block for each pair of planes."""
        if len(point.w) == 1:
            return self.mean_block(point)
        planes = np.arange(len(point.w))
        blocks = np.array([point.bend(c, planes)[:, None] * self.Z.T @ self.Z for c in planes])
        return self._penalised(blocks.swapaxes(1, 2).reshape(point.w.size, -1), point)

    def mean_block(self, point: Point) -> Floats:
        """The mean of the Hessian's diagonal blocks, which costs as little as one of them."""
        planes = np.arange(len(point.w))
        weighted = self.Z.T * np.sqrt(point.bend(planes, planes).sum(axis=0) / len(planes))
        return self._penalised(weighted @ weighted.T, point)

    def _penalised(self, hessian: Floats, point: Point) -> Floats:
        diagonal = hessian.ravel()[:: len(hessian) + 1].reshape(-1, len(self.ridge))  # a view
        floor = TIE * (min(1, point.value) + float(diagonal.sum())) + TINY  # for flat intercepts
        diagonal += self.ridge + floor
        return hessian
