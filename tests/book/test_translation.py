"""The Chinese edition is whole, and cannot drift from the English."""

import ast
import io
import json
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from babel.messages.catalog import Message
from bs4 import BeautifulSoup
from english import comments, english_in, shape
from fontTools.ttLib import TTFont
from packs import pack_of
from small_book import ROOT

from ensemble_lib.base.shipped import PACKAGE
from ensemble_lib.base.words import english, listed, speaking, tr, trn
from ensemble_lib.book.student_notebooks.copies import update_copies
from ensemble_lib.book.translation import messages, prose
from ensemble_lib.book.translation.fonts import book_font
from ensemble_lib.book.translation.status import passages_to_do, still_to_do

CHINESE = ROOT / "translations" / "zh"
PAGES = sorted(path.stem for path in (ROOT / "chapters").glob("*.*"))
ENGLISH = (
    "## Stumps\n\nA **weak learner** (弱学习器) errs 0.3, or $\\epsilon$. [See](a.md)\n\n$$x$$"
)
RIGHT = (
    "## 树桩\n\n**弱学习器**（weak learner）的错误率是 0.3，即 $\\epsilon$。[见此]({{1}})\n\n{{2}}"
)
TRANSLATE = {"trn", "trc", *messages.TAKING_A_MESSAGE}
#: matplotlib's own words, mistakes of an author, an error that is caught, a script and a context.
NOT_FOR_READERS = [
    *(" has no attribute ", " must be one of ", ". Rename the one in ", "Dates, durations and"),
    *("Failed to find font ", "Two checks are named", "export default async"),
    *("export default await", "in the source", "outside lower right"),
]


def test_nothing_needs_translating():
    assert list(still_to_do(ROOT, "zh")) == []


def test_a_passage_gets_its_equations_and_links_from_the_english():
    whole = prose.filled(ENGLISH, prose.Translated(prose.checksum(ENGLISH), RIGHT))
    assert whole == RIGHT.replace("{{1}}", "a.md").replace("{{2}}", "$$x$$")


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("0.3", "0.4", "numbers"),
        ("{{2}}", "", "equations"),
        ("{{1}}", "b.md", "links"),
        ("epsilon", "alpha", "formulas"),
        ("## ", "### ", "headings"),
        ("（weak learner）", "", "terms"),
        ("的错误率", "**注意：**错误率", "asterisk"),
        (RIGHT, prose.words_of(ENGLISH), "still in English"),
    ],
)
def test_a_translation_that_differs_is_named_and_is_not_shown(old, new, fault):
    wrong = prose.Translated(prose.checksum(ENGLISH), RIGHT.replace(old, new))
    assert fault in " ".join(prose.faults(ENGLISH, wrong))
    assert prose.filled(ENGLISH, wrong) == ENGLISH


def test_a_changed_a_new_and_a_removed_passage_are_listed(tmp_path):
    for folder in ("chapters", "translations/zh/chapters"):
        (tmp_path / folder).mkdir(parents=True)
    shutil.copy(CHINESE / "chapters" / "00-start.md", tmp_path / "translations/zh/chapters")
    notebook = nbformat.read(ROOT / "chapters" / "00-start.ipynb", 4)
    notebook.cells[0].source += " More."
    notebook.cells[-1] = nbformat.v4.new_markdown_cell("New words.")
    nbformat.write(notebook, tmp_path / "chapters" / "00-start.ipynb")
    changed, new, removed = passages_to_do(tmp_path, "zh")
    assert "has changed" in changed and "no longer has" in removed
    assert new.endswith(f"@@ {notebook.cells[-1].id} {prose.checksum('New words.')}\nNew words.")


def test_a_message_needs_a_translation_with_the_same_fields():
    message = Message("{} of {:.2f}")
    assert messages.fault(message, Message(message.id, "{1:.2f} 中的 {0}")) == ""
    for wrong in (None, Message(message.id, ""), Message(message.id, "{} 中的 {}")):
        assert messages.fault(message, wrong)


def test_no_sentence_in_the_library_escapes_translation():
    found = []
    for file in set(PACKAGE.rglob("*.py")) - {*PACKAGE.glob("book/**/*.py")}:
        nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
        marked = {node.value for node in nodes if isinstance(node, ast.Expr)}  # docstrings
        for call in [node for node in nodes if isinstance(node, ast.Call)]:
            if getattr(call.func, "id", "") in TRANSLATE:
                marked |= set(call.args[:2])
        texts = [n.value for n in nodes if isinstance(n, ast.Constant) and n not in marked]
        found += [(file.name, t) for t in texts if isinstance(t, str) and english_in(t)]
    assert sorted(text[:20] for _, text in found) == NOT_FOR_READERS


def test_the_edition_keeps_to_its_terms():
    rows = re.findall(r"^\|.*\|.*\| (.+) \|$", (CHINESE / "terms.md").read_text("utf-8"), re.M)
    avoided = [word for row in rows[1:] for word in row.split("、")]
    assert len(avoided) > 10
    for file in [*CHINESE.glob("*/*.md"), CHINESE / "messages.po", ROOT / "README.zh.md"]:
        text = re.sub("也称(“[^”]+”[、或]?)+", "", file.read_text("utf-8"))  # an everyday synonym
        assert re.findall("|".join([*avoided, "个体(?!学习器|分类器|与集成)"]), text) == [], (
            file.name
        )


def test_the_books_font_has_every_chinese_character():
    text = "".join(file.read_text("utf-8") for file in CHINESE.rglob("*.*"))
    for weight in (400, 700):
        known = TTFont(io.BytesIO(book_font(weight))).getBestCmap()
        assert [
            one for one in set(text) if "\u2e80" <= one <= "\uffef" and ord(one) not in known
        ] == []


def test_english_is_the_default_and_names_a_translated_message():
    assert trn("{n} {noun}", "{n} {nouns}", 1, noun="melon", nouns="melons") == "1 melon"
    assert listed([7, 10, 15]) == "7, 10 and 15"
    with speaking("zh"):
        melon = tr("{noun} {number}", noun=tr("melon"), number=7)
        assert (melon, english(melon), listed([7, 10, 15])) == ("7 号瓜", "melon 7", "7、10 和 15")


def test_the_language_is_set_before_the_figures_are_imported_or_not_at_all():
    def python(*lines):
        code = "\n".join(["from ensemble_lib import set_language", *lines])
        env = os.environ | {"PYTHONIOENCODING": "utf-8"}
        return subprocess.run([sys.executable, "-c", code], capture_output=True, env=env)

    figure = "from ensemble_lib.figures.start import many_votes"
    shown = python("set_language('zh')", figure, "print(many_votes.caption)").stdout.decode()
    assert re.search("[一-鿿]", shown) and not english_in(shown)
    assert "重启" in python(figure, "set_language('zh')").stderr.decode()


def test_chinese_copies_hold_the_same_code_and_an_edit_is_kept(tmp_path):
    with speaking("zh"):
        update_copies(ROOT / "chapters", tmp_path)
        for original in (ROOT / "chapters").glob("*.ipynb"):
            copy, theirs = (nbformat.read(f, 4) for f in (tmp_path / original.name, original))
            nbformat.validate(copy)
            assert 'set_language("zh")' in copy.cells.pop(1).source
            for ours, cell in zip(copy.cells, theirs.cells, strict=True):
                assert ours.id == cell.id
                if cell.cell_type == "code":
                    assert shape(ours.source) == shape(cell.source)
                    assert english_in("\n".join(comments(ours.source))) == []
            assert re.match("# .*[一-鿿]|# .*(Bagging|Stacking)", copy.cells[0].source)
        mine = tmp_path / "lab-adaboost.ipynb"
        mine.write_bytes(edited := mine.read_bytes().replace(b"raise NotImplementedError", b"pass"))
        update_copies(ROOT / "chapters", tmp_path)
    assert mine.read_bytes() == edited


def test_the_editions_share_their_python_and_their_scripts(site):
    files = [file for file in (site / "zh").rglob("*") if file.parent.name != "practice"]  # texts
    own = {file.name for file in files if file.suffix in (".js", ".bin", ".css")}
    assert own == {"passages.js", "katex.css"}


def scenes_text(pack):
    for scene in pack["scenes"].values():  # a readout's name is a key, and `labels` shows it
        scene["readout"] = [[scene["labels"].get(name, name), v] for name, v in scene["readout"]]
        scene["labels"] = None
    shown = [pack[part] for part in ("caption", "description", "marks")]
    shown += [[one["label"], *one.get("texts", [])] for one in pack["controls"] + pack["presets"]]
    identity = [pack["name"], *pack["scenes"], *(c["values"] for c in pack["controls"])]
    return json.dumps([shown, list(pack["scenes"].values())], ensure_ascii=False), identity


@pytest.mark.parametrize("name", PAGES)
def test_a_built_page_matches_its_english_and_has_no_english_sentence(site, name):
    files = (folder / "chapters" / f"{name}.html" for folder in (site, site / "zh"))
    theirs, ours = (BeautifulSoup(file.read_text("utf-8"), "lxml") for file in files)
    assert ours.html["lang"] == "zh-CN"

    def each(page, selector, attribute=None):
        found = page.article.select(selector)
        return [one[attribute] if attribute else one.text for one in found]

    assert each(ours, "section", "id") == each(theirs, "section", "id")
    for code in (".cell_input pre", ".eb-listing"):
        assert [*map(shape, each(ours, code))] == [*map(shape, each(theirs, code))]
        remarks = [one for block in each(ours, code) for one in comments(block)]
        assert english_in("\n".join(remarks)) == []
    for selector, part in [("[id^=term-], [id^=z8-], [id^=cell-]", "id"), ("a[href]", "href")]:
        assert set(each(theirs, selector, part)) <= set(each(ours, selector, part))

    for pair in zip(ours.select("[data-pack]"), theirs.select("[data-pack]"), strict=True):
        (text, identity), (_, expected) = (scenes_text(pack_of(one, site)) for one in pair)
        assert identity == expected and set(english_in(text)) == set()
    code = "script, style, code, .highlight-bash, .cell_input, .highlight-python, .eb-listing"
    quoted = {"reference": ", section section > :not(ul), .bd-toc-nav", "references": ", li"}
    for element in ours.select(code + quoted.get(name, "")):
        element.extract()
    labels = [one.get(a, "") for one in ours.select("*") for a in ("title", "aria-label", "alt")]
    assert set(english_in("\n".join([ours.body.get_text("\n"), *labels]))) == set()
