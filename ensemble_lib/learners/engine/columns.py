"""A table as the tree engine sees it: categories as codes, and every column ranked once."""

import warnings
from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arrays import Array, Floats
from ensemble_lib.base.errors import InputError, UnusedColumnWarning
from ensemble_lib.base.words import tr

UNSEEN = -1
MAX_CATEGORIES = 255


@dataclass(frozen=True)
class Encoding:
    """Each text column's categories, in the order first seen. A numeric column has None.

    A column that is not used has no categories: it names rows, or every cell of it is empty.
    """

    categories: tuple[tuple[str, ...] | None, ...]

    @classmethod
    def of(cls, table: Array) -> "Encoding":
        """Find the text columns. One that names rows rather than groups them gets no categories.

        Splitting on a name would fit the training rows perfectly and say nothing of a new one.
        """
        if table.dtype != object:
            return cls(tuple(() if empty else None for empty in np.isnan(table).all(0).flat))
        categories: list[tuple[str, ...] | None] = []
        for j, cells in enumerate(table.T):
            texts = [cell for cell in cells if isinstance(cell, str)]
            found = tuple(dict.fromkeys(texts))
            if len(found) > np.clip(len(texts) / 2, 10, MAX_CATEGORIES):
                warnings.warn(
                    tr(
                        "Trees pass over column {j} of X: with {count} different texts in {rows} "
                        "rows, such as {example!r}, it names rows rather than groups them.",
                        j=j,
                        count=len(found),
                        rows=len(texts),
                        example=found[0],
                    ),
                    UnusedColumnWarning,
                    stacklevel=2,
                )
                found = ()
            categories.append(None if not texts and np.any(cells == cells) else found)
        return cls(tuple(categories))

    def passed_over(self, table: Array) -> list[int]:
        """The columns of the training table that are not used, although they are not empty."""
        filled = (table == table).any(axis=0)
        return [j for j, found in enumerate(self.categories) if found == () and filled[j]]

    def encode(self, table: Array) -> Floats:
        """The table in numbers: a category's code, UNSEEN for a new one, NaN for an empty cell."""
        if table.dtype != object and not any(self.categories):
            return table
        numbers = np.full(table.shape, np.nan)
        for j, categories in enumerate(self.categories):
            filled = table[:, j] == table[:, j]
            cells = table[filled, j]
            if categories == () or not len(cells):
                continue
            if isinstance(cells[0], str) != (categories is not None):
                raise InputError(
                    tr("Column {} held numbers in training, but now holds {!r}.", j, cells[0])
                    if categories is None
                    else tr("Column {} held text in training, but now holds {!r}.", j, cells[0])
                )
            codes = {category: code for code, category in enumerate(categories or ())}
            numbers[filled, j] = [codes.get(cell, UNSEEN) for cell in cells] if codes else cells
        return numbers

    def one_hot(self, table: Array) -> Floats:
        """The table in numbers, with a column of 0 and 1 for each category. NaN stays NaN."""
        numbers = self.encode(table)
        if not any(self.categories):
            return numbers
        parts = zip(numbers.T[:, :, None], self.categories, strict=True)
        return np.hstack([(x == range(len(own))) + 0 * x if own else x for x, own in parts])


class Columns:
    """The training table, with each cell's rank among the distinct values of its column."""

    def __init__(self, table: Array) -> None:
        self.encoding = Encoding.of(table)
        self.numbers = self.encoding.encode(table)
        self.n_categories = np.array([len(found or ()) for found in self.encoding.categories])
        cells = np.ascontiguousarray(self.numbers.T)
        self.has_empty = bool(np.isnan(cells).any())

        self.order = cells.argsort(axis=1)  #: for each column, its rows from the least value up
        ordered = np.take_along_axis(cells, self.order, axis=1)
        #: For each place in that order, whether no greater value comes next.
        self.no_cut = ~(ordered < np.roll(ordered, -1, axis=1))
        ranks = np.cumsum(~self.no_cut, axis=1, dtype=np.intp) - ~self.no_cut
        #: One more than any rank. The last rank, width − 1, stands for an empty cell.
        self.width = int(ranks.max()) + 2
        ranks[np.isnan(ordered)] = self.width - 1
        self.ranks = np.empty(cells.shape, np.min_scalar_type(-self.width))  # small, for the cache
        self.values = np.full((len(cells), self.width), np.nan)  #: the value that has each rank
        np.put_along_axis(self.ranks, self.order, ranks, axis=1)
        np.put_along_axis(self.values, ranks, ordered, axis=1)
        #: Whether every cell is a number, and some column varies.
        self.plain = not (self.has_empty or self.n_categories.any() or self.no_cut.all())


def midpoint(low: Floats, high: Floats) -> Floats:
    """A threshold t with low <= t < high, even for huge or adjacent floats."""
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)
