"""From a CSV, TSV or xlsx file to rows of cells, within the limits on size."""

import csv
import datetime
import io
import unicodedata
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_option

MOST_BYTES = 50_000_000
MOST_UNPACKED_BYTES = 200_000_000
MOST_CELLS = 10_000_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
SEPARATORS = [",", ";", "\t", "|", "，"]
SAMPLE = 20_000  # characters from which the separator is found
SAVE_AS = 'Save it as "Excel Workbook (.xlsx)" or "CSV UTF-8".'

#: Text, or a number that a workbook stored as one. An empty cell is "".
Cell = str | float


class Row(NamedTuple):
    """A row that is not blank, with its line or row number in the file."""

    line: int
    cells: list[Cell]


@dataclass(frozen=True)
class Sheet:
    """All that a file holds, before anything is known of its header or its columns."""

    rows: list[Row]
    notes: list[str]
    separator: str = ""  #: none for a workbook


def read_sheet(path: Path, sheet: str | None, separator: str | None, encoding: str | None) -> Sheet:
    """Read a file by what it holds, whatever its name ends in."""
    if not path.is_file():
        raise InputError(f"There is no file {str(path)!r}. The working folder is {Path.cwd()}.")
    if (size := path.stat().st_size) > MOST_BYTES:
        raise _too_large(f"is {size / 1e6:,.1f} MB", f"{MOST_BYTES / 1e6:g} MB")
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Is it open in Excel?") from None
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"This is an old .xls workbook, or one with a password. {SAVE_AS}")
    if raw.startswith(b"PK\x03\x04"):
        return _read_workbook(raw, sheet)
    if sheet is not None:
        raise InputError("This is a text file, which has no sheets. Leave out sheet=.")
    return _read_text(raw, separator, encoding)


def check_cells(count: int) -> None:
    """Refuse a table with too many cells to hold."""
    if count > MOST_CELLS:
        raise _too_large(f"has {count:,} cells or more", f"{MOST_CELLS:,}")


def _too_large(size: str, limit: str) -> InputError:
    return InputError(f"The file {size}, and the limit is {limit}. Save fewer rows or columns.")


def _read_text(raw: bytes, separator: str | None, encoding: str | None) -> Sheet:
    from charset_normalizer import from_bytes

    match = from_bytes(raw, cp_isolation=[encoding] if encoding else ENCODINGS).best()
    if match is None:
        raise InputError(
            f"The file cannot be read as {encoding or 'text'}. {SAVE_AS} "
            'Or name its encoding, as in encoding="big5".'
        )
    text, notes = str(match), []
    if not raw.isascii() and match.encoding != "utf_8":
        notes.append(f"The text is read as {match.encoding}. If it looks wrong, pass encoding=.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(f"Line {line} holds a NUL character, so this is not plain text. {SAVE_AS}")
    separator = separator or _find_separator(text)
    if not isinstance(separator, str) or len(separator) != 1:
        raise InputError(f"separator must be one character, not {separator!r}.")
    if separator != ",":
        notes.append(f"Cells are separated by {separator!r}.")
    check_cells(text.count(separator) + text.count("\n"))

    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for record in reader:
            if any(cells := [_tidy(cell) for cell in record]):
                rows.append(Row(line, [*cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'Line {line} cannot be read ({error}). Look there for a stray quotation mark (").'
        ) from None
    return Sheet(rows, notes, separator)


def _find_separator(text: str) -> str:
    from clevercsv import Detector

    # Whole lines only, and no blank ones.
    sample = text[: text.find("\n", SAMPLE, 5 * SAMPLE) + 1 or 5 * SAMPLE]
    lines = [line for line in sample.splitlines() if line.strip()]
    dialect = Detector().detect("\n".join(lines), delimiters=SEPARATORS)
    return str(dialect.delimiter) if dialect and dialect.delimiter else ","


def _read_workbook(raw: bytes, wanted: str | None) -> Sheet:
    from openpyxl import load_workbook

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist())
        if unpacked > MOST_UNPACKED_BYTES:
            limit = f"{MOST_UNPACKED_BYTES / 1e6:g} MB"
            raise _too_large(f"unpacks to {unpacked / 1e6:,.1f} MB", limit)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # of styles that it does not keep
            book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            return _choose_sheet({one.title: one for one in book.worksheets}, wanted)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(f"The file is not an xlsx workbook, or is damaged. {SAVE_AS}") from error


def _choose_sheet(sheets: dict[str, Any], wanted: str | None) -> Sheet:
    """The named sheet, or else the first visible one that has rows and columns."""
    if wanted is not None:
        check_option("sheet", wanted, sheets)
    visible = [name for name, one in sheets.items() if one.sheet_state == "visible"]
    for name in [wanted] if wanted else visible:
        rows = _sheet_rows(sheets[name])
        if sum(len(row.cells) - row.cells.count("") > 1 for row in rows) > 1:
            others = ", ".join(repr(other) for other in sheets if other != name)
            note = f"The sheet {name!r} is read. For {others}, pass sheet=."
            return Sheet(rows, [note] if others and not wanted else [])
    raise InputError(
        f"{f'The sheet {wanted!r}' if wanted else 'The workbook'} holds no table. It needs a "
        "header, rows below it, and two columns or more."
    )


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    rows, seen = [], 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        check_cells(seen := seen + max(1, len(values)))
        cells = [_from_workbook(value) for value in values]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            rows.append(Row(line, cells))
    width = max((len(row.cells) for row in rows), default=0)
    check_cells(width * len(rows))
    return [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _from_workbook(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else _tidy(str(value))


def _tidy(text: str) -> str:
    """Without the spaces and invisible marks that gather at the ends, and with é in one form."""
    return unicodedata.normalize("NFC", text.strip().strip("\ufeff\u200b\u200e\u200f\x1a"))
