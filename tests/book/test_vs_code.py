"""The students' notebooks in VS Code: formulas are typeset, and phrases set their figures."""

import json
import re
from urllib.parse import parse_qsl

import pytest
from in_node import found_by

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.base.words import LANGUAGES, speaking
from ensemble_lib.book.system.downloads import PINNED, Package
from ensemble_lib.book.translation.edition import sources
from ensemble_lib.display.modules import WEB
from ensemble_lib.figures.kit.live import library_figures

pytestmark = pytest.mark.slow  # it needs Node.js

MARKDOWN = "92d558d598622172ea012e7990227dc59199742d0a9dfaed97786ca28b62adfa"
PLUGIN = "763ae1c76cda85d2ef066cc25908e9a1ffa7c6becef83942f5e891006aff5c94"
FAULTY = {"touching": "the $n$th root", "unknown": r"$\melon$"}
CHAPTERS = "".join(page.read_text("utf-8") for page in shipped_root().glob("chapters/*.*"))
LINKS = sorted(set(re.findall(r"\(#(figure=.*?)\)", CHAPTERS)))
TWO_READINGS = "figure=a&b=1.5&v=1", {"name": "a", "controls": [{"name": "b", "values": [1.5, 15]}]}


def texts():
    for language in LANGUAGES:
        with speaking(language):
            pages = sources(shipped_root(), language, solutions=True)
        for name, page in pages.items():
            if name.startswith("chapters/") and name.endswith(".md"):
                yield f"{language}/{name}", page.decode()
            for cell in json.loads(page)["cells"] if name.endswith(".ipynb") else []:
                if cell["cell_type"] == "markdown":
                    yield f"{language}/{name}#{cell['id']}", "".join(cell["source"])


def choices(link):
    """The part of its figure's pack that a link may name."""
    figure = library_figures()[dict(parse_qsl(link))["figure"]]
    controls = [{"name": one.name, "values": list(one.values)} for one in figure.controls]
    point_sets = {one.name: {} for one in figure.data}
    return {"name": figure.name, "controls": controls, "pointSets": point_sets}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    markdown = Package("npm", "markdown-it", "15.2.2", MARKDOWN).files()
    plugin = Package("npm", "@vscode/markdown-it-katex", "1.1.2", PLUGIN).files()
    files = {
        "markdown-it.mjs": markdown["dist/browser/markdown-it.esm.min.mjs"],
        "plugin.cjs": plugin["dist/index.js"],
        "node_modules/katex.js": PINNED["katex"].files()["dist/katex.js"],
        "slugs.mjs": (WEB / "slugs.js").read_bytes(),
    }
    links = [*((link, choices(link)) for link in LINKS), TWO_READINGS]
    asked = {"texts": dict(texts()) | FAULTY, "links": links}
    return found_by("like_vs_code.mjs", tmp_path_factory.mktemp("vs-code"), files, asked)


def test_every_formula_of_both_editions_is_typeset(found):
    faults = {name: faults for name, faults in found["faults"].items() if faults}
    assert faults.keys() == FAULTY.keys(), faults


def test_every_link_is_known_without_its_punctuation_and_none_is_guessed(found):
    assert len(LINKS) > 200 and found["restored"] == [*LINKS, "figureab15v1"]
