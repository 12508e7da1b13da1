"""What `compare` promises: folds that do not mislead, and verdicts that luck seldom gives."""

from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

import ensemble_lib as lib
from ensemble_lib.base.folds import grouped_folds, time_folds, time_order
from ensemble_lib.datasets import Dataset
from ensemble_lib.display import compare
from ensemble_lib.theory.comparison import standard_error
from ensemble_lib.theory.gaps import fold_variance, margins, row_variance, student_factor

STUMP = {"stump": lib.DecisionTreeClassifier(max_depth=1)}


def table(X, y):
    return Dataset(X, y, [f"x{j}" for j in range(X.shape[1])])


@dataclass
class Nearest:
    """The target of the nearest training row, by one column."""

    column: int

    def fit(self, X, y):
        self.x, self.y = X[:, self.column], y

    def predict(self, X):
        return self.y[abs(X[:, self.column, None] - self.x).argmin(axis=1)]


def called_worse(data, n_methods, **options):
    report = compare(data, models={j: Nearest(j) for j in range(n_methods)}, **options)
    return {name for name, _, verdict in report.differences.rows if verdict == "It is worse."}


@pytest.mark.slow  # it simulates 300 comparisons
@pytest.mark.parametrize(
    ("m", "n_methods", "signal", "options"),
    [
        (40, 5, 0, {"cv": 2}),
        (100, 5, 0, {}),
        (100, 2, 2, {"cv": 3}),
        (100, 5, 2, {"groups": np.arange(100) // 4}),
        (100, 3, 2, {"time": np.arange(100)}),
    ],
)
def test_equally_good_methods_are_seldom_called_worse(m, n_methods, signal, options):
    y, mistakes = np.arange(m) % 2, 0
    for seed in range(60):
        X = np.random.default_rng(seed).normal(signal * y[:, None], size=(m, n_methods))
        worse = called_worse(table(X, y), n_methods, random_state=seed, **options)
        mistakes += bool(worse - {"Commonest class"} if signal else worse)
    assert mistakes <= 0.05 * 60


def test_a_method_that_is_worse_is_found():
    y = np.arange(600) % 2
    for seed in range(10):  # the errors are about 29% by column 0, and 10% by the others
        X = np.random.default_rng(seed).normal(np.outer(y, [1.6, 3, 3, 3]))
        assert called_worse(table(X, y), 4) == {"Commonest class", "0"}


@pytest.mark.parametrize("freedom", [1, 2, 4, 12, 20, 500])
@pytest.mark.parametrize("risk", [0.05, 0.05 / 15, 0.05 / 190])
def test_students_factor_is_scipys(risk, freedom):
    assert student_factor(risk, freedom) == pytest.approx(stats.t.isf(risk / 2, freedom), rel=1e-4)


@pytest.mark.parametrize("k", [2, 5, 10])
def test_two_methods_get_the_corrected_t_interval(k):
    gaps = np.random.default_rng(k).normal(size=(k, 1))
    expected = stats.t.ppf(0.975, k - 1) * np.sqrt((1 / k + 1 / (k - 1)) * gaps.var(ddof=1))
    assert fold_variance(gaps) == pytest.approx(standard_error(gaps) ** 2)
    found = margins(np.array([fold_variance(gaps)]), np.array([1e-9]), k, 1 / (k - 1))
    assert found == pytest.approx([expected], rel=1e-4)


def test_the_variance_by_rows_is_near_mcnemars():
    first, second = np.random.default_rng(0).random((2, 500)) < 0.3
    assert row_variance(np.mean, first, second) == pytest.approx(
        np.sum(first != second) / 500**2, rel=0.45
    )  # twice the standard error of a variance from 40 draws


@pytest.mark.parametrize("seed", range(20))
def test_every_fold_gets_a_group_with_the_rare_class(seed):
    rng = np.random.default_rng(seed)
    groups = np.arange(50).repeat(rng.integers(2, 60, 50) if seed % 2 else 20)
    y = (groups % 10 == 0) & (rng.random(len(groups)) < (1 if seed < 10 else 0.3))
    y[np.unique(groups, return_index=True)[1][::10]] = True
    for kept, held in grouped_folds(groups, 5, seed, y):
        assert len(set(groups[held][y[held]])) == 1 and not set(groups[kept]) & set(groups[held])
        assert len(held) == pytest.approx(len(y) / 5, rel=0.15)


@pytest.mark.parametrize("positive", [(0, 1, 2, 9, 10), (3, 30), (2, 12, 45)])
@pytest.mark.parametrize("option", ["groups", "time"])
def test_the_commonest_class_scores_a_half_whichever_folds_have_the_rare_one(option, positive):
    key = np.arange(50).repeat(20)
    y = np.isin(key, positive) | ((key == 49) & (option == "time"))
    X = np.random.default_rng(0).normal(y[:, None])
    report = compare(table(X, y), models=STUMP, metric="balanced_error", **{option: key})
    assert report.result.scores["Commonest class"].tolist() == [0.5] * 5
    assert ("have no row of these classes: True" in repr(report)) == (
        option == "time" or len(positive) < 5
    )
    if option == "groups":  # the folds that have a class have equally many rows of it
        pooled = balanced_accuracy_score(report.result.truth, report.result.given["stump"])
        assert report.result.scores["stump"].mean() == pytest.approx(1 - pooled, abs=1e-3)


@pytest.mark.parametrize(
    "written",
    [
        lambda t: f"{t.year}/{t.month}/{t.day}",
        lambda t: f"{t.year}.{t.month}",
        lambda t: f"{t.year}年{t.month}月{t.day}日",
        lambda t: f" {t.year}-{t.month}-{t.day} {t.hour}:{t.minute}",
        lambda t: f"{t:%Y%m%d}",
        lambda t: f"2024-01-01 00:00:00.{t.month * 5:02}".rstrip("0"),
        lambda t: datetime(2024, 1, 1, 12, tzinfo=timezone(-timedelta(hours=t.month))).isoformat(),
        np.datetime64,
    ],
)
def test_dates_are_put_in_the_order_of_time(written):
    months = np.random.default_rng(0).permutation(12)
    times = [written(datetime(2024, 1 + j, 12 - j, j, j)) for j in months]
    assert time_order(times).tolist() == months.tolist()
    assert all(months[kept].max() < months[held].min() for kept, held in time_folds(times, 5))
    data, tree = table(months[:, None], months + 0.5), [lib.DecisionTreeRegressor()]
    assert repr(compare(data, time=times, models=tree)) == repr(
        compare(data, time=months, models=tree)
    )


@pytest.mark.parametrize(("option", "n_folds"), [("groups", 3), ("time", 2)])
def test_few_groups_or_times_give_fewer_folds(option, n_folds):
    y = np.arange(30) % 2
    report = compare(table(y[:, None], y), models=STUMP, **{option: np.arange(30) // 10})
    assert len(report.result.scores["stump"]) == n_folds
    assert f"more than {n_folds} folds" in repr(report)


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("other", [float, str])
def test_a_text_column_with_one_filled_cell_stops_no_method(task, other):
    y = np.arange(30) % 2
    X = np.array([[other(one), np.nan] for one in y], dtype=object)
    X[4, 1] = "once"
    result = compare(table(X, y), task, n_estimators=10, cv=3).result
    assert not result.failures and not result.passed_over
    assert result.errors["Bagging"].max() < 0.01


def test_when_nothing_can_be_fitted_the_reason_is_given(monkeypatch):
    def refuse(*_, **__):
        raise ValueError("Too ripe.")

    data = table(np.ones((20, 1)), np.arange(20) % 2)
    monkeypatch.setattr(Nearest, "fit", refuse)
    assert "Nearest is left out. Too ripe." in compare(data, models=[Nearest(0)])._repr_html_()
    monkeypatch.setattr("ensemble_lib.ensembles.rows.Rows.fit", refuse)
    with pytest.raises(ValueError, match=r"^No method could be fitted. Too ripe.$"):
        compare(data)
