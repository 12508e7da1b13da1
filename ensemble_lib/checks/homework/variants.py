"""From a seed to a student's three exercises."""

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from numbers import Integral
from typing import TypeVar

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.html import Table
from ensemble_lib.base.inputs import check_option
from ensemble_lib.base.words import tr, trc
from ensemble_lib.checks.homework.averaging import Averaging
from ensemble_lib.checks.homework.blanks import Blank
from ensemble_lib.checks.homework.boosting import Boosting
from ensemble_lib.checks.homework.draws import Draws
from ensemble_lib.checks.homework.out_of_bag import OutOfBagVote
from ensemble_lib.checks.homework.sheet import Sheet

Exercise = TypeVar("Exercise", Boosting, OutOfBagVote, Averaging)
#: The exercises to set: one number, several, or None for all three.
Only = int | Collection[int] | None


@dataclass(frozen=True, repr=False)
class Homework:
    """One student's three exercises. It shows as the question sheet."""

    seed: str
    boosting: Boosting
    out_of_bag: OutOfBagVote
    averaging: Averaging

    def questions(self, only: Only = None) -> Sheet:
        """The sheet to hand out: all three exercises, or those with these numbers."""
        questions = [question for question, _ in self.form(only)]
        return Sheet(tr("Homework for {seed}", seed=self.seed), questions)

    def solutions(self) -> Sheet:
        """The same exercises, worked. In a notebook they are folded until clicked."""
        parts = [Sheet(title, one.solution()) for title, one in self._exercises.items()]
        return Sheet(tr("Solutions for {seed}", seed=self.seed), parts, folded=True)

    def answers(self) -> dict[str, str]:
        """The results alone, by part: this student's line of the answer key."""
        return {k: v for one in self._exercises.values() for k, v in one.answers().items()}

    def form(self, only: Only = None) -> list[tuple[Sheet, list[Blank]]]:
        """Each exercise's question, with the places for its answers."""
        exercises = dict(enumerate(self._exercises.items(), start=1))
        numbers = only if isinstance(only, Collection) and len(only) else [only]
        wanted = [check_option("only", number, [None, *exercises]) for number in numbers]
        return [
            (Sheet(title, one.question()), one.blanks())
            for number, (title, one) in exercises.items()
            if only is None or number in wanted
        ]

    def blanks(self, only: Only = None) -> list[Blank]:
        """The places for answers, in order."""
        return [blank for _, blanks in self.form(only) for blank in blanks]

    def check(self, answers: Mapping[str, object]) -> Table:
        """Mark answers, given by key. With none, the table lists the keys."""
        blanks = {blank.key: blank for blank in self.blanks()}
        for key in answers:
            check_option(tr("The key of an answer"), key, blanks)
        rows = [
            [key, blank.label, str(answers.get(key, "")), blank.mark(answers.get(key)).message]
            for key, blank in blanks.items()
        ]
        header = [
            trc("of an answer", "key"),
            trc("on a sheet", "question"),
            tr("answer"),
            tr("mark"),
        ]
        return Table(header, rows, tr("Answers for {seed}", seed=self.seed))

    def __repr__(self) -> str:
        return repr(self.questions())

    def _repr_html_(self) -> str:
        return self.questions()._repr_html_()

    @property
    def _exercises(self) -> dict[str, Boosting | OutOfBagVote | Averaging]:
        return {
            tr("1. Three rounds of AdaBoost"): self.boosting,
            tr("2. An out-of-bag estimate"): self.out_of_bag,
            tr("3. Error and ambiguity"): self.averaging,
        }


def homework(seed: int | str, secret: str | None = None) -> Homework:
    """The variant for a seed, such as a student number.

    Case, spaces, full-width characters and a number's leading zeros make no difference, and
    neither does writing a number as text. A teacher's secret word gives another variant, which
    no seed gives without it.
    """
    text = _as_text(seed)
    first, second, third = (Draws(f"{number}:{_source(text, secret)}") for number in (1, 2, 3))
    if secret is None:
        boosting = _fair(lambda: Boosting.drawn(first))
        out_of_bag = _fair(lambda: OutOfBagVote.drawn(second))
    else:
        # Left to chance, the first stump mostly misses one melon, and the five trees miss none.
        by_stump, by_trees = first.between(1, 2), second.between(1, 2)
        boosting = _fair(
            lambda: Boosting.drawn(first),
            lambda one: one.rounds[0].error * len(one.melons) == by_stump,
        )
        out_of_bag = _fair(
            lambda: OutOfBagVote.drawn(second, hard=by_trees),
            lambda one: len(one.missed_by_all) == by_trees,
        )
    return Homework(text, boosting, out_of_bag, _fair(lambda: Averaging.drawn(third)))


def sheet_code(seed: str, secret: str | None) -> str:
    """Four letters on a printed sheet, which show whether some answers belong to it."""
    letters = "BCDFGHJKMNPQRSTWXZ"
    draws = Draws(f"code:{_source(seed, secret)}")
    return "".join(letters[i] for i in draws.several(4, 0, len(letters) - 1))


def _source(seed: str, secret: str | None) -> str:
    """The text that decides the draws. It holds a space only if there is a secret."""
    if secret is None:
        return canonical(seed)
    if not isinstance(secret, str) or not secret.strip():
        raise InputError("The secret must be a text that is not empty.")
    return f"{canonical(secret)} {canonical(seed)}"


def _fair(
    draw: Callable[[], Exercise], wanted: Callable[[Exercise], bool] = lambda _: True
) -> Exercise:
    while not ((candidate := draw()).is_fair() and wanted(candidate)):
        pass
    return candidate


def canonical(text: str) -> str:
    """What all the ways of writing one seed have in common."""
    key = "".join(unicodedata.normalize("NFKC", text).split()).upper()
    return key.lstrip("0") if key.isdigit() else key


def _as_text(seed: object) -> str:
    if isinstance(seed, float) and seed.is_integer() and abs(seed) < 10**15:
        seed = int(seed)  # a column of student numbers is often read as floats
    if isinstance(seed, bool) or not isinstance(seed, Integral | str) or not str(seed).strip():
        raise InputError(
            'A seed is a whole number or a text, such as "2024A017", not {seed!r}.', seed=seed
        )
    return str(seed).strip()
