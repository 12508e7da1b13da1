"""Find the texts that “Copy my answers” gives, among any other words.

`run_in_browser/page/texts.js` writes them, and docs/saved-work.md has the format.
"""

import base64
import json
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from typing import NamedTuple

from ensemble_lib.base.words import tr

VERSION = 1
DIGITS = "0123456789BCDFGHJKLMNPQRSTUVWXYZ"
TO_BASE_32 = str.maketrans(DIGITS, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")
COUNTED = "[A-Z0-9]"
PASSED_OVER = re.compile("[^A-Z0-9]+")  # the patterns below are for what is left without these
START = r"EB(?:ANSWERS|LAB|WORK)\d"
#: A text, or what is left of one that has lost its beginning or its end.
FOUND = re.compile(
    rf"(?:{START}|(?:ID(?:(?!ID|{START}).){{,90}}?)?UTCDATA|[{DIGITS}]{{40}}(?=CHECK))"
    rf"(?:(?:(?!{START}).)*?CHECK[0-9A-F]{{8}}|(?:(?!{START}).){{,90}}?UTCDATA)?"
)
WHOLE = re.compile(rf"(EBANSWERS{VERSION}ID.*UTCDATA([{DIGITS}]+))CHECK(.{{8}})")
STUDENT = re.compile(r"(?:(?!ID)[\w-]){,30}ID((?:(?!EB-)[\w-]){1,60}?)(?:SHEET|PAGE|BOOK)")


class Answers(NamedTuple):
    """What a whole text holds."""

    number: str
    code: str | None  #: of a printed sheet. The web page's own has None
    saved: datetime
    typed: tuple[str, ...]  #: for each blank of the three exercises, in order


class Fault(NamedTuple):
    """Why a text gives no answers."""

    number: str  #: if it is legible
    cause: str


def texts_in(words: str, blanks: int) -> Iterator[tuple[int, Answers | Fault]]:
    """Each text for a sheet of so many blanks, after the line on which it begins."""
    plain = unicodedata.normalize("NFKC", words).upper()
    places = enumerate(one.start() for one in re.finditer(COUNTED, plain))
    for found in FOUND.finditer(PASSED_OVER.sub("", plain)):
        start = next(place for count, place in places if count == found.start())
        student = STUDENT.match(re.sub(r"[^\w-]", "", plain[start : start + 500]))
        text = _answers(found[0], blanks) or Fault(student[1] if student else "", _cause(found))
        yield plain.count("\n", 0, start) + 1, text


def _answers(text: str, blanks: int) -> Answers | None:
    whole = WHOLE.fullmatch(text)
    if not whole or f"{zlib.crc32(whole[1].encode()):08X}" != whole[3]:
        return None
    data = whole[2].translate(TO_BASE_32) + "=" * (-len(whole[2]) % 8)
    with suppress(ValueError, TypeError, OverflowError, OSError, RecursionError):
        number, code, time, *typed = json.loads(base64.b32decode(data))
        if len(typed) == blanks and all(isinstance(one, str) for one in [number, *typed]):
            saved = datetime.fromtimestamp(time / 1000, UTC)
            return Answers(number, code if code is None else str(code), saved, tuple(typed))
    return None


def _cause(found: re.Match[str]) -> str:
    if found[0].startswith(("EBLAB", "EBWORK")):
        return tr("This text holds a lab or other work, and was not made with “Copy my answers”.")
    head = re.match(r"EBANSWERS(\d{1,3})ID", found.string[found.start() : found.start() + 20])
    if head and int(head[1]) > VERSION:
        return tr("This text was made by a later release of the book. Mark it with that release.")
    return tr(
        "This text is damaged or cut short, so it is not marked. "
        "Unless a whole text follows it, ask the student to send it again: it may be a correction."
    )
