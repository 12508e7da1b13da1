import numpy as np

from ensemble_lib.checks.adaboost import check_learner_weight, check_weighted_error


def test_a_failure_shows_both_sides_and_the_case():
    verdict = check_learner_weight(lambda e: 1.5 * np.log((1 - e) / e))
    assert not verdict and verdict.gap > 0.1
    assert all(
        part in repr(verdict) for part in ("Z8.11", "With error = ", "numerical minimisation")
    )
    assert verdict.hint == "Every result is 3 times what it should be."


def test_nan_never_passes():
    assert not check_learner_weight(lambda e: np.log(-e))


def test_a_students_exception_or_missing_return_is_a_verdict():
    assert "ZeroDivisionError" in repr(check_learner_weight(lambda e: 1 // 0))
    assert "`return` missing" in repr(check_learner_weight(lambda e: None))
    assert "with (D, f, h)" in repr(check_weighted_error(lambda D: 0))


def test_a_formula_that_changes_its_arguments_spoils_no_later_check():
    check_weighted_error(lambda D, f, h: D.fill(0) or 0)
    assert check_weighted_error()
