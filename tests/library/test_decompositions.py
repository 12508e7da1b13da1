"""The error-ambiguity and bias-variance decompositions."""

from dataclasses import astuple

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, mean_squared_error

from ensemble_lib import BaggingRegressor
from ensemble_lib.datasets import make_friedman
from ensemble_lib.theory.ambiguity import error_ambiguity, pointwise_error_ambiguity
from ensemble_lib.theory.bias_variance import bias_variance

TRUTH, MEMBERS = [1, 2, 3, 4], [[2, 2, 4, 3], [0, 3, 3, 5], [1, 0, 2, 6]]


@pytest.mark.parametrize(
    ("weights", "terms"),
    [
        (None, (5 / 36, 5 / 4, 10 / 9)),
        ([0.5, 0.3, 0.2], (9 / 200, 21 / 20, 201 / 200)),
        ([5, 3, 2], (9 / 200, 21 / 20, 201 / 200)),
        ([0, 1, 0], (3 / 4, 3 / 4, 0)),
    ],
)
def test_error_ambiguity_gives_the_exact_fractions(weights, terms):
    assert astuple(error_ambiguity(MEMBERS, TRUTH, weights)) == pytest.approx(terms)


def test_each_row_is_split_by_itself():
    terms = pointwise_error_ambiguity(MEMBERS, TRUTH)
    assert terms.ambiguity == pytest.approx(np.var(MEMBERS, axis=0))
    assert terms.error == pytest.approx([0, 1 / 9, 0, 4 / 9])
    assert terms.member_error == pytest.approx([2 / 3, 5 / 3, 2 / 3, 2])


def test_a_flat_list_is_several_members_at_one_point():
    assert astuple(error_ambiguity([2, 7, 9], 4, [2, 1, 1])) == (1, 10.5, 9.5)


def test_a_large_offset_does_not_swamp_the_ambiguity():
    shifted = error_ambiguity(np.add(MEMBERS, 1e8), np.add(TRUTH, 1e8))
    assert astuple(shifted) == pytest.approx((5 / 36, 5 / 4, 10 / 9))


def test_it_accounts_for_the_error_of_a_bagged_regressor():
    train, test = make_friedman(60, random_state=0), make_friedman(60, random_state=1)
    model = BaggingRegressor(n_estimators=8, random_state=0).fit(train.X, train.y)
    terms = error_ambiguity([tree.predict(test.X) for tree in model.estimators_], test.y)
    error = mean_squared_error(test.y, model.predict(test.X))
    assert terms.member_error - terms.ambiguity == pytest.approx(error)


def test_on_probabilities_it_splits_the_brier_score():
    rng = np.random.default_rng(0)
    chances, ripe = rng.random((5, 20)), rng.random(20) < 0.5
    terms = error_ambiguity(chances, ripe)
    score = brier_score_loss(ripe, chances.mean(axis=0))
    assert terms.member_error - terms.ambiguity == pytest.approx(score)


def test_the_callers_weights_are_left_alone():
    weights = np.array([5.0, 3.0, 2.0])
    error_ambiguity(MEMBERS, TRUTH, weights)
    assert weights.tolist() == [5, 3, 2]


@pytest.mark.parametrize(
    ("weights", "cause"), [([1, -1, 1], "negative"), ([0, 0, 0], "zero"), ([1, 1], "length 3")]
)
def test_unusable_weights_are_refused(weights, cause):
    with pytest.raises(ValueError, match=cause):
        error_ambiguity(MEMBERS, TRUTH, weights)


@pytest.mark.parametrize("split", [error_ambiguity, bias_variance])
@pytest.mark.parametrize(
    ("predictions", "truth", "cause"),
    [
        ([], [], "no predictions"),
        ([[1, 2], [1]], [1, 2], "differ in length"),
        (np.transpose(MEMBERS), TRUTH, "truth has 4 values"),
        ([["yes"], ["no"]], ["yes"], "needs numbers"),
        ([[1, np.inf]], [1, 2], "NaN or inf"),
        ([[1, 2]], [1, np.nan], "NaN or inf"),
    ],
)
def test_unusable_predictions_are_refused(split, predictions, truth, cause):
    with pytest.raises(ValueError, match=cause):
        split(predictions, truth)


def test_bias_and_variance_of_two_predictions():
    assert astuple(bias_variance([0.2, 0.6], 0.5)) == pytest.approx((0.05, 0.01, 0.04, 0))


def test_a_shrunken_mean_has_the_terms_that_theory_gives():
    rng = np.random.default_rng(0)
    fits = 0.5 * rng.normal(3, 2, size=(20_000, 4)).mean(axis=1)
    terms = bias_variance(fits, 3, noise=4)
    assert (terms.bias_squared, terms.variance) == pytest.approx((1.5**2, 0.25), rel=0.03)
    fresh_labels = rng.normal(3, 2, size=len(fits))
    assert terms.error == pytest.approx(mean_squared_error(fresh_labels, fits), rel=0.03)


@pytest.mark.parametrize("noise", [-1, np.nan, np.inf])
def test_the_noise_must_be_a_variance(noise):
    with pytest.raises(ValueError, match="noise is a variance"):
        bias_variance([0.2, 0.6], 0.5, noise)
