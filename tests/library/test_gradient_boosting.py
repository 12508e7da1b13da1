"""Gradient boosting, against a case by hand and against scikit-learn."""

import numpy as np
import pytest
from sklearn import ensemble

from ensemble_lib import GradientBoostingClassifier, GradientBoostingRegressor
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import load_watermelon, make_friedman, make_moons, make_three_classes


def test_each_round_at_half_rate_halves_the_residuals():
    x = [1, 2, 3, 4]
    model = GradientBoostingRegressor(2, 0.5, max_depth=1).fit(x, [100, 100, 104, 104])
    assert model.start_ == [102]
    stages = [stage.tolist() for stage in model.staged_predict(x)]
    assert stages == [[101, 101, 103, 103], [100.5, 100.5, 103.5, 103.5]]


def test_every_stage_of_the_regressor_is_scikit_learns():
    data = make_friedman(200, random_state=0)
    weights = np.random.default_rng(0).uniform(0.5, 2, 200)
    ours, theirs = (
        list(kind(n_estimators=20).fit(data.X, data.y, weights).staged_predict(data.X))
        for kind in (GradientBoostingRegressor, ensemble.GradientBoostingRegressor)
    )
    np.testing.assert_allclose(ours, theirs, atol=1e-9)


@pytest.mark.parametrize("make", [make_moons, make_three_classes])
def test_every_stage_of_the_classifier_is_scikit_learns(make):
    data = make(200, noise=0.2, random_state=0)
    weights = np.random.default_rng(0).uniform(0.5, 2, 200)
    ours, theirs = (
        kind(n_estimators=15, max_depth=2).fit(data.X, data.y, weights)
        for kind in (GradientBoostingClassifier, ensemble.GradientBoostingClassifier)
    )
    assert ours.estimators_.shape == theirs.estimators_.shape
    stages = [list(model.staged_predict_proba(data.X)) for model in (ours, theirs)]
    np.testing.assert_allclose(*stages, atol=1e-9)
    scores = [model.decision_function(data.X) for model in (ours, theirs)]
    np.testing.assert_allclose(*scores, atol=1e-9)


def test_a_category_that_a_node_never_saw_gets_that_nodes_newton_step():
    X = [["a", "u"], ["a", "u"], ["a", "u"], ["a", "v"], *[["b", "w"]] * 2, *[["b", "u"]] * 2]
    model = GradientBoostingClassifier(1, 1.0).fit(X, [1, 1, 1, 0, 0, 0, 0, 0])
    assert model.estimators_[0, 0].tree_.feature[0] == 0
    p = 3 / 8
    expected = np.log(3 / 5) + (3 / 4 - p) / (p * (1 - p))
    assert model.decision_function([["a", "w"], ["a", "new"]]) == pytest.approx([expected] * 2)


def test_a_long_run_at_full_rate_stays_finite():
    melons = load_watermelon()
    X, y = np.vstack([melons.X, melons.X[:1]]), np.append(melons.y, -1)  # one spot, both labels
    model = GradientBoostingClassifier(800, 1.0).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all()
    assert (model.predict(X) == y)[1:-1].all()


def test_changing_the_rate_after_the_fit_changes_no_prediction():
    model = GradientBoostingRegressor(1, 1.0).fit([1, 2], [0, 4])
    assert model.set_params(learning_rate=0.1).predict([1, 2]).tolist() == [0, 4]


@pytest.mark.parametrize("rate", [0, -0.1, 3, np.nan, "fast", None])
def test_a_useless_learning_rate_is_refused(rate):
    with pytest.raises(InputError, match="learning_rate"):
        GradientBoostingRegressor(learning_rate=rate).fit([1, 2], [0, 4])
