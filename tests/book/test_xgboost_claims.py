"""What chapter 14 says of XGBoost and LightGBM, and its experiments on other seeds."""

import json
import re

import lightgbm
import numpy as np
import pytest
import xgboost

from ensemble_lib import NewtonBoostingClassifier
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.datasets import load_watermelon, make_friedman, make_moons, make_waveform

MELONS, VALUES = load_watermelon(), make_friedman(300, random_state=0)
X, y = MELONS.X, MELONS.y == 1
PLAIN = {"learning_rate": 1, "min_child_weight": 0, "base_score": 0.5}
CHAPTER = json.loads((shipped_root() / "chapters" / "14-inside-xgboost.ipynb").read_text("utf-8"))
CELLS = {cell["id"]: "".join(cell["source"]) for cell in CHAPTER["cells"]}


def nodes(model):
    """A row for each node of XGBoost's trees."""
    return model.get_booster().trees_to_dataframe()


def light(**settings):
    model = lightgbm.LGBMRegressor(n_estimators=1, verbose=-1, n_jobs=1, **settings)
    return model.fit(VALUES.X, VALUES.y)


def test_only_the_exact_method_keeps_a_weak_split_above_a_strong_one():
    settings = PLAIN | {"n_estimators": 1, "max_depth": 3, "reg_lambda": 0, "gamma": 1}
    default, exact = (
        nodes(xgboost.XGBClassifier(tree_method=method, n_jobs=1, **settings).fit(X, y))
        for method in (None, "exact")
    )
    assert [sum(tree["Feature"] == "Leaf") for tree in (default, exact)] == [3, 5]


def test_its_default_cut_is_at_melon_8_and_its_exact_one_is_ours():
    settings = PLAIN | {"n_estimators": 3, "max_depth": 1}
    ours = NewtonBoostingClassifier(**settings).fit(X, y)
    default, exact = (
        xgboost.XGBClassifier(tree_method=method, n_jobs=1, **settings).fit(X, y)
        for method in (None, "exact")
    )
    assert nodes(default)["Split"][0] == pytest.approx(X[7, 1])
    assert default.predict_proba(X) == pytest.approx(ours.predict_proba(X), abs=1e-6)
    between = np.array([[0.5, 0.208]])
    assert exact.predict_proba(between) == pytest.approx(ours.predict_proba(between), abs=1e-6)
    assert ours.predict(between)[0] and not default.predict(between)[0]


def test_with_more_classes_a_row_adds_more_than_a_quarter_to_the_cover():
    waves = make_waveform(90, random_state=0)
    model = xgboost.XGBClassifier(n_estimators=1, n_jobs=1, **PLAIN).fit(waves.X, waves.y)
    assert nodes(model)["Cover"][0] / 90 == pytest.approx(2 * (1 / 3) * (2 / 3))


def test_columns_are_drawn_for_a_tree_a_level_or_a_node():
    def tested(setting):
        model = xgboost.XGBRegressor(n_estimators=1, max_depth=4, n_jobs=1, **{setting: 0.1})
        return len(set(nodes(model.fit(VALUES.X, VALUES.y))["Feature"]) - {"Leaf"})

    assert tested("colsample_bytree") == 1 < tested("colsample_bylevel") <= 4
    assert tested("colsample_bynode") > 4
    assert np.count_nonzero(light(colsample_bytree=0.1).feature_importances_) == 1
    assert np.count_nonzero(light(colsample_bynode=0.1).feature_importances_) > 1


def test_early_stopping_needs_a_validation_set_and_keeps_the_later_trees():
    train, held = make_moons(200, 0.15, random_state=0), make_moons(200, 0.15, random_state=1)
    model = xgboost.XGBClassifier(early_stopping_rounds=5, n_jobs=1)
    with pytest.raises(ValueError, match="validation dataset"):
        model.fit(train.X, train.y > 0)
    model.fit(train.X, train.y > 0, eval_set=[(held.X, held.y > 0)], verbose=False)
    rows, others = (xgboost.DMatrix(one.X, one.y > 0, nthread=1) for one in (train, held))
    watch = {"evals": [(others, "held")], "early_stopping_rounds": 5, "verbose_eval": False}
    booster = xgboost.train({"objective": "binary:logistic", "nthread": 1}, rows, 100, **watch)
    best, said = booster.best_iteration + 1, model.predict_proba(held.X)[:, 1]
    assert booster.num_boosted_rounds() == model.get_booster().num_boosted_rounds() == best + 5
    assert booster.predict(others, iteration_range=(0, best)) == pytest.approx(said)
    assert booster.predict(others) != pytest.approx(said, abs=0.01)


def test_lightgbm_counts_rows_and_samples_them_only_when_told_how_often():
    def splits(**settings):
        model = lightgbm.LGBMClassifier(verbose=-1, n_jobs=1, **settings).fit(X, y)
        return model.feature_importances_.sum()

    defaults = lightgbm.LGBMClassifier().get_params()
    assert (defaults["min_child_samples"], defaults["min_child_weight"]) == (20, 0.001)
    assert splits() == splits(min_child_weight=0) == 0 < splits(min_child_samples=1)
    plain, ignored, sampled = (
        light(**settings).booster_.predict(VALUES.X)
        for settings in ({}, {"subsample": 0.5}, {"subsample": 0.5, "subsample_freq": 1})
    )
    assert np.array_equal(plain, ignored) and not np.allclose(plain, sampled)


def rerun(cell, seed):
    """The names that a cell of the chapter makes, with every seed in it moved."""
    moved = rf"\g<1>{1000 * seed} + "
    code, count = re.subn(r"(random_state=|default_rng\()", moved, CELLS[cell])
    names = {}
    exec(CELLS["3f13bc4d"] + "\n" + code, names)
    assert count
    return names


@pytest.mark.parametrize("seed", range(1, 11))
def test_single_rows_held_out_stop_too_late_and_promise_too_much(seed):
    [_, rounds, promised, loss], [_, fewer, _, less] = rerun("a94d27c3", seed)["results"]
    assert rounds > 1.5 * fewer and loss > less and loss > 2 * promised


@pytest.mark.parametrize("seed", range(1, 6))
def test_sixteen_bins_do_almost_as_well_as_all(seed):
    error = dict(rerun("07350392", seed)["rows"])
    assert abs(error[16] - error[2000]) < 0.02 < error[2] - error[2000]


@pytest.mark.parametrize("seed", range(1, 3))
def test_sampling_rows_helps_on_friedmans_problem_and_sampling_columns_does_not(seed):
    everything, rows, columns = (error for _, error, _ in rerun("2cde1c4b", seed)["rows"])
    assert rows < everything < columns
