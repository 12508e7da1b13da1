"""What the bagging chapter says of its figures."""

import numpy as np

from ensemble_lib import BaggingClassifier
from ensemble_lib.figures.bagging import (
    bagging_growth,
    bagging_sizes,
    grow,
    out_of_bag_error,
    out_of_bag_vote,
)
from ensemble_lib.figures.kit import MELONS


def ballots(**controls):
    """How many trees saw the melon, call it unripe, and call it ripe."""
    return [len(mark.x) for mark in out_of_bag_vote.draw(**controls).panels[1].marks]


def test_a_tree_misses_two_melons_and_the_vote_hardly_any_from_nine_trees_on():
    run = grow(MELONS, 0, "tree")
    assert np.median(run.alone) == 2 and run.together[7] > 0 and run.together[8:].sum() == 1
    assert bagging_growth.draw(size=50).readout["Ensemble wrong"] == "0 of 17"


def test_bagged_stumps_mostly_cut_on_sugar_and_miss_what_one_stump_misses():
    assert "gets melons 7, 10 and 15 wrong" in bagging_growth.draw(size=50, member="stump").note
    stumps = grow(MELONS, 0, "stump").vote.model.estimators_
    assert sum(stump.feature_ == 1 for stump in stumps) > 35


def test_a_flipped_melon_gets_a_patch_by_a_split_vote():
    flipped = MELONS.with_rows([(x, y, 0 if n == 2 else c, n) for x, y, c, n in MELONS.rows])
    assert 0.5 < grow(flipped, 0, "tree").vote.model.predict_proba(flipped.X)[1, 0] < 0.8


def test_the_draws_differ():
    readouts = [bagging_sizes.draw(draw=draw).readout for draw in range(1, 9)]
    assert sum(readout["Wrong with 3"] == "0 of 17" for readout in readouts) > 1
    assert readouts[7]["Wrong with 11"] == "1 of 17"


def test_each_melons_jury_gives_the_librarys_out_of_bag_prediction():
    bag = BaggingClassifier(n_estimators=50, random_state=0).fit(MELONS.X, MELONS.y)
    wrong = [n for n in range(1, 18) if "which is wrong" in out_of_bag_vote.draw(melon=n).note]
    assert wrong == MELONS.ids[bag.oob_.predictions != MELONS.y].tolist() == [7, 13, 14, 15]
    assert ballots(melon=7) == [28, 22, 0] and ballots(melon=4)[1] == 0


def test_three_trees_leave_three_melons_without_a_vote():
    notes = [out_of_bag_vote.draw(melon=n, size=3).note for n in range(1, 18)]
    assert sum("no out-of-bag vote" in note for note in notes) == 3


def test_the_estimate_starts_too_high_and_comes_down():
    def excess(**controls):
        readout = out_of_bag_error.draw(**controls).readout
        return readout["Out of bag"] - readout["Test"]

    assert all(excess(size=size) > 0.02 for size in (3, 5, 10)) and abs(excess(size=50)) < 0.01
    singly = [excess(size=50, training_set=n) for n in range(1, 6)]
    assert min(singly) < -0.015 and max(singly) > 0.015
