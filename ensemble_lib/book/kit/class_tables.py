"""Read a teacher's tables, a class list or a class's answers, by the names of their columns."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.checks.homework.variants import canonical
from ensemble_lib.datasets.files import Cell, Row, read_rows
from ensemble_lib.datasets.layout import TOP, TOTAL, as_text, find_table, listed

MOST_MB, MOST_STUDENTS, LONGEST_NAME = 2, 1000, 60
#: A student number as 2.02E+11, as 20,240,017 or as a date.
REWRITTEN = re.compile(r"(?i)\d([.,]\d+)?e\+\d+|\d{1,3}([,.]\d{3})+([,.]0+)?|\d{4}-[01]\d-[0-3]\d")
LIKE_A_NUMBER = re.compile(r"[A-Za-z]*\d[A-Za-z\d]*")


class Student(NamedTuple):
    """A row of a class list."""

    number: str
    name: str


class Column(NamedTuple):
    """How to know a column by its name."""

    patterns: list[str]  #: for the name's letters and digits in lower case, the best first
    advice: str  #: what to do if it cannot be found

    def among(self, names: Iterable[str]) -> list[str]:
        """The names that fit best."""
        bare = {name: _bare(name) for name in names}
        fits = ([name for name in bare if re.search(one, bare[name])] for one in self.patterns)
        return next(filter(None, fits), [])


def number_column(given: str | None) -> Column:
    """The column of student numbers: the one with the given name, or else with a usual one."""
    usual = ["学号|學號|学生编号|student(number|id|no)", r"^(s?id|idnumber|number)\d?$"]
    advice = tr("Name the column of student numbers with --number.")
    return Column([f"^{_bare(given)}$"] if given else usual, advice)


def name_column(given: str | None) -> Column:
    """The same for the students' names."""
    usual = [r"^(学生)?姓名|^(student|full)?name\d?$", "(?<!教师)姓名|名字"]
    advice = tr("Name the column of students' names with --name.")
    return Column([f"^{_bare(given)}$"] if given else usual, advice)


def key_column(key: str) -> Column:
    """The column of one answer. Its name holds the answer's key."""
    advice = tr("The table needs one column named {key}, as in answers.xlsx.", key=key)
    return Column([_bare(key)], advice)


def read_class_list(path: Path, number: str | None, name: str | None) -> list[Student]:
    """The students, in the list's order."""
    columns = {"number": number_column(number), "name": name_column(name)}
    students, lines = [], dict[str, int]()
    with _about(path):
        for line, cells in _records(path, columns, {}).items():
            student = Student(cells["number"], " ".join(cells["name"].split()))
            if not all(student):
                raise InputError("Line {} needs both a student number and a name.", line)
            if max(map(len, student)) > LONGEST_NAME:
                raise InputError("Line {} has a cell of over {} characters.", line, LONGEST_NAME)
            if (first := lines.setdefault(canonical(student.number), line)) != line:
                raise InputError("Lines {} and {} have the same student number.", first, line)
            students.append(student)
        if not students:
            raise InputError("The list has no students.")
    return students


def read_answers(
    path: Path, number: str | None, needed: list[str], optional: list[str]
) -> dict[int, dict[str, str]]:
    """By line, each row's "number" and its answers under these keys."""
    columns = {"number": number_column(number)} | {key: key_column(key) for key in needed}
    with _about(path):
        return _records(path, columns, {key: key_column(key) for key in optional})


def _records(
    path: Path, needed: Mapping[str, Column], optional: Mapping[str, Column]
) -> dict[int, dict[str, str]]:
    if path.is_file() and path.stat().st_size > MOST_MB * 1e6:
        raise InputError("The limit for this table is {} MB. Remove what is not needed.", MOST_MB)
    notes: list[str] = []
    rows, separator = read_rows(path, None, None, None, notes)
    if len(rows) > MOST_STUDENTS + TOP:
        raise InputError("The limit is {:,} students. Split the class.", MOST_STUDENTS)
    if not rows:
        raise InputError("The file is empty.")
    header = max(rows[:TOP], key=lambda row: _known(row, needed.values()))
    _find(needed, [as_text(cell) for cell in header.cells], header.line)
    # A row may end early, and one with a number alone must not be taken for a footnote.
    rows = [_filled_out(row, len(header.cells)) for row in rows]
    table = find_table(rows, header.line, separator, notes)
    present = {key: one for key, one in optional.items() if one.among(table.columns)}
    names = _find({**needed, **present}, list(table.columns), header.line)
    for note in notes:
        print(f"{path}: {_without_keywords(note)}")
    records = {}
    for i, line in enumerate(table.lines):
        cells = {key: _as_typed(table.columns[name][i]) for key, name in names.items()}
        if any(cells.values()) and not TOTAL.fullmatch(cells["number"] or cells.get("name", "")):
            records[line] = cells | {"number": _student_number(cells["number"], line)}
    if len(records) > MOST_STUDENTS:
        raise InputError("The limit is {:,} students. Split the class.", MOST_STUDENTS)
    return records


def _known(row: Row, columns: Iterable[Column]) -> int:
    """How many of the columns a row names. A title may hold their names, but all in one cell."""
    names = [as_text(cell) for cell in row.cells]
    return len({name for column in columns for name in column.among(names)[:1]})


def _find(columns: Mapping[str, Column], names: list[str], line: int) -> dict[str, str]:
    found: dict[str, str] = {}
    for key, column in columns.items():
        fits = column.among(name for name in names if name not in found.values())
        if len(fits) != 1:
            shown = listed([repr(name[:40]) for name in fits or names if name])
            cause = tr("Line {line} has the columns {names}.", line=line, names=shown)
            raise InputError(sentences(cause, column.advice))
        found[key] = fits[0]
    return found


def _filled_out(row: Row, width: int) -> Row:
    cells = [*row.cells, *[""] * (width - len(row.cells))]
    if row.filled == 1 and LIKE_A_NUMBER.fullmatch(as_text(cells[0])):
        cells[-1] = " "
    return Row(row.line, cells)


def _as_typed(cell: Cell) -> str:
    """Without the ' or ="…" that keeps a cell as text, and the .0 that a whole number may gain."""
    text = re.sub(r"""^'|^="(.*)"$""", r"\1", as_text(cell).strip())
    return re.sub(r"^(\d+)[.,]00?$", r"\1", text)


def _student_number(text: str, line: int) -> str:
    if REWRITTEN.fullmatch(text):
        raise InputError(
            "On line {line}, a spreadsheet has rewritten the student number as {text}. "
            "Format that column as text, and enter the numbers again.",
            line=line,
            text=text,
        )
    return text


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())


@contextmanager
def _about(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {_without_keywords(str(error))}") from None


def _without_keywords(message: str) -> str:
    """The reader's advice on its keyword arguments is of no use on a command line."""
    first, *rest = re.split(r"(?<=\.) |(?<=。)", message)
    advice = re.compile(r"\b(encoding|sheet|header|separator)=")
    return sentences(first, *(sentence for sentence in rest if not advice.search(sentence)))
