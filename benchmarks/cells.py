"""Time the web book's cells in Chromium, and count what a page downloads."""

import ast
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from driving import Cells, served
from playwright.sync_api import Locator, Page, sync_playwright

from ensemble_lib.base.html import Table
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.site.serve import Handler
from ensemble_lib.book.system.chromium import launch

SITE = shipped_root() / "_build" / "html"
# From pressing the button until the frame after the cell has finished is drawn.
STOPWATCH = """(cell, name) => new Promise((resolve) => {
    const start = performance.now();
    const stop = () => resolve(performance.now() - start);
    const watcher = new MutationObserver(() => {
        if (cell.dataset.run === "running") return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(stop));
    });
    watcher.observe(cell, {attributeFilter: ["data-run"]});
    [...cell.querySelectorAll("button")].find((button) => button.textContent === name).click();
})"""
sent: list[tuple[str, int]] = []


def count_bytes(handler: Handler, source: Any, output: Any) -> None:
    contents = source.read()
    sent.append((handler.path, len(contents)))
    output.write(contents)


def megabytes(part: str) -> float:
    """What the server has sent of files with this in their path, since the last call."""
    total = sum(size for path, size in sent if part in path)
    sent.clear()
    return total / 1e6


def seconds(cell: Locator, button: str = "Run") -> float:
    return float(cell.evaluate(STOPWATCH, button)) / 1000


def lab_steps(page: Page, address: str) -> list[float]:
    """The time to each step's first verdict, once Python has started. All are solved in turn."""
    cells, laps = Cells(page, address), []
    seconds(cells.all.first)
    for number in range(1, 6):
        box = cells.step(number).get_by_role("textbox")
        box.fill(box.input_value().partition("\ndef ")[0] + "\n" + cells.solution(number))
        laps.append(seconds(cells.step(number)))
    assert cells.steps() == ["holds"] * 5
    return laps


def second_runs(page: Page, address: str) -> Iterator[tuple[float, str]]:
    """For each cell that teaches, edited: the seconds of a second Run beyond the cell's own.

    Last comes the worst case: the last cell with the first edited too, so that none is skipped.
    """
    cells = Cells(page, address)
    page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    teaching = [one for one in cells.described if not one["solution"] and not one["plumbing"]]

    def edit(about: dict[str, Any], source: str) -> None:
        cells.by_id(about["id"]).get_by_role("textbox").fill(source)

    def beyond_its_own(about: dict[str, Any]) -> tuple[float, str]:
        total = seconds(cell := cells.by_id(about["id"]))
        assert cell.get_attribute("data-run") == "done", cell.inner_text()
        own = float(cell.inner_text().rpartition("took ")[2].split()[0])
        return total - own, f"{Path(address).stem[:2]}/{about['id']}"

    for about in teaching:
        edit(about, timed(about["source"]))
        seconds(cells.by_id(about["id"]))
        yield beyond_its_own(about)
        edit(about, about["source"])
    edit(teaching[0], f"{teaching[0]['source']}\nedited = True")
    edit(teaching[-1], timed(teaching[-1]["source"]))
    yield beyond_its_own(teaching[-1])


def timed(source: str) -> str:
    """The code, with its last value displayed, between two readings of the clock."""
    tree = ast.parse(source)
    if isinstance(last := tree.body[-1], ast.Expr):
        last.value = ast.Call(ast.Name("display"), [last.value], [])
    start = "from time import perf_counter as clock\nbegan = clock()"
    return f"{start}\n{ast.unparse(tree)}\nprint('took', clock() - began)"


def measure(page: Page, book: str) -> Iterator[list[Any]]:
    cells = Cells(page, f"{book}/lab-adaboost.html")
    yield ["Python downloaded by reading a page, MB", megabytes("/_live/"), 0]
    first = seconds(cells.all.first)
    yield ["Downloaded by the first Run, MB", megabytes("/"), 12]
    yield ["The first Run, from a server on this machine, s", first, "–"]
    cells = Cells(page, f"{book}/lab-bagging.html")
    yield ["The first Run on the next page, s", seconds(cells.all.first), "–"]
    yield ["Python downloaded by that page, MB", megabytes(".bin"), 0]

    cells.step(1).get_by_role("textbox").fill("print('started')\nwhile True: pass")
    cells.button("Run", cells.step(1)).click()
    cells.step(1).locator(".eb-text").wait_for()
    yield ["Stop, in an endless loop, s", seconds(cells.step(1), "Stop"), 1]
    cells.button("Reset", cells.step(1)).click()
    labs = sorted(Path(SITE, "chapters").glob("lab-*.html"))
    laps = [lap for lab in labs for lap in lab_steps(page, f"{book}/{lab.name}")]
    yield [f"A lab step's first verdict, median of {len(laps)}, s", statistics.median(laps), 0.5]
    yield ["The slowest of them, s", max(laps), 0.5]

    chapters = sorted(Path(SITE, "chapters").glob("[0-9]*.html"))
    runs = [list(second_runs(page, f"{book}/{file.name}")) for file in chapters]
    for name, some, most in [
        ("A second Run of an edited cell", [run for one in runs for run in one[:-1]], 1),
        ("A chapter's last cell, with its first edited", [one[-1] for one in runs], "–"),
    ]:
        median = statistics.median(time for time, _ in some)
        yield [f"{name}, beyond its own time: median of {len(some)}, s", median, most]
        yield [f"The slowest of them ({max(some)[1]}), s", max(some)[0], "–"]


if __name__ == "__main__":
    Handler.copyfile = count_bytes
    with sync_playwright() as playwright, served(SITE) as address:
        rows = list(measure(launch(playwright).new_page(), f"{address}/chapters"))
    print(Table(["", "measured", "at most"], rows, digits=2))
