"""Why combine: the question that opens "Averaging and voting", and the three reasons.

The reasons are shown on made-up melons. Their density and sugar run from 0 to 1, and a melon is
ripe if the two add up to more than 1.
"""

from dataclasses import dataclass, replace
from itertools import islice
from typing import cast

import numpy as np

from ensemble_lib import AdaBoostClassifier, VotingClassifier
from ensemble_lib.base.arrays import Floats, Ints, last
from ensemble_lib.base.words import later, tr, trn
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.figures.kit import (
    MELONS,
    TWO_CLASSES,
    Axis,
    Boundary,
    Choice,
    Figure,
    Line,
    Mark,
    Panel,
    Points,
    PointSet,
    Scene,
    size_slider,
)
from ensemble_lib.figures.kit.grid import Grid
from ensemble_lib.figures.kit.marks import NO_ANSWER, REJECTED_KEY
from ensemble_lib.figures.voting import PIXELS, four_members


def ask(data: PointSet, learner: int) -> Boundary:
    """The answers of one learner, counted from 1, or for 0 those of the majority."""
    members = four_members(data)
    model = members[learner - 1] if learner else VotingClassifier(members, "majority")
    return Boundary(model.fit(data.X, data.y), data, PIXELS)


def answers_scene(answers: Boundary, data: PointSet, learner: int) -> Scene:
    regions = answers.regions()
    area = np.outer(np.diff(regions.y_edges), np.diff(regions.x_edges))
    split = area[regions.classes == NO_ANSWER].sum() / area.sum()
    marks = regions, *data.dots(), replace(REJECTED_KEY, label=tr("two against two"))
    title = tr("The answers of learner {}", learner) if learner else tr("The vote of four learners")
    return Scene(
        [data.panel(title, *marks, aspect=0.58)], {tr("Area with no answer"): f"{split:.0%}"}
    )


split_vote = Figure(
    name="split-vote",
    caption=tr(
        "The background is the answer that any other melon would get: green for ripe, and "
        "orange for unripe."
    ),
    description=tr(
        "Four learners draw four different boundaries through the seventeen melons. Their "
        "vote leaves grey patches, where two say ripe and two say unripe."
    ),
    controls=[
        Choice(
            "learner",
            tr("Ask"),
            {0: tr("all four")} | {i: tr("learner {}", i) for i in (1, 2, 3, 4)},
        )
    ],
    prepare=ask,
    scene=answers_scene,
    data=TWO_CLASSES,
)

MOST = 15  # members
FEW, MANY = 6, 60  # melons
TURN, SHIFT = np.pi / 12, 0.08  # the steps of a search


@dataclass(frozen=True)
class Cut:
    """A line at `offset` from the centre. The side that `angle` points to is ripe."""

    angle: float
    offset: float

    @classmethod
    def at_random(cls, rng: np.random.Generator) -> "Cut":
        return cls(rng.uniform(0, 2 * np.pi), rng.uniform(-0.5, 0.5))

    def predict(self, X: Floats) -> Ints:
        return np.where((X - 0.5) @ [np.cos(self.angle), np.sin(self.angle)] > self.offset, 1, -1)

    def mistakes(self, melons: PointSet) -> int:
        return int(np.sum(self.predict(melons.X) != melons.y))

    def ends(self) -> Floats:
        """The x and the y of two of its points, both outside the plot."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return 0.5 + self.offset * np.array([[cos], [sin]]) + np.outer([-sin, cos], [-0.75, 0.75])


TRUTH = Cut(np.pi / 4, 0)
#: Evenly spread over the square, with none on the true boundary.
NEW_MELONS = (np.indices((100, 100)).reshape(2, -1).T + np.array([0.5, 0.25])) / 100


def made_up(m: int, rng: np.random.Generator) -> PointSet:
    """As many ripe melons as unripe ones, at random places."""
    X = rng.uniform(0.04, 0.96, (m, 2))
    codes = np.arange(m) % 2
    X = np.where(((TRUTH.predict(X) > 0) == codes)[:, None], X, 1 - X)
    x, y = (Axis(axis.label, 0, 1, ticks=(0, 1)) for axis in (MELONS.x_axis, MELONS.y_axis))
    return replace(MELONS, x_axis=x, y_axis=y).with_rows(np.c_[X, codes, 1 + np.arange(m)])


@dataclass(frozen=True)
class Experiment:
    """Training melons, the vote of the members that were learnt from them, and their lines."""

    melons: PointSet
    vote: Vote
    cuts: list[Cut]
    title: str
    note: str


def too_few_melons(rng: np.random.Generator) -> Experiment:
    """The members are drawn at random from the lines that get every melon right."""
    melons = made_up(FEW, rng)
    tried = iter(lambda: Cut.at_random(rng), None)
    cuts = [*islice((cut for cut in tried if not cut.mistakes(melons)), MOST)]
    note = tr("Every line gets all {} melons right, so the data cannot say which to trust.", FEW)
    vote = Vote(cuts, np.ones(MOST), melons.labels)
    return Experiment(melons, vote, cuts, tr("Too few melons"), note)


def search(cut: Cut, melons: PointSet) -> Cut:
    """Turn or shift a line by one step at a time, for as long as that makes fewer mistakes."""
    moves = [(0.0, 0.0), (TURN, 0.0), (-TURN, 0.0), (0.0, SHIFT), (0.0, -SHIFT)]
    near = [Cut(cut.angle + turn, cut.offset + shift) for turn, shift in moves]
    best = min(near, key=lambda one: one.mistakes(melons))
    return cut if best == cut else search(best, melons)


def searches_that_stop(rng: np.random.Generator) -> Experiment:
    """Each member is where a search ends that began at a random line."""
    melons = made_up(MANY, rng)
    cuts = [search(Cut.at_random(rng), melons) for _ in range(MOST)]
    note = tr("Each line starts at random, and turns or shifts until no small step helps.")
    vote = Vote(cuts, np.ones(MOST), melons.labels)
    return Experiment(melons, vote, cuts, tr("Searches get stuck"), note)


def stumps_only(rng: np.random.Generator) -> Experiment:
    """The members are AdaBoost's stumps."""
    melons = made_up(MANY, rng)
    vote = AdaBoostClassifier(n_estimators=MOST).fit(melons.X, melons.y).vote_
    roots = [(stump.tree_.feature[0], stump.tree_.threshold[0]) for stump in vote.members]
    cuts = [Cut(feature * np.pi / 2, threshold - 0.5) for feature, threshold in roots]
    note = tr("A stump cuts along one axis. AdaBoost's weighted vote of stumps can make stairs.")
    return Experiment(melons, vote, cuts, tr("No stump can slant"), note)


REASONS = {
    later("statistical"): too_few_melons,
    later("computational"): searches_that_stop,
    later("representational"): stumps_only,
}


def lead_of_ripe(vote: Vote, X: Floats) -> Floats:
    """From −1, where all members say unripe, to 1. It is 0 for a tie."""
    return np.diff(last(vote.staged_totals(X)))[:, 0] / vote.weights.sum()


def reason_scene(run: Experiment, size: int) -> Scene:
    melons = run.melons
    vote = replace(run.vote, members=run.vote.members[:size], weights=run.vote.weights[:size])
    grid = Grid.for_model(vote, melons, pixels=110)
    lead = lead_of_ripe(vote, grid.places)
    regions = grid.regions(np.where(lead == 0, NO_ANSWER, lead > 0), abs(lead))

    f = TRUTH.predict(NEW_MELONS)
    alone = [np.mean(member.predict(NEW_MELONS) != f) for member in vote.members]
    together = np.mean(1 - f * np.sign(lead_of_ripe(vote, NEW_MELONS))) / 2  # a tie counts as half

    x, y = np.stack([cut.ends() for cut in run.cuts[:size]], axis=1)
    truth = Line(*TRUTH.ends(), dash=True, label=tr("true boundary"))
    dots = cast(list[Points], melons.dots())  # shown without numbers: they are not the real melons
    members: list[Mark] = [
        Line(x, y, color="blue", width=1.6, opacity=0.8, label=tr("member")),
        truth,
        *(replace(one, text=(), hover=(), ids=()) for one in dots),
    ]
    tie = replace(REJECTED_KEY, label=tr("tie"))
    spread = tr("{:.0%} to {:.0%}", min(alone), max(alone)) if size > 1 else f"{alone[0]:.0%}"
    title = trn("The vote of {n} member", "The vote of {n} members", size)
    return Scene(
        [
            Panel(run.title, melons.x_axis, melons.y_axis, members, aspect=0.72),
            Panel(title, melons.x_axis, melons.y_axis, [regions, truth, tie], aspect=0.72),
        ],
        {tr("Members' errors"): spread, tr("The vote's error"): f"{together:.0%}"},
        run.note,
    )


three_reasons = Figure(
    name="three-reasons",
    caption=tr(
        "These melons are made up, so we know the true boundary. An error is the share of the "
        "plot that gets the wrong answer. A tie counts as half."
    ),
    description=tr(
        "Members' boundaries, beside their vote. Many lines fit six melons, searches stop at "
        "different lines, and no stump can slant. In each case a vote of many members is nearer "
        "to the true diagonal than a typical member is."
    ),
    controls=[
        Choice("reason", tr("Reason"), {name: tr(name) for name in REASONS}),
        size_slider(tr("Members"), MOST, 7),
    ],
    prepare=lambda reason: REASONS[reason](np.random.default_rng(3)),
    scene=reason_scene,
)
