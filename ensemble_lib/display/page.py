"""The JavaScript renderer as one script, and a figure as HTML."""

import json
import os
import re
import uuid
from collections.abc import Mapping
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from ensemble_lib.base.html import plain
from ensemble_lib.base.words import tr

WEB = Path(__file__).parent / "web"
MODULES = (
    *("dom", "mark", "marks", "panels", "controls", "links", "keeping", "following", "placing"),
    *("editing", "vector", "fonts", "saving", "channel", "figure"),
)
FIGURE = tuple(WEB / f"{name}.js" for name in MODULES)


def script(*modules: Path) -> str:
    """The modules as one, in the reader's language."""
    return translator(code := joined(*modules)) + code


def translator(code: str) -> str:
    """The function `tr` of JavaScript, which knows the messages of this code."""
    known = {message: tr(message) for message in messages_in(code) if tr(message) != message}
    table = json.dumps(known, ensure_ascii=False, sort_keys=True)
    return f"const MESSAGES = {table};\n{joined(WEB / 'words.js')}"


def messages_in(code: str) -> list[str]:
    """The text of each `tr("…")`."""
    return [json.loads(text) for text in re.findall(r'\btr\(\s*("(?:[^"\\]|\\.)*")', code)]


@cache
def joined(*modules: Path) -> str:
    """The modules joined into one, since a widget and a page from file:// can import nothing."""
    code = "\n".join(module.read_text(encoding="utf-8") for module in modules)
    return re.sub(r"^import .*\n|^export (?!default)", "", code, flags=re.MULTILINE)


@cache
def style() -> str:
    """The renderer's CSS."""
    return (WEB / "figure.css").read_text(encoding="utf-8")


def figure_html(packed: str, state: Mapping[str, Any], description: str) -> str:
    """HTML that shows the figure and works its controls, with no kernel and no network."""
    name = f"figure-{uuid.uuid4().hex}"
    data = f'data-pack="{packed}" data-state="{escape(json.dumps(state))}"'
    holder = f'<div id="{name}" {data}><p>{plain(description)}</p></div>'
    if os.environ.get("ENSEMBLE_BOOK_BUILD"):  # the book's pages share one copy of the renderer
        return holder
    code = f'{script(*FIGURE, WEB / "saved.js")}\nmountSaved(document.getElementById("{name}"));'
    return f'<style>{style()}</style>{holder}<script type="module">{code}</script>'
