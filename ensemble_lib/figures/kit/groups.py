"""Points that share a row of a player's table."""

from itertools import groupby

import numpy as np

from ensemble_lib.base.arrays import Array, Bools
from ensemble_lib.figures.kit.points import PointSet


def alike(*columns: Array) -> list[Bools]:
    """The groups of rows that agree in all of these columns, in the order of their first rows."""
    table = np.column_stack(columns).round(12)
    firsts = np.sort(np.unique(table, axis=0, return_index=True)[1])
    return [(table == table[first]).all(axis=1) for first in firsts]


def numbers_of(data: PointSet, chosen: Bools) -> str:
    """Such as "1–6, 8, 9", or their count if that would not fit in a cell."""
    parts = []
    for _, run in groupby(enumerate(sorted(data.ids[chosen])), lambda pair: pair[1] - pair[0]):
        ids = [str(one) for _, one in run]
        parts += [f"{ids[0]}–{ids[-1]}"] if len(ids) > 2 else ids
    text = ", ".join(parts)
    return text if len(text) <= 26 else data.counted(int(chosen.sum()))
