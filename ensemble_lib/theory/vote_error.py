"""How often a simple vote between two classes is wrong: exactly, by simulation, and at most.

Correlated members are beta-binomial. Each row has a difficulty, drawn from a beta distribution
whose mean is `error`, and every member gets that row wrong with that chance.
"""

from numbers import Real

import numpy as np

from ensemble_lib.base.arrays import Bools, Data, Floats, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_generator, check_count, check_option

#: The rules for a tied vote, each with the chance that it ends in a mistake.
TIES = {"wrong": 1.0, "coin": 0.5}


def vote_error(T: int, error: float, correlation: float = 0.0, ties: str = "wrong") -> float:
    """The exact error of a vote of T members. With the defaults, the sum in Z8.3.

    Args:
        T: The number of members.
        error: Each member's chance of being wrong.
        correlation: The correlation between any two members' mistakes, from 0 to 1.
        ties: A tied vote counts as "wrong", or is settled by a fair "coin".
    """
    return float(wrong_counts(T, error, correlation) @ vote_lost(np.arange(T + 1), T, ties))


def unequal_vote_error(errors: Data, ties: str = "wrong") -> float:
    """The exact error of a vote of independent members, each with an error of its own."""
    T = check_count("The number of errors", np.size(errors))
    chances = np.ones(1)  # of 0, 1, 2, ... mistakes among the members so far
    for error in np.ravel(errors).tolist():
        _check_shares(error=error)
        chances = np.convolve(chances, [1 - error, error])
    return float(chances @ vote_lost(np.arange(T + 1), T, ties))


def hoeffding_bound(T: int, error: float) -> float:
    """The most that the error of a vote of T independent members can be, under either tie rule."""
    _check_shares(error=error)
    if error > 0.5:
        raise InputError(f"The bound holds only for an error up to 1/2, not for {error}.")
    return float(np.exp(-check_count("T", T) * (1 - 2 * error) ** 2 / 2))  # Z8.3


def simulate_mistakes(
    T: int, error: float, correlation: float = 0.0, n_rows: int = 2000, random_state: Seed = None
) -> Bools:
    """Which of T members (first axis) is wrong on which of `n_rows` random rows."""
    _check_shares(error=error, correlation=correlation)
    shape = check_count("T", T), check_count("n_rows", n_rows)
    rng = as_generator(random_state)
    difficulty: Floats = np.full(n_rows, float(error))
    if correlation == 1:
        difficulty = rng.binomial(1, error, n_rows).astype(float)
    elif correlation > 0 and 0 < error < 1:
        total = 1 / correlation - 1  # under Beta(a, b) the correlation is 1 / (a + b + 1)
        difficulty = rng.beta(total * error, total * (1 - error), n_rows)
    return rng.random(shape) < difficulty


def vote_lost(n_wrong: Data, T: Data, ties: str = "wrong") -> Floats:
    """The chance that the vote is wrong when `n_wrong` of its T members are (Z8.2)."""
    check_option("ties", ties, TIES)
    return np.asarray(np.heaviside(np.asarray(n_wrong) - T / 2, TIES[ties]))


def wrong_counts(T: int, error: float, correlation: float = 0.0) -> Floats:
    """The chances that exactly 0, 1, ..., T members are wrong."""
    check_count("T", T)
    _check_shares(error=error, correlation=correlation)
    if correlation == 1:
        return np.asarray(np.r_[1 - error, np.zeros(T - 1), error])

    def log_products(start: float, step: float) -> Floats:
        """ln of start × (start + step) × ..., to 0, 1, ..., T factors; a power if step is 0."""
        with np.errstate(divide="ignore"):
            return np.append(0, np.log(start + step * np.arange(T)).cumsum())

    # In logarithms, because C(T, k) overflows at about a thousand members.
    factorials, step = log_products(1, 1), correlation / (1 - correlation)
    ways = factorials[T] - factorials - factorials[::-1]
    one_way = log_products(error, step) + log_products(1 - error, step)[::-1]
    return np.asarray(np.exp(ways + one_way - log_products(1, step)[T]))


def _check_shares(**shares: float) -> None:
    for name, share in shares.items():
        if not (isinstance(share, Real) and 0 <= float(share) <= 1):
            raise InputError(f"{name} must be a number from 0 to 1, not {share!r}.")
