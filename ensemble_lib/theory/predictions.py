"""Check a table of several models' predictions: one line for each model, one entry for each row."""

import numpy as np

from ensemble_lib.base.arguments import NUMBERS, by_member
from ensemble_lib.base.arrays import Array, Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import as_array, check_squarable, check_summable
from ensemble_lib.base.inputs import as_targets, check_comparable
from ensemble_lib.base.words import listed


def as_predictions(predictions: Data, truth: Data = None, weights: Data = None) -> Array:
    """The predictions as model × row. A flat list is several models' answers for a single row.

    A dict holds one model a key. A DataFrame is read if the length of `truth` or of `weights`
    shows whether its models are its rows or its columns.
    """
    truth = None if truth is None else as_array(truth)
    n_rows = 0 if truth is None else truth.size
    given = by_member(predictions, "predictions", weights, n_rows)
    lines = list(map(as_array, given)) if np.iterable(given) and not isinstance(given, str) else []
    if not lines or not lines[0].size:
        raise InputError("There are no predictions. Give a list of them for each model.")
    if len({line.squeeze().shape for line in lines}) > 1:
        raise InputError("The models' predictions differ in length. Each must cover the same rows.")
    if truth is not None and truth.squeeze().shape != lines[0].squeeze().shape:
        raise InputError(
            "Each model has {count} predictions, but truth has {n_rows} values in the shape "
            "{shape}. Give one list for each member, with one entry for each row.",
            count=lines[0].size,
            n_rows=n_rows,
            shape=truth.shape,
        )
    alike = len({line.dtype.kind for line in lines}) == 1  # else numpy would recast some
    return np.array([line.ravel() for line in lines], dtype=None if alike else object)


def as_predicted_labels(predictions: Data, truth: Data = None) -> tuple[Array, Array | None]:
    """The predictions and, if they are given, the true labels, checked to be comparable."""
    table = as_predictions(predictions, truth)
    for line in table:
        as_targets(line, len(line), "predictions")
        check_comparable(line, table[0])
    if truth is None:
        return table, None
    labels = as_targets(as_array(truth).ravel(), table.shape[1], "truth")
    check_comparable(table, labels)
    return table, labels


def as_predicted_values(
    predictions: Data, truth: Data, weights: Data = None
) -> tuple[Floats, Floats]:
    """The predictions and the truth, both measured from the first model's predictions.

    Squared differences are the same from any origin, and from this one an offset costs no digits.
    """
    if truth is None:
        raise InputError("truth is None. Squared error needs the true value of each row.")
    table = as_predictions(predictions, truth, weights)
    h, f = _values(table, "predictions"), _values(as_array(truth).ravel(), "truth")
    offsets = check_squarable(np.vstack([h, f]) - h[0], listed(["predictions", "truth"]))
    return offsets[:-1], offsets[-1]


def as_spread(predictions: Data, name: str) -> Floats:
    """The predictions alone, in the shape that they have, measured from the first model's."""
    h = _values(np.atleast_1d(as_array(by_member(predictions, name))), name)
    return check_squarable(h - h[0], name)


def _values(cells: Array, name: str) -> Floats:
    if cells.dtype.kind in "OU" and any(isinstance(cell, str) for cell in cells.flat):
        raise InputError("Squared error needs numbers. For classes, use probabilities.")
    return check_summable(NUMBERS(cells.ravel(), name).reshape(cells.shape), name)
