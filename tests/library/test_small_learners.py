"""The linear learners and naive Bayes, against scikit-learn's on standardised columns."""

import numpy as np
import pytest
from sklearn import linear_model, naive_bayes, svm
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.preprocessing import scale

from ensemble_lib import GaussianNB, LinearRegression, LinearSVC, LogisticRegression
from ensemble_lib.datasets import load_watermelon, make_friedman

CLASSIFIERS = [LogisticRegression, LinearSVC, GaussianNB]
every_classifier = pytest.mark.parametrize("learner", CLASSIFIERS)
every_table = pytest.mark.parametrize("load", [load_breast_cancer, load_wine])


def scores(model, X):
    return model.decision_function(X) if isinstance(model, LinearSVC) else model.predict_proba(X)


def test_linear_regression_is_weighted_least_squares():
    data, weights = make_friedman(60, random_state=0), np.arange(60) % 4
    ours = LinearRegression().fit(data.X, data.y, weights)
    theirs = linear_model.LinearRegression().fit(data.X, data.y, weights)
    assert ours.coef_ == pytest.approx(theirs.coef_)
    assert ours.intercept_ == pytest.approx(theirs.intercept_)


def test_repeated_columns_share_a_coefficient_and_a_constant_one_gets_none():
    x = np.arange(7.0)
    line = LinearRegression().fit(np.column_stack([x, x, np.full(7, 0.1)]), 4 * x + 1)
    assert [*line.coef_, line.intercept_] == pytest.approx([2, 2, 0, 1])


@every_table
@pytest.mark.parametrize("C", [0.1, 10])
def test_logistic_regression_finds_scikit_learns_optimum(load, C):
    X, y = load(return_X_y=True)
    theirs = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10)
    expected = theirs.fit(scale(X), y).predict_proba(scale(X))
    assert LogisticRegression(C).fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-5)


@every_table
def test_the_svm_finds_scikit_learns_optimum(load):
    X, y = load(return_X_y=True)
    theirs = svm.LinearSVC(intercept_scaling=300, tol=1e-12, dual=False)  # all but unpenalised
    expected = theirs.fit(scale(X), y).decision_function(scale(X))
    assert LinearSVC().fit(X, y).decision_function(X) == pytest.approx(expected, abs=0.01)


@every_table
def test_naive_bayes_gives_scikit_learns_probabilities(load):
    X, y = load(return_X_y=True)
    expected = naive_bayes.GaussianNB().fit(scale(X), y).predict_proba(scale(X))
    assert GaussianNB().fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-9)


@every_classifier
def test_units_and_constant_columns_change_nothing(learner):
    melons = load_watermelon()
    other = np.column_stack([melons.X * [1e9, 1e-9] + [1e12, 0], np.full(17, 0.1)])
    model = learner().fit(other, melons.y)
    other[:, 2] = 50
    expected = scores(learner().fit(melons.X, melons.y), melons.X)
    assert scores(model, other) == pytest.approx(expected, abs=1e-6)


@every_classifier
def test_whole_weights_equal_repeated_rows(learner):
    X, y = load_wine(return_X_y=True)
    counts = np.random.default_rng(0).integers(4, size=len(y))
    repeated = learner().fit(X.repeat(counts, axis=0), y.repeat(counts))
    assert scores(learner().fit(X, y, counts), X) == pytest.approx(scores(repeated, X), abs=1e-5)


@every_classifier
def test_a_class_of_no_weight_is_never_predicted(learner):
    X, y = load_wine(return_X_y=True)
    assert set(learner().fit(X, y, y != 1).predict(X[y != 1])) == {0, 2}


@every_classifier
@pytest.mark.parametrize("names", [["a", "b"], ["b", "a"]])
def test_a_dead_heat_goes_to_the_class_first_seen(learner, names):
    corners = [[0, 0], [1, 1], [0, 1], [1, 0]]
    assert set(learner().fit(corners, np.repeat(names, 2)).predict(corners)) == {names[0]}


@pytest.mark.parametrize("learner", [LogisticRegression, LinearSVC])
def test_separable_rows_with_no_penalty_are_separated(learner):
    X, y = load_wine(return_X_y=True)
    assert learner(C=np.inf).fit(X, y).score(X, y) == 1
    with pytest.raises(ValueError, match="C must be a number above 0"):
        learner(C=0).fit(X, y)


@pytest.mark.parametrize("learner", [*CLASSIFIERS, LinearRegression])
def test_text_empty_cells_and_an_early_predict_are_explained(learner):
    with pytest.raises(ValueError, match="text column"):
        learner().fit([["a"], ["b"]], [0, 1])
    with pytest.raises(ValueError, match="empty cell"):
        learner().fit([[1], [2]], [0, 1]).predict([[np.nan]])
    with pytest.raises(ValueError, match="not fitted"):
        learner().predict([[1]])
