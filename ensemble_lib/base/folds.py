"""Deal rows into folds for cross-validation."""

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_generator, as_targets, check_count
from ensemble_lib.base.labels import Labels


def folds(y: Array, cv: int, stratify: bool, random_state: Seed = None) -> list[tuple[Ints, Ints]]:
    """Shuffled (training rows, held-out rows) pairs; stratified, each class is spread evenly."""
    if check_count("cv", cv, least=2) > len(y):
        raise InputError("cv is {}, but there are only {} rows to deal into folds.", cv, len(y))
    order = as_generator(random_state).permutation(len(y))
    if stratify:
        labels = Labels.of(y)
        seen_as = np.argsort(labels.first_seen)[labels.encode(y)]  # not by name: names may change
        order = order[np.argsort(seen_as[order], kind="stable")]
    fold = np.empty(len(y), dtype=np.intp)
    fold[order] = np.arange(len(y)) % cv
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(cv)]


def grouped_folds(groups: Data, cv: int, random_state: Seed = None) -> list[tuple[Ints, Ints]]:
    """Folds that keep each group whole. The largest groups go first, each to the smallest fold."""
    group = _codes(groups, "groups")
    sizes = np.bincount(group)
    if check_count("cv", cv, least=2) > len(sizes):
        raise InputError(
            "cv is {}, but there are only {} groups to deal into folds.", cv, len(sizes)
        )
    order = as_generator(random_state).permutation(len(sizes))
    fold, loads = np.empty(len(sizes), dtype=np.intp), np.zeros(cv)
    for one in order[np.argsort(-sizes[order], kind="stable")]:
        fold[one] = loads.argmin()
        loads[fold[one]] += sizes[one]
    return [(np.flatnonzero(fold[group] != k), np.flatnonzero(fold[group] == k)) for k in range(cv)]


def time_folds(times: Data, cv: int) -> list[tuple[Ints, Ints]]:
    """Cut the times into cv + 1 periods, and test each but the first on a fit to all before it."""
    time = _codes(times, "time")
    if check_count("cv", cv, least=2) > time.max():
        raise InputError(
            "cv is {cv}, which needs {needed} different times, not {found}.",
            cv=cv,
            needed=cv + 1,
            found=time.max() + 1,
        )
    period = time * (cv + 1) // (time.max() + 1)
    return [(np.flatnonzero(period < k), np.flatnonzero(period == k)) for k in range(1, cv + 1)]


def _codes(values: Data, name: str) -> Ints:
    try:
        return np.unique(as_targets(values, len(values), name), return_inverse=True)[1]
    except TypeError:
        raise InputError(
            "{} must be a list of values of one kind, one for each row.", name
        ) from None
