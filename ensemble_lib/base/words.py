"""The language of all that the library shows. A message's key is its English."""

import gettext
import io
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from pathlib import Path

from ensemble_lib.base.shipped import shipped_root

LANGUAGES = {"en": "en", "zh": "zh-CN"}  # with each one's tag in HTML
VARIABLE = "ENSEMBLE_BOOK_LANGUAGE"


class Translated(str):
    """A translated message. Its English names it for a program, as a readout's does."""

    english: str


def english(text: object) -> str:
    """What the text is in English, if it is a message, and otherwise the text itself."""
    return getattr(text, "english", str(text))


def language() -> str:
    """The language in use."""
    return os.environ.get(VARIABLE) or "en"


@contextmanager
def speaking(name: str) -> Iterator[None]:
    """Use a language for a while. What was worded on import stays as it is."""
    before, os.environ[VARIABLE] = language(), name
    try:
        yield
    finally:
        os.environ[VARIABLE] = before


def tr(message: str, /, *values: object, **named: object) -> str:
    """The message in the reader's language, with any values put in as `str.format` puts them."""
    return _filled(message, catalogue(language()).gettext(message), values, named)


def trn(one: str, many: str, n: int, /, **named: object) -> str:
    """`tr` for a message whose wording depends on the number {n}."""
    text = catalogue(language()).ngettext(one, many, int(n))
    return _filled(one if n == 1 else many, text, (), named | {"n": n})


def trc(context: str, message: str, /, *values: object, **named: object) -> str:
    """`tr` for English that has another meaning elsewhere in the book."""
    return _filled(message, catalogue(language()).pgettext(context, message), values, named)


def later(message: str) -> str:
    """Mark a constant for translation. `tr` is called on it where it is shown."""
    return message


def sentences(*parts: str) -> str:
    """Whole sentences, one after another. Empty ones are left out."""
    return (" " if language() == "en" else "").join(filter(None, parts))


def listed(things: Iterable[object]) -> str:
    """Such as "7, 10 and 15"."""
    *first, last = [*map(str, things)] or [""]
    comma = trc("between the items of a list", ", ")
    return tr("{first} and {last}", first=comma.join(first), last=last) if first else last


def translations(name: str) -> Path:
    """The folder of a language's messages and passages."""
    return shipped_root() / "translations" / name


@cache
def catalogue(name: str) -> gettext.NullTranslations:
    """A language's messages. The browser has no Babel, and is given them compiled."""
    if name not in LANGUAGES:
        raise ValueError(f"{VARIABLE} must be one of {list(LANGUAGES)}, not {name!r}.")
    if name == "en":
        return gettext.NullTranslations()
    file = translations(name) / "messages.mo"
    return gettext.GNUTranslations(
        io.BytesIO(file.read_bytes() if file.exists() else compiled(name))
    )


def compiled(name: str) -> bytes:
    """The language's messages, with those of earlier releases' cells, as gettext reads them."""
    from babel.messages import mofile, pofile

    source = (translations(name) / "messages.po").read_bytes()
    messages = pofile.read_po(io.BytesIO(source))
    if (earlier := translations(name) / "earlier-cells.po").exists():
        for one in pofile.read_po(io.BytesIO(earlier.read_bytes())):
            if one.id and not messages.get(one.id, one.context):
                messages.add(one.id, one.string, context=one.context)
    messages.creation_date = datetime(2000, 1, 1)  # not now, or each build would be a new download
    mofile.write_mo(result := io.BytesIO(), messages)
    return result.getvalue()


def _filled(message: str, text: str, values: Sequence[object], named: Mapping[str, object]) -> str:
    if values or named:
        text = text.format(*values, **named)
    if language() == "en":
        return text
    if values or named:
        back = {name: getattr(value, "english", value) for name, value in named.items()}
        message = message.format(*(getattr(value, "english", value) for value in values), **back)
    translated = Translated(text)
    translated.english = message
    return translated
