"""Three exercises to do by hand, in a personal variant for each seed, and their answers.

A seed must give the same variant for good, on any machine. So the draws come from SHA-256 and not
from a library's generator, and a variant is accepted or drawn again by exact arithmetic alone.
Changing a draw or a condition here changes homework that has already been handed out.
"""

import hashlib
import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress, count, permutations, product
from numbers import Integral
from typing import Self, TypeVar

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.html import Table, plain

Row = tuple[int, ...]
ATTRIBUTES = ("density", "sugar")
GRADES = (1, 2, 3, 4)
TENTHS = [row for row in permutations(range(1, 7), 3) if sum(row) == 10]


class Draws:
    """Random choices that depend on nothing but a text."""

    def __init__(self, text: str) -> None:
        self._digests = (hashlib.sha256(f"{n}:{text}".encode()).digest() for n in count())

    def between(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        return low + int.from_bytes(next(self._digests), "big") % (high - low + 1)

    def several(self, n: int, low: int, high: int) -> Row:
        """n such numbers, perhaps with repeats."""
        return tuple(self.between(low, high) for _ in range(n))

    def labels(self, n: int) -> Row:
        """n labels, each +1 or −1."""
        return tuple(2 * bit - 1 for bit in self.several(n, 0, 1))


@dataclass(frozen=True, repr=False)
class Sheet:
    """A title over paragraphs, tables and smaller sheets. It shows as HTML or as plain text."""

    title: str
    parts: Sequence["str | Table | Sheet"]

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *map(str, self.parts)])

    def _repr_html_(self) -> str:
        parts = (plain(p) if isinstance(p, str) else p._repr_html_() for p in self.parts)
        body = "".join(f'<div style="margin:.8em 0">{part}</div>' for part in parts)
        heading = "font-weight:700;border-bottom:1px solid #8888"
        return f'<div><div style="{heading}">{plain(self.title)}</div>{body}</div>'


@dataclass(frozen=True)
class Stump:
    """Answers `above` where an attribute exceeds the cut, and the other label elsewhere."""

    attribute: int
    cut: float
    above: int

    def __call__(self, melon: Row) -> int:
        return self.above if melon[self.attribute] > self.cut else -self.above

    def __str__(self) -> str:
        return f"{ATTRIBUTES[self.attribute]} {'>' if self.above > 0 else '≤'} {self.cut}"


STUMPS = [Stump(*parts) for parts in product((0, 1), (1.5, 2.5, 3.5), (1, -1))]


@dataclass(frozen=True)
class ExactRound:
    """A round of AdaBoost in fractions."""

    weights: tuple[Fraction, ...]  #: going into the round
    stump: Stump
    error: Fraction

    @property
    def odds(self) -> Fraction:
        """(1 − ε)/ε."""
        return (1 - self.error) / self.error

    @property
    def alpha(self) -> float:
        """The stump's say (Z8.11)."""
        return math.log(self.odds) / 2


@dataclass(frozen=True)
class Boosting:
    """Three rounds of AdaBoost on graded melons, and the score of a new one."""

    melons: tuple[Row, ...]
    labels: Row
    new: Row

    @classmethod
    def drawn(cls, draws: Draws) -> Self:
        """A candidate, which may not be fair."""
        m, free = draws.between(9, 11), list(product(GRADES, GRADES))
        new, *melons = (free.pop(draws.between(0, len(free) - 1)) for _ in range(m + 1))
        melons.sort()
        # Three stumps' vote, with one label flipped, leaves far fewer ties than random labels.
        voters = [STUMPS[i] for i in draws.several(3, 0, len(STUMPS) - 1)]
        labels = [1 if sum(stump(x) for stump in voters) > 0 else -1 for x in melons]
        labels[draws.between(0, m - 1)] *= -1
        return cls(tuple(melons), tuple(labels), new)

    @cached_property
    def rounds(self) -> list[ExactRound]:
        """The three rounds, or fewer if one of them has a tie or a perfect stump."""
        rows = list(zip(self.melons, self.labels, strict=True))
        wrong = {stump: [stump(x) != f for x, f in rows] for stump in STUMPS}
        constant = [[f != label for f in self.labels] for label in (1, -1)]
        tickets, rounds = [1] * len(rows), list[ExactRound]()  # weights over a common denominator
        while len(rounds) < 3:
            lost = [sum(compress(tickets, missed)) for missed in [*wrong.values(), *constant]]
            least, total = min(lost), sum(tickets)
            if not least or lost.count(least) > 1 or lost.index(least) >= len(STUMPS):
                break
            stump = STUMPS[lost.index(least)]
            weights = tuple(Fraction(ticket, total) for ticket in tickets)
            rounds.append(ExactRound(weights, stump, Fraction(least, total)))
            # Z8.19 gives half of the weight to the wrong melons and half to the rest.
            factors = [total - least if missed else least for missed in wrong[stump]]
            tickets = [ticket * factor for ticket, factor in zip(tickets, factors, strict=True)]
        return rounds

    @property
    def score(self) -> float:
        """H at the new melon (Z8.4)."""
        return sum(one.alpha * one.stump(self.new) for one in self.rounds)

    def is_fair(self) -> bool:
        """Three different cuts and errors, small fractions, and a split but clear vote."""
        cuts = {(one.stump.attribute, one.stump.cut) for one in self.rounds}
        odds = math.prod(one.odds ** one.stump(self.new) for one in self.rounds)  # exp(2H)
        return (
            len(cuts) == 3
            and all(set(column) == set(GRADES) for column in zip(*self.melons, strict=True))
            and math.lcm(*(weight.denominator for weight in self.rounds[-1].weights)) <= 160
            and len({one.error for one in self.rounds}) == 3
            and len({one.stump(self.new) for one in self.rounds}) == 2
            and not Fraction(4, 5) < odds < Fraction(5, 4)
        )

    def question(self) -> list[str | Table]:
        """What the student is given."""
        rows = zip(count(1), self.melons, _signed(self.labels))
        return [
            "These melons are graded from 1 to 4 for density and for sugar. A stump cuts one "
            "attribute at 1.5, 2.5 or 3.5, and calls one side ripe (+1) and the other unripe (−1).",
            Table(["melon", *ATTRIBUTES, "label"], [[j, *x, f] for j, x, f in rows]),
            "(a) Run three rounds of AdaBoost. For each, give the stump of least weighted error, "
            "its error ε as a fraction, and its say α to three decimals.",
            f"(b) A new melon has density {self.new[0]} and sugar {self.new[1]}. Give its score H "
            "to two decimals. Does the ensemble call it ripe?",
        ]

    def solution(self) -> list[str | Table]:
        """The working."""
        weights = [
            [j + 1, *(f"{one.weights[j]}{' ✗' * (one.stump(x) != f)}" for one in self.rounds)]
            for j, (x, f) in enumerate(zip(self.melons, self.labels, strict=True))
        ]
        rounds = [[t, one.stump, one.error, one.alpha] for t, one in enumerate(self.rounds, 1)]
        terms = " ".join(f"{one.alpha * one.stump(self.new):+.3f}" for one in self.rounds)
        terms = terms.replace("+", "+ ").replace("-", "− ").removeprefix("+ ")
        return [
            "(a) The weights going into each round. A cross marks a mistake of that round's stump.",
            Table(["melon", "round 1", "round 2", "round 3"], weights),
            Table(["round", "ripe if", "ε", "α"], rounds),
            f"(b) H = {terms} = {self.answers()['1b H']}, so the ensemble calls the new melon "
            f"{'ripe' if self.score > 0 else 'unripe'}.",
        ]

    def answers(self) -> dict[str, str]:
        """The results alone, by part."""
        return {
            "1a ripe if": "; ".join(str(one.stump) for one in self.rounds),
            "1a ε": "; ".join(str(one.error) for one in self.rounds),
            "1a α": "; ".join(f"{one.alpha:.3f}" for one in self.rounds),
            "1b H": f"{self.score:+.2f}".replace("-", "−"),
        }


@dataclass(frozen=True)
class OutOfBagVote:
    """Five bagged trees' samples and answers, from which to estimate the ensemble's error."""

    labels: Row
    samples: tuple[Row, ...]  #: for each tree, the melons drawn, counted from 0
    said: tuple[Row, ...]  #: for each tree, its answer on every melon

    @classmethod
    def drawn(cls, draws: Draws) -> Self:
        """A candidate, which may not be fair."""
        m = draws.between(7, 9)
        labels = draws.labels(m)
        samples = tuple(tuple(sorted(draws.several(m, 0, m - 1))) for _ in range(5))
        # An unpruned tree is right on its own sample. These miss a third of the other melons.
        said = tuple(
            tuple(f if j in sample or draws.between(0, 2) else -f for j, f in enumerate(labels))
            for sample in samples
        )
        return cls(labels, samples, said)

    @cached_property
    def judges(self) -> list[list[int]]:
        """For each melon, the trees that never saw it."""
        melons = range(len(self.labels))
        return [[t for t, sample in enumerate(self.samples) if j not in sample] for j in melons]

    @property
    def ballots(self) -> list[list[int]]:
        """For each melon, the answers of those trees."""
        return [[self.said[t][j] for t in trees] for j, trees in enumerate(self.judges)]

    @property
    def missed(self) -> list[int]:
        """The melons that the out-of-bag vote gets wrong, numbered from 1 (Z8.20)."""
        return self._missed_by(self.ballots)

    @property
    def missed_by_all(self) -> list[int]:
        """The melons that the vote of all five trees gets wrong."""
        return self._missed_by(zip(*self.said, strict=True))

    def is_fair(self) -> bool:
        """Every melon gets an untied vote, one is split, and the two errors asked for differ."""
        return (
            all(sum(votes) for votes in self.ballots)
            and any(len(set(votes)) == 2 for votes in self.ballots)
            and len(self.missed_by_all) < len(self.missed) < len(self.labels) / 2
            and all(len(set(sample)) < len(sample) for sample in self.samples)
            and all(len({self.labels[j] for j in sample}) == 2 for sample in self.samples)
        )

    def question(self) -> list[str | Table]:
        """What the student is given."""
        trees = [f"h{digit}" for digit in "₁₂₃₄₅"]
        samples = [", ".join(str(j + 1) for j in sample) for sample in self.samples]
        rows = zip(count(1), _signed(self.labels), *map(_signed, self.said))
        return [
            f"Five trees were bagged on {len(self.labels)} melons. Here are their bootstrap "
            "samples, and then what each tree says of each melon.",
            Table(["tree", "melons drawn"], zip(trees, samples, strict=True)),
            Table(["melon", "label", *trees], rows),
            "(a) Which melons does the out-of-bag vote get wrong? Give the out-of-bag error.",
            "(b) Give the error of the vote of all five trees. Why is it lower?",
        ]

    def solution(self) -> list[str | Table]:
        """The working."""
        rows = [
            [
                j + 1,
                ", ".join(str(t + 1) for t in self.judges[j]),
                " ".join(_signed(votes)),
                "wrong" if j + 1 in self.missed else "right",
            ]
            for j, votes in enumerate(self.ballots)
        ]
        _, out_of_bag, all_trees = self.answers().values()
        return [
            Table(["melon", "unseen by", "they say", "vote"], rows),
            f"(a) The out-of-bag error is {out_of_bag}.",
            f"(b) The vote of all five has the error {all_trees}. It lets trees vote on melons "
            "that they were trained on, and there they are always right.",
        ]

    def answers(self) -> dict[str, str]:
        """The results alone, by part."""
        return {
            "2a wrong": "; ".join(map(str, self.missed)),
            "2a error": f"{len(self.missed)}/{len(self.labels)}",
            "2b error": f"{len(self.missed_by_all)}/{len(self.labels)}",
        }

    def _missed_by(self, ballots: Iterable[Sequence[int]]) -> list[int]:
        return [j + 1 for j, votes in enumerate(ballots) if sum(votes) * self.labels[j] < 0]


@dataclass(frozen=True)
class Averaging:
    """Three weighted regressors on two melons, whose squared error is to be split."""

    tenths: Row  #: the members' weights, times ten
    truth: Row
    said: tuple[Row, ...]  #: for each member, its prediction for each melon

    @classmethod
    def drawn(cls, draws: Draws) -> Self:
        """A candidate, which may not be fair."""
        tenths = TENTHS[draws.between(0, len(TENTHS) - 1)]
        first, second = (cls._three_estimates(tenths, draws) for _ in range(2))
        return cls(tenths, draws.several(2, 9, 12), tuple(zip(first, second, strict=True)))

    @cached_property
    def ensemble(self) -> list[Fraction]:
        """H for each melon (Z8.23)."""
        return [self._weighted(column) for column in zip(*self.said, strict=True)]

    @property
    def errors(self) -> list[Fraction]:
        """Each member's squared error (Z8.33)."""
        return [_mean_square(member, self.truth) for member in self.said]

    @property
    def ambiguities(self) -> list[Fraction]:
        """Each member's ambiguity (Z8.34)."""
        return [_mean_square(member, self.ensemble) for member in self.said]

    @property
    def split(self) -> tuple[Fraction, Fraction, Fraction]:
        """Ē, Ā, and E measured directly (Z8.35)."""
        error = _mean_square(self.ensemble, self.truth)
        return self._weighted(self.errors), self._weighted(self.ambiguities), error

    def is_fair(self) -> bool:
        """None of the quantities is zero, and no two are alike by accident."""
        return len({0, *self.errors, *self.split}) == 7

    def question(self) -> list[str | Table]:
        """What the student is given."""
        rows = [[f"h{'₁₂₃'[i]}", f"0.{self.tenths[i]}", *self.said[i]] for i in range(3)]
        return [
            "Three members estimate the percentage of sugar in two melons. The ensemble H is "
            "their weighted average, and the two melons count equally.",
            Table(["member", "weight", "melon 1", "melon 2"], [*rows, ["truth", "", *self.truth]]),
            "(a) Give H for each melon.",
            "(b) Give the members' weighted squared error Ē and their weighted ambiguity Ā. Then "
            "work out the ensemble's squared error E directly, and confirm that E = Ē − Ā.",
            "(c) Is the ensemble better than its best member?",
        ]

    def solution(self) -> list[str | Table]:
        """The working."""
        H, mean, ambiguity, error, better = self.answers().values()
        rows = zip(
            ["h₁", "h₂", "h₃"], *map(_decimals, (self.errors, self.ambiguities)), strict=True
        )
        [best] = _decimals([min(self.errors)])
        return [
            f"(a) H is {H.replace(';', ' and')}.",
            "(b) Average each member's squared distance from the truth, and from H, over the two "
            "melons. Then weigh the members.",
            Table(["member", "error", "ambiguity"], [*rows, ["weighted", mean, ambiguity]]),
            f"H's own squared error is {error}, and indeed {mean} − {ambiguity} = {error}.",
            f"(c) {better.capitalize()}: the best member's error is {best}.",
        ]

    def answers(self) -> dict[str, str]:
        """The results alone, by part."""
        return {
            "3a H": "; ".join(_decimals(self.ensemble)),
            **dict(zip(["3b Ē", "3b Ā", "3b E"], _decimals(self.split), strict=True)),
            "3c": "yes" if self.split[-1] < min(self.errors) else "no",
        }

    @staticmethod
    def _three_estimates(tenths: Row, draws: Draws) -> Row:
        """Different numbers, whose weighted average is a fourth whole number."""
        while True:
            said = draws.several(3, 6, 15)
            H, rest = divmod(sum(w * h for w, h in zip(tenths, said, strict=True)), 10)
            if not rest and len({H, *said}) == 4:
                return said

    def _weighted(self, values: Sequence[int | Fraction]) -> Fraction:
        return Fraction(sum(w * value for w, value in zip(self.tenths, values, strict=True)), 10)


Exercise = TypeVar("Exercise", Boosting, OutOfBagVote, Averaging)


@dataclass(frozen=True, repr=False)
class Homework:
    """One student's three exercises. It shows as the question sheet."""

    seed: str
    boosting: Boosting
    out_of_bag: OutOfBagVote
    averaging: Averaging

    def questions(self) -> Sheet:
        """The sheet to hand out."""
        parts = [Sheet(title, one.question()) for title, one in self._exercises.items()]
        return Sheet(f"Homework for {self.seed}", parts)

    def solutions(self) -> Sheet:
        """The same exercises, worked."""
        parts = [Sheet(title, one.solution()) for title, one in self._exercises.items()]
        return Sheet(f"Solutions for {self.seed}", parts)

    def answers(self) -> dict[str, str]:
        """The results alone, by part: this student's line of the answer key."""
        return {k: v for one in self._exercises.values() for k, v in one.answers().items()}

    def __repr__(self) -> str:
        return repr(self.questions())

    def _repr_html_(self) -> str:
        return self.questions()._repr_html_()

    @property
    def _exercises(self) -> dict[str, Boosting | OutOfBagVote | Averaging]:
        return {
            "1. Three rounds of AdaBoost": self.boosting,
            "2. An out-of-bag estimate": self.out_of_bag,
            "3. Error and ambiguity": self.averaging,
        }


def homework(seed: int | str) -> Homework:
    """The variant for a seed, such as a student number.

    Case, spaces, full-width characters and a number's leading zeros make no difference, and
    neither does writing a number as text.
    """
    text = _as_text(seed)
    key = "".join(unicodedata.normalize("NFKC", text).split()).upper()
    key = key.lstrip("0") if key.isdigit() else key
    first, second, third = (Draws(f"{number}:{key}") for number in (1, 2, 3))
    return Homework(
        text, _fair(Boosting, first), _fair(OutOfBagVote, second), _fair(Averaging, third)
    )


def answer_key(seeds: Iterable[int | str]) -> Table:
    """The answers for a class, a row for each seed."""
    sheets = _for_each(seeds)
    rows = [[sheet.seed, *sheet.answers().values()] for sheet in sheets]
    return Table(["seed", *sheets[0].answers()], rows)


def handouts(seeds: Iterable[int | str]) -> str:
    """A web page of the question sheets for a class, each starting a new page when printed."""
    style = "body>div{break-after:page}table{break-inside:avoid}td,th{padding:0 .8em}"
    style += "td{text-align:center}body{font:11pt sans-serif;max-width:44em}"
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><style>{style}</style>'
    sheets = "".join(sheet._repr_html_() for sheet in _for_each(seeds))
    return f"{head}<title>Homework</title>{sheets}</html>"


def _fair(kind: type[Exercise], draws: Draws) -> Exercise:
    while not (candidate := kind.drawn(draws)).is_fair():
        pass
    return candidate


def _for_each(seeds: Iterable[int | str]) -> list[Homework]:
    one = isinstance(seeds, str) or not isinstance(seeds, Iterable)
    if one or not (sheets := [homework(seed) for seed in seeds]):
        raise InputError('Give a list of seeds, such as ["2024A017", "2024A018"].')
    return sheets


def _as_text(seed: object) -> str:
    if isinstance(seed, float) and seed.is_integer() and abs(seed) < 10**15:
        seed = int(seed)  # a column of student numbers is often read as floats
    if isinstance(seed, bool) or not isinstance(seed, Integral | str) or not str(seed).strip():
        raise InputError(f'A seed is a whole number or a text, such as "2024A017", not {seed!r}.')
    return str(seed).strip()


def _mean_square(these: Sequence[int | Fraction], those: Sequence[int | Fraction]) -> Fraction:
    return Fraction(sum((a - b) ** 2 for a, b in zip(these, those, strict=True)), len(these))


def _signed(labels: Iterable[int]) -> list[str]:
    return ["+1" if label > 0 else "−1" for label in labels]


def _decimals(values: Iterable[Fraction]) -> list[str]:
    return [f"{float(value):g}" for value in values]
