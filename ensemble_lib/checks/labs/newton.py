"""Checks of the last two steps of the lab on second-order boosting. Its labels are 1 and 0."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from ensemble_lib import NewtonBoostingClassifier
from ensemble_lib.base.arrays import Bools, Floats, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.labs.earlier import Earlier, Rule
from ensemble_lib.checks.labs.steps import draw_rows, two_items
from ensemble_lib.checks.newton import (
    check_derivatives,
    check_leaf_value,
    check_split_gain,
    log_loss_derivatives,
)
from ensemble_lib.checks.raised import UnusableResult
from ensemble_lib.learners.engine import Bins
from ensemble_lib.learners.newton_tree import NewtonGrower, leaf_value

Stump = tuple[int, float, float, float]


def _ranked_cuts(X: Floats, g: Floats, h: Floats, lam: float) -> list[tuple[float, int, float]]:
    """Every cut, with its change to the objective. The best leads, and of equals the first."""

    def least(leaves: Bools) -> Floats:
        w = -(leaves @ g) / (leaves @ h + lam)
        return np.sum(leaves * (np.outer(w, g) + np.outer(w**2, h) / 2), axis=1) + lam * w**2 / 2

    cuts = [(j, (a + b) / 2) for j, x in enumerate(X.T) for a, b in pairwise(sorted(set(x)))]
    left = np.array([X[:, j] <= at for j, at in cuts], dtype=bool).reshape(-1, len(X))
    changes = least(left) + least(~left) - least(left | ~left)
    return sorted((change, j, at) for change, (j, at) in zip(changes.round(12), cuts, strict=True))


def _is_clear(X: Floats, g: Floats, h: Floats, lam: float) -> bool:
    """Whether one cut is the best, and has a gain above 0."""
    best, second = _ranked_cuts(X, g, h, lam)[:2]
    return best[0] < min(second[0], 0) - 1e-4


def _cut(X: Floats, g: Floats, h: Floats, lam: float, slip: str = "") -> tuple[int, float]:
    ranked = _ranked_cuts(X[:, :1] if slip == "one column" else X, g, h, lam)
    if slip == "last column":
        ranked = [cut for cut in ranked if cut[1] == X.shape[1] - 1]
    ranked = [cut for cut in ranked if cut[0] < 0]
    if not ranked:
        return 0, np.inf
    _, column, at = max(ranked, key=lambda cut: cut[1:]) if slip == "no record" else ranked[0]
    x = X[:, column]
    return column, x[x <= at].max() if slip == "no midpoint" else at


def _library_cut(X: Floats, g: Floats, h: Floats, lam: float) -> tuple[int, float]:
    grower = NewtonGrower(Bins(X, np.ones(len(X)), 256), 1, lam, 0, 0)
    tree, _ = grower.grow(g + 1j * h, np.arange(X.shape[1]))
    return max(tree.feature[0], 0), tree.threshold[0]


def _some_rows(rng: np.random.Generator) -> Case:
    """Rounded, so that some values of a column are equal."""
    case = draw_rows(rng, 10, 16)
    return {"X": case["X"].round(1), "y": (case["y"] + 1) // 2, "lam": rng.uniform(0.2, 3)}


def _one_best(rng: np.random.Generator) -> Case:
    """Its gain may be tiny. Half of the time, the best cut would be another with λ = 1."""
    turns_on_lam = rng.random() < 0.5
    while True:
        X, lam = _some_rows(rng)["X"], 10 ** rng.uniform(-2, 1)
        g, h = log_loss_derivatives(rng.integers(2, size=len(X)), rng.normal(0, 2, len(X)))
        if _is_clear(X, g, h, lam) and turns_on_lam == (_cut(X, g, h, lam) != _cut(X, g, h, 1)):
            return {"X": X, "g": g / rng.choice([1, 100]), "h": h, "lam": lam}


def _a_tie(rng: np.random.Generator) -> Case:
    """The first and the last cut of each column are best. Eighths add up with no rounding."""
    m, d = rng.integers([2, 1], [4, 4])
    order = rng.permutation(2 * m)
    X = order[:, None] / 2 - np.arange(d)
    g = np.r_[-6, np.resize([5, -5], 2 * m - 2), 6] / 8
    return {"X": X, "g": g[order], "h": np.full(2 * m, 1 / 4), "lam": rng.integers(1, 5) / 2}


def _no_gain(rng: np.random.Generator) -> Case:
    """Rows that all ask for the same step. Without λ every gain is 0, and with it negative."""
    X = _some_rows(rng)["X"]
    g, h = np.full(len(X), -1 / 2), np.full(len(X), 1 / 4)
    return {"X": X, "g": g, "h": h, "lam": float(rng.integers(2))}


def _no_cut(rng: np.random.Generator) -> Case:
    case = _one_best(rng)
    return case | {"X": np.full_like(case["X"], 0.5)}


def _a_node(rng: np.random.Generator) -> Case:
    kind = rng.random()
    if kind < 0.55:
        return _one_best(rng)
    if kind < 0.75:
        return _a_tie(rng) | {"rule": tr("Of cuts with equal gains, keep the first.")}
    case = _no_gain(rng) if kind < 0.9 else _no_cut(rng)
    return case | {"rule": tr("If no gain is above 0, return 0, np.inf.")}


ONE_NUMBER = Rule(lambda total: total.ndim == 0, tr("It must be one number: the sum over a leaf."))
NOT_NEGATIVE = Rule(
    lambda h: not (h < 0).any(), tr("A Hessian is never negative. Are the arguments in order?")
)
ONE_OR_ZERO = Rule(lambda y: np.isin(y, (0, 1)).all(), tr("The labels, 1 or 0, come first."))
RULES = {
    **dict.fromkeys(["G", "G_L", "G_R"], (ONE_NUMBER,)),
    **dict.fromkeys(["H", "H_L", "H_R"], (ONE_NUMBER, NOT_NEGATIVE)),
    "h": (NOT_NEGATIVE,),
    "y": (ONE_OR_ZERO,),
}

check_lab_best_cut = Check(
    claim=tr("the column and the threshold are those of the greatest gain"),
    formula=_library_cut,
    cases=_a_node,
    n_cases=30,
    route=tr("working out the objective after every cut"),
    reference=lambda X, g, h, lam: _cut(X, g, h, lam),
    measure=lambda result: two_items(result, tr("the column and the threshold")),
    earlier=Earlier({"my_gain": check_split_gain}, RULES),
    compared=tr("the column and the threshold"),
    mistakes={
        tr("Only the first column is searched. Loop over all of them."): (
            partial(_cut, slip="one column")
        ),
        tr("Only the last column counts. Start the best gain before the loop over the columns."): (
            partial(_cut, slip="last column")
        ),
        tr("That is the last cut with a positive gain. Keep the best gain with the best cut."): (
            partial(_cut, slip="no record")
        ),
        tr("The threshold is a row's own value. Take the midpoint between it and the next."): (
            partial(_cut, slip="no midpoint")
        ),
        tr("Return the column first, and the threshold second."): (
            lambda X, g, h, lam: _cut(X, g, h, lam)[::-1]
        ),
        tr("H is the sum of h on each side, and not the number of rows."): (
            lambda X, g, h, lam: _cut(X, g, np.ones_like(h), lam)
        ),
    },
)


def _boost(X: Floats, y: Ints, T: int, rate: float, lam: float, slip: str = "") -> list[Stump]:
    F, stumps = np.full(len(y), 0.5 if slip == "from ½" else 0), []
    for _ in range(T):
        g, h = log_loss_derivatives(y, F)
        column, at = _cut(X, g, h, lam)
        left = X[:, column] <= at
        w = np.array([leaf_value(g[side].sum(), h[side].sum(), lam) for side in (left, ~left)])
        w /= {"left whole": np.array([rate, 1]), "right whole": np.array([1, rate])}.get(slip, 1)
        w_L, w_R = w if slip == "stored whole" else rate * w
        stumps.append((column, at, w_L, w_R))
        share = {"no update": 0, "added whole": 1, "twice": rate**2, "minus": -rate}.get(slip, rate)
        step = share * np.where(left != (slip == "sides"), *w)
        F = step if slip == "reset" else F + step
    return stumps


def _library_boost(X: Floats, y: Ints, T: int, rate: float, lam: float) -> list[Stump]:
    model = NewtonBoostingClassifier(T, rate, 1, reg_lambda=lam, min_child_weight=0, base_score=0.5)
    trees = [one.tree_ for one in model.fit(X, y).estimators_[:, 0]]
    return [(t.feature[0], t.threshold[0], rate * t.answer[1], rate * t.answer[2]) for t in trees]


def _a_run(rng: np.random.Generator) -> Case:
    """Rows on which each of the T rounds has one best cut."""
    T, rate = int(rng.integers(3, 7)), rng.uniform(0.2, 0.9)
    while True:
        case = _some_rows(rng)
        X, y, lam, F = case["X"], case["y"], case["lam"], np.zeros(len(case["y"]))
        for column, at, w_L, w_R in _boost(X, y, T, rate, lam):
            if not _is_clear(X, *log_loss_derivatives(y, F), lam):
                break
            F += np.where(X[:, column] <= at, w_L, w_R)
        else:
            return case | {"T": T, "rate": rate}


def _as_table(stumps: Any, T: int) -> Any:
    if not hasattr(stumps, "__len__") or any(np.shape(stump) != (4,) for stump in stumps):
        raise UnusableResult(tr("Return a list of stumps, each as (column, threshold, w_L, w_R)."))
    if len(stumps) != T:
        raise UnusableResult(
            tr(
                "T is {T}, but the list has the length {length}. Does the loop run T times, "
                "with the append inside it and the return outside it?",
                T=T,
                length=len(stumps),
            )
        )
    return stumps


check_lab_newton_boost = Check(
    claim=tr("T rounds give the cuts and the leaf values of second-order boosting"),
    formula=_library_boost,
    cases=_a_run,
    n_cases=8,
    route=tr("boosting with a search of every cut, and no histogram"),
    reference=lambda X, y, T, rate, lam: _boost(X, y, T, rate, lam),
    measure=_as_table,
    earlier=Earlier(
        {
            "my_derivatives": check_derivatives,
            "my_value": check_leaf_value,
            "my_gain": check_split_gain,
            "my_cut": check_lab_best_cut,
        },
        RULES,
    ),
    compared=tr("the four numbers of each stump"),
    mistakes={
        tr(
            "Every stump is the same. Start F before the loop. "
            "Inside it, work out g and h, and add the new stump to F."
        ): (partial(_boost, slip="no update")),
        tr("F holds only the last stump. Add to it, with +=."): partial(_boost, slip="reset"),
        tr("The stored values must be multiplied by the rate too."): (
            partial(_boost, slip="stored whole")
        ),
        tr("The left leaf's value must be multiplied by the rate too."): partial(
            _boost, slip="left whole"
        ),
        tr("The right leaf's value must be multiplied by the rate too."): partial(
            _boost, slip="right whole"
        ),
        tr("What is added to F must be multiplied by the rate too."): (
            partial(_boost, slip="added whole")
        ),
        tr("What is added to F is multiplied by the rate twice."): partial(_boost, slip="twice"),
        tr("The values are subtracted from F. They have their minus sign already, so add them."): (
            partial(_boost, slip="minus")
        ),
        tr("Each row gets the other leaf's value. Rows at or below the threshold go left."): (
            partial(_boost, slip="sides")
        ),
        tr("The stored values have changed places. The left leaf's comes first."): (
            lambda *given: [(j, at, w_R, w_L) for j, at, w_L, w_R in _boost(*given)]
        ),
        tr("The scores start at 0.5, which is a probability. Start them at 0."): (
            partial(_boost, slip="from ½")
        ),
        tr("The rate is not used. Multiply both leaf values by it."): (
            lambda X, y, T, rate, lam: _boost(X, y, T, 1, lam)
        ),
    },
)
