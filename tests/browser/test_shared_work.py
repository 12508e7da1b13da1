"""The editions share a reader's code, and say when it may mean something else in the other."""

import json

import nbformat
from driving import Cells
from playwright.sync_api import expect

from ensemble_lib.base.shipped import PACKAGE, shipped_root
from ensemble_lib.book.markup.cells import runnable_cells
from ensemble_lib.book.translation.edition import in_edition

CHAPTER = "02-melons-stumps-trees"
DATA, MISLABELLED, GINI, KEPT = "09b258b2", "909aa8c2", "c8918f3e", "64fdb9ef"
NO_TEXTURE = 'kept = [n for n in full.feature_names if n != "纹理"]\nprint(len(kept))'
#: A cell, some of its Chinese code, what replaces that, and whether the English page must say so.
EDITS = [
    (DATA, "18)", "17)  # '纹理'", False),
    (DATA, "X.T", "X.T[np.argsort(melons.feature_names)]", True),
    (MISLABELLED, "mislabelled = []", 'mislabelled = [4]\nassert "密度" in names', True),
    ("e11d8aad", "= 3", "= 2", False),  # its prints are Chinese
    ("62fb4753", "Table(", "Table(  # mine\n", True),  # the book's own lines have Chinese strings
    ("a509dfae-1", "rest =", 'print(full.select("纹理"))\nrest =', True),  # a solution
    (GINI, "raise NotImplementedError", "return 1 - np.sum(weights**2)", False),
    (GINI, "raise NotImplementedError", '"""基尼值"""\n    print("权重", f"{weights}")', False),
    (GINI, "raise NotImplementedError", "print(f\"{counts['好瓜']}\")", True),
    (GINI, "raise NotImplementedError", 'print("好瓜" in weights)', True),
    (GINI, "raise NotImplementedError", 'return {\n"好瓜"\n}', True),
    (GINI, "raise NotImplementedError", "return len(full.feature_names[0])", True),
]


def both_editions(page, book):
    english = Cells(page, f"{book}/{CHAPTER}.html")
    there = f"{book.replace('/chapters', '/zh/chapters')}/{CHAPTER}.html"
    chinese = Cells(page.context.new_page(), there)
    for cells in (english, chinese):
        cells.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    return english, chinese


def write(cells, name, code, seen_in):
    cells.by_id(name).get_by_role("textbox").fill(code)
    expect(seen_in.by_id(name).get_by_role("textbox")).to_have_value(code)


def doubt(cells, name):
    return cells.by_id(name).locator(".cell_input .eb-doubt")


def test_code_that_may_depend_on_words_is_pointed_out_until_it_is_checked(page, book):
    english, chinese = both_editions(page, book)
    sources = {cell["id"]: cell["source"] for cell in chinese.described}
    for name, old, new, said in EDITS:
        assert old in sources[name]
        write(chinese, name, sources[name].replace(old, new), english)
        assert [doubt(one, name).is_visible() for one in (english, chinese)] == [said, False], new
    assert not page.locator(".eb-versions").count()  # a translation is no new version

    write(chinese, KEPT, NO_TEXTURE, english)
    english.button("Reset", english.by_id(KEPT)).click()
    expect(doubt(english, KEPT)).to_be_hidden()
    english.button("Undo the reset", english.by_id(KEPT)).click()
    expect(doubt(english, KEPT)).to_contain_text("You wrote this code in the other")
    expect(chinese.by_id(KEPT).get_by_role("textbox")).to_have_value(NO_TEXTURE)
    expect(doubt(chinese, KEPT)).to_be_hidden()

    write(english, KEPT, NO_TEXTURE.replace("纹理", "texture"), chinese)
    expect(doubt(english, KEPT)).to_be_visible()  # it might hold the words of both
    english.button("I have checked it", english.by_id(KEPT)).click()
    expect(doubt(Cells(page), KEPT)).to_be_hidden()
    expect(doubt(chinese, KEPT)).to_be_visible()


def test_a_cell_below_and_a_download_say_so_too(page, book, tmp_path):
    english, chinese = both_editions(page, book)
    source = next(cell["source"] for cell in chinese.described if cell["id"] == DATA)
    write(
        chinese,
        DATA,
        f'{source}\nfull = full.select(*{{*full.feature_names}} - {{"纹理"}})',
        english,
    )
    write(english, KEPT, "print(len(full.feature_names))", chinese)
    expect(english.run(english.by_id(KEPT))).to_have_text("8")  # and 7 where it was written
    note = english.by_id(KEPT).locator("> .eb-doubt")
    expect(note).to_be_visible()
    expect(note.get_by_role("link")).to_have_attribute("href", f"#cell-{DATA}")

    with page.expect_download() as saved:
        english.button("Download my work").click()
    nbformat.validate(notebook := nbformat.read(saved.value.path(), 4))
    [noted] = [n for n, cell in enumerate(notebook.cells) if "other language" in cell.source]
    assert notebook.cells[noted + 1].id == DATA
    next(cell for cell in notebook.cells if cell.id == GINI).source += '\ncounts["ripe"]'
    nbformat.write(notebook, file := tmp_path / "work.ipynb")
    english.button("I have checked it", english.by_id(DATA)).click()
    expect(note).to_be_hidden()

    page.evaluate("Object.keys(localStorage).forEach(key => localStorage.removeItem(key))")
    expect(chinese.page.locator(".eb-reset:visible")).to_have_count(0)
    chinese.page.locator("#your-work input").set_input_files(file)
    expect(english.page.locator(".eb-reset:visible")).to_have_count(3)
    for cells, expected in [(english, [True, False, False]), (chinese, [True, True, True])]:
        assert [doubt(cells, name).is_visible() for name in (DATA, GINI, KEPT)] == expected
        assert not cells.page.locator(".eb-versions").count()

    # A student's own copy has no record of the book's cells, so only its own edition can load it.
    (file := tmp_path / "copy.ipynb").write_text(in_chinese(f"chapters/{CHAPTER}.ipynb"), "utf-8")
    for cells, answer in [(english, "Switch the language"), (chinese, "0")]:
        cells.page.locator("#your-work input").set_input_files(file)
        expect(cells.page.locator("#your-work [role=status]")).to_contain_text(answer)
    expect(english.page.locator(".eb-reset:visible")).to_have_count(3)


def in_chinese(name):
    return in_edition(shipped_root(), name, (shipped_root() / name).read_text("utf-8"), "zh")


def test_every_cell_has_one_shape_in_both_editions(page):
    english, chinese = [], []
    for file in shipped_root().glob("chapters/*.ipynb"):
        english += runnable_cells(json.loads(file.read_bytes()))
        chinese += runnable_cells(json.loads(in_chinese(f"chapters/{file.name}")))
    english, chinese = ([cell.source for cell in cells] for cells in (english, chinese))
    script = (PACKAGE / "book/run_in_browser/page/code.js").read_text("utf-8")
    shapes = """async ([script, texts]) => texts.map(
        (await import(`data:text/javascript,${encodeURIComponent(script)}`)).shapeOf)"""
    assert english != chinese
    assert page.evaluate(shapes, [script, english]) == page.evaluate(shapes, [script, chinese])
