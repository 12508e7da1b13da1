"""Stacking, against scikit-learn's on the same folds."""

import numpy as np
import pytest
from sklearn import ensemble, linear_model
from sklearn.model_selection import GridSearchCV

from ensemble_lib import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    GaussianNB,
    LinearRegression,
    LinearSVC,
    LogisticRegression,
    StackingClassifier,
    StackingRegressor,
)
from ensemble_lib.base.folds import folds
from ensemble_lib.datasets import load_watermelon, make_friedman, make_waveform

WAVES, NEW = make_waveform(90, random_state=0), make_waveform(200, random_state=1)
MEMBERS = [("bayes", GaussianNB()), ("tree", DecisionTreeClassifier())]


def test_the_classifier_stacks_as_scikit_learn_does():
    meta, splits = LogisticRegression(), folds(WAVES.y, 5, True, 0)
    ours = StackingClassifier(MEMBERS, meta).fit(WAVES.X, WAVES.y)
    theirs = ensemble.StackingClassifier(MEMBERS, meta, cv=splits).fit(WAVES.X, WAVES.y)
    assert ours.predict_proba(NEW.X) == pytest.approx(theirs.predict_proba(NEW.X))


def test_the_regressor_stacks_as_scikit_learn_does_with_weighted_rows():
    data, weights = make_friedman(60, random_state=0), 1 + np.arange(60) % 3
    members = [("line", LinearRegression()), ("tree", DecisionTreeRegressor(3))]
    splits = folds(data.y, 5, False, 0)
    theirs = ensemble.StackingRegressor(members, linear_model.LinearRegression(), cv=splits)
    expected = theirs.fit(data.X, data.y, sample_weight=weights).predict(data.X)
    ours = StackingRegressor(members).fit(data.X, data.y, weights)
    assert ours.predict(data.X) == pytest.approx(expected)


def test_the_default_meta_learner_takes_the_largest_response():
    model = StackingClassifier(MEMBERS).fit(WAVES.X, WAVES.y)
    Z, new = model.meta_features_, model.member_outputs(NEW.X)
    line = linear_model.LinearRegression()
    responses = [line.fit(Z[:, c::3], WAVES.y == c).predict(new[:, c::3]) for c in range(3)]
    assert (model.predict(NEW.X) == np.argmax(responses, axis=0)).all()


def test_only_in_sample_does_a_memoriser_of_noise_get_the_weight():
    rng = np.random.default_rng(0)
    X, y = rng.random((300, 2)), rng.integers(2, size=300)
    leaky, sound = (StackingClassifier(MEMBERS, out_of_fold=way).fit(X, y) for way in (False, True))
    assert leaky.final_estimator_.coef_[1] == pytest.approx([0, 1], abs=1e-9)
    assert abs(sound.final_estimator_.coef_[1, 1]) < 0.2


@pytest.mark.parametrize("y", [list("aaaaab"), list("aaabbc")])
def test_a_class_may_be_missing_from_a_fold(y):
    model = StackingClassifier([*MEMBERS, LinearSVC()], cv=3).fit(np.arange(6), y)
    assert model.meta_features_[-1, len(set(y)) - 1 :: len(set(y))].tolist() == [0, 0, 0]
    assert model.predict_proba(np.arange(6)).sum(axis=1) == pytest.approx(1)


def test_trees_bring_text_columns_into_a_stack():
    melons = load_watermelon("all", "zh")
    trees = [DecisionTreeClassifier(max_depth=1), DecisionTreeClassifier()]
    assert (
        StackingClassifier(trees, out_of_fold=False)
        .fit(melons.X, melons.y)
        .score(melons.X, melons.y)
        == 1
    )


def test_a_grid_search_reaches_both_levels():
    model = StackingClassifier(MEMBERS[1:], LogisticRegression(), cv=2)
    grid = {"tree__max_depth": [0, 3], "final_estimator__C": [7]}
    best = GridSearchCV(model, grid, cv=2).fit(WAVES.X, WAVES.y).best_estimator_
    assert (best.named_estimators_["tree"].max_depth, best.final_estimator_.C) == (3, 7)
