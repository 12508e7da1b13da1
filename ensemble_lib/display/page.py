"""A figure as HTML."""

import base64
import gzip
import json
import os
import uuid
from collections.abc import Mapping
from functools import cache
from html import escape
from typing import Any

from ensemble_lib.base.html import plain
from ensemble_lib.base.words import language
from ensemble_lib.display.modules import WEB, linked, modules
from ensemble_lib.display.oldest import is_new_enough, too_old


@cache
def style() -> str:
    """The renderer's CSS."""
    return "".join((WEB / name).read_text("utf-8") for name in ("figure.css", "player.css"))


@cache
def _renderer(_language: str) -> str:
    """A JavaScript function that draws in a holder. Every figure brings it, so it is compressed."""
    script = f"export default await {linked(modules(WEB / 'saved.js'))};"
    packed = base64.b64encode(gzip.compress(script.encode(), mtime=0)).decode()
    opener = (WEB / "opener.js").read_text("utf-8")
    return f'({opener})("{packed}", {is_new_enough()}, {json.dumps(too_old(), ensure_ascii=False)})'


def figure_html(packed: str, state: Mapping[str, Any], description: str) -> str:
    """HTML that shows the figure and works its controls, with no kernel and no network."""
    name = f"figure-{uuid.uuid4().hex}"
    data = f'data-pack="{packed}" data-state="{escape(json.dumps(state))}"'
    holder = f'<div id="{name}" {data}><p>{plain(description)}</p></div>'
    if os.environ.get("ENSEMBLE_BOOK_BUILD"):  # the book's pages share one copy of the renderer
        return holder
    code = f'{_renderer(language())}(document.getElementById("{name}"));'
    return f'<style>{style()}</style>{holder}<script type="module">{code}</script>'
