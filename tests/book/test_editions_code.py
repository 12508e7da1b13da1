"""The book's own cells: plain Python, with the same code and the same numbers in both editions."""

import ast
import json
import os
import re
import subprocess
import sys
from collections import Counter
from functools import cache

import pytest
from bs4 import BeautifulSoup
from english import comments, english_in, shape
from small_book import ROOT

from ensemble_lib.base.words import VARIABLE
from ensemble_lib.book.markup.cells import runnable_cells
from ensemble_lib.book.translation.edition import sources
from ensemble_lib.display.cells.needs import needs

NOTEBOOKS = sorted(file.stem for file in (ROOT / "chapters").glob("*.ipynb"))
CHINESE = re.compile("[一-鿿]")


@cache
def edition(language, solutions=True):
    pages = sources(ROOT, language, solutions).items()
    return {name: page.decode() for name, page in pages if name.endswith((".ipynb", ".md"))}


def code_in(pages):
    """Each code cell and each Python block, by its page and its place there."""
    found = {}
    for name, page in pages.items():
        cells = json.loads(page)["cells"] if name.endswith(".ipynb") else [{"source": page}]
        for cell in [cell for cell in cells if cell.get("id") != "language"]:
            text, is_code = "".join(cell["source"]), cell.get("cell_type") == "code"
            blocks = [text] if is_code else re.findall(r"(?s)```python\n(.*?)```", text)
            found |= {(name, cell.get("id"), n): code for n, code in enumerate(blocks)}
    return found


def strings(nodes):
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def numbers(text):
    return re.findall(r"[-−]?\d+(?:\.\d+)?(?:e[-+]?\d+)?", text)


def test_no_cell_calls_or_imports_tr():
    cells = code_in(edition("en"))
    assert len(cells) > 400
    for place, code in cells.items():
        nodes = ast.walk(ast.parse(code))
        names = {getattr(node, part, None) for node in nodes for part in ("id", "attr", "name")}
        assert not names & {"tr", "trc", "trn"}, place


@pytest.mark.parametrize("solutions", [True, False])
def test_the_editions_have_one_syntax_tree_and_the_chinese_has_no_english(solutions):
    theirs, ours = (code_in(edition(language, solutions)) for language in ("en", "zh"))
    assert ours.keys() == theirs.keys()
    for place, code in ours.items():
        assert shape(code) == shape(theirs[place]), place
        assert bool(comments(code)) == bool(comments(theirs[place])), place
        nodes = list(ast.walk(ast.parse(code)))
        remarks = comments(code) + strings(n.value for n in nodes if isinstance(n, ast.Expr))
        remarks += strings(p for n in nodes if isinstance(n, ast.JoinedStr) for p in n.values)
        left = [r for r in remarks if re.search("[a-z]{2} [a-z]{2}", r) and not CHINESE.search(r)]
        assert left + english_in("\n".join(remarks + strings(nodes))) == [], place


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_cell_of_a_built_page_prints_the_same_numbers_in_both_editions(site, name):
    def printed(folder):
        page = BeautifulSoup((folder / "chapters" / f"{name}.html").read_text("utf-8"), "lxml")
        shown = ".cell_output :is(td, .stream, .text_plain)"
        return {
            cell["id"]: [Counter(numbers(one.text)) for one in cell.select(shown)]
            for cell in page.select("[id^=cell-]")
        }

    theirs, ours = printed(site), printed(site / "zh")
    assert theirs and ours == theirs


def not_only_printed(code):
    """The strings that the code does more with than print."""
    nodes = list(ast.walk(ast.parse(code)))
    prints = [n for n in nodes if isinstance(n, ast.Call) and ast.unparse(n.func) == "print"]
    printed = {
        part for call in prints for one in call.args for part in getattr(one, "values", [one])
    }
    printed |= {node.value for node in nodes if isinstance(node, ast.Expr)}
    return set(strings(node for node in nodes if node not in printed))


def test_a_solution_that_works_with_a_translated_string_prints_the_same_numbers(tmp_path):
    """No build runs the solutions, and `nbval` runs only the English ones."""

    def run(cells, language):
        code = "\n".join(cell.source for cell in cells)
        env = os.environ | {VARIABLE: language, "PYTHONIOENCODING": "utf-8"}
        command = [sys.executable, "-c", f"display = id\n{code}"]
        return numbers(subprocess.check_output(command, env=env, cwd=tmp_path).decode())

    compared = 0
    for name in NOTEBOOKS:
        pages = (edition(language)[f"chapters/{name}.ipynb"] for language in ("en", "zh"))
        theirs, ours = (runnable_cells(json.loads(page)) for page in pages)
        used = [[not_only_printed(cell.source) for cell in cells] for cells in (theirs, ours)]
        translated = {text for old, new in zip(*used, strict=True) for text in old - new}
        chosen = set()
        for place, cell in enumerate(theirs):
            if cell.solution and used[0][place] & translated:
                chosen |= {one.id for one in [cell, *needs(theirs[: place + 1])]}
        if chosen:
            expected = run([cell for cell in theirs if cell.id in chosen], "en")
            assert run([cell for cell in ours if cell.id in chosen], "zh") == expected, name
            compared += len(expected)
    assert compared
