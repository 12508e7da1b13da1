"""The site's own scripts and style sheets. They join it after Sphinx, so an edit runs no chapter.

A page loads one script, which is not a module, since file:// would refuse that.
"""

from pathlib import Path

from ensemble_lib.base.words import LANGUAGES, speaking
from ensemble_lib.book.run_in_browser.python import PAGE
from ensemble_lib.book.site.runtime import EDITOR, EDITOR_FOLDER, SEARCH
from ensemble_lib.book.system.bundler import script
from ensemble_lib.book.system.downloads import Package
from ensemble_lib.book.system.files import Files
from ensemble_lib.display.modules import Modules, messages_of, modules, with_messages
from ensemble_lib.display.page import style

STATIC = Path(__file__).with_name("static")


def own_files(languages: list[str], live: bool) -> Files:
    """By their names in the site. A `live` one has the packages that `runtime.py` fetches."""
    entries = {name: modules(STATIC / name) for name in ("book.js", "page.js", "practice.js")}
    files = {f"_static/{sheet.name}": sheet.read_text("utf-8") for sheet in STATIC.glob("*.css")}
    sheets = (PAGE / "page.css", STATIC / "practice" / "practice.css")
    files["_static/page.css"] = style() + "".join(sheet.read_text("utf-8") for sheet in sheets)
    if live:
        entries["search.js"] = modules(STATIC / "search.js", _importable(SEARCH))
        layout = EDITOR.files()["dist/layout.css"].decode()
        files["_static/page.css"] = layout + files["_static/page.css"]
        editor = script(modules(PAGE / "prism.js", _importable(EDITOR)))
        files[f"{EDITOR_FOLDER}/bundle.js"] = f"document.currentScript.data = {editor};\n"
    for name, found in entries.items():  # run_in_browser/page/watch.js awaits this
        start = f"window.ensembleStarted = {script(_in(languages, found))};\n"
        files[f"_static/{name}"] = f"if (!window.ensembleTooOld) {start}"
    return {name: text.encode() for name, text in files.items()}


def _in(languages: list[str], found: Modules) -> Modules:
    """The editions share their scripts, which speak the language of the page."""
    tables = []
    for name in languages:
        with speaking(name):
            tables.append(f'"{LANGUAGES[name]}": {messages_of(found)}')
    return with_messages(found, f"{{{', '.join(tables)}}}[document.documentElement.lang] ?? {{}}")


def _importable(package: Package) -> Files:
    return {f"{package.name}/{name}": file for name, file in package.files().items()}
