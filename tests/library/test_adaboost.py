import numpy as np
import pytest
from sklearn import ensemble

from ensemble_lib import (
    AdaBoostClassifier,
    DecisionStump,
    DecisionTreeClassifier,
    KNeighborsClassifier,
)
from ensemble_lib.datasets import load_watermelon, make_moons, make_waveform

X, y = load_watermelon().X, load_watermelon().y
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1]
# attribute, threshold, error and weight, worked in exact fractions
TRACE = [
    (1, 0.2045, 3 / 17, 0.770223),
    (0, 0.3815, 5 / 28, 0.763028),
    (1, 0.373, 29 / 138, 0.662026),
    (0, 0.6365, 0.246789, 0.557906),
    (0, 0.3815, 0.296340, 0.432393),
    (1, 0.373, 0.235847, 0.587792),
    (1, 0.126, 0.213773, 0.651167),
    (1, 0.373, 0.317974, 0.381549),
    (0, 0.3815, 0.268367, 0.501461),
    (0, 0.5745, 0.228995, 0.606997),
    (0, 0.3815, 0.324252, 0.367149),
]


def test_eleven_rounds_on_the_melons():
    rounds = AdaBoostClassifier(n_estimators=11).fit(X, y).rounds_
    found = [(r.learner.feature_, r.learner.threshold_, r.error, r.alpha) for r in rounds]
    assert np.array(found) == pytest.approx(np.array(TRACE), abs=1e-6)
    assert rounds[0].distribution == pytest.approx(np.full(17, 1 / 17))
    for now, following in zip(rounds, rounds[1:], strict=False):  # noqa: RUF007
        updated = now.distribution * np.exp(-now.alpha * y * now.learner.predict(X))
        assert following.distribution == pytest.approx(updated / now.z)


@pytest.mark.parametrize(
    ("criterion", "wrong"),
    [("error", "33111100000"), ("gini", "33111201000"), ("entropy", "44234120100")],
)
def test_melons_wrong_by_criterion(criterion, wrong):
    model = AdaBoostClassifier(DecisionStump(criterion), 11).fit(X, y)
    assert "".join(str(np.sum(said != y)) for said in model.staged_predict(X)) == wrong


def test_li_hangs_example():
    x, labels = list(range(10)), [1, 1, 1, -1, -1, -1, 1, 1, 1, -1]
    model = AdaBoostClassifier(n_estimators=3).fit(x, labels)
    assert model.estimator_errors_ == pytest.approx([3 / 10, 3 / 14, 2 / 11])
    assert model.estimator_weights_ == pytest.approx([0.423649, 0.649641, 0.752039], abs=1e-6)
    assert model.score(x, labels) == 1


def test_the_score_is_the_plain_sum_and_gives_the_probability():
    model = AdaBoostClassifier(n_estimators=9).fit(X, y)
    sums = np.cumsum([r.alpha * r.learner.predict(X) for r in model.rounds_], axis=0)
    assert np.array(list(model.staged_decision_function(X))) == pytest.approx(sums)
    assert model.predict_proba(X)[:, 1] == pytest.approx(1 / (1 + np.exp(-2 * sums[-1])))


def test_samme_agrees_with_scikit_learn():
    data = make_waveform(random_state=0)
    ours = AdaBoostClassifier(DecisionStump("gini"), 30).fit(data.X, data.y)
    theirs = ensemble.AdaBoostClassifier(n_estimators=30, random_state=0).fit(data.X, data.y)
    assert 2 * ours.estimator_weights_ == pytest.approx(theirs.estimator_weights_)
    assert np.array_equal(ours.predict(data.X), theirs.predict(data.X))


def test_samme_keeps_a_learner_that_beats_guessing():
    x = [1, 2, 3, 4, 5, 6]
    model = AdaBoostClassifier(n_estimators=1).fit(x, list("aabbcc"))
    assert model.estimator_errors_ == pytest.approx([1 / 3])
    assert np.array_equal(model.predict(x), model.classes_[model.predict_proba(x).argmax(axis=1)])
    worse_than_a_coin = AdaBoostClassifier(n_estimators=1).fit(x, list("abcdef"))
    assert worse_than_a_coin.estimator_errors_ == pytest.approx([2 / 3])


def test_a_perfect_learner_is_kept_and_ends_the_run():
    model = AdaBoostClassifier().fit([1, 2, 3, 4], list("aabb"))
    assert np.isfinite(model.estimator_weights_).tolist() == [True]
    assert "perfect" in model.stop_reason_


def test_a_later_perfect_learner_outvotes_the_rest():
    model = AdaBoostClassifier(KNeighborsClassifier(1), resample=True, random_state=2).fit(X, y)
    assert len(model.rounds_) > 1 and "perfect" in model.stop_reason_
    grid = np.random.default_rng(0).random((200, 2))
    assert np.array_equal(model.predict(grid), model.estimators_[-1].predict(grid))


@pytest.mark.parametrize("data", [XOR, ([[1], [1]], [0, 1])])
@pytest.mark.parametrize("resample", [False, True])
def test_no_learner_beats_chance(data, resample):
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=1), resample=resample)
    with pytest.raises(ValueError, match="No learner beats chance"):
        model.fit(*data)
    with pytest.raises(ValueError, match="fit"):
        model.predict(data[0])


def test_it_stops_at_an_error_of_exactly_one_half():
    model = AdaBoostClassifier().fit([[1], [1], [1]], [0, 0, 1])
    assert model.stop_reason_ == "Round 2 found no learner that beats chance."


@pytest.mark.slow  # its length is its point
@pytest.mark.parametrize("criterion", ["error", "gini", "entropy"])
def test_ten_thousand_rounds_stay_finite(criterion):
    model = AdaBoostClassifier(DecisionStump(criterion), 10_000).fit(X, y)
    assert len(model.rounds_) == 10_000 and np.isfinite(model.predict_proba(X)).all()
    assert model.score(X, y) == 1


def test_deep_trees_on_noise_stay_finite():
    data = make_moons(150, noise=0.3, random_state=0)
    model = AdaBoostClassifier(DecisionTreeClassifier(max_depth=5), 1000).fit(data.X, data.y)
    assert len(model.rounds_) == 1000 and np.isfinite(model.decision_function(data.X)).all()
    assert model.score(data.X, data.y) == 1


def test_a_learner_without_weights_needs_resampling_and_is_judged_on_all_rows():
    with pytest.raises(ValueError, match="resample=True"):
        AdaBoostClassifier(KNeighborsClassifier(1)).fit(X, y)
    model = AdaBoostClassifier(KNeighborsClassifier(1), 5, True, random_state=6).fit(X, y)
    for one in model.rounds_:
        assert 0 < one.error == pytest.approx(one.distribution[one.learner.predict(X) != y].sum())


def test_a_restart_carries_on_where_plain_resampling_stops():
    stopped, restarted = (AdaBoostClassifier(None, 30, True, n, 1).fit(X, y) for n in (0, 10))
    assert (len(stopped.rounds_), len(restarted.rounds_)) == (3, 30)
    assert [one.restarts for one in restarted.rounds_[:4]] == [0, 0, 0, 1]
    assert np.array_equal(stopped.estimator_errors_, restarted.estimator_errors_[:3])


def test_a_class_of_weight_zero_takes_no_part():
    x, labels = [0, 1, 2, 3, 4, 5], list("aabbcc")
    model = AdaBoostClassifier().fit(x, labels, sample_weight=[0, 0, 1, 1, 1, 1])
    assert model.estimator_errors_.tolist() == [0]
    assert model.predict(x).tolist() == list("bbbbcc")
