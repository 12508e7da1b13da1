"""What the chapter on random forests says of its figures."""

import re

import nbformat
import numpy as np
import pytest

from ensemble_lib import RandomForestClassifier
from ensemble_lib.base.folds import folds
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.datasets import load_shipped
from ensemble_lib.figures.forest import (
    KS,
    error_by_size,
    forest_and_bagging,
    forest_race,
    forest_roots,
    grow_both,
    splits_scored,
    strength_against_correlation,
)
from ensemble_lib.figures.forest_trees import (
    forest_draw,
    forest_trees,
    hidden_attributes,
)
from ensemble_lib.figures.kit import MELONS, Text


def test_the_same_samples_give_the_same_score_for_about_half_of_the_work():
    bag, forest = (vote.model for vote in grow_both(MELONS, 0, None))
    assert (bag.sample_counts_ == forest.sample_counts_).all()
    assert 0.5 < splits_scored(forest) / splits_scored(bag) < 0.6
    assert set(forest_and_bagging.draw(size=50).readout.values()) == {"0 of 17"}


def test_a_smaller_k_shares_out_the_roots_and_grows_more_leaves():
    scenes = {k: forest_roots.draw(k=k) for k in (1, 3, 8)}
    roots = {k: scene.panels[0].marks[0].length[::-1] for k, scene in scenes.items()}
    assert (roots[8][3], roots[8][5]) == (87, 0)
    assert np.sort(roots[3])[4:].sum() > 160 and roots[3].max() < 50 and np.ptp(roots[1]) < 10
    leaves = [float(scene.readout["Leaves per tree"]) for scene in scenes.values()]
    assert leaves == sorted(leaves, reverse=True)


def test_the_smoothed_curve_by_hand():
    said = np.array([[0, 1], [0, 0], [1, 0]])  # row 0 has two of three right, and row 1 one
    assert error_by_size(said, np.array([0, 1])) == pytest.approx([0.5, 0.5, 0.5])
    assert error_by_size(said[:, [0, 0]] ^ [0, 1], np.array([0, 1])) == pytest.approx(
        [1 / 3, 1 / 3, 0]
    )


def lead_of_forest(problem, size):
    readout = forest_race.draw(problem=problem, size=size).readout
    return readout["Bagging"] - readout["Random forest"]


@pytest.mark.parametrize("problem", ["sonar", "waveform"])
def test_the_forest_starts_worse_and_ends_better(problem):
    assert lead_of_forest(problem, 1) < -0.01 and 0.01 < lead_of_forest(problem, 50) < 0.05


def test_bagging_wins_by_far_with_two_useful_attributes():
    assert max(lead_of_forest("two useful", size) for size in range(1, 51)) < -0.2


def test_k_raises_strength_and_correlation_together():
    readouts = [strength_against_correlation.draw(k=k).readout for k in KS]
    tree, s, rho, vote = np.array([list(readout.values()) for readout in readouts]).T
    assert (np.diff(s) > 0).all() and (np.diff(rho) > 0).all() and rho[0] < rho[-1] / 2
    assert tree[[0, -1]].round(2).tolist() == [0.38, 0.30]
    assert 0 < vote[-1] - vote[0] < 0.03 and vote.max() < 0.2
    assert (rho * (1 - s**2) / s**2)[KS.index(4)] == pytest.approx(1, abs=0.05)


def test_hiding_attributes_makes_worse_trees_and_a_better_vote():
    sonar = load_shipped("sonar")
    wrong = []
    for train, test in folds(sonar.y, 3, stratify=True, random_state=0):
        forest = RandomForestClassifier(50, max_features=2, random_state=0)
        trees = forest.fit(sonar.X[train], sonar.y[train]).estimators_
        wrong.append([tree.predict(sonar.X[test]) != sonar.y[test] for tree in trees])
    plain, hidden = (hidden_attributes.draw(hidden=n) for n in (0, 58))
    assert hidden.panels[0].marks[0].y == pytest.approx(100 * np.hstack(wrong).mean(axis=1))
    assert hidden.panels[0].marks[0].y.mean() > plain.panels[0].marks[0].y.mean() + 4
    assert [*plain.readout.values(), *hidden.readout.values()] == ["20%", "17%"]


def test_a_split_is_named_by_its_tree_and_its_place():
    [control] = forest_draw.controls
    assert control.values == [*range(1, 8)] and len(set(control.texts)) == 7
    assert control.texts[1:3] == ["Tree 2: the root", "Tree 2: depth 1"]
    assert "takes sugar. It would gain more from umbilicus" in forest_draw.draw(split=2).note
    scene = forest_draw.draw(split=3)
    words = {mark.text: mark.color for mark in scene.panels[0].marks if isinstance(mark, Text)}
    assert "takes umbilicus" in scene.note and words["umbilicus?"] == "blue"
    assert {"≤0.126", ">0.126", "hollow", "slightly hollow", "flat", "≤0.4205"} <= set(words)


@pytest.mark.parametrize(
    ("melon", "said", "vote", "truth"),
    [
        (6, ["ripe", "unripe", "ripe"], "ripe", "ripe"),
        (7, ["unripe", "ripe", "ripe"], "ripe", "ripe"),
        (13, ["unripe", "ripe", "ripe"], "ripe", "unripe"),
    ],
)
def test_each_tree_leads_the_melon_to_a_leaf_with_its_answer(melon, said, vote, truth):
    scene = forest_trees.draw(melon=melon)
    reached = []
    for _, way, *words in (panel.marks for panel in scene.panels):
        reached += [one.text for one in words if (one.x, one.y) == (way.x[-1], way.y[-1])]
    assert reached == [panel.title.split()[-1] for panel in scene.panels] == said
    assert list(scene.readout.values()) == [vote, truth]


def test_the_exercise_on_k_prints_what_its_solution_says(capsys):
    chapter = nbformat.read(shipped_root() / "chapters" / "06-random-forests.ipynb", 4)
    cells = {cell.id: cell.source for cell in chapter.cells}
    for k in (1, 6, 30, 100):
        code = cells["01ff0877"].replace("k = 6", f"k = {k}")
        exec(code, {"RandomForestClassifier": RandomForestClassifier})
    printed = re.findall(r"0\.\d+", capsys.readouterr().out)
    for errors in printed[::2], printed[1::2]:
        assert "{}, {}, {} and {}".format(*errors) in cells["add01bed"]
