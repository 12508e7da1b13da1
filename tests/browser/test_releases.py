"""A page, its scripts and its Python are of one release, or the page asks for a reload."""

import json
import re

import pytest
from driving import Cells
from playwright.sync_api import expect

from ensemble_lib.book.site.release import marked

UPDATED = "The book has been updated since this page was loaded. Reload the page"


@pytest.fixture
def lab(page, book):
    cells = Cells(page, f"{book}/lab-adaboost.html")
    cells.step(1).get_by_role("textbox").fill("# mine")
    return cells


def test_a_change_to_any_script_or_to_python_changes_the_pages_marks():
    site = {"a.html": b'<meta name="ensemble-root"><script src="../_static/page.js"></script>'}
    own = {"_static/page.js": b"", "_static/book.css": b""}
    changes = [{}, {"_static/page.js": b"1"}, {"_static/book.css": b"2"}]
    addresses = {marked(site, own | change)["a.html"].partition(b"src=")[2] for change in changes}
    assert len(addresses) == len(changes)
    python = {"_live/manifest.json": b'{"library.zip": {"file": "library.zip-1.bin", "size": 1}}'}
    assert b"library.zip-1.bin" in marked(site | python, own)["a.html"]


def test_an_update_that_has_removed_the_pages_python_asks_for_a_reload(lab, site):
    page, status = lab.page, lab.step(1).get_by_role("status")
    manifest = json.loads((site / "_live" / "manifest.json").read_bytes())
    manifest["library.zip"]["file"] = "library.zip-of-a-later-release.bin"
    page.route("**/manifest.json", lambda route: route.fulfill(json=manifest))
    page.route("**/_live/library*", lambda route: route.fulfill(status=404))
    lab.run(lab.step(1), state="failed")
    expect(status).to_have_text(f"{UPDATED}; your work is kept.")
    assert not page.workers


def test_a_script_that_is_missing_or_of_another_release_asks_for_a_reload(lab, site):
    page, note = lab.page, lab.page.locator(".eb-reload")
    page.route("**/page.js*", lambda route: route.abort())
    page.reload()
    expect(note).to_contain_text("script did not load")
    page.unroute("**/page.js*")

    release = page.locator('meta[name="ensemble-release"]').get_attribute("content")
    other = (site / "_static" / "page.js").read_text("utf-8").replace(release, "another")
    page.route("**/page.js*", lambda route: route.fulfill(body=other))
    page.reload()
    expect(note).to_contain_text(UPDATED)
    expect(lab.all).to_have_count(0)
    page.unroute("**/page.js*")
    lab.button("Reload the page").click()
    expect(lab.step(1).get_by_role("textbox")).to_have_value("# mine")
    expect(note).to_have_count(0)


def test_a_held_page_with_six_scripts_and_no_mark_asks_for_a_reload_in_chinese(page, book, site):
    names = ["messages", "language", "visit", "place", "book", "page"]
    tags = "".join(f'<script defer src="../../_static/{name}.js?v=0"></script>' for name in names)
    held = (site / "zh" / "chapters" / "lab-adaboost.html").read_text("utf-8")
    held = re.sub(r"<script [^>]*/page\.js[^>]*></script>", tags, held)
    held = re.sub(r'<meta name="ensemble-release"[^>]*>', "", held)
    missing = []
    page.on("response", lambda answer: answer.ok or missing.append(answer.url))
    page.route("**/*.html", lambda route: route.fulfill(body=held, content_type="text/html"))
    page.goto(f"{book}/../zh/chapters/lab-adaboost.html")
    expect(page.locator(".eb-reload")).to_contain_text("请刷新页面")
    assert missing == []
