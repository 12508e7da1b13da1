"""The book as one PDF, and the handout. Chromium prints both."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from ensemble_lib.base.words import LANGUAGES, language
from ensemble_lib.book import BookError
from ensemble_lib.book.markup.quotations import Chapters
from ensemble_lib.book.pdf.manuscript import Entry, manuscript
from ensemble_lib.book.site.build import Built
from ensemble_lib.book.site.formulas.typesetting import SHEET, typeset
from ensemble_lib.book.site.kept import kept
from ensemble_lib.book.site.runtime import KATEX_LICENCE
from ensemble_lib.book.site.stored_figures import StoredFigures
from ensemble_lib.book.system.bundler import script
from ensemble_lib.book.system.chromium import chromium
from ensemble_lib.book.system.files import Files
from ensemble_lib.display.modules import modules
from ensemble_lib.display.page import style

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Page

FOR_PAPER = ("playwright", "pypdf")
ASSETS = Path(__file__).parent / "assets"
HANDOUT_TYPE = [10.5, 10, 9.75, 9.5, 9.25, 9, 8.5, 8]  # points; the largest that fits is taken


def paper_files(built: Built) -> dict[str, bytes]:
    """Both PDFs, by name."""
    with chromium() as browser:
        return {"book.pdf": book_pdf(browser, built), "handout.pdf": handout_pdf(browser, built)}


def book_pdf(browser: "Browser", built: Built) -> bytes:
    """Printed twice: the first print tells on which page everything falls."""
    from pypdf import PdfReader, PdfWriter

    book = manuscript(built)
    css = (built.pages / "_static" / SHEET).read_text("utf-8") + _sheets("paper-book.css")
    with _opened(browser, built, book.title, book.body, css) as page:
        _step(page, "layOutBook")
        places = _places(PdfReader(_printed(page)))
        _step(page, "numberPages", {name: place[0] + 1 for name, place in places.items()})
        writer = PdfWriter(_printed(page), incremental=True)
    _add_bookmarks(writer, book.contents, places)
    writer.page_mode = "/UseOutlines"
    writer.write(file := BytesIO())
    return file.getvalue()


def handout_pdf(browser: "Browser", built: Built) -> bytes:
    """`slides/handout.md`, on the two sides of one sheet."""
    from pypdf import PdfReader

    source = (built.source / "slides" / "handout.md").read_text("utf-8")
    body = Chapters(built.source / "chapters", StoredFigures(built.pages).algorithms).html(source)
    title = source.partition("\n")[0].removeprefix("# ")
    pages, files = typeset({"slides/handout.md": body}, with_katex=KATEX_LICENCE in built.runtime)
    css = files[SHEET].decode() + _sheets("handout.css")
    with _opened(browser, built, title, pages["slides/handout.md"], css) as page:
        for size in HANDOUT_TYPE:
            _step(page, "setTypeSize", size)
            if len(PdfReader(file := _printed(page)).pages) <= 2:
                return file.getvalue()
    raise BookError("The handout does not fit on two pages. Shorten slides/handout.md.")


def _sheets(own: str) -> str:
    return "".join((ASSETS / name).read_text("utf-8") for name in ("paper.css", own))


@contextmanager
def _opened(browser: "Browser", built: Built, title: str, body: str, css: str) -> Iterator["Page"]:
    """A browser's page that holds the HTML, with its fonts loaded."""
    static = (built.pages / "_static").resolve().as_uri()
    document = f"""<!doctype html>
        <html lang="{LANGUAGES[language()]}" data-theme="light">
        <meta charset="utf-8"><title>{escape(title)}</title>
        <link rel="stylesheet" href="{static}/pygments.css">
        <style>{built.faces}{style()}{css}</style>
        <script src="paper.js"></script>
        <body style="display:none">{body}</body></html>"""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, browser.new_page() as page:
        (file := Path(folder) / "paper.html").write_text(document, "utf-8")
        steps = f"const steps = {script(modules(ASSETS / 'paper.js'))};"
        file.with_suffix(".js").write_text(steps, "utf-8")
        page.emulate_media(media="screen")  # so that what is measured is what is printed
        page.goto(file.as_uri(), timeout=0)
        # Text that is laid out before its font has loaded is printed without it.
        page.evaluate("Promise.all([...document.fonts].map((font) => font.load())).then(() => {})")
        page.evaluate("document.body.removeAttribute('style')")
        yield page


def _step(page: "Page", name: str, argument: object = None) -> Any:
    """Call one of the exports of `assets/paper.js`."""
    return page.evaluate(f"async (argument) => (await steps).{name}(argument)", argument)


def _printed(page: "Page") -> BytesIO:
    return BytesIO(page.pdf(prefer_css_page_size=True, print_background=True))


def _places(reader: Any) -> dict[str, tuple[int, float]]:
    """For each id that a link names, the index of its page and its height on that page."""
    return {
        unquote(name.removeprefix("/")): (reader.get_destination_page_number(one), float(one.top))
        for name, one in reader.named_destinations.items()
    }


def _add_bookmarks(
    writer: Any, entries: list[Entry], places: dict[str, tuple[int, float]], parent: Any = None
) -> None:
    from pypdf.generic import Fit

    for entry in entries:
        index, top = places[entry.target]
        fit = Fit.xyz(top=top)
        mark = writer.add_outline_item(
            title=entry.title, page_number=index, parent=parent, fit=fit, is_open=False
        )
        _add_bookmarks(writer, entry.below, places, mark)


def pdfs(built: Built) -> Files:
    """The book and the handout."""
    return kept(built, "paper", lambda: paper_files(built))
