"""All that a page's code can change besides its own names, and that a fresh run must not find."""

import builtins
import decimal
import operator
import os
import random
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ensemble_lib.figures.kit import Figure

SETS_ITSELF = {"sys", "warnings", "__main__"}  # what changes in these is put back or is a setting


class Surroundings:
    """Seeds and options are put back after each run. Any other change is only noticed.

    That may be a replaced function, a changed table of the library's or a written file. What was
    computed since cannot be trusted either, so the page then starts a new Python.
    """

    def __init__(self, folders: Sequence[Path]) -> None:
        self.changed = False
        self._folders, self._temporary = folders, Path(tempfile.gettempdir())
        self._packages = {"builtins", "numpy", "ensemble_lib"}
        self._seen: dict[int, object] = {}
        self._tests: list[Callable[[], bool]] = []
        self._caches: dict[str, Any] = {}

    @contextmanager
    def as_new(self, code: str) -> Iterator[None]:
        """For one run, of all this code."""
        np.random.seed()  # noqa: NPY002 - a reader's code may use it
        random.seed()
        self._watch_modules()
        settings, usual = self._settings(), builtins.__import__

        def watching(name: str, globals: Any = None, *more: Any, **named: Any) -> ModuleType:
            module = usual(name, globals, *more, **named)
            if globals and globals.get("__name__") == "__main__":
                self._packages |= {name.partition(".")[0]} - SETS_ITSELF
                self._watch_modules()
            return module

        builtins.__import__ = watching
        try:
            with (
                np.printoptions(),
                np.errstate(),
                decimal.localcontext(),
                warnings.catch_warnings(),
            ):
                yield
        finally:
            builtins.__import__ = usual
            self.changed = True  # it stays so if the code has broken the next line
            self.changed = settings != self._settings() or not all(one() for one in self._tests)
            self._clear_caches(code)

    def _clear_caches(self, code: str) -> None:
        """Code that calls a cached function is handed the result itself, which figures may hold."""
        called = [function for name, function in self._caches.items() if name in code]
        for function in called:
            function.cache_clear()
        if any(function.__module__.startswith("ensemble_lib.figures") for function in called):
            for figure in (one for one in self._seen.values() if isinstance(one, Figure)):
                figure.forget()

    def _settings(self) -> list[object]:
        files = {file for folder in self._folders for file in folder.rglob("*")}
        if self._temporary in self._folders:  # no later run can know a temporary file's name
            files = {file for file in files if not file.match(f"{self._temporary}/tmp????????*")}
        stamps = {file: (file.lstat().st_mtime_ns, file.lstat().st_size) for file in files}
        return [stamps, os.getcwd(), dict(os.environ), list(sys.path), sys.getrecursionlimit()]

    def _watch_modules(self) -> None:
        for name, module in list(sys.modules.items()):
            if id(module) in self._seen or "._" in name:
                continue
            if name.partition(".")[0] in self._packages and isinstance(module, ModuleType):
                self._watch(module)

    def _watch(self, thing: Any) -> None:
        """Note how it is now, and all that can be reached from it by public names."""
        self._seen[id(thing)], parts = thing, []
        if isinstance(thing, np.ndarray):
            values = _values(thing)
            self._tests.append(lambda: _values(thing) == values)
        elif isinstance(thing, tuple):
            parts = list(thing)
        elif isinstance(thing, list | set | dict):
            parts = _items(thing)
            self._tests.append(lambda: _same(_items(thing), parts))
        elif hasattr(type(thing), "cache_clear"):
            self._caches[getattr(thing, "__name__", "")] = thing
        elif hasattr(thing, "__dict__") and not isinstance(thing, FunctionType | MethodType):
            before = dict(vars(thing))
            parts = [part for name, part in before.items() if not name.startswith("_")]
            self._tests.append(lambda: _keeps_attributes(thing, before))
        for part in parts:
            if id(part) not in self._seen and not isinstance(part, ModuleType | str | int | float):
                self._watch(part)


def _values(array: Any) -> object:
    return array.shape, np.asarray(array).tobytes()


def _items(container: Any) -> list[Any]:
    return [*container, *(container.values() if isinstance(container, dict) else ())]


def _same(now: Any, before: Any) -> bool:
    return len(now) == len(before) and all(map(operator.is_, now, before))


def _keeps_attributes(thing: object, before: dict[str, Any]) -> bool:
    """What code keeps for itself may change: private values, submodules and cached properties."""
    now, missing = vars(thing), object()
    if _same(now.values(), before.values()):
        return True
    others = [n for n in {*now, *before} if now.get(n, missing) is not before.get(n, missing)]
    return all(
        (name.startswith("_") and not isinstance(before.get(name), FunctionType))
        or isinstance(now.get(name), ModuleType)
        or (name not in before and hasattr(type(thing), name))
        or name == "__import__"
        for name in others
    )
