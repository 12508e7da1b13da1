"""Verdicts on a function that raised an error: where in the student's code it happened."""

import sys
import traceback
from types import FrameType

from ensemble_lib.base.words import later, tr
from ensemble_lib.checks.verdict import Verdict

RAISED_AT = (
    later("The error is in {name}, at line {n}: {code}"),
    later("The error is in {name}, at line {n}."),
)
CALLED_AT = (
    later("The call came from {name}, at line {n}: {code}"),
    later("The call came from {name}, at line {n}."),
)


class UnusableResult(Exception):
    """A result does not have the form that the exercise asks for. The message says what does."""


def unwritten(error: NotImplementedError, claim: str) -> Verdict:
    """Names the function that has no body, which may be an earlier step."""
    names = [call.name for call in _own_calls(error) if call.name.isidentifier()]
    if len(set(names)) > 1:
        lines = (
            tr("{} needs {}, which has no body yet.", names[0], names[-1]),
            tr("Write {} first and run its cell. Then run this one again.", names[-1]),
        )
    else:
        empty = (
            tr("{} has no body yet.", names[0]) if names else tr("The function has no body yet.")
        )
        lines = (empty, tr("Write it, then run this again."))
    return Verdict("not attempted", claim, lines)


def explained(error: Exception) -> list[str]:
    """The error, then the function and line that raised it, then the line that led there."""
    if isinstance(error, UnusableResult):
        return [str(error)]
    lines, calls = [tr("It raised {}: {}", type(error).__name__, error)], _own_calls(error)
    if calls:
        lines.append(_quoting(calls[-1], *RAISED_AT))
    if calls and calls[0].name != calls[-1].name:
        lines.append(_quoting(calls[0], *CALLED_AT))
    return lines


def _quoting(call: traceback.FrameSummary, with_code: str, without: str) -> str:
    return tr(with_code if call.line else without, name=call.name, n=call.lineno, code=call.line)


def _own_calls(error: Exception) -> list[traceback.FrameSummary]:
    """The calls that led to the error, outermost first, less those inside libraries."""
    calls = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(call for call in calls if not _in_library(call[0]))


def _in_library(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    known = package in {"ensemble_lib", "numpy"} or package in sys.stdlib_module_names
    return known or "site-packages" in frame.f_code.co_filename
