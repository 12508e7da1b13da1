"""Deal rows into folds for cross-validation."""

import numpy as np

from ensemble_lib.base.arrays import Array, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_generator, check_count
from ensemble_lib.base.labels import Labels


def folds(y: Array, cv: int, stratify: bool, random_state: Seed = None) -> list[tuple[Ints, Ints]]:
    """Shuffled (training rows, held-out rows) pairs; stratified, each class is spread evenly."""
    if check_count("cv", cv, least=2) > len(y):
        raise InputError(f"cv is {cv}, but there are only {len(y)} rows to deal into folds.")
    order = as_generator(random_state).permutation(len(y))
    if stratify:
        labels = Labels.of(y)
        seen_as = np.argsort(labels.first_seen)[labels.encode(y)]  # not by name: names may change
        order = order[np.argsort(seen_as[order], kind="stable")]
    fold = np.empty(len(y), dtype=np.intp)
    fold[order] = np.arange(len(y)) % cv
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(cv)]
