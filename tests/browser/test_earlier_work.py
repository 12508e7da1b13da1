"""Work from earlier releases opens and runs.

earlier-work.zip was made by commits f3d0dd3 and 4396f1b, and must never be made again. For each it
holds chapter 2 as `ensemble-book lab` copied it, and what the page stored and downloaded after the
same edits: on the English page at f3d0dd3, and on the Chinese one at 4396f1b.
"""

import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from driving import Cells, served
from playwright.sync_api import expect

from ensemble_lib.base.shipped import PACKAGE

ZIP = zipfile.Path(Path(__file__).with_name("earlier-work.zip"))
CHAPTER = "02-melons-stumps-trees.html"
DOUBLED, MISLABELLED, NO_TEXTURE, SOLUTION = "e11d8aad", "909aa8c2", "64fdb9ef", "a509dfae-1"
EDITED = [DOUBLED, MISLABELLED, NO_TEXTURE, SOLUTION]


def ids_of(page, selector):
    cells = page.locator("[data-cell]").filter(has=page.locator(selector))
    return cells.evaluate_all("cells => cells.map(cell => cell.dataset.cell)")


def load(page, name, text):
    file = {"name": name, "mimeType": "application/json", "buffer": text.encode()}
    page.locator("#your-work input").set_input_files(file)
    return page.locator("#your-work").get_by_role("status")


def printed_by(notebook, after=""):
    """What a new Python prints for the notebook's code."""
    code = [cell.source for cell in nbformat.reads(notebook, 4).cells if cell.cell_type == "code"]
    command = [sys.executable, "-X", "utf8", "-c", "\n".join([*code, after])]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_stored_edits_that_call_tr_run_in_the_page_and_in_its_download(page, book):
    stored = json.loads((ZIP / "f3d0dd3/storage.json").read_bytes())
    Cells(page, f"{book}/{CHAPTER}")
    moved = {key.replace("|/|", "|/course/book/|"): value for key, value in stored.items()}
    page.evaluate("entries => Object.assign(localStorage, entries)", moved)
    cells = Cells(page)
    assert ids_of(page, ".eb-reset:not([hidden])") == EDITED
    assert ids_of(page, ".eb-versions:not([open])") == EDITED  # each is offered in one line
    assert not {DOUBLED, MISLABELLED} & {*ids_of(page, ".eb-doubt:not([hidden])")}  # only numbers
    for name in EDITED:
        saved = json.loads(stored[f"ensemble-book|/|{CHAPTER[:-5]}|{name}"])["text"]
        now = cells.by_id(name).locator("textarea").input_value()
        assert now == f"from ensemble_lib import tr\n\n{saved}"
    in_page = cells.run(cells.by_id(NO_TEXTURE)).locator("pre").first.inner_text()
    assert in_page.startswith("wrong on: [")

    with page.expect_download() as saved:
        cells.button("Download my work").click()
    printed = printed_by(saved.value.path().read_text("utf-8"), "print(len(kept), mislabelled)")
    assert in_page in printed and printed.endswith("7 [4]\n")

    page.route("**/_live/*.bin", lambda route: route.abort())  # the answers need no Python
    cells = Cells(page, f"{book}/homework.html")
    with page.expect_download() as saved:
        cells.button("Download my work").click()
    assert nbformat.read(saved.value.path(), 4).metadata.ensemble_book.work == {
        "seed": {"text": "2024B031"},
        "answer|2024B031|1a.error2": {"text": "0.9"},
        "answer|2024B031|2b.why": {"text": "tr(A) 训练样本"},
    }


def test_an_earlier_file_brings_its_edits_and_none_of_the_books_old_cells(page, book):
    cells = Cells(page, f"{book}/{CHAPTER}")
    copy = (ZIP / "f3d0dd3/copy.ipynb").read_text("utf-8")  # Chinese
    edited = copy.replace("mislabelled = []", "mislabelled = [4]")
    expect(load(page, "copy.ipynb", edited)).to_contain_text("loaded: 1.")
    assert ids_of(page, ".eb-reset:not([hidden])") == [MISLABELLED]
    for name, count in [("4396f1b/copy", 0), ("4396f1b/download", 4), ("f3d0dd3/download", 4)]:
        text = (ZIP / f"{name}.ipynb").read_text("utf-8")
        expect(load(page, "work.ipynb", text)).to_contain_text(f"loaded: {count}.")
        if name == "4396f1b/download":
            expect(cells.by_id(NO_TEXTURE).get_by_role("textbox")).to_have_value(
                re.compile(r'^from ensemble_lib import tr\n.*n != "纹理"', re.DOTALL)
            )
            expect(cells.by_id(NO_TEXTURE).get_by_text("This code may be from")).to_be_visible()
    assert ids_of(page, ".eb-reset:not([hidden])") == EDITED
    expect(page.locator("#your-work pre")).to_have_count(0)


@pytest.mark.parametrize(
    ("release", "line"), [("f3d0dd3", "纹理 = 模糊: 坏瓜"), ("4396f1b", "texture = blurry: unripe")]
)
def test_an_earlier_copy_of_a_chapter_runs_in_its_language(release, line):
    copy = (ZIP / release / "copy.ipynb").read_text("utf-8")
    printed = printed_by(copy, 'print(np.sum(full.X[:, 3] == tr("blurry")))')
    assert line in printed and printed.endswith("\n3\n")


CARRIED = [
    ("a", "Table(map(tr, names), [tr('x')])", "from ensemble_lib import tr\n\n"),
    ("a", "print('#', f\"{trc('a', 'b')}\")", "from ensemble_lib import trc\n\n"),
    ("a", "from ensemble_lib import (\n    Vote,\n    tr,\n)\ntr('x')", ""),
    ("a", "def tr(M): ...\ntr(M)", ""),
    ("a", "tr, te = str(1), np.tr(M)  # tr('x')\nmy_say(load_shipped())", ""),
    (
        "15-choosing-and-explaining",
        "load_shipped()",
        "from ensemble_lib.datasets import load_shipped\n\n",
    ),
]


def test_earlier_code_gains_only_the_imports_that_it_lacks_and_only_once(page):
    with served(PACKAGE) as address:
        page.goto(f"{address}/book/run_in_browser/page/page.css")
        twice = """async (cases) => {
            const { carriedForward } = await import(new URL("earlier.js", location.href));
            return cases.map(([page, code]) => carriedForward(carriedForward(code, page), page));
        }"""
        assert page.evaluate(twice, CARRIED) == [added + code for _, code, added in CARRIED]
