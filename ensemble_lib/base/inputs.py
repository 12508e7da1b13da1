"""Turn what a caller hands in into arrays, or say what is wrong with it."""

from collections.abc import Collection
from numbers import Integral, Real

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Seed
from ensemble_lib.base.errors import InputError


def as_table(X: Data) -> Array:
    """X as rows and columns: floats, or objects if any column is text. An empty cell is NaN."""
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass X.toarray() instead.")
    table = np.asarray(X) if hasattr(X, "__array__") else np.array(X, dtype=object)
    if table.ndim == 1:
        if table.dtype == object and any(np.ndim(cell) for cell in table):
            raise InputError("The rows of X differ in length. Give each the same columns.")
        table = table[:, None]
    if table.ndim != 2:
        raise InputError(f"X must be a table of rows and columns, not {table.ndim}-dimensional.")
    if not table.size:
        raise InputError("X has no rows." if not len(table) else "X has no columns.")
    if table.dtype.kind in "biuf":
        return _finite(np.ascontiguousarray(table, dtype=float), "X")
    names = column_names(X) or range(table.shape[1])
    columns = [_as_column(cells, name) for cells, name in zip(table.T, names, strict=True)]
    return np.column_stack(columns)


def as_numbers(table: Array, learner: object) -> Floats:
    """The table for a learner that does arithmetic on it, and so needs a number in every cell."""
    if table.dtype == object or np.isnan(table).any():
        found = "a text column" if table.dtype == object else "an empty cell (NaN)"
        raise InputError(
            f"{type(learner).__name__} needs a number in every cell, and X has {found}. "
            "Leave that column out, or use trees, which take text and empty cells."
        )
    return table


def column_names(X: Data) -> list[object] | None:
    """The names of a DataFrame's columns, and None for any other table."""
    return list(X.columns) if hasattr(X, "columns") else None


def as_targets(y: Data, n_rows: int) -> Array:
    """y as one value a row, each of the type that it was given in."""
    if y is None:
        raise InputError("y is None. Pass the labels or values to learn, one for each row of X.")
    if hasattr(y, "__array__"):
        targets = np.asarray(y)
    else:
        y = list(y) if isinstance(y, Collection) else [y]
        kinds = set(map(type, y))
        plain = len(kinds) == 1 or all(issubclass(kind, Real) for kind in kinds)
        whole = not plain or kinds == {tuple}  # numpy would make text or columns of these
        if kinds == {list} and len(set(map(len, y))) > 1:
            raise InputError("y must hold one value for each row, not lists of different lengths.")
        targets = np.fromiter(y, dtype=object) if whole else np.array(y)
    if targets.ndim == 2 and targets.shape[1] == 1:
        targets = targets[:, 0]
    if targets.ndim != 1:
        raise InputError(f"y must hold one value for each row, but its shape is {targets.shape}.")
    if len(targets) != n_rows:
        raise InputError(f"X has {n_rows} rows and y has {len(targets)}. Their lengths must agree.")
    empty = np.isnan(targets) if targets.dtype.kind == "f" else np.zeros(n_rows, dtype=bool)
    if targets.dtype == object:
        empty = np.array([_is_empty(value) for value in targets])
    if empty.any():
        raise InputError(f"y is empty (NaN) in row {empty.argmax()}. Fill it in or drop the row.")
    return _finite(targets, "y") if targets.dtype.kind == "f" else targets


def as_values(y: Data, n_rows: int) -> Floats:
    """y as the numbers that a regressor learns."""
    targets = as_targets(y, n_rows)
    try:
        values = targets.astype(float)
    except (TypeError, ValueError):
        raise InputError("A regressor needs numbers in y. For labels, use a classifier.") from None
    return _finite(values, "y")


def as_weights(weights: Data, count: int, name: str = "sample_weight") -> Floats:
    """A copy of `count` usable weights; all 1 if none are given."""
    if weights is None:
        return np.ones(count)
    try:
        checked = np.array(np.asarray(weights), dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a list of {count} numbers.") from None
    if checked.shape != (count,):
        raise InputError(f"{name} must have length {count}, but its shape is {checked.shape}.")
    if not np.isfinite(checked).all():
        raise InputError(f"{name} holds NaN or inf. Every weight must be a finite number.")
    if (checked < 0).any():
        raise InputError(f"{name} holds a negative weight. Weights must be 0 or more.")
    if not checked.any():
        raise InputError(f"Every weight in {name} is zero. At least one must be positive.")
    return checked


def as_generator(random_state: Seed) -> np.random.Generator:
    """The random stream of a seed. A generator is its own, and None gives a fresh one."""
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise InputError(
            f"random_state must be a whole number, 0 or more, or None, not {random_state!r}."
        ) from None


def check_size(name: str, value: object) -> float:
    """A setting that must be a finite number, and not negative."""
    if not (isinstance(value, Real) and 0 <= float(value) < np.inf):
        raise InputError(f"{name} must be a finite number, 0 or more, not {value!r}.")
    return float(value)


def check_comparable(predicted: Array, truth: Array) -> None:
    """Refuse text on one side and numbers on the other, which would all count as mistakes."""

    def is_text(labels: Array) -> set[bool]:
        cells = labels.flat if labels.dtype == object else labels.flat[:1].tolist()
        return {isinstance(cell, str) for cell in cells if isinstance(cell, str | Real)}

    sides = is_text(predicted), is_text(truth)
    if sides in (({True}, {False}), ({False}, {True})):
        said, true = (labels.flat[:1].tolist()[0] for labels in (predicted, truth))
        raise InputError(
            f"The predictions are labels such as {said!r}, but the true ones are such as {true!r}. "
            "Text never equals a number, so write both in the same way."
        )


def check_count(name: str, value: object, least: int = 1) -> int:
    """A setting that must be a whole number."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def check_option(name: str, value: object, options: Collection[object]) -> None:
    """A setting that must be one of a few."""
    if value not in list(options):
        raise InputError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}.")


def _as_column(cells: Array, name: object) -> Array:
    if cells.dtype.kind == "U":  # np.array() makes text of the numbers in mixed rows
        try:
            return _finite(np.where(cells == "", "nan", cells).astype(float), "X")
        except ValueError:
            cells = cells.astype(object)
    if cells.dtype != object:
        raise InputError(f"X holds {cells.dtype} values. Each cell must be a number or text.")
    if set(map(type, cells)) <= {float, int}:
        return _finite(cells.astype(float), "X")
    cells = np.where([_is_empty(cell) for cell in cells], np.nan, cells)
    filled = cells[cells == cells]
    others = [cell for cell in filled if not isinstance(cell, Real | np.bool_)]
    if not others:
        return _finite(cells.astype(float), "X")
    if len(others) < len(filled) or not all(isinstance(cell, str) for cell in others):
        raise InputError(
            f"Column {name!r} of X holds {others[0]!r}, but a column must be all numbers or all "
            "text. Write an empty cell as None or NaN."
        )
    return cells


def _is_empty(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell
    return cell is None or type(cell).__name__ == "NAType" or bool(np.any(cell != cell))


def _finite(numbers: Floats, name: str) -> Floats:
    if np.isinf(numbers).any():
        row = np.argwhere(np.isinf(numbers))[0, 0]
        raise InputError(f"{name} holds an infinite value (inf) in row {row}. Replace it.")
    return numbers
