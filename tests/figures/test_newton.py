"""The figures of second-order boosting, held to plain arithmetic and to XGBoost."""

import json

import numpy as np
import pytest
import xgboost

from ensemble_lib import NewtonBoostingClassifier
from ensemble_lib.datasets import make_circles, make_xor
from ensemble_lib.figures.kit import MELONS, Text
from ensemble_lib.figures.newton import (
    bins_and_cut,
    leaf_parabola,
    leaf_step,
    loss_curves,
    penalised_tree,
    stopping_round,
    stopping_scene,
)


def loss_of_nine(score):
    return 7 * np.log1p(np.exp(-score)) + 2 * np.log1p(np.exp(score))


def test_the_loss_is_that_of_seven_ripe_melons_and_two_unripe():
    losses = {w: leaf_step.draw(step=w).readout["Loss"] for w in leaf_step.controls[0].values}
    assert list(losses.values()) == pytest.approx(loss_of_nine(np.array(list(losses))))
    assert min(losses, key=losses.get) == 1.25 and losses[3.5] > losses[0]


@pytest.mark.parametrize("start", [0, -3])
@pytest.mark.parametrize("penalty", [0, 1, 10])
def test_the_leaf_value_is_the_lowest_point_of_the_local_parabola(start, penalty):
    near = np.array([-1e-3, 0, 1e-3])
    fitted = np.polyfit(near, loss_of_nine(start + near), 2)
    scene = leaf_parabola.draw(start=start, penalty=penalty)
    true, parabola = scene.panels[0].marks[:2]
    assert true.y == pytest.approx(loss_of_nine(start + true.x))
    assert parabola.y == pytest.approx(np.polyval(fitted, parabola.x), abs=1e-3)
    w = scene.readout["Leaf value"]
    assert w == pytest.approx(-fitted[1] / (2 * fitted[0] + penalty), abs=1e-3)
    assert (loss_of_nine(start + w) > loss_of_nine(start)) == ((start, penalty) == (-3, 0))


def nodes_of(node):
    return [node, *(one for child in node.get("children", ()) for one in nodes_of(child))]


@pytest.mark.parametrize(
    ("penalty", "gamma", "leaves"), [(0, 0, 5), (0, 1, 3), (1, 0, 3), (1, 4, 2), (1, 5, 1)]
)
def test_the_tree_shows_the_gains_and_values_that_xgboost_prints(penalty, gamma, leaves):
    settings = {"max_depth": 3, "learning_rate": 1, "min_child_weight": 0, "base_score": 0.5}
    theirs = xgboost.XGBClassifier(
        n_estimators=1, reg_lambda=penalty, gamma=gamma, n_jobs=1, **settings
    ).fit(MELONS.X, MELONS.codes)
    [dump] = theirs.get_booster().get_dump(with_stats=True, dump_format="json")
    expected = [node.get("gain", node.get("leaf")) for node in nodes_of(json.loads(dump))]
    scene = penalised_tree.draw(penalty=penalty, gamma=gamma)
    boxes = [mark.text for mark in scene.panels[0].marks if isinstance(mark, Text) and mark.box]
    shown = [float(text.split()[-1].replace("−", "-")) for text in boxes]
    assert sorted(shown) == pytest.approx(sorted(expected), abs=0.0051)
    assert scene.readout["Leaves"] == leaves


def test_the_bins_give_the_cut_of_the_librarys_stump_and_its_gain():
    sugar, gains = MELONS.X[:, 1], {}
    for bins in bins_and_cut.controls[0].values:
        readout = bins_and_cut.draw(bins=bins).readout
        model = NewtonBoostingClassifier(1, 1, 1, min_child_weight=0, max_bin=bins, base_score=0.5)
        cut = model.fit(sugar[:, None], MELONS.y).estimators_[0, 0].tree_.threshold[0]
        parts = MELONS.y[sugar <= cut], MELONS.y[sugar > cut], MELONS.y
        low, high, whole = (part.sum() ** 2 / (len(part) + 4) for part in parts)
        gains[bins] = low + high - whole
        assert (float(readout["Cut"]), readout["Gain"]) == pytest.approx((cut, gains[bins]))
    assert gains[6] < gains[4] < gains[12] == gains[17]


@pytest.mark.parametrize(
    ("rate", "patience", "kept"), [(0.3, 10, 32), (0.3, 1, 20), (1, 10, 9), (0.1, 10, 92)]
)
def test_training_stops_where_the_drawn_curve_says(rate, patience, kept):
    scene = stopping_round.draw(rate=rate, patience=patience)
    train, held = make_circles(200, 0.1, random_state=0), make_circles(500, 0.1, random_state=99)
    model = NewtonBoostingClassifier(120, rate, 2, early_stopping_rounds=patience)
    F = model.fit(train.X, train.y, eval_set=[(held.X, held.y)]).decision_function(held.X)
    assert scene.panels[0].title.endswith(f"round {len(model.validation_losses_)}")
    assert scene.readout["Rounds kept"] == len(model.estimators_) == kept
    assert scene.readout["Validation loss"] == pytest.approx(np.log1p(np.exp(-held.y * F)).mean())


@pytest.mark.parametrize("sample", range(1, 11))
def test_what_is_said_of_stopping_holds_for_other_points(sample):
    def kept(curves, patience):
        return stopping_scene(curves, patience).readout["Rounds kept"]

    def rise(curves):
        return np.ptp(curves[1][kept(curves, 10) - 1 :][:11])

    slow, usual, quick = (loss_curves(rate, sample) for rate in (0.1, 0.3, 1))
    (train, held), best = usual, usual[1].argmin()
    assert kept(usual, 1) < kept(usual, 10) == best + 1
    assert train[-1] < train[best] and held[-1] > held[best]
    assert kept(quick, 10) < kept(usual, 10) < kept(slow, 10) and rise(slow) < rise(quick) / 2


def test_no_tree_grows_on_the_four_xor_points():
    xor = make_xor(4, noise=0)
    model = NewtonBoostingClassifier(3, reg_lambda=0, min_child_weight=0).fit(xor.X, xor.y)
    assert [tree.get_n_leaves() for tree in model.estimators_[:, 0]] == [1, 1, 1]
