"""Checks of the rules for averaging and voting, and of the weights that are best for them."""

from collections import Counter
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.numerics import minimise
from ensemble_lib.ensembles import rules
from ensemble_lib.ensembles.calibration import Staircase, isotonic
from ensemble_lib.ensembles.rules import REJECT


def _scaled(weights: Floats) -> Floats:
    return weights / weights.sum()


def _some_outputs(rng: np.random.Generator) -> Case:
    tickets = rng.integers(1, 6, rng.integers(3, 7), np.intp)
    outputs = rng.normal(10, 3, len(tickets)).round(1)
    return {"outputs": outputs, "tickets": tickets, "weights": _scaled(1.0 * tickets)}


def _equally_weighted(rng: np.random.Generator) -> Case:
    case = _some_outputs(rng)
    return case | {"weights": _scaled(np.ones(len(case["outputs"])))}


check_simple_average = Check(
    equations=("8.22",),
    claim=tr("the simple average is the number nearest to all the outputs, in squared distance"),
    formula=rules.simple_average,
    cases=_some_outputs,
    n_cases=50,
    route=tr("numerical minimisation"),
    reference=lambda outputs: minimise(lambda H: np.sum((outputs - H) ** 2), -50, 50),
    tolerance=1e-6,
    mistakes={tr("That is the sum. Divide it by T."): np.sum, tr("That is the median."): np.median},
)

_DIVIDED_TWICE = {
    tr("The weights sum to 1 already, so do not divide by T."): lambda h, w: np.mean(w * h)
}

check_equal_weights = Check(
    equations=("8.22", "8.23"),
    claim=tr("equal weights give the simple average"),
    formula=rules.weighted_average,
    cases=_equally_weighted,
    route=tr("a mean that uses no weights"),
    reference=lambda outputs: fmean(outputs),
    mistakes=_DIVIDED_TWICE,
)

check_weighted_average = Check(
    equations=("8.23",),
    claim=tr("a weighted average is a simple average in which members have several copies"),
    formula=rules.weighted_average,
    cases=_some_outputs,
    route=tr("copying each member in proportion to its weight"),
    reference=lambda outputs, tickets: fmean(np.repeat(outputs, tickets)),
    mistakes=_DIVIDED_TWICE | {tr("The weights are not used."): lambda h, w: np.mean(h)},
)


def _some_errors(rng: np.random.Generator) -> Case:
    """The members' errors on 30 rows, with a part that they all share."""
    residuals = rng.normal(size=(30, int(rng.integers(2, 5)))) + rng.normal(size=(30, 1))
    residuals *= rng.uniform(0.5, 2, residuals.shape[1])
    return {"residuals": residuals, "C": residuals.T @ residuals / 30}


def _uncorrelated_errors(rng: np.random.Generator) -> Case:
    orthogonal = np.linalg.qr(_some_errors(rng)["residuals"])[0]
    residuals = orthogonal * rng.uniform(3, 12, orthogonal.shape[1])
    return {"residuals": residuals, "errors": np.mean(residuals**2, axis=0)}


def _weights_by_regression(residuals: Floats) -> Floats:
    """The last weight is 1 less the others, which leaves an ordinary least-squares problem."""
    last = residuals[:, -1]
    others = np.linalg.lstsq(last[:, None] - residuals[:, :-1], last, rcond=None)[0]
    return np.append(others, 1 - others.sum())


check_optimal_weights = Check(
    claim=tr("of all weights that sum to 1, w ∝ C⁻¹1 give the least squared error"),
    formula=rules.optimal_weights,
    cases=_some_errors,
    route=tr("least squares on the rows' errors"),
    reference=_weights_by_regression,
    mistakes={
        tr("The weights must be scaled to sum to 1."): lambda C: np.linalg.inv(C).sum(axis=1),
        tr("That ignores how the errors go together. Use all of C."): lambda C: _scaled(
            1 / np.diag(C)
        ),
        tr("1 / C inverts each entry. The matrix inverse is np.linalg.inv(C)."): (
            lambda C: _scaled((1 / C).sum(axis=1))
        ),
    },
)

check_inverse_error_weights = Check(
    claim=tr("for uncorrelated errors, the best weights that sum to 1 are w ∝ 1/error"),
    formula=rules.inverse_error_weights,
    cases=_uncorrelated_errors,
    route=tr("least squares on the rows' errors"),
    reference=_weights_by_regression,
    mistakes={
        tr("The weights must be scaled to sum to 1."): lambda errors: 1 / errors,
        tr("A larger error must get a smaller weight."): _scaled,
        tr("The errors are squared already: take no root."): lambda errors: _scaled(errors**-0.5),
    },
)


def _a_ballot(rng: np.random.Generator) -> Case:
    """Votes for two to four labels, which are words or numbers."""
    labels: Any = [["ripe", "unripe", "overripe", "rotten"], [1, 0, -1, 2]][rng.integers(2)]
    return {"votes": rng.choice(labels[: rng.integers(2, 5)], rng.integers(1, 10)).tolist()}


def _a_weighted_ballot(rng: np.random.Generator) -> Case:
    """No two labels tie for the lead, since rounding could then favour either."""
    while True:
        votes = _a_ballot(rng)["votes"]
        tickets = rng.integers(1, 5, len(votes), np.intp)
        totals = list(Counter(np.repeat(votes, tickets).tolist()).values())
        if totals.count(max(totals)) == 1:
            return {"votes": votes, "tickets": tickets, "weights": _scaled(1.0 * tickets)}


def _commonest(votes: list[str]) -> str:
    return Counter(votes).most_common(1)[0][0]


def _outnumbers_the_rest(votes: list[str]) -> object:
    for label in votes:
        if sum(1 if vote == label else -1 for vote in votes) > 0:
            return label
    return REJECT


check_majority_vote = Check(
    equations=("8.24",),
    claim=tr("a label wins only with more than half of the votes"),
    formula=rules.majority_vote,
    cases=_a_ballot,
    route=tr("setting each label against all the rest"),
    reference=_outnumbers_the_rest,
    mistakes={
        tr("Exactly half is no majority: 2 votes of 4 must be rejected."): (
            lambda v: _commonest(v) if v.count(_commonest(v)) >= len(v) / 2 else REJECT
        ),
        tr("// rounds down, so 2 votes of 5 win here. A majority is more than half."): (
            lambda v: _commonest(v) if v.count(_commonest(v)) >= len(v) // 2 else REJECT
        ),
        tr("That is the plurality vote. With no majority, return REJECT."): _commonest,
        tr('Return REJECT itself. The text "REJECT" could be a label.'): (
            lambda v: "REJECT" if (winner := _outnumbers_the_rest(v)) is REJECT else winner
        ),
    },
)

check_plurality_vote = Check(
    equations=("8.25",),
    claim=tr("the label with the most votes wins; of tied labels, the one named first"),
    formula=rules.plurality_vote,
    cases=_a_ballot,
    route=tr("counting one vote at a time"),
    reference=_commonest,
    mistakes={
        tr("A plurality needs no majority, and never rejects."): _outnumbers_the_rest,
        tr("Ties go to the alphabet here, so renaming the labels would change the answer."): (
            lambda v: _commonest(sorted(v))
        ),
    },
)

check_weighted_vote = Check(
    equations=("8.26",),
    claim=tr("a weighted vote is a plurality vote in which members have several ballots"),
    formula=rules.weighted_vote,
    cases=_a_weighted_ballot,
    route=tr("copying each ballot in proportion to its weight"),
    reference=lambda votes, tickets: _commonest(np.repeat(votes, tickets).tolist()),
    mistakes={
        tr("The weights are not used."): lambda v, w: _commonest(v),
        tr("That follows the member of greatest weight. Add up the weights for each label."): (
            lambda v, w: v[np.argmax(w)]
        ),
    },
)


def _ballots_and_chances(errors: Floats) -> tuple[Ints, Floats]:
    """Every ballot of ±1 votes, and its chance if the truth is +1. Reversed, that if it is −1."""
    ballots = np.array(list(product([1, -1], repeat=len(errors))))
    return ballots, np.where(ballots == 1, 1 - errors, errors).prod(axis=1)


def _error_of_vote(weights: Floats, errors: Floats) -> float:
    ballots, chances = _ballots_and_chances(errors)
    return float(chances @ (1 - np.sign(ballots @ weights)) / 2)  # a tie is half wrong


def _least_error_of_any_rule(errors: Floats) -> float:
    _, chances = _ballots_and_chances(errors)
    return float(np.minimum(chances, chances[::-1]).sum() / 2)


check_log_odds_weights = Check(
    equations=("8.26",),
    claim=tr("no rule for independent voters has less error than w ∝ ln((1 − ε)/ε)"),
    formula=rules.log_odds_weights,
    cases=lambda rng: {"errors": rng.uniform(0.05, 0.45, int(rng.integers(3, 8)))},
    n_cases=100,
    route=tr("giving each possible ballot its likelier label"),
    reference=_least_error_of_any_rule,
    measure=_error_of_vote,
    compared=tr("the error of the vote with these weights"),
    mistakes={
        tr("Accuracies are too alike to serve as weights. Take the log-odds."): lambda e: 1 - e,
        tr("1/ε is the rule for averages. A vote needs the log-odds."): lambda e: 1 / e,
        tr("Those are the odds. Take their logarithm."): lambda e: (1 - e) / e,
    },
)


def _some_scores(rng: np.random.Generator) -> Case:
    scores = rng.integers(8, size=rng.integers(8, 16)) / 8
    return {"scores": scores, "y": 1 * (rng.random(len(scores)) < scores)}


def _max_min(scores: Floats, y: Ints) -> list[float]:
    """At each score: the greatest, over starts up to it, of the least mean up to an end past it."""
    stops = np.unique(scores)
    mean = {
        (a, b): fmean(y[(a <= scores) & (scores <= b)]) for a in stops for b in stops[stops >= a]
    }
    return [
        max(min(mean[a, b] for b in stops[stops >= s]) for a in stops[stops <= s]) for s in scores
    ]


def _shares_by_score(scores: Floats, y: Ints) -> Staircase:
    stops = np.unique(scores)
    return Staircase(stops, np.array([y[scores == stop].mean() for stop in stops]))


check_isotonic = Check(
    claim=tr("pooling the neighbours finds the nearest function that never falls"),
    formula=isotonic,
    cases=_some_scores,
    n_cases=50,
    route=tr("the max-min formula over all runs of scores"),
    reference=_max_min,
    measure=lambda fitted, scores: fitted(scores),
    compared=tr("the fitted function at each score"),
    mistakes={tr("Where the share steps down, the two pools must be merged."): _shares_by_score},
)
