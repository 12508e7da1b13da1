"""Models that hold rows out, given rows that share a group or lie close in time."""

import numpy as np
import pytest

import ensemble_lib as lib
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.related import Related, inner_folds
from ensemble_lib.datasets import Dataset
from ensemble_lib.display import compare

RNG = np.random.default_rng(0)
GROUP = np.arange(60).repeat(6)
X, COINS = RNG.random((60, 3))[GROUP], RNG.integers(2, size=60)[GROUP]  # nothing can be learnt
NEAREST = lib.KNeighborsClassifier(1)


def booster():
    return lib.NewtonBoostingClassifier(30, early_stopping_rounds=5, random_state=0)


@pytest.mark.parametrize("by", ["groups", "time"])
@pytest.mark.parametrize(
    ("model", "held_out_error"),
    [
        (booster(), lambda m: 1 - np.exp(-m.validation_losses_.min())),
        (lib.PrunedTreeClassifier(random_state=0), lambda m: m.cv_errors_.min()),
        (lib.VotingClassifier([NEAREST], weights="inverse_error"), lambda m: m.estimator_errors_),
        (lib.StackingClassifier([NEAREST]), lambda m: np.mean(m.meta_features_[:, 1] != COINS)),
        (lib.CalibratedClassifierCV(NEAREST), lambda m: m.predict_proba(X).min(axis=1).mean()),
        (
            lib.VotingClassifier([lib.PrunedTreeClassifier(random_state=0)]),
            lambda m: m.estimators_[0].cv_errors_.min(),
        ),
    ],
)
def test_a_model_that_is_told_of_them_does_not_trust_its_memory(model, held_out_error, by):
    assert held_out_error(model.fit(X, COINS)) < 0.15
    assert held_out_error(model.fit(X, COINS, **{by: GROUP})) > 0.3


def test_early_stopping_holds_out_the_latest_fifth_of_the_rows_that_have_weight():
    order = np.random.default_rng(1).permutation(360)
    day, rows, y = GROUP[order], X[order], COINS[order]
    dates = [f"2024/{one // 5 + 1}/{one % 5 + 8}" for one in day]
    ours = booster().fit(rows, y, day < 50, time=dates)
    late = (day >= 40) & (day < 50)
    told = booster().fit(rows[day < 40], y[day < 40], eval_set=[(rows[late], y[late])])
    assert ours.validation_losses_ == pytest.approx(told.validation_losses_)


@pytest.mark.parametrize("by", ["groups", "time"])
@pytest.mark.parametrize("seed", range(15))
def test_every_row_is_held_out_once_and_with_its_group(by, seed):
    rng = np.random.default_rng(seed)
    group, y = 3 * rng.integers(2 + seed, size=200), rng.integers(2, size=200)
    dealt = inner_folds(y, 5, True, seed, Related(by, group))
    assert len(dealt) == min(5, 2 + seed)
    assert sorted(np.concatenate([held for _, held in dealt])) == list(range(200))
    assert all(len(held) and not set(group[kept]) & set(group[held]) for kept, held in dealt)


@pytest.mark.parametrize("by", ["groups", "time"])
@pytest.mark.parametrize(
    "model", [booster(), lib.CalibratedClassifierCV(), lib.PrunedTreeClassifier()]
)
def test_a_class_of_one_group_is_still_learnt_and_so_is_a_table_of_one(model, by):
    y = np.minimum(GROUP // 29, 1) + (GROUP == 59)
    for key in (GROUP, np.zeros(360)):
        said = model.fit(np.eye(3)[y], y, **{by: key}).predict(np.eye(3))
        assert said.tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("told", "reason"),
    [
        ({"groups": GROUP[1:]}, "groups has 359"),
        ({"time": ["soon"] * 360}, "order of time"),
        ({"groups": GROUP, "time": GROUP}, "not both"),
    ],
)
def test_groups_or_times_that_cannot_be_used_are_refused(told, reason):
    with pytest.raises(InputError, match=reason):
        booster().fit(X, COINS, **told)


@pytest.mark.parametrize("by", ["groups", "time"])
def test_inside_compare_early_stopping_holds_out_whole_groups_or_the_latest_rows(by):
    held_out = []

    class Watched(lib.NewtonBoostingClassifier):
        def _hold_out(self, rows, eval_set, seed):
            held_out.append(super()._hold_out(rows, eval_set, seed))
            return held_out[-1]

    data = Dataset(np.c_[GROUP, X], COINS, ["number", "a", "b", "c"])
    compare(data, models=[Watched(2, early_stopping_rounds=1)], **{by: GROUP})
    assert len(held_out) == 5
    for kept, held in held_out:
        assert not set(kept.X[:, 0]) & set(held.X[:, 0])
        assert by == "groups" or kept.X[:, 0].max() < held.X[:, 0].min()
