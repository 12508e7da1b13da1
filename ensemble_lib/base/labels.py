"""Class labels as the codes 0, 1, 2, ..., and the one rule that settles ties between them."""

from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arrays import TIE, Array, Bools, Data, Floats, Ints
from ensemble_lib.base.errors import InputError


@dataclass(frozen=True)
class Labels:
    """The classes in sorted order, and their codes in the order that y first shows them."""

    classes: Array
    first_seen: Ints

    @classmethod
    def of(cls, y: Array, weights: Floats | None = None) -> "Labels":
        """The labels in y. A row of weight 0 does not count as seen."""
        classes = _sorted_distinct(y)
        codes = cls(classes, np.arange(len(classes))).encode(y)
        if weights is not None:
            codes = np.concatenate([codes[weights > 0], codes])
        first = np.full(len(classes), len(codes))
        np.minimum.at(first, codes, np.arange(len(codes)))
        return cls(classes, first.argsort())

    def __len__(self) -> int:
        return len(self.classes)

    def encode(self, labels: Data) -> Ints:
        """The position of each label in `classes`."""
        labels = np.asarray(labels).ravel()
        codes = np.full(len(labels), -1)
        for code in range(len(self)):
            codes[labels == self.classes[code : code + 1]] = code
        if (codes < 0).any():
            raise InputError(
                "{!r} is not one of the classes {}. "
                "A classifier must predict the labels that are in y.",
                labels[codes < 0].tolist()[0],
                self.classes.tolist(),
            )
        return codes

    def winners(self, scores: Floats, *tie_breaks: Floats) -> Ints:
        """The code of each row's highest score.

        A tie goes to the highest of each further table in turn, and at last to the class first
        seen in y. So renaming the classes never changes an answer.
        """
        leading = leaders(scores)
        for tie_break in tie_breaks:
            if np.count_nonzero(leading) > len(leading):
                leading = leaders(np.where(leading, tie_break, -np.inf))
        return self.first_seen.take(leading.take(self.first_seen, axis=1).argmax(axis=1))

    def by_code(self, lots: Array) -> Array:
        """Columns that were drawn for the classes as first seen, in the order of their codes."""
        return lots[:, self.first_seen.argsort()]


def decoded(answers: Array, labels: Labels | None) -> Array:
    """Codes as the labels that they stand for. A regressor has none, and its numbers stay."""
    return answers if labels is None else labels.classes[answers]


def leaders(scores: Floats) -> Bools:
    """Which entries of each row equal its largest, rounding apart."""
    scores = np.asfortranarray(scores)  # far quicker for few columns
    best = scores.max(axis=-1, keepdims=True)
    return scores >= best - TIE * abs(best)


def _sorted_distinct(y: Array) -> Array:
    if y.dtype != object:
        return np.unique(y)
    distinct = list(dict.fromkeys(y))
    try:
        return np.fromiter(sorted(distinct), dtype=object)
    except TypeError:  # labels of several types have no order of their own
        return np.fromiter(sorted(distinct, key=repr), dtype=object)
