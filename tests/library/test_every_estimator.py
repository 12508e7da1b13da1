"""Properties and refusals that every estimator shares. A new one is tested without being listed."""

import numpy as np
import pandas as pd
import pytest
from estimators import ALL, CLASSIFIERS, DRAW_ROWS, STAGED, WEIGHTED, small
from plain_tree import random_table

from ensemble_lib.datasets import load_watermelon

X, y = load_watermelon().X, load_watermelon().y


def problems(name, count=8):
    """Seeded tables, messy if the estimator takes those, on which it can be fitted."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        table, labels = random_table(rng, messy=small(name).takes_any_table)
        if not small(name).__sklearn_tags__().classifier_tags or "Real" in name or "SVC" in name:
            labels = labels % 2
        yield rng, np.vstack([table, table]), np.tile(labels, 2)


def assert_same(a, b):
    assert a.tolist() == pytest.approx(b.tolist(), abs=1e-6)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_renaming_labels_changes_nothing(name):
    names = np.array(["z", "好瓜", "a", "m"])
    for _, table, labels in problems(name):
        plain, renamed = (small(name).fit(table, t).predict(table) for t in (labels, names[labels]))
        assert renamed.tolist() == names[plain].tolist()


@pytest.mark.parametrize("name", STAGED)
def test_stages_do_not_depend_on_the_size_and_end_at_predict(name):
    for _, table, labels in problems(name):
        few, many = (small(name, n_estimators=size).fit(table, labels) for size in (4, 12))
        for stage, same in zip(few.staged_predict(table), many.staged_predict(table), strict=False):
            assert np.array_equal(stage, same)
        for model in (few, many):
            assert np.array_equal(list(model.staged_predict(table))[-1], model.predict(table))


@pytest.mark.parametrize("name", [name for name in WEIGHTED if name not in DRAW_ROWS])
def test_integer_weights_equal_repeated_rows(name):
    for rng, table, labels in problems(name):
        counts = rng.integers(0, 4, len(labels))
        counts[: len(labels) // 2] += 1  # every category and class is still seen, in its order
        weighted = small(name).fit(table, labels, sample_weight=counts)
        repeated = small(name).fit(table.repeat(counts, axis=0), labels.repeat(counts))
        assert_same(weighted.predict(table), repeated.predict(table))


@pytest.mark.parametrize("name", ALL)
def test_the_callers_arrays_are_neither_changed_nor_kept(name):
    table, labels = X.copy(), y.copy()
    table.flags.writeable = labels.flags.writeable = False
    model = small(name).fit(table, labels)
    before = model.predict(X)
    table.flags.writeable = labels.flags.writeable = True
    table[:], labels[:] = 0, 0
    assert_same(model.predict(X), before)


@pytest.mark.parametrize("name", ALL)
def test_a_dataframes_columns_are_read_by_name(name):
    frame = pd.DataFrame(X, columns=["density", "sugar"])
    model = small(name).fit(frame, pd.Series(y))
    assert_same(model.predict(frame[["sugar", "density"]]), small(name).fit(X, y).predict(X))
    with pytest.raises(ValueError, match="fitted on the columns"):
        model.predict(frame.rename(columns={"sugar": "salt"}))


BAD_FITS = {
    "no rows": (np.empty((0, 2)), []),
    "lengths must agree": (X, y[:-1]),
    "infinite": (np.where(X > 0.7, np.inf, X), y),
    "y is empty": (X, np.where(y > 0, 1, np.nan)),
    "differ in length": ([[1, 2], [3]], [0, 1]),
    "all numbers or all text": ([[1], ["?"], [2]], [0, 1, 0]),
}


@pytest.mark.parametrize("name", ALL)
def test_bad_input_gets_a_sentence_that_names_the_cause(name):
    for cause, data in BAD_FITS.items():
        with pytest.raises(ValueError, match=cause):
            small(name).fit(*data)
    with pytest.raises(ValueError, match="not fitted"):
        small(name).predict(X)
    with pytest.raises(ValueError, match="expecting 2 features"):
        small(name).fit(X, y).predict([[1, 2, 3]])
    if name in CLASSIFIERS:
        with pytest.raises(ValueError, match="only one class"):
            small(name).fit(X, np.ones(17))
    if name in STAGED:
        with pytest.raises(ValueError, match="n_estimators must be"):
            small(name, n_estimators=0).fit(X, y)
    for cause, weights in {"negative": -y, "zero": 0 * y, "length": [1]}.items():
        if name in WEIGHTED:
            with pytest.raises(ValueError, match=cause):
                small(name).fit(X, y, sample_weight=weights)


@pytest.mark.parametrize(
    "labels", [(True, False), (0.5, 1.5), ("好瓜", "坏"), (1, "one"), ((0, 1), (1, 0))]
)
@pytest.mark.parametrize(
    "name", ["DecisionTreeClassifier", "AdaBoostClassifier", "BaggingClassifier"]
)
def test_labels_come_back_as_given(name, labels):
    given = [labels[0]] * 6 + [labels[1]] * 6
    x = [*range(6), *range(50, 56)]
    predicted = small(name).fit(x, given).predict(x).tolist()
    assert predicted == given and list(map(type, predicted)) == list(map(type, given))


def test_a_table_reads_the_same_in_any_container():
    melons = load_watermelon("all")
    table = melons.X.copy()
    table[3, 3] = table[5, 6] = np.nan
    frame = pd.DataFrame(table, columns=melons.feature_names)
    forms = [table.tolist(), frame, frame.convert_dtypes(), frame.astype({"root": "category"})]
    forms.append(np.where(table == table, table, "").astype(str))
    expected = small("RandomForestClassifier").fit(table, y).predict_proba(table)
    for form in forms:
        model = small("RandomForestClassifier").fit(form, y)
        assert np.array_equal(model.predict_proba(form), expected)
