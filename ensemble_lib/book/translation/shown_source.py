"""The comments and docstrings of the library's code that a chapter shows with `source`."""

import ast
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ensemble_lib.base.code_words import has_words, texts_in
from ensemble_lib.book.markup.passages import code_of
from ensemble_lib.display.source import as_written, remark_in


def remarks_shown(notebook: str) -> Iterator[str]:
    """The words of each, in the order in which the notebook shows them."""
    for thing in _things_shown(notebook):
        remarks = (remark_in(text) for text in texts_in(as_written(thing)) if has_words(text))
        yield from filter(None, remarks)


def _things_shown(notebook: str) -> Iterator[Any]:
    """No cell is run: only the imports from the library that an argument of `source` needs."""
    imports: dict[str, ast.stmt] = {}
    for node in _nodes(notebook):
        match node:
            case ast.Import(names=names) | ast.ImportFrom(names=names):
                if "ensemble_lib" in ast.unparse(node):
                    imports |= {(one.asname or one.name).split(".")[0]: node for one in names}
            case ast.Call(func=ast.Name(id="source") | ast.Attribute(attr="source"), args=args):
                for argument in args:
                    used = {one.id for one in ast.walk(argument) if isinstance(one, ast.Name)}
                    if used <= imports.keys():  # or else it is the chapter's own
                        scope: dict[str, Any] = {}
                        exec("\n".join(ast.unparse(imports[name]) for name in used), scope)
                        yield from eval(f"[{ast.unparse(argument)}]", scope)


def _nodes(notebook: str) -> Iterator[ast.AST]:
    for blocks in code_of(".ipynb", notebook).values():
        for code in blocks:
            with suppress(SyntaxError):  # such as IPython's %time
                yield from ast.walk(ast.parse(code))
