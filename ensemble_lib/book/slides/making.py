"""The decks' files, by name."""

import tempfile
from pathlib import Path

from ensemble_lib.book.site.build import Built
from ensemble_lib.book.site.kept import kept
from ensemble_lib.book.slides.decks import read_decks
from ensemble_lib.book.slides.layout import Measurer
from ensemble_lib.book.slides.stored_figures import StoredFigures
from ensemble_lib.book.slides.web_decks import assets, deck_page
from ensemble_lib.book.system.chromium import chromium
from ensemble_lib.book.system.files import Files, write_whole

FOR_POWERPOINT = ("playwright", "pptx", "pypandoc")


def web_slides(built: Built) -> Files:
    """A page for each deck, and what they share."""
    figures = StoredFigures(built.pages)
    pages = {f"{deck.name}.html": deck_page(deck, figures) for deck in read_decks(built, figures)}
    return pages | assets(built)


def slides(built: Built) -> Files:
    """Each deck as a web page and as a PowerPoint file."""
    return web_slides(built) | kept(built, powerpoint_files)


def powerpoint_files(built: Built) -> Files:
    """Each deck as a PowerPoint file."""
    from ensemble_lib.book.slides.powerpoint import powerpoint  # it needs the extra "kit"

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
