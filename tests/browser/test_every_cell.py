"""Every cell that the web book can run gives there what native Python gives."""

import json

import pytest
from driving import Cells
from playwright.sync_api import expect

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.markup.cells import runnable_cells
from ensemble_lib.display.cells.errors import NEEDS_A_NOTEBOOK
from ensemble_lib.display.cells.session import Session

NOTEBOOKS = sorted((shipped_root() / "chapters").glob("*.ipynb"))
TEXT = """(cell) => {
    const copy = cell.querySelector(":scope > .cell_output").cloneNode(true);
    copy.querySelectorAll("button, .ef-hint, svg, .ef-legend").forEach((part) => part.remove());
    return copy.textContent;
}"""
STORED = f"cells => Object.fromEntries(cells.map(cell => [cell.dataset.cell, ({TEXT})(cell)]))"
# Presses Run, and waits until the cell has ended and all of its outputs are drawn.
RUN = f"""async (id) => {{
    const cell = document.querySelector(`[data-cell="${{id}}"]`), limit = Date.now() + 300_000;
    const has = (part) => Boolean(cell.querySelector(`:scope > .cell_output :is(${{part}})`));
    const undrawn = ".output:empty, [aria-busy=true], [data-pack] > p";
    [...cell.querySelectorAll("button")].find((button) => button.textContent === "Run").click();
    if (cell.dataset.run !== "running") throw new Error("The cell did not start.");
    while (cell.dataset.run === "running" || has(undrawn)) {{
        if (Date.now() > limit) throw new Error("The cell did not end.");
        await new Promise((resolve) => setTimeout(resolve, 20));
    }}
    return {{state: cell.dataset.run, text: ({TEXT})(cell), draws: has("[data-figure] svg")}};
}}"""
AS_TEXT = "html => new DOMParser().parseFromString(html, 'text/html').body.textContent"


def comparable(text):
    """IPython breaks long lines."""
    return "".join(text.split())


def natively(session, cells, page):
    """The text of the last cell's outputs, or None if one is a figure."""
    news = []
    session.run(cells, "", lambda *one: news.append(one), [cell.id for cell in cells])
    own = [(kind, contents) for name, kind, contents in news if name == cells[-1].id]
    if "figure" not in dict(own):
        texts = [(kind, contents) for kind, contents in own if isinstance(contents, str)]
        rich = ("html", "verdict")
        return "".join(page.evaluate(AS_TEXT, t) if kind in rich else t for kind, t in texts)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=[path.stem for path in NOTEBOOKS])
def test_every_cell_runs_in_the_page(tab, book, path):
    """From the last cell to the first, so that each finds nothing that the one above left."""
    notebook = json.loads(path.read_bytes())
    runnable, session = runnable_cells(notebook), Session()
    address = f"{book}/{path.stem}.html"
    cells = Cells(tab, address) if runnable else tab.goto(address)
    elsewhere = tab.locator(".cell:not([data-cell])")
    expect(elsewhere).to_have_count(path.read_text("utf-8").count('"needs-notebook"'))
    for cell in elsewhere.all():
        expect(cell).to_contain_text(NEEDS_A_NOTEBOOK)
    expect(tab.locator("[data-cell]")).to_have_count(len(runnable))
    if not runnable:
        return

    expect(tab.locator("[data-pack] > p")).to_have_count(0)
    tab.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
    stored = cells.all.evaluate_all(STORED)
    pythons = []
    tab.on("worker", lambda worker: pythons.append(worker))
    for place, cell in reversed(list(enumerate(runnable))):
        shown = tab.evaluate(RUN, cell.id)
        assert shown["state"] == "done", (cell.source, shown)
        expected = stored[cell.id]
        if cell.solution:
            expected = natively(session, runnable[: place + 1], tab)
        if expected is None:
            assert shown["draws"], cell.source
        else:
            assert comparable(shown["text"]) == comparable(expected), cell.source
    expect(tab.locator("[data-stale]")).to_have_count(0)
    assert len(pythons) == 1  # no cell of the book makes Python start again
