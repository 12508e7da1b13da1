"""Each step of the second-order player, against a search of every cut in exact fractions.

After round 1 a probability is irrational, so the fraction is that of the nearest float.
"""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from boosting_players import edited, linked_steps, numbers, scenes

from ensemble_lib.figures.kit import MELONS, TWO_CLASSES
from ensemble_lib.figures.newton_steps import newton_steps as player

HALF = Fraction(1, 2)


def near(values):
    return pytest.approx([float(one) for one in values], abs=0.50001e-3)


def chance(F):
    return Fraction(1 / (1 + math.exp(-F)))


def exact_tree(X, g, h):
    """Yields the steps that grow one tree, and returns each row's leaf value."""

    def sums(rows):
        return sum(g[j] for j in rows), sum(h[j] for j in rows)

    def term(G, H):
        return G * G / (H + 1)

    cuts = [(i, (a + b) / 2) for i in (0, 1) for a, b in pairwise(sorted({x[i] for x in X}))]
    nodes, leaves = [(tuple(range(len(X))), 0)], []
    for rows, depth in nodes:
        if depth == 2:
            leaves.append(rows)
            continue
        (G, H), tried = sums(rows), {}
        alike = dict.fromkeys((g[j], h[j]) for j in range(len(X)) if j in rows)
        counts = [sum((g[j], h[j]) == pair for j in rows) for pair in alike]
        lines = [[], []]
        for (g_j, h_j), n in zip(alike if len(alike) <= 4 else (), counts, strict=False):
            lines = [[*lines[0], math.copysign(n, g_j), abs(g_j)], [*lines[1], n, h_j]]
        yield "4a", [*lines[0], G, *lines[1], H], [pair[1] for pair in alike]
        for i, at in cuts:
            left, right = (tuple(j for j in rows if (X[j][i] > at) == up) for up in (0, 1))
            if left and right and (i, left, right) not in tried:
                tried[i, left, right] = term(*sums(left)) + term(*sums(right)) - term(G, H)
        if not tried:
            yield "4b", [], []
            leaves.append(rows)
            continue
        _, left, right = best = max(tried, key=lambda cut: round(tried[cut], 10))
        gain, gains = tried[best], sorted(tried.values(), reverse=True)[:5]
        yield "4b", [*sums(left), 1, *sums(right), 1, -abs(G), H, 1, gain], gains
        yield "4c", [gain, -2, 2, (gain - 2) / 2, 0], gains
        if gain >= 2:
            nodes += [(left, depth + 1), (right, depth + 1)]
        else:
            leaves.append(rows)
    values = [-G / (H + 1) for G, H in map(sums, leaves)]
    for k, rows in enumerate(leaves):
        yield "5", [*sums(rows), 1, values[k]], values[: k + 1]
    return [w for j in range(len(X)) for w, in_ in zip(values, leaves, strict=True) if j in in_]


def exact_steps(data):
    """For each step: its line, the numbers of its working, and its table's last column."""
    X, y = [[Fraction(str(v)) for v in row[:2]] for row in data.rows], data.codes.tolist()
    F, terms = [Fraction(0)] * len(y), []
    yield "1", [0], []
    for t in (1, 2):
        p = [*map(chance, F)]
        g, h = [a - b for a, b in zip(p, y, strict=True)], [a * (1 - a) for a in p]
        yield "2", [t, 2], []
        yield "3a", [data.ids[0], 1, 1, *([-F[0]] if F[0] else []), p[0]], []
        distinct = [h_j for _, h_j in dict.fromkeys(zip(g, h, strict=True))]
        yield "3b", [p[0], -y[0], g[0], p[0], 1 - p[0], h[0]], distinct
        w = yield from exact_tree(X, g, h)
        changes = dict.fromkeys(zip(F, w, strict=True))
        before, F = F[0], [a + b / 2 for a, b in zip(F, w, strict=True)]
        terms += [HALF, w[0]]
        yield "6", [data.ids[0], before, HALF, w[0], F[0]], [a + b / 2 for a, b in changes]
    yield "", [*terms, F[0], chance(F[0])], [chance(a + b / 2) for a, b in changes]


TWO_MELONS = MELONS.with_rows([(0.5, 0.2, 0, 1), (0.5, 0.2, 1, 2)])  # no cut divides them
SETS = [MELONS, TWO_CLASSES[3], TWO_MELONS, *(edited(MELONS, seed) for seed in range(6))]


@pytest.mark.parametrize("data", SETS)
def test_every_step_shows_the_exact_numbers(data):
    for scene, (line, shown, column) in zip(scenes(player, data), exact_steps(data), strict=True):
        assert scene.line.number == line
        assert numbers(scene.working.replace("w = -", "w = ")) == near(shown)
        cells = [row[-1] for row in scene.panels[1].rows]
        assert numbers(" ".join(cells)) == near(column[:4] if len(column) > 5 else column)
        if line == "4c":
            assert ("refused" in scene.note) == ("<" in scene.working) == (shown[3] < 0)
            if (scene.readout["Round"], scene.readout["Node"]) == (1, 1):
                [papers_gamma] = numbers(scene.note)
                assert "paper" in scene.note and shown[0] / 2 - Fraction(papers_gamma) == shown[3]
            else:
                assert ("No cut has a positive" in scene.note) == (shown[0] <= 0)


def test_the_first_cut_and_leaf_are_xgboosts():
    best = player.draw(step=6).panels[1].rows[0]
    assert best[0] == "sugar 0.2045"
    assert numbers(" ".join(best[2::2] + best[-1:])) == near([2, 2.25, 4.87546])
    assert numbers(player.draw(step=14).working)[-1] == -1


def test_the_plot_shows_the_node_in_hand_and_the_size_of_each_gradient():
    for step, inside in [(5, range(1, 18)), (11, [1, 2, 3, 4, 5, 6, 8, 10, 15]), (15, [10, 15])]:
        _, _, _, frame, _, *dots = player.draw(step=step).panels[0].marks[:7]
        x, y = MELONS.X.T
        framed = (min(frame.x) < x) & (x < max(frame.x)) & (min(frame.y) < y) & (y < max(frame.y))
        solid = [j for one in dots for j in np.array(one.ids)[~one.hollow]]
        assert sorted(solid) == list(MELONS.ids[framed]) == list(inside)
    ripe = player.draw(step=20).panels[0].marks[6]
    assert ripe.size[ripe.ids.index(7)] == pytest.approx(2 * (1 - chance(-0.5)))
    p = chance(-0.5)
    assert numbers(ripe.hover[ripe.ids.index(7)])[-3:] == near([p, p - 1, p * (1 - p)])


def test_the_chapters_links_name_the_lines_meant():
    assert linked_steps(player, "14") == [(1, "4c"), (2, "4c"), (2, "3b")]
    negative, small = (numbers(player.draw(step=k).working)[0] for k in (10, 29))
    assert negative < 0 < small < 2
    rows = [row for row in player.draw(step=20).panels[1].rows if row[0]]
    assert max(rows, key=lambda row: abs(numbers(row[4])[0]))[:3] == ["7", "1", "−0.5"]
