"""Serve the book, run JupyterLab and work a figure, for the browser tests and the benchmark."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlparse

import nbformat
import numpy as np
from playwright.sync_api import expect

from ensemble_lib.book.site.serve import make_server
from ensemble_lib.book.system.downloads import Package

COMMAND = str(Path(sys.executable).parent / "ensemble-book")
expect.set_options(timeout=30_000)
#: The most phone screens that a page takes with its folds shut. The chapters' come to 150.
SCREENS = {"01": 13, "02": 15, "03": 14, "04": 17, "05": 14, "06": 9, "07": 11, "08": 13}
SCREENS |= {"09": 12, "10": 16, "11": 16, "revision": 30}
AXE = Package(
    "npm", "axe-core", "4.14.1", "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745"
)
# A theme changes nothing but colours, so only the rules about colour are run again in the dark.
SERIOUS = """async (theme) => {
    document.documentElement.dataset.theme = theme;
    const rules = theme === "dark" && {runOnly: ["color-contrast", "link-in-text-block"]};
    const options = {resultTypes: ["violations"], preload: false, ...rules};
    return (await axe.run("article.bd-article", options)).violations
        .filter((fault) => ["serious", "critical"].includes(fault.impact))
        .flatMap((fault) => fault.nodes.map((node) => `${fault.id}: ${node.html.slice(0, 160)}`));
}"""


@contextmanager
def served(folder):
    with make_server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def running(command, pattern, **options):
    """Start a server, give the first match of the pattern in what it prints, then stop it."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes, **options) as process:
        try:
            printed = ""
            while not re.search(pattern, printed):
                line = process.stdout.readline()
                assert line, printed
                printed += line
            threading.Thread(target=process.stdout.read, daemon=True).start()
            yield re.search(pattern, printed)[0]
        finally:
            process.terminate()
            process.wait()


@contextmanager
def jupyterlab(folder, args=(COMMAND, "lab", "notebooks"), cwd=None, env=os.environ):
    """`ensemble-book lab` with settings of its own. Gives its address and its token."""
    home = {name: str(folder / ".jupyter" / name) for name in ["CONFIG", "DATA", "RUNTIME"]}
    env = env | {f"JUPYTER_{name}_DIR": path for name, path in home.items()}
    with socket.create_server(("127.0.0.1", 0)) as free:  # two tests may start one at once
        port = free.getsockname()[1]
    start, pattern = [*args, "--no-browser", f"--port={port}"], r"http://127[\d.:]+/\S*token=\w+"
    with running(start, pattern, env=env, cwd=cwd or folder) as address:
        for _ in range(600):  # it prints its address a moment before it listens
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", urlparse(address).port)) == 0:
                    break
            time.sleep(0.1)
        yield re.match(r"http://[^/]+", address)[0], address.split("token=")[1]


class Notebook:
    """A new notebook, open in JupyterLab."""

    def __init__(self, page, lab, path, cells):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells]
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
        page.goto(f"{lab[0]}/doc/tree/{path.name}?token={lab[1]}")
        self.page, self.cells = page, page.locator(".jp-Notebook .jp-Cell")
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle", timeout=120_000)

    def run(self, index):
        """Run a cell, wait for it, and return its output area."""
        cell = self.cells.nth(index)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        expect(prompt).to_have_text(re.compile(rf"(?!{re.escape(before)})\[\d+\]:"))
        return cell.locator(".jp-OutputArea")


class Shown:
    """A figure in a page, or in a part of one."""

    def __init__(self, within, name):
        self.root = within.locator(f'[data-figure="{name}"]').first
        self.page = self.root.page
        self.root.evaluate("root => root.closest('.eb-section')?.toggleAttribute('open', true)")
        self.settle()

    def settle(self):
        expect(self.root).to_have_attribute("aria-busy", "false")

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def control(self, name):
        return self.root.locator(f'[name="{name}"]')

    def readout(self):
        self.settle()
        pairs = "items => items.map(item => [item.dataset.readout, item.lastChild.textContent])"
        return dict(self.root.locator("[data-readout]").evaluate_all(pairs))

    def edit(self):
        self.button("Edit the data").click()
        expect(self.root).to_have_attribute("data-live", "ready", timeout=120_000)

    def dot(self, number):
        return self.root.locator(f'[data-point="{number}"]').first

    def rows(self):
        """(x, y, class name) by number, as the first panel's points describe themselves."""
        self.settle()
        dots = self.root.locator("[data-editable]").first.locator("[data-point]")
        texts = dots.evaluate_all("dots => dots.map(dot => dot.dataset.hover)")
        found = [re.fullmatch(r"\w+ (\d+): \S+ (\S+), \S+ (\S+), (.+)", t).groups() for t in texts]
        return dict(sorted((int(n), (float(x), float(y), name)) for n, x, y, name in found))

    def pixel(self, x, y):
        """Where a place in the first panel's plane is on the screen."""
        frame = self.root.locator("[data-editable] [data-limits]").first
        frame.evaluate("f => f.scrollIntoView({block: 'center', behavior: 'instant'})")
        box = frame.evaluate("frame => frame.getBoundingClientRect().toJSON()")
        left, right, low, high = map(float, frame.get_attribute("data-limits").split(","))
        across, up = (x - left) / (right - left), (y - low) / (high - low)
        return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]

    def drag(self, number, x, y, steps=8):
        self.page.mouse.move(*self.pixel(*self.rows()[number][:2]))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(x, y), steps=steps)
        self.page.mouse.up()

    def classes_at(self, places):
        """The class of the region that the first panel paints at each place."""
        self.settle()
        script = """(canvas, places) => {
            const frame = canvas.querySelector("[data-limits]"), box = frame.getBBox();
            const [left, right, low, high] = frame.dataset.limits.split(",").map(Number);
            return places.map(([x, y]) => {
                const point = new DOMPoint(box.x + box.width * (x - left) / (right - left),
                                           box.y + box.height * (high - y) / (high - low));
                const regions = [...canvas.querySelectorAll("[data-class]")];
                return Number(regions.find(region => region.isPointInFill(point))?.dataset.class);
            });
        }"""
        canvas = self.root.locator(".ef-panel > svg:has([data-class])").first
        return np.array(canvas.evaluate(script, np.asarray(places).tolist()))


class Cells:
    """The runnable cells of a page of the web book."""

    def __init__(self, page, address=None):
        self.page, self.all = page, page.locator("[data-cell]")
        page.goto(address) if address else page.reload()
        expect(self.all.last.locator("textarea")).to_be_attached()
        open_sections(page)
        page.add_style_tag(content="html { scroll-behavior: auto !important }")
        self.described = json.loads(page.locator("#ensemble-page").text_content())["cells"]

    def by_id(self, name):
        return self.page.locator(f'[data-cell="{name}"]')

    def holding(self, text):
        """The first cell whose code in the book has the text."""
        return self.by_id(next(cell["id"] for cell in self.described if text in cell["source"]))

    def step(self, number):
        return self.page.locator("[data-cell].tag_step").nth(number - 1)

    def solution(self, number):
        return [cell["source"] for cell in self.described if cell["solution"]][number - 1]

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def finished(self, cell, state="done"):
        expect(cell).to_have_attribute("data-run", re.compile("done|failed"), timeout=300_000)
        assert cell.get_attribute("data-run") == state, cell.inner_text()
        return cell.locator("> .cell_output")

    def run(self, cell, code=None, state="done"):
        """Run the cell, with other code if that is given, and return its output."""
        if code is not None:
            cell.get_by_role("textbox").fill(code)
        self.button("Run", cell).click()
        return self.finished(cell, state)

    def steps(self):
        links = self.page.locator(".eb-steps").first.locator("a")
        return links.evaluate_all("links => links.map(link => link.dataset.step)")


def switch(page, words):
    """Go to the other edition."""
    page.get_by_role("link", name=words, exact=True).dispatch_event("click")
    page.wait_for_url(lambda url: ("/zh/" in url) == (words == "中文"))


def open_sections(page):
    page.evaluate("document.querySelectorAll('.eb-section').forEach((fold) => (fold.open = true))")


def open_whole(page, file):
    """Open a page as a file on a phone, and then every fold. Gives its figures, all drawn."""
    missing = []
    page.on("requestfailed", lambda request: missing.append(request.url))
    page.goto(file.as_uri())
    figures = page.locator('[data-figure][aria-busy="false"]')
    html = file.read_text("utf-8")
    expect(figures).to_have_count(html.count('<div id="figure-') - html.count(" data-replaced="))
    if most := SCREENS.get(file.stem.partition("-")[0]):
        assert page.evaluate("document.documentElement.scrollHeight / innerHeight") <= most
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    assert missing == []
    assert page.locator(".math:not(:has(math))").count() == 0
    return figures
