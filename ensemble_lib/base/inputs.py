"""Turn what a caller hands in into arrays, or say what is wrong with it."""

from collections.abc import Collection, Hashable, Mapping, Set
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import LARGEST, WHOLE, as_array, check_summable, magnitude, to_floats
from ensemble_lib.base.streams import stream
from ensemble_lib.base.words import tr

Option = TypeVar("Option")
HEAVY = 2.0**100  # weights up to this size, and down to its inverse, are used as they are


def as_table(X: Data, categorical: Collection[int] | None = None) -> Array:
    """X as rows and columns: floats, or objects if any column is text. An empty cell is NaN.

    Numbers in the `categorical` columns name categories, and become text. If None, these are the
    columns of pandas' type `category`.
    """
    if hasattr(X, "toarray"):
        raise InputError("X is a sparse matrix. Pass X.toarray() instead.")
    declared = category_columns(X)
    categorical = declared if categorical is None else categorical
    table = as_array(X.astype(object) if declared else X)
    if table.ndim == 1:
        if table.dtype == object and any(np.ndim(cell) for cell in table):
            raise InputError("The rows of X differ in length. Give each the same columns.")
        table = table[:, None]
    if table.ndim != 2:
        raise InputError("X must be a table of rows and columns, not {}-dimensional.", table.ndim)
    if not table.size:
        raise InputError(tr("X has no rows.") if not len(table) else tr("X has no columns."))
    if declared or categorical:
        table = table.astype(object)
        for j, cells in enumerate(table.T):
            if j in categorical or (j in declared and not all(map(_is_number, cells))):
                cells[:] = [_category(cell) for cell in cells]
    if table.dtype.kind in "biuf":
        return _finite(np.ascontiguousarray(to_floats(table, "X")), "X")
    names = column_names(X) or range(table.shape[1])
    columns = [_as_column(cells, name) for cells, name in zip(table.T, names, strict=True)]
    return np.column_stack(columns)


def category_columns(X: Data) -> tuple[int, ...]:
    """The positions of the columns that have pandas' type `category`."""
    types = getattr(X, "dtypes", []) if hasattr(X, "columns") else [getattr(X, "dtype", None)]
    return tuple(j for j, kind in enumerate(types) if getattr(kind, "name", "") == "category")


def as_numbers(table: Array, learner: object) -> Floats:
    """The table for a learner that does arithmetic on it, and so needs a number in every cell."""
    name = type(learner).__name__
    if table.dtype == object:
        raise InputError(
            "{} needs a number in every cell, and X has a text column or a column of "
            "categories. Leave that column out, or use trees, which take both.",
            name,
        )
    if np.isnan(table).any():
        raise InputError(
            "{} needs a number in every cell, and X has an empty cell (NaN). "
            "Fill it in, or use trees, which take empty cells.",
            name,
        )
    return check_summable(table, "X")


def column_names(X: Data) -> list[object] | None:
    """The names of a DataFrame's columns, and None for any other table."""
    return list(X.columns) if hasattr(X, "columns") else None


def as_targets(y: Data, n_rows: int, name: str = "y") -> Array:
    """y as one value a row, each of the type that it was given in."""
    if y is None:
        raise InputError("{} is None. Pass a label or a value for each row.", name)
    if isinstance(y, Mapping | Set):
        raise InputError("{} must be a list or an array, with its values in the rows' order.", name)
    if hasattr(y, "__array__"):
        targets = as_array(y) if np.ma.isMaskedArray(y) else np.asarray(y)
    else:
        y = list(y) if isinstance(y, Collection) else [y]
        kinds = set(map(type, y))
        plain = len(kinds) == 1 or all(issubclass(kind, Real) for kind in kinds)
        whole = not plain or kinds == {tuple}  # numpy would make text or columns of these
        if kinds in ({list}, {np.ndarray}) and len(set(map(np.size, y))) > 1:
            raise InputError(
                "{} must hold one value for each row, not lists of different lengths.", name
            )
        targets = np.fromiter(y, dtype=object) if whole else np.array(y)
        if targets.dtype.kind == "f" and int in kinds and (abs(targets) >= WHOLE).any():
            targets = np.fromiter(y, dtype=object)  # whole numbers may have been rounded
    if targets.ndim == 2 and targets.shape[1] == 1:
        targets = targets[:, 0]
    if targets.ndim != 1:
        raise InputError(
            "{} must hold one value for each row, but its shape is {}.", name, targets.shape
        )
    if len(targets) != n_rows:
        raise InputError(
            "There are {n_rows} rows, and {name} has {count}. Their lengths must agree.",
            n_rows=n_rows,
            name=name,
            count=len(targets),
        )
    empty = targets != targets if targets.dtype != object else list(map(_is_empty, targets))
    if np.any(empty):
        raise InputError(
            "{} is empty (NaN) in row {}. Fill it in or drop the row.", name, np.argmax(empty)
        )
    if targets.dtype == object and not all(isinstance(one, Hashable) for one in targets):
        raise InputError("{} must hold one value for each row, and not a list in any row.", name)
    if targets.dtype == object:
        _finite(np.array([one if isinstance(one, float) else 0 for one in targets]), name)
    return _finite(targets, name) if targets.dtype.kind == "f" else targets


def as_values(y: Data, n_rows: int) -> Floats:
    """y as the numbers that a regressor learns."""
    targets = as_targets(y, n_rows)
    try:
        values = to_floats(_real(targets), "y")
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError("A regressor needs numbers in y. For labels, use a classifier.") from None
    return check_summable(as_targets(values, n_rows).copy(), "y")  # text may have spelt NaN


def as_weights(weights: Data, count: int, name: str = "sample_weight") -> Floats:
    """A copy of `count` usable weights; all 1 if none are given.

    Weights of an extreme size are scaled, all alike, until their sums and products are safe.
    """
    if weights is None:
        return np.ones(count)
    try:
        checked = _real(as_array(weights)).astype(float)
    except (TypeError, ValueError, OverflowError):
        raise InputError(
            "{} must be a list of {} numbers that floats can hold.", name, count
        ) from None
    if checked.shape != (count,):
        raise InputError(
            "{name} must have length {count}, but its shape is {shape}.",
            name=name,
            count=count,
            shape=checked.shape,
        )
    if not np.isfinite(checked).all():
        raise InputError("{} holds NaN or inf. Every weight must be a finite number.", name)
    if (checked < 0).any():
        raise InputError("{} holds a negative weight. Weights must be 0 or more.", name)
    if not checked.any():
        raise InputError("Every weight in {} is zero. At least one must be positive.", name)
    size = magnitude(checked)
    return checked if 1 / HEAVY <= size <= HEAVY else checked / size * size.clip(1 / HEAVY, HEAVY)


def as_shares(weights: Data, count: int, name: str = "sample_weight") -> Floats:
    """The weights, scaled to sum to 1."""
    checked = as_weights(weights, count, name)
    return checked / checked.sum()


def as_generator(random_state: Seed) -> np.random.Generator:
    """The random stream of a seed. A generator is its own, and None gives a fresh one."""
    try:
        if isinstance(random_state, int):
            return stream(random_state)
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise InputError(
            "random_state must be a whole number, 0 or more, or None, not {!r}.", random_state
        ) from None


def check_size(name: str, value: object) -> float:
    """A setting that must be a finite number, and not negative."""
    if not isinstance(value, Real) or value < 0 or not value <= LARGEST:
        raise InputError("{} must be a finite number, 0 or more, not {!r}.", name, value)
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
            "Labels such as {!r} are being compared with labels such as {!r}. "
            "Text never equals a number, so write both in the same way.",
            said,
            true,
        )


def check_count(name: str, value: object, least: int = 1, most: int = 2**63 - 1) -> int:
    """A setting that must be a whole number."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(
            "{name} must be a whole number, {least} or more, not {value!r}.",
            name=name,
            least=least,
            value=value,
        )
    if int(value) > most:
        raise InputError("{} must be at most {:,}.", name, most)
    return int(value)


def check_option(name: str, value: Option, options: Collection[object]) -> Option:
    """A setting that must be one of a few."""
    if value not in list(options):
        known = ", ".join(map(repr, options))
        raise InputError(
            "{name} must be one of {known}, not {value!r}.", name=name, known=known, value=value
        )
    return value


def _as_column(cells: Array, name: object) -> Array:
    if cells.dtype.kind == "U":  # np.array() makes text of the numbers in mixed rows
        try:
            numbers = to_floats(np.where(cells == "", "nan", cells), "X")
        except ValueError:
            cells = cells.astype(object)
        else:
            return _finite(numbers, "X")
    if cells.dtype != object:
        raise InputError("X holds {} values. Each cell must be a number or text.", cells.dtype)
    if set(map(type, cells)) <= {float, int}:
        return _finite(to_floats(cells, "X"), "X")
    cells = np.where([_is_empty(cell) for cell in cells], np.nan, cells)
    filled = cells[cells == cells]
    others = [cell for cell in filled if not _is_number(cell)]
    if not others:
        return _finite(to_floats(cells, "X"), "X")
    if len(others) < len(filled) or not all(isinstance(cell, str) for cell in others):
        raise InputError(
            "Column {!r} of X holds {!r}, but a column must be all numbers or all text. "
            "Write an empty cell as None or NaN.",
            name,
            others[0],
        )
    return cells


def _category(cell: Any) -> str | None:
    """A category's name. 1 and 1.0 are one category, since an empty cell makes floats of all."""
    if _is_empty(cell):
        return None
    return str(int(cell) if _is_number(cell) and abs(cell) < np.inf and not cell % 1 else cell)


def _real(cells: Array) -> Array:
    if cells.dtype.kind in "mMc":
        raise TypeError("Dates, durations and complex numbers would be recast in silence.")
    return cells


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real | np.bool_)


def _is_empty(cell: object) -> bool:
    if isinstance(cell, str):
        return not cell
    return cell is None or type(cell).__name__ == "NAType" or bool(np.any(cell != cell))


def _finite(numbers: Floats, name: str) -> Floats:
    if np.isinf(numbers).any():
        row = np.argwhere(np.isinf(numbers))[0, 0]
        raise InputError("{} holds an infinite value (inf) in row {}. Replace it.", name, row)
    return numbers
