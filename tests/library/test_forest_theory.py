"""The bootstrap's shares, strength and correlation, and permutation importance."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn import inspection

from ensemble_lib import (
    BaggingClassifier,
    DecisionStump,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import load_watermelon, make_friedman
from ensemble_lib.theory.bootstrap import expected_coverage, in_bag_share
from ensemble_lib.theory.importance import oob_importance, permutation_importance
from ensemble_lib.theory.strength import strength_and_correlation


def test_the_shares_match_a_list_of_every_sample():
    samples = list(product(range(3), repeat=3))
    assert in_bag_share(3) == pytest.approx(np.mean([0 in sample for sample in samples]))
    covered = [0 not in one or 0 not in other for one, other in product(samples, samples)]
    assert expected_coverage(3, 2) == pytest.approx(np.mean(covered))
    assert round(in_bag_share(17), 4) == 0.6432


def test_strength_of_three_classes_by_hand():
    said = [list("abca"), list("abab"), list("acab"), list("bbcc")]
    measured = strength_and_correlation(said, list("abca"))
    scores = np.array([[1, 1, 1, 1], [1, 1, -1, -1], [1, -1, -1, -1], [-1, 1, 1, 0]])
    assert measured.margins == pytest.approx([0.5, 0.5, 0, -0.25])
    assert (measured.member_error, measured.strength) == (7 / 16, 3 / 16)
    covariance = np.cov(scores, bias=True)
    assert measured.correlation == pytest.approx(covariance.mean() / scores.std(1).mean() ** 2)


def test_copies_perfect_members_and_useless_ones():
    assert strength_and_correlation([[1, 1, 0]] * 5, [1, 1, 1]).correlation == pytest.approx(1)
    assert np.isnan(strength_and_correlation([[0, 1]] * 2, [0, 1]).correlation)
    assert strength_and_correlation([[1, 1]], [0, 1]).bound == np.inf
    with pytest.raises(InputError, match="each member"):
        strength_and_correlation([0, 1], [0, 1])


def test_shuffling_the_one_column_that_matters_leaves_a_coin():
    X = np.random.default_rng(0).normal(size=(400, 3))
    bag = BaggingClassifier(DecisionStump(), 30, random_state=0).fit(X, X[:, 1] > 0)
    assert oob_importance(bag, 0) == pytest.approx([0, 0.5, 0], abs=0.02)


def test_importance_agrees_with_scikit_learn_and_leaves_the_rows_alone():
    train, test = make_friedman(150, random_state=0), make_friedman(300, random_state=1)
    forest, X = RandomForestRegressor(8, random_state=0).fit(train.X, train.y), test.X.copy()
    theirs = inspection.permutation_importance(forest, X, test.y, n_repeats=10, random_state=0)
    ours = permutation_importance(forest, X, test.y, 10, random_state=0)
    assert ours == pytest.approx(theirs.importances_mean, abs=0.04) and (test.X == X).all()


def test_a_data_frame_with_text_is_read_by_its_names():
    melons = load_watermelon("all")
    frame = pd.DataFrame(melons.X, columns=melons.feature_names)
    forest = RandomForestClassifier(3, max_features=8, max_depth=1, random_state=0)
    forest.fit(frame, melons.y)
    used = {melons.feature_names[tree.tree_.feature[0]] for tree in forest.estimators_}
    backwards = frame.iloc[:, ::-1]
    matter = backwards.columns[permutation_importance(forest, backwards, melons.y, 5, 0) != 0]
    assert len(matter) and set(matter) <= used
