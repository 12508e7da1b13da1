"""Checks of what the meta-learner is shown, and of what it makes of it."""

import numpy as np

from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.ensembles.stacking import MultiResponseRegression, StackingRegressor
from ensemble_lib.learners.linear import LinearRegression


def _a_small_table(rng: np.random.Generator) -> Case:
    X = rng.normal(size=(int(rng.integers(6, 10)), 2))
    return {"X": X, "y": X @ [2, -1] + rng.normal(size=len(X))}


def _stacked_outputs(X: Floats, y: Floats) -> Floats:
    return StackingRegressor([LinearRegression()], cv=len(y)).fit(X, y).meta_features_[:, 0]


def _by_leverage(X: Floats, y: Floats) -> Floats:
    """Leaving a row out of a least-squares fit divides its residual by 1 − its leverage."""
    design = np.column_stack([X, np.ones(len(X))])
    hat = design @ np.linalg.pinv(design)
    return np.asarray(y - (y - hat @ y) / (1 - np.diag(hat)))


check_held_out_outputs = Check(
    claim="with one row in each fold, a linear member's output is that of the fit without the row",
    formula=_stacked_outputs,
    cases=_a_small_table,
    n_cases=15,
    route="the leave-one-out formula of least squares, which refits nothing",
    reference=_by_leverage,
    mistakes={
        "These are in-sample outputs: the member has seen each row.": (
            lambda X, y: LinearRegression().fit(X, y).predict(X)
        ),
    },
)


def _some_probabilities(rng: np.random.Generator) -> Case:
    """P[j, i, c] for 24 rows, 2 members and 3 classes, leaning towards the true class."""
    y = np.arange(24) % 3
    leaning = rng.random((24, 2, 3)) + rng.random((2, 1)) * np.eye(3)[y][:, None]
    return {"P": leaning / leaning.sum(axis=2, keepdims=True), "y": y}


def _response_weights(P: Floats, y: Ints) -> Floats:
    return MultiResponseRegression().fit(P.reshape(len(P), -1), y).coef_


def _by_descent(P: Floats, y: Ints) -> Floats:
    """Move one member's weights at a time to where the squared error is least."""
    said, left = P - P.mean(axis=0), np.eye(3)[y] - 1 / 3  # centred, so no intercept is needed
    w = np.zeros((3, 2))
    for i in [0, 1] * 100:
        step = (said[:, i] * left).sum(axis=0) / (said[:, i] ** 2).sum(axis=0)
        w[:, i] += step
        left = left - step * said[:, i]
    return w


check_response_weights = Check(
    claim="each class's weights minimise the squared error against its 0/1 indicator",
    formula=_response_weights,
    cases=_some_probabilities,
    n_cases=15,
    route="coordinate descent",
    reference=_by_descent,
    tolerance=1e-6,
    mistakes={
        "The intercept is missing. Add a column of ones, and drop its weight at the end.": (
            lambda P, y: [np.linalg.lstsq(P[:, :, c], y == c, rcond=None)[0] for c in range(3)]
        ),
        "The target must be 1 on the class's own rows and 0 elsewhere, not the label itself.": (
            lambda P, y: [LinearRegression().fit(P[:, :, c], y).coef_ for c in range(3)]
        ),
    },
)
