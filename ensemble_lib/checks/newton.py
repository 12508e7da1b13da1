"""Checks of second-order boosting: the derivatives, the leaf value, the gain and the histograms."""

from functools import partial

import numpy as np

from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.base.labels import Labels
from ensemble_lib.base.words import tr
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.numerics import minimise, slope
from ensemble_lib.ensembles.newton_boosting import derivatives
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.engine import Bins
from ensemble_lib.learners.newton_tree import NewtonGrower, leaf_value, split_gain


def log_loss_derivatives(y: Ints, F: Floats) -> tuple[Floats, Floats]:
    """The library's `derivatives`, on plain arrays of labels (1 or 0) and scores."""
    rows = Rows(np.empty((len(y), 0)), y, np.ones(len(y)), Labels.of(np.arange(2)))
    g, h = derivatives(rows, F[:, None])
    return g[:, 0], h[:, 0]


def _scored_rows(rng: np.random.Generator) -> Case:
    m = rng.integers(3, 8)
    return {"y": rng.integers(2, size=m), "F": rng.normal(0, 2, m)}


def _by_nudging(y: Ints, F: Floats) -> Floats:
    def both(label: int, score: float) -> tuple[float, float]:
        def loss(at: float) -> float:
            p = 1 / (1 + np.exp(-at))
            return float(-np.log(p if label else 1 - p))

        return slope(loss, score), slope(partial(slope, loss, step=1e-3), score, 1e-3)

    return np.transpose([both(*row) for row in zip(y, F, strict=True)])


def _chance(F: Floats) -> Floats:
    return 1 / (1 + np.exp(-F))


check_derivatives = Check(
    claim=tr("The log loss has the derivatives g = p − y and h = p (1 − p)"),
    formula=log_loss_derivatives,
    cases=_scored_rows,
    n_cases=60,
    route=tr("finite differences"),
    reference=_by_nudging,
    tolerance=1e-5,
    mistakes={
        tr("y − p is the pseudo-residual. The gradient g is its negative."): (
            lambda y, F: (y - _chance(F), _chance(F) * _chance(-F))
        ),
        tr("Return g first, and h second."): lambda y, F: log_loss_derivatives(y, F)[::-1],
        tr("F is a score. Turn it into the probability p first."): lambda y, F: (
            F - y,
            F * (1 - F),
        ),
        tr("1 + exp(−F) needs brackets of its own."): (
            lambda y, F: (1 + np.exp(-F) - y, (1 + np.exp(-F)) * -np.exp(-F))
        ),
        tr("That p is the probability of class 0. Use exp(−F) in the denominator."): (
            lambda y, F: log_loss_derivatives(y, -F)
        ),
    },
)


def _objective(g: Floats, h: Floats, reg_lambda: float, w: float) -> float:
    """Row by row, with neither G nor H."""
    return float(
        sum(a * w + b * w * w / 2 for a, b in zip(g, h, strict=True)) + reg_lambda * w * w / 2
    )


def value_by_search(g: Floats, h: Floats, reg_lambda: float) -> float:
    """The best value for a leaf that holds these rows."""
    return minimise(partial(_objective, g, h, reg_lambda), -30, 30)


def _a_leaf(rng: np.random.Generator) -> Case:
    m = rng.integers(2, 7)
    g, h = rng.uniform(-1, 1, m), rng.uniform(0.05, 0.25, m)
    reg_lambda = rng.uniform(0.1, 3) * (rng.random() < 0.8)
    return {"g": g, "h": h, "G": g.sum(), "H": h.sum(), "reg_lambda": reg_lambda}


check_leaf_value = Check(
    claim=tr("A leaf's best value is −G/(H + λ)"),
    formula=leaf_value,
    written_as={"reg_lambda": "lam"},
    cases=_a_leaf,
    n_cases=60,
    route=tr("numerical minimisation"),
    reference=value_by_search,
    tolerance=1e-6,
    mistakes={
        tr("The minus sign is missing: the step goes against the gradient."): (
            lambda G, H, reg_lambda: G / (H + reg_lambda)
        ),
        tr("The penalty λ is missing from the denominator."): lambda G, H, reg_lambda: -G / H,
        tr("That is the least objective. Return the w that reaches it."): (
            lambda G, H, reg_lambda: -(G**2) / (H + reg_lambda) / 2
        ),
        tr("Put brackets round H + λ."): lambda G, H, reg_lambda: -G / H + reg_lambda,
    },
)


def _a_split(rng: np.random.Generator) -> Case:
    left, right = _a_leaf(rng), _a_leaf(rng)
    sums = {"G_L": left["G"], "H_L": left["H"], "G_R": right["G"], "H_R": right["H"]}
    return sums | {"left": left, "right": right, "reg_lambda": left["reg_lambda"]}


def _gain_by_search(left: Case, right: Case, reg_lambda: float) -> float:
    def least(*leaves: Case) -> float:
        g, h = (np.concatenate([leaf[name] for leaf in leaves]) for name in "gh")
        return _objective(g, h, reg_lambda, value_by_search(g, h, reg_lambda))

    return 2 * (least(left, right) - least(left) - least(right))


check_split_gain = Check(
    claim=tr("A split's gain is twice the fall in the least objective, before γ"),
    formula=split_gain,
    written_as={"reg_lambda": "lam"},
    cases=_a_split,
    n_cases=40,
    route=tr("numerical minimisation with one leaf and with two"),
    reference=_gain_by_search,
    mistakes={
        tr("That has the paper's ½. The program leaves it out, and so do we."): (
            lambda G_L, H_L, G_R, H_R, lam: split_gain(G_L, H_L, G_R, H_R, lam) / 2
        ),
        tr("Subtract the term of the leaf before the split."): (
            lambda G_L, H_L, G_R, H_R, lam: G_L**2 / (H_L + lam) + G_R**2 / (H_R + lam)
        ),
        tr("The leaf before the split is one leaf, so its denominator has λ only once."): (
            lambda G_L, H_L, G_R, H_R, lam: split_gain(G_L, H_L + lam, G_R, H_R + lam, 0)
        ),
        tr("G*2 doubles G. Its square is G**2."): lambda G_L, H_L, G_R, H_R, lam: (
            2 * (G_L / (H_L + lam) + G_R / (H_R + lam) - (G_L + G_R) / (H_L + H_R + lam))
        ),
        tr("In the last term, add G_L and G_R first, and then square their sum."): (
            lambda G_L, H_L, G_R, H_R, lam: (
                split_gain(G_L, H_L, G_R, H_R, lam) + 2 * G_L * G_R / (H_L + H_R + lam)
            )
        ),
        tr("Put brackets round each denominator."): lambda G_L, H_L, G_R, H_R, lam: (
            G_L**2 / H_L + lam + G_R**2 / H_R + lam - (G_L + G_R) ** 2 / H_L + H_R + lam
        ),
        tr("The penalty λ is missing from the denominators."): (
            lambda G_L, H_L, G_R, H_R, lam: split_gain(G_L, H_L, G_R, H_R, 0)
        ),
    },
)


def _a_binned_split(rng: np.random.Generator) -> Case:
    m, d, max_bin = rng.integers([12, 1, 2], [30, 4, 7])
    X, right = rng.random((m, d)), rng.permutation(m) < rng.integers(1, m)
    X[rng.random(X.shape) < 0.1] = np.nan
    g, h = rng.uniform(-1, 1, m), rng.uniform(0.05, 0.25, m)
    return {"X": X, "g": g, "h": h, "right": right, "max_bin": int(max_bin)}


def _by_subtraction(X: Floats, g: Floats, h: Floats, right: Bools, max_bin: int) -> Array:
    """The two children's histograms as a growing tree gets them: (g, h) × column × child × bin."""
    bins, gh, node = Bins(X, np.ones(len(X)), max_bin), g + 1j * h, right.astype(np.intp)
    rows, columns = np.arange(len(X)), np.arange(X.shape[1])
    parent = bins.root_histogram(gh, columns)
    totals = np.array([gh[~right].sum(), gh[right].sum()])
    grower = NewtonGrower(bins, 2, 1, 0, 0)
    children = grower.child_histograms(parent, totals, gh, rows, node, columns)
    return np.array([children.real, children.imag]).swapaxes(1, 2)


def _by_adding(X: Floats, g: Floats, h: Floats, right: Bools, max_bin: int) -> Floats:
    bins = Bins(X, np.ones(len(X)), max_bin)
    sums = np.zeros((2, X.shape[1], 2, bins.width))
    for (row, column), value in np.ndenumerate(X):
        place = -1 if np.isnan(value) else np.sum(bins.edges[column] < value)
        sums[:, column, int(right[row]), place] += g[row], h[row]
    return sums


check_histogram_subtraction = Check(
    claim=tr("One child's histogram is the parent's minus the other child's"),
    formula=_by_subtraction,
    cases=_a_binned_split,
    n_cases=30,
    route=tr("adding every row to its own child's bins"),
    reference=_by_adding,
    mistakes={
        tr("The two children have changed places."): (
            lambda X, g, h, right, max_bin: _by_subtraction(X, g, h, ~right, max_bin)
        ),
        tr("The second histogram counts the rows. It must add up their h."): (
            lambda X, g, h, right, max_bin: _by_subtraction(X, g, np.ones_like(h), right, max_bin)
        ),
    },
)
