"""Metrics, folds, paired differences and explanations, against scikit-learn and brute force."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from sklearn import inspection, linear_model, metrics, model_selection, tree

import ensemble_lib as lib
from ensemble_lib.base.folds import folds, grouped_folds, time_folds
from ensemble_lib.datasets import Dataset, load_table, load_watermelon, make_friedman, make_waveform
from ensemble_lib.display import compare
from ensemble_lib.theory import metrics as ours
from ensemble_lib.theory.explaining import impurity_importance, partial_dependence, shapley_values
from ensemble_lib.theory.selection import greedy_order

WAVES, VALUES = make_waveform(150, random_state=0), make_friedman(120, random_state=0)
TWO = replace(WAVES, y=np.where(WAVES.y == 0, "a rare one", "usual"))
LINE = linear_model.LogisticRegression(C=0.05)


@pytest.mark.parametrize("seed", range(20))
def test_the_metrics_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    y, said, P = np.arange(40) % 3, rng.integers(3, size=40), rng.dirichlet([1, 1, 1], 40)
    scores = P[:, 1].round(1)
    assert (ours.confusion_matrix(y, said) == metrics.confusion_matrix(y, said)).all()
    assert ours.recalls(y, said) == pytest.approx(metrics.recall_score(y, said, average=None))
    assert ours.auc(y == 1, scores) == pytest.approx(metrics.roc_auc_score(y == 1, scores))
    assert ours.log_loss(y, P) == pytest.approx(metrics.log_loss(y, P))


@pytest.mark.parametrize(
    ("data", "metric", "scoring", "convert"),
    [
        (WAVES, "error", "accuracy", lambda s: 1 - s),
        (WAVES, "balanced error", "balanced_accuracy", lambda s: 1 - s),
        (WAVES, "AUC", "roc_auc_ovr", abs),
        (WAVES, "log_loss", "neg_log_loss", abs),
        (WAVES, "F1", "f1_macro", abs),
        (TWO, "auc", "roc_auc", abs),
        (TWO, "f1", metrics.make_scorer(metrics.f1_score, pos_label="a rare one"), abs),
        (VALUES, "squared_error", "neg_mean_squared_error", abs),
        (VALUES, "absolute error", "neg_mean_absolute_error", abs),
    ],
)
def test_compare_scores_ones_own_model_as_scikit_learn_does(data, metric, scoring, convert):
    model = linear_model.Ridge() if data is VALUES else LINE
    report = compare(data, metric=metric, models={"<b>mine</b>": model})
    dealt = folds(data.y, 5, data is not VALUES, 0)
    expected = model_selection.cross_val_score(model, data.X, data.y, cv=dealt, scoring=scoring)
    assert report.result.scores["<b>mine</b>"] == pytest.approx(convert(expected))
    assert report.result.best == "<b>mine</b>" and "<b>" not in report._repr_html_()


def test_with_a_rare_class_always_no_cannot_win():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1000, 3))
    y = np.where(X[:, 0] + rng.normal(0, 0.6, 1000) > 2.2, "yes", "no")
    report = compare(Dataset(X, y, list("abc")), n_estimators=15)
    result = report.result
    assert result.metric == "balanced_error" and result.best != "Commonest class"
    assert result.scores["Commonest class"].tolist() == [0.5] * 5
    assert result.recalls["Commonest class"] == {"no": 1, "yes": 0}
    assert result.errors["Commonest class"].mean() == pytest.approx(np.mean(y == "yes"))
    assert "Recall" in repr(report) and "Recall" not in repr(compare(WAVES, models=[LINE]))


@pytest.mark.parametrize(
    ("metric", "arguments", "cause"),
    [
        *(
            (metric, arguments, cause)
            for metric in (ours.f1, ours.balanced_error, ours.recalls, ours.confusion_matrix)
            for arguments, cause in [
                (([0, 1, 1, 0], [0.1, 0.9, 0.8, 0.2]), "said must hold classes.* 0.1"),
                (([0.1, 0.9], [0, 1]), "y must hold classes"),
                (([0, 1], [[1, 0], [0, 1]]), "list of class codes"),
                (([0, 1], [1]), "lengths"),
            ]
        ),
        (ours.f1, ([0, 1], [0, 1], -1), "positive must be"),
        (ours.auc, ([0, 0.9, 1], [0, 1, 1]), "y must hold classes"),
        (ours.auc, ([0, 1], [[0.9, 0.1], [0.2, 0.8]]), "one finite number for each row"),
        (ours.log_loss, ([0.2, 0.9], np.eye(2)), "y must hold classes"),
        (ours.log_loss, ([0, 1], [[2, -1], [-1, 2]]), "from 0 to 1"),
        (ours.log_loss, ([0, 1], [[1, 1], [0.5, 1]]), "sum to 1"),
        (ours.log_loss, ([0, 1], [0, 1]), "a column for each class"),
    ],
)
def test_a_metric_refuses_the_wrong_kind_of_prediction(metric, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        metric(*arguments)


def test_the_report_says_when_it_cannot_tell():
    report = compare(WAVES, models=[LINE, LINE, lib.LogisticRegression(0.05)])
    said = {name: conclusion for name, _, conclusion in report.differences.rows}
    assert said.pop("Commonest class") == "It is worse."
    assert list(said.values()) == ["These folds cannot tell them apart."] * 2


def test_groups_stay_whole_and_time_runs_forward():
    groups = np.random.default_rng(0).integers(30, size=200)
    dealt = grouped_folds(groups, 4, 0)
    assert sorted(np.concatenate([held for _, held in dealt])) == list(range(200))
    assert all(not set(groups[kept]) & set(groups[held]) and len(held) > 45 for kept, held in dealt)
    assert all(groups[kept].max() < groups[held].min() for kept, held in time_folds(groups, 4))
    expected = model_selection.TimeSeriesSplit(3).split(np.arange(20))
    assert str(time_folds(np.arange(20), 3)) == str(list(expected))


def test_columns_that_the_reader_sets_aside_can_order_or_group_the_folds(tmp_path):
    rng = np.random.default_rng(0)
    people = np.c_[rng.random(60), rng.integers(2, size=60)].repeat(3, axis=0)
    lines = [
        f"2024/{i // 20 + 4}/{i % 20 + 1},P{i // 3},{x},{int(y)}" for i, (x, y) in enumerate(people)
    ]
    (tmp_path / "t.csv").write_text("\n".join(["day,person,x,ill", *lines]))
    data, nearest = load_table(tmp_path / "t.csv"), {"nn": lib.KNeighborsClassifier(1)}
    leaky = compare(data.select("x"), models=nearest).result.errors["nn"].mean()
    grouped = compare(data, models=nearest, groups="person").result.errors["nn"].mean()
    assert leaky < 0.15 < 0.35 < grouped
    by_name, by_place = (compare(data, time=key, n_estimators=3) for key in ("day", range(180)))
    assert repr(by_name) == repr(by_place)


@pytest.mark.parametrize(
    ("data", "options", "reason"),
    [
        (VALUES, {"metric": "auc"}, "'squared_error', 'absolute_error'"),
        (WAVES, {"metric": "speed"}, "must be one of"),
        (WAVES, {"metric": "log_loss", "models": [lib.LinearSVC()]}, "no predict_proba"),
        (WAVES, {"models": [lib.LinearRegression()]}, "must be classifiers"),
        (WAVES, {"models": LINE}, "list of models"),
        (WAVES, {"metric": "auc", "groups": WAVES.y, "cv": 3}, "every class in every"),
        (WAVES, {"groups": [1, 2]}, "lengths must agree"),
        (WAVES, {"groups": WAVES.y, "cv": 5}, "only 3 groups"),
        (WAVES, {"groups": WAVES.y, "metric": "log_loss"}, "its training rows lack"),
        (replace(WAVES, y=np.arange(150) < 9), {"time": range(150)}, "Every held-out row"),
        (WAVES, {"time": [f"{1 + j % 12}/1/2024" for j in range(150)]}, "'1/1/2024' cannot be"),
        (WAVES, {"groups": "nobody"}, "no column 'nobody'"),
        (WAVES, {"groups": WAVES.y, "time": WAVES.y}, "not both"),
        (load_watermelon("all"), {"time": "color"}, "order of time"),
    ],
)
def test_what_cannot_work_is_refused_before_any_fitting(data, options, reason, monkeypatch):
    monkeypatch.setattr("ensemble_lib.ensembles.rows.Rows.fit", None)
    with pytest.raises(ValueError, match=reason):
        compare(data, **options)


def test_partial_dependence_and_impurity_importance_are_scikit_learns():
    model = tree.DecisionTreeRegressor(max_depth=5, random_state=0).fit(VALUES.X, VALUES.y)
    theirs = inspection.partial_dependence(model, VALUES.X, [3], method="brute")
    got = partial_dependence(model.predict, VALUES.X, 3, theirs["grid_values"][0])
    assert got == pytest.approx(theirs["average"][0])
    pair = lib.DecisionTreeClassifier("gini", 2), tree.DecisionTreeClassifier(max_depth=2)
    mine, other = (one.fit(WAVES.X, WAVES.y) for one in pair)
    assert impurity_importance(mine) == pytest.approx(other.feature_importances_)


def test_shapley_values_are_the_mean_gain_over_all_orders():
    X, x = VALUES.X[:20, :4], VALUES.X[50, :4]
    predict = lib.DecisionTreeRegressor().fit(VALUES.X[:, :4], VALUES.y).predict
    gains = np.zeros(4)
    for order in permutations(range(4)):
        rows = X.copy()
        for j in order:
            before = predict(rows).mean()
            rows[:, j] = x[j]
            gains[j] += (predict(rows).mean() - before) / 24
    assert shapley_values(predict, x, X) == pytest.approx(gains)


def test_the_greedy_order_takes_the_member_that_helps_and_not_the_second_best():
    assert greedy_order([[1.1, 1.1], [1, 1], [-1.2, -1.2]], [0, 0]).tolist() == [1, 2, 0]
