"""The book with no network, and across updates. The host itself drops the connections."""

import re
from collections import Counter

import pytest
from driving import Cells, Shown
from hosts import files_of, hosting, release
from playwright.sync_api import expect

START, LAB, PRACTICE = (
    f"chapters/{name}.html" for name in ("00-start", "lab-adaboost", "practice")
)
PROBLEM = "problem-li-hang-8-1"
OTHERS = re.compile(r"chapters/(?!00-|lab-adaboost|practice)|practice/(?!li-hang).*\.\d\.js")
KEYS = """async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(stores.map((store) => store.keys()))).flat().map(({ url }) => url);
}"""
SETTLED = """async (root) => {
    const note = async (name) => (await caches.match(`${root}offline.json?${name}`))?.json();
    const [mark, name] = document.querySelector("[name=ensemble-site]").content.split(" ");
    return await note("current") === mark && await caches.match(`${root}${name}?${mark}`)
        && navigator.serviceWorker.controller?.scriptURL.startsWith(`${root}service`);
}"""


@pytest.fixture(scope="module")
def releases(site):
    """Two, with a few of the book's pages."""
    files = {name: file for name, file in files_of(site).items() if not OTHERS.search(name)}
    return release(files, "old"), release(files, "new")


@pytest.fixture
def host():
    with hosting() as server:
        yield server


@pytest.fixture
def root(host, releases):
    return host.put("/课 程/book/", releases[0]).replace("课 程", "%E8%AF%BE%20%E7%A8%8B")


@pytest.fixture
def page(new_page):
    return new_page(service_workers="allow")


def until(page, script, argument=None):
    for _ in range(600):
        if page.evaluate(script, argument):
            return
        page.wait_for_timeout(100)
    pytest.fail(f"This did not come true: {script}")


def visit(page, root, name):
    """Open a page, and wait until it is kept."""
    page.goto(root + name)
    until(page, SETTLED, root)


def tag_of(page, address):
    page.goto(address)
    return page.locator("body").get_attribute("data-tag")


def keep_all(page, ending="The book is kept offline"):
    page.locator(".eb-keep > button").click()
    expect(page.locator(".eb-keep > button")).to_have_text(ending)


def practise(page):
    """Gives the releases of the data that the page has loaded."""
    page.locator(f"#{PROBLEM} > details").evaluate("fold => fold.open = true")
    expect(page.locator(f"#{PROBLEM} .eb-step").first).to_be_visible()
    return page.evaluate("[...tags]")


def test_one_visit_keeps_a_page_with_no_second_download(page, host, root):
    visit(page, root, f"{START}?from=chat")
    assert [path for path, times in Counter(host.sent).items() if times > 1] == []
    assert not [path for path in host.sent if re.search("_live|_sources|lab-", path)]
    host.fail("cut")
    for name in (START, "", f"{START}?a=1#b"):
        page.goto(root + name)
        figure = Shown(page, "three-ensembles")
    figure.control("size").fill("7")
    assert figure.readout()["Wrong"] == "0 of 17"

    for name, words in [(LAB, "is not kept"), (f"zh/{LAB}", "尚未保存")]:
        page.goto(root + name)
        expect(page.get_by_role("heading")).to_contain_text(words)
    page.get_by_role("link").click()
    assert page.url == root + START


def test_the_whole_book_outlasts_a_broken_update_and_then_is_updated(page, host, root, releases):
    visit(page, root, START)
    contents = page.locator("nav.bd-links").bounding_box()
    host.fail("cut", "packages")
    keep_all(page, "Keeping failed. Try again")
    expect(page.locator(".eb-keep [role=status]")).to_contain_text("did not arrive")
    host.fail(None)
    keep_all(page)
    assert page.locator("nav.bd-links").bounding_box() == contents

    host.put("/课 程/book/", releases[1])
    host.fail("cut", "library")
    assert tag_of(page, root + START) == "new"
    expect(page.locator(".eb-keep [role=status]")).to_contain_text("has not all arrived")
    host.fail("cut")
    assert tag_of(page, root + START) == tag_of(page, f"{root}zh/{PRACTICE}") == "old"
    assert practise(page) == ["old"]

    host.fail(None)
    host.sent.clear()
    visit(page, root, START)
    assert [path for path in host.sent if "_live" in path] == [
        "/课 程/book/_live/library.zip-new.bin"
    ]
    host.fail("cut")
    assert tag_of(page, f"{root}zh/search.html?q=AdaBoost") == "new"
    expect(page.locator('a[href*="chapters/03-"]:visible').last).to_be_visible()
    assert page.evaluate("[...tags]") == ["new"]
    cells = Cells(page, root + LAB)
    expect(cells.run(cells.step(1), cells.solution(1))).to_contain_text("Holds")


def test_an_old_tab_gets_its_own_files_or_asks_for_a_reload(page, host, root, releases):
    visit(page, root, PRACTICE)
    host.put("/课 程/book/", releases[1])
    other = page.context.new_page()
    visit(other, root, PRACTICE)
    assert practise(other) == ["new"]
    page.locator(f"#{PROBLEM} > details").evaluate("fold => fold.open = true")
    expect(page.locator(".eb-reload")).to_contain_text("has been updated")
    assert not page.evaluate("window.tags?.has('new')")

    old = page.locator("[name=ensemble-site]").get_attribute("content").split()[0]
    page.reload()
    until(page, f"async () => !(await ({KEYS})()).some((key) => key.includes('{old}'))")


@pytest.mark.thorough
def test_other_sites_on_the_host_are_left_alone(page, host, root, releases):
    inner = host.put("/课 程/book/chapters/inner/", releases[1]).replace(
        f"{host.address}/课 程/book/", root
    )
    host.files["/课 程/book/chapters/notes.html"] = b"<p>Notes"
    visit(page, root, START)
    page.evaluate("""async () => {
        localStorage.other = "mine";
        await (await caches.open("another")).put("../x", new Response("x"));
    }""")
    visit(page, inner, START)
    keys = {key for key in page.evaluate(KEYS) if key.startswith(inner) and "?tab=" not in key}
    page.goto(f"{root}chapters/notes.html")
    expect(page.get_by_text("Notes")).to_be_visible()

    visit(page, root, START)
    host.fail("cut", "packages")
    keep_all(page, "Keeping failed. Try again")
    page.get_by_role("button", name="Remove the copy").click()
    expect(page.locator(".eb-keep > button")).to_contain_text("Keep the book offline")
    left = {key for key in page.evaluate(KEYS) if "offline.json?tab=" not in key}
    assert left == keys | {f"{root}x"} and page.evaluate("localStorage.other") == "mine"
    host.fail("cut")
    assert tag_of(page, inner + START) == "new"


def test_a_portal_is_shown_but_not_kept_and_a_later_site_has_the_address(page, host, root):
    host.fail("pretty")
    visit(page, root, START)
    assert page.url.endswith("00-start")
    host.fail("portal")
    page.get_by_role("button", name="Keep the book offline").click()
    expect(page.locator(".eb-keep > button")).to_contain_text("failed")
    page.reload()
    expect(page.get_by_text("Log in")).to_be_visible()
    host.fail("cut")
    assert tag_of(page, root + START) == tag_of(page, root + START[:-5]) == "old"
    Shown(page, "three-ensembles")

    host.fail(None)
    host.put("/", {"课 程/book/index.html": b"<p>Another site"})
    page.goto(root)
    expect(page.get_by_text("Another site")).to_be_visible()
    until(page, "async () => !(await navigator.serviceWorker.getRegistrations()).length")


@pytest.mark.thorough
def test_visited_pages_and_python_follow_an_update_and_outlast_a_stall(page, host, root, releases):
    visit(page, root, LAB)
    cells = Cells(page)
    cells.run(cells.step(1), cells.solution(1))
    host.put("/课 程/book/", releases[1])
    visit(page, root, START)
    host.fail("stalled")
    assert tag_of(page, root + LAB) == "new"
    cells = Cells(page)
    expect(cells.run(cells.step(1))).to_contain_text("Holds")
    page.goto(root + PRACTICE)
    expect(page.get_by_role("heading")).to_contain_text("is not kept")


@pytest.mark.thorough
def test_a_host_that_changes_files_still_serves_the_book(page, host, root):
    for path, file in host.files.items():
        if path.endswith(".html"):
            host.files[path] = file.replace(b"</body>", b"<i>Hosted by us</i></body>")
        elif "li-hang" in path:
            host.files[path] = file + b";"
        elif path.endswith(".css"):
            host.files[path] = file.replace(b"\n", b"\r\n")
    visit(page, root, PRACTICE)
    assert practise(page) == ["old"]
    host.fail("cut")
    assert tag_of(page, root + PRACTICE) == "old"


def test_a_browser_with_no_service_worker_says_so(page, root):
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    page.goto(root + START)
    (button := page.get_by_role("button", name="Keep the book offline")).click()
    assert button.evaluate("one => one.scrollWidth <= one.clientWidth")  # its size can be read
    expect(page.locator(".eb-keep [role=status]")).to_contain_text("needs an https address")
