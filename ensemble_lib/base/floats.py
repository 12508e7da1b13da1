"""What a float can hold: conversion that loses nothing, and sizes that arithmetic can bear."""

from numbers import Real

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats
from ensemble_lib.base.errors import InputError

WHOLE = 2.0**53  #: above this, floats cannot hold every whole number
LARGEST = 1e303  #: the differences and sums of numbers up to this are still floats
SQUARABLE = 1e140  #: the same for the squares of numbers from 1 / SQUARABLE to this


def as_array(values: Data) -> Array:
    """An array in which every value is as it was given. A masked value becomes None."""
    if np.ma.isMaskedArray(values) and values.mask.any():
        return np.where(values.mask, np.array(None), values.data.astype(object))
    try:
        array = np.asarray(values)
        if isinstance(values, np.ndarray):
            return array
        if array.dtype.kind == "f" and (abs(array.astype(float, copy=False)) >= WHOLE).any():
            raise ValueError  # whole numbers may have been rounded
        if array.dtype.kind in "US" and not hasattr(values, "__array__"):
            raise ValueError  # numbers may have been turned into text
    except ValueError:
        return _as_objects(values)
    return array


def to_floats(cells: Array, name: str) -> Floats:
    """Numbers as floats. Those that differ in one column must still differ afterwards."""
    try:
        numbers = cells.astype(float, copy=False)
    except OverflowError:
        raise InputError("{} holds a number too large for a float. Rescale it.", name) from None
    if cells.dtype.kind != "f" and (large := abs(numbers) >= WHOLE).any():
        columns = (np.reshape(one, (len(np.atleast_1d(one)), -1)).T for one in (cells, large))
        for column, chosen in zip(*columns, strict=True):
            if len(set(column[chosen].astype(float))) < len(set(column[chosen])):
                raise InputError(
                    "{} holds whole numbers near {:.3g} that are too close for floats to tell "
                    "apart. Subtract the smallest from all of them.",
                    name,
                    float(column[chosen][0]),
                )
    return numbers


def finite_floats(values: Data, name: str) -> Floats | None:
    """One number, or lists of them, as floats; None unless there are some and all are finite."""
    cells = as_array(values)
    kinds = set(map(type, cells.flat)) if cells.dtype == object else {cells.dtype.type}
    if np.timedelta64 in kinds or not all(issubclass(kind, Real | np.bool_) for kind in kinds):
        return None
    numbers = to_floats(cells, name)
    return numbers if numbers.size and np.isfinite(numbers).all() else None


def magnitude(numbers: Floats, axis: int | None = None) -> Floats:
    """A power of two near the largest size. Dividing by it is exact, and makes squares safe."""
    return np.ldexp(0.5, np.frexp(abs(numbers).max(axis=axis))[1])


def check_summable(numbers: Floats, name: str) -> Floats:
    """Refuse numbers so large that their sums would be infinite."""
    if (largest := abs(numbers).max(initial=0)) > LARGEST:
        raise InputError(
            "{} holds a number of size {:.3g}, too large to add. Rescale it.", name, largest
        )
    return numbers


def check_squarable(differences: Floats, name: str) -> Floats:
    """Refuse differences whose squares would be infinite, or would all be rounded to 0."""
    largest = abs(differences).max()
    if largest and not 1 / SQUARABLE <= largest <= SQUARABLE:
        raise InputError(
            "The values of {} differ by about {:.3g}, and a float cannot hold squared errors "
            "of that size. Rescale them.",
            name,
            largest,
        )
    return differences


def _as_objects(values: Data) -> Array:
    try:
        return np.array(values.astype(object) if hasattr(values, "astype") else values, object)
    except ValueError:  # tables of different shapes
        return np.fromiter(values, dtype=object)
