"""Nearest neighbours: a stable learner, and one that cannot weigh its rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ensemble_lib.base.arrays import Data, Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Estimator, Regressor
from ensemble_lib.base.floats import SQUARABLE
from ensemble_lib.base.inputs import as_numbers, check_count
from ensemble_lib.learners.shortlists import shortlists


@dataclass(eq=False, repr=False)
class Neighbours(Estimator):
    """What the two share. Distance is Euclidean, on the columns as given."""

    n_neighbors: int = 5
    takes_any_table = False

    def fit(self, X: Data, y: Data) -> Self:
        """Remember the rows."""
        table, self.y_, _ = self._begin_fit(X, y)
        if check_count("n_neighbors", self.n_neighbors) > len(table):
            raise InputError(
                "n_neighbors is {}, but X has only {} rows.", self.n_neighbors, len(table)
            )
        self.rows_ = as_numbers(table, self).copy()
        return self


class KNeighborsClassifier(Neighbours, Classifier):
    """The vote of the nearest training rows, by Euclidean distance on the columns as given.

    Args:
        n_neighbors: How many rows vote.
    """

    def predict_proba(self, X: Data) -> Floats:
        """Each class's share of the neighbours."""
        near = nearest(self._numbers(X), self.rows_, self.n_neighbors)
        return np.eye(len(self.classes_))[self.y_[near]].mean(axis=1)


class KNeighborsRegressor(Neighbours, Regressor):
    """The mean of the nearest training rows, by Euclidean distance on the columns as given.

    Args:
        n_neighbors: How many rows are averaged.
    """

    def predict(self, X: Data) -> Floats:
        """The neighbours' mean."""
        near = nearest(self._numbers(X), self.rows_, self.n_neighbors)
        return self.y_[near].mean(axis=1)


def nearest(queries: Floats, rows: Floats, k: int) -> Ints:
    """For each query, its k nearest rows, nearest first. Of two equally near, the earlier wins."""
    sizes = abs(np.concatenate([queries, rows]))
    squarable = sizes.max() <= SQUARABLE and sizes[sizes > 0].min(initial=1) >= 1 / SQUARABLE
    columns = np.concatenate(
        [rows, np.full((1, rows.shape[1]), np.inf)]
    ).T  # row −1 is out of reach
    found = []
    for some, listed in shortlists(queries, rows, k):
        distance = np.zeros((len(some), listed.shape[1]))
        for asked, known in zip(some.T, columns, strict=True):
            if squarable:
                distance += (asked[:, None] - known[listed]) ** 2
            else:  # slower, but it squares nothing
                distance = np.hypot(distance, asked[:, None] - known[listed])
        closest = np.empty((len(some), k), dtype=np.intp)
        for place in range(k):
            closest[:, place] = distance.argmin(axis=1)
            distance[np.arange(len(some)), closest[:, place]] = np.inf
        starts = np.arange(0, listed.size, listed.shape[1])  # of the lists, laid end to end
        found.append(listed.take(starts[:, None] + closest))
    return np.concatenate(found)
