"""A pytest plugin: nbval also runs a notebook's solutions, and checks its numbers and its tags."""

import re
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

from ensemble_lib.book.markup.cells import runnable_cells

SOLUTION = re.compile(r"<details><summary>Solution</summary>(.*?)</details>", re.DOTALL)
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)
#: Every build computes all the states of every figure, so this run need not.
FIRST_STATE_ONLY = """from ensemble_lib.display import widget as _widget
_widget.pack = __import__("functools").partial(_widget.pack, ahead=False)"""
OF_A_FIGURE = {"application/vnd.jupyter.widget-view+json", "text/html", "image/png"}


def prose(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def printed(item):
    outputs = item.test_outputs or []
    return "\n".join(o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs)


def unprinted_numbers(text, evidence):
    """The text's decimals, of three digits or more, that no number in the evidence rounds to."""
    text = re.sub(r"\]\(.*?\)|<a .*?>|(?<![\d.])8\.\d\d?(?![\d%])", "", CODE.sub("", text))
    known = {float(n) for n in re.findall(r"\d+(?:\.\d+)?(?:e-?\d+)?", evidence)}
    known |= {100 * number for number in known}
    quoted = {n for n in re.findall(r"(?<![\d.])\d+\.\d+(?!\.?\d)", text) if len(n) > 3}
    slack = {n: 0.5001 * 10.0 ** -len(n.split(".")[1]) for n in quoted}
    return sorted(n for n in quoted if not any(abs(float(n) - k) <= slack[n] for k in known))


class Solution(IPyNbCell):
    def runtest(self):
        super().runtest()
        assert not re.search("✗ Fails|○ Not attempted", printed(self)), self.cell.source


class Numbers(pytest.Item):
    def runtest(self):
        evidence = "\n".join(f"{item.cell.source}\n{printed(item)}" for item in self.cells)
        slides = self.path.parents[1].glob(f"slides/{self.path.stem}.md")
        text = "\n".join([prose(self.parent.nb), *(file.read_text("utf-8") for file in slides)])
        assert (missing := unprinted_numbers(text, evidence)) == [], missing
        # A float's last digits depend on the processor, so no cell may print them.
        unrounded = re.findall(r".*\d\.\d{13}.*", "\n".join(map(printed, self.cells)))
        assert unrounded == [], unrounded


class Figures(pytest.Item):
    def runtest(self):
        for item in self.cells:
            for data in (output.get("data", {}) for output in item.test_outputs or []):
                assert "data-pack=" not in data.get("text/html", "") or data.keys() >= OF_A_FIGURE
        shown = sum("data-pack=" in str(item.test_outputs) for item in self.cells)
        assert shown >= sum(bool(re.search(r"(?m)^show\(", c.cell.source)) for c in self.cells)


def added(kind, collector, name, code):
    about = {"cell": nbformat.v4.new_code_cell(code), "options": defaultdict(bool)}
    return kind.from_parent(collector, name=name, cell_num=-1, **about)


def watching(collector):
    """A first and a last cell, which hold the skippable cells between them to `skipping.Watch`."""
    cells = runnable_cells(collector.nb)
    sources = [cell.source for cell in cells]
    skippable = [cell.source.strip() for cell in cells if cell.skippable]
    start = f"""__import__("sys").path.append({str(Path(__file__).parent)!r})
{FIRST_STATE_ONLY}
_watch = __import__("skipping").Watch(get_ipython(), {sources!r}, {skippable!r})"""
    yield added(IPyNbCell, collector, "Watch its skippable cells", start)
    yield added(IPyNbCell, collector, "They change only their own names", "_watch.check()")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        given, items = iter(report.result), []
        for cell in collector.nb.cells:
            if cell.cell_type == "code":
                items.append(next(given))
                continue
            for code in CODE.findall("".join(SOLUTION.findall(cell.source))):
                items.append(added(Solution, collector, f"Solution {len(items)}", code))
        numbers = Numbers.from_parent(collector, name="Its numbers are its own")
        figures = Figures.from_parent(collector, name="Its figures have their three outputs")
        first, last = watching(collector)
        numbers.cells = figures.cells = items
        report.result = [first, *items, last, numbers, figures]
    return report
