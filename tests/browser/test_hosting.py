"""The book on servers and in browsers that are not as it would wish."""

import gzip
import mimetypes
import urllib.request

import pytest
from driving import Cells, Shown
from playwright.sync_api import expect

from ensemble_lib.book.run_in_browser.python import PAGE
from ensemble_lib.book.site.serve import Handler

WORKER = (PAGE / "worker.js").read_bytes()
NO_MEMORY = b"WebAssembly.instantiate = async () => { throw new RangeError('Out of memory'); };"


def opening(page, book):
    page.goto(f"{book}/00-start.html")
    return Shown(page, "three-ensembles")


def worker_is(code):
    return lambda route: route.fulfill(body=gzip.compress(code))


def test_editing_works_whatever_types_the_server_sends(page, book, monkeypatch):
    usual, asked = Handler.guess_type, []

    def guess_type(handler, path):
        asked.append(path)
        return "application/octet-stream" if "_live" in path else usual(handler, path)

    monkeypatch.setattr(Handler, "guess_type", guess_type)
    figure = opening(page, book)
    figure.edit()
    figure.drag(1, 0.25, 0.02)
    assert figure.readout()["Wrong"] == "4 of 17"
    fetched = [path for path in asked if "_live" in path]
    assert len(fetched) == len(set(fetched)) > 3  # and nothing comes twice


def test_read_ignores_the_systems_types(book, monkeypatch):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for name, kind in {"book.css": "text/css", "melon.svg": "image/svg+xml"}.items():
        monkeypatch.setitem(mimetypes.types_map, name[-4:], "text/plain")
        assert mimetypes.guess_type(name)[0] == "text/plain"
        assert opener.open(f"{book}/../_static/{name}").headers["Content-Type"] == kind


FAILURES = [
    ("manifest.json", lambda route: route.abort(), "did not arrive"),
    ("manifest.json", lambda route: route.fulfill(body="<p>Log in"), "json is damaged"),
    ("packages*", lambda route: route.fulfill(status=403), "403 for the file packages"),
    ("packages*", lambda route: route.fulfill(body=route.fetch().body()[:-9]), "bin is damaged"),
]


def test_each_failure_to_fetch_is_named_and_can_be_retried(page, book):
    figure = opening(page, book)
    for file, answer, cause in FAILURES:
        page.context.route(f"**/_live/{file}", answer)
        figure.button("Edit the data").click()
        expect(figure.root.get_by_role("status")).to_contain_text(cause)
        page.context.unroute(f"**/_live/{file}")
    figure.edit()


@pytest.mark.parametrize(
    ("file", "answer", "cause"),
    [
        ("manifest.json", lambda route: None, "sent nothing of manifest.json"),
        ("worker*", worker_is(b""), "stopped answering"),
        ("worker*", worker_is(WORKER + NO_MEMORY), "Out of memory"),
    ],
    ids=["silent server", "silent worker", "no memory"],
)
def test_a_start_that_would_never_end_ends_in_a_sentence(page, book, file, answer, cause):
    page.context.route(f"**/_live/{file}", answer)
    page.clock.install()
    figure = opening(page, book)
    with page.expect_request("**/manifest.json") if "sent" in cause else page.expect_worker():
        figure.button("Edit the data").click()
    if "memory" not in cause:
        page.clock.fast_forward("03:00")
    expect(figure.root.get_by_role("status")).to_contain_text(cause)


def test_python_is_fetched_on_the_first_run_within_its_size_and_never_again(page, book, site):
    asked = []
    page.context.on("request", lambda request: asked.append(request.url.partition("/_live/")[2]))
    cells = Cells(page, f"{book}/lab-adaboost.html")
    assert not any(asked)
    cells.run(cells.step(1))
    assert 5e6 < sum((site / "_live" / name).stat().st_size for name in asked if name) <= 12e6
    asked.clear()
    opening(page, book).edit()
    assert [name for name in asked if name] == ["manifest.json"]


def test_from_a_file_run_says_how_to_turn_it_on(page, site):
    page.goto((site / "chapters" / "lab-adaboost.html").as_uri())
    cell = page.locator("[data-cell]", has_text="X, y = melons.X")
    cell.get_by_role("button", name="Run").click()
    expect(cell.get_by_role("status")).to_contain_text("ensemble-book read")
    expect(cell).to_contain_text("array([")


def test_an_old_browser_gets_the_description_and_the_reason(page, book):
    page.add_init_script("delete window.DecompressionStream")
    page.goto(f"{book}/00-start.html")
    holder = page.locator('[id^="figure-"]').first
    expect(holder).to_contain_text("too old to draw")
    expect(holder).to_contain_text("melons")
