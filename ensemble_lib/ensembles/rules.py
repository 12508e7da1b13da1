"""The rules that combine members' outputs. In every array, the first index is the member."""

from enum import Enum
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import TIE, Array, Bools, Data, Floats, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_generator, as_targets, as_weights, check_count
from ensemble_lib.base.labels import Labels, leaders


class Rejection(Enum):
    """The answer of a vote that has no majority. It equals no label, not even "REJECT"."""

    REJECT = "REJECT"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


REJECT = Rejection.REJECT


def simple_average(outputs: Data) -> Floats:
    """H = (1/T) Σ h (Z8.22)."""
    return np.asarray(_numbers(outputs, "outputs").mean(axis=0))[()]


def weighted_average(outputs: Data, weights: Data) -> Floats:
    """H = Σ w h, with the weights scaled to sum to 1 (Z8.23)."""
    outputs = _numbers(outputs, "outputs")
    return np.tensordot(normalised(weights, len(outputs)), outputs, axes=1)[()]


def normalised(weights: Data, n_members: int) -> Floats:
    """Weights that sum to 1; equal if None. Negative ones are refused."""
    checked = as_weights(weights, n_members, "weights")
    return np.asarray(checked / checked.sum())


def inverse_error_weights(errors: Data) -> Floats:
    """w ∝ 1/error: the best for an average if the members' errors are uncorrelated."""
    errors = _numbers(errors, "errors")
    if (errors < 0).any():
        raise InputError("errors holds a negative number. An error is 0 or more.")
    return normalised(1 / errors if errors.all() else errors == 0, len(errors))


def optimal_weights(C: Data) -> Floats:
    """w ∝ C⁻¹1, where C[i, k] is the mean product of the errors of members i and k.

    Of all weights that sum to 1 these give the least squared error. Some may be negative.
    """
    C = _numbers(C, "C")
    if C.shape != (len(C), len(C)) or np.linalg.matrix_rank(C) < len(C):
        raise InputError("C must be square and invertible. Drop any member that repeats others.")
    w = np.linalg.solve(C, np.ones(len(C)))
    return np.asarray(w / w.sum())


def log_odds_weights(errors: Data, n_classes: int = 2) -> Floats:
    """w ∝ ln((1 − ε)/ε) + ln(K − 1): the best for a vote of independent members.

    A member that is no better than a guess gets 0. Perfect members share all of the weight.
    """
    errors = _numbers(errors, "errors")
    useful = errors < 1 - 1 / check_count("n_classes", n_classes, least=2) - TIE
    if (errors < 0).any() or (errors > 1).any() or not useful.any():
        raise InputError("Error rates must lie from 0 to 1, and at least one must beat chance.")
    if not errors.all():
        return normalised(errors == 0, len(errors))
    odds = (n_classes - 1) * (1 - errors) / errors
    return normalised(np.log(np.where(useful, odds, 1)), len(errors))


def majority_vote(votes: Data, weights: Data = None) -> Any:
    """The label with more than half of the votes, or else `REJECT` (Z8.24).

    Give one label for each member to get one answer, or a row of labels for each to get a row.
    """
    labels, ballots = _ballots(votes)
    return _like(votes, majority(weighted_average(ballots, weights), labels))


def plurality_vote(votes: Data, confidence: Data = None, rng: Seed = None) -> Any:
    """The label with the most votes (Z8.25). Ties are settled as in `weighted_vote`."""
    return weighted_vote(votes, None, confidence, rng)


def weighted_vote(votes: Data, weights: Data, confidence: Data = None, rng: Seed = None) -> Any:
    """The label with the most weight behind it (Z8.26).

    A tie goes to the greater `confidence` (a number for each vote) if that is given, then to
    chance if `rng` is given, then to the label that comes first in `votes`.
    """
    labels, ballots = _ballots(votes)
    rng = None if rng is None else as_generator(rng)
    if confidence is not None:
        sure = _numbers(confidence, "confidence")
        if sure.shape != np.shape(votes):
            raise InputError("confidence must hold one number for each vote.")
        confidence = weighted_average(sure.reshape(len(ballots), -1, 1) * ballots, weights)
    shares = weighted_average(ballots, weights)
    return _like(votes, labels.classes[labels.winners(shares, confidence, rng)])


def soft_vote(probabilities: Data, weights: Data = None) -> Any:
    """The position of the class with the highest average probability; the first, if they tie."""
    shares = weighted_average(probabilities, weights)
    if not shares.ndim:
        raise InputError("probabilities must hold, for each member, one for each class.")
    return leaders(shares).argmax(axis=-1)


def harden(scores: Data) -> Floats:
    """Each member's scores for the classes as a hard vote: 1 for the first highest, else 0."""
    scores = _numbers(scores, "scores")
    return np.asarray(np.eye(scores.shape[-1])[scores.argmax(axis=-1)])


def has_majority(shares: Floats) -> Bools:
    """Whether some class has more than half of each row's votes. Exactly half is not enough."""
    return np.asarray((shares > 1 / 2 + TIE).any(axis=-1))


def majority(shares: Floats, labels: Labels) -> Array:
    """Each row's majority label or `REJECT`, in an array of objects so that neither is recast."""
    winners = labels.classes[labels.winners(shares)].astype(object)
    winners[~has_majority(shares)] = REJECT
    return np.asarray(winners)


def _numbers(values: Data, name: str) -> Floats:
    try:
        numbers = np.array(values, dtype=float, ndmin=1)
    except (TypeError, ValueError):
        raise InputError(f"{name} must hold numbers, equally many for each member.") from None
    if not numbers.size or not np.isfinite(numbers).all():
        raise InputError(f"{name} must hold at least one number, and no NaN or inf.")
    return numbers


def _ballots(votes: Data) -> tuple[Labels, Floats]:
    """The labels that were voted for, and the votes as 0 and 1: member × row × class."""
    table = np.asarray(votes) if hasattr(votes, "__array__") else np.array(votes, dtype=object)
    ragged = table.dtype == object and any(np.ndim(vote) for vote in table.flat)
    if ragged or table.ndim not in (1, 2) or not table.size:
        raise InputError("votes must hold a label for each member, or equally long rows of labels.")
    cast = as_targets(list(table.flat) if table.dtype == object else table.ravel(), table.size)
    labels = Labels.of(cast)
    return labels, np.eye(len(labels))[labels.encode(cast).reshape(len(table), -1)]


def _like(votes: Data, winners: Array) -> Any:
    return winners if np.ndim(votes) == 2 else winners.tolist()[0]
