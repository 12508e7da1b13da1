"""A figure as HTML."""

import json
import os
import uuid
from collections.abc import Mapping
from functools import cache
from html import escape
from typing import Any

from ensemble_lib.base.html import plain
from ensemble_lib.display.modules import WEB, linked, modules


@cache
def style() -> str:
    """The renderer's CSS."""
    return "".join((WEB / name).read_text("utf-8") for name in ("figure.css", "player.css"))


def figure_html(packed: str, state: Mapping[str, Any], description: str) -> str:
    """HTML that shows the figure and works its controls, with no kernel and no network."""
    name = f"figure-{uuid.uuid4().hex}"
    data = f'data-pack="{packed}" data-state="{escape(json.dumps(state))}"'
    holder = f'<div id="{name}" {data}><p>{plain(description)}</p></div>'
    if os.environ.get("ENSEMBLE_BOOK_BUILD"):  # the book's pages share one copy of the renderer
        return holder
    renderer = linked(modules(WEB / "saved.js"))
    code = f'(await {renderer}).mountSaved(document.getElementById("{name}"));'
    return f'<style>{style()}</style>{holder}<script type="module">{code}</script>'
