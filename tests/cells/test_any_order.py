"""Whatever was edited, run, reset or stopped, a cell shows what it shows in a run from the top."""

import json
import os
import random
import re
from dataclasses import asdict, replace

import pytest
from plain_python import Python, from_the_top

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.markup.cells import runnable_cells
from ensemble_lib.display.cells.needs import Cell

#: With SEEDS=5 in the environment, every page is tried, each with five seeds.
SEEDS = int(os.environ.get("SEEDS", "0"))
QUICK = ("02-", "10-", "14-", "lab-")
PAGES = {
    path.stem: cells
    for path in sorted((shipped_root() / "chapters").glob("*.ipynb"))
    if len(cells := runnable_cells(json.loads(path.read_bytes()))) > 3
    and (SEEDS or path.stem.startswith(QUICK))
}
NP = "import numpy as np\n"
#: Lines for one cell, for a later one, and for a third. NAME is an array of the page's.
EDITS = {
    "in place": (
        "NAME[0] = NAME[-1]",
        NP + "np.random.default_rng(0).shuffle(NAME)",
        "print(NAME)",
    ),
    "view": ("view = NAME[::2]", "view[:] = view[::-1].copy()", "print(NAME)"),
    "alias": ("held = [NAME]", "held[0] *= 2", "print(NAME)"),
    "generator": ("ticks = (t for t in range(99))", "next(ticks);", "print(next(ticks))"),
    "draws": (NP + "dice = np.random.default_rng(1)", "z = dice.random()", "print(dice.random())"),
    "call": ("def turn(a): a[:] = a[::-1].copy()", "z = turn(NAME)", "print(NAME)"),
    "the book's call": (
        "said = []\ndef print(*words, write=print, **how): said.append(write(*words, **how))",
        "print('more')",
        "print(len(said))",
    ),
    "global": ("n = 0\ndef count():\n    global n\n    n += 1", "z = count()", "print(n)"),
    "del": ("kept = NAME", "del NAME", "print('NAME' in globals())"),
    "seed": (
        NP + "np.random.seed(1)",
        NP + "z = np.random.rand()",
        NP + "print(np.flatnonzero(np.random.RandomState(1).rand(9) == np.random.rand()))",
    ),
    "print options": (
        NP + "np.set_printoptions(precision=1)",
        NP + "np.seterr(all='ignore');",
        NP + "print(np.ones(2) / 3, np.geterr())",
    ),
    "library": (
        "import ensemble_lib as e\ne.DecisionStump.predict = lambda _, X: X[:, 0] * 0 + 1",
        "from ensemble_lib.datasets.published import PUBLISHED as P\nP.popitem();",
        "from ensemble_lib.datasets.published import PUBLISHED as P\nprint(len(P))",
    ),
    "file": ("open('log', 'a').write('a');", "open('log', 'a').write('b');", "print(*open('log'))"),
    "error": ("NAME[0] = NAME[-1]\n1 / 0", "def broken(:", "print(NAME)"),
}


def shown_by(python, cells, up_to_date=()):
    """By id, for each cell that ran: what it showed, and its error's text or None."""
    asked = {"cells": [asdict(cell) for cell in cells], "token": "", "up_to_date": up_to_date}
    found = {}
    for name, kind, contents in python.ask("run", **asked)[1]:
        text, error = found.get(name, ("", None))
        if kind in ("start", "stdout", "text", "html", "verdict", "figure"):
            more = json.dumps(contents["pack"]) if kind == "figure" else contents
            found[name] = text + ("" if kind == "start" else more), error
        elif kind == "error":
            found[name] = text, contents["text"]
    return found


def plainly(cells, wanted):
    with Python() as fresh:
        return fresh.call(from_the_top, [cell.source for cell in cells], wanted)


def assert_alike(got, expected, story):
    (text, error), (plain_text, plain_error) = got, expected
    # A temporary file has a random name, and an object may show its address.
    text, plain_text = (re.sub(r"tmp\w{8}|0x\w{8,}", "", one) for one in (text, plain_text))
    assert text == plain_text, story
    assert plain_error in error if plain_error and error else plain_error == error, story


def edit(page, kind, luck):
    """Put the lines of one kind into three cells in order, which may be the same."""
    code = [place for place, cell in enumerate(page) if not cell.solution]
    arrays = [(p, n) for p in code[:-1] for n in re.findall(r"(?m)^(X|y)\b.* = ", page[p].original)]
    start, name = luck.choice(arrays) if arrays else (code[0], "table")
    if not arrays:
        made = f"{NP}table = np.arange(9.0)\n{page[start].source}"
        page[start] = replace(page[start], source=made)
    places = sorted(luck.choices([place for place in code if place > start], k=3))
    for place, lines in reversed(list(zip(places, EDITS[kind], strict=True))):
        source = f"{lines.replace('NAME', name)}\n{page[place].source}"
        page[place] = replace(page[place], source=source)
    return places


@pytest.mark.parametrize("seed", range(SEEDS or 1))
@pytest.mark.parametrize("name", PAGES)
@pytest.mark.slow  # it runs whole pages, many times
def test_random_edits_runs_resets_and_stops_in_a_real_page(name, seed):
    luck, turn = random.Random(f"{name} {seed}"), 2 * (list(PAGES).index(name) + seed)
    page = [replace(cell, original=cell.source) for cell in PAGES[name]]
    kinds, touched, compared, story = [*EDITS] * 99, [], 0, []
    with Python() as python:
        for action in (kinds[turn], luck.choice(kinds), "reset", kinds[turn + 1], "reset all"):
            if action in EDITS:
                touched += edit(page, action, luck)
            else:
                for place in range(len(page)) if action == "reset all" else luck.sample(touched, 2):
                    page[place] = replace(page[place], source=page[place].original)
            presses = [touched[-1], touched[-1], luck.choice(touched), luck.randrange(len(page))]
            luck.shuffle(presses)
            expected = {}
            for place in presses:
                story.append(f"{action}; Run {place}")
                if luck.random() < 0.05:
                    python.stop()
                last = page[place]
                if last.solution not in expected:
                    ends = [page[p] for p in sorted(presses) if page[p].solution == last.solution]
                    above = page[: page.index(ends[-1]) + 1]
                    above = [cell for cell in above if last.solution or not cell.solution]
                    plain = plainly(above, [above.index(cell) for cell in ends])
                    expected[last.solution] = {above[p].id: one for p, one in plain.items()}
                plain = expected[last.solution]
                got = shown_by(python, page[: place + 1], [cell.id for cell in page[:place]])
                if last.id in got:
                    assert_alike(got[last.id], plain[last.id], (story, last.source))
                    compared += 1
                else:  # it shows nothing, and names an earlier cell that fails in the plain run too
                    assert plain[list(got)[-1]][1], story
    assert compared >= 8


@pytest.mark.parametrize("kind", EDITS)
def test_each_kind_in_a_page_of_ones_own_and_after_a_reset(kind):
    lines = [NP + "x = np.arange(5.0)", *(one.replace("NAME", "x") for one in EDITS[kind])]
    page = [Cell(str(n), source) for n, source in enumerate(lines)]
    with Python() as python:
        for cells in (page, page[:3], page, [page[0], page[3]]):
            last = len(cells) - 1
            got = shown_by(python, cells)[cells[-1].id]
            assert_alike(got, plainly(cells, [last])[last], cells)
        assert (python.starts > 1) == (kind in ("library", "file"))
