"""The runner of the web book's cells, in native Python."""

import json
from dataclasses import replace

import pytest

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.markup.cells import runnable_cells
from ensemble_lib.display.cells.needs import Cell, needs
from ensemble_lib.display.cells.outputs import CUT_OFF, LAST_LETTERS, MOST_LETTERS, MOST_PARTS
from ensemble_lib.display.cells.session import Session
from ensemble_lib.figures.choosing import rotten_melons

NOTEBOOKS = sorted((shipped_root() / "chapters").glob("*.ipynb"))
SESSION = Session()


def page(*sources):
    return [s if isinstance(s, Cell) else Cell(str(n), s) for n, s in enumerate(sources)]


def skippable(*sources):
    return [Cell(str(n), source, source, skippable=True) for n, source in enumerate(sources)]


def run(session, cells, token=""):
    """The ids of the cells that ran, and the last one's outputs."""
    news = []
    session.run(cells, token, lambda *one: news.append(one))
    ran = [name for name, kind, _ in news if kind == "start"]
    own = [one[1:] for one in news if one[0] == ran[-1] and one[1] not in ("plan", "start", "end")]
    return "".join(ran), own


def text(*sources):
    outputs = run(SESSION, page(*sources))[1]
    return "".join(one["text"] if kind == "error" else one for kind, one in outputs)


def help_for(code):
    return dict(run(SESSION, page(code))[1])["error"]["help"]


@pytest.mark.parametrize(
    ("sources", "needed"),
    [
        (["a = 1", "b = 2", "a"], "0"),
        (["a = 1", "a = 2", "a"], "1"),
        (["a = 1", "a = a + 1", "a"], "01"),
        (["a = 1", "a = 2\na"], ""),
        (["a = [1]", "for a in [2]: print(a)"], ""),
        (["a = 1", "for a in []: pass\na"], "0"),
        (["a = 1", "for a in []: pass", "a"], "01"),
        (["a = 1", "[] and (a := 2)\na"], "0"),
        (["a = 1", "try: a = 1 / 0\nexcept Exception: pass\na"], "0"),
        (["a = 1", "del a"], "0"),
        (["a = 1", "b = [a for _ in 'x']\na = 2"], "0"),
        (["a = 1", "if not id:\n    a = 2", "a"], "01"),
        (["a = 1", "def f(): return a", "a = 2", "f()"], "012"),
        (["class A:\n    def f(self): return b", "a = A()", "b = 2", "a.f()"], "012"),
        (["a = 1", "b = 2", "eval('a') + globals()['b']"], "01"),
        (["a = 1", "b = 2", "dir(a)[0]"], "0"),
    ],
)
def test_a_skippable_cell_runs_if_its_names_may_be_read(sources, needed):
    ran, outputs = run(SESSION, skippable(*sources))
    assert ran[:-1] == needed
    assert outputs == run(SESSION, page(*sources))[1]


@pytest.mark.parametrize(
    ("edited", "ran"),
    [
        ("b = f(2)  # a note", "3"),
        ("b = f([7, -1.5])", "3"),
        ("b = 'mine.csv'", "3"),
        ("b = f(2); f(3)", "0123"),
        ("b = print(2)", "123"),
        ("b = f(", "0123"),
    ],
)
def test_nothing_is_skipped_below_an_edit_of_more_than_values(edited, ran):
    cells = skippable("f = str", "b = f(2)", "c = 3", "4")
    cells[1] = replace(cells[1], source=edited)
    assert run(SESSION, cells) == (ran, [("text", "4")])


def test_only_solutions_see_solutions():
    solved = Cell("s", "def f(): return 'book'", solution=True)
    assert text("def f(): return 'mine'", solved, "f()") == "'mine'"
    assert text("def f(): return 'mine'", solved, Cell("t", "f()", solution=True)) == "'book'"


def test_a_broken_earlier_cell_stops_only_the_cells_that_need_it():
    broken = Cell("0", "def f(:", original="def f(): pass")
    ran, [(kind, message)] = run(SESSION, page(broken, "f()"))
    assert (ran, kind) == ("0", "error") and message["text"].startswith("Line 1:\n    def f(:")
    assert text(broken, "1 + 1") == "2"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("pritn(1)", "pritn, which may be a misspelling of print"),
        ("def f(alpha): return alhpa\nf(1)", "misspelling of alpha"),
        ("x = true", "misspelling of True"),
        ("qqq", "Nothing is named qqq yet"),
        ("import numpy as np\nnp.summ", "misspelling of sum"),
        ("[].shape", "no attribute shape"),
        ("print().shape", "is None"),
        ("from ensemble_lib import DecisionStump\nDecisionStump().qqq_", "fit was called"),
        ("from ensemble_lib import Adaboost", "spelling and capitals"),
        ("from ensemble_lib.dataset import X", "spelling and capitals"),
        ("sorted([], revers=1)", "no argument of this name"),
        ("def f():\n    n += 1\nf()", "before it gives"),
        ("print((1)\nx = 2", "is not closed"),
        ("print(1))", "no opening bracket"),
        ("print([1)", "no opening bracket"),
        ("print('a)", "quotation mark"),
        ("if 1\n    pass", "colon"),
        ("def f():\nreturn 1", "four spaces"),
        ("x = 1\n  y = 2", "same number of spaces"),
        ("x = 1\nreturn x", "inside its function"),
        ("if x = 1: pass", "=="),
        ("print(1 2)", "comma"),
        ("x = = 1", "cannot read this line"),
        ("print（1）", "half-width"),
        ("import nmpy", "misspelling of numpy"),
        ("import qqq", "no package qqq"),
        ("!pip install numpy", "cannot install"),
        ("%pip install numpy", "cannot install"),
        ("pip install numpy", "cannot install"),
        ("import os\n%matplotlib inline", "works only in a notebook"),
        ("%%time\nx = 1", "works only in a notebook"),
        ("!ls", "works only in a notebook"),
        ("open('no such file')", "only the files"),
        ("def f(): f()\nf()", "calls itself"),
    ],
)
def test_a_common_error_gets_one_sentence_of_help(code, words):
    assert words in (sentence := help_for(code)) and ". " not in sentence


def test_errors_name_the_readers_lines_and_no_others():
    message = text("import json\ndef f():\n    return json.loads('[')", "x = 1\nf()")
    assert message.splitlines()[:4] == [
        *["Line 2:", "    f()"],
        *["Line 3 of an earlier cell, in f:", "    return json.loads('[')"],
    ]
    assert "JSONDecodeError" in message and len(message.splitlines()) == 5
    assert len(text("def f(): f()\nf()").splitlines()) == 5
    assert text("raise SystemExit(3)").endswith("SystemExit: 3")
    assert help_for("1 / 0") == ""


def test_outputs_come_in_order_and_in_their_richest_form():
    code = """import warnings
from ensemble_lib.display import Table, source
print("a", end="")
warnings.warn("b")
display(Table(["c"], []), source(Table), Table)
None"""
    outputs = run(SESSION, page(code))[1]
    assert [kind for kind, _ in outputs] == ["stdout", "stderr", "stderr", "html", "html", "text"]
    assert outputs[1][1] == "UserWarning: b"


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("6 * 7  # first the product;", "42"),
        ("'瓜;'", "'瓜;'"),
        ("'瓜' ;  # no", ""),
        ("1; 2", "2"),
    ],
)
def test_only_a_semicolon_in_the_code_hides_the_last_value(code, shown):
    assert text(code) == shown


def test_a_cell_is_one_module_named_main():
    code = """from __future__ import annotations
import dataclasses, pickle
@dataclasses.dataclass
class Melon:
    kind: Unknown"""
    assert text(code, "pickle.loads(pickle.dumps(Melon(1)))") == "Melon(kind=1)"
    assert "started" not in text("print('star' + 'ted')\nreturn")


@pytest.mark.parametrize(
    "flood",
    [
        "for i in range(10**5): print(i)",
        "display('x' * 10**6)",
        "for i in range(10**4): display(i)",
        "from ensemble_lib.display import Table\ndisplay(Table(['a'], [[0]] * 200_000))",
    ],
)
def test_endless_output_is_cut_off_once_and_hides_no_verdict_figure_or_last_line(flood):
    results = """from ensemble_lib.checks.adaboost import check_weighted_error
from ensemble_lib.display import show
from ensemble_lib.figures.adaboost import next_cut
check_weighted_error(lambda D, f, h: D @ (f != h))
show(next_cut)
print("the end")"""
    outputs = run(SESSION, page(f"{flood}\n{results}"))[1]
    kinds = [kind for kind, _ in outputs]
    assert kinds.count("note") == 1 and ("note", CUT_OFF) in outputs
    assert [kind for kind in kinds if kind in ("verdict", "figure")] == ["verdict", "figure"]
    printed = "".join(one for kind, one in outputs if kind in ("stdout", "text"))
    assert printed.endswith("the end\n") and len(printed) <= MOST_LETTERS + 2 * LAST_LETTERS
    assert kinds.count("text") <= MOST_PARTS


def test_a_cached_result_that_a_cell_changed_is_computed_again():
    code = """from ensemble_lib.figures.choosing import inspect_harvest
p = inspect_harvest().p
p += 1
print(p.max() <= 2)"""
    before = rotten_melons.draw().readout
    assert text(code) == text(code) == "True\n"
    assert rotten_melons.draw().readout == before


def test_a_later_cell_sees_the_readers_edits_to_a_figure():
    code = """from ensemble_lib.display import show
from ensemble_lib.figures.adaboost import adaboost_rounds
(figure := show(adaboost_rounds))"""
    rows = [[0.5, 0.3, 0, 1], [0.5, 0.4, 1, 2]]
    state = {"values": {"size": 2}, "data": None, "rows": rows, "seed": 0}
    assert (
        text(Cell("0", code, figures={"0": state}), "figure.size, len(figure.points.y)") == "(2, 2)"
    )


def test_a_figure_computes_only_what_is_asked_and_outlives_other_runs_and_a_restart():
    model = """import numpy as np
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.display import boundary
cuts = [0.1, 0.2045, 0.3]
class Mine:
    def fit(self, X, y): pass
    def predict(self, X): return self.staged_predict(X)[-1]
    def staged_predict(self, X): return [np.where(X[:, 1] > cut, 1, -1) for cut in cuts]"""
    session, cells = Session(), page(model, "boundary(Mine(), load_watermelon())")
    [(kind, _)] = run(session, cells, "first")[1]
    run(session, page("cuts = None"))
    state = {"values": {"size": 2}, "data": "your data", "rows": None, "seed": 0}
    for one in (session, Session()):
        assert dict(one.scene(cells, "first", 0, state)["readout"]) == {"Wrong": "3 of 17"}
        edited = state | {"rows": [[0.5, 0.3, 0, 1], [0.5, 0.4, 1, 2]]}
        assert dict(one.scene(cells, "first", 0, edited)["readout"]) == {"Wrong": "1 of 2"}
    assert kind == "figure"

    counting = """from dataclasses import replace
from ensemble_lib.display import show
from ensemble_lib.figures.start import three_ensembles as usual
scenes = []
def scene(boundary, size, method): return scenes.append(size) or usual.scene(boundary, size=size, method=method)
display(show(replace(usual, scene=scene), size=7))
scenes"""  # noqa: E501
    assert run(session, page(counting))[1][-1] == ("text", "[7]")


@pytest.mark.parametrize("path", NOTEBOOKS, ids=[path.stem for path in NOTEBOOKS])
def test_no_cell_needs_one_that_runs_only_in_a_notebook(path):
    notebook = json.loads(path.read_bytes())
    in_page = {cell.id for cell in runnable_cells(notebook)}
    ids = [cell["id"] for cell in notebook["cells"]]
    assert len(set(ids)) == len(ids) and not any(name.startswith("cell-") for name in ids)
    for cell in notebook["cells"]:
        cell["metadata"].pop("tags", None)
    cells = runnable_cells(notebook)
    ends = [place + 1 for place, cell in enumerate(cells) if cell.id in in_page]
    assert {one.id for end in ends for one in needs(cells[:end])} <= in_page
