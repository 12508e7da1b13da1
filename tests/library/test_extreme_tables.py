"""Every estimator, on tables in awkward units and types: the ordinary result, or a sentence."""

import re

import numpy as np
import pandas as pd
import pytest
from estimators import ALL, CLASSIFIERS, WEIGHTED, small
from sklearn.linear_model import LogisticRegression as TheirLogisticRegression
from sklearn.metrics import r2_score

from ensemble_lib import DecisionTreeClassifier, KNeighborsClassifier, LogisticRegression
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import Dataset
from ensemble_lib.ensembles.out_of_bag import prune_trees
from ensemble_lib.figures.own_model import boundary_figure
from ensemble_lib.theory.importance import oob_importance, permutation_importance

rng = np.random.default_rng(0)
X, NEW = rng.integers(0, 1000, (2, 60, 2)).astype(float)
VALUES = X @ [1, 2] + rng.integers(0, 300, 60)
LABELS, WEIGHTS = 1 * (np.median(VALUES) < VALUES), rng.integers(1, 4, 60)
REGRESSORS = [name for name in ALL if name not in CLASSIFIERS]
ANY_TABLE = [name for name in ALL if small(name).takes_any_table]
# Powers of two, near 1e-170 and 1e297, so that the scaled table holds exactly the same digits.
UNITS = [2.0**-565, 2.0**987]


def target(name):
    return LABELS if name in CLASSIFIERS else VALUES


def said(model, rows):
    return getattr(model, "predict_proba", model.predict)(rows)


@pytest.mark.parametrize("name", ALL)
def test_the_units_and_offsets_of_x_make_no_difference(name):
    expected = said(small(name).fit(X, target(name)), NEW)
    for change in [lambda x: x * UNITS[0], lambda x: x * UNITS[1], lambda x: x + 1.7e15]:
        model = small(name).fit(change(X), target(name))
        assert said(model, change(NEW)) == pytest.approx(expected, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("name", REGRESSORS)
@pytest.mark.parametrize("unit", UNITS)
def test_the_units_of_y_make_no_difference(name, unit):
    if name in (
        "PrunedTreeRegressor",
        "NewtonBoostingRegressor",
    ):  # their penalties are squared errors
        with pytest.raises(InputError, match="cannot hold squared errors"):
            small(name).fit(X, VALUES * unit)
        return
    plain, model = (small(name).fit(X, y) for y in (VALUES, VALUES * unit))
    assert model.predict(NEW) / unit == pytest.approx(plain.predict(NEW))
    assert model.score(NEW, VALUES * unit) == pytest.approx(r2_score(VALUES, plain.predict(NEW)))


def test_second_order_boosting_fits_a_target_in_small_units():
    units = (1, 2.0**-20, 2.0**-40)
    plain, tiny, tinier = (small("NewtonBoostingRegressor").fit(X, VALUES * u) for u in units)
    assert tinier.predict(NEW) * 2**40 == pytest.approx(tiny.predict(NEW) * 2**20)
    assert tinier.score(X, VALUES * units[2]) == pytest.approx(plain.score(X, VALUES), abs=1e-3)


@pytest.mark.parametrize("name", REGRESSORS)
def test_an_offset_of_y_costs_little_more_than_its_own_rounding(name):
    offset = 2.0**40
    plain, model = (small(name).fit(X, y) for y in (VALUES, VALUES + offset))
    assert model.predict(X) - offset == pytest.approx(plain.predict(X), abs=10 * np.spacing(offset))


@pytest.mark.parametrize("unit", UNITS)
def test_squared_errors_that_no_float_holds_are_refused(unit):
    bag = small("BaggingRegressor").fit(X, VALUES * unit)
    vote = small("VotingRegressor", weights="inverse_error")
    for call in [
        lambda: bag.oob_,
        lambda: prune_trees(bag),
        lambda: oob_importance(bag),
        lambda: vote.fit(X, VALUES * unit),
    ]:
        with pytest.raises(InputError, match="cannot hold squared errors"):
            call()


@pytest.mark.parametrize("name", WEIGHTED)
@pytest.mark.parametrize("unit", [2.0**-1070, 2.0**1022])
def test_only_the_ratios_of_weights_count_unless_there_is_a_penalty(name, unit):
    y = target(name)
    if name.startswith(("LogisticRegression", "LinearSVC", "Calibrated", "Newton")):
        with pytest.raises(InputError, match="counts against this learner's penalty"):
            small(name).fit(X, y, WEIGHTS * unit)
        return
    plain, model = (small(name).fit(X, y, w) for w in (WEIGHTS, WEIGHTS * unit))
    assert said(model, NEW) == pytest.approx(said(plain, NEW), rel=1e-6, abs=1e-9)
    assert model.score(NEW, y, WEIGHTS * unit) == pytest.approx(plain.score(NEW, y, WEIGHTS))


def test_under_slight_weights_logistic_regression_gives_the_classes_shares():
    y = np.arange(60) < 12
    model = LogisticRegression().fit(X, y, np.full(60, 1e-19))
    assert model.predict_proba(NEW)[:, 1] == pytest.approx(np.full(60, 0.2))


@pytest.mark.parametrize("name", ALL)
def test_a_far_row_or_a_huge_table_gets_finite_answers_or_a_sentence(name):
    """Only a model that does sums with X may refuse X, and only a regressor may refuse y."""
    y, sums_x, sums_y = target(name), name not in ANY_TABLE, name in REGRESSORS
    for table, values, rows, may_refuse in [
        (X, y, [[1e300, -1e300]], sums_x),
        (X, y, [[-1.7e308, 1.7e308]], sums_x),
        (X, y, [[1e-320, 0]], False),
        ((X - 500) * 3e305, y, NEW, sums_x),
        (X * 1e-320, y, NEW * 1e-320, sums_x),
        (X, y * 5e304, NEW, sums_y),
        (X * 1e-170, y * 1e290, NEW * 1e-170, sums_y),
    ]:
        try:
            assert np.isfinite(said(small(name).fit(table, values), rows)).all()
        except InputError as refusal:
            assert may_refuse and re.search("too far|too large|cannot hold", str(refusal))


def test_the_nearest_row_is_found_beside_a_huge_one():
    model = KNeighborsClassifier(1).fit([1e300, 1e-200, 4e-200, 1], [0, 1, 2, 3])
    assert model.predict([2e-200, 3e-200, 0.9, 9e299]).tolist() == [1, 2, 3, 0]


@pytest.mark.parametrize("name", ["MLPClassifier", "LogisticRegression", "LinearSVC", "GaussianNB"])
def test_microsecond_timestamps_can_be_learnt(name):
    i = np.arange(1000)
    assert small(name).fit(1.7e15 + i, i >= 500).score(1.7e15 + i, i >= 500) == 1


CLOSE = 2**60 + np.arange(60)
DAYS = pd.Series(pd.date_range("2020-01-01", periods=60)).where(np.arange(60) != 3)


@pytest.mark.parametrize("name", ALL)
def test_what_floats_would_lose_is_refused(name):
    y = target(name)
    mixed = pd.DataFrame({"close": CLOSE, "other": X[:, 0]})
    for table in [CLOSE, CLOSE.tolist(), mixed, [[int(n), 0.5] for n in CLOSE], pd.Series(CLOSE)]:
        with pytest.raises(InputError, match="too close for floats"):
            small(name).fit(table, y)
    with pytest.raises(InputError, match="too large for a float"):
        small(name).fit([10**400, *range(59)], y)
    for empty in [DAYS, DAYS.to_numpy(), list(DAYS), DAYS - DAYS[0], np.ma.masked_equal(y, y[3])]:
        with pytest.raises(InputError, match="y is empty"):
            small(name).fit(X, empty)
    if name in REGRESSORS:
        for values, cause in [
            (CLOSE, "too close"),
            (DAYS.ffill(), "needs numbers"),
            (["nan"] * 60, "empty"),
        ]:
            with pytest.raises(InputError, match=cause):
                small(name).fit(X, values)


def test_huge_whole_numbers_serve_as_labels_and_as_values_that_stay_distinct():
    labels = [2**63, 2**63 + 1, -1]
    x = [2**60, 2**61, 2**62]
    assert DecisionTreeClassifier().fit(x, labels).predict(x).tolist() == labels


@pytest.mark.parametrize("name", ALL)
def test_a_category_column_is_read_as_text_is(name):
    codes = np.tile([1, 2, 3], 20)
    frame, y = pd.DataFrame({"x": X[:, 0], "kind": pd.Categorical(codes)}), 1 * (codes == 2)
    if name not in ANY_TABLE:
        with pytest.raises(InputError, match="column of categories"):
            small(name).fit(frame, y)
        return
    text = frame.assign(kind=np.array(list("-abc"))[codes])
    expected, model = said(small(name).fit(text, y), text), small(name).fit(frame, y)
    for rows in [frame, frame[["kind", "x"]], frame.astype(float), frame.to_numpy(dtype=float)]:
        assert np.array_equal(said(model, rows), expected)


@pytest.mark.parametrize(
    "column",
    [pd.Series([1, 2, 3], dtype="category"), pd.Categorical([1.5, 2, 3]), pd.cut([1, 2, 3], 3)],
)
def test_one_question_tells_three_categories_apart(column):
    assert small("DecisionStump").fit(column, [0, 1, 0]).predict(column).tolist() == [0, 1, 0]


def test_a_column_that_was_numbers_in_training_stays_numbers():
    tree = DecisionTreeClassifier().fit([1, 2, 3], [0, 0, 1])
    assert tree.predict(pd.Categorical([3, 1])).tolist() == [1, 0]


def test_a_shuffled_dataframe_keeps_its_types():
    class Strict:
        def score(self, X, y):
            return np.mean(X["kind"].cat.codes.to_numpy() == y)

    frame = pd.DataFrame({"x": X[:, 0], "kind": pd.Categorical(LABELS)}, index=CLOSE[::-1])
    unused, used = permutation_importance(Strict(), frame, LABELS, 20, random_state=0)
    assert unused == 0 and used == pytest.approx(0.5, abs=0.05)


@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("model", [DecisionTreeClassifier(), TheirLogisticRegression()], ids=repr)
def test_a_boundary_matches_columns_by_name(model):
    frame, y = pd.DataFrame(X, columns=["a", "b"]), X[:, 0] > 500
    model.fit(frame, y)
    for data in [(Dataset(X[:, ::-1], y, ["b", "a"]),), (frame[["b", "a"]], y)]:
        scene = boundary_figure(model, *data).draw()
        assert scene.readout["Wrong"] == "0 of 60" and scene.panels[0].x.label == "b"
    with pytest.raises(InputError, match="fitted on the columns"):
        boundary_figure(model, Dataset(X, y, ["a", "c"]))
