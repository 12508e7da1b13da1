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
from ensemble_lib.base.words import later, sentences, tr
from ensemble_lib.datasets.column_types import read_column
from ensemble_lib.datasets.dataset import Dataset
from ensemble_lib.datasets.files import read_rows
from ensemble_lib.datasets.layout import Layout, as_text, find_table, listed, repeats
from ensemble_lib.datasets.numerals import DOUBTFUL, decimal_evidence

ID_NAME = re.compile(
    r"(?i:(.*[ _.-])?(id|no\.?|nr\.?)|#|index|row|unnamed: 0)"
    r"|.*[a-z]Id|.*[a-z]ID|.*[编編序学學工考证證卡][号號]"
)
FEWEST_TO_JUDGE = 5  # in fewer rows, any column may differ in all of them by chance
FORMULAS = later("If it holds formulas, open the file in Excel or LibreOffice and save it again.")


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
    """Read a text or xlsx file of up to 50 MB. The result's `notes` say what was decided.

    Args:
        path: The file.
        target: The name of the column to predict; if None, the likeliest, as a rule the last.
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
        raise InputError("load_table takes the name of a file, not a {}.", type(path).__name__)
    check_option("decimal", decimal, [None, ".", ","])
    header = None if header is None else check_count("header", header, least=0)
    notes: list[str] = []
    rows, separator, _ = read_rows(Path(path).expanduser(), sheet, separator, encoding, notes)
    table = find_table(rows, header, separator, notes)
    if marks := {empty} if isinstance(empty, str) else set(map(str, empty or ())):
        for name, cells in table.columns.items():
            table.columns[name] = ["" if as_text(cell) in marks else cell for cell in cells]
    categories, keep = _named(categories, table), _named(keep, table)
    if target is None:
        target = table.target
        notes.append(tr("The target is {!r}. For another column, pass target=.", target))
    [target] = _named([target], table)

    columns = _read_columns(table, categories, decimal, separator, notes)
    y = columns.pop(target)
    if target not in categories and (mark := min(DOUBTFUL.intersection(y), default="")):
        doubt = tr("In the target {!r}, {!r} could be a class or a missing value.", target, mark)
        advice = tr("Pass categories=[{!r}] for a class, or else empty=[{!r}].", target, mark)
        raise InputError(sentences(doubt, advice))
    aside, headed = {}, len(table.unnamed) < len(table.columns)
    by_class = _is_sorted_by_class(y[y == y])
    for place, (name, column) in enumerate(list(columns.items())):
        named_as_id = (headed and name in table.unnamed) or bool(ID_NAME.fullmatch(name))
        in_order = len(columns) > 1 and _follows_rows(column, place == 0, by_class, headed)
        if name not in keep and (why := _why_useless(name, column, named_as_id, in_order)):
            notes.append(why)
            aside[name] = columns.pop(name)[y == y]
    if not columns:
        raise InputError(sentences(tr("No column is left to predict {!r} from.", target), *notes))
    return replace(_assemble(columns, target, y, table.lines, notes), set_aside=aside)


def _named(names: Collection[str] | None, table: Layout) -> set[str]:
    """The names as the table spells them. One name need not be put in a list."""
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [] if names is None else [names]
    names = [" ".join(str(name).split()) for name in names]
    for name in names:
        if name not in table.columns:
            known = listed([*map(repr, table.columns)], most=100)
            raise InputError("There is no column {!r}. The columns are {}.", name, known)
    return set(names)


def _read_columns(
    table: Layout, categories: set[str], named: str | None, separator: str, notes: list[str]
) -> dict[str, Array]:
    """Read each column by the decimal mark that it shows, or else by the table's."""
    evidence = {name: decimal_evidence(cells) for name, cells in table.columns.items()}
    marks = {mark for mark, _ in evidence.values() if mark}
    common = named or (marks.pop() if len(marks) == 1 else None)
    if commas := [repr(name) for name, (mark, _) in evidence.items() if mark == ","]:
        notes.append(tr("Commas are read as decimal marks ('0,5' is 0.5): {}.", listed(commas, 50)))
    columns = {}
    for name, cells in table.columns.items():
        if name in categories:
            columns[name] = np.array([as_text(cell) or np.nan for cell in cells], dtype=object)
            continue
        shown, doubtful = evidence[name]
        # Where commas separate the cells, the point in 1.234 can only be a decimal point.
        mark = shown or common or ("." if separator == "," and "." in (doubtful or "") else None)
        columns[name] = read_column(name, cells, table.lines, mark or ".", notes)
        if doubtful and columns[name].dtype != object and (not mark or mark != (named or mark)):
            line = table.lines[cells.index(doubtful)]
            doubt = tr("{!r} on line {} could be a fraction or thousands.", doubtful, line)
            advice = tr('Use one decimal mark in {!r}, and name it: decimal="." or ",".', name)
            raise InputError(sentences(doubt, advice))
    return columns


def _is_sorted_by_class(y: Array) -> bool:
    """Whether the class changes so seldom that a row's place gives it away."""
    return repeats(y) and bool(np.sum(y[1:] != y[:-1]) < len(set(y)) + len(y) / 10)


def _follows_rows(column: Array, first: bool, by_class: bool, headed: bool) -> bool:
    """Whether numbers count the rows or, with no name to trust, rise or fall as classes change."""
    values = column[column == column]
    if column.dtype == object or len(set(values)) < FEWEST_TO_JUDGE:
        return False
    steps = np.diff(values)
    if (steps == 1).all():
        return by_class or (first and values[0] in (0, 1))
    return by_class and not headed and bool(abs(np.sign(steps[steps != 0]).mean()) >= 0.8)


def _why_useless(name: str, column: Array, named_as_id: bool, in_order: bool) -> str:
    """A note on why a column could tell nothing of a new row, or "" if it could."""
    values = column[column == column]
    distinct = len(set(values.tolist()))
    if not distinct:
        return sentences(tr("{!r} is set aside: it is empty.", name), tr(FORMULAS))
    if column.dtype == object:
        labels = named_as_id or distinct > 10 or distinct == len(values) >= FEWEST_TO_JUDGE
    else:
        labels = (named_as_id or in_order) and not (values % 1).any()
    if not labels or (repeats(values) and not (in_order and distinct > 10)):
        return ""
    why = tr("{!r} is set aside: it looks like an identifier or free text.", name)
    return sentences(why, tr("To use it, pass keep=[{!r}].", name))


def _assemble(
    columns: dict[str, Array], target: str, y: Array, lines: list[int], notes: list[str]
) -> Dataset:
    known = y == y
    if not known.any():
        refusal = tr("The target {!r} is empty in every row. Pass target=.", target)
        raise InputError(sentences(refusal, tr(FORMULAS)))
    if not known.all():
        dropped = listed(np.array(lines)[~known].tolist())
        notes.append(tr("Rows with no {!r} are left out. Their lines are: {}.", target, dropped))
    X = np.column_stack([column[known] for column in columns.values()])
    if texts := [repr(name) for name, column in columns.items() if column.dtype == object]:
        notes.append(tr("Read as categories: {}.", listed(texts, most=50)))
    gaps = zip(columns, (X != X).sum(axis=0), strict=True)
    if empty := [tr("{count:,} in {name!r}", count=n, name=name) for name, n in gaps if n]:
        notes.append(tr("Empty cells: {}.", listed(empty)))
    y = y[known]
    if y.dtype != object and not (y % 1).any() and abs(y).max() < 2**53:
        y = y.astype(np.int64)  # so that the class 1 is not called 1.0
    return Dataset(X, y, list(columns), target, tuple(notes))
