"""Checks of the steps of the AdaBoost lab."""

from functools import partial
from typing import Any

import numpy as np

from ensemble_lib import (
    AdaBoostClassifier,
    DecisionStump,
)
from ensemble_lib.base.arrays import Array, Floats, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.checks.adaboost import check_learner_weight, check_weighted_error
from ensemble_lib.checks.boosting_derivation import check_weight_update
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.labs.earlier import Earlier, Rule
from ensemble_lib.checks.labs.steps import as_label, draw_rows, two_items
from ensemble_lib.checks.raised import UnusableResult
from ensemble_lib.ensembles.adaboost import distribution_from, learner_weight, weighted_error


def _half_and_half(D: Floats, f: Ints, h: Ints) -> Floats:
    wrong = f != h
    return D / np.where(wrong, D[wrong].sum(), D[~wrong].sum()) / 2


def _a_run(rng: np.random.Generator) -> Case:
    """Rows on which every one of the T rounds finds a stump that is neither perfect nor useless."""
    while True:
        case, T = draw_rows(rng, 14, 24), int(rng.integers(2, 9))
        if len(_library_boost(case["X"], case["y"], T + 1)[0]) > T:
            return case | {"T": T}


def _library_boost(X: Floats, y: Ints, T: int) -> tuple[list[Any], Floats]:
    model = AdaBoostClassifier(n_estimators=T).fit(X, y)
    return model.estimators_, model.estimator_weights_


def _boost(X: Floats, y: Ints, T: int, slip: str = "") -> tuple[list[Any], list[float]]:
    first = D = np.full(17 if slip == "17 rows" else len(y), 1 if slip == "ones" else 1 / len(y))
    stumps, alphas = [], []
    for _ in range(T):
        stumps.append(DecisionStump().fit(X, y, None if slip == "unweighted" else D))
        h = stumps[-1].predict(X)
        error = weighted_error(first if slip == "equal error" else D, y, h)
        alpha = learner_weight(error)
        alphas.append(error if slip == "keeps ε" else alpha)
        if slip == "reset":
            D = distribution_from(first, alpha * y * h)
        elif slip in ("updates by ε", "equal error", "ones"):
            D = distribution_from(D, (error if slip == "updates by ε" else alpha) * y * h)
        elif slip != "no update":
            D = _half_and_half(D, y, h)
    return stumps[-1:] * T if slip == "one stump" else stumps, alphas


def _terms(result: Any, X: Floats, T: int) -> Floats:
    stumps, alphas = two_items(result, tr("the stumps and their weights α"))
    if len(stumps) != T or len(alphas) != T:
        raise UnusableResult(
            tr(
                "T is {T}, but the lists of stumps and weights have the lengths {stumps} and "
                "{weights}. Does the loop run T times, with both appends inside it and the return "
                "outside it?",
                T=T,
                stumps=len(stumps),
                weights=len(alphas),
            )
        )
    if not all(hasattr(stump, "predict") for stump in stumps):
        raise UnusableResult(tr("Return the list of stumps first, and their weights α second."))
    return np.array([alpha * one.predict(X) for one, alpha in zip(stumps, alphas, strict=True)])


SUMS_TO_ONE = Rule(
    lambda D: abs(D.sum() - 1) < 1e-6,
    tr("The sample weights come first, and must sum to 1. Start each of the m rows at 1/m."),
)
ARE_LABELS = Rule(
    lambda labels: np.isin(labels, (-1, 1)).all(),
    tr("f must be the true labels y, and h the stump's predict(X)."),
)

check_lab_boost = Check(
    claim=tr(
        "T rounds give AdaBoost's stumps and their weights α, and so its score H on every row"
    ),
    formula=_library_boost,
    cases=_a_run,
    n_cases=5,
    route=tr("running AdaBoost with another formula for the same sample weights"),
    reference=lambda X, y, T: _terms(_boost(X, y, T), X, T),
    measure=_terms,
    compared=tr("α h(x) for each round and row"),
    earlier=Earlier(
        {
            "my_error": check_weighted_error,
            "my_learner_weight": check_learner_weight,
            "my_say": check_learner_weight,  # its name in the notebooks that students already hold
            "my_update": check_weight_update,
        },
        {"D": (SUMS_TO_ONE,), "f": (ARE_LABELS,), "h": (ARE_LABELS,)},
    ),
    mistakes={
        tr("The check's data do not have 17 rows. Start with len(y) sample weights."): (
            partial(_boost, slip="17 rows")
        ),
        tr("A round's ε was not between 0 and 1. Do the sample weights always sum to 1?"): (
            partial(_boost, slip="ones")
        ),
        tr("The stumps never see the sample weights. Pass sample_weight=D to fit."): (
            partial(_boost, slip="unweighted")
        ),
        tr("Every round has the same D. Start it before the loop, and update it inside."): (
            partial(_boost, slip="no update")
        ),
        tr("Each update starts from equal weights. It must start from the last round's D."): (
            partial(_boost, slip="reset")
        ),
        tr("The second list holds the errors ε. Append the weight α."): partial(
            _boost, slip="keeps ε"
        ),
        tr("The update is given the error ε. Give it the weight α."): partial(
            _boost, slip="updates by ε"
        ),
        tr("The error is measured with equal weights. Measure it with this round's D."): (
            partial(_boost, slip="equal error")
        ),
        tr("The list holds one stump, T times. Make a new DecisionStump() in every round."): (
            partial(_boost, slip="one stump")
        ),
    },
)


def _a_vote(rng: np.random.Generator) -> Case:
    """Weights in eighths, which add up with no rounding, so that some scores are exactly 0."""
    T, m = rng.integers([2, 4], [8, 10])
    tickets = rng.integers(1, 12, size=T, dtype=np.intp)
    return {"tickets": tickets, "alphas": tickets / 8, "answers": rng.choice([-1, 1], size=(T, m))}


def _truncated_at_each_round(alphas: Floats, answers: Ints) -> Ints:
    scores = np.zeros_like(answers)
    for t, alpha in enumerate(alphas):
        scores[t:] = scores[t] + alpha * answers[t]
    return as_label(scores)


def _by_ballots(tickets: Ints, answers: Ints) -> list[Array]:
    boxes = (answers[:t].repeat(tickets[:t], axis=0) for t in range(1, len(tickets) + 1))
    return [np.where((box == -1).sum(axis=0) > len(box) / 2, -1, 1) for box in boxes]


check_lab_stages = Check(
    claim=tr("row t holds the sign of α₁h₁ + … + αₜhₜ"),
    formula=lambda alphas, answers: as_label(np.cumsum(alphas[:, None] * answers, axis=0)),
    cases=_a_vote,
    n_cases=40,
    route=tr("counting votes, with more votes for a stump of greater weight"),
    reference=_by_ballots,
    mistakes={
        tr("Every stump counts the same. Multiply its answers by its weight."): (
            lambda alphas, answers: as_label(answers.cumsum(axis=0))
        ),
        tr("Every stump counts the same, and np.sign makes a tie 0. Multiply by its weight."): (
            lambda alphas, answers: np.sign(answers.cumsum(axis=0))
        ),
        tr("np.sign makes a score of 0 into 0, which is no label. Call it +1."): (
            lambda alphas, answers: np.sign(np.cumsum(alphas[:, None] * answers, axis=0))
        ),
        tr("A score of exactly 0 gives −1 here. It must give +1."): (
            lambda alphas, answers: -as_label(-np.cumsum(alphas[:, None] * answers, axis=0))
        ),
        tr("The scores are stored as integers, which drops their fractions. Use floats."): (
            lambda alphas, answers: as_label(
                np.cumsum(alphas[:, None] * answers, axis=0).astype(int)
            )
        ),
        tr("The running score is an integer, which drops the weights' fractions. Use floats."): (
            _truncated_at_each_round
        ),
        tr("These are the scores. Return their signs."): (
            lambda alphas, answers: np.cumsum(alphas[:, None] * answers, axis=0)
        ),
        tr("Each row is one stump's own answers. Add in the rounds before it."): (
            lambda alphas, answers: answers
        ),
        tr("Each row lacks its own round. Row t must include stump t."): (
            lambda alphas, answers: as_label(np.tri(len(alphas), k=-1) * alphas @ answers)
        ),
        tr("Every row is the last round's. Store a new array in each round."): (
            lambda alphas, answers: [as_label(alphas @ answers)] * len(alphas)
        ),
        tr("The weights run along the melons. alphas[:, None] gives one to each row."): (
            lambda alphas, answers: as_label(np.cumsum(alphas * answers, axis=0))
        ),
        tr("That is the last round alone. Return a row for every round."): (
            lambda alphas, answers: as_label(alphas @ answers)
        ),
        tr("The sum runs along the melons. Sum down the rounds, with axis=0."): (
            lambda alphas, answers: as_label(np.cumsum(alphas[:, None] * answers, axis=1))
        ),
    },
)
