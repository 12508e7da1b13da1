"""Decide whether a column holds numbers or categories, and say what was read as what."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from ensemble_lib.base.arrays import Array
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.datasets.files import Cell
from ensemble_lib.datasets.layout import as_text, listed
from ensemble_lib.datasets.numerals import DOUBTFUL, EMPTY, is_gap, is_plain, read_number

SYMBOL = re.compile(r".|((.)\2+)+")  # A, AA and AABB, in which case carries meaning
INITIALS = [{"y", "n"}, {"t", "f"}, {"m", "f"}]


def read_column(
    name: str, cells: Sequence[Cell], lines: list[int], decimal: str, notes: list[str]
) -> Array:
    """Floats if every cell holds a number, and else text. A stray text among numbers is refused."""
    if decimal == "." and all(is_plain(cell, decimal) for cell in cells if cell != ""):
        return np.array([np.nan if cell == "" else float(cell) for cell in cells])

    counts = Counter(cell for cell in cells if not is_gap(cell))
    readings = {cell: read_number(cell, decimal) for cell in counts}
    units = Counter(number.unit for number in readings.values() if number)
    unit = max(units, key=units.__getitem__, default="")
    numbers = {cell: n.value for cell, n in readings.items() if n and n.unit == unit}
    if not numbers:
        return _read_text(name, cells, notes)
    if odd := [cell for cell in counts if cell not in numbers]:
        n_odd, n_numbers = (sum(counts[cell] for cell in some) for some in (odd, numbers))
        # Grades such as 1st, 2nd, or 1, 2, 3, "more", are no typing mistake.
        graded = unit.isalpha() or (len(counts) <= 10 and n_odd > len(odd))
        texts, line = [as_text(cell) for cell in odd[:3]], lines[cells.index(odd[0])]
        mixed = tr("{!r} mixes numbers with text, such as {!r} on line {}.", name, texts[0], line)
        missing = tr("If that means missing, pass empty={!r}.", texts)
        if graded or n_odd >= n_numbers or n_odd > max(2, n_numbers / 10):
            notes.append(sentences(mixed, tr("All of it is read as text."), missing))
            return _read_text(name, cells, notes)
        advice = tr("Otherwise correct it, or pass categories=[{!r}] to read it as text.", name)
        header = tr("If that line belongs to the header, pass header={}.", line)
        raise InputError(sentences(mixed, missing, advice, header if line in lines[:2] else ""))
    if max(numbers.values()) >= 2**53 and all(as_text(cell).isdigit() for cell in numbers):
        notes.append(tr("{!r} has too many digits for a number, so it is read as text.", name))
        return _read_text(name, cells, notes)

    if cell := next((cell for cell in numbers if not is_plain(cell, decimal)), None):
        notes.append(tr("{!r} is read as numbers: {!r} is {:.15g}.", name, cell, numbers[cell]))
    notes += _read_as_empty(name, set(cells) - numbers.keys())
    return np.array([numbers.get(cell, np.nan) for cell in cells])


def _read_text(name: str, cells: Sequence[Cell], notes: list[str]) -> Array:
    """The cells as categories, each in the commonest of its spellings."""
    gaps = EMPTY | DOUBTFUL if set(cells) <= EMPTY | DOUBTFUL else EMPTY
    counts = Counter(as_text(cell) for cell in cells if cell not in gaps)
    notes += _read_as_empty(name, gaps.intersection(cells))
    if marks := listed(sorted(DOUBTFUL.intersection(counts))):
        notes.append(
            tr("In {!r}, {} is a category. If it means missing, pass empty=.", name, marks)
        )
    usual = _usual_spellings([text for text, _ in counts.most_common()])
    if merged := [f"{text!r} = {one!r}" for text, one in usual.items() if text != one]:
        found = tr("In {!r}, these spellings are one category: {}.", name, listed(merged))
        notes.append(sentences(found, tr("To keep them apart, pass categories=[{!r}].", name)))
    return np.array([usual.get(as_text(cell), np.nan) for cell in cells], dtype=object)


def _usual_spellings(texts: list[str]) -> dict[str, str]:
    """For each text, the first that is the same but for width, spaces, a full stop or case."""
    bare = [" ".join(unicodedata.normalize("NFKC", text).split()).rstrip(".。") for text in texts]
    folded = {text.casefold() for text in bare}
    words = {text for text in folded if not SYMBOL.fullmatch(text)}
    caseless = folded if folded in INITIALS else words if any(len(w) > 2 for w in words) else set()
    first: dict[str, str] = {}
    keys = (text.casefold() if text.casefold() in caseless else text for text in bare)
    return {text: first.setdefault(key, text) for text, key in zip(texts, keys, strict=True)}


def _read_as_empty(name: str, cells: Collection[Cell]) -> list[str]:
    marks = sorted(repr(cell) for cell in cells if cell != "")
    return [tr("In {!r}, {} is read as an empty cell.", name, listed(marks))] if marks else []
