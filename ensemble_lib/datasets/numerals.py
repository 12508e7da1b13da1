"""Numbers as people write them: 1,234.5 and 1.234,5 and −3 and 12% and $4 and 7 kg."""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ensemble_lib.datasets.files import Cell

BARE = r"[+-]?(?=[.,]?[0-9])(0|[1-9][0-9]{0,14})?([%s][0-9]*)?([eE][+-]?[0-9]{1,2})?"
PLAIN = {mark: re.compile(BARE % mark) for mark in ".,"}
#: A number such as 0.125 or 1.25, whose point cannot be one that groups thousands.
ONLY_A_POINT = re.compile(r"-?(?:0\.[0-9]+|[1-9][0-9]{0,14}\.(?:[0-9]{1,2}|[0-9]{4,}))")
WRITTEN = re.compile(
    r"(?P<sign>[+-]?) ?(?P<before>[$€£¥₹]?) ?(?P<late_sign>[+-]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<power>[eE][+-]?[0-9]+)?"
    r" ?(?P<after>[%$€£¥₹]|°?[^\W\d_]{0,4})"
)
GROUPED = r"[1-9][0-9]{0,2}(?P<gap>[%s' ])(?:[0-9]{2,3}(?P=gap))*[0-9]{3}"
DIGITS = {
    ".": re.compile(rf"(?:[0-9]*|{GROUPED % ','})(?:\.[0-9]*)?"),
    ",": re.compile(rf"(?:[0-9]*|{GROUPED % '.'})(?:,[0-9]*)?"),
}
LOOKALIKES = str.maketrans("−–’", "--'")
VOTERS = 1000  # how many of a column's cells vote on its decimal mark

EXCEL_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
#: What stands for an empty cell in any column.
EMPTY = {"", "?", "NaN", "nan", "<NA>"} | EXCEL_ERRORS
#: What programs write for an empty cell, but among texts may be a category, as North America is.
DOUBTFUL = {"NA", "N/A", "n/a", "NULL", "null"}
DASHES = {"-", "--", "–", "—", ".", "/"}
WORDS = {"n.a.", "none", "missing", "unknown", "？", "无", "空", "缺失", "未知"}
NO_NUMBER = {mark.lower() for mark in EMPTY | DOUBTFUL | DASHES | WORDS}


class Numeral(NamedTuple):
    """A number and the unit written with it, if any. A percentage is divided by 100."""

    value: float
    unit: str = ""


def is_gap(cell: Cell) -> bool:
    """Whether a cell among numbers stands for an empty one."""
    return str(cell).lower() in NO_NUMBER


def is_plain(cell: Cell, decimal: str) -> bool:
    """Whether this is a number with only digits, a sign, the decimal mark and an exponent."""
    return isinstance(cell, float) or bool(PLAIN[decimal].fullmatch(cell))


def read_number(cell: Cell, decimal: str) -> Numeral | None:
    """The number in a cell, given the decimal mark, or None if it holds none."""
    if isinstance(cell, float) or is_plain(cell, decimal):
        return Numeral(float(str(cell).replace(",", ".")))
    text = unicodedata.normalize("NFKC", cell).translate(LOOKALIKES).removeprefix("'")
    if text.startswith("(") and text.endswith(")"):  # an accountant's minus
        text = "-" + text[1:-1]
    elif text.endswith("-"):  # and a ledger's
        text = "-" + text[:-1]
    parts = WRITTEN.fullmatch(text)
    if not parts or not DIGITS[decimal].fullmatch(parts["digits"]):
        return None
    digits = re.sub(rf"[^0-9{decimal}]", "", parts["digits"]).replace(",", ".")
    value = float((parts["sign"] or parts["late_sign"]) + digits + (parts["power"] or ""))
    unit = parts["before"] + parts["after"]
    return Numeral(value / 100 if unit == "%" else value, unit) if math.isfinite(value) else None


def is_number(cell: Cell) -> bool:
    """Whether a cell holds a number with no word attached, under either decimal mark."""
    readings = (read_number(cell, mark) for mark in DIGITS)
    return any(number and not number.unit.isalpha() for number in readings)


def decimal_evidence(cells: Iterable[Cell]) -> tuple[str | None, str | None]:
    """The decimal mark that these cells show, if any, and a cell such as 1,234 that needs one."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    lead, doubtful = 0, None
    for cell in islice(marked, VOTERS):
        if ONLY_A_POINT.fullmatch(cell):  # as most cells are, and this is far quicker to see
            lead += 1
            continue
        point, comma = read_number(cell, "."), read_number(cell, ",")
        lead += bool(point) - bool(comma)
        if point and comma and point != comma:
            doubtful = doubtful or cell
    return (None if not lead else "." if lead > 0 else ","), doubtful
