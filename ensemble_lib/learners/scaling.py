"""Standardise columns, so that their units and offsets make no difference to a learner."""

from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arrays import Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import SQUARABLE, magnitude


@dataclass(frozen=True)
class Scaling:
    """Gives each column mean 0 and variance 1 over the training rows; a constant one becomes 0."""

    origin: Floats  #: one training row. Measured from it, a large offset costs no digits.
    mean: Floats  #: from the origin
    spread: Floats

    @classmethod
    def of(cls, table: Floats, weights: Floats) -> "Scaling":
        """The scaling of these weighted rows, or of one value for each row."""
        origin = table[weights.argmax()].copy()
        offsets, weights = table[weights > 0], weights[weights > 0]  # a copy, so changed in place
        offsets -= origin
        unit = magnitude(offsets, axis=0)
        offsets /= unit
        mean = _mean(offsets, weights)
        offsets -= mean
        variance = _mean(np.square(offsets, out=offsets), weights)
        return cls(origin, mean * unit, np.sqrt(variance) * unit)

    def __call__(self, table: Floats) -> Floats:
        with np.errstate(over="ignore"):
            scaled = self._per_spread(table - self.origin - self.mean)
        if (far := abs(scaled) > SQUARABLE).any():
            raise InputError(
                "The value {:.3g} is too far from the training rows to compute with. "
                "Check its units.",
                table[far][0],
            )
        return scaled

    def restore(self, scaled: Floats) -> Floats:
        """Scaled values in the given units again."""
        with np.errstate(over="ignore"):
            return _held(self.origin + (self.mean + scaled * self.spread))

    def design(self, table: Floats) -> Floats:
        """The scaled columns, and a last column of ones for the intercept."""
        return np.column_stack([self(table), np.ones(len(table))])

    def undo(self, w: Floats) -> tuple[Floats, Floats]:
        """Weights on the columns of `design`, as coefficients and intercept in the given units."""
        with np.errstate(over="ignore", invalid="ignore"):
            coef = self._per_spread(w[..., :-1])
            return _held(coef), _held(w[..., -1] - coef @ (self.origin + self.mean))

    def _per_spread(self, numbers: Floats) -> Floats:
        return numbers / np.where(self.spread > 0, self.spread, np.inf)


def _mean(table: Floats, weights: Floats) -> Floats:
    return (table.T * weights).T.sum(axis=0) / weights.sum()


def _held(numbers: Floats) -> Floats:
    if not np.isfinite(numbers).all():
        raise InputError("In these units the result is too large for a float. Rescale X or y.")
    return numbers
