"""The one mechanism behind every check: two routes to a quantity, compared on many seeded cases."""

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ensemble_lib.base.arrays import Array
from ensemble_lib.base.words import counted
from ensemble_lib.checks.verdict import Verdict

Formula = Callable[..., Any]
Case = dict[str, Any]


class CheckFailed(AssertionError):
    """The library's own formula is wrong. This stops the book from building."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Check:
    """Call it to check the library's formula, or call it with your own.

    Args:
        equations: The textbook's numbers for what is checked, such as "8.11".
        claim: The statement, in plain Unicode.
        formula: The library's function. It is given, in order, the entries of a case that its
            arguments name, and so is a function handed in.
        cases: Draws one case, a dict of named inputs.
        route: The independent route in words, to follow "by": "numerical minimisation".
        reference: That route. It is given, by name, the entries that it asks for.
        measure: If the claim is about something that follows from the formula's result, this
            computes it: from the result, and the entries that it asks for.
        relation: How the formula's side must stand to the reference's.
        tolerance: The gap allowed, in proportion to the reference where that exceeds 1.
        mistakes: Plausible wrong formulas, each under the hint that a student who writes it gets.
    """

    equations: tuple[str, ...] = ()
    claim: str
    formula: Formula
    cases: Callable[[np.random.Generator], Case]
    n_cases: int = 200
    route: str
    reference: Formula
    measure: Formula | None = None
    relation: Literal["=", "≥", "≤"] = "="
    tolerance: float = 1e-9
    mistakes: Mapping[str, Formula] = field(default_factory=dict)

    def __call__(self, formula: Formula | None = None) -> Verdict:
        """A verdict on the formula. If it is the library's and it fails, raise instead."""
        if formula is not None:
            return self._judge(formula)
        verdict = self._judge(self.formula)
        if not verdict:
            raise CheckFailed(repr(verdict))
        return verdict

    def __repr__(self) -> str:
        return (
            f"<Check of {self.claim}. Call it, with a function of ({', '.join(self.arguments)}).>"
        )

    @cached_property
    def arguments(self) -> list[str]:
        """What a formula is given, in order."""
        return list(_asked(self.formula, self._cases[0]))

    @cached_property
    def _cases(self) -> list[Case]:
        return [self.cases(np.random.default_rng(seed)) for seed in range(self.n_cases)]

    @cached_property
    def _expected(self) -> list[Array]:
        return [np.asarray(self.reference(**_asked(self.reference, c))) for c in self._cases]

    def _judge(self, formula: Formula) -> Verdict:
        numbers = ", ".join(f"Z{number}" for number in self.equations)
        claim = f"{self.claim} ({numbers})" if numbers else self.claim
        got: list[Array] = []
        for case in self._cases:
            try:
                got.append(self._evaluate(formula, case))
            except NotImplementedError:
                return Verdict("not attempted", claim, ("Write it, then run this again.",))
            except Exception as error:  # a student's code may raise anything
                raised = f"With {self._describe(case)} it raised {type(error).__name__}: {error}"
                call = f"The check calls it with ({', '.join(self.arguments)})."
                return Verdict("fails", claim, (raised, call))

        gaps = [_gap(*sides, self.relation) for sides in zip(got, self._expected, strict=True)]
        worst, holds = int(np.argmax(gaps)), max(gaps) <= self.tolerance
        sides = self._sides(got[worst], self._expected[worst])
        size = (
            "Nothing in excess"
            if holds and self.relation != "="
            else f"Largest gap {gaps[worst]:.1g}"
        )
        summary = f"{size} in {counted(len(gaps), 'case')} (allowed: {self.tolerance:.1g})."
        if holds:
            return Verdict("holds", claim, (f"{summary} For example, {sides}.",), gaps[worst])
        broke = f"With {self._describe(self._cases[worst])}: {sides}."
        return Verdict("fails", claim, (summary, broke), gaps[worst], self._diagnose(got))

    def _sides(self, got: Array, expected: Array) -> str:
        """Both results in words; of long ones, the entry in which they stand worst."""
        entry = ""
        if got.shape == expected.shape and got.size > 3:
            at = max(
                np.ndindex(got.shape),
                key=lambda i: _gap(got[*i, ...], expected[*i, ...], self.relation),
            )
            entry, got, expected = "one result is ", got[at], expected[at]
        return f"{entry}{_short(got)} by the formula, {_short(expected)} by {self.route}"

    def _evaluate(self, formula: Formula, case: Case) -> Array:
        with np.errstate(all="ignore"):  # a NaN shows in the verdict
            result = formula(*(copy.deepcopy(case[name]) for name in self.arguments))
            if result is ...:
                raise NotImplementedError
            if result is None:
                raise TypeError("None is not an answer here. Is a `return` missing?")
            if self.measure:
                result = self.measure(result, **_asked(self.measure, case, skip=1))
        return np.asarray(result)

    def _diagnose(self, got: list[Array]) -> str:
        """The known mistake that gives these very results, or else a pattern in them."""
        for hint, mistake in self.mistakes.items():
            try:
                pairs = zip(got, self._cases, strict=True)
                if all(_gap(one, self._evaluate(mistake, case)) < 1e-7 for one, case in pairs):
                    return hint
            except Exception:  # this mistake raises where the student's did not
                continue
        for one, expected in zip(got, self._expected, strict=True):
            if one.shape != expected.shape:
                return f"The result has shape {one.shape}, where {expected.shape} is expected."
        mine, right = (np.concatenate([a.ravel() for a in side]) for side in (got, self._expected))
        if self.relation == "=" and _numeric(mine) and _numeric(right) and right.any():
            ratios = mine[abs(right) > 1e-3] / right[abs(right) > 1e-3]
            if len(ratios) > 2 and np.isfinite(ratios).all() and np.ptp(ratios) < 1e-3:
                return f"Every result is {np.median(ratios):.3g} times what it should be."
        return ""

    def _describe(self, case: Case) -> str:
        return ", ".join(f"{name} = {_short(case[name])}" for name in self.arguments)


def _asked(function: Formula, case: Case, skip: int = 0) -> Case:
    names = list(inspect.signature(function).parameters)[skip:]
    return {name: case[name] for name in names if name in case}


def _gap(got: Array, expected: Array, relation: str = "=") -> float:
    """How far the formula's side is from standing as it should; below 0 if a bound has room."""
    if got.shape != expected.shape:
        return np.inf
    if not (_numeric(got) and _numeric(expected)):
        return float(np.any(got != expected))
    got, expected = got.astype(float), expected.astype(float)
    with np.errstate(invalid="ignore"):
        over = (got - expected) / np.maximum(1, abs(expected))
    gaps = {"=": abs(over), "≤": over, "≥": -over}[relation]
    same = (got == expected) | (np.isnan(got) & np.isnan(expected))
    return float(np.where(same, 0, np.where(np.isnan(gaps), np.inf, gaps)).max(initial=-np.inf))


def _numeric(values: Array) -> bool:
    return values.dtype.kind in "biuf"


def _short(value: Any) -> str:
    if not isinstance(value, np.ndarray | np.generic | float):
        return repr(value)
    formats: Any = {"float_kind": "{:.6g}".format if np.ndim(value) == 0 else "{:.4g}".format}
    text = np.array2string(np.asarray(value), threshold=12, separator=", ", formatter=formats)
    return " ".join(text.split())
