"""Workbooks in which text stays text: it is never a formula, a number or a date."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from openpyxl import Workbook
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

from ensemble_lib.base.words import tr

NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
WIDEST = 90  # characters


class Shaded(NamedTuple):
    """A cell with a background colour, such as "FFE699"."""

    value: str | int
    color: str


Rows = Sequence[Sequence[str | int | Shaded]]


def workbook(sheets: Mapping[str, Rows]) -> bytes:
    """An .xlsx file. Each sheet's first row and first two columns stay in view."""
    book = Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        _fill(book.create_sheet(title), rows)
    try:
        book.save(file := io.BytesIO())
    except Exception as error:  # openpyxl passes on whatever its XML writer raises
        message = tr(
            "A workbook could not be made, so no file was changed. Is the disk full? "
            "The cause: {}.",
            error,
        )
        raise OSError(message) from error
    return file.getvalue()


def _fill(sheet: Worksheet, rows: Rows) -> None:
    for i, row in enumerate(rows, start=1):
        for j, entry in enumerate(row, start=1):
            cell = sheet.cell(i, j)
            if isinstance(entry, Shaded):
                cell.fill = PatternFill("solid", fgColor=entry.color)
                entry = entry.value
            if isinstance(entry, int):
                cell.value = entry
                continue
            cell.number_format = "@"  # which also keeps what is typed there later
            if entry:
                cell.value, cell.data_type = NOT_IN_XML.sub("\ufffd", entry), "s"
    for column in sheet.columns:
        column[0].font = Font(name="Calibri", size=11, bold=True)
        width = max(_width(str(cell.value or "")) for cell in column)
        sheet.column_dimensions[column[0].coordinate[:-1]].width = min(width + 3, WIDEST)
    sheet.freeze_panes = "C2"


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text[:WIDEST])
