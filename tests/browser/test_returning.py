"""A reload, Back, the language switch and Run leave the reader's place and figures as they were."""

import re

import pytest
from driving import Cells, Shown, switch
from playwright.sync_api import expect

FULL_STORAGE = """const { setItem } = Storage.prototype;
Storage.prototype.setItem = function (...pair) {
    if (pair[0].startsWith("ensemble-")) throw new DOMException("", "QuotaExceededError");
    setItem.apply(this, pair);
}"""


def wait_until_whole(page):
    expect(page.locator("[data-cell] textarea").last).to_be_attached()
    expect(page.locator("[data-pack]:not(:has([data-figure]))")).to_have_count(0)
    page.evaluate("document.fonts.ready.then(() => {})")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def top_of(element):
    wait_until_whole(element.page)
    return element.bounding_box()["y"]


def bring(element, y):
    top = top_of(element)
    element.page.evaluate("top => scrollBy({top, behavior: 'instant'})", top - y)


def test_the_reader_returns_to_a_paragraph_in_an_open_fold(new_page, book):
    page = new_page(400, 800)
    page.goto(f"{book}/03-adaboost.html#when-boosting-stops")
    assert 0 < top_of(page.locator("#when-boosting-stops")) < 150
    page.locator("#exercises > details > summary").click()
    folds = page.locator("#exercises details:not([class])")
    folds.evaluate_all("folds => folds.slice(0, 4).forEach(fold => fold.open = true)")
    bring(paragraph := folds.nth(3).locator("> p").first, 50)

    late = []  # the editors wait for this request
    page.route("**/prism-code-editor*/bundle.js*", lambda route: late.append(route), times=1)
    page.reload(wait_until="domcontentloaded")
    expect(page.locator("[data-pack]").last.locator("[data-figure]")).to_be_attached()
    late[0].continue_()
    assert top_of(paragraph) == pytest.approx(50, abs=2)
    switch(page, "中文")
    assert top_of(paragraph) == pytest.approx(50, abs=2)

    bring(earlier := page.locator("#when-boosting-stops > p").nth(1), 50)
    page.locator(".bd-toc a[href='#summary']").first.dispatch_event("click")
    expect(page.locator("#summary > h2")).to_be_in_viewport()
    page.go_back()
    assert top_of(earlier) == pytest.approx(50, abs=2)
    page.go_back()
    page.wait_for_url(lambda url: "/zh/" not in url)
    assert top_of(paragraph) == pytest.approx(50, abs=2)


def test_settings_outlast_contents_and_the_link_that_opened_them(page, book):
    page.goto(f"{book}/00-start.html#figure=three-ensembles&size=3&v=1")
    size = Shown(page, "three-ensembles").control("size")
    size.fill("9")
    page.locator(".bd-toc a[href='#how-to-use-a-page']").click()
    for move in (page.reload, page.go_back, page.reload, page.go_forward):
        move()
        wait_until_whole(page)
        assert size.input_value() == "9"
    page.goto(f"{book}/references.html")
    page.goto(f"{book}/00-start.html#figure=three-ensembles&size=3&v=1")
    expect(size).to_have_value("3")


def test_with_the_storage_full_the_history_keeps_the_settings(page, book):
    page.add_init_script(FULL_STORAGE)
    page.goto(f"{book}/00-start.html#at=&visit=%7B%22place%22%3A7%2C%22figures%22%3A7%7D")
    Shown(page, "three-ensembles").control("size").fill("9")
    switch(page, "中文")
    page.reload()
    expect(Shown(page, "three-ensembles").control("size")).to_have_value("9")


def test_melons_outlast_run_and_a_python_that_is_late_or_absent(tab, book):
    cells = Cells(tab, f"{book}/00-start.html")
    figure = Shown(tab, "three-ensembles")
    cell = tab.locator("[data-cell]", has=figure.root)
    cell.locator(".eb-fold > summary").click()
    code = cell.get_by_role("textbox").input_value()
    figure.control("size").fill("9")
    figure.edit()
    figure.drag(1, 0.3, 0.08)
    edited = figure.rows()
    cells.run(cell)
    expect(figure.root.get_by_role("status")).to_contain_text("has kept the changes")
    assert figure.rows() == edited and figure.control("size").input_value() == "9"
    cells.run(cell, code.replace("show(three_ensembles", "show(three_ensembles, size=4"))
    expect(figure.root.get_by_role("status")).to_contain_text("has kept the changes")
    assert figure.rows() == edited and figure.control("size").input_value() == "4"
    figure.drag(2, 0.5, 0.45)
    edited = figure.rows()

    tab.evaluate(
        "async () => { for (const name of await caches.keys()) await caches.delete(name) }"
    )
    tab.route("**/_live/**", lambda route: None)
    switch(tab, "中文")
    expect(figure.root).to_have_attribute("data-live", "loading")
    tab.route("**/_live/**", lambda route: route.abort())
    switch(tab, "English")
    expect(figure.root).to_have_attribute("data-live", "off")
    expect(figure.root).to_have_class(re.compile("ef-blocked"))
    tab.unroute_all()
    tab.goto(f"{book}/references.html")
    tab.go_back()
    expect(figure.root).to_have_attribute("data-live", "ready", timeout=120_000)
    assert figure.rows() == edited and figure.control("size").input_value() == "4"

    own = """from ensemble_lib import DecisionTreeClassifier
from ensemble_lib.display import boundary
boundary(DecisionTreeClassifier(), [[0, 0], [1, 1], [{}, 1]], ["a", "b", "b"], ["x", "y"])"""
    cell = cells.by_id(cells.described[0]["id"])
    cell.evaluate("cell => cell.querySelectorAll('details').forEach(fold => fold.open = true)")
    mine = Shown(cells.run(cell, own.format(0.5)), "boundary")
    mine.edit()
    mine.drag(1, 0.2, 0.2)
    cells.run(cell, own.format(0.6))  # other data, to which the edit does not belong
    assert [row[:2] for row in mine.rows().values()] == [(0, 0), (1, 1), (0.6, 1)]
