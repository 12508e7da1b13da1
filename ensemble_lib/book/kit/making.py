"""The kit's files, by name: slides, PDFs, and both as a part of the site."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from html import escape
from pathlib import Path

from ensemble_lib.base.words import speaking, tr
from ensemble_lib.book.files import Files, write_whole
from ensemble_lib.book.kit.layout import Measurer
from ensemble_lib.book.kit.paper import paper_files
from ensemble_lib.book.kit.slides import lectures, read_decks
from ensemble_lib.book.kit.stored_figures import StoredFigures
from ensemble_lib.book.kit.tools import chromium
from ensemble_lib.book.kit.web_decks import assets, deck_page
from ensemble_lib.book.site import Built, fingerprint

FOR_POWERPOINT, FOR_PAPER = ("playwright", "pptx", "pypandoc"), ("playwright", "pypdf")


def web_slides(built: Built) -> Files:
    """A page for each deck, and what they share."""
    figures = StoredFigures(built.pages)
    pages = {f"{deck.name}.html": deck_page(deck, figures) for deck in read_decks(built, figures)}
    return pages | assets(built)


def slides(built: Built) -> Files:
    """Each deck as a web page and as a PowerPoint file."""
    return web_slides(built) | _kept(built, powerpoint_files)


def powerpoint_files(built: Built) -> Files:
    """Each deck as a PowerPoint file."""
    from ensemble_lib.book.kit.powerpoint import powerpoint  # it needs the extra "kit"

    files = {}
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        for name, contents in web_slides(built).items():
            write_whole(Path(scratch, name), contents)
        measurer = Measurer(browser)
        for deck in read_decks(built, StoredFigures(built.pages)):
            print(f"Making {deck.name}.pptx.", flush=True)
            laid_out = measurer.lay_out(deck, Path(scratch, f"{deck.name}.html"))
            files[f"{deck.name}.pptx"] = powerpoint(deck.title, laid_out)
    return files


def pdfs(built: Built) -> Files:
    """The book and the handout."""
    return _kept(built, paper_files)


def with_kit(built: Built, site: Files) -> Files:
    """The site with the kit in `kit/`, and links to it where a page has `<!-- kit: NAME -->`."""
    with speaking(built.language):
        return (
            site
            | _linked(built, site)
            | {f"kit/{n}": f for n, f in (slides(built) | pdfs(built)).items()}
        )


def _linked(built: Built, site: Files) -> Files:
    rows = "".join(
        f'<tr><td><a href="../kit/{name}.html">{escape(about["title"])}</a></td>'
        f'<td><a href="../kit/{name}.pptx">{name}.pptx</a></td></tr>'
        for name, about in lectures(built).items()
    )
    links = {
        "slides": f'<table class="table"><tbody>{rows}</tbody></table>',
        "pdf": tr(
            '<p>On paper: <a href="{book}">the whole book as a PDF</a>, and '
            '<a href="{handout}">a two-page handout</a>.</p>',
            book="../kit/book.pdf",
            handout="../kit/handout.pdf",
        ),
    }
    pages = {name: page for name, page in site.items() if name.endswith(".html")}
    for kind, html in links.items():
        mark = f"<!-- kit: {kind} -->".encode()
        pages = {name: page.replace(mark, html.encode()) for name, page in pages.items()}
    return pages


def zipped(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """The files at the top of an archive, as course platforms expect."""
    with zipfile.ZipFile(contents := io.BytesIO(), "w", compression) as archive:
        for name, file in sorted(files.items()):
            archive.writestr(name, file)
    return contents.getvalue()


def _kept(built: Built, make: Callable[[Built], Files]) -> Files:
    """What takes minutes to make is kept until the book, the slides or the kit's code change."""
    code = [file for file in Path(__file__).parent.rglob("*.*") if file.suffix != ".pyc"]
    mark = fingerprint([built.stamp, *built.source.glob("slides/*.*"), *code])
    file = built.pages.with_name(f"{make.__name__}-{mark}.zip")
    if not file.exists():
        for old in file.parent.glob(f"{make.__name__}-*.zip"):
            old.unlink()
        write_whole(file, zipped(make(built), zipfile.ZIP_STORED))
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
