from collections import Counter

import numpy as np
import pytest
from plain_tree import nested, random_table
from sklearn import linear_model, metrics

from ensemble_lib import (
    BaggingClassifier,
    BaggingRegressor,
    DecisionStump,
    DecisionTreeClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ensemble_lib.datasets import load_watermelon, make_friedman, make_waveform
from ensemble_lib.learners.tree import n_candidates

X, y = load_watermelon().X, load_watermelon().y


def test_each_member_is_the_tree_of_its_own_sample_and_seed():
    for seed in range(10):
        table, labels = random_table(np.random.default_rng(seed))
        forest = RandomForestClassifier(8, max_features=1, random_state=seed).fit(table, labels)
        for member, counts in zip(forest.estimators_, forest.sample_counts_, strict=True):
            alone = DecisionTreeClassifier(max_features=1, random_state=member.random_state)
            assert counts.sum() == len(labels)
            assert nested(alone.fit(table, labels, counts).tree_) == nested(member.tree_)


def test_the_vote_and_its_ties_against_a_plain_loop():
    data = make_waveform(120, random_state=0)
    model = BaggingClassifier(DecisionStump(), 4, random_state=0).fit(data.X, data.y)
    said = np.array([member.predict(data.X) for member in model.estimators_])
    confidence = sum(member.predict_proba(data.X) for member in model.estimators_)
    tallies = [Counter(column) for column in said.T]
    assert any(sorted(tally.values()) == [2, 2] for tally in tallies)
    expected = [max(t, key=lambda c: (t[c], confidence[j, c])) for j, t in enumerate(tallies)]
    assert model.predict(data.X).tolist() == expected


def test_random_ties_fall_both_ways_and_repeat():
    model = BaggingClassifier(n_estimators=2, ties="random", random_state=0).fit(X, y)
    grid = np.random.default_rng(99).random((4000, 2))
    tied = model.predict_proba(grid)[:, 0] == 0.5
    assert np.mean(model.predict(grid)[tied] == 1) == pytest.approx(0.5, abs=0.08)
    assert np.array_equal(model.predict(grid), model.predict(grid))


def test_out_of_bag_values_against_a_plain_loop():
    data = make_friedman(60, random_state=0)
    model = RandomForestRegressor(4, random_state=0).fit(data.X, data.y)
    pairs = list(zip(model.estimators_, model.estimators_samples_, strict=True))
    said = [[m.predict(data.X[[j]])[0] for m, rows in pairs if j not in rows] for j in range(60)]
    covered = [j for j in range(60) if said[j]]
    assert model.oob_coverage_ == len(covered) / 60 < 1
    expected = metrics.r2_score(data.y[covered], [np.mean(said[j]) for j in covered])
    assert model.oob_score_ == pytest.approx(expected) == list(model.staged_oob())[-1].score


def test_in_bag_rows_are_left_out_and_not_counted_wrong():
    x, labels = [*range(5), *range(100, 105)], [0] * 5 + [1] * 5
    model = BaggingClassifier(n_estimators=1, random_state=0).fit(x, labels)
    assert model.oob_score_ == 1
    assert model.oob_coverage_ == np.mean(model.sample_counts_[0] == 0) < 1


def test_no_out_of_bag_row_gives_no_score():
    for model in (BaggingClassifier(), BaggingRegressor()):
        fits = (
            model.set_params(n_estimators=1, random_state=s).fit([0, 1], [0, 1]) for s in range(20)
        )
        both_drawn = next(fit for fit in fits if fit.sample_counts_.all())
        assert np.isnan(both_drawn.oob_score_) and both_drawn.oob_coverage_ == 0


def test_a_refit_forgets_the_old_estimate():
    model = BaggingClassifier(random_state=0)
    assert model.fit(X, y).oob_score_ < 1
    assert model.fit(y * 1.0, y).oob_score_ == 1


def test_a_sample_of_one_class_does_not_upset_a_member():
    model = BaggingClassifier(linear_model.LogisticRegression(), 20, random_state=0)
    model.fit([0, 1, 2, 30], list("aaab"))
    assert (model.sample_counts_[:, 3] == 0).any()
    assert model.predict([0, 40]).tolist() == ["a", "b"]


def test_a_students_own_class_and_subclass_are_really_used():
    class LastLabel:
        def fit(self, X, y):
            self.label = y[-1]

        def predict(self, X):
            return [self.label] * len(X)

    class Contrary(DecisionTreeClassifier):
        def predict(self, X):
            return -super().predict(X)

    assert set(BaggingClassifier(LastLabel(), random_state=0).fit(X, y).predict(X)) == {-1}
    assert BaggingClassifier(Contrary(), random_state=0).fit(X, y).score(X, y) == 0


def test_a_row_of_weight_zero_is_never_drawn():
    model = BaggingClassifier(random_state=0).fit(X, y, sample_weight=[0] + [1] * 16)
    assert not model.sample_counts_[:, 0].any() and not model.oob_.covered[0]


def test_a_forest_draws_log2_attributes_at_each_node():
    assert [n_candidates("log2", d) for d in (1, 2, 3, 8, 100)] == [1, 1, 1, 3, 6]
    data = make_waveform(random_state=0)
    for member in RandomForestClassifier(5, random_state=0).fit(data.X, data.y).estimators_:
        distinct_rows = member.tree_.n_tried[0] / 4 + 1  # 4 of 21 attributes, all values distinct
        assert 170 < distinct_rows < 210
        assert len(set(member.tree_.feature)) > 5  # so not 4 for the whole tree


@pytest.mark.parametrize("m", [17, 1001])
def test_a_refit_draws_the_same_samples_whatever_became_of_the_last(m):
    X, y = np.arange(m)[:, None], np.arange(m) % 2
    seeds = np.random.default_rng(5).integers(2**31 - 1, size=3)
    drawn = [np.sort(np.random.default_rng([seed, 1]).integers(m, size=m)) for seed in seeds]
    for _ in range(2):
        model = BaggingClassifier(DecisionStump(), 3, random_state=5).fit(X, y)
        assert np.array_equal(model.estimators_samples_, drawn)
        model.sample_counts_[:] = 0
