"""Check a formula's arguments outside it, so that its body is mathematics alone."""

import functools
import inspect
import reprlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import numpy as np

from ensemble_lib.base.arrays import Data, Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import as_array, finite_floats
from ensemble_lib.base.words import later

Formula = TypeVar("Formula", bound=Callable[..., Any])
#: Given an argument and its name, it returns the argument as a formula needs it, or refuses it.
Reader = Callable[[Data, str], Any]


@dataclass(frozen=True)
class Numbers:
    """A `Reader` of finite numbers from `low` to `high`."""

    refusal: str  #: a sentence, with places for the argument's {name} and the faulty {value}
    low: float = -np.inf
    high: float = np.inf
    ndim: tuple[int, ...] | None = None  #: the numbers of axes that are allowed; any if None

    def __call__(self, value: Data, name: str) -> Floats:
        numbers = finite_floats(value, name)
        if numbers is not None and (self.ndim is None or numbers.ndim in self.ndim):
            if self.low <= numbers.min() and numbers.max() <= self.high:
                return numbers[()]
            value = float(numbers.min() if numbers.min() < self.low else numbers.max())
        shown = reprlib.repr(np.asarray(value).tolist() if hasattr(value, "__array__") else value)
        raise InputError(self.refusal, name=name, value=shown)


NUMBER = Numbers(later("{name} must be one finite number, not {value}."), ndim=(0,))
NUMBERS = Numbers(
    later(
        "{name} must hold numbers: at least one, in lists of equal length, and no NaN or inf. "
        "It is {value}."
    )
)
SIZES = Numbers(later("{name} must hold finite numbers, none negative, not {value}."), low=0)
SIZE_LIST = Numbers(
    later("{name} must be a list of finite numbers, none negative, not {value}."), low=0, ndim=(1,)
)
SHARE = Numbers(later("{name} must be a number from 0 to 1, not {value}."), 0, 1, ndim=(0,))
SHARES = Numbers(later("{name} must hold numbers from 0 to 1, not {value}."), 0, 1)
SHARE_LIST = Numbers(
    later("{name} must be a list of numbers from 0 to 1, not {value}."), 0, 1, ndim=(1,)
)


def takes(undefined: bool = False, **readers: Reader) -> Callable[[Formula], Formula]:
    """Pass the named arguments through their readers, and refuse a result that is not finite.

    With `undefined`, the formula may answer NaN where it has no value.
    """

    def wrap(formula: Formula) -> Formula:
        signature = inspect.signature(formula)

        @functools.wraps(formula)
        def checked(*args: Any, **kwargs: Any) -> Any:
            given = signature.bind(*args, **kwargs).arguments
            read = {key: readers[key](given[key], key) for key in readers if key in given}
            try:
                with np.errstate(all="ignore"):
                    result = formula(**given | read)
            except InputError:
                raise
            except ValueError as error:  # every argument is sound, so their shapes are at fault
                shapes = {key: np.shape(value) for key, value in read.items()}
                raise InputError("The lengths of the arguments must agree: {}.", shapes) from error
            if np.any(np.isinf(result) if undefined else ~np.isfinite(result)):
                raise InputError(
                    "For these arguments the result is infinite, or too large for a float."
                )
            return result

        return cast(Formula, checked)

    return wrap


def by_member(outputs: Data, name: str, weights: Data = None, n_rows: int = 0) -> Data:
    """Members' outputs with the member as the first index. A dict holds one member a key.

    A DataFrame may hold its members as rows or as columns. It is read only if the number of their
    weights, or a known number of rows, shows which. Named members follow the order of a Series of
    weights that has the same names.
    """
    if isinstance(outputs, Iterator):
        return list(outputs)
    if hasattr(outputs, "columns"):
        outputs = _members_as_rows(outputs, name, weights, n_rows)
        names, members = list(outputs.index), list(as_array(outputs))
    elif isinstance(outputs, Mapping):
        names, members = list(outputs), list(outputs.values())
    else:
        return outputs
    order = list(weights.index) if hasattr(weights, "iloc") else names
    same_names = len(set(names)) == len(names) == len(order) and set(order) == set(names)
    return [members[names.index(one)] for one in order] if same_names else members


def _members_as_rows(frame: Any, name: str, weights: Data, n_rows: int) -> Any:
    n_members = 0 if weights is None else as_array(weights).size
    ways = [way for way in (frame, frame.T) if n_members == len(way) or n_rows == way.shape[1]]
    if len(ways) != 1:
        raise InputError(
            "{0} is a DataFrame, whose members could be its rows or its columns. If each "
            "column is a member, pass {0}.to_numpy().T. "
            "If each row is a member, pass {0}.to_numpy().",
            name,
        )
    return ways[0]
