"""From a text file or a workbook to rows of cells, within the limits on size."""

import csv
import io
import math
import re
import unicodedata
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from ensemble_lib.base.errors import InputError, MissingFileError
from ensemble_lib.base.inputs import check_option
from ensemble_lib.base.words import later, sentences, tr

MOST_MB = 50
MOST_UNPACKED_MB = 200
MOST_CELLS = 10_000_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp950", "cp1252"]  # of equals the first wins
#: A table is not prose: no text is too untidy, and English names do not vote for an encoding.
UNBIASED: dict[str, Any] = {"threshold": math.inf, "language_threshold": math.inf}
#: What is mistaken for a table, by how it begins. The first that fits is named.
OTHER_FORMATS = {
    "PDF": rb"%PDF-",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xd8\xff",
    "Word": rb"PK\x03\x04.*word/document|\xd0\xcf.*WordDocument",
    "PowerPoint": rb"PK\x03\x04.*ppt/presentation",
    "OpenDocument": rb"PK\x03\x04.*opendocument",
    "ZIP": rb"PK\x03\x04(?!.{,26}(\[Content|docProps|_rels|xl/))",  # not a damaged workbook
    "HTML/XML": rb"<([?!]|.*</(td|html)>)|MIME-Version:",
    "JSON": rb'[\[{]\s*["\[{]',
    "ARFF": rb"(%[^\n]*\n\s*)*@relation\s",
}
#: Of equals the first wins. Spaces stand in any text, so they must win clearly.
SEPARATORS = {"\t": 1, ";": 1, "|": 1, ",": 1, "，": 1, " ": 0.75}
#: A cell that looks like several: it holds a separator, unlike 1,234.5, or numbers in a row.
UNSPLIT = re.compile(r"[\t;|，]|(?<!\d),|,(?!\d)|  |^-?[\d.]+ -?[\d.]+( |$)")
SINGLE_QUOTED = re.compile(r"(?<![^\s;|,，])'[^'\n]*'(?![^\s;|,，])")
SAMPLE = 20_000  # characters from which the separator is found
BYTES = later("The file holds {:,.1f} MB, and the limit is {:g} MB. Save fewer rows or columns.")
CELLS = later("The file has {:,} cells or more, and the limit is {:,}. Save fewer rows or columns.")

#: Text, or a number that a workbook stored as one. An empty cell is "".
Cell = str | float
#: A file's rows, its separator, and the names of its visible sheets.
Contents = tuple[list["Row"], str, list[str]]


class Row(NamedTuple):
    """A row that is not blank, with its line or row number in the file."""

    line: int
    cells: list[Cell]

    @property
    def filled(self) -> int:
        """The number of cells that are not empty."""
        return len(self.cells) - self.cells.count("")

    @property
    def reach(self) -> int:
        """The number of cells up to the last that is not empty."""
        return max((j + 1 for j, cell in enumerate(self.cells) if cell != ""), default=0)


def read_rows(
    path: Path, sheet: str | None, separator: str | None, encoding: str | None, notes: list[str]
) -> Contents:
    """Read a file by what it holds, whatever its name ends in."""
    if not path.is_file():
        raise MissingFileError(
            "There is no file {!r}. The working folder is {}.", str(path), Path.cwd()
        )
    _check_size(path.stat().st_size / 1e6, MOST_MB, BYTES)
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise InputError(
            "{} cannot be read: {}. Is it open in Excel?", path, error.strerror
        ) from None
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(raw, sheet, notes)
    _check_format(raw)
    if sheet is not None:
        raise InputError("This is a text file, which has no sheets. Leave out sheet=.")
    return *_split(decoded(raw, encoding, notes), separator, notes), []


def _check_size(size: float, most: int, message: str) -> None:
    if size > most:
        raise InputError(message, size, most)


def _check_format(raw: bytes) -> None:
    bare = raw.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")  # in UTF-16 too
    for name, start in OTHER_FORMATS.items():
        if re.match(start, bare, re.DOTALL | re.IGNORECASE):
            raise _unreadable(tr("The file's format is {}, which cannot be read here.", name))


def _unreadable(reason: str) -> InputError:
    return InputError(sentences(reason, tr('Save the table as .xlsx, or as "CSV UTF-8".')))


def decoded(raw: bytes, encoding: str | None, notes: list[str]) -> str:
    """A file's text, in the given encoding or else in the usual one that fits it best."""
    from charset_normalizer import from_bytes

    if not encoding:
        fits = from_bytes(raw, steps=1, chunk_size=len(raw), cp_isolation=ENCODINGS, **UNBIASED)
        if not fits:
            raise _unreadable(tr("The file is neither a workbook nor text in a known encoding."))
        ranks = {f.encoding: (f.encoding != "utf_8", f.chaos) for f in fits}
        encoding = min(filter(ranks.get, ENCODINGS), key=ranks.__getitem__)
        if encoding != "utf_8":
            notes.append(tr("The text is read as {}. If it looks wrong, pass encoding=.", encoding))
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding).read().removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        raise _unreadable(tr("The file is not {} text. Pass encoding=.", encoding)) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise _unreadable(tr("Line {} holds a NUL character, so this is not plain text.", line))
    return text


def _split(text: str, separator: str | None, notes: list[str]) -> tuple[list[Row], str]:
    sample = text.lstrip()[:SAMPLE]
    quote = "'" if len(SINGLE_QUOTED.findall(sample)) > text.count('"') else '"'
    separator = separator or max(SEPARATORS, key=lambda one: _regularity(sample, one, quote))
    if not isinstance(separator, str) or len(separator) != 1:
        raise InputError("separator must be one character, not {!r}.", separator)
    if separator != ",":
        notes.append(tr("Cells are separated by {!r}.", separator))
    reader = _reader(text, separator, quote, strict=True)
    rows, line = [], 1
    try:
        for record in reader:
            if any(cells := [_tidy(cell) for cell in record]):
                rows.append(Row(line, [*cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        long = tr("Line {} starts a cell of over {:,} characters.", line, csv.field_size_limit())
        stray = tr(
            "Line {} may have a stray quotation mark ({}). Close it or remove it.", line, quote
        )
        advice = stray if reader.line_num > line else tr("Shorten it.")
        raise InputError(sentences(long, advice) if "limit" in str(error) else stray) from None
    return rows, separator


def _reader(text: str, separator: str, quote: str, strict: bool = False) -> Any:
    if separator == " ":  # any run of spaces and tabs
        text = "\n".join(" ".join(line.split()) for line in io.StringIO(text))
    _check_size(text.count(separator) + text.count("\n"), MOST_CELLS, CELLS)
    lines = io.StringIO(text)
    return csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict
    )


def _regularity(sample: str, separator: str, quote: str) -> float:
    """A point for each row of the commonest length, and one more if its cells look whole."""
    points = Counter[int]()
    for cells in _reader(sample, separator, quote):
        if len(cells) > 1:
            points[len(cells)] += 1 if any(UNSPLIT.search(cell.strip()) for cell in cells) else 2
    return max(points.values(), default=0) * SEPARATORS[separator]


def _read_workbook(raw: bytes, wanted: str | None, notes: list[str]) -> Contents:
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(io.BytesIO(raw)).infolist()
        _check_size(sum(part.file_size for part in parts) / 1e6, MOST_UNPACKED_MB, BYTES)
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not keep
            book = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
            return _choose_sheet({one.title: one for one in book.worksheets}, wanted, notes)
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        _check_format(raw)
        raise _unreadable(tr("This workbook is an old .xls, or is locked or damaged.")) from None


def _choose_sheet(sheets: dict[str, Any], wanted: str | None, notes: list[str]) -> Contents:
    """The named sheet, or else the first visible one that has rows and columns."""
    check_option("sheet", wanted, [None, *sheets])
    visible = [name for name, one in sheets.items() if one.sheet_state == "visible"]
    for name in [wanted] if wanted else visible:
        rows = _sheet_rows(sheets[name])
        if wanted or sum(row.filled > 1 for row in rows) > 1:
            if not wanted and (others := ", ".join(repr(one) for one in sheets if one != name)):
                notes.append(tr("The sheet {!r} is read. For {}, pass sheet=.", name, others))
            return rows, "", visible
    raise InputError("No visible sheet has a header, rows below it, and two columns or more.")


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # the size that a sheet declares is often wrong
    rows, seen = {}, 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        _check_size(seen := seen + max(1, len(values)), MOST_CELLS, CELLS)
        row = Row(line, [_from_workbook(value) for value in values])
        if row.filled:
            rows[line] = Row(line, row.cells[: row.reach])
    width = max((len(row.cells) for row in rows.values()), default=0)
    _check_size(width * len(rows), MOST_CELLS, CELLS)
    for row in rows.values():
        row.cells.extend([""] * (width - len(row.cells)))
    # openpyxl lists merged cells only if it loads every cell.
    with sheet._get_source() as xml:  # noqa: SLF001
        for reference in re.findall(rb"mergeCell ref=.(\w+:\w+)", xml.read()):
            _fill_merged(rows, reference.decode())
    return list(rows.values())


def _fill_merged(rows: dict[int, Row], reference: str) -> None:
    """Copy a merged cell's value through its range, unless it is a title, alone in its row."""
    from openpyxl.worksheet.cell_range import CellRange

    left, top, right, bottom = CellRange(reference).bounds
    if top in rows and rows[top].filled > 1:
        span = rows[top].cells[left - 1 : right]
        for line in filter(rows.__contains__, range(top, bottom + 1)):
            rows[line].cells[left - 1 : right] = span[:1] * len(span)


def _from_workbook(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return str(value) if isinstance(value, int) and abs(value) >= 1e15 else float(value)
    return "" if value is None else _tidy(str(value)).removesuffix(" 00:00:00")  # a date's midnight


def _tidy(text: str) -> str:
    """Without the spaces and invisible marks that gather at the ends, and with é in one form."""
    return unicodedata.normalize("NFC", text.strip().strip("\ufeff\u200b\u200e\u200f\x1a"))
