import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlparse

import pytest
from driving import COMMAND, served
from playwright.sync_api import sync_playwright

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.site.build import building, work_folder
from ensemble_lib.book.system.chromium import launch

#: A service worker would answer before `page.route` does. test_offline.py allows it.
NO_WORKER = {"service_workers": "block"}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The built book, alone in a folder under a sub-path."""
    folder = tmp_path_factory.mktemp("www") / "course" / "book"
    subprocess.run([COMMAND, "build", folder], check=True)
    return folder


@pytest.fixture(scope="session")
def book(site):
    """The address of its chapters."""
    with served(site.parents[1]) as address:
        yield f"{address}/course/book/chapters"


@pytest.fixture(scope="session")
def built():
    """The book as Sphinx has left it, which is what the kit is made from."""
    with building(shipped_root(), work_folder(), ["en"]) as [book]:
        return book


@pytest.fixture(scope="session")
def kit(tmp_path_factory):
    """A folder whose `kit` holds the two PDFs."""
    folder = tmp_path_factory.mktemp("paper")
    subprocess.run([COMMAND, "pdf", folder / "kit"], check=True)
    return folder


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        # Inlining adds nearly a second to Python's start, which a short test never wins back.
        yield launch(playwright, only_here, "--js-flags=--no-wasm-inlining", "--process-per-site")


@contextmanager
def watched(context):
    """A new page that cannot reach outside. Trying to, or a JavaScript error, fails the test."""
    faults = []

    def note(request):
        address = urlparse(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            faults.append(f"asked for {request.url}")

    context.on("request", note)
    with context.new_page() as page:
        page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
        yield page
    context.remove_listener("request", note)
    assert faults == []


@pytest.fixture
def new_page(browser):
    """Opens pages, each as a reader who has never been here."""

    def open_page(width=1280, height=900, **options):
        viewport = {"width": width, "height": height}
        context = browser.new_context(viewport=viewport, **NO_WORKER | options)
        return opened.enter_context(watched(opened.enter_context(context)))

    with ExitStack() as opened:
        yield open_page


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def window(browser, book):
    """While one tab runs Python, the browser does not compile it again for the others."""
    with browser.new_context(viewport={"width": 1280, "height": 900}, **NO_WORKER) as context:
        (first := context.new_page()).goto(f"{book}/00-start.html")
        first.evaluate("ensemblePython.start().then(() => {})")
        yield context


@pytest.fixture
def tab(window):
    """A page whose own Python starts sooner. It shares storage with its module's other tabs."""
    with watched(window) as page:
        yield page
