"""Find the table on a sheet: its header, its rows, and the titles and totals round them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets.files import Cell, Row, Sheet
from ensemble_lib.datasets.numerals import DASHES, EMPTY, is_number

TOP = 50  # the header is looked for among this many rows
TOTAL = re.compile(
    r"((grand )?totals?|sum|average|mean|合计|总计|总和|平均值?)[:：]?", re.IGNORECASE
)


@dataclass(frozen=True)
class Layout:
    """The columns of a table by name, with the line in the file of each row."""

    columns: dict[str, Sequence[Cell]]
    lines: list[int]
    unnamed: set[str]  #: the columns whose names are made up
    notes: list[str]


def find_table(sheet: Sheet, header: int | None) -> Layout:
    """The table under the header on the given line. 0 means no header, and None "find it"."""
    rows, notes = sheet.rows, []
    if not rows:
        raise InputError("The file is empty.")
    if max(map(_filled, rows)) < 2:
        raise InputError(
            "The file has only one column, and a table needs at least one attribute and a target. "
            'If its cells are parted by something unusual, name it, as in separator=" ".'
        )
    start = _first_row(rows) if not header else _row_on(header, rows)
    notes += _skipped("above the table", rows[:start])
    first, body = rows[start], rows[start + 1 :]
    if header == 0 or (header is None and _is_data(first, body[:TOP])):
        if header is None:
            notes.append(
                f"Line {first.line} looks like data, so the columns are numbered. "
                f"If it holds their names, pass header={first.line}."
            )
        first, body = Row(first.line, [""] * len(first.cells)), rows[start:]
    body = _without_asides(first, body, notes)
    if not body:
        raise InputError(f"There are no rows below the header on line {first.line}.")
    _check_lengths(first, body, sheet.separator)
    return _name_columns(first, body, notes)


def as_text(cell: Cell) -> str:
    """A cell as it would be typed."""
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def listed(things: Sequence[object], most: int = 8) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(things) - most:,} more" if len(things) > most else ""
    return ", ".join(map(str, things[:most])) + more


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _row_on(line: int, rows: list[Row]) -> int:
    for place, row in enumerate(rows):
        if row.line == line:
            return place
    raise InputError(f"header={line}, but that line is blank or past the end of the file.")


def _first_row(rows: list[Row]) -> int:
    """The first row that spans the table. A title fills a cell or two."""
    wide = [(place, row) for place, row in enumerate(rows) if _filled(row) > 1][:TOP]
    width = median_high(_filled(row) for _, row in wide)
    place, first = next((place, row) for place, row in wide if _filled(row) > width / 2)
    if _filled(first) < width:  # a header with a gap, unless a whole one follows
        wordy = [(p, row) for p, row in wide if not any(map(is_number, row.cells))]
        whole = [p for p, row in wordy if p > place and _filled(row) >= width]
        if len(whole) == 1:
            return whole[0]
    return place


def _is_data(first: Row, body: list[Row]) -> bool:
    """Whether a row has numbers where those below do, and nothing that must be a name."""
    texts = [as_text(cell) for cell in first.cells if cell != ""]
    if not any(map(is_number, first.cells)) or texts == [*map(str, range(len(texts)))]:
        return False  # 0, 1, 2, ... are the names that pandas gives
    for j, cell in enumerate(first.cells):
        below = [row.cells[j] for row in body if j < len(row.cells) and row.cells[j] != ""]
        numeric = sum(map(is_number, below)) > len(below) / 2
        new_category = cell not in below and len(set(below)) <= len(below) / 2
        if cell not in EMPTY and not is_number(cell) and (numeric or new_category):
            return False
    return True


def _without_asides(header: Row, body: list[Row], notes: list[str]) -> list[Row]:
    """Leave out footnotes, a last row of totals, comments, and repeats of the header."""

    def opening(row: Row) -> str:
        return as_text(next(cell for cell in row.cells if cell != ""))

    def is_remark(row: Row) -> bool:
        alone = _filled(row) == 1 and row.cells[0] != "" and not is_number(opening(row))
        return alone or (opening(row).startswith("#") and len(row.cells) < len(header.cells))

    def is_total(row: Row) -> bool:
        words = (cell for cell in row.cells if cell not in EMPTY | DASHES and not is_number(cell))
        return bool(TOTAL.fullmatch(opening(row))) and len(list(words)) == 1

    end = len(body)
    totals = [row for row in body if is_total(row)]
    if len({opening(row) for row in totals}) < len(totals):  # a category that recurs
        totals = []
    while end and (is_remark(body[end - 1]) or body[end - 1] in totals):
        end -= 1
    within = [r for r in body[:end] if r.cells == header.cells or (_filled(r) < 3 and is_remark(r))]
    notes += _skipped("within the table", within) + _skipped("below the table", body[end:])
    skipped = {row.line for row in within}
    return [row for row in body[:end] if row.line not in skipped]


def _skipped(where: str, rows: list[Row]) -> list[str]:
    texts = (" ".join(as_text(cell) for cell in row.cells if cell != "") for row in rows)
    named = [f"line {row.line} ({text[:40]!r})" for row, text in zip(rows, texts, strict=True)]
    return [f"Skipped {where}: {listed(named)}."] if rows else []


def _check_lengths(header: Row, body: list[Row], separator: str) -> None:
    """A row with a cell too many or too few has its values under the wrong names."""
    width = len(header.cells)
    needed = max((j + 1 for j, name in enumerate(header.cells) if name != ""), default=width)
    for line, cells in body:
        if len(cells) < needed or any(cell != "" for cell in cells[width:]):
            advice = (
                f"Keep a {separator!r} for each empty cell."
                if len(cells) < needed
                else f"Remove the extra cell, or put quotes round a cell that holds {separator!r}."
            )
            raise InputError(
                f"The row on line {line} has {len(cells)} cells, but line {header.line} has "
                f"{needed}. {advice}"
            )


def _name_columns(header: Row, body: list[Row], notes: list[str]) -> Layout:
    columns: dict[str, Sequence[Cell]] = {}
    unnamed, uses = set(), Counter[str]()
    for j, cell in enumerate(header.cells):
        cells = [row.cells[j] if j < len(row.cells) else "" for row in body]
        name = given = " ".join(as_text(cell).split()) or f"column {j + 1}"
        if cell == "" and cells.count("") == len(cells):
            continue
        while name in columns:
            uses[given] += 1
            name = f"{given} ({uses[given] + 1})"
        if name != given:
            notes.append(f"The name {given!r} is used again, so column {j + 1} is called {name!r}.")
        columns[name] = cells
        if cell == "":
            unnamed.add(name)
    return Layout(columns, [row.line for row in body], unnamed, notes)
