"""Awkward shapes of table need a modest amount of memory, and still give the right model."""

import importlib
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from sklearn import linear_model, preprocessing

import ensemble_lib as lib
from ensemble_lib.learners.engine import growth


def peak_mb(fit):
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def test_a_stump_with_many_classes_holds_no_table_of_classes_by_cells():
    rng = np.random.default_rng(0)
    X, y = rng.random((5000, 40)), rng.integers(100, size=5000)
    assert peak_mb(lambda: lib.DecisionStump().fit(X, y)) < 100 * X.nbytes / 1e6 / 4


@pytest.mark.parametrize("kind", [lib.LogisticRegression, lib.LinearSVC])
def test_a_wide_table_needs_no_wide_hessian(kind):
    rng = np.random.default_rng(0)
    X, y = rng.random((40, 6000)), np.arange(40) % 3
    assert peak_mb(lambda: kind().fit(X, y)) < 30


def test_logistic_regression_with_6000_weights_needs_no_hessian_and_finds_the_optimum():
    Z, y = preprocessing.scale(np.random.default_rng(0).random((200, 119))), np.arange(200) % 50
    ours = lib.LogisticRegression()
    assert peak_mb(lambda: ours.fit(Z, y)) < 10
    theirs = linear_model.LogisticRegression(tol=1e-10, max_iter=1000).fit(Z, y)
    assert ours.predict_proba(Z) == pytest.approx(theirs.predict_proba(Z), abs=1e-4)


def test_neighbours_hold_no_table_of_all_distances_even_if_every_row_ties():
    model = lib.KNeighborsRegressor(2).fit(np.ones((5000, 2)), np.arange(5000))
    assert peak_mb(lambda: model.predict(np.zeros((3000, 2)))) < 100  # of 120 for one such table
    assert set(model.predict(np.zeros((20, 2)))) == {0.5}


def test_the_benchmark_has_an_entry_or_a_reason_for_every_public_name(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    benchmark = importlib.import_module("everything")
    assert benchmark.unaccounted() == []
    monkeypatch.delitem(benchmark.FUNCTIONS, "theory.metrics.auc")
    assert benchmark.unaccounted() == ["theory.metrics.auc"]


@pytest.mark.parametrize("n_classes", [2, 3])
def test_logistic_regression_on_a_wide_table_agrees_with_scikit_learn(n_classes):
    X, y = np.random.default_rng(0).random((30, 200)), np.arange(30) % n_classes
    Z = preprocessing.scale(X)
    theirs = linear_model.LogisticRegression(tol=1e-10, max_iter=1000).fit(Z, y)
    assert lib.LogisticRegression().fit(Z, y).coef_ == pytest.approx(theirs.coef_, abs=1e-5)


def test_branches_that_no_row_took_get_no_nodes_and_change_no_answer(monkeypatch):
    rng = np.random.default_rng(0)
    X, new = rng.integers(60, size=(2, 400, 3)).astype(str).astype(object) + "th"
    X[rng.random(X.shape) < 0.05], new[rng.random(X.shape) < 0.05] = None, None
    y = rng.integers(3, size=400)
    lean = lib.RandomForestClassifier(5, random_state=0).fit(X, y)
    monkeypatch.setattr(growth, "FEW", 255)
    full = lib.RandomForestClassifier(5, random_state=0).fit(X, y)
    for ours, theirs in zip(lean.estimators_, full.estimators_, strict=True):
        assert len(ours.tree_) == np.count_nonzero(theirs.tree_.weight) < len(theirs.tree_) / 5
        assert (ours.predict_proba(new) == theirs.predict_proba(new)).all()
    assert (lean.predict(new) == full.predict(new)).all()
