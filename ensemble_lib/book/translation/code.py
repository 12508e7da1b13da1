"""The strings and comments of a page's code. Each cell's are under a line "@@ id code":

- f"error {}"       the English
+ f"错误率 {}"       its translation
= metric="error"    one that stays as it is
"""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

from ensemble_lib.base.code_words import fits, has_words, reworded, texts_in, words_in
from ensemble_lib.book.markup.passages import code_of, recoded
from ensemble_lib.book.translation.prose import numbers_in

ENTRY = re.compile(r"^= (.*)|((?:^-.*\n)+)((?:^\+.*\n)*)", re.MULTILINE)


@dataclass
class Entry:
    """One string or comment, in one place."""

    english: str
    translated: str
    fault: str = ""

    def __str__(self) -> str:
        if self.translated == self.english and "\n" not in self.english:
            return f"= {self.english}"
        sides = {"-": self.english, "+": self.translated}
        return "\n".join(f"{s} {line}".rstrip() for s in sides for line in sides[s].split("\n"))


def in_language(name: str, page: str, done: dict[str, str]) -> str:
    """The page with its code translated. A string that has a fault stays English in every cell,
    since one cell may look up what another stored under it."""
    cells = _entries(name, page, done)
    held = {words_in(one.english) for cell in cells.values() for one in cell if one.fault}
    waiting = {key: iter(cell) for key, cell in cells.items()}

    def change(entry: Entry) -> str:
        return entry.english if words_in(entry.english) in held else entry.translated

    return recoded(
        name, page, lambda key, code: reworded(code, lambda _: change(next(waiting[key])))
    )


def to_do(name: str, page: str, done: dict[str, str]) -> Iterator[str]:
    """For each cell whose entries do not match its code: what is wrong, and all its entries."""
    cells = _entries(name, page, done)
    for key in {**cells, **done}:
        wanted = [
            e for e in cells.get(key, []) if has_words(e.english) or e.translated != e.english
        ]
        faults = [f"{one.english.splitlines()[0]} {one.fault}" for one in wanted if one.fault]
        present = {one.english for one in cells.get(key, [])}
        gone = [one.english for one in read(done.get(key, "")) if one.english not in present]
        faults += [f"{text.splitlines()[0]} is no longer in the code. Remove it." for text in gone]
        if faults:
            yield "\n".join([" ".join(dict.fromkeys(faults)), f"@@ {key} code", *map(str, wanted)])


def read(section: str) -> list[Entry]:
    """The entries under one "@@ id code"."""
    found = (
        [same.rstrip() or "\n".join(line[2:].rstrip() for line in s.splitlines()) for s in sides]
        for same, *sides in ENTRY.findall(section + "\n")
    )
    return [Entry(english, translated) for english, translated in found if english]


def fault(english: str, translated: str) -> str:
    """What is wrong with the translation of a string or a comment, if anything."""
    if not translated:
        return "has no translation."
    if not fits(english, translated):
        return "must keep its name, its quotes or #, and each {}, and gain no quote or backslash."
    if numbers_in(words_in(english)) != numbers_in(words_in(translated)):
        return "has other numbers in its translation."
    return ""


def _entries(name: str, page: str, done: dict[str, str]) -> dict[str, list[Entry]]:
    """An entry for every string and comment of the page, by cell and in order."""
    blocks = code_of(name, page)
    cells = {
        key: list(_matched([text for code in codes for text in texts_in(code)], done.get(key, "")))
        for key, codes in blocks.items()
    }
    keys = {key for codes in blocks.values() for code in codes for key in _keys_made(code)}
    uses = [
        (cell, words_in(one.english), words_in(one.translated), one)
        for cell, entries in cells.items()
        for one in entries
        if words_in(one.english) in keys and one.translated and not one.english.startswith("#")
    ]
    for (cell, key, word, one), (other_cell, other_key, other_word, _) in permutations(uses, 2):
        if key == other_key and word != other_word:
            one.fault = "is a dictionary's key, so it must be the same throughout the page."
        elif key != other_key and word == other_word and cell == other_cell:
            one.fault = "is a dictionary's key, and has the translation of another."
    return cells


def _matched(texts: list[str], section: str) -> Iterator[Entry]:
    """A text that a cell has twice needs two entries: one may be a label, the other an option."""
    given = defaultdict(list)
    for entry in read(section):
        given[entry.english].append(entry.translated)
    agreed = {text: len(given[text]) == texts.count(text) for text in texts}
    unlisted = {text for text in texts if not given[text] and not has_words(text)}
    for text in texts:
        translated = given[text].pop(0) if given[text] else text if text in unlisted else ""
        if translated and not agreed[text] and text not in unlisted:
            yield Entry(text, translated, "needs one entry for each time that it is in the cell.")
        else:
            yield Entry(text, translated, "" if translated == text else fault(text, translated))


def _keys_made(code: str) -> Iterator[object]:
    """The constants under which the code puts something in a dictionary."""
    with suppress(SyntaxError):  # such as IPython's %time
        for node in ast.walk(ast.parse(code)):
            match node:
                case ast.Dict(keys=keys):
                    yield from (key.value for key in keys if isinstance(key, ast.Constant))
                case ast.Subscript(slice=ast.Constant(value=key), ctx=ast.Store()):
                    yield key
