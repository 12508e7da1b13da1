"""What "Stacking" says of its figures."""

import numpy as np
import pytest

from ensemble_lib import StackingClassifier
from ensemble_lib.figures.stacking import (
    DEEPEST,
    stack_both_ways,
    stacking_folds,
    stacking_leak,
    three_members,
)
from ensemble_lib.figures.voting import NOISY_MOONS


def test_the_leak_grows_with_the_tree():
    leaky, sound = zip(
        *(stack_both_ways(NOISY_MOONS, 0, d) for d in range(1, DEEPEST + 1)), strict=True
    )
    assert leaky[0].new_error < 0.19 and 0.265 < leaky[-1].new_error < 0.27
    assert leaky[-1].weights == pytest.approx([0, 0, 1], abs=1e-9)
    assert (leaky[-1].codes == NOISY_MOONS.codes).all()
    assert all(abs(s.weights[2]) < 0.25 and abs(s.new_error - 0.17) < 0.005 for s in sound)


def test_it_draws_what_the_library_predicts():
    data = stacking_leak.points("three classes")
    for way, stack in zip((False, True), stack_both_ways(data, 4, 3), strict=True):
        model = StackingClassifier(three_members(data, 3), out_of_fold=way, random_state=4)
        assert (data.labels.classes[stack.codes] == model.fit(data.X, data.y).predict(data.X)).all()


def test_only_the_in_sample_stack_follows_a_flipped_point():
    j = np.argmax(NOISY_MOONS.X[:, 0])  # deep inside its class
    rows = [(a, b, code ^ (n == j + 1), n) for a, b, code, n in NOISY_MOONS.rows]
    leaky, sound = stack_both_ways(NOISY_MOONS.with_rows(rows), 0, DEEPEST)
    assert leaky.codes[j] != sound.codes[j] == NOISY_MOONS.codes[j]


def test_two_perfect_members_on_xor():
    leaky, sound = stack_both_ways(stacking_leak.points("XOR"), 0, DEEPEST)
    assert leaky.weights == pytest.approx([0, 0.5, 0.5], abs=1e-9)
    assert sound.weights == pytest.approx([0, 1, 0], abs=1e-9)


def test_the_held_out_tree_misses_four_melons():
    assert stacking_folds.draw(fold=5).readout["Tree wrong so far"] == "4 of 17"
    third = stacking_folds.draw(fold=3).panels[1]
    assert [third.rows[i][::3] for i in third.highlight] == [[1, "0.00"], [2, "0.00"]]
