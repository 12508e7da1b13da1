"""Learners that disturb their own training data, so that copies with different seeds differ.

Each wraps one member. Bag it, or put copies with different seeds to a vote, to make an ensemble.
"""

from dataclasses import dataclass
from numbers import Real
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Learner
from ensemble_lib.ensembles.members import answers, member_seeds, probabilities
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.tree import DecisionTreeClassifier, n_candidates


class Perturbed(Classifier):
    """What the two share. The member is `estimator_`, and it sees the columns `features_`."""

    estimator: Learner | None
    random_state: Seed
    _drops_weightless_rows = True

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Disturb the data, and fit the member on the result."""
        learner = DecisionTreeClassifier() if self.estimator is None else self.estimator
        table, codes, weights = self._begin_fit(X, y, sample_weight)
        own_seed, member_seed = member_seeds(self.random_state, 2)
        self.features_, codes = self.perturb(codes, np.random.default_rng(own_seed))
        rows = Rows(table[:, self.features_], codes, weights, self.labels_)
        self.estimator_ = rows.fit(learner, seed=member_seed)
        return self

    def predict(self, X: Data) -> Array:
        """The member's answers."""
        seen = self._table(X)[:, self.features_]
        return self.classes_[next(answers([self.estimator_], seen, self.labels_))]

    def predict_proba(self, X: Data) -> Floats:
        """The member's probabilities."""
        seen = self._table(X)[:, self.features_]
        return next(probabilities([self.estimator_], seen, self.labels_))

    def perturb(self, codes: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """The columns that the member may see, and the labels' codes that it is taught."""
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class RandomSubspace(Perturbed):
    """A classifier that sees only some of the attributes, drawn once for its whole fit.

    Args:
        estimator: The learner; an unpruned information-gain tree if None.
        max_features: How many attributes: a number, or "log2" or "sqrt" of the number of columns.
        random_state: The seed of that draw and of the learner's own.
    """

    estimator: Learner | None = None
    max_features: int | str = "sqrt"
    random_state: Seed = None

    def perturb(self, codes: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """A random subspace: k of the columns, and the true labels."""
        k = n_candidates(self.max_features, self.n_features_in_)
        return np.sort(rng.permutation(self.n_features_in_)[:k]), codes


@dataclass(eq=False, repr=False)
class FlippedOutputs(Perturbed):
    """A classifier that is taught some wrong labels on purpose.

    Args:
        estimator: The learner; an unpruned information-gain tree if None.
        rate: Each label's chance of being changed to another class, any other being as likely.
        random_state: The seed of the flips and of the learner's own draws.
    """

    estimator: Learner | None = None
    rate: float = 0.1
    random_state: Seed = None

    def perturb(self, codes: Ints, rng: np.random.Generator) -> tuple[Ints, Ints]:
        """Flipped outputs: every column, and some labels moved on to another class."""
        if not isinstance(self.rate, Real) or not 0 <= self.rate <= 1:
            raise InputError("rate is a chance, so it must be from 0 to 1, not {!r}.", self.rate)
        order = self.labels_.first_seen  # not the sorted order, which renaming would change
        flipped = rng.random(len(codes)) < self.rate
        steps = flipped * rng.integers(1, len(order), size=len(codes))
        places = (order.argsort()[codes] + steps) % len(order)
        return np.arange(self.n_features_in_), order[places]
