"""Real AdaBoost, against a plain loop over scikit-learn's stumps and the published result."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from ensemble_lib import KNeighborsClassifier, RealAdaBoostClassifier
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import (
    load_watermelon,
    make_moons,
    make_nested_spheres,
    make_three_classes,
)


def test_each_leaf_of_the_first_stump_says_half_its_log_odds():
    melons = load_watermelon()
    model = RealAdaBoostClassifier(n_estimators=1).fit(melons.X, melons.y)
    sides = [[0.5, 0.1], [0.5, 0.3]]
    assert model.decision_function(sides) == pytest.approx(np.log([1 / 7, 7 / 2]) / 2)
    assert model.predict_proba(sides)[:, 1] == pytest.approx([1 / 8, 7 / 9])


def test_it_equals_a_plain_loop_that_multiplies_the_weights():
    data = make_moons(150, noise=0.2, random_state=0)
    D, H = np.ones(150), 0
    model = RealAdaBoostClassifier(n_estimators=12).fit(data.X, data.y)
    for staged in model.staged_decision_function(data.X):
        stump = DecisionTreeClassifier(max_depth=1).fit(data.X, data.y, D)
        minus, plus = np.maximum(stump.predict_proba(data.X), 1e-4).T
        h = np.log(plus / minus) / 2
        D, H = D * np.exp(-data.y * h), H + h
        np.testing.assert_allclose(staged, H, atol=1e-9)


def test_the_loss_never_rises_with_three_classes():
    data = make_three_classes(90, random_state=0)
    model = RealAdaBoostClassifier(n_estimators=30).fit(data.X, data.y)
    own = data.y[:, None] == model.classes_
    losses = [np.exp(-H[own]).mean() for H in model.staged_decision_function(data.X)]
    assert (np.diff([1, *losses]) < 1e-12).all() and losses[-1] < losses[0] / 2


def test_400_stumps_reach_the_published_error_on_the_spheres():
    train, test = make_nested_spheres(2000, 0), make_nested_spheres(10_000, 1)
    model = RealAdaBoostClassifier(n_estimators=400).fit(train.X, train.y)
    assert 1 - model.score(test.X, test.y) == pytest.approx(0.058, abs=0.01)


def test_pure_leaves_keep_the_score_finite():
    model = RealAdaBoostClassifier(n_estimators=500).fit([1, 2, 3, 4], list("aabb"))
    assert np.isfinite(model.decision_function([1, 4])).all()
    assert model.predict([1, 4]).tolist() == ["a", "b"]


def test_a_learner_that_takes_no_weights_is_refused():
    with pytest.raises(InputError, match="Use AdaBoostClassifier"):
        RealAdaBoostClassifier(KNeighborsClassifier(1)).fit([1, 2], [0, 1])
