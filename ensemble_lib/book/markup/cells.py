"""The cells of a notebook that a page can run."""

import ast
import re
from typing import Any

from ensemble_lib.display.cells.needs import Cell

FOLD = re.compile(r"<details>.*?</details>", re.DOTALL)
CODE = re.compile(r"```python\n(.*?)\n```", re.DOTALL)
Notebook = dict[str, Any]


def runnable_cells(notebook: Notebook) -> list[Cell]:
    """The code cells that a page can run, and the Python blocks in its hints and solutions."""
    cells = []
    for cell in notebook["cells"]:
        source, tagged = "".join(cell["source"]), "skippable" in tags_of(cell)
        if cell["cell_type"] == "markdown":
            blocks = [code for fold in FOLD.findall(source) for code in CODE.findall(fold)]
            for n, block in enumerate(blocks, 1):
                cells.append(Cell(f"{cell['id']}-{n}", block, solution=True, skippable=tagged))
        elif cell["cell_type"] == "code" and not {"needs-notebook", "remove-cell"} & tags_of(cell):
            cells.append(Cell(cell["id"], source, skippable=tagged or runs_only_library(source)))
    return cells


def is_plumbing(code: str) -> bool:
    """Whether a cell only imports things and shows the library's figures, source or checks."""

    def shows(call: ast.expr) -> bool:
        if not isinstance(call, ast.Call):
            return False
        name = ast.unparse(call.func).rpartition(".")[2]
        if name == "display":
            return all(map(shows, call.args))
        return name in ("show", "source") or (name.startswith("check_") and not call.args)

    try:
        statements = ast.parse(code).body
    except SyntaxError:  # such as IPython's %time
        return False
    others = [one for one in statements if not isinstance(one, ast.Import | ast.ImportFrom)]
    return all(isinstance(one, ast.Expr) and shows(one.value) for one in others)


def runs_only_library(code: str) -> bool:
    """Whether a cell is plumbing, and computes no argument."""
    return is_plumbing(code) and all(
        re.fullmatch(r"show|source|display|[\w.]*check_\w+", ast.unparse(node.func))
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Call)
    )


def tags_of(cell: dict[str, Any]) -> set[str]:
    return set(cell["metadata"].get("tags", []))
