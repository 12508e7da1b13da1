"""The opening figure of "Averaging and voting", and its three reasons."""

import re

import numpy as np
import pytest

from ensemble_lib import AdaBoostClassifier
from ensemble_lib.figures.kit import MELONS
from ensemble_lib.figures.kit.marks import NO_ANSWER
from ensemble_lib.figures.voting import four_members
from ensemble_lib.figures.why_combine import REASONS, SHIFT, TURN, Cut, split_vote, three_reasons


def test_the_area_with_no_answer_is_where_two_oppose_two():
    axes = MELONS.x_axis, MELONS.y_axis
    rng = np.random.default_rng(0)
    places = np.column_stack([rng.uniform(axis.low, axis.high, 5000) for axis in axes])
    total = sum(one.fit(MELONS.X, MELONS.y).predict(places) for one in four_members(MELONS))
    [shown] = split_vote.draw().readout.values()
    assert float(shown[:-1]) == pytest.approx(100 * np.mean(total == 0), abs=2)


def experiment(reason):
    return three_reasons.prepare(reason)


def sides(lines, X):
    """Line × point: +1 on the right of a line, going from its first end to its second."""
    (x0, x1), (y0, y1) = lines.x.T[:, :, None], lines.y.T[:, :, None]
    return np.sign((X[:, 0] - x0) * (y1 - y0) - (X[:, 1] - y0) * (x1 - x0))


def per_cents(scene):
    return [int(number) for number in re.findall(r"\d+", " ".join(scene.readout.values()))]


@pytest.mark.parametrize("size", [4, 7, 15])
@pytest.mark.parametrize("reason", REASONS)
def test_the_errors_and_the_regions_are_those_of_the_lines_on_show(reason, size):
    scene, melons = three_reasons.draw(reason=reason, size=size), experiment(reason).melons
    assert (melons.y == np.sign(melons.X.sum(axis=1) - 1)).all()
    X = np.random.default_rng(0).random((20_000, 2))
    f, said, weights = np.sign(X.sum(axis=1) - 1), sides(scene.panels[0].marks[0], X), np.ones(size)
    if reason == "representational":
        model = AdaBoostClassifier(n_estimators=size).fit(melons.X, melons.y)
        assert (said == [stump.predict(X) for stump in model.estimators_]).all()
        weights = model.estimator_weights_
    alone, vote = np.mean(said != f, axis=1), np.sign(weights @ said)
    together = np.mean(vote == -f) + np.mean(vote == 0) / 2
    expected = 100 * np.array([alone.min(), alone.max(), together])
    assert per_cents(scene) == pytest.approx(expected, abs=1.3)
    assert together < alone.mean()

    regions = scene.panels[1].marks[0]
    across, up = regions.x_edges.searchsorted(X[:, 0]), regions.y_edges.searchsorted(X[:, 1])
    painted = regions.classes[up - 1, across - 1]
    assert np.mean(painted == np.where(vote == 0, NO_ANSWER, vote > 0)) > 0.99


def test_every_line_fits_the_few_melons():
    lines = three_reasons.draw(reason="statistical", size=15).panels[0].marks[0]
    melons = experiment("statistical").melons
    assert len(melons.rows) == 6 and (sides(lines, melons.X) == melons.y).all()


def test_each_search_ends_at_a_local_minimum_and_the_first_is_a_poor_one():
    run = experiment("computational")
    for cut in run.cuts:
        for turn, shift in [(TURN, 0), (-TURN, 0), (0, SHIFT), (0, -SHIFT)]:
            step = Cut(cut.angle + turn, cut.offset + shift)
            assert step.mistakes(run.melons) >= cut.mistakes(run.melons)
    assert run.cuts[0].mistakes(run.melons) > 10


def test_the_vote_of_stumps_does_better_than_any_stump_could():
    best, _, together = per_cents(three_reasons.draw(reason="representational", size=15))
    assert best == 25 and together < 10
