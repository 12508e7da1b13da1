"""Check a table of several models' predictions: one line for each model, one entry for each row."""

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_comparable


def as_predictions(predictions: Data, truth: Data = None) -> Array:
    """The predictions as model × row. A flat list is several models' answers for a single row."""
    lines = [np.ravel(line) for line in predictions] if np.iterable(predictions) else []
    if not lines or not len(lines[0]):
        raise InputError("There are no predictions. Give a list of them for each model.")
    if len(set(map(len, lines))) > 1:
        raise InputError("The models' predictions differ in length. Each must cover the same rows.")
    if truth is not None and np.size(truth) != len(lines[0]):
        raise InputError(
            f"Each model has {len(lines[0])} predictions, but truth has {np.size(truth)} values. "
            "Give one list for each model, with one entry for each row."
        )
    return np.array(lines)


def as_predicted_labels(predictions: Data, truth: Data = None) -> Array:
    """The predictions as labels that can be compared with the true ones, if those are given."""
    table = as_predictions(predictions, truth)
    if truth is not None:
        check_comparable(table, np.ravel(truth))
    return table


def as_predicted_values(predictions: Data, truth: Data) -> tuple[Floats, Floats]:
    """The predictions and the truth as finite numbers."""
    table = as_predictions(predictions, truth)
    try:
        h, f = table.astype(float), np.ravel(truth).astype(float)
    except (TypeError, ValueError):
        raise InputError("Squared error needs numbers. For classes, use probabilities.") from None
    if not (np.isfinite(h).all() and np.isfinite(f).all()):
        raise InputError("The predictions or the truth hold NaN or inf. Leave those rows out.")
    return h, f
