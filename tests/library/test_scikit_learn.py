"""Every estimator inside scikit-learn's tools, and scikit-learn's estimators inside ours."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import pytest
from estimators import ALL, CLASSIFIERS, DRAW_ROWS, small
from sklearn import datasets, svm, tree
from sklearn.base import clone
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, DecisionStump

IRIS_X, IRIS_Y = datasets.load_iris(return_X_y=True)
X, y = IRIS_X[50:, 2:], IRIS_Y[50:]


@pytest.mark.parametrize("name", ALL)
def test_clone_pickle_pipeline_and_grid_search(name):
    model = small(name).fit(X, y)
    for twin in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, y)):
        assert np.array_equal(twin.predict(X), model.predict(X))
    grid = {f"{name.lower()}__{k}": [v] for k, v in model.get_params(deep=False).items()}
    search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, cv=2, error_score="raise")
    assert search.fit(X, y).score(X, y) > 0.6


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_decision_boundary_display(name):
    model = small(name).fit(X, y)
    display = DecisionBoundaryDisplay.from_estimator(model, X, grid_resolution=8)
    plt.close(display.figure_)
    assert np.ptp(display.response) > 0


@pytest.mark.parametrize(
    "name", ["DecisionTreeClassifier", "AdaBoostClassifier", "BaggingClassifier"]
)
def test_folds_of_sorted_iris_are_stratified(name):
    assert cross_val_score(small(name), IRIS_X, IRIS_Y, cv=3).mean() > 0.9


def test_a_members_setting_can_be_searched():
    model = BaggingClassifier(small("DecisionTreeClassifier"), 5, random_state=0)
    search = GridSearchCV(model, {"estimator__max_depth": [1, 3]}, cv=3).fit(IRIS_X, IRIS_Y)
    assert search.best_params_ == {"estimator__max_depth": 3}


def test_its_estimators_are_members():
    theirs = AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=1), 8, random_state=0).fit(
        X, y
    )
    ours = AdaBoostClassifier(DecisionStump("gini"), 8).fit(X, y)
    assert theirs.estimator_errors_ == pytest.approx(ours.estimator_errors_)
    scaled_svm = make_pipeline(StandardScaler(), svm.SVC())
    assert BaggingClassifier(scaled_svm, 9, random_state=0).fit(IRIS_X, IRIS_Y).oob_score_ > 0.9


WORDING = "the input is refused, in words meant for a student rather than scikit-learn's own"
NUMBERS_ONLY = [name for name in ALL if not small(name).takes_any_table]
VOTERS = ["BaggingClassifier", "RandomForestClassifier", "KNeighborsClassifier", "VotingClassifier"]
EXPECTED_FAILURES = [
    ("check_estimators_unfitted", ALL, "our NotFittedError cannot inherit from scikit-learn's"),
    ("check_fit1d", ALL, "a single list is taken as one column"),
    ("check_supervised_y_2d", ALL, "y as one column is taken without scikit-learn's own warning"),
    ("check_complex_data", ALL, WORDING),
    ("check_estimators_empty_data_messages", ALL, WORDING),
    ("check_fit2d_predict1d", ALL, WORDING),
    ("check_requires_y_none", ALL, WORDING),
    ("check_fit2d_1sample", ["KNeighborsRegressor", "StackingRegressor"], WORDING),
    ("check_dtype_object", NUMBERS_ONLY, "a cell that is a dict gets ValueError, not TypeError"),
    ("check_classifiers_train", VOTERS, "a tied vote does not go to the first class in sort order"),
    ("check_classifiers_train", ["DecisionStump"], "one cut cannot tell three classes apart"),
    ("check_sample_weight_equivalence_on_dense_data", DRAW_ROWS, "rows are drawn at random"),
    (
        "check_sample_weight_equivalence_on_dense_data",
        ["LogisticRegression"],
        "on these data Newton's method stops with the scores equal to five digits, not seven",
    ),
]


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit from")
@pytest.mark.parametrize("name", ALL)
def test_its_estimator_checks_fail_just_where_expected(name):
    steps = {"n_estimators": 5, "learning_rate": 0.5} if "Boosting" in name else {}
    results = check_estimator(small(name, **steps), on_fail=None, on_skip=None)
    failed = {one["check_name"] for one in results if one["status"] == "failed"}
    assert failed == {check for check, names, _ in EXPECTED_FAILURES if name in names}
    assert sum(one["status"] == "passed" for one in results) > 30
