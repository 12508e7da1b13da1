"""Each step of the stacking player, held to a stack that is made by hand in exact fractions."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from plain_tree import plain_tree

from ensemble_lib.figures.kit import MELONS, Line, Points, Regions
from ensemble_lib.figures.kit.formulas import as_text, parsed
from ensemble_lib.figures.stacking_steps import stacking_steps

ROOT = Path(__file__).parents[2]
NUMBER = r"−?\d+(?:[./]\d+)?"
FOLD = ["5", "6", "7", "6", "7", "9"]
ORDER = ["1", "2", "2", "4", *FOLD * 5, "11", *["11a"] * 5, "11b", "11c", "", "", ""]


def edited(seed, m):
    """Random melons with gaps in their numbers. The first two lie together, and disagree."""
    rng = np.random.default_rng(seed)
    X, y = rng.uniform([0.2, 0.02], [0.8, 0.5], (m, 2)).round(4), rng.integers(2, size=m)
    X[1], y[:2] = X[0], (1, 0)
    return MELONS.with_rows(zip(*X.T, y, 1 + np.arange(m) * 5 // 4, strict=True))


def along(labels):
    """Melons in a row, with the ripe ones far above the others."""
    rows = enumerate(labels, 1)
    return MELONS.with_rows((0.5 + j**2 / 2000, 0.05 + 0.4 * y, y, j) for j, y in rows)


@cache
def tree_on(rows):
    return plain_tree([r[:2] for r in rows], [r[2] for r in rows], [1] * len(rows), "entropy")


def tree_share(data, kept, x):
    node = tree_on(tuple(data.rows[j] for j in kept))
    while node:
        a, cut, _, below = node
        kept = [j for j in kept if (data.rows[j][a] > cut) == (x[a] > cut)]
        node = below[int(x[a] > cut)]
    return share(data, kept)


def three_nearest(data, kept, x):
    def distance(j):
        return sum((Fraction(data.rows[j][a]) - Fraction(x[a])) ** 2 for a in (0, 1))

    return sorted(kept, key=distance)[:3]


def share(data, rows):
    return Fraction(sum(data.rows[j][2] for j in rows), len(rows))


def outputs(data, kept, x):
    return [tree_share(data, kept, x), share(data, three_nearest(data, kept, x))]


def spread(u, v):
    return sum((a - sum(u) / len(u)) * (b - sum(v) / len(v)) for a, b in zip(u, v, strict=True))


def value(text):
    return Fraction({"⅓": "1/3", "⅔": "2/3", "½": "1/2"}.get(text, text).replace("−", "-"))


def numbers(scene):
    """Those of the filled formula, less the subscripts. A minus sign joins its number."""
    text = as_text(parsed(re.sub(r"_(\{.*?\}|\w)", "", scene.working))).replace("− ", "−")
    return [*map(value, re.findall(NUMBER, text))]


def near(*exact):
    return pytest.approx([*map(float, exact)], abs=0.00051)


def columns(scene):
    """By each row's number, the cells that are filled."""
    table = scene.panels[1]
    cells = zip(table.header, *table.rows, strict=True)
    return {int(j): [value(one) for one in rest if one] for j, *rest in cells if j.isdigit()}


def marks(scene, kind):
    return [mark for mark in scene.panels[0].marks if isinstance(mark, kind)]


def hollow(scene):
    dots = marks(scene, Points)[:2]
    return {j for one in dots for j, empty in zip(one.ids, one.hollow, strict=True) if empty}


def ringed(scene):
    [rings] = [mark for mark in marks(scene, Points) if mark.shape == "ring"]
    return sorted(zip(rings.x, rings.y, strict=True))


def check_plot(scene, answer):
    """The colours of a few cells, against the exact output at their middles."""
    [regions] = marks(scene, Regions)
    for up, across in np.random.default_rng(0).integers(regions.classes.shape, size=(3, 2)):
        said = answer([regions.x_edges[across:][:2].mean(), regions.y_edges[up:][:2].mean()])
        assert said == 0.5 or regions.classes[up, across] == (said > 0.5)


def check_links(scene, data, kept, places):
    [lines] = marks(scene, Line)
    ends = [[x, data.X[j]] for x in places for j in three_nearest(data, kept, x)]
    assert np.array_equal(np.stack([lines.x, lines.y], axis=2), ends)


def check_mistakes(scene, data, kept, asked, i):
    shares = {j: outputs(data, kept, data.X[j])[i] for j in asked}
    first = data.codes[kept[0]]  # a leaf that ties answers the class first seen
    wrong = [j for j, p in shares.items() if (first if p == 0.5 else p > 0.5) != data.codes[j]]
    assert ringed(scene) == sorted(data.rows[j][:2] for j in wrong)
    assert f"gets {data.named(np.isin(data.ids, data.ids[wrong]))} wrong." in scene.note


def check_fold(scenes, data, fold, held, before):
    """Return the fold's rows of the table, by their numbers."""
    kept = [j for j in range(len(data.rows)) if j not in held]
    rows = {j: [*outputs(data, kept, data.X[j]), Fraction(data.rows[j][2])] for j in held}
    table = {data.ids[j]: [fold, *row] for j, row in rows.items()}
    listed = [rows[j] for j in (held if len(held) <= 4 else held[:3])]
    for scene, known, fits in zip(scenes, [1, 1, 2, 2, 3, 4], [0, 1, 1, 2, 2, 2], strict=True):
        assert hollow(scene) == table.keys() <= columns(scene).keys()
        assert scene.readout["Fits so far"] == str(2 * fold + fits)
        for j, cells in columns(scene).items():
            if j in table or j in before:
                assert cells == (before.get(j) or table[j][:known])
            else:
                assert len(cells) == 1 and cells[0] > fold
    hold, *inner, join = scenes
    assert numbers(hold)[0] == fold and f"other {len(kept)} rows" in hold.note
    for i, (copy, ask) in enumerate([inner[:2], inner[2:]]):
        assert numbers(copy) == [len(kept)] and not ringed(copy)
        check_plot(copy, lambda x, i=i: outputs(data, kept, x)[i])
        assert numbers(ask) == [row[i] for row in listed]
        check_mistakes(ask, data, kept, held, i)
    check_links(inner[-1], data, kept, data.X[held])
    assert numbers(join) == [cell for row in listed for cell in row]
    assert f"has {len(before) + len(held)} of its {len(data.rows)} rows" in join.note
    return table


def check_meta_learner(scenes, table):
    """Return the exact weights and intercept."""
    _, *sums, solve, shift = scenes
    _, *Z = zip(*table.values(), strict=True)
    S, m = [[spread(u, v) for v in Z] for u in Z], len(table)
    for scene, (u, v) in zip(sums, [(0, 0), (1, 1), (0, 1), (0, 2), (1, 2)], strict=True):
        assert numbers(scene) == [np.dot(Z[u], Z[v]), sum(Z[u]), sum(Z[v]), m, S[u][v]]
        assert {row for row, _ in scene.panels[1].stressed} == {u + 1, v + 1}
    assert numbers(solve) == S[0] + S[1]
    if det := S[0][0] * S[1][1] - S[0][1] ** 2:  # Cramer's rule
        w = [(S[i][2] * S[1 - i][1 - i] - S[1 - i][2] * S[0][1]) / det for i in (0, 1)]
    else:  # in these tests the two columns are then the same, and share the weight
        w = [S[0][0] and S[0][2] / S[0][0] / 2] * 2
    assert ("Many weights" in solve.note) == (det == 0)
    assert [*map(value, re.findall(f"= ({NUMBER})", solve.note))] == near(*w)
    b = (sum(Z[2]) - w[0] * sum(Z[0]) - w[1] * sum(Z[1])) / m
    assert numbers(shift) == near(sum(Z[2]), -w[0], sum(Z[0]), -w[1], sum(Z[1]), m, b)
    assert [*map(value, shift.readout.values())] == near(13, *w, b)
    return w, b


@pytest.mark.parametrize(
    ("data", "seed"),
    [
        (MELONS, 1),
        (edited(0, 5), 0),
        (edited(1, 12), 7),
        (edited(2, 21), 3),
        (along([0, 1] * 5), 0),  # both members are always right
        (along([1, 0, 0, 0, 0, 0]), 0),  # one fold leaves a single class to learn from
    ],
    ids=["melons", "five", "twelve", "long table", "equal columns", "one ripe"],
)
def test_every_step_shows_the_numbers_of_a_stack_made_by_hand(data, seed):
    data = data if data == MELONS else replace(data, moving=True)  # a coarse plot is quicker
    scenes = [stacking_steps.draw(data, seed, step=step) for step in range(1, len(ORDER) + 1)]
    assert [scene.line.number for scene in scenes] == ORDER and scenes[0].count == len(ORDER)
    everything = [*range(len(data.rows))]
    held = [[j for j in everything if data.ids[j] in hollow(one)] for one in scenes[4:34:6]]
    assert sorted(j for fold in held for j in fold) == everything
    assert numbers(scenes[3]) == [5, *map(len, held), len(everything)]
    for code in (0, 1):
        assert np.ptp([np.sum(data.codes[fold] == code) for fold in held]) <= 1

    table = {}
    for fold in range(5):
        table |= check_fold(scenes[4 + 6 * fold :][:6], data, fold + 1, held[fold], table)
    w, b = check_meta_learner(scenes[34:42], table)
    assert all(columns(scene).items() <= table.items() for scene in scenes[34:])

    x = [0.74, 0.23]
    z = outputs(data, everything, x)
    for i in (0, 1):
        check_mistakes(scenes[1 + i], data, everything, everything, i)
        for scene in scenes[1 + i], scenes[42 + i]:
            check_plot(scene, lambda x, i=i: outputs(data, everything, x)[i])
        assert numbers(scenes[42 + i]) == [Fraction("0.74"), Fraction("0.23"), z[i]]
    check_links(scenes[43], data, everything, [x])
    H, last = b + np.dot(w, z), scenes[-1]
    assert numbers(last) == near(b, w[0], z[0], w[1], z[1], H)
    assert f"the stack answers {'ripe' if H > 0.5 else 'unripe'}." in last.note
    check_plot(last, lambda x: b + np.dot(w, outputs(data, everything, x)))


@pytest.mark.parametrize(("first", "name"), [(0, "unripe"), (1, "ripe")])
def test_a_tie_goes_to_the_first_rows_class(first, name):
    """Every fold has one melon of each class, all in one place, so the tree can only say 1/2."""
    data = MELONS.with_rows((0.5, 0.2, (first + j) % 2, j + 1) for j in range(10))
    scene = stacking_steps.draw(replace(data, moving=True), 0, step=45)
    assert numbers(scene)[-1] == 0.5 and f"the first row's class, {name}." in scene.note


def test_four_melons_are_too_few():
    scene = stacking_steps.draw(along([0, 1, 0, 1]), step=9)
    assert scene.line is None and scene.note.startswith("Five folds need at least five melons.")


def test_the_chapter_links_to_the_lines_that_it_speaks_of():
    text = (ROOT / "chapters/09-stacking.ipynb").read_text(encoding="utf-8")
    steps = re.findall(r"figure=stacking-steps&step=(\d+)", text)
    asked, full, solved, new = scenes = [stacking_steps.draw(step=int(one)) for one in steps]
    assert [scene.line.number for scene in scenes] == ["7", "11", "11b", ""]
    assert asked.panels[0].title == "The tree, fitted without fold 1"
    assert not ringed(stacking_steps.draw(step=2)) and {1, 2} <= hollow(asked)
    missed = [j for j, (_, tree, _, y) in columns(full).items() if tree != y]
    assert sorted(missed) == [1, 2, 7, 15, 16]
    assert value(solved.readout["w₂"]) > value(solved.readout["w₁"])
    _, _, tree, _, neighbours, H = numbers(new)
    assert (tree + neighbours) / 2 > 0.5 > max(neighbours, H)
