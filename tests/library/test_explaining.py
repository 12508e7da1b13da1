"""Explanations of models that read named columns or give several numbers, against exact values."""

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn import compose, ensemble, inspection, linear_model, pipeline, preprocessing, tree

import ensemble_lib as lib
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import make_waveform
from ensemble_lib.theory.explaining import impurity_importance, partial_dependence, shapley_values
from ensemble_lib.theory.importance import permutation_importance

HOUSES = pd.DataFrame({"area": [60, 80, 120, 140], "rooms": [1.0, 4, 2, 5]}, index=[7, 7, 2, 0])
PRICE = lib.LinearRegression().fit(HOUSES, 3 * HOUSES["area"])
WAVES = make_waveform(90, random_state=0)
X, y = WAVES.X[:, 9:12], WAVES.y


@pytest.mark.parametrize(
    "x",
    [
        pd.Series({"rooms": 1, "area": 160.5}),
        pd.DataFrame({"rooms": [1], "area": [160.5]}),
        {"rooms": 1, "area": 160.5},
        next(pd.DataFrame({"rooms": [1], "area": [160.5]}).itertuples(index=False)),
        pd.Series([160.5, 1]),
        [160.5, 1],
        np.array([[160.5, 1]]),
    ],
)
def test_a_rows_names_are_matched_and_else_its_order_is_that_of_the_table(x):
    assert shapley_values(PRICE.predict, x, HOUSES) == pytest.approx([3 * 60.5, 0], abs=1e-6)


def test_the_tables_columns_may_be_in_another_order_than_the_fits():
    turned = HOUSES[["rooms", "area"]]
    assert shapley_values(PRICE.predict, HOUSES.iloc[3], turned) == pytest.approx(
        [0, 120], abs=1e-6
    )
    for column in ("area", 1):
        assert partial_dependence(PRICE.predict, turned, column, [0.5, 2]) == pytest.approx(
            [1.5, 6]
        )


def test_a_pipeline_that_picks_its_columns_by_name_is_explained():
    town = ["north", "south", "south", "south"]
    frame = HOUSES.assign(town=town, sold=pd.date_range("2024", periods=4), note=[1, "a", None, 2])
    price, before = 3 * frame["area"] + 40 * (frame["town"] == "north"), frame.copy()
    picked = compose.make_column_transformer(
        ("passthrough", ["area"]), (preprocessing.OneHotEncoder(), ["town"])
    )
    model = pipeline.make_pipeline(picked, linear_model.LinearRegression()).fit(frame, price)
    values = shapley_values(model.predict, frame.iloc[0, ::-1], frame)
    assert values == pytest.approx([-120, 0, 30, 0, 0], abs=1e-6)
    assert partial_dependence(model.predict, frame, "town", town[:2]) == pytest.approx([340, 300])
    falls = permutation_importance(model, frame, price, random_state=0)
    assert list(frame.columns[falls != 0]) == ["area", "town"] and frame.equals(before)


@pytest.mark.parametrize(
    "model",
    [
        lib.DecisionTreeRegressor(),
        xgboost.XGBRegressor(
            n_estimators=1, learning_rate=1, reg_lambda=0, enable_categorical=True, n_jobs=1
        ),
    ],
)
def test_a_column_of_categories_stays_one(model):
    frame = pd.DataFrame({"grade": pd.Categorical([1, 2, 3] * 4), "size": 1.0})
    model.fit(frame, [0, 9, 3] * 4)
    assert shapley_values(model.predict, frame.iloc[1], frame) == pytest.approx([5, 0])
    assert partial_dependence(model.predict, frame, "grade", [3, 2]) == pytest.approx([3, 9])
    with pytest.raises(InputError, match="'grade' of X has the type category"):
        partial_dependence(model.predict, frame, "grade", [4])


def test_probabilities_are_explained_class_by_class():
    model = linear_model.LogisticRegression().fit(X, y)
    each = [shapley_values(lambda X, c=c: model.predict_proba(X)[:, c], X[0], X) for c in range(3)]
    values, P = shapley_values(model.predict_proba, X[0], X), model.predict_proba(X)
    assert values == pytest.approx(np.transpose(each))
    assert values.sum(axis=0) == pytest.approx(P[0] - P.mean(axis=0))
    theirs = inspection.partial_dependence(model, X, [1], grid_resolution=5)
    ours = partial_dependence(model.predict_proba, X, 1, theirs["grid_values"][0])
    assert ours == pytest.approx(theirs["average"].T)


@pytest.mark.parametrize(
    ("predict", "x", "table", "reason"),
    [
        (PRICE.predict, {"area": 1, "floors": 2}, HOUSES, "x has the columns"),
        (PRICE.predict, {"area": 1, "rooms": 2, "price": 3}, HOUSES, "x has the columns"),
        (PRICE.predict, HOUSES.iloc[0, ::-1], HOUSES.to_numpy(), "or give x none"),
        (PRICE.predict, HOUSES.iloc[:2], HOUSES, "one row of 2 cells"),
        (PRICE.predict, [1, 2], HOUSES.iloc[:0], "no rows"),
        (PRICE, [1, 2], HOUSES, "Pass a function"),
        (np.sum, [1, 2], np.eye(2), "an answer for each of 2 rows"),
        (np.sum, np.ones(11), np.eye(11), "at most 10"),
        (lib.DecisionStump().fit(X, y).predict, X[0], X, "predict_proba"),
        (lib.DecisionStump().fit(X, np.where(y, "1", "0")).predict, X[0], X, "predict_proba"),
    ],
)
def test_what_has_no_shapley_values_is_refused_with_its_cause(predict, x, table, reason):
    with pytest.raises(InputError, match=reason):
        shapley_values(predict, x, table)


def test_a_boosted_tree_is_as_important_as_its_vote():
    ours = lib.AdaBoostClassifier(lib.DecisionStump("gini"), 8).fit(X, y == 0)
    theirs = ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=1), n_estimators=8)
    assert impurity_importance(ours) == pytest.approx(theirs.fit(X, y == 0).feature_importances_)
    perfect = lib.AdaBoostClassifier().fit(X, X[:, 1] > 3)
    assert impurity_importance(perfect).tolist() == [0, 1, 0]
    with pytest.raises(InputError, match="not fitted"):
        impurity_importance(lib.RandomForestClassifier())
