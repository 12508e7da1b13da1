"""A page's code, executed plainly from the top, and a stand-in for the page's worker.

Each runs in a process of its own, so that neither can find anything that the other left.
"""

import ast
import io
import json
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from ensemble_lib.display.cells.outputs import CURRENT
from ensemble_lib.display.cells.requests import Requests

FORKS = "forkserver" in multiprocessing.get_all_start_methods()
CONTEXT = multiprocessing.get_context("forkserver" if FORKS else "spawn")
multiprocessing.set_forkserver_preload([__name__, "numpy.random"]) if FORKS else None
IN_A_PAGE = SimpleNamespace(progress=lambda *_: None)  # so that `show` makes no widget


def execute(source, names):
    """One cell. It hands `display` the value of a last expression."""
    tree = ast.parse(source)
    if tree.body and isinstance(last := tree.body[-1], ast.Expr) and not source.endswith(";"):
        last.value = ast.Call(ast.Name("display", ast.Load()), [last.value], [])
    exec(compile(ast.fix_missing_locations(tree), "plain", "exec"), names)


def as_text(thing):
    if hasattr(thing, "for_the_page"):
        return json.dumps(thing.for_the_page()["pack"])
    return thing._repr_html_() if hasattr(type(thing), "_repr_html_") else repr(thing)


def from_the_top(sources, wanted):
    """For each wanted place: all that its cell shows, and the name of its error or None."""
    CURRENT.set(IN_A_PAGE)
    sys.modules["__main__"] = main = type(sys)("__main__")
    found = {}

    def display(*things):
        for thing in things if place in wanted else ():
            sys.stdout.write("" if thing is None else as_text(thing))

    main.display = display
    for place, source in enumerate(sources):
        with redirect_stdout(io.StringIO()) as shown, redirect_stderr(io.StringIO()):
            try:
                execute(source, vars(main))
                found[place] = shown.getvalue(), None
            except Exception as error:
                found[place] = shown.getvalue(), type(error).__name__
    return found


def answer(request, arguments, kept={}):  # noqa: B006 - one for the life of the process
    if not kept:
        kept["news"] = []
        kept["requests"] = Requests(kept["news"].append, os.getcwd())
    kept["news"].clear()
    reply = kept["requests"].answer(request, json.dumps(arguments))
    return json.loads(reply), [json.loads(one) for one in kept["news"]]


class Python:
    """A new process in an empty folder. It starts when it is first asked for."""

    def __init__(self):
        self.process, self.starts = None, 0

    def call(self, function, *arguments):
        if not self.process:
            self.folder, self.starts = TemporaryDirectory(), self.starts + 1
            self.process = ProcessPoolExecutor(1, CONTEXT, os.chdir, [self.folder.name])
        return self.process.submit(function, *arguments).result()

    def ask(self, request, **arguments):
        """The reply and the news. Like the page, it replaces a Python that is spent."""
        reply, news = self.call(answer, request, arguments)
        if "spent" in reply:
            self.stop()
            reply, news = self.call(answer, request, arguments)
        assert "result" in reply, reply
        return reply["result"], news

    def stop(self):
        if self.process:
            self.process.shutdown()
            self.folder.cleanup()
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()
