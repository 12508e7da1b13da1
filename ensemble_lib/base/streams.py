"""Random streams that are quick to start again, as a figure does at every move of a point."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from ensemble_lib.base.arrays import Array


def stream(*seed: int) -> np.random.Generator:
    """A new generator, which draws what `np.random.default_rng(seed)` would."""
    return np.random.Generator(np.random.PCG64(_hashed(seed)))  # type: ignore[arg-type]


class _HashedSeed(ISeedSequence):
    """The four words that PCG64 starts from. To work them out costs more than a small sample."""

    def __init__(self, seed: tuple[int, ...]) -> None:
        self._words = np.random.SeedSequence(seed).generate_state(4, np.uint64)

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> Array:
        return self._words


_hashed = lru_cache(maxsize=1024)(_HashedSeed)
