import runpy
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier as TheirTree

from ensemble_lib.base.folds import folds
from ensemble_lib.datasets import Dataset, load_shipped, load_watermelon, make_friedman
from ensemble_lib.datasets.published import train_and_test
from ensemble_lib.display import compare
from ensemble_lib.display.progress import progress
from ensemble_lib.theory.comparison import guess_task, sample_rows
from ensemble_lib.theory.reproduction import Rerun, best_first, error_of, fit_as_published


def quick(data, *task, **options):
    return compare(data, *task, **{"n_estimators": 8, "cv": 3} | options)


def test_classes_with_text_columns_and_empty_cells():
    errors = quick(load_shipped("house_votes")).result.errors
    assert errors.pop("Commonest class").mean() == pytest.approx(168 / 435)
    assert list(errors) == [
        "Pruned tree",
        "AdaBoost",
        "Gradient boosting",
        "Bagging",
        "Random forest",
    ]
    assert all(one.mean() < 0.09 for one in errors.values())


def test_a_quantity_gets_gradient_boosting_and_is_scored_as_scikit_learn_scores_it():
    data = make_friedman(90, random_state=0)
    report = quick(data)
    cv, scoring = folds(data.y, 3, False, 0), "neg_mean_squared_error"
    expected = -cross_val_score(DummyRegressor(), data.X, data.y, cv=cv, scoring=scoring)
    assert report.result.errors["Mean"] == pytest.approx(expected)
    assert "Gradient boosting" in report.result.errors and "left out" in repr(report)


def test_no_method_sees_the_held_out_rows():
    rng = np.random.default_rng(0)
    noise = Dataset(rng.random((300, 3)), rng.integers(2, size=300), ["a", "b", "c"])
    assert all(one.mean() > 0.4 for one in quick(noise).result.errors.values())


@pytest.mark.parametrize(
    ("y", "task"),
    [
        (["a", "b", "c"], "classification"),
        ([0.5, 1.5, 0.5], "classification"),
        ([1, 2, 7] * 2, "classification"),
        ([1, 2, 7], "regression"),
        ([0.5, 1.5, 2.5] * 9, "regression"),
        ([*range(11)] * 9, "regression"),
    ],
)
def test_the_guess(y, task):
    assert guess_task(np.array(y)) == task


def test_the_guess_is_stated_and_can_be_overridden():
    data = Dataset(np.arange(30.0), np.arange(30) // 10, ["x"], "grade", ("Read by hand.",))
    assert "Read by hand.\nThe target 'grade' is taken as 3 classes. That is a guess" in repr(
        quick(data)
    )
    assert "Mean" in quick(data, "regression").result.errors


def test_rare_classes_names_and_long_tables_get_notes_and_no_warning(recwarn):
    X = np.array([[f"n{j}", j % 7] for j in range(40)], dtype=object)
    data = Dataset(X, np.array(["usual"] * 39 + ["odd"]), ["who", "x"])
    assert "'odd' (1)" in repr(quick(data)) and "passed over 'who'" in repr(quick(data))
    assert "A random 20 of the 40" in repr(quick(replace(data, y=X[:, 1] % 2), max_rows=20))
    assert not recwarn


def test_a_sample_of_a_long_table_keeps_every_class():
    y = np.zeros(100_000, dtype=int)
    y[[7, 500, 40_000, 40_001, 99_999]], y[:3], y[50_000:80_000] = 1, 2, 3
    rows = sample_rows(y, 1000, 5, random_state=0)
    assert len(set(rows)) == 1000
    assert np.bincount(y[rows])[1:].tolist() == [5, 3, pytest.approx(300, abs=45)]
    assert "taken as 4 classes" in repr(quick(Dataset(np.arange(len(y)), y, ["x"]), max_rows=60))


@pytest.mark.parametrize(
    ("n_columns", "n_classes", "size"), [(2, 2, "5,000"), (2, 50, "1,800"), (150, 2, "600")]
)
def test_many_classes_or_columns_get_a_smaller_sample(n_columns, n_classes, size):
    y = np.arange(5001) % n_classes
    data = Dataset(np.outer(y, np.ones(n_columns)), y, [str(j) for j in range(n_columns)])
    report = compare(data, "classification", cv=2, models=[TheirTree()])
    assert f"A random {size} of the 5,001 rows are used; see max_rows. That keeps" in repr(report)


@pytest.mark.parametrize("names", [["a"], ["a", "b", "c"]])
def test_a_wrong_number_of_names_is_refused_before_any_fitting(names, monkeypatch):
    monkeypatch.setattr("ensemble_lib.ensembles.rows.Rows.fit", None)
    with pytest.raises(ValueError, match=f"2 columns and {len(names)} column names"):
        quick(replace(load_watermelon(), feature_names=names))


def test_a_method_that_cannot_be_fitted_is_left_out_with_its_reason():
    report = quick(Dataset(np.ones(12), np.arange(12) % 2, ["x"]))
    assert "AdaBoost" not in report.result.errors
    assert "AdaBoost is left out. No learner beats chance" in repr(report)


def test_refusals():
    melons = load_watermelon("all")
    for cause, arguments in {
        "takes a Dataset": ["file.csv"],
        "task must be": [melons, "classes"],
        "1 different value in": [replace(melons, y=np.ones(17))],
        "17 different values": [replace(melons, y=np.arange(17).astype(str))],
        "needs numbers": [replace(melons, y=melons.X[:, 0]), "regression"],
    }.items():
        with pytest.raises(ValueError, match=cause):
            quick(*arguments)


def test_names_show_as_typed_and_no_figure_stays_open():
    before = plt.get_fignums()
    report = quick(replace(load_watermelon(), target_name="<b>$a_$</b>好瓜"))
    assert "<b>" not in report._repr_html_() and "&lt;b&gt;" in report._repr_html_()
    assert "$a_$" in report.picture("svg").decode() and plt.get_fignums() == before


def test_a_progress_bar_shows_in_a_terminal_and_never_in_the_build(monkeypatch, capsys):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("ENSEMBLE_BOOK_BUILD", "1")
    assert list(progress([1, 2])) == [1, 2] and not capsys.readouterr().err
    monkeypatch.delenv("ENSEMBLE_BOOK_BUILD")
    assert list(progress([1, 2])) == [1, 2] and "0/2" in capsys.readouterr().err


def test_a_split_parts_the_table_ninety_to_ten():
    train, test = train_and_test("sonar", 3)
    assert (len(train.y), len(test.y)) == (187, 21)
    assert sorted([*train.X.tolist(), *test.X.tolist()]) == sorted(load_shipped("sonar").X.tolist())


def test_one_repeat_on_the_spheres_is_near_the_published_figures():
    errors = [error_of("spheres", method, 0) for method in ("stump", "large tree", "Real AdaBoost")]
    assert errors == pytest.approx([45.8, 24.7, 5.8], abs=2)


def test_the_large_tree_has_the_published_size_and_grows_as_scikit_learns_does():
    train, _ = train_and_test("spheres", 0)
    ours = fit_as_published("large tree", train, classifies=True, seed=0)
    assert len(ours.tree_) == 243
    # In the small nodes of a larger tree splits tie, and the two libraries break ties differently.
    ours.tree_ = best_first(ours.tree_, 40)
    theirs = TheirTree(max_leaf_nodes=40, random_state=0).fit(train.X, train.y)
    assert ours.predict_proba(train.X) == pytest.approx(theirs.predict_proba(train.X))


def test_a_miss_on_either_side_fails_the_reproduction(capsys):
    report = runpy.run_path(Path(__file__).parents[2] / "benchmarks" / "reproduce.py")["report"]
    # Two repeats 2 apart have a standard error of 1, so 15.9 ± 3 is allowed.
    for mean, status in {18.8: 0, 19.0: 1, 13.0: 0, 12.8: 1}.items():
        assert report([Rerun("sonar", "forest", [mean - 1, mean + 1])]) == status
    assert "MISS 3.0" in capsys.readouterr().out
    assert [Rerun("Friedman 1", "bagging", [e - 1, e + 1]).agrees for e in (6.7, 6.8)] == [
        True,
        False,
    ]
