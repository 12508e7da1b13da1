"""Checks of the steps of the AdaBoost lab."""

from functools import partial
from typing import Any

import numpy as np

from ensemble_lib import (
    AdaBoostClassifier,
    DecisionStump,
)
from ensemble_lib.base.arrays import Array, Floats, Ints
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.labs.steps import as_label, draw_rows, two_items
from ensemble_lib.ensembles.adaboost import distribution_from, learner_weight, weighted_error


def _half_and_half(D: Floats, f: Ints, h: Ints) -> Floats:
    wrong = f != h
    return np.asarray(D / np.where(wrong, D[wrong].sum(), D[~wrong].sum()) / 2)


def _library_boost(X: Floats, y: Ints, T: int) -> tuple[list[Any], Floats]:
    model = AdaBoostClassifier(n_estimators=T).fit(X, y)
    return model.estimators_, model.estimator_weights_


def _boost(X: Floats, y: Ints, T: int, slip: str = "") -> tuple[list[Any], list[float]]:
    first = D = np.full(len(y), 1 / len(y))
    stumps, says = [], []
    for _ in range(T):
        stumps.append(DecisionStump().fit(X, y, None if slip == "unweighted" else D))
        h = stumps[-1].predict(X)
        says.append(learner_weight(weighted_error(D, y, h)))
        if slip == "reset":
            D = distribution_from(first, says[-1] * y * h)
        elif slip != "no update":
            D = _half_and_half(D, y, h)
    return stumps[-1:] * T if slip == "one stump" else stumps, says


def _score(result: Any, X: Floats, T: int) -> Floats:
    stumps, says = two_items(result, "the stumps and their says")
    if len(stumps) != T or len(says) != T:
        raise ValueError(
            f"T is {T}, but there are {len(stumps)} stumps and {len(says)} says. "
            "Are both appends inside the loop, and the return outside it?"
        )
    if not all(hasattr(stump, "predict") for stump in stumps):
        raise ValueError("Return the list of stumps first, and their says second.")
    return np.asarray(np.dot(says, [stump.predict(X) for stump in stumps]))


check_lab_boost = Check(
    claim="T rounds give AdaBoost's stumps and says, and so its score H on every row",
    formula=_library_boost,
    cases=lambda rng: draw_rows(rng, 20) | {"T": 4},
    n_cases=6,
    route="boosting with no exponentials",
    reference=lambda X, y, T: _score(_boost(X, y, T), X, T),
    measure=_score,
    mistakes={
        "The stumps never see the weights. Pass sample_weight=D to fit.": (
            partial(_boost, slip="unweighted")
        ),
        "D never changes. Assign the result of the update to it, inside the loop.": (
            partial(_boost, slip="no update")
        ),
        "Each update starts from equal weights. It must start from the last round's D.": (
            partial(_boost, slip="reset")
        ),
        "The list holds one stump, refitted. Make a new DecisionStump() in every round.": (
            partial(_boost, slip="one stump")
        ),
    },
)


def _a_vote(rng: np.random.Generator) -> Case:
    """Whole-number says, so that some scores are exactly 0."""
    return {"says": rng.integers(1, 4, size=5) * 1.0, "answers": rng.choice([-1, 1], size=(5, 8))}


def _by_ballots(says: Floats, answers: Ints) -> list[Array]:
    boxes = (answers[:t].repeat(says[:t].astype(np.intp), axis=0) for t in range(1, len(says) + 1))
    return [np.where((box == -1).sum(axis=0) > len(box) / 2, -1, 1) for box in boxes]


check_lab_stages = Check(
    claim="row t holds the sign of α₁h₁ + … + αₜhₜ",
    formula=lambda says, answers: as_label(np.cumsum(says[:, None] * answers, axis=0)),
    cases=_a_vote,
    n_cases=5,
    route="giving each stump as many ballots as its say, and counting them",
    reference=_by_ballots,
    mistakes={
        "Every stump counts the same. Multiply its answers by its say.": (
            lambda says, answers: as_label(answers.cumsum(axis=0))
        ),
        "Every stump counts the same, and np.sign makes a tie 0. Weigh each by its say.": (
            lambda says, answers: np.sign(answers.cumsum(axis=0))
        ),
        "np.sign makes a score of 0 into 0, which is no label. Call it +1.": (
            lambda says, answers: np.sign(np.cumsum(says[:, None] * answers, axis=0))
        ),
        "These are the scores. Return their signs.": (
            lambda says, answers: np.cumsum(says[:, None] * answers, axis=0)
        ),
        "Each row is one stump's own answers. Add in the rounds before it.": (
            lambda says, answers: answers
        ),
        "That is the last round alone. Return a row for every round.": (
            lambda says, answers: as_label(says @ answers)
        ),
        "The sum runs along the melons. Sum down the rounds, with axis=0.": (
            lambda says, answers: as_label(np.cumsum(says[:, None] * answers, axis=1))
        ),
    },
)
