"""Comparing two results, and showing them."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Floats
from ensemble_lib.base.words import tr


def as_result(value: Any) -> Array:
    """An array. Numbers of any type, such as fractions, become numpy's."""
    array = np.asarray(value)
    if array.dtype == object and all(isinstance(entry, Real) for entry in array.flat):
        return array.astype(float)
    return array


def gaps(got: Array, expected: Array) -> Floats:
    """How far apart each pair of entries is, in proportion to an expected value that exceeds 1."""
    if got.shape != expected.shape:
        return np.array(np.inf)
    if not _numeric(got, expected):
        return np.where(got.astype(object) == expected.astype(object), 0, np.inf)
    got, expected = got.astype(float), expected.astype(float)
    with np.errstate(all="ignore"):
        apart = abs(got - expected) / np.maximum(1, abs(expected))
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    return np.where(same, 0, np.where(np.isnan(apart), np.inf, apart))


def gap(got: Array, expected: Array) -> float:
    """The largest of those gaps."""
    return float(gaps(got, expected).max(initial=0))


def pattern(got: Sequence[Array], expected: Sequence[Array]) -> str:
    """A hint from the way in which wrong results differ from the right ones, over all cases."""
    pairs = list(zip(got, expected, strict=True))

    def always(change: Callable[[Array], Array]) -> bool:
        return all(gap(one, change(right)) < 1e-7 for one, right in pairs)

    if always(np.transpose) and not always(np.asarray):
        return tr("Rows and columns are swapped.")
    for one, right in pairs:
        if one.shape != right.shape:
            return tr("The result has shape {}, where {} is expected.", one.shape, right.shape)
    if not _numeric(*got, *expected):
        return ""
    if all(np.isin(right, (-1, 1)).all() for right in expected):
        if all(np.isin(one, (0, 1)).all() for one in got) and not always(np.abs):
            return tr("These are 1 and 0, or True and False. The labels are +1 and −1.")
    elif always(np.trunc) and not always(np.asarray):
        return tr("The fractions are dropped, as by // or in an array of integers.")
    if factor := _common_factor(got, expected):
        return tr("Every result is {:.3g} times what it should be.", factor)
    return ""


def _common_factor(these: Sequence[Array], those: Sequence[Array]) -> float | None:
    """The number, other than 0 and 1, by which all of these results are multiples of those."""
    mine, other = (np.concatenate([1.0 * a.ravel() for a in side]) for side in (these, those))
    sizeable = np.isfinite(other) & (abs(other) > 1e-3)
    ratios = mine[sizeable] / other[sizeable]
    if len(ratios) < 3 or not np.isfinite(ratios).all():
        return None
    factor = float(np.median(ratios))
    telling = np.ptp(ratios) < 1e-3 * abs(factor) and abs(factor - 1) > 1e-2
    return factor if telling else None


def short(value: Any) -> str:
    """A value on one line."""
    if not isinstance(value, np.ndarray | np.generic | float):
        return repr(value)
    formats: Any = {"float_kind": "{:.6g}".format if np.ndim(value) == 0 else "{:.4g}".format}
    text = np.array2string(np.asarray(value), threshold=12, separator=", ", formatter=formats)
    return " ".join(text.split())


def _numeric(*results: Array) -> bool:
    return all(result.dtype.kind in "biuf" for result in results)
