"""Standardise columns, so that their units make no difference to a learner."""

from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arrays import Floats


@dataclass(frozen=True)
class Scaling:
    """Gives each column mean 0 and variance 1 over the training rows; a constant one becomes 0."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, table: Floats, weights: Floats) -> "Scaling":
        """The scaling of these weighted rows."""
        origin = table[weights.argmax()]  # measured from here, a constant column is exactly 0
        mean = origin + np.average(table - origin, axis=0, weights=weights)
        spread = np.sqrt(np.average((table - mean) ** 2, axis=0, weights=weights))
        return cls(mean, np.where(spread > 0, spread, np.inf))

    def __call__(self, table: Floats) -> Floats:
        return (table - self.mean) / self.spread

    def design(self, table: Floats) -> Floats:
        """The scaled columns, and a last column of ones for the intercept."""
        return np.column_stack([self(table), np.ones(len(table))])

    def undo(self, w: Floats) -> tuple[Floats, Floats]:
        """Weights on the columns of `design`, as coefficients and intercept in the given units."""
        coef = w[..., :-1] / self.spread
        return coef, w[..., -1] - coef @ self.mean
