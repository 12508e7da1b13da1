"""Collect students' answers from downloaded notebooks and from tables. Nothing in them is run."""

import glob
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ensemble_lib.base.words import tr
from ensemble_lib.book.homework.class_tables import read_answers
from ensemble_lib.book.homework.sent_files import Sent, Unpacker, holds_files
from ensemble_lib.book.homework.student_rows import place
from ensemble_lib.checks.homework.blanks import Blank
from ensemble_lib.checks.homework.paper import CODE_KEY

LONGEST_ANSWER = 2000
ANSWER_ID = re.compile(r"answer\|(paper )?(.*)\|([^|]*)", re.DOTALL)  # see docs/saved-work.md


@dataclass(frozen=True)
class HandIn:
    """The answers that one file, or one row of a table, gives for one student number."""

    source: str
    number: str
    answers: dict[str, str]  #: by key; none is empty
    code: str  #: the sheet's code, if it was given
    public: bool = False  #: whether they answer the web page's own sheet
    saved: datetime | None = None  #: when the file was downloaded, if it says
    path: str = ""  #: the end of `source`, which may name the sender. A table's row has none


class Unread(NamedTuple):
    """A file that gives no answers."""

    source: str
    path: str
    cause: str


class _Unreadable(Exception):
    """One student's file cannot be used, which must not stop the rest."""


def collect(
    paths: Sequence[Path], blanks: Sequence[Blank], number_column: str | None
) -> tuple[list[HandIn], list[Unread]]:
    """What is in the named tables, notebooks, zips and folders."""
    found, unread, unpacker = list[HandIn](), list[Unread](), Unpacker()
    for path in dict.fromkeys(_expanded(paths)):
        if not holds_files(path):
            found += _from_table(path, blanks, number_column)
            continue
        for file in unpacker.files_in(path):
            end = file.source.removeprefix(str(path.parent.parent) * path.is_absolute())
            try:
                found += [replace(one, path=end) for one in _from_notebook(file, blanks)]
            except _Unreadable as error:
                unread.append(Unread(file.source, end, str(error)))
    return found, unread


def _expanded(paths: Sequence[Path]) -> Iterator[Path]:
    """Windows' shells leave *.ipynb to the program."""
    for path in paths:
        yield from (
            [path] if path.exists() else map(Path, sorted(glob.glob(str(path))) or [str(path)])
        )


def _from_table(path: Path, blanks: Sequence[Blank], number_column: str | None) -> list[HandIn]:
    needed = [blank.key for blank in blanks if blank.answer]
    optional = [CODE_KEY, *(blank.key for blank in blanks if not blank.answer)]
    found = (
        _hand_in(f"{place(path, sheet)}:{line}", cells["number"], cells, blanks)
        for sheet, line, cells in read_answers(path, number_column, needed, optional)
    )
    return [one for one in found if one.answers]


def _from_notebook(file: Sent, blanks: Sequence[Blank]) -> list[HandIn]:
    sheets: dict[tuple[str, bool], dict[str, str]] = {}
    work, saved = _saved_work(file)
    for entry, text in work.items():
        if (parts := ANSWER_ID.fullmatch(entry)) and isinstance(text, str):
            paper, seed, key = parts.groups()
            sheets.setdefault((seed, not paper), {})[key] = text
    found = [
        replace(_hand_in(file.source, seed, typed, blanks), public=public, saved=saved)
        for (seed, public), typed in sheets.items()
    ]
    if not any(one.answers for one in found):
        raise _Unreadable(tr("This notebook holds no answers to the exercises that were set."))
    return [one for one in found if one.answers]


def _saved_work(file: Sent) -> tuple[dict[str, object], datetime | None]:
    if file.fault:
        raise _Unreadable(file.fault)
    try:
        ours = json.loads(file.contents)["metadata"]["ensemble_book"]
        if ours["format"] != 1:
            raise _Unreadable(tr("This file was saved by a later release of the book."))
        work = {entry: value.get("text") for entry, value in ours["work"].items()}
        return work, _time(ours.get("saved"))
    except (ValueError, RecursionError):
        raise _Unreadable(
            tr(
                "This file is not a notebook, or is damaged. If it is an archive other than a "
                "zip, unpack it. If it is a table of answers, name the file itself in the command."
            )
        ) from None
    except (LookupError, TypeError, AttributeError):
        raise _Unreadable(tr("This file was not made with “Download my work”.")) from None


def _time(saved: object) -> datetime | None:
    try:
        time = datetime.fromisoformat(str(saved))
        return time.astimezone(UTC) if time.tzinfo else None
    except (ValueError, OverflowError):
        return None


def _hand_in(source: str, number: str, typed: dict[str, str], blanks: Sequence[Blank]) -> HandIn:
    texts = {blank.key: typed.get(blank.key, "").strip()[:LONGEST_ANSWER] for blank in blanks}
    answers = {key: text for key, text in texts.items() if text}
    return HandIn(source, number, answers, typed.get(CODE_KEY, "").strip())
