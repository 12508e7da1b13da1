import numpy as np
import pytest
from plain_tree import nested, plain_tree, random_table
from sklearn import neighbors, tree

from ensemble_lib import (
    DecisionStump,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    KNeighborsClassifier,
    KNeighborsRegressor,
    RandomForestClassifier,
)
from ensemble_lib.base.inputs import as_generator
from ensemble_lib.datasets import load_watermelon, make_friedman, make_waveform
from ensemble_lib.ensembles.members import sampling_stream
from ensemble_lib.learners.engine import splits, stumps, walk
from ensemble_lib.learners.impurity import entropy

ALL = load_watermelon("all")
GAINS = [0.108125, 0.142675, 0.140781, 0.380592, 0.289159, 0.006046, 0.262439, 0.349294]


def test_the_gain_of_every_melon_attribute():
    assert entropy([9, 8]) == pytest.approx(0.997503, abs=1e-6)
    for j, gain in enumerate(GAINS):
        nodes = DecisionStump("entropy").fit(ALL.X[:, [j]], ALL.y).tree_
        after = nodes.weight[1:] @ entropy(nodes.value[1:].T) / 17
        assert entropy([9, 8]) - after == pytest.approx(gain, abs=1e-6)


def test_the_textbook_tree_on_all_attributes():
    model = DecisionTreeClassifier().fit(ALL.X, ALL.y)
    texture, _, _, (clear, slightly_blurry, blurry) = nested(model.tree_)
    assert ALL.feature_names[texture] == "texture"
    assert (ALL.feature_names[clear[0]], clear[1]) == ("density", pytest.approx(0.3815))
    assert ALL.feature_names[slightly_blurry[0]] == "surface"
    assert (blurry, model.get_n_leaves(), model.score(ALL.X, ALL.y)) == (None, 5, 1)


def test_the_textbook_tree_on_density_and_sugar():
    nodes = DecisionTreeClassifier().fit(load_watermelon().X, ALL.y).tree_
    assert nodes.feature[nodes.feature >= 0].tolist() == [1, 0, 1, 0]
    assert nodes.threshold[nodes.feature >= 0] == pytest.approx([0.126, 0.3815, 0.2045, 0.56])


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error", "squared"])
def test_the_engine_equals_a_plain_recursive_tree(criterion, monkeypatch):
    for seed in range(60):
        monkeypatch.setattr(splits, "GROUP", 30 if seed % 5 < 2 else 10**6)  # as if X were huge
        rng = np.random.default_rng(seed)
        X, y = random_table(rng)
        weights = rng.integers(0, 4, len(y)) if seed % 2 else rng.random(len(y)) ** 4
        depth = [None, None, 2][seed % 3]
        squared = criterion == "squared"
        model = (
            DecisionTreeRegressor(depth) if squared else DecisionTreeClassifier(criterion, depth)
        )
        expected = plain_tree(X.tolist(), y.tolist(), weights.tolist(), criterion, depth)
        assert nested(model.fit(X, y, weights).tree_) == expected, seed


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error"])
def test_presorted_stumps_equal_a_plain_stump(criterion, monkeypatch):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X, y = random_table(rng, messy=False)
        weights = rng.integers(1, 4, len(y))
        stump = DecisionStump(criterion).fit(X, y, weights)
        assert nested(stump.tree_) == plain_tree(X, y, weights.tolist(), criterion, 1), seed
        same = DecisionTreeClassifier(criterion, 1).fit(X, y, weights)
        assert stump.predict_proba(X) == pytest.approx(same.predict_proba(X))
        assert stump.tree_.n_tried[0] == same.tree_.n_tried[0]
        with monkeypatch.context() as patch:
            patch.setattr(stumps, "_class_by_class", stumps._row_by_row)
            assert nested(DecisionStump(criterion).fit(X, y, weights).tree_) == nested(stump.tree_)


@pytest.mark.parametrize("criterion", ["entropy", "gini", "error"])
def test_with_many_classes_a_stump_ties_as_a_trees_root_does(criterion):
    rng = np.random.default_rng(0)
    for n, spread in [(600, 0), (600, 3), (600, 12), (3000, 0)] * 2:
        X, y = rng.integers(n // 2, size=(n, 2)), rng.integers(20, size=n)
        X, weights = np.c_[X, -X], rng.lognormal(0, spread, n)  # every cut is there twice
        stump = DecisionStump(criterion).fit(X, y, weights).tree_
        root = DecisionTreeClassifier(criterion, 2).fit(X, y, weights).tree_
        assert (stump.feature[0], stump.threshold[0]) == (root.feature[0], root.threshold[0])


def test_trees_and_neighbours_agree_with_scikit_learn():
    waves, values = make_waveform(600, random_state=0), make_friedman(600, random_state=0)
    pairs = [
        (DecisionTreeClassifier("gini", 3), tree.DecisionTreeClassifier(max_depth=3), waves),
        (DecisionTreeRegressor(3), tree.DecisionTreeRegressor(max_depth=3), values),
        (KNeighborsClassifier(), neighbors.KNeighborsClassifier(), waves),
        (KNeighborsRegressor(), neighbors.KNeighborsRegressor(), values),
    ]
    for *models, data in pairs:
        method = "predict_proba" if data is waves else "predict"
        ours, theirs = (getattr(m.fit(data.X[:500], data.y[:500]), method) for m in models)
        assert ours(data.X[500:]) == pytest.approx(theirs(data.X[500:]))


@pytest.mark.parametrize("y", [[1, 1, -1, -1], [-1, -1, 1, 1]])
def test_a_value_on_the_threshold_goes_left(y):
    stump = DecisionStump().fit([1, 2, 3, 4], y)
    assert stump.threshold_ == 2.5
    assert stump.predict([1, 2, 3, 4, 2.5]).tolist() == [*y, y[0]]


@pytest.mark.parametrize(
    "x",
    [
        [1e308, 1.7e308],
        [-1.7e308, 1.7e308],
        [1.0, np.nextafter(1, 2)],
        [np.nextafter(1, 0), 1.0],
        [0, 5e-324],
        range(20240101, 20240105),
        range(3000),
    ],
)
def test_any_distinct_values_are_separated(x):
    y = np.arange(len(x)) % 2
    assert DecisionTreeClassifier().fit(list(x), y).score(list(x), y) == 1
    assert DecisionStump().fit(list(x[:2]), y[:2]).score(list(x[:2]), y[:2]) == 1


def test_identical_rows_share_a_leaf():
    model = DecisionTreeClassifier().fit([[5, 1], [5, 1], [5, 1], [5, 2]], list("aabb"))
    assert model.get_n_leaves() == 2
    assert model.predict_proba([[5, 1]])[0] == pytest.approx([2 / 3, 1 / 3])


def test_a_split_that_gains_nothing_is_still_made():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).score(X, y) == 1


def test_a_constant_attribute_is_passed_over():
    X, y = [[0, a, b] for a in (0, 1) for b in (0, 1)], [0, 0, 0, 1]
    for seed in range(20):
        assert DecisionTreeClassifier(max_features=1, random_state=seed).fit(X, y).score(X, y) == 1


def test_an_offset_in_the_target_only_shifts_the_fit():
    data = make_friedman(random_state=0)
    plain, shifted = (DecisionTreeRegressor(5).fit(data.X, data.y + c) for c in (0, 1e8))
    assert nested(plain.tree_) == nested(shifted.tree_)
    assert shifted.predict(data.X) - 1e8 == pytest.approx(plain.predict(data.X), abs=1e-6)


def test_unseen_categories_empty_branches_and_empty_cells():
    X = [["a", "p"], ["a", "p"], ["a", "q"], ["b", "p"], ["b", "p"], ["b", "p"], ["b", "r"]]
    model = DecisionTreeClassifier().fit(X, [1, 1, 0, 2, 2, 2, 2])
    new = [["never", "p"], ["a", "r"], ["a", "never"], [None, "q"], ["a", ""]]
    root, under_a = [1 / 7, 2 / 7, 4 / 7], [1 / 3, 2 / 3, 0]
    expected = [root, under_a, under_a, [0, 0, 1], [0, 1, 0]]
    assert model.predict_proba(new) == pytest.approx(np.array(expected))


def test_a_column_of_names_is_passed_over_with_a_warning():
    data = make_waveform(2000, random_state=0)
    named = np.column_stack([np.array([f"row {i}" for i in range(2000)], dtype=object), data.X])
    with pytest.warns(UserWarning, match="names rows"):
        model = DecisionTreeClassifier().fit(named, data.y)
    assert len(model.tree_) == len(DecisionTreeClassifier().fit(data.X, data.y).tree_)


def test_pruning_at_a_depth_gives_the_tree_of_that_depth():
    for seed in range(20):
        X, y = random_table(np.random.default_rng(seed))
        full = DecisionTreeClassifier().fit(X, y).tree_
        short = DecisionTreeClassifier(max_depth=2).fit(X, y).tree_
        assert np.array_equal(full.pruned(full.depth == 2).child, short.child)
        assert np.array_equal(full.pruned(full.depth == 2).feature, short.feature)


@pytest.mark.parametrize("m", [3, 17, 200])  # from lone leaves to trees too large to ask all over
def test_many_trees_together_stop_each_row_where_its_own_path_ends(m):
    rng = np.random.default_rng(m)
    X, y = rng.integers(0, 20, (m, 2)), np.arange(m) % 3
    trees = [one.tree_ for one in RandomForestClassifier(12, random_state=0).fit(X, y).estimators_]
    rows = rng.integers(-1, 41, (150, 2)) / 2  # many lie on a threshold
    for nodes, stops in zip(trees, walk(trees, rows), strict=True):
        for row, stop in zip(rows, stops, strict=True):
            at = 0
            while nodes.n_branches[at]:
                at = nodes.child[at] + (row[nodes.feature[at]] > nodes.threshold[at])
            assert stop == at


@pytest.mark.parametrize("seed", [0, 7, 2**31 - 2, 2**70])
def test_a_seed_gives_numpys_own_stream_each_time_that_it_is_used(seed):
    for _ in range(2):
        assert (as_generator(seed).random(5) == np.random.default_rng(seed).random(5)).all()
        assert (sampling_stream(seed).random(5) == np.random.default_rng([seed, 1]).random(5)).all()
