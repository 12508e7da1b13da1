"""The reader's own table, from a CSV, TSV or xlsx file."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from ensemble_lib.base.arrays import Array
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_count, check_option
from ensemble_lib.datasets.column_types import Column, read_column, read_text
from ensemble_lib.datasets.dataset import Dataset
from ensemble_lib.datasets.files import read_sheet
from ensemble_lib.datasets.layout import Layout, find_table, listed
from ensemble_lib.datasets.numerals import decimal_evidence

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|no\.?|nr\.?)|#|index|row|unnamed: 0)"
    r"|.*[a-z]Id|.*[a-z]ID|.*(编号|序号|学号|工号)"
)
FEWEST_TO_JUDGE = 5  # in fewer rows, any column may differ in all of them by chance


def load_table(
    path: str | PathLike[str],
    target: str | None = None,
    *,
    categories: Collection[str] = (),
    keep: Collection[str] = (),
    empty: Collection[str] = (),
    sheet: str | None = None,
    header: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Dataset:
    """Read a CSV, TSV or xlsx file of up to 50 MB. The result's `notes` say what was decided.

    Args:
        path: The file.
        target: The name of the column to predict; the last column if None.
        categories: Columns to read as text just as typed, such as postcodes or a region "NA".
        keep: Columns to keep even if they look like names or row numbers.
        empty: Further texts that stand for an empty cell, such as "absent".
        sheet: The name of a workbook's sheet; the first that holds a table if None.
        header: The line that holds the columns' names, counting from 1, or 0 if none does.
        separator: The character between the cells of a text file.
        decimal: "." or ",", for numbers such as 1,234 that could be read either way.
        encoding: The encoding of a text file, such as "big5".
    """
    if not isinstance(path, str | PathLike):
        raise InputError(f"load_table takes the name of a file, not a {type(path).__name__}.")
    check_option("decimal", decimal, [None, ".", ","])
    header = None if header is None else check_count("header", header, least=0)
    found = read_sheet(Path(path).expanduser(), sheet, separator, encoding)
    table = _blanked(find_table(found, header), [empty] if isinstance(empty, str) else empty)
    categories, keep = _named(categories, table), _named(keep, table)
    notes = found.notes + table.notes

    names = [name for name in table.columns if name in keep or not _is_margin(name, table)]
    if target is None:
        target = (names or [*table.columns])[-1]
        notes.append(f"The target is the last column, {target!r}. For another, pass target=.")
    [target] = _named([target], table)
    columns = _read_columns(table, {*names, target}, categories, decimal, found.separator)
    y = columns.pop(target)
    notes += [
        f"{name!r} is set aside: it has no name and is mostly empty."
        for name in table.columns
        if name not in (*names, target)
    ]
    for place, name in enumerate(list(columns)):
        first_of_several = place == 0 and len(columns) > 1
        if name not in keep and (why := _why_useless(name, columns[name], first_of_several)):
            notes.append(f"{name!r} is set aside: {why}. To use it, pass keep=[{name!r}].")
            notes += columns.pop(name).notes
    if not columns:
        raise InputError(" ".join([f"No column is left to predict {target!r} from.", *notes]))

    notes += _how_numbers_were_read(columns | {target: y})
    notes += [note for column in (*columns.values(), y) for note in column.notes]
    return _assemble(columns, target, y, table.lines, notes)


def _blanked(table: Layout, empty: Collection[str]) -> Layout:
    if not (marks := set(empty or ())):
        return table
    columns = {
        name: ["" if cell in marks else cell for cell in cells]
        for name, cells in table.columns.items()
    }
    return replace(table, columns=dict(columns))


def _named(names: Collection[str] | None, table: Layout) -> list[str]:
    """The names as the table spells them. One name need not be put in a list."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [] if names is None else [names]
    names = [" ".join(str(name).split()) for name in names]
    for name in names:
        if name not in table.columns:
            known = listed([*map(repr, table.columns)], most=100)
            raise InputError(f"There is no column {name!r}. The columns are {known}.")
    return names


def _is_margin(name: str, table: Layout) -> bool:
    """Whether a column is only the place of a few remarks beside the table."""
    cells = table.columns[name]
    headed = len(table.unnamed) < len(table.columns)
    return headed and name in table.unnamed and cells.count("") > len(cells) / 2


def _read_columns(
    table: Layout, names: set[str], categories: list[str], decimal: str | None, separator: str
) -> dict[str, Column]:
    wanted = {name: cells for name, cells in table.columns.items() if name in names}
    evidence = {name: decimal_evidence(cells) for name, cells in wanted.items()}
    named = decimal
    marks = {mark for mark, _ in evidence.values() if mark}
    if decimal is None and len(marks) == 1:
        [decimal] = marks
    columns = {}
    for name, cells in wanted.items():
        shown, doubtful = evidence[name]
        if named and shown and doubtful and shown != named and name not in categories:
            raise InputError(
                f"decimal={named!r}, but in the column {name!r} other numbers have {shown!r} as "
                f"their decimal mark, so {doubtful!r} could be either. Write them all alike."
            )
        # Where commas part the cells, the point in 1.234 can only be a decimal point.
        pointed = separator == "," and "." in (doubtful or "")
        columns[name] = (
            read_text(name, cells, empty=[""])
            if name in categories
            else read_column(name, cells, table.lines, decimal or ("." if pointed else None))
        )
    return columns


def _why_useless(name: str, column: Column, first_of_several: bool) -> str:
    """Why a column could tell nothing of a new row, or "" if it could."""
    values = column.filled
    distinct = len(set(values.tolist()))
    if not distinct:
        return "it is empty"
    varied = distinct > len(values) / 2
    if column.is_text:
        unique = distinct == len(values) >= FEWEST_TO_JUDGE
        if unique or (varied and (distinct > 10 or ID_NAME.fullmatch(name))):
            return f"with {distinct:,} different texts, such as {values[0]!r}, it names the rows"
        return ""
    counts_up = values[0] in (0, 1) and distinct >= FEWEST_TO_JUDGE and (np.diff(values) == 1).all()
    is_id = ID_NAME.fullmatch(name)
    if (is_id and varied and not (values % 1).any()) or (first_of_several and counts_up):
        return "it numbers the rows"
    return ""


def _how_numbers_were_read(columns: dict[str, Column]) -> list[str]:
    """One note for each way in which numbers were written, however many columns share it."""
    styles: dict[str, list[str]] = {}
    for name, column in columns.items():
        if column.reading:
            styles.setdefault(column.style, []).append(name)
    return [
        f"Read as numbers, so that {columns[names[0]].reading}: {listed([*map(repr, names)], 50)}."
        for names in styles.values()
    ]


def _assemble(
    columns: dict[str, Column], target: str, y: Column, lines: list[int], notes: list[str]
) -> Dataset:
    known = y.values == y.values
    if not known.any():
        raise InputError(
            f"The target {target!r} is empty in every row. Name another column with target=, or if "
            "it holds formulas, open the workbook and save it again so that their values are kept."
        )
    if not known.all():
        dropped = np.array(lines)[~known].tolist()
        where = f"line{'s' * (len(dropped) > 1)} {listed(dropped)}"
        notes.append(f"Rows with no {target!r} are left out: {where}.")
    X = np.column_stack([column.values[known] for column in columns.values()])
    if texts := [repr(name) for name, column in columns.items() if column.is_text]:
        notes.append(f"Read as categories: {listed(texts, most=50)}.")
    gaps = zip(columns, (X != X).sum(axis=0), strict=True)
    if empty := [f"{count:,} in {name!r}" for name, count in gaps if count]:
        notes.append(f"Empty cells: {listed(empty)}.")
    return Dataset(X, _as_target(y), list(columns), target, tuple(notes))


def _as_target(y: Column) -> Array:
    """Whole numbers as integers, so that the class 1 is not called 1.0."""
    values = y.filled
    whole = not y.is_text and not (values % 1).any() and abs(values).max() < 2**53
    return values.astype(np.int64) if whole else values
