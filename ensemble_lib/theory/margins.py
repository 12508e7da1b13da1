"""Voting margins: by how much of the vote each row is won or lost."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from ensemble_lib.base.arrays import Data, Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_targets
from ensemble_lib.ensembles.adaboost import AdaBoostClassifier, learner_weight
from ensemble_lib.ensembles.bagging import BaggingClassifier
from ensemble_lib.theory.losses import least_normaliser

Voters = AdaBoostClassifier | BaggingClassifier


def vote_margins(votes: Floats, codes: Ints) -> Floats:
    """The true class's share of each row's votes, less the largest share of any other class."""
    shares = votes / votes.sum(axis=1, keepdims=True)
    true = codes[:, None] == np.arange(votes.shape[1])
    return np.asarray(shares[true] - np.where(true, 0, shares).max(axis=1))


def staged_margins(model: Voters, X: Data, y: Data) -> Iterator[Floats]:
    """Each row's voting margin, from −1 to 1, under the first 1, 2, 3, ... members."""
    if not isinstance(model, Voters):
        raise InputError(
            "Voting margins need members that vote for a class, as in AdaBoost, bagging or a "
            f"forest. A {type(model).__name__} has none."
        )
    table = model._table(X)
    codes = model.labels_.encode(as_targets(y, len(table)))
    return (vote_margins(votes, codes) for votes in model._staged_votes(table))


def margins(model: Voters, X: Data, y: Data) -> Floats:
    """Each row's voting margin under the whole ensemble."""
    return deque(staged_margins(model, X, y), maxlen=1)[0]


def margin_bound(errors: Data, theta: float) -> float:
    """A bound on the share of training rows whose voting margin is θ or less, for two classes."""
    errors = np.asarray(errors, dtype=float)
    fallible = errors[errors > 0]
    say = sum(map(learner_weight, fallible))
    exponent = theta * say
    if len(fallible) < len(errors):  # a perfect last learner gets α = 1 + say, and Z = exp(−α)
        exponent += (theta - 1) * (1 + say)
    return float(np.exp(exponent) * least_normaliser(fallible).prod())
