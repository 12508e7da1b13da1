"""The page that lists every numbered equation with its chapter, its code and its check."""

import ast
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from ensemble_lib.base.shipped import PACKAGE
from ensemble_lib.base.words import tr, trc
from ensemble_lib.checks import all_checks

#: These name a quantity or state a rule. They claim nothing, so a check could only test code.
DEFINITIONS = {1, 2, 4, 5, 15, 20, 21, 22, 23, 24, 25, 26, 27, 29, 30, 33, 34, 35, *range(37, 43)}
#: Results of probability that an exercise starts from. The book states them without proof.
QUOTED = {43, 44}
TAG = re.compile(r"\\tag\{Z8\.(\d+)\}")


@dataclass
class Equation:
    """What the book and the library hold of one of the textbook's equations."""

    statements: dict[str, list[str]] = field(default_factory=dict)  #: TeX, by chapter file
    code: list[str] = field(default_factory=list)
    checks: list[str] = field(default_factory=list)

    @property
    def home(self) -> str:
        """The chapter that explains it. An earlier one only quotes it."""
        return max(self.statements)


def find_equations(chapters: Path) -> dict[int, Equation]:
    """Gather the chapters' tags, the numbers that the library's source cites, and the checks."""
    found: dict[int, Equation] = defaultdict(Equation)
    listed = (chapters.parent / "_toc.yml").read_text("utf-8")
    for file in sorted(chapters.glob("[0-9][0-9]-*.ipynb")):
        if file.stem not in listed:  # such as a student's copy of a chapter
            continue
        cells = json.loads(file.read_text("utf-8"))["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
        for tex in text.split("$$")[1::2]:
            for number in TAG.findall(tex):
                found[int(number)].statements.setdefault(file.name, []).append(tex.strip())
    for file in sorted([*PACKAGE.glob("ensembles/*.py"), *PACKAGE.glob("theory/*.py")]):
        for name, source in _functions(file):
            for number in set(re.findall(r"Z8\.(\d+)", source)):
                found[int(number)].code.append(f"{file.parent.name}.{file.stem}.{name}")
    for name, check in all_checks().items():
        formula = f"{check.formula.__module__}.{check.formula.__qualname__}"
        for number in check.equations:
            equation = found[int(number.removeprefix("8."))]
            equation.checks.append(tr("`{name}`, by {route}", name=name, route=check.route))
            equation.code = equation.code or [formula.removeprefix("ensemble_lib.")]
    return dict(sorted(found.items()))


def equation_index(chapters: Path) -> str:
    """The body of the page, in Markdown."""
    blocks = []
    for number, equation in find_equations(chapters).items():
        if not equation.statements:
            continue
        chapter = equation.home
        blocks += [f"$$\n{tex}\n$$" for tex in equation.statements[chapter]]
        facts = [_standing(number).format(n=int(chapter[:2]), address=f"{chapter}#z8-{number}")]
        if equation.code:
            names = trc("between the items of a list", ", ").join(f"`{n}`" for n in equation.code)
            facts.append(tr("Code: {names}.", names=names))
        if equation.checks:
            checks = trc("between clauses", "; ").join(equation.checks)
            facts.append(tr("Check: {checks}.", checks=checks))
        blocks.append("\n".join(f"- {fact}" for fact in facts))
    return "\n\n".join(blocks)


def _standing(number: int) -> str:
    if number in DEFINITIONS:
        return tr("A definition in [chapter {n}]({address}).")
    if number in QUOTED:
        return tr("Quoted in [chapter {n}]({address}).")
    return tr("Derived in [chapter {n}]({address}).")


def _functions(file: Path) -> list[tuple[str, str]]:
    """The name and source of each top-level function or class."""
    source = file.read_text("utf-8")
    lines, kinds = source.splitlines(), (ast.FunctionDef, ast.ClassDef)
    nodes = [node for node in ast.parse(source).body if isinstance(node, kinds)]
    return [(node.name, "\n".join(lines[node.lineno - 1 : node.end_lineno])) for node in nodes]
