"""Deal rows into folds for cross-validation."""

import re
from datetime import UTC, datetime

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_generator, as_targets, check_count
from ensemble_lib.base.labels import Labels

YEAR_FIRST = re.compile(r"^(\d{4})[-/.年](\d\d?)(?:[-/.月](\d\d?)日?|月?$)")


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


def grouped_folds(
    groups: Data, cv: int, random_state: Seed = None, classes: Data = None
) -> list[tuple[Ints, Ints]]:
    """Folds that keep each group whole, and spread the rows' `classes` as evenly as they can.

    Groups with a rare class go first, and then large ones. Each goes to a fold that lacks its
    classes, or else to the fold that has the least of them.
    """
    group = group_codes(groups)
    if check_count("cv", cv, least=2) > (n_groups := group.max() + 1):
        raise InputError("cv is {}, but there are only {} groups to deal into folds.", cv, n_groups)
    y = as_targets(np.zeros(len(group)) if classes is None else classes, len(group), "classes")
    counts = np.zeros((n_groups, len(labels := Labels.of(y))))
    np.add.at(counts, (group, labels.encode(y)), 1)
    shares, has = counts / counts.sum(axis=0), counts > 0
    rarity = np.where(has, has.sum(axis=0), n_groups).min(axis=1)
    lots = as_generator(random_state).permutation(n_groups).argsort()
    fold, loads = np.empty(n_groups, dtype=np.intp), np.zeros((cv, len(labels)))
    for one in np.lexsort([lots, -shares.max(axis=1), rarity]):
        known, crowding = (loads[:, has[one]] > 0).sum(axis=1), (loads @ shares[one]).round(12)
        fold[one] = np.lexsort([loads.sum(axis=1).round(12), crowding, known])[0]
        loads[fold[one]] += shares[one]
    return [(np.flatnonzero(fold[group] != k), np.flatnonzero(fold[group] == k)) for k in range(cv)]


def time_folds(times: Data, cv: int) -> list[tuple[Ints, Ints]]:
    """Cut the times into cv + 1 periods, and test each but the first on a fit to all before it."""
    time = time_order(times)
    if check_count("cv", cv, least=2) > time.max():
        raise InputError(
            "cv is {cv}, which needs {needed} different times, not {found}.",
            cv=cv,
            needed=cv + 1,
            found=time.max() + 1,
        )
    period = time * (cv + 1) // (time.max() + 1)
    return [(np.flatnonzero(period < k), np.flatnonzero(period == k)) for k in range(1, cv + 1)]


def group_codes(groups: Data) -> Ints:
    """Each row's group, as 0, 1, 2, ..."""
    return _codes(groups, "groups")


def time_order(times: Data) -> Ints:
    """Each row's place among the different times. Text is read as dates, never sorted as text."""
    values = as_targets(times, len(times), "time")
    if any(isinstance(one, str | bytes) for one in values):
        values = np.array([_moment(str(one)) for one in values])
    return _codes(values, "time")


def _moment(text: str) -> datetime:
    iso = YEAR_FIRST.sub(lambda day: "{}-{:0>2}-{:0>2}".format(*day.groups("1")), text.strip())
    try:
        moment = datetime.fromisoformat(re.sub(r"(?<=[ T:])\d\b", r"0\g<0>", iso))
    except ValueError:
        raise InputError(
            "The text {!r} cannot be put in order of time. "
            "Write numbers, or dates with the year first, such as 2024-03-09.",
            text,
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _codes(values: Data, name: str) -> Ints:
    try:
        return np.unique(as_targets(values, len(values), name), return_inverse=True)[1]
    except TypeError:
        raise InputError(
            "{} must be a list of values of one kind, one for each row.", name
        ) from None
