"""A page's translation. It holds words alone: {{1}} stands for an equation, code or an address."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ensemble_lib.book.markup.terms import terms_in

SHARED = re.compile(r'```.*?```|\$\$.*?\$\$|(?<=\]\()[^()\s]+(?=\))|(?<=href=")[^"]+', re.DOTALL)
PLACE = re.compile(r"\{\{(\d+)\}\}")
HEADER = re.compile(r"^@@ (\S+) ([0-9a-f]{8}|code)$", re.MULTILINE)
INLINE = re.compile(r"`[^`]+`|\$[^$]+\$")
#: The labels of folds are the same throughout, so they are messages.
LABEL = r"(?<=<summary>)(?:Hint|Solution)(?=</summary>)"
LAYOUT = re.compile(
    rf"^(?:#+ |\d+\. |- |> |\||\. \. \.$)|<!--.*?-->|</?\w+[^<>]*>|{LABEL}| ; ", re.M
)
MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin)


@dataclass(frozen=True)
class Translated:
    """A passage, and the checksum of the English that it was made from."""

    checksum: str
    text: str


def file_of(page: Path, root: Path, language: str) -> Path:
    """Where a page's translation is."""
    return root / "translations" / language / page.relative_to(root).with_suffix(".md")


def read(file: Path) -> dict[str, Translated]:
    """A translation's passages, by id. Each is under a line "@@ id checksum"."""
    return {name: Translated(mark, text) for name, mark, text in _sections(file) if mark != "code"}


def read_code(file: Path) -> dict[str, str]:
    """What a translation has for the code of each cell, under a line "@@ id code"."""
    return {name: text for name, mark, text in _sections(file) if mark == "code"}


def _sections(file: Path) -> Iterator[tuple[str, str, str]]:
    _, *parts = HEADER.split(file.read_text("utf-8") if file.exists() else "")
    return zip(parts[::3], parts[1::3], map(str.strip, parts[2::3]), strict=True)


def checksum(english: str) -> str:
    """It changes when the passage does."""
    return hashlib.sha256(english.encode()).hexdigest()[:8]


def words_of(english: str) -> str:
    """What there is to translate."""
    numbers = count(1)
    return SHARED.sub(lambda _: f"{{{{{next(numbers)}}}}}", english)


def filled(english: str, translated: Translated | None, recoded: str = "") -> str:
    """The passage in full. One that is missing, stale or faulty is in English, and never wrong.

    `recoded` is the English with its code translated.
    """
    if not translated or any(faults(english, translated)):
        return recoded or english
    shared = SHARED.findall(recoded or english)
    return PLACE.sub(lambda place: shared[int(place[1]) - 1], translated.text)


def faults(english: str, translated: Translated | None) -> Iterator[str]:
    """A sentence on each way in which the translation does not match."""
    if not translated or translated.checksum != checksum(english):
        yield "Its English has changed." if translated else "It has no translation."
        return
    source, text = words_of(english), translated.text
    for what, parts in COMPARED.items():
        theirs, ours = Counter(parts(source)), Counter(parts(text))
        if theirs != ours:
            yield f"Its {what} differ. Missing: {[*theirs - ours]}. Extra: {[*ours - theirs]}."
    if missing := terms_in(source) - terms_in(text):
        yield f"These terms are not given in bold, with their English: {sorted(missing)}."
    if "*" in re.sub(r"<(code|span)\b.*?</\1>", "", MARKDOWN.render(text)):
        yield "An asterisk would show. Put a space after bold text that ends in punctuation."
    if text == source and re.search(r"[a-z]+ [a-z]+", LAYOUT.sub("", INLINE.sub("", text))):
        yield "It is still in English."


def numbers_in(text: str) -> set[str]:
    """Those that are written in digits, outside formulas and code."""
    words = LAYOUT.sub(" ", INLINE.sub(" ", PLACE.sub(" ", text)))
    return set(re.findall(r"\d+(?:\.\d+)*", re.sub(r"(?<=\d),(?=\d{3})", "", words)))


COMPARED: dict[str, Callable[[str], list[str] | set[str]]] = {
    "equations, code and links": PLACE.findall,
    "formulas and names": lambda text: set(INLINE.findall(text)),
    "numbers": numbers_in,
    "headings, lists and folds": lambda text: LAYOUT.findall(INLINE.sub("…", text)),
}
