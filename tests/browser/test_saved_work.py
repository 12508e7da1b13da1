"""Work in the web book is kept, and can be taken elsewhere."""

import json
from datetime import UTC, datetime, timedelta

import nbclient
import nbformat
import pytest
from driving import Cells, served
from playwright.sync_api import expect

STEP_1, KEY = "b5f5f65c", "ensemble-book|/course/book/|lab-adaboost|"
MINE = "def my_error(D, f, h):  # 西瓜 </script><img src=x onerror=alert(1)>\n    return 7"


@pytest.fixture
def lab(book):
    return f"{book}/lab-adaboost.html"


def box(cells, step):
    return cells.step(step).get_by_role("textbox")


def download(cells, path):
    with cells.page.expect_download() as saved:
        cells.button("Download my work").click()
    saved.value.save_as(path)
    return path


def load(cells, path):
    cells.page.locator("#your-work input").set_input_files(path)
    return cells.page.locator("#your-work").get_by_role("status")


def test_entries_of_the_first_format_open_after_the_book_has_changed(page, lab):
    entries = {
        STEP_1: {"v": 1, "text": MINE, "base": "an older cell", "earlier": ["# my first try"]},
        "gone0000": {"v": 1, "text": "# for a cell that is gone", "base": "", "earlier": []},
    }
    stored = {KEY + name: json.dumps(entry) for name, entry in entries.items()}
    stored[f"{KEY}damaged0"] = '{"v": 1, "text": "# cut sho'
    original = box(Cells(page, lab), 1).input_value()
    page.evaluate("entries => Object.assign(localStorage, entries)", stored)
    cells = Cells(page)
    cell = cells.step(1)
    expect(box(cells, 1)).to_have_value(MINE)
    expect(cell).to_contain_text("The book has a new version")
    for text in ("# for a cell that is gone", "# cut sho"):
        expect(page.locator("#your-work")).to_contain_text(text)
    assert not page.workers and not page.locator("article img").count()

    cell.get_by_text("The book has a new version").click()
    cells.button("Use the new version", cell).click()
    expect(box(Cells(page), 1)).to_have_value(original)
    cell.get_by_text("Your other versions").click()
    cells.button("Use this version", cell).last.click()
    expect(box(cells, 1)).to_have_value(MINE)
    written = json.loads(page.evaluate("key => localStorage[key]", KEY + STEP_1))
    assert [*written.pop("languages").values()] == [[], []] and written.pop("baseLanguage") == "en"
    assert written == {"v": 1, "text": MINE, "base": original, "earlier": ["# my first try"]}


def test_two_tabs_lose_nothing_and_clearing_reaches_both(page, lab):
    one, two = Cells(page, lab), Cells(page.context.new_page(), lab)
    box(one, 1).fill("# one")
    box(two, 2).fill("# two")
    expect(box(two, 1)).to_have_value("# one")
    box(two, 1).fill("# two again")
    expect(one.step(1)).to_contain_text("Your other versions")
    expect(box(one, 1)).to_have_value("# two again")
    box(one, 1).fill("# one again")

    one = Cells(page)
    assert [box(one, step).input_value() for step in (1, 2)] == ["# one again", "# two"]
    expect(one.step(1).locator(".eb-versions pre")).to_have_text(["# one", "# two again"])

    two.page.evaluate("localStorage.clear()")  # as another site on the same host may
    expect(one.step(1).get_by_role("alert")).to_contain_text("not keeping your work")
    expect(box(one, 1)).to_have_value("# one again")
    box(one, 1).fill("# one at last")

    page.evaluate("localStorage.other = 'of another site'")
    page.on(
        "dialog", lambda dialog: "have work: lab-adaboost" in dialog.message and dialog.accept()
    )
    with two.page.expect_event("load"), page.expect_event("load"):
        one.button("Clear all my work").click()
    for cells in (one, two):
        expect(cells.step(2)).to_contain_text("NotImplementedError")
    assert "ensemble-book" not in page.evaluate("JSON.stringify(localStorage)")
    assert page.evaluate("localStorage.other")


DEAF = "addEventListener('storage', (event) => event.stopImmediatePropagation())"


def test_a_tab_that_has_heard_nothing_gives_and_shows_the_newest_work(page, lab, tmp_path):
    page.add_init_script(DEAF)
    one = Cells(page, lab)
    box(one, 1).fill("# first")
    two = Cells(page.context.new_page(), lab.replace("/chapters/", "/zh/chapters/"))
    solution = next(cell["id"] for cell in two.described if cell["solution"])
    two.page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    two.by_id(solution).get_by_role("textbox").fill("# my solution")
    box(two, 1).fill("# corrected")
    page.wait_for_function("key => localStorage[key].includes('corrected')", arg=KEY + STEP_1)

    with page.expect_download() as saved:  # with no focus, pointer or key before it
        one.button("Download my work").dispatch_event("click")
    notebook = nbformat.read(saved.value.path(), 4)
    assert next(cell.source for cell in notebook.cells if cell.id == STEP_1) == "# corrected"
    assert notebook.metadata.ensemble_book.work[solution].text == "# my solution"
    expect(box(one, 1)).to_have_value("# corrected")

    for event in ("pageshow", "visibilitychange", "resume"):
        box(two, 1).fill(f"# {event}")
        page.wait_for_function(f"key => localStorage[key].includes('{event}')", arg=KEY + STEP_1)
        page.evaluate("type => document.dispatchEvent(new Event(type))", event)
        assert box(one, 1).input_value() == f"# {event}"

    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('Full') } }")
    box(one, 1).fill("# not stored")
    box(two, 1).fill("# newest")
    page.wait_for_function("key => localStorage[key].includes('newest')", arg=KEY + STEP_1)
    notebook = nbformat.read(download(one, tmp_path / "work.ipynb"), 4)
    assert "# newest" in [cell.source for cell in notebook.cells]
    expect(one.step(1).locator(".eb-versions")).to_contain_text("# not stored")


def test_no_double_press_reaches_a_second_control_and_deleting_asks_first(page, lab):
    entry = {"v": 1, "text": "# mine", "base": "an older cell", "earlier": ["# a", "# b"]}
    page.add_init_script(f"localStorage[{KEY + STEP_1!r}] ??= {json.dumps(entry)!r}")
    page.clock.install()
    cells = Cells(page, lab)
    cell = cells.step(1)
    cell.get_by_text("The book has a new version").click()
    page.clock.pause_at(datetime.now() + timedelta(hours=1))
    page.evaluate("window.presses = 0; document.addEventListener('click', () => presses++, true)")
    cells.button("Keep my code", cell).dblclick()
    assert page.evaluate("presses") == 1
    page.clock.resume()
    page.clock.fast_forward(1000)

    cell.get_by_text("Your other versions").click()
    cells.button("Delete this version", cell).first.dblclick()  # each question is dismissed
    expect(cell.locator(".eb-versions pre")).to_have_text(["# a", "# b"])
    page.once("dialog", lambda dialog: dialog.accept())
    cells.button("Delete this version", cell).first.click()
    expect(cell.locator(".eb-versions pre")).to_have_text(["# b"])
    expect(box(cells, 1)).to_have_value("# mine")


def test_work_is_shown_and_given_while_the_editor_is_late_and_when_it_fails(page, lab, tmp_path):
    cells, held = Cells(page, lab), []
    box(cells, 1).fill(MINE)
    page.route("**/prism-code-editor*/bundle.js*", lambda route: held.append(route))
    with page.expect_request("**/prism-code-editor*/bundle.js*"):
        page.reload(wait_until="domcontentloaded")
    expect(cells.step(1).locator(".cell_input pre")).to_have_text(MINE)
    expect(cells.step(1)).to_contain_text("Press Run to see your own output")
    before = datetime.now(UTC) - timedelta(milliseconds=1)
    notebook = nbformat.read(download(cells, tmp_path / "work.ipynb"), 4)
    assert MINE in [cell.source for cell in notebook.cells]
    saved = datetime.fromisoformat(notebook.metadata.ensemble_book.saved)
    assert before <= saved <= datetime.now(UTC)
    held[0].abort()
    expect(cells.step(1)).to_contain_text("The code editor did not arrive")
    expect(cells.step(1).locator(".cell_input pre")).to_have_text(MINE)


def test_two_copies_on_one_host_are_apart(page, site, tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).symlink_to(site)
    with served(tmp_path) as host:
        for name in ("a", "b"):
            cells = Cells(page, f"{host}/{name}/chapters/lab-adaboost.html")
            expect(cells.step(1)).to_contain_text("NotImplementedError")
            box(cells, 1).fill(f"# {name}")
        page.on("dialog", lambda dialog: dialog.accept())
        with page.expect_event("load"):
            cells.button("Clear all my work").click()
        expect(box(Cells(page, f"{host}/a/chapters/lab-adaboost.html"), 1)).to_have_value("# a")


FILL = """for (let size = 2 ** 22, n = 0; size >= 1; n++) {
    try { localStorage[n] = "x".repeat(size) } catch { size /= 2 }
}"""
BLOCK = """for (const name of ["getItem", "setItem", "removeItem"]) {
    Storage.prototype[name] = () => { throw new DOMException("", "SecurityError") };
}"""


@pytest.mark.parametrize("trouble", [FILL, BLOCK], ids=["full", "blocked"])
def test_the_page_says_when_it_cannot_keep_work_and_still_gives_it(page, lab, tmp_path, trouble):
    cells = Cells(page, lab)
    page.evaluate(f"() => {{ {trouble} }}")
    box(cells, 1).fill(MINE)
    expect(cells.step(1).get_by_role("alert")).to_contain_text("not keeping your work")
    notebook = nbformat.read(download(cells, tmp_path / "work.ipynb"), 4)
    assert MINE in [cell.source for cell in notebook.cells]


def test_a_download_runs_in_jupyter_and_loads_on_another_computer(new_page, lab, book, tmp_path):
    here, there = Cells(new_page(), lab), Cells(new_page(), lab)
    for step in range(1, 6):
        box(here, step).fill(
            box(here, step).input_value().split("\n")[0] + "\n" + here.solution(step)
        )
    here.page.get_by_text("Solution", exact=True).first.click()
    here.by_id(next(c["id"] for c in here.described if c["solution"])).get_by_role("textbox").fill(
        MINE
    )
    file = download(here, tmp_path / "work.ipynb")
    notebook = nbformat.read(file, 4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=tmp_path)
    assert "All 5 steps hold" in str([cell.get("outputs") for cell in notebook.cells])
    assert "return 7" in notebook.cells[-1].source
    notebook.cells.append(nbformat.v4.new_code_cell("# added in JupyterLab"))
    nbformat.write(notebook, file)

    box(there, 1).fill("# was here first")
    expect(load(there, file)).to_contain_text("loaded: 7")
    there = Cells(there.page)
    texts = "boxes => boxes.map(box => box.value)"
    mine, theirs = (cells.all.locator("textarea").evaluate_all(texts) for cells in (here, there))
    assert mine == theirs and not there.page.workers
    expect(there.step(1).locator(".eb-versions")).to_contain_text("# was here first")
    expect(there.page.locator("#your-work")).to_contain_text("# added in JupyterLab")

    (tmp_path / "other.txt").write_text("a,b")
    expect(load(there, tmp_path / "other.txt")).to_contain_text("not a notebook")
    elsewhere = Cells(there.page, f"{book}/lab-bagging.html")
    expect(load(elsewhere, file)).to_contain_text("lab-adaboost")


def test_a_download_of_the_first_format_loads(page, lab, tmp_path):
    cells = Cells(page, lab)
    untouched, original = cells.step(2).get_attribute("data-cell"), box(cells, 2).input_value()
    bases = {STEP_1: "an older cell", untouched: "an older cell"}
    work = {"gone0000": {"text": "# gone", "base": ""}}
    about = {"format": 1, "page": "lab-adaboost", "bases": bases, "work": work}
    sources = {STEP_1: MINE.splitlines(keepends=True), untouched: "an older cell"}
    code = [{"cell_type": "code", "id": name, "source": text} for name, text in sources.items()]
    file = tmp_path / "old.ipynb"
    file.write_text(json.dumps({"cells": code, "metadata": {"ensemble_book": about}}))
    expect(load(cells, file)).to_contain_text("loaded: 2")
    assert [box(cells, step).input_value() for step in (1, 2)] == [MINE, original]
    expect(cells.step(1)).to_contain_text("The book has a new version")
    expect(page.locator("#your-work")).to_contain_text("# gone")
