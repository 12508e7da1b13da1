"""Decide whether a column holds numbers or categories, and say what was read as what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arrays import Array
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets.files import Cell
from ensemble_lib.datasets.layout import as_text, listed
from ensemble_lib.datasets.numerals import EMPTY, NO_NUMBER, decimal_evidence, is_plain, read_number


@dataclass(frozen=True)
class Column:
    """Floats, or objects for text. An empty cell is NaN in both."""

    values: Array
    notes: list[str]
    reading: str = ""  #: an example, if its numbers are not written plainly
    style: str = ""  #: the marks and units that they are written with

    @property
    def is_text(self) -> bool:
        """Whether it holds categories."""
        return bool(self.values.dtype == object)

    @property
    def filled(self) -> Array:
        """The values of the cells that are not empty."""
        return np.asarray(self.values[self.values == self.values])


def read_column(name: str, cells: Sequence[Cell], lines: list[int], decimal: str | None) -> Column:
    """Numbers if every cell holds one, and else text; but a stray text among numbers is refused.

    `decimal` settles only what the column's own cells leave open, and None means unknown.
    """
    shown, doubtful = decimal_evidence(cells)
    if (shown or decimal) == "." and all(is_plain(cell) for cell in cells if cell != ""):
        return Column(np.array([np.nan if cell == "" else float(cell) for cell in cells]), [])

    counts = Counter(cell for cell in cells if cell not in EMPTY)
    mark = shown or decimal or "."
    readings = {cell: read_number(cell, mark) for cell in counts}
    units = Counter(number.unit for number in readings.values() if number)
    unit = max(units, key=units.__getitem__, default="")
    numbers = {cell: n.value for cell, n in readings.items() if n and n.unit == unit}
    odd = [cell for cell in counts if cell not in numbers and str(cell).lower() not in NO_NUMBER]

    if not numbers:
        return read_text(name, cells)
    if odd:
        n_odd, n_numbers = (sum(counts[cell] for cell in some) for some in (odd, numbers))
        # Grades such as 1st, 2nd, or 1, 2, 3, "more", are no slip of the hand.
        graded = unit.isalpha() or (len(counts) <= 10 and n_odd > len(odd))
        where = f"{as_text(odd[0])!r} on line {lines[cells.index(odd[0])]}"
        if not graded and n_odd < n_numbers and n_odd <= max(2, n_numbers / 10):
            raise InputError(
                f"The column {name!r} holds numbers such as {as_text(next(iter(numbers)))!r}, but "
                f"also {where}. Correct that cell, or pass empty=[{as_text(odd[0])!r}] to take it "
                f"as missing, or categories=[{name!r}] to read the column as text."
            )
        text = read_text(name, cells)
        note = f"{name!r} mixes numbers with text, such as {where}, so all of it is read as text."
        return Column(text.values, [note, *text.notes])
    if doubtful and not (shown or decimal):
        raise InputError(
            f"In the column {name!r}, {doubtful!r} on line {lines[cells.index(doubtful)]} could be "
            'a fraction or thousands. Name the decimal mark: decimal="." or decimal=",".'
        )

    notes = _read_as_empty(name, {cell for cell in cells if cell not in numbers})
    values = np.array([numbers.get(cell, np.nan) for cell in cells])
    changed = (c for c, value in numbers.items() if not (is_plain(c) and float(c) == value))
    if example := next(changed, None):
        reading = f"{example!r} is {as_text(numbers[example])}"
        return Column(values, notes, reading, style=re.sub(r"^-|[0-9]", "", str(example)) + mark)
    return Column(values, notes)


def read_text(name: str, cells: Sequence[Cell], empty: Collection[Cell] = EMPTY) -> Column:
    """The cells as categories, spelt as they are in the file."""
    texts = {cell: as_text(cell) for cell in cells if cell not in empty}
    notes = _read_as_empty(name, set(cells) - texts.keys())
    spellings: dict[str, str] = {}
    for text in texts.values():
        bare = "".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(".。")
        if (other := spellings.setdefault(bare, text)) != text:
            notes.append(
                f"In {name!r}, {other!r} and {text!r} count as different categories. "
                "If they are one, spell them alike in the file."
            )
            break
    return Column(np.array([texts.get(cell, np.nan) for cell in cells], dtype=object), notes)


def _read_as_empty(name: str, cells: set[Cell]) -> list[str]:
    marks = sorted(map(repr, cells - {""}))
    return [f"In {name!r}, {listed(marks)} is read as an empty cell."] if marks else []
