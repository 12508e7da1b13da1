"""A book that is handed out must be whole. One that is read here can do without a download."""

from ensemble_lib.book import BookError
from ensemble_lib.book.run_in_browser.python import python_files
from ensemble_lib.book.system.bundler import esbuild
from ensemble_lib.book.system.downloads import PINNED
from ensemble_lib.book.translation.fonts import font_files


def require_all_parts() -> None:
    """Fetch and prepare all that comes from other packages, or stop before any long work."""
    try:
        for name, package in PINNED.items():
            if not name.startswith("@esbuild/"):  # of these, only this machine's is needed
                package.archive()
        esbuild()
        python_files()
        font_files()
    except (BookError, OSError) as error:
        raise BookError(
            "A part of the book could not be fetched, so nothing was written. {}\n"
            "Check the network, and run the command again. The README says how to use a mirror.",
            error,
        ) from None
