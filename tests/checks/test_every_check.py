"""What every check must do. A new check is tested here without being listed."""

from dataclasses import replace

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
