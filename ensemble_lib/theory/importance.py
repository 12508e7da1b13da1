"""Permutation importance: how much worse a model does once a column is shuffled."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Data, Floats, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import as_generator, check_count
from ensemble_lib.base.tables import as_given, with_columns
from ensemble_lib.ensembles.bagging import Bagging
from ensemble_lib.ensembles.out_of_bag import unseen_rows


def oob_importance(bag: Bagging, random_state: Seed = None) -> Floats:
    """For each column, the mean rise in a member's out-of-bag error when it is shuffled."""
    rng, rises = as_generator(random_state), []
    for member, _, unseen in unseen_rows(bag):
        errors = [replace(unseen, X=X).error(member) for X in _each_shuffled(unseen.X, rng)]
        rises.append(np.array(errors) - unseen.error(member))
    if not rises:
        raise InputError("No member has an out-of-bag row. Use more members or more rows.")
    return np.mean(rises, axis=0)


def permutation_importance(
    model: Any, X: Data, y: Data, n_repeats: int = 5, random_state: Seed = None
) -> Floats:
    """For each column of held-out rows, the mean fall in `model.score` when it is shuffled."""
    rng, rows = as_generator(random_state), as_given(X)

    def score(cells: Data) -> float:
        return float(model.score(cells, y))

    repeats = range(check_count("n_repeats", n_repeats))
    scores = np.array([[score(one) for one in _each_shuffled(rows, rng)] for _ in repeats])
    return (score(rows) - scores).mean(axis=0)


def _each_shuffled(table: Data, rng: np.random.Generator) -> Iterator[Data]:
    """Copies of the table, with its first column shuffled, then its second, and so on."""
    for j in range(table.shape[1]):
        cells = table[:, j] if isinstance(table, np.ndarray) else table.iloc[:, j].array
        yield with_columns(table, {j: cells[rng.permutation(len(table))]})
