"""The global names that a cell's code reads and binds."""

import ast
import dis
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType

READING = ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME", "DELETE_GLOBAL", "LOAD_FROM_DICT_OR_GLOBALS")


@dataclass
class Names:
    """What some code does with global names."""

    reads: set[str] = field(default_factory=set)  #: perhaps before it binds them
    binds: set[str] = field(default_factory=set)  #: perhaps
    always_binds: set[str] = field(default_factory=set)
    later: set[str] = field(default_factory=set)  #: read by its functions, whenever they are called


@lru_cache(maxsize=256)
def parsed(source: str) -> tuple[ast.Module, CodeType] | None:
    """The code's tree and its bytecode, unless it cannot be compiled."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            return tree, compile(tree, "", "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache(maxsize=256)
def names(source: str) -> Names:
    """They come from the bytecode, which unlike the tree is in the order of evaluation."""
    if not (both := parsed(source)):
        return Names()
    (tree, code), found = both, Names()
    bound: set[str] = set()  # on every way to the present step
    jumps: dict[int, set[str]] = {}  # what is bound on the ways that lead to a later step
    ends = []
    for step in dis.get_instructions(code):
        bound = bound & jumps.pop(step.offset, bound)
        if step.opname in READING:
            found.reads |= {step.argval} - bound
        elif step.opname in ("STORE_NAME", "STORE_GLOBAL"):
            found.binds.add(step.argval)
            bound.add(step.argval)
        elif isinstance(step.argval, CodeType):
            found.later |= (read := set(_globals_read(step.argval)))
            found.reads |= read - bound
        elif step.opcode in dis.hasjrel:
            jumps[step.argval] = bound & jumps.get(step.argval, bound)
        elif step.opname.startswith("RETURN"):
            ends.append(bound)
    found.always_binds = found.binds.intersection(*ends)
    for block in ast.walk(tree):
        if isinstance(block, ast.Try | ast.TryStar | ast.With):  # an error leaves it with no jump
            found.reads |= {one.id for one in ast.walk(block) if isinstance(one, ast.Name)}
    return found


def _globals_read(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in READING:
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _globals_read(step.argval)
