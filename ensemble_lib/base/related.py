"""Rows that share a group or lie close in time, for a model that holds some of its rows out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.folds import folds, group_codes, grouped_folds, time_order
from ensemble_lib.base.inputs import as_targets, as_weights, check_count


@dataclass(frozen=True)
class Related:
    """Each row's group, or its place in time."""

    by: str  #: "groups" or "time", as the argument of `fit` is named
    codes: Ints

    @classmethod
    def of(cls, groups: Data, time: Data, sample_weight: Data, n_weighted: int) -> Self | None:
        """What `fit` was told of its `n_weighted` rows that have a weight above 0."""
        if groups is None and time is None:
            return None
        if groups is not None and time is not None:
            raise InputError(
                "Folds can follow groups or time, but not both. Give only one of them."
            )
        count = n_weighted if sample_weight is None else len(sample_weight)
        weighted = as_weights(sample_weight, count) > 0
        if time is None:
            return cls("groups", group_codes(as_targets(groups, count, "groups"))[weighted])
        return cls("time", time_order(as_targets(time, count, "time"))[weighted])

    def __getitem__(self, chosen: Data) -> Self:
        return replace(self, codes=self.codes[chosen])


def inner_folds(
    y: Array, cv: int, stratify: bool, seed: Seed, related: Related | None
) -> list[tuple[Ints, Ints]]:
    """At most cv (kept, held-out) pairs, which hold out whole groups, or periods from the latest.

    Rows are dealt singly where they must be: if all are of one group or time, and for a class
    that would lie in one fold, since the other folds could not teach it.
    """
    if related is None or not np.ptp(related.codes):
        return folds(y, cv, stratify, seed)
    distinct, place = np.unique(related.codes, return_inverse=True)
    cv = min(check_count("cv", cv, least=2), len(distinct))
    fold = (len(distinct) - 1 - place) * cv // len(distinct)
    if related.by == "groups":
        for k, (_, held) in enumerate(grouped_folds(place, cv, seed, y if stratify else None)):
            fold[held] = k
    for label in np.unique(y) if stratify else ():
        if not np.ptp(own := fold[y == label]):
            fold[y == label] = (own + np.arange(len(own))) % cv
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(cv)]
