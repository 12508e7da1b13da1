"""What the code of a student's function tells, without running it."""

import ast
import dis
import inspect
import textwrap
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np

from ensemble_lib.base.words import tr


def outer_names(function: Any) -> dict[str, Any]:
    """The global names that a function reads, with their values."""
    if not inspect.isfunction(function := inspect.unwrap(function)):
        return {}
    known = function.__globals__
    return {name: known[name] for name in _globals_in(function.__code__) if name in known}


def is_borrowed(function: Any, formula: Any) -> bool:
    """Whether it is one of the library's functions, or hands its work to this formula."""
    function = getattr(function, "func", function)  # of a `partial`
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    read = outer_names(function).values()
    return package == "ensemble_lib" or any(value is formula for value in read)


def outer_data(function: Any) -> str:
    """A hint, if it reads the page's data or models, which are not those of a check's case."""
    for name, value in outer_names(function).items():
        is_model = hasattr(value, "predict") and not callable(value)
        if is_model or isinstance(value, np.ndarray | list | int):
            return tr(
                "The function reads {}, which is made outside it. The check brings its own data, "
                "so use the function's arguments, and make all else inside it.",
                name,
            )
    return ""


def early_return(function: Any) -> str:
    """A hint, if a loop returns in its first pass, or has the function's last `return` in it."""
    try:
        lines, first = inspect.getsourcelines(function)
        definition = ast.parse(textwrap.dedent("".join(lines))).body[0]
    except (OSError, TypeError, SyntaxError):  # it has no text, or is part of a longer statement
        return ""
    if not isinstance(definition, ast.FunctionDef):
        return ""
    loops = [node for node in ast.walk(definition) if isinstance(node, ast.For | ast.While)]
    inside = [statement for loop in loops for statement in loop.body]
    if isinstance(last := definition.body[-1], ast.For):
        # A return that is alone under its `if` ends a search, and belongs there.
        tests = [node for node in ast.walk(last) if isinstance(node, ast.If)]
        inside += [statement for test in tests for statement in test.body[1:]]
    for node in inside:
        if isinstance(node, ast.Return):
            return tr(
                "The return at line {} is inside a loop, and ends it early. "
                "Indent it less, so that it comes after the loop.",
                first + node.lineno - 1,
            )
    return ""


def _globals_in(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_in(constant)
