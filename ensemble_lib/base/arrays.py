"""Names for the kinds of array that the library passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]

#: What a caller may hand in: an array, a list, a list of rows, a Series or a DataFrame.
Data: TypeAlias = Any
Seed: TypeAlias = int | np.random.Generator | None

#: Scores that differ by less than this share of their size are tied.
TIE = 1e-12
