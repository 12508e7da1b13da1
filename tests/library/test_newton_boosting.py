"""Second-order boosting, held to XGBoost itself."""

import numpy as np
import pandas as pd
import pytest
import xgboost

from ensemble_lib import (
    GradientBoostingRegressor,
    NewtonBoostingClassifier,
    NewtonBoostingRegressor,
)
from ensemble_lib.datasets import load_watermelon, make_friedman, make_moons
from ensemble_lib.learners.engine.bins import binned


def table(rng, n_classes, m=300):
    X = rng.integers(0, [3, 12, 40, 100], size=(m, 4)).astype(float)
    signal = np.sin(X[:, 1]) + X[:, 2] * X[:, 0] / 40 + rng.normal(0, 0.5, m)
    y = signal.argsort().argsort() * n_classes // m if n_classes else signal.astype(np.float32)
    return X, y


def pair(n_classes, **settings):
    ours = NewtonBoostingClassifier if n_classes else NewtonBoostingRegressor
    theirs = xgboost.XGBClassifier if n_classes else xgboost.XGBRegressor
    return ours(**settings), theirs(n_jobs=1, **settings)


def said(model, X):
    return model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X)


@pytest.mark.parametrize("n_classes", [0, 2, 3, 5])
@pytest.mark.parametrize("seed", range(12))
def test_it_predicts_as_xgboost_does(n_classes, seed):
    rng = np.random.default_rng(seed)
    X, y = table(rng, n_classes)
    X[rng.random(X.shape) < [0, 0.15][seed % 2]] = np.nan
    weights = rng.uniform(0.2, 3, len(y)) if seed % 3 else None
    options = {
        "max_depth": [1, 3, 6, 0],
        "learning_rate": [0.1, 0.3, 1],
        "reg_lambda": [0, 1, 5],
        "gamma": [0, 0, 1.5],
        "min_child_weight": [1.1, 2.7, 6.3],
    }
    settings = {name: values[rng.integers(len(values))] for name, values in options.items()}
    ours, theirs = (
        m.fit(X, y, sample_weight=weights) for m in pair(n_classes, n_estimators=8, **settings)
    )
    assert said(ours, X) == pytest.approx(said(theirs, X), abs=1e-5)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_with_its_defaults_and_on_new_rows(n_classes):
    rng = np.random.default_rng(0)
    (X, y), (new, _) = table(rng, n_classes, 2000), table(rng, n_classes)
    new[rng.random(new.shape) < 0.1] = np.nan
    ours, theirs = (model.fit(X, y) for model in pair(n_classes, n_estimators=5, max_depth=4))
    assert said(ours, new) == pytest.approx(said(theirs, new), abs=1e-5)


def test_a_target_with_a_range_below_one_is_fitted_as_xgboost_fits_it():
    X, y = table(np.random.default_rng(0), 0)
    y = 0.2 * y / np.ptp(y)
    ours, theirs = (model.fit(X, y) for model in pair(0, n_estimators=10, max_depth=4))
    assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=1e-5)


def test_three_rounds_on_the_melons():
    melons = load_watermelon()
    model = NewtonBoostingClassifier(3, 1, 1, min_child_weight=0, base_score=0.5)
    trees = [one.tree_ for one in model.fit(melons.X, melons.y).estimators_[:, 0]]
    assert [tree.threshold[0] for tree in trees] == pytest.approx([0.2045, 0.3815, 0.126])
    leaves = [[-1, 0.769231], [-1.043048, 0.433872], [-0.693988, 0.194383]]
    assert [tree.answer[1:] for tree in trees] == pytest.approx(np.array(leaves), abs=1e-6)
    assert trees[1].weight[1:] == pytest.approx([0.825986, 2.694340], abs=1e-6)


def test_squared_error_with_no_penalty_is_plain_gradient_boosting():
    data = make_friedman(150, random_state=0)
    newton = NewtonBoostingRegressor(10, 0.2, 2, reg_lambda=0).fit(data.X, data.y)
    first_order = GradientBoostingRegressor(10, 0.2, 2).fit(data.X, data.y)
    assert newton.predict(data.X) == pytest.approx(first_order.predict(data.X))


def test_a_text_column_is_a_column_for_each_category():
    X, y = table(np.random.default_rng(0), 2)
    frame = pd.DataFrame({"kind": np.array(["a", "b", "c"])[X[:, 0].astype(int)], "x": X[:, 2]})
    frame.loc[::7, "kind"] = None
    dummies = pd.get_dummies(frame, dtype=float).iloc[:, [1, 2, 3, 0]]
    dummies.iloc[::7, :3] = np.nan
    ours, theirs = pair(2, n_estimators=5, max_depth=3)
    expected = theirs.fit(dummies, y).predict_proba(dummies)
    assert ours.fit(frame, y).predict_proba(frame) == pytest.approx(expected, abs=1e-5)
    assert ours.predict([["never seen", 3]])[0] in (0, 1)


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_early_stopping_stops_where_xgboost_does(n_classes):
    rng = np.random.default_rng(1)
    (X, y), held = table(rng, n_classes, 1500), table(rng, n_classes)
    ours, theirs = pair(n_classes, max_depth=3, early_stopping_rounds=3, learning_rate=0.8)
    ours.fit(X, y, eval_set=[held])
    theirs.fit(X, y, eval_set=[held], verbose=False)
    [curve] = theirs.evals_result()["validation_0"].values()
    assert ours.best_iteration_ == theirs.best_iteration == len(ours.estimators_) - 1 < 90
    assert ours.validation_losses_ ** (1 if n_classes else 0.5) == pytest.approx(curve, abs=1e-5)


def test_the_rows_that_it_holds_out_are_not_trained_on():
    rng = np.random.default_rng(0)
    X, coins = rng.random((500, 5)), rng.integers(2, size=500)
    model = NewtonBoostingClassifier(early_stopping_rounds=10, random_state=0).fit(X, coins)
    assert model.best_iteration_ < 5 and model.validation_losses_[-1] > np.log(2)


def test_sampling_takes_its_shares():
    X, y = table(np.random.default_rng(0), 0, 1000)
    model = NewtonBoostingRegressor(30, subsample=0.3, colsample_bytree=0.5, random_state=0)
    trees = [one.tree_ for one in model.fit(X, y).estimators_[:, 0]]
    assert np.mean([tree.weight[0] for tree in trees]) == pytest.approx(300, abs=10)
    used = [set(tree.feature) - {-1} for tree in trees]
    assert max(map(len, used)) == 2 and set().union(*used) == {0, 1, 2, 3}


def test_bins_hold_equal_weights_and_few_of_them_still_learn():
    assert binned(np.arange(8.0), np.ones(8), 4)[0].tolist() == [1.5, 3.5, 5.5]
    assert binned(np.arange(4.0), np.array([3.0, 1, 1, 1]), 2)[0].tolist() == [0.5]
    train, test = (make_moons(1000, random_state=seed) for seed in (0, 1))
    ours, theirs = (m.fit(train.X, train.y > 0) for m in pair(2, n_estimators=20, max_bin=16))
    assert ours.score(test.X, test.y > 0) == pytest.approx(
        theirs.score(test.X, test.y > 0), abs=0.02
    )


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "common",
    [
        {0: 29_700},
        {101: 29_700},
        {50.01: 29_700},
        {0: 9900, 70.1: 9900, 200: 9900},
        {-k: 2**k for k in range(15)},
        dict.fromkeys(np.arange(100) + 0.5, 300),
    ],
)
def test_very_common_values_leave_bins_for_the_others(common, weighted):
    values = np.r_[list(common), np.linspace(1, 100, 300)]
    counts = np.r_[list(common.values()), [1] * 300]
    x, weights = (values, counts) if weighted else (values.repeat(counts), None)
    ours, theirs = (
        model.fit(x[:, None], 10.0 * (x > 50), sample_weight=weights)
        for model in pair(0, n_estimators=20)
    )
    assert ours.predict([[40], [60]]) == pytest.approx([0, 10], abs=0.02)
    mine, other = (np.mean((m.predict(x[:, None]) - 10 * (x > 50)) ** 2) for m in (ours, theirs))
    assert mine < other + 1e-4


@pytest.mark.parametrize("seed", range(30))
def test_every_bin_is_used_and_a_common_value_has_one_to_itself(seed):
    rng = np.random.default_rng(seed)
    values, counts, max_bin = rng.normal(size=400), rng.integers(1, 4, 400), rng.integers(20, 300)
    common = rng.choice(400, rng.integers(6), replace=False)
    counts[common] = 1000 * rng.integers(1, 9, len(common))
    edges, codes = binned(np.r_[values, np.nan], np.r_[counts, 1e9], max_bin)
    assert np.array_equal(edges, binned(values.repeat(counts), np.ones(counts.sum()), max_bin)[0])
    place = edges.searchsorted(values)
    assert np.array_equal(place, codes[:-1])
    assert set(place) == set(range(max_bin)) and (np.bincount(place)[place[common]] == 1).all()
    others = np.bincount(np.delete(place, common), np.delete(counts, common))
    assert others.max() < 2 * others.sum() / max_bin + 3


@pytest.mark.parametrize(
    "setting",
    [
        {"reg_lambda": -1},
        {"gamma": "high"},
        {"min_child_weight": np.nan},
        {"subsample": 0},
        {"colsample_bytree": 1.5},
        {"max_bin": 1},
        {"max_depth": -1},
        {"learning_rate": 0},
        {"base_score": 1},
        {"early_stopping_rounds": 0},
    ],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        NewtonBoostingClassifier(**setting).fit(*table(np.random.default_rng(0), 2))
