"""Change columns of a table that a model is asked about, and leave it in the form that it had."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Data
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import as_array
from ensemble_lib.base.inputs import as_table, check_count, column_names


def as_given(X: Data) -> Data:
    """A DataFrame as it is, since a model may pick its columns by name. Else an array."""
    return X if hasattr(X, "isetitem") and X.size else as_table(X)


def place_of(column: int | str, table: Data) -> int:
    """The place of a column that is given by its place or by its name."""
    if not isinstance(column, str):
        return check_count("column", column, 0, table.shape[1] - 1)
    if (names := column_names(table) or []).count(column) != 1:
        raise InputError(
            "X must be a DataFrame with one column named {!r}, but its names are {}.", column, names
        )
    return names.index(column)


def as_row(x: Data, table: Data) -> Array:
    """The cells of one row, in the order of the table's columns. Names are matched."""
    x = x._asdict() if hasattr(x, "_asdict") else x  # a named tuple, as from `itertuples`
    cells, d = as_array(list(x.values()) if isinstance(x, Mapping) else x), table.shape[1]
    places: list[object] = [*range(d)]  # the names that pandas gives to columns that have none
    given, names = list(x.keys()) if hasattr(x, "keys") else None, column_names(table) or places
    if given is None or given == names or (given == places and set(names) != set(places)):
        order = [*range(d)]
    elif len(given) == d == len(set(given) & set(names)):
        order = [given.index(name) for name in names]
    else:
        raise InputError(
            "x has the columns {}, and X has {}. Give both the same names, or give x none.",
            given,
            names,
        )
    if cells.size != d or cells.squeeze().ndim > 1:
        raise InputError(
            "x must be one row of {} cells, as in X, but its shape is {}.", d, cells.shape
        )
    return cells.ravel()[order]


def filled(table: Data, j: int, cell: Any) -> Data:
    """Column j, with this cell in every row."""
    if isinstance(table, np.ndarray):
        return as_table([cell])[0].repeat(len(table))
    try:
        return table.iloc[:, j].mask(np.ones(len(table), dtype=bool), cell).array
    except TypeError:
        raise InputError(
            "Column {!r} of X has the type {}, which cannot hold {}.",
            table.columns[j],
            table.dtypes.iloc[j],
            cell,
        ) from None


def with_columns(table: Data, columns: Mapping[int, Data]) -> Data:
    """A copy of the table, with these columns in their places."""
    if isinstance(table, np.ndarray):
        return np.column_stack([columns.get(j, own) for j, own in enumerate(table.T)])
    changed = table.copy()
    for j, cells in columns.items():
        changed.isetitem(j, cells)
    return changed
