"""The book on servers and in browsers that are not as it would wish."""

import gzip
import mimetypes
import os
import shutil
import urllib.request
from urllib.parse import urljoin

import pytest
from driving import Cells, Shown
from playwright.sync_api import expect

from ensemble_lib.book.run_in_browser.python import PAGE, as_script
from ensemble_lib.book.site.serve import Handler

WORKER = (PAGE / "worker.js").read_bytes()
NO_MEMORY = b"WebAssembly.instantiate = async () => { throw new RangeError('Out of memory'); };"


def opening(page, book):
    page.goto(f"{book}/00-start.html")
    return Shown(page, "three-ensembles")


def worker_is(code):
    return lambda route: route.fulfill(body=as_script(gzip.compress(code)))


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
        assert opener.open(urljoin(book, f"_static/{name}")).headers["Content-Type"] == kind


FAILURES = [
    ("packages*", lambda route: route.abort(), "did not arrive"),
    ("packages*", lambda route: route.fulfill(body="<p>Log in"), "bin is damaged"),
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
        ("worker*", lambda route: None, "sent nothing of"),
        ("worker*", worker_is(b""), "stopped answering"),
        ("worker*", worker_is(WORKER + NO_MEMORY), "Out of memory"),
    ],
    ids=["silent server", "silent worker", "no memory"],
)
def test_a_start_that_would_never_end_ends_in_a_sentence(page, book, file, answer, cause):
    page.context.route(f"**/_live/{file}", answer)
    page.clock.install()
    figure = opening(page, book)
    with page.expect_request("**/_live/worker*") if "sent" in cause else page.expect_worker():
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
    assert 5e6 < sum((site / "_live" / name).stat().st_size for name in asked if name) <= 11.2e6
    asked.clear()
    opening(page, book).edit()
    assert not any(asked)


def test_from_a_file_run_names_a_missing_part_and_works_once_it_is_there(page, site, tmp_path):
    copy = shutil.copytree(site, tmp_path / "集成 学习 #1", copy_function=os.link)
    part = next(copy.glob("_live/library*"))
    part.rename(copy / "aside")
    cells = Cells(page, (copy / "zh" / "chapters" / "lab-adaboost.html").as_uri())
    cell = cells.holding("X, y = melons.X")
    cell.get_by_role("textbox").fill("print(np.arange(4).sum() * 7)")
    cells.button("运行", cell).click()
    expect(cell.get_by_role("status")).to_contain_text(part.name)
    (copy / "aside").rename(part)
    cells = Cells(page)
    cells.button("运行", cell).click()
    expect(cell).to_have_attribute("data-run", "done", timeout=120_000)
    expect(cell.locator("> .cell_output")).to_contain_text("42")


#: Ends Python if one of its small modules has a wasm-GC instruction, as iOS 18 does.
CRASH_IN_GC = b"""{
    const hasGc = (bytes) => bytes.length < 1000 && /,251,2[067],/.test(bytes.join());
    const looked = (bytes) => (hasGc(bytes) && postMessage({ failed: "wasm-GC" }), bytes);
    const { compile, Module } = WebAssembly;
    WebAssembly.compile = (bytes) => compile(looked(bytes));
    WebAssembly.Module = new Proxy(Module, { construct: (_, [one]) => new Module(looked(one)) });
}"""
IPAD = "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/18.3"


@pytest.mark.thorough
def test_python_uses_no_wasm_gc_in_webkit(new_page, book):
    usual, ipad = new_page(), new_page(user_agent=IPAD)
    for page in (usual, ipad):
        page.context.route("**/_live/worker*", worker_is(CRASH_IN_GC + WORKER))
    figure = opening(usual, book)
    figure.button("Edit the data").click()
    expect(figure.root.get_by_role("status")).to_contain_text("wasm-GC")
    opening(ipad, book).edit()
