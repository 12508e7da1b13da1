"""The sources of one edition of the book: in a language, with its solutions or without."""

import json
from pathlib import Path

from ensemble_lib.base.words import LANGUAGES, speaking, tr, trc
from ensemble_lib.book import BookError
from ensemble_lib.book.markup.passages import headings, passages, rewritten
from ensemble_lib.book.markup.quotations import with_quotations
from ensemble_lib.book.markup.solutions import without_solutions
from ensemble_lib.book.translation import code, prose
from ensemble_lib.book.translation.messages import IN_MARKDOWN, SETTING

FOLDERS = ("chapters", "slides")
ENGLISH_HEADINGS = "headings.json"


def languages(root: Path) -> list[str]:
    """English, and each language that the project has a translation into."""
    return [name for name in LANGUAGES if name == "en" or (root / "translations" / name).is_dir()]


def pages_of(root: Path) -> list[Path]:
    """The files of the chapters and of the slides."""
    return sorted(file for name in FOLDERS for file in root.glob(f"{name}/*.*") if file.is_file())


def sources(root: Path, language: str, solutions: bool) -> dict[str, bytes]:
    """The pages and the settings, by their names in the project."""
    files = [root / "_config.yml", root / "_toc.yml", *pages_of(root)]
    found = {file.relative_to(root).as_posix(): file.read_bytes() for file in files}
    pages = [name for name in found if name.startswith("chapters/") and name.endswith(".md")]
    if language != "en" or not solutions:
        found = _edition(root, found, language, solutions)
    return found | {
        n: with_quotations(found[n].decode(), root / n, language).encode() for n in pages
    }


def _edition(
    root: Path, found: dict[str, bytes], language: str, solutions: bool
) -> dict[str, bytes]:
    texts = {
        n: f.decode() for n, f in found.items() if n.endswith((".ipynb", ".md", ".yml", ".toml"))
    }
    english = {}
    for name, text in texts.items():
        try:
            english[name] = headings(name, text)
            found[name] = in_edition(root, name, text, language, solutions).encode()
        except ValueError as error:
            raise BookError("{} cannot be read as a notebook: {}", root / name, error) from None
    return found | {ENGLISH_HEADINGS: json.dumps(english).encode()}


def in_edition(root: Path, name: str, page: str, language: str, solutions: bool = True) -> str:
    """One file, given its name in the project and its English."""
    page = page.replace("\r\n", "\n")
    if language != "en":
        page = _translated(name, page, prose.file_of(root / name, root, language))
    if not solutions:
        page = without_solutions(Path(name), page.encode()).decode()
    if language == "en":
        return page
    with speaking(language):
        if name.endswith((".yml", ".toml")):
            return SETTING.sub(lambda words: tr(words[0]), page)
        page = rewritten(name, page, lambda _, text: _with_messages(text))
        return _speaking_notebook(page, language) if name.endswith(".ipynb") else page


def _translated(name: str, page: str, file: Path) -> str:
    done, english = prose.read(file), passages(name, page)
    page = code.in_language(name, page, prose.read_code(file))
    return rewritten(name, page, lambda key, text: prose.filled(english[key], done.get(key), text))


def _with_messages(text: str) -> str:
    return IN_MARKDOWN.sub(lambda words: trc("in a page", words[0]), text)


def _speaking_notebook(page: str, language: str) -> str:
    """The notebook with a first cell that sets the language, and its plots described in it."""
    notebook = json.loads(page)
    for cell in notebook["cells"]:
        if image := cell["metadata"].get("mystnb", {}).get("image"):
            image["alt"] = tr(image["alt"])
    first = f'from ensemble_lib import set_language\n\nset_language("{language}")'
    cell = {"cell_type": "code", "id": "language", "metadata": {"tags": ["remove-cell"]}}
    notebook["cells"].insert(1, cell | {"source": first, "execution_count": None, "outputs": []})
    return json.dumps(notebook, ensure_ascii=False, indent=1)
