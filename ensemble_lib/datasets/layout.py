"""Find the table on a sheet: its header, its rows, and the titles and totals round them."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby, takewhile
from statistics import median_high
from typing import NamedTuple

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import sentences, tr, trc
from ensemble_lib.datasets.files import Cell, Row
from ensemble_lib.datasets.numerals import is_gap, is_number, read_number

TOP = 100  # the header is looked for among this many rows
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|average|mean|合计|总计|总和|平均值?)[:：]?")


class Layout(NamedTuple):
    """The columns of a table by name, with the line in the file of each row."""

    columns: dict[str, Sequence[Cell]]
    lines: list[int]
    unnamed: set[str]  #: the columns that the file gives no name
    target: str  #: the likeliest column to predict


def find_table(rows: list[Row], header: int | None, separator: str, notes: list[str]) -> Layout:
    """The table under the header on the given line. 0 means no header, and None "find it"."""
    if not rows:
        raise InputError("The file or sheet is empty.")
    if all(row.filled < 2 for row in rows):
        raise InputError(
            "The file has only one column, and a table needs at least one attribute and a "
            "target. If its cells are separated by something unusual, name it, as in "
            'separator=":".'
        )
    lines = [row.line for row in rows]
    if header and header not in lines:
        raise InputError("header={}, but that line is blank or past the end of the file.", header)
    start = lines.index(header or _first_row(rows).line)
    notes += _skipped(rows[:start])
    first, body = rows[start], rows[start + 1 :]
    if header == 0 or (header is None and _is_data(first, body[:TOP])):
        notes.append(
            tr("Line {0} looks like data. If it holds names, pass header={0}.", first.line)
        )
        first, body = Row(first.line, [""] * len(first.cells)), rows[start:]
    body = _without_asides(first, body, notes)
    if not body:
        raise InputError("There are no rows below the header on line {}.", first.line)
    short = first.filled > 0 and _lacks_first_name(first, body)
    if short:
        notes.append(tr("Line {} is one cell short, so the first column has no name.", first.line))
        first = Row(first.line, ["", *first.cells])
    _check_lengths(first, body, separator)
    classes_first = short and repeats([row.cells[0] for row in body])
    return _name_columns(first, body, 0 if classes_first else -1, notes)


def repeats(cells: Collection[object]) -> bool:
    """Whether each value stands twice or more on average, as a class does and a name does not."""
    return 0 < len(set(cells)) <= len(cells) / 2


def as_text(cell: Cell) -> str:
    """A cell as it would be typed."""
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def listed(things: Sequence[object], most: int = 8) -> str:
    """The first few, and how many more there are."""
    first = trc("between the items of a list", ", ").join(map(str, things[:most]))
    return tr("{} and {:,} more", first, len(things) - most) if len(things) > most else first


def _first_row(rows: list[Row]) -> Row:
    """The only full row of names above the numbers, or else the first row that spans the table."""
    wide = [row for row in rows if row.filled > 1][:TOP]
    width = median_high(row.filled for row in wide)
    length = median_high(len(row.cells) for row in wide)
    wordy = [row for row in wide if not any(map(is_number, row.cells))]
    above = [*takewhile(lambda row: row in wordy or row.filled != width, wide)]
    full = [row for row in above if sum(not is_gap(c) for c, _ in groupby(row.cells)) >= width]
    names = [row for row in full if row in wordy and len(row.cells) == length]
    if len(names) == 1 and above != wide:
        return names[0]
    uncommented = (row for row in wide if row.cells[0] != "#" or len(row.cells) == length)
    return next((row for row in uncommented if row.filled > width / 2), wide[0])


def _is_data(first: Row, body: list[Row]) -> bool:
    """Whether a row's cells are like those below them, rather than names for them."""
    numbers = [as_text(cell) for cell in first.cells if is_number(cell)]
    others = [row.cells for row in body if numbers or row.cells != first.cells]  # names may repeat
    alike = as_long = new = unique = 0  # votes: two kinds for data, and two for names
    for j, cell in enumerate(first.cells):
        cells = [row[j] for row in others if j < len(row)]
        below = [other for other in cells if not is_gap(other)]
        if cell in cells or is_gap(cell):
            alike += cell != "" and cell in cells
        elif is_number(cell):
            alike += not as_text(cell).isdigit()  # whole numbers, such as years, may be names
            as_long += len(as_text(cell)) in {len(as_text(other)) for other in below}
        elif sum(map(is_number, below)) > len(below) / 2:
            return False
        elif repeats(below):
            new += 1
        else:
            unique += 1
    if numbers == [*map(str, range(max(2, first.filled - new)))]:  # the names that pandas gives
        return alike == first.filled
    if (numbers and (alike > new or not new)) or alike > new + unique:
        return True
    if alike + as_long >= max(1, new) or len(others) < len(body):
        raise InputError(
            "Line {0} could hold the columns' names or a row of data. "
            "Pass header={0} for names, or header=0 for data.",
            first.line,
        )
    return False


def _without_asides(header: Row, body: list[Row], notes: list[str]) -> list[Row]:
    """Leave out comments, footnotes, repeats of the header, and last rows of totals."""

    def is_aside(row: Row) -> bool:
        opening = as_text(row.cells[0])
        alone = row.filled == 1 and opening != "" and not is_number(opening)
        comment = opening.startswith("#") and len(row.cells) != len(header.cells)
        return alone or comment or row.cells == header.cells

    def is_named_total(row: Row) -> bool:
        words = [as_text(cell) for cell in row.cells if not is_gap(cell) and not is_number(cell)]
        return bool(TOTAL.fullmatch(" ".join(words)))

    rows = [row for row in body if not is_aside(row)]
    end = len(rows)
    while end and is_named_total(rows[end - 1]):
        end -= 1
    rows[end:] = [r for r in rows[end:] if not any(_sums_up(r, rows[:end], m) for m in ".,")]
    kept = {row.line for row in rows}
    notes += _skipped([row for row in body if row.line not in kept])
    return rows


def _sums_up(total: Row, rows: list[Row], decimal: str) -> bool:
    """Whether each of a row's numbers is its column's sum or mean, apart from rounding."""
    agree = []
    for j, cell in enumerate(total.cells):
        if said := read_number(cell, decimal):
            above = (read_number(row.cells[j], decimal) for row in rows if j < len(row.cells))
            values = [number.value for number in above if number]
            places = len(as_text(said.value).partition(".")[2])
            slack = max(abs(said.value) / 200, 0.51 / 10**places if places else 0)
            results = (sum(values), sum(values) / max(1, len(values)))
            agree.append(any(abs(result - said.value) <= slack for result in results))
    return bool(agree) and all(agree)


def _lacks_first_name(header: Row, body: list[Row]) -> bool:
    """Whether rows start with a name of their own, as R's do, or with their class, as UCI's may."""
    if any(len(row.cells) != len(header.cells) + 1 for row in body):
        return False
    first, last = ([as_text(row.cells[j]) for row in body] for j in (0, header.reach))
    named = len(set(first)) == len(first) > 1
    last_is_no_class = any(map(is_number, last)) and len(set(last)) > min(len(set(first)), 10)
    whole = first[0].lstrip("+-").isdigit() or not is_number(first[0])
    return whole and any(last) and (named or (repeats(first) and last_is_no_class))


def _skipped(rows: list[Row]) -> list[str]:
    texts = {line: " ".join(filter(None, map(as_text, cells)))[:40] for line, cells in rows}
    named = listed([tr("line {} ({!r})", line, text) for line, text in texts.items()])
    return [tr("These are not rows of the table, and are skipped: {}.", named)] if rows else []


def _check_lengths(header: Row, body: list[Row], separator: str) -> None:
    """A row with a cell too many or too few has its values under the wrong names."""
    width = len(header.cells)
    needed = header.reach or width
    for line, cells in body:
        if len(cells) < needed or any(cell != "" for cell in cells[width:]):
            found = tr("The row on line {} has {} cells.", line, len(cells))
            wanted = tr("Line {} has {}, and must name every column.", header.line, needed)
            marks = tr("Write ? in an empty cell, and quote a cell that holds {!r}.", separator)
            other = tr("If the names are on another line, pass its number as header=.")
            raise InputError(sentences(found, wanted, marks, other))


def _name_columns(header: Row, body: list[Row], target: int, notes: list[str]) -> Layout:
    columns: dict[str, Sequence[Cell]] = {}
    unnamed, uses = set(), Counter[str]()
    for j, cell in enumerate(header.cells):
        cells = [row.cells[j] if j < len(row.cells) else "" for row in body]
        # A reader's code may name a column, so a made-up name is the same in every language.
        name = given = " ".join(as_text(cell).split()) or f"column {j + 1}"
        if cell == "" and cells.count("") > (len(cells) / 2 if header.filled else len(cells) - 1):
            if cells.count("") < len(cells):
                notes.append(tr("{!r} is set aside: it has no name and is mostly empty.", name))
            continue
        while name in columns:
            uses[given] += 1
            name = f"{given} ({uses[given] + 1})"
        if name != given:
            notes.append(tr("A name is used again, so column {} is called {!r}.", j + 1, name))
        columns[name] = cells
        if cell == "":
            unnamed.add(name)
    return Layout(columns, [row.line for row in body], unnamed, [*columns][target])
