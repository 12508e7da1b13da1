"""What a running cell prints and displays, sent to the page as it comes, and within limits."""

import io
import time
from collections import Counter
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from ensemble_lib.base.words import tr
from ensemble_lib.checks.verdict import Verdict
from ensemble_lib.display.shown import Shown

MOST_LETTERS, LAST_LETTERS, MOST_PARTS, MOST_HTML = 20_000, 1_000, 100, 2_000_000
REDRAW = 0.1  # seconds between two showings of a line that is written over, as a progress bar is
CUT_OFF = tr("The output is too long, so a part of it is left out here.")
RESULTS = (Verdict, Shown)  # no other output counts against their limits

#: Given a kind ("stdout", "stderr", "text", "html", "verdict", "figure", "progress",
#: "note") and its contents, it adds them to the cell's output.
Send = Callable[[str, Any], None]


class Outputs:
    """The outputs of one run of one cell. Unless it `draws`, only its progress is sent."""

    def __init__(self, send: Send, draws: bool) -> None:
        self.figures: list[Shown] = []
        self._send, self._draws = send, draws
        self._used: Counter[str] = Counter()  # of the letters, and of each kind of part
        self._held: tuple[str, str] | None = None
        self._last_redraw, self._noted = 0.0, False

    def write(self, kind: str, text: str) -> None:
        """Add text. Past the limit, or of a line that is written over, only the end is sent."""
        if not self._draws:
            return
        if (room := MOST_LETTERS - self._used["letters"]) <= 0:
            self._held = (kind, ((self._held or ("", ""))[1] + text)[-LAST_LETTERS:])
        elif text.startswith("\r") and "\n" not in text:
            self._held = (kind, text[:200])
            if time.monotonic() - self._last_redraw > REDRAW:
                self.flush()
        elif text:
            self.flush()
            self._send(kind, text[:room])
            self._used["letters"] += len(text)
            if len(text) >= room:
                self._cut_off()
                self.write(kind, text[room:])

    def flush(self) -> None:
        """Send the text that is being held back, if there is any."""
        if self._held:
            self._send(*self._held)
            self._last_redraw = time.monotonic()
        self._held = None

    def display(self, *things: object, **_: object) -> None:
        """Show each thing in its richest form."""
        for thing in things:
            kind = _kind(thing)
            self._used[kind] += 1
            if self._used[kind] > MOST_PARTS:
                self._cut_off()
                continue
            if isinstance(thing, Shown):
                self.figures.append(thing)
            if self._draws:
                self.flush()
                self._display(kind, thing)

    def progress(self, done: int, total: int) -> None:
        """Move the cell's progress bar."""
        self._send("progress", [done, total])

    def _display(self, kind: str, thing: Any) -> None:
        if kind == "figure":
            self._send(kind, {"index": len(self.figures) - 1, **thing.for_the_page()})
        elif not (hasattr(type(thing), "_repr_html_") and (html := thing._repr_html_())):
            self.write("text", repr(thing))
        elif len(html) > MOST_HTML:
            self._cut_off()
        else:
            self._send(kind, str(html))

    def _cut_off(self) -> None:
        if self._draws and not self._noted:
            self._noted = True
            self._send("note", CUT_OFF)


def _kind(thing: object) -> str:
    if isinstance(thing, Shown):
        return "figure"
    return "verdict" if isinstance(thing, Verdict) else "html"


class Stream(io.TextIOBase):
    """Standard output or standard error."""

    encoding = "utf-8"

    def __init__(self, kind: str) -> None:
        self.kind = kind

    def write(self, text: str) -> int:
        if outputs := CURRENT.get():
            outputs.write(self.kind, text)
        return len(text)

    def isatty(self) -> bool:
        return True  # so that progress bars show


#: The outputs of the cell that is running in a page. In a notebook or a script it is None.
CURRENT: ContextVar[Outputs | None] = ContextVar("outputs", default=None)
