"""A pytest plugin: nbval's run of a notebook also runs its solutions, and checks its numbers."""

import re
from collections import defaultdict

import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

SOLUTION = re.compile(r"<details><summary>Solution</summary>(.*?)</details>", re.DOTALL)
CODE = re.compile(r"```python\n(.*?)```", re.DOTALL)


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
                about = {"cell": nbformat.v4.new_code_cell(code), "options": defaultdict(bool)}
                name = f"Solution {len(items)}"
                items.append(Solution.from_parent(collector, name=name, cell_num=-1, **about))
        numbers = Numbers.from_parent(collector, name="Its numbers are its own")
        numbers.cells, report.result = items, [*items, numbers]
    return report
