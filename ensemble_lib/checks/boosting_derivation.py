"""Checks of each step from the exponential loss to AdaBoost, and of the bound on its error."""

from itertools import product

import numpy as np

from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.checks.adaboost import a_round, best_step, loss_of
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.numerics import minimise, slope
from ensemble_lib.ensembles.adaboost import (
    AdaBoostClassifier,
    distribution_from,
    learner_weight,
    normaliser,
)
from ensemble_lib.learners.stump import DecisionStump
from ensemble_lib.theory.losses import (
    best_score,
    edge_bound,
    error_bound,
    exact_loss,
    least_normaliser,
    next_distribution,
    risk_slope,
    step_slope,
    taylor_loss,
)


def one_spot(rng: np.random.Generator) -> Case:
    """Rows that share one x but not one label, a share p of them +1, and any score H for them."""
    f = np.repeat([1, -1], rng.choice(range(1, 12), size=2, replace=False).tolist())
    return {"f": f, "p": np.mean(f == 1), "H": rng.uniform(-2, 2)}


def _mean_loss(f: Ints, H: float) -> float:
    return float(np.exp(-f * H).mean())


def score_by_search(f: Ints) -> float:
    """The one score for all of these rows that has the least exponential loss."""
    return minimise(lambda H: _mean_loss(f, H))


check_risk_slope = Check(
    equations=("8.6",),
    claim=tr("The loss at x has the slope −exp(−H) P(+1|x) + exp(H) P(−1|x)"),
    formula=risk_slope,
    cases=one_spot,
    route=tr("nudging the score of rows that share an x"),
    reference=lambda f, H: slope(lambda score: _mean_loss(f, score), H),
    tolerance=1e-6,
    mistakes={
        tr("The derivative of exp(−H) is −exp(−H)."): lambda H, p: (
            np.exp(-H) * p + np.exp(H) * (1 - p)
        ),
        tr("The two probabilities are swapped."): lambda H, p: risk_slope(H, 1 - p),
    },
)

check_best_score = Check(
    equations=("8.7",),
    claim=tr("H = ½ ln(P(+1|x)/P(−1|x)) minimises the exponential loss"),
    formula=best_score,
    cases=one_spot,
    route=tr("numerical minimisation"),
    reference=score_by_search,
    tolerance=1e-6,
    mistakes={
        tr("The factor ½ is missing."): lambda p: np.log(p / (1 - p)),
        tr("The odds are upside down."): lambda p: best_score(1 - p),
        tr("The logarithm is of the odds p/(1 − p), not of p."): lambda p: np.log(p) / 2,
    },
)


def _a_world(rng: np.random.Generator) -> Case:
    """A few values of x, and how likely each is to turn up with the label +1 and with −1."""
    plus, minus = rng.dirichlet(np.ones(2 * rng.integers(3, 7))).reshape(2, -1)
    return {"plus": plus, "minus": minus, "p": plus / (plus + minus)}


def _classifier_of_least_error(plus: Floats, minus: Floats) -> Ints:
    every = np.array(list(product([-1, 1], repeat=len(plus))))
    return every[((every == -1) @ plus + (every == 1) @ minus).argmin()]


check_bayes_rule = Check(
    equations=("8.8",),
    claim=tr("The sign of the best score is the classifier of least error"),
    formula=best_score,
    cases=_a_world,
    measure=lambda H: np.sign(H),
    compared=tr("the sign of each score"),
    route=tr("trying every classifier of a few points"),
    reference=_classifier_of_least_error,
    mistakes={
        tr("The odds are upside down."): lambda p: best_score(1 - p),
        tr("Without the logarithm the score is never negative."): lambda p: p / (1 - p) / 2,
    },
)

check_step_loss = Check(
    equations=("8.9",),
    claim=tr("The loss of αh is exp(−α)(1 − ε) + exp(α) ε"),
    formula=normaliser,
    cases=a_round,
    route=tr("adding up the rows' losses"),
    reference=lambda D, f, h, alpha: loss_of(D, f, alpha * h),
    mistakes={
        tr("It is the wrong rows, of weight ε, that cost exp(α)."): lambda e, a: normaliser(
            1 - e, a
        ),
        tr("The right rows cost something too."): lambda e, a: e * np.exp(a),
    },
)

check_step_slope = Check(
    equations=("8.10",),
    claim=tr("Its slope in α is −exp(−α)(1 − ε) + exp(α) ε"),
    formula=step_slope,
    cases=a_round,
    route=tr("finite differences"),
    reference=lambda D, f, h, alpha: slope(lambda a: loss_of(D, f, a * h), alpha),
    tolerance=1e-6,
    mistakes={tr("The derivative of exp(−α) is −exp(−α)."): normaliser},
)


def a_later_round(rng: np.random.Generator) -> Case:
    """Rows X with labels f, the scores H that earlier rounds left, and some candidates h."""
    m, d, n_candidates = rng.integers([6, 1, 4], [11, 4, 8])
    prior, H = rng.dirichlet(np.full(m, 5)), rng.normal(size=m)
    f = rng.permutation(m) % 2 * 2 - 1
    numbers = rng.choice(2**m, size=(n_candidates, 1), replace=False)
    candidates = (numbers >> np.arange(m) & 1) * 2 - 1  # their binary digits, so no two are alike
    rows = {"X": rng.random((m, d)), "f": f, "prior": prior, "H": H, "margins": f * H}
    return rows | {"weights": prior * np.exp(-f * H), "h": candidates, "alpha": rng.uniform(0.1, 2)}


def _losses_after(prior: Floats, f: Ints, H: Floats, h: Ints, alpha: float) -> Floats:
    return np.array([loss_of(prior, f, H + alpha * candidate) for candidate in h])


check_taylor_step = Check(
    equations=("8.12", "8.13"),
    claim=tr("The second-order loss ranks learners as the true loss does"),
    formula=taylor_loss,
    cases=a_later_round,
    n_cases=100,
    measure=lambda losses: np.argsort(losses),
    compared=tr("the order of the learners, best first"),
    route=tr("sorting the learners by their true loss"),
    reference=lambda prior, f, H, h: np.argsort(_losses_after(prior, f, H, h, 1)),
    mistakes={
        tr("The first-order term is −f h."): lambda weights, f, h: (1.5 + f * h) @ weights,
        tr("The loss so far weighs the rows."): lambda weights, f, h: (1.5 - f * h).mean(axis=1),
    },
)

check_exact_step = Check(
    claim=tr("exp(−α f h) = cosh α − f h sinh α gives the loss exactly"),
    formula=exact_loss,
    cases=a_later_round,
    n_cases=100,
    route=tr("adding αh to the scores"),
    reference=_losses_after,
    mistakes={
        tr("That is the Taylor series, which ranks learners rightly but is no equality."): (
            lambda weights, f, h, a: (1 - a * f * h + a**2 / 2) @ weights
        ),
        tr("The sign of sinh is flipped."): lambda weights, f, h, a: exact_loss(weights, f, h, -a),
    },
)


def _loss_with_trained_stump(
    D: Floats, X: Floats, f: Ints, prior: Floats, H: Floats, alpha: float
) -> float:
    return loss_of(prior, f, H + alpha * DecisionStump().fit(X, f, D).predict(X))


def _least_loss_of_any_stump(X: Floats, f: Ints, prior: Floats, H: Floats, alpha: float) -> float:
    stumps = [np.where(x > cut, side, -side) for x in X.T for cut in x for side in (-1, 1)]
    return float(_losses_after(prior, f, H, np.array(stumps), alpha).min())


check_best_learner = Check(
    equations=("8.14", "8.15", "8.16", "8.17", "8.18"),
    claim=tr("The stump of least error under D ∝ exp(−f H) lowers the loss most"),
    formula=distribution_from,
    cases=a_later_round,
    n_cases=60,
    measure=_loss_with_trained_stump,
    compared=tr("the loss after a stump is trained on the weights"),
    route=tr("adding every possible stump in turn"),
    reference=_least_loss_of_any_stump,
    mistakes={
        tr("Rows with a small margin must weigh more, not less."): (
            lambda prior, margins: prior * np.exp(margins)
        ),
        tr("The weights depend on the size of the margin, not only on its sign."): (
            lambda prior, margins: prior * np.exp(-np.sign(margins))
        ),
    },
)


def _an_update(rng: np.random.Generator) -> Case:
    """A round with its own α, and a prior and scores H that would have led to its weights."""
    case = a_round(rng)
    H = rng.normal(size=len(case["f"]))
    prior = case["D"] * np.exp(case["f"] * H)
    return case | {"alpha": learner_weight(case["error"]), "H": H, "prior": prior / prior.sum()}


def _shares_of_new_loss(prior: Floats, f: Ints, H: Floats, h: Ints, alpha: float) -> Floats:
    alone = np.array([loss_of(one_row, f, H + alpha * h) for one_row in np.diag(prior)])
    return alone / loss_of(prior, f, H + alpha * h)


check_weight_update = Check(
    equations=("8.19",),
    claim=tr("D exp(−α f h)/Z is the next round's distribution"),
    formula=next_distribution,
    cases=_an_update,
    n_cases=100,
    route=tr("taking each row's share of the new ensemble's loss"),
    reference=_shares_of_new_loss,
    mistakes={
        tr("Divide by the sum of the new weights, Z."): lambda D, f, h, a: D * np.exp(-a * f * h),
        tr("The sign is flipped: wrong rows must gain weight."): (
            lambda D, f, h, a: next_distribution(D, f, h, -a)
        ),
        tr("If only the wrong rows change, their factor must be exp(2α)."): (
            lambda D, f, h, a: next_distribution(D, f, h, a / 2)
        ),
        tr("The exponent holds ε. It needs the learner's weight α."): (
            lambda D, f, h, a: next_distribution(D, f, h, D[f != h].sum())
        ),
        tr("The exponent needs both f and h."): lambda D, f, h, a: next_distribution(
            D, 1 + 0 * f, h, a
        ),
        tr("Multiply the old weights; do not start again from equal ones."): (
            lambda D, f, h, a: next_distribution(np.ones(len(D)), f, h, a)
        ),
        tr("Z is the sum of the whole numerators. Multiply by D before you add up."): (
            lambda D, f, h, a: D * np.exp(-a * f * h) / np.exp(-a * f * h).sum()
        ),
        tr("α is missing from the exponent."): lambda D, f, h, a: next_distribution(D, f, h, 1),
        tr("The sample weights are returned unchanged. Return the new ones."): (
            lambda D, f, h, a: D
        ),
    },
)

check_normaliser = Check(
    claim=tr("With the best α, Z = 2√(ε(1 − ε))"),
    formula=least_normaliser,
    cases=a_round,
    route=tr("searching for the least loss"),
    reference=lambda D, f, h: loss_of(D, f, best_step(D, f, h) * h),
    mistakes={
        tr("The right rows and the wrong rows each give one root."): lambda e: np.sqrt(e * (1 - e)),
        tr("The square root is missing."): lambda e: 2 * e * (1 - e),
    },
)


def _step_that_levels(D: Floats, f: Ints, h: Ints) -> float:
    return minimise(lambda a: abs(next_distribution(D, f, h, a)[h != f].sum() - 1 / 2), -8, 8)


check_half_error = Check(
    claim=tr("α = ½ ln((1 − ε)/ε) leaves the last learner with an error of exactly ½"),
    formula=learner_weight,
    cases=a_round,
    n_cases=100,
    route=tr("searching for the α that does so"),
    reference=_step_that_levels,
    tolerance=1e-6,
    mistakes={tr("The factor ½ is missing."): lambda e: np.log((1 - e) / e)},
)


def a_run(rng: np.random.Generator) -> Case:
    """Some rounds of AdaBoost on random labels: the rounds' errors, and f H after each round."""
    m, T = rng.integers([16, 2], [25, 9]).tolist()
    X, f = rng.random((m, 2)), rng.permutation(m) % 2 * 2 - 1
    model = AdaBoostClassifier(n_estimators=T).fit(X, f)
    margins = f * np.array(list(model.staged_decision_function(X)))
    return {"errors": model.estimator_errors_, "margins": margins, "model": model, "X": X, "f": f}


def _staged_loss(margins: Floats) -> Floats:
    return np.exp(-margins).mean(axis=1)


check_loss_product = Check(
    claim=tr("The exponential loss after t rounds is Z₁Z₂…Zₜ"),
    formula=error_bound,
    cases=a_run,
    n_cases=30,
    route=tr("scoring the ensemble on its training rows"),
    reference=_staged_loss,
    mistakes={tr("Multiply the factors of all the rounds so far."): least_normaliser},
)

check_error_bound = Check(
    claim=tr("Z₁Z₂…Zₜ is at least the training error"),
    formula=error_bound,
    cases=a_run,
    n_cases=30,
    route=tr("scoring the ensemble on its training rows"),
    reference=_staged_loss,
    bounded=(tr("the training error"), lambda margins: np.mean(margins <= 0, axis=1)),
    mistakes={
        tr("Each Z has a factor 2."): lambda e: np.cumprod(np.sqrt(e * (1 - e))),
        tr("Multiply the normalisers, not the errors."): lambda e: np.cumprod(e),
    },
)


def _least_ceiling(error: float) -> float:
    """By Hoeffding's lemma, a round's Z is at most exp(α²/2 − α E[f h]), whatever α is."""

    def ceiling(alpha: float) -> float:
        return float(np.exp(alpha**2 / 2 - alpha * (1 - 2 * error)))

    return ceiling(minimise(ceiling))


check_edge_bound = Check(
    claim=tr("exp(−2 Σ γ²) is at least the exponential loss"),
    formula=edge_bound,
    cases=a_run,
    n_cases=30,
    route=tr("minimising each round's bound from Hoeffding's lemma"),
    reference=lambda errors: np.cumprod([_least_ceiling(error) for error in errors]),
    bounded=(tr("the exponential loss"), _staged_loss),
    mistakes={
        tr("The square root halves the 4 in the exponent."): lambda e: edge_bound(e) ** 2,
        tr("The edge γ is ½ − ε, not ε."): lambda e: edge_bound(1 / 2 - e),
        tr("The factor 2 is missing from the exponent."): lambda e: np.sqrt(edge_bound(e)),
        tr("That is Z₁Z₂…Zₜ, the tighter bound from which this one follows."): error_bound,
    },
)
