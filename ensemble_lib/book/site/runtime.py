"""The site's files that come from other packages: Python for the browser, the editor, search."""

import posixpath
import re

from ensemble_lib.book import BookError
from ensemble_lib.book.run_in_browser.python import python_files
from ensemble_lib.book.system.downloads import PINNED
from ensemble_lib.book.translation.fonts import font_files

EDITOR, SEARCH = PINNED["prism-code-editor"], PINNED["minisearch"]
EDITOR_FOLDER = f"_static/{EDITOR.name}-{EDITOR.version}"
SEARCH_FOLDER = f"_static/{SEARCH.name}-{SEARCH.version}"
EDITOR_MODULES = (  # those that page/editor.js imports
    "index.js",
    "extensions/commands/index.js",
    "prism/index.js",
    "prism/languages/python.js",
    "languages/python.js",
)


def runtime_files() -> dict[str, bytes]:
    """The files, by their names in the site. If they cannot be had: none, and a note why."""
    try:
        files = python_files()
        files |= {f"{EDITOR_FOLDER}/{name}": file for name, file in _editor().items()}
        return files | {f"{SEARCH_FOLDER}/{name}": file for name, file in _search().items()}
    except (BookError, OSError) as error:
        print(
            f"Python for the browser could not be fetched. {error}\n"
            'The book and its sliders will work, but not Run or "Edit the data", and search '
            "will be simpler. Each build tries again. "
            "To fetch from a mirror, set PIP_INDEX_URL and npm_config_registry.",
            flush=True,
        )
        return {}


def chinese_font() -> dict[str, bytes]:
    """The font's files, by their names in the site. If it cannot be had: none, and a note why."""
    try:
        return font_files()
    except (BookError, OSError) as error:
        print(
            f"The Chinese font could not be fetched. {error}\n"
            "The Chinese edition will use the fonts of each machine. Each build tries again.",
            flush=True,
        )
        return {}


def _editor() -> dict[str, bytes]:
    """The editor's modules and all that they import, its style sheet and its licence."""
    package = EDITOR.files()
    files = {"LICENSE": package["LICENSE"], "layout.css": package["dist/layout.css"]}
    wanted = list(EDITOR_MODULES)
    while wanted:
        if (name := wanted.pop()) not in files:
            files[name] = package[f"dist/{name}"]
            for path in re.findall(r'^import .*"(.*)";$', files[name].decode(), re.MULTILINE):
                wanted.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), path)))
    return files


def _search() -> dict[str, bytes]:
    """MiniSearch as a plain script, and its licence."""
    package = SEARCH.files()
    return {"index.js": package["dist/umd/index.js"], "LICENSE": package["LICENSE.txt"]}
