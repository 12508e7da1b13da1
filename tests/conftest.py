import subprocess
from urllib.parse import urlparse

import pytest
from driving import COMMAND, served
from playwright.sync_api import sync_playwright

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.kit.tools import launch
from ensemble_lib.book.site import building, work_folder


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
        # Inlining costs each start of Python nearly a second, which a short test never wins back.
        yield launch(playwright, only_here, "--js-flags=--no-wasm-inlining")


@pytest.fixture
def new_page(browser):
    """Opens pages that cannot reach outside. Trying to, or a JavaScript error, fails the test."""
    contexts, faults = [], []

    def note(request):
        address = urlparse(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            faults.append(f"asked for {request.url}")

    def open_page(width=1280, height=900, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        contexts[-1].on("request", note)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()
