"""Every formula, on awkward arguments: the right value, or a sentence."""

import dataclasses
import inspect
import math
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.labels import Labels
from ensemble_lib.ensembles import calibration, rules
from ensemble_lib.learners import impurity
from ensemble_lib.theory import (
    ambiguity,
    bias_variance,
    bootstrap,
    diversity,
    losses,
    margins,
    strength,
    vote_error,
)

SAID, TRUTH = [[1, 1, 0, 0], [1, 0, 0, 1], [1, 1, 0, 1]], [1, 1, 0, 1]
D, F, H, ERRORS = [0.5, 0.3, 0.2], [1, -1, 1], [1, 1, 1], [0.1, 0.2, 0.3]
SHARES = [[0.6, 0.4], [0.2, 0.8], [0.5, 0.5]]
SEED = np.random.SeedSequence(0)
#: Ordinary arguments for each formula.
CALLS = {
    ambiguity.ambiguity: (SAID, D),
    ambiguity.pointwise_error_ambiguity: (SAID, TRUTH, D),
    ambiguity.error_ambiguity: (SAID, TRUTH, D),
    bias_variance.variance: (SAID,),
    bias_variance.bias_variance: (SAID, TRUTH, 0.1),
    bootstrap.in_bag_share: (17,),
    bootstrap.expected_coverage: (17, 3),
    **dict.fromkeys(diversity.MEASURES.values(), ([4, 1], [1, 2], [2, 2], [3, 5])),
    diversity.contingency: (SAID, TRUTH),
    diversity.pairwise_diversity: (SAID, TRUTH),
    diversity.kappa_error: (SAID, TRUTH),
    **dict.fromkeys(losses.LOSSES.values(), ([-1, 0.5],)),
    losses.conditional_risk: (losses.LOSSES["exponential"], F, D),
    losses.least_risk_score: (losses.LOSSES["hinge"], 0.3),
    losses.risk_slope: (0.5, 0.3),
    losses.best_score: (D,),
    losses.step_slope: (0.3, 0.5),
    losses.taylor_loss: (D, F, H),
    losses.exact_loss: (D, F, H, 0.5),
    losses.next_distribution: (D, F, H, 0.5),
    losses.least_normaliser: (ERRORS,),
    losses.error_bound: (ERRORS,),
    losses.edge_bound: (ERRORS,),
    margins.vote_margins: (SHARES, [0, 1, 0]),
    margins.margin_bound: (ERRORS, 0.1),
    strength.variance_of_average: (2, 0.3, [1, 5]),
    strength.strength_and_correlation: (SAID, TRUTH),
    vote_error.vote_error: (5, 0.3, 0.1, "coin"),
    vote_error.unequal_vote_error: (ERRORS, "coin"),
    vote_error.hoeffding_bound: (5, 0.3),
    vote_error.simulate_mistakes: (5, 0.3, 0.1, 10, SEED),
    vote_error.vote_lost: ([1, 2, 3], 4, "coin"),
    vote_error.wrong_counts: (5, 0.3, 0.1),
    rules.simple_average: (SAID,),
    rules.weighted_average: (SAID, D),
    rules.normalised: (D, 3),
    rules.inverse_error_weights: (ERRORS,),
    rules.optimal_weights: ([[1, 1.8], [1.8, 4]],),
    rules.log_odds_weights: (ERRORS, 3),
    rules.majority_vote: (SAID, D),
    rules.plurality_vote: (SAID, SAID, SEED),
    rules.weighted_vote: (SAID, D, SAID, SEED),
    rules.soft_vote: (SHARES, D),
    rules.harden: (SHARES,),
    rules.has_majority: (SHARES,),
    rules.majority: (SHARES, Labels.of(np.array([0, 1]))),
    impurity.entropy: (D,),
    impurity.gini: (D,),
    impurity.error: (D,),
    calibration.platt: ([0.1, 0.4, 0.3, 0.9], TRUTH),
    calibration.isotonic: ([0.1, 0.4, 0.3, 0.9], TRUTH),
}
each_formula = pytest.mark.parametrize("formula", CALLS, ids=lambda formula: formula.__name__)


def numbers_in(result):
    if dataclasses.is_dataclass(result):
        result = vars(result)
    if isinstance(result, dict):
        return [number for part in result.values() for number in numbers_in(part)]
    return [one for one in np.ravel(result).tolist() if isinstance(one, int | float)]


def with_each_changed(formula, change):
    """The formula's arguments, with each of the numeric ones changed in turn."""
    arguments = CALLS[formula]
    for i, argument in enumerate(arguments):
        if isinstance(argument, list | int | float):
            yield *arguments[:i], change(argument), *arguments[i + 1 :]


def first_cell(cell):
    def change(argument):
        return [change(argument[0]), *argument[1:]] if isinstance(argument, list) else cell

    return change


def test_no_formula_is_left_out():
    modules = {inspect.getmodule(formula) for formula in CALLS} - {calibration}
    public = {
        thing
        for module in modules
        for name, thing in vars(module).items()
        if inspect.isfunction(thing) and inspect.getmodule(thing) is module and name[0] != "_"
    }
    assert public - set(CALLS) == {margins.margins, margins.staged_margins}  # these take a model


@each_formula
def test_lists_arrays_and_series_give_the_same(formula):
    def series(value):
        return pd.Series(value, index=range(len(value), 0, -1)) if np.ndim(value) == 1 else value

    def array(value):
        return np.array(value) if isinstance(value, list) else value

    expected = numbers_in(formula(*CALLS[formula]))
    assert expected
    for change in (array, series):
        for arguments in with_each_changed(formula, change):
            assert numbers_in(formula(*arguments)) == pytest.approx(expected, nan_ok=True)


@each_formula
def test_empty_ragged_and_missing_values_get_a_sentence(formula):
    changes = [first_cell(cell) for cell in (np.nan, np.inf, pd.NaT, pd.NA, np.datetime64("NaT"))]
    for change in [*changes, lambda _: [], lambda _: [[1, 0], [1]], lambda _: "text"]:
        for arguments in with_each_changed(formula, change):
            with pytest.raises(InputError):
                formula(*arguments)


CELLS = (1e308, -1e308, 1e-320, 2**62, 10**400, -1, 0, None)
EXTREMES = {cell: first_cell(cell) for cell in CELLS} | {
    "tiny units": lambda a: np.multiply(a, 1e-170),
    "huge units": lambda a: np.multiply(a, 1e300),
    "nested": lambda a: [a],
    "doubled": lambda a: [a, a],
    "one number": lambda a: 1,
    "a DataFrame": lambda a: pd.DataFrame(np.atleast_1d(a)),
}
OF_COUNTS = [bootstrap.in_bag_share, bootstrap.expected_coverage, *diversity.MEASURES.values()]
#: The extremes that lie inside a formula's domain. For any other formula, 1e-320 does.
IN_THE_DOMAIN = {formula: {2**62, "one number"} for formula in OF_COUNTS} | {
    rules.optimal_weights: {"tiny units", "huge units"}
}


@each_formula
def test_extreme_sizes_and_other_shapes_get_finite_numbers_or_a_sentence(formula):
    may_be_undefined, answered = inspect.getmodule(formula) in (diversity, strength), set()
    for extreme, change in EXTREMES.items():
        for arguments in with_each_changed(formula, change):
            with suppress(InputError):
                found = [one for one in numbers_in(formula(*arguments)) if isinstance(one, float)]
                assert not np.isinf(found).any(), arguments
                assert may_be_undefined or not np.isnan(found).any(), arguments
                answered.add(extreme)
    assert answered >= IN_THE_DOMAIN.get(formula, {1e-320})


@pytest.mark.parametrize(
    "formula", [f for f, given in CALLS.items() if given[:2] in [(SAID, TRUTH), (SAID, D)]][1:]
)
def test_a_dataframe_is_read_where_a_length_shows_which_way_its_members_lie(formula):
    expected = numbers_in(formula(*CALLS[formula]))
    named = dict(zip("abc", SAID, strict=True))
    for members in (named, pd.DataFrame(named), pd.DataFrame(named).T):
        found = numbers_in(formula(members, *CALLS[formula][1:]))
        assert found == pytest.approx(expected, nan_ok=True)
    with pytest.raises(InputError, match="rows or its columns"):
        formula(pd.DataFrame(SAID).iloc[:, :3], CALLS[formula][1][:3])


@pytest.mark.parametrize(
    "formula",
    [diversity.pairwise_diversity, bias_variance.variance, rules.simple_average, rules.soft_vote],
)
def test_otherwise_a_dataframe_is_refused(formula):
    with pytest.raises(InputError, match="rows or its columns"):
        formula(pd.DataFrame({"a": TRUTH, "b": TRUTH}))


def test_named_weights_find_their_members():
    named, weights = {"a": [1, 1, 1], "b": [3, 3, 3]}, pd.Series({"b": 3, "a": 1})
    for members in (named, pd.DataFrame(named), pd.DataFrame(named).T):
        assert rules.weighted_average(members, weights).tolist() == [2.5] * 3
        assert rules.weighted_vote(members, weights).tolist() == [3] * 3
        assert ambiguity.error_ambiguity(members, [0, 0, 0], weights).error == 2.5**2


def test_huge_and_tiny_weights_count_by_their_ratios():
    assert rules.weighted_average([1, 3], [1e308, 1e308]) == 2
    assert rules.simple_average([1.5e308, 1.7e308]) == pytest.approx(1.6e308)
    assert rules.inverse_error_weights([5e-324, 15e-324]) == pytest.approx([0.75, 0.25])
    assert rules.log_odds_weights([1e-320, 1e-160]) == pytest.approx([2 / 3, 1 / 3])
    for unit in (1e-320, 4e307):
        assert rules.optimal_weights(np.diag([unit, 4 * unit])) == pytest.approx([0.8, 0.2])
        assert impurity.gini([unit, 3 * unit]) == pytest.approx(3 / 8)
        assert impurity.entropy([4 * unit, 4 * unit]) == pytest.approx(1)


def test_counts_in_small_integer_types_do_not_wrap_round():
    counts = np.array([200, 100, 100, 200], dtype=np.uint8)
    found = [measure(*counts) for measure in diversity.MEASURES.values()]
    assert found == pytest.approx([1 / 3, 1 / 3, 3 / 5, 1 / 3])


def test_an_offset_costs_the_decompositions_no_digits():
    h, f = np.add(SAID, 1e15), np.add(TRUTH, 1e15)
    # Worked by hand: the members' mean is 1, 2/3, 0 and 2/3.
    assert numbers_in(ambiguity.error_ambiguity(h, f)) == pytest.approx([1 / 18, 1 / 6, 1 / 9])
    assert numbers_in(bias_variance.bias_variance(h, f)) == pytest.approx([1 / 6, 1 / 18, 1 / 9, 0])
    for unit in (1e-170, 1e300):
        with pytest.raises(InputError, match="cannot hold squared errors"):
            ambiguity.error_ambiguity(np.multiply(SAID, unit), np.multiply(TRUTH, unit))


def test_a_long_run_has_a_margin_bound():
    one_round = 2 * 0.01**0.25 * 0.99**0.75  # 2 √(ε^(1 − θ) (1 − ε)^(1 + θ))
    assert margins.margin_bound([0.01] * 1000, 0.5) / one_round**1000 == pytest.approx(1)


def test_a_vote_s_error_is_a_chance():
    for T in (101, 1001, 5000):
        assert 1 - 1e-15 <= vote_error.vote_error(T, 0.9) <= 1
        assert 1 - 1e-15 <= vote_error.unequal_vote_error([0.9] * T) <= 1
    exact = Fraction(sum(math.comb(1001, k) * 3 ** (1001 - k) for k in range(501, 1002)), 4**1001)
    assert vote_error.vote_error(1001, 0.25) / exact == pytest.approx(1)


def test_limits_are_reached():
    assert bootstrap.in_bag_share(10**18) == pytest.approx(1 - 1 / math.e)
    assert losses.exact_loss([1], [1], [1], 10) / math.exp(-10) == pytest.approx(1)
    with pytest.raises(InputError, match="from −10 to 10"):
        losses.exact_loss([1], [1], [1], 40)
    assert strength.strength_and_correlation([TRUTH, TRUTH], TRUTH).bound == 0
