"""Strength and correlation: the two things that decide how good a forest is (Breiman, 2001)."""

from dataclasses import dataclass, field

import numpy as np

from ensemble_lib.base.arguments import SIZES, Numbers, takes
from ensemble_lib.base.arrays import TIE, Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.labels import Labels
from ensemble_lib.base.words import later
from ensemble_lib.theory.predictions import as_predicted_labels


@takes(
    variance=SIZES,
    correlation=Numbers(
        later("{name} must hold numbers from −1 to 1, not {value}."), -1 - TIE, 1 + TIE
    ),
    n_members=Numbers(later("{name} must be 1 or more, not {value}."), low=1),
)
def variance_of_average(variance: float, correlation: float, n_members: int) -> float:
    """The variance of the mean of members that share one variance and one pairwise correlation."""
    if np.any(correlation * (n_members - 1) < -1 - TIE):
        raise InputError(
            "T members cannot all have a correlation below −1/(T − 1) with each other."
        )
    return correlation * variance + (1 - correlation) * variance / n_members


@dataclass(frozen=True, eq=False)
class Strength:
    """How good the members of a vote are, and how alike."""

    member_error: float  #: their mean error rate
    strength: float  #: the mean of the margins
    correlation: float  #: of two members drawn at random; NaN if none of them varies
    #: For each row, the true class's share of the votes less that of its best rival.
    margins: Floats = field(repr=False)

    @property
    def bound(self) -> float:
        """A ceiling on the vote's error. Without positive strength there is none."""
        s = self.strength
        if s > 0 and np.isnan(self.correlation):  # every row has the margin s, so none is lost
            return 0.0
        return self.correlation * (1 - s**2) / s**2 if s > 0 else np.inf


def strength_and_correlation(predictions: Data, y: Data) -> Strength:
    """Measure a vote on held-out rows. `predictions` holds a row of answers for each member."""
    said, y = as_predicted_labels(predictions, y)
    if y is None:
        raise InputError("y is None. Strength needs the true label of each row.")
    labels = Labels.of(np.append(y, said))
    said, truth = labels.encode(said).reshape(said.shape), labels.encode(y)

    right = said == truth
    wrong_votes = np.column_stack([((said == c) & ~right).sum(axis=0) for c in range(len(labels))])
    rival = labels.winners(wrong_votes)
    own_margins = 1.0 * right - ((said == rival) & ~right)  # +1, −1, or 0 for a third class
    margins = own_margins.mean(axis=0)
    spread = own_margins.std(axis=1).mean()
    # The variance of a mean is the mean covariance of all pairs of its terms.
    correlation = margins.var() / spread**2 if spread else np.nan
    return Strength(float(1 - right.mean()), float(margins.mean()), float(correlation), margins)
