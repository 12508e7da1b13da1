"""Code exists once: an edition changes its strings and comments, and nothing else."""

import ast
import gettext
import hashlib
import inspect
import io
import json
import re

import nbformat
import pytest
from babel.messages import pofile
from bs4 import BeautifulSoup
from english import comments, shape
from small_book import ROOT

from ensemble_lib import tr
from ensemble_lib.base.code_words import reworded, texts_in
from ensemble_lib.base.shipped import PACKAGE
from ensemble_lib.base.words import compiled, later, speaking
from ensemble_lib.book.translation import prose
from ensemble_lib.book.translation.edition import in_edition
from ensemble_lib.book.translation.shown_source import remarks_shown
from ensemble_lib.book.translation.status import messages_to_do, passages_to_do
from ensemble_lib.display import source
from ensemble_lib.display.source import Source
from ensemble_lib.ensembles import adaboost, forest
from ensemble_lib.ensembles.perturbation import FlippedOutputs

CHINESE = re.compile("[一-鿿]")


def staged(root, cells, entries):
    """The Chinese of a notebook of these cells, named a, b, ..., and what `translate` lists."""
    made = [
        nbformat.v4.new_code_cell(code, id=name) for name, code in zip("abc", cells, strict=False)
    ]
    page = nbformat.writes(nbformat.v4.new_notebook(cells=made))
    for name, text in {"chapters/p.ipynb": page, "translations/zh/chapters/p.md": entries}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    ours = json.loads(in_edition(root, "chapters/p.ipynb", page, "zh"))["cells"]
    return [c["source"] for c in ours if c["id"] != "language"], list(passages_to_do(root, "zh"))


def test_strings_and_comments_are_found_as_python_finds_them():
    """In the library's own files, which have every kind of them."""
    for file in sorted(PACKAGE.glob("book/[mt]*/*.py")) + sorted(PACKAGE.glob("base/*.py")):
        code = file.read_text("utf-8")
        assert reworded(code, lambda text: text) == code
        found = [line for text in texts_in(code) if text[0] == "#" for line in text.split("\n")]
        assert found == comments(code), file
        marked = reworded(code, lambda text: re.sub(r"(?s)^(\w+=)?(\"+)(?=[^\"])", r"\1\2瓜", text))
        assert shape(marked) == shape(code), file


def test_a_cell_gets_chinese_strings_comments_and_docstrings(tmp_path):
    english = """%time pass
def f(d):
    \"\"\"Half of it.

    No more.
    \"\"\"
    # one long
    # remark
    return f"{{sum}} # {d['ripe']!r:>{d['ripe']}} of {1 / 3:.2f}"  # it's "so" 2"""
    entries = """@@ a code
- \"\"\"Half of it.
-
- No more.
- \"\"\"
+ \"\"\"取一半。\"\"\"
- # one long
- # remark
+ # 很长
+ # 的
+ # 注释
- f"{{sum}} # {} of {}"
+ f"{{和}} # {}，共 {} 个"
- 'ripe'
+ '好瓜'
- 'ripe'
+ '好瓜'
- # it's "so" 2
+ # 就是 2"""
    chinese = """%time pass
def f(d):
    \"\"\"取一半。\"\"\"
    # 很长
    # 的
    # 注释
    return f"{{和}} # {d['好瓜']!r:>{d['好瓜']}}，共 {1 / 3:.2f} 个"  # 就是 2"""
    assert staged(tmp_path, [english], entries) == ([chinese], [])


def test_an_f_string_of_python_3_12_may_hold_its_own_quotes():
    assert texts_in('f"{d["a}"]} rows"  # so') == ['f"{} rows"', '"a}"', "# so"]


def test_a_label_is_translated_and_an_option_of_the_same_spelling_is_not(tmp_path):
    cells = ['print("error", f(metric="error"), g("error"))', 'g("error")']
    label = '@@ a code\n- "error"\n+ "错误率"\n'
    whole = f'{label}= metric="error"\n= "error"\n@@ b code\n= "error"'
    expected = ['print("错误率", f(metric="error"), g("error"))', 'g("error")']
    assert staged(tmp_path, cells, whole) == (expected, [])
    ours, (first, second) = staged(tmp_path, cells, label)
    assert ours == cells
    assert first.endswith('@@ a code\n- "error"\n+ "错误率"\n- metric="error"\n+\n- "error"\n+')
    assert second.endswith('has no translation.\n@@ b code\n- "error"\n+')


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        ("", "no translation"),
        ("= 'moons'", "same throughout"),
        ("- 'moons'\n+ '月'", "same through"),
    ],
)
def test_a_key_is_translated_in_every_cell_or_in_none(tmp_path, second, fault):
    cells = ['d = {"moons": 1}', "f\"{d['moons']}\""]
    entries = '@@ a code\n- "moons"\n+ "双月"\n@@ b code\n'
    ours, listed = staged(tmp_path, cells, entries + second)
    assert ours == cells and fault in listed[-1]
    expected = [cell.replace("moons", "双月") for cell in cells]
    assert staged(tmp_path, cells, entries + "- 'moons'\n+ '双月'") == (expected, [])


@pytest.mark.parametrize(
    ("code", "entries", "fault"),
    [
        ('f"top {n}"', '- f"top {}"\n+ f"前几个"', "each {}"),
        ('f"top {n}"', '- f"top {}"\n+ f"前 {m}"', "each {}"),
        ('f"top {n}"', '- f"top {}"\n+ "前 {}"', "quotes"),
        ('f"top {n}"', '- f"top {}"\n+ f"前 {} }"', "each {}"),
        ('"top {n}".format(n=1)', '- "top {n}"\n+ "前 {个}"', "each {}"),
        ('"top %d" % 1', '- "top %d"\n+ "前几个"', "each {}"),
        ('"top"', '- "top"\n+ "前" + x', "quotes"),
        ('"top"', '- "top"\n+ "前\n+ 几个"', "quotes"),
        ('f(a="top")', '- a="top"\n+ b="前"', "name"),
        ("# top", "- # top\n+ # 前\n+ x = 1", "or #"),
        ("# set it to 3", "- # set it to 3\n+ # 改成 4", "numbers"),
        ("# set it to 4", "- # set it to 3\n+ # 改成 3", "no longer"),
        ('{"aa": 1, "bb": 2}', '- "aa"\n+ "甲"\n- "bb"\n+ "甲"', "of another"),
    ],
)
def test_a_faulty_or_stale_entry_is_listed_and_leaves_the_english(tmp_path, code, entries, fault):
    ours, [listed] = staged(tmp_path, [code], f"@@ a code\n{entries}")
    assert ours == [code] and fault in listed


def test_a_block_in_a_page_is_translated_whether_or_not_its_passage_is(tmp_path):
    page, block = '# Rows\n\n```python\nprint("rows")\n```', '```python\nprint("行")\n```\n'
    (file := tmp_path / "translations/zh/slides/p.md").parent.mkdir(parents=True)
    for mark, heading in [(prose.checksum(page), "# 行"), ("00000000", "# Rows")]:
        file.write_text(
            f'@@ rows {mark}\n# 行\n\n{{{{1}}}}\n@@ rows code\n- "rows"\n+ "行"', "utf-8"
        )
        assert in_edition(tmp_path, "slides/p.md", page, "zh") == f"{heading}\n\n{block}"


def test_the_cells_of_earlier_releases_still_print_their_chinese():
    def read(name):
        with (ROOT / "translations" / "zh" / name).open("rb") as file:
            return {(one.context, one.id): one.string for one in pofile.read_po(file) if one.id}

    earlier, now = read("earlier-cells.po"), read("messages.po")
    assert len(earlier.keys() - now.keys()) > 200
    kept = json.dumps(sorted(earlier.items(), key=str)).encode()
    assert (len(earlier), hashlib.sha256(kept).hexdigest()[:12]) == (403, "342a03cc6d7a")
    in_browser = gettext.GNUTranslations(io.BytesIO(compiled("zh")))
    for (context, message), chinese in earlier.items():
        given = in_browser.pgettext(context, message) if context else in_browser.gettext(message)
        assert given == now.get((context, message), chinese)
    with speaking("zh"):
        assert tr("weight {:.4f}: melons", 1 / 6) == "权重为 0.1667 的瓜："


@pytest.mark.parametrize("thing", [adaboost.adaboost, forest.random_forest, FlippedOutputs.perturb])
def test_the_librarys_source_has_chinese_comments_and_the_same_code(thing):
    with speaking("zh"):
        ours = source(thing).code
    theirs = source(thing).code
    assert shape(ours) == shape(theirs) and len(comments(ours)) == len(comments(theirs))
    assert ast.get_docstring(ast.parse(theirs).body[0]) == inspect.getdoc(thing)
    remarks = [ast.get_docstring(ast.parse(ours).body[0]), *comments(ours)[1:]]
    assert [one for one in remarks if not CHINESE.search(one)] == []


def test_translate_lists_the_comments_of_source_that_a_chapter_starts_to_show(tmp_path):
    cells = [
        "from ensemble_lib.base import words\ndef mine():\n    pass",
        "source(mine, *[words.later])",
    ]
    staged(tmp_path, cells, "")
    remark = inspect.getdoc(later)
    assert list(remarks_shown((tmp_path / "chapters/p.ipynb").read_text("utf-8"))) == [remark]
    for name in ("_config.yml", "_toc.yml", "slides/decks.toml", "translations/zh/messages.po"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    entry = f'msgctxt "in the source"\nmsgid "{remark}"'
    assert any(entry in one for one in messages_to_do(tmp_path, "zh"))


def test_a_listing_holds_its_code_as_text():
    code = 'def f(a="<b>&amp;"):\n    """One.\n\n    Two."""\n\n    # x\n    g(1 < 2)  # </pre>'
    block = BeautifulSoup(Source(code + "\n")._repr_html_(), "lxml").pre
    assert block.get_text() == code and {one.name for one in block.select("*")} == {"span", "wbr"}
