"""The decks as web pages for reveal.js. They open as files, and ask nothing of a network."""

import json
import re
from html import escape
from pathlib import Path

from ensemble_lib.base.words import LANGUAGES, language
from ensemble_lib.book.site.build import Built
from ensemble_lib.book.site.formulas.typesetting import FORMULA, typeset
from ensemble_lib.book.site.gate import gate
from ensemble_lib.book.site.stored_figures import StoredFigures
from ensemble_lib.book.slides.decks import Deck
from ensemble_lib.book.system.bundler import bundled
from ensemble_lib.book.system.downloads import PINNED
from ensemble_lib.book.system.files import Files
from ensemble_lib.display.modules import modules
from ensemble_lib.display.page import style

ASSETS = Path(__file__).parent / "assets"
REVEAL = ("dist/reveal.js", "dist/reveal.css", "dist/plugin/notes.js", "LICENSE")
#: Arimo has the widths of Arial, so that a line breaks in one place on the web and in PowerPoint.
FONT = re.compile(
    r"LICENSE|(400|700|400-italic)\.css|files/arimo-[\w-]+-(400-\w+|700-normal)\.woff2"
)
STYLES = ("reveal/reveal", "arimo/400", "arimo/700", "arimo/400-italic", "katex/katex", "deck")
SCRIPTS = ("reveal/reveal", "reveal/notes", "deck")
WITH_TEX = r'\g<start> data-tex="\g<tex>">\g<delimited>'  # PowerPoint's equations are made from it
PAGE = """<!doctype html>
<html lang="{language}"><head><meta charset="utf-8">{gate}<title>{title}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="assets/melon.svg">{styles}</head>
<body><div id="deck"><div class="slides">
{slides}
</div></div>
<script type="application/json" id="packs">{packs}</script>{scripts}</body></html>
"""


def web_decks(built: Built, decks: list[Deck], figures: StoredFigures) -> Files:
    """A page for each deck, and in `assets/` all that they share."""
    pages, for_formulas = typeset({f"{deck.name}.html": _page(deck, figures) for deck in decks})
    assets = {f"assets/{name}": file for name, file in (_assets(built) | for_formulas).items()}
    return {name: page.encode() for name, page in pages.items()} | assets


def _page(deck: Deck, figures: StoredFigures) -> str:
    return PAGE.format(
        language=LANGUAGES[language()],
        gate=gate(),
        title=escape(deck.title),
        styles="".join(f'<link rel="stylesheet" href="assets/{name}.css">' for name in STYLES),
        slides="\n".join(FORMULA.sub(WITH_TEX, slide.html) for slide in deck.slides),
        packs=json.dumps({s.figure: figures.packed[s.figure] for s in deck.slides if s.figure}),
        scripts="".join(f'<script src="assets/{name}.js"></script>' for name in SCRIPTS),
    )


def _assets(built: Built) -> Files:
    reveal, font = PINNED["reveal.js"].files(), PINNED["@fontsource/arimo"].files()
    return {
        **{f"reveal/{Path(name).name}": reveal[name] for name in REVEAL},
        **{f"arimo/{name}": file for name, file in font.items() if FONT.fullmatch(name)},
        "melon.svg": (built.pages / "_static" / "melon.svg").read_bytes(),
        "deck.js": bundled(modules(ASSETS / "deck.js")).encode(),
        "deck.css": (built.faces + style() + (ASSETS / "deck.css").read_text("utf-8")).encode(),
    }
