"""What every check must do. A new check is tested here without being listed."""

from dataclasses import replace

import numpy as np
import pytest

from ensemble_lib.checks import all_checks
from ensemble_lib.checks.check import CheckFailed

CHECKS = all_checks()
every_check = pytest.mark.parametrize("check", CHECKS.values(), ids=CHECKS)


@every_check
def test_it_passes_the_library_and_names_each_known_mistake(check):
    assert check().outcome == "holds"
    assert check.mistakes, "a check must be shown to fail"
    for hint, mistake in check.mistakes.items():
        verdict = check(mistake)
        assert (verdict.outcome, verdict.hint) == ("fails", hint)


@every_check
def test_a_wrong_library_formula_raises(check):
    mistake = next(iter(check.mistakes.values()))
    broken = replace(check, formula=mistake)
    vars(broken).update(arguments=check.arguments, _expected=check._expected)
    with pytest.raises(CheckFailed, match="Fails"):
        broken()


@every_check
def test_an_unwritten_formula_is_not_attempted(check):
    def unwritten(*_):
        raise NotImplementedError

    assert check(unwritten).outcome == "not attempted"


#: The axes that an exercise fixes: three classes, and a leaf's two shares.
STATED = {("P", 2), ("shares", 0)}


@every_check
def test_its_cases_vary_every_size_and_use_fractions(check):
    for name in check.arguments:
        values = [np.asarray(case[name]) for case in check._cases]
        for axis in range(values[0].ndim):
            assert (name, axis) in STATED or len({one.shape[axis] for one in values}) > 1, name
        if values[0].dtype.kind in "if" and values[0].ndim == 0:
            assert len({one.item() for one in values}) > 1, name
        if values[0].dtype.kind == "f" and name != "y":
            assert any(np.any(one % 1) for one in values), name


@every_check
def test_no_constant_passes_and_every_case_has_an_answer(check):
    for constant in (0, 1, 1e9, np.inf, np.nan):
        assert check(lambda *_, c=constant: c).outcome == "fails"
    no_cut = [0, np.inf] if check is CHECKS["check_lab_best_cut"] else None  # as its text says
    answers = [one for one in check._expected if one.dtype.kind == "f" and one.tolist() != no_cut]
    assert all(np.isfinite(one).all() for one in answers)


@pytest.mark.parametrize("name", [name for name, check in CHECKS.items() if check.bounded])
def test_a_bound_says_something_in_every_case_and_must_be_tight(name):
    check = CHECKS[name]
    for bound, quantity in zip(check._expected, check._by(check.bounded[1]), strict=True):
        assert np.all(bound < 1) and np.any(quantity > 0)
    for looser in (lambda b: b * 1.02, lambda b: b + 0.01, np.sqrt, np.ones_like):
        assert not check(lambda *given, f=looser: f(np.abs(check.formula(*given))))
    beaten = replace(check, bounded=("more", lambda: check._expected[0] + 0.01), n_cases=1)
    with pytest.raises(CheckFailed, match="least room"):
        beaten()
