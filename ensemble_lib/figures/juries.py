"""The trees that never saw a row, and their vote on it."""

import numpy as np

from ensemble_lib import BaggingClassifier
from ensemble_lib.base.arrays import Bools, Ints
from ensemble_lib.base.words import sentences, tr, trc, trn
from ensemble_lib.ensembles.bagging import OutOfBag
from ensemble_lib.ensembles.members import answers
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    MELONS,
    Axis,
    Bars,
    Boundary,
    Figure,
    Mark,
    Panel,
    Points,
    PointSet,
    Scene,
    Slider,
    class_color,
    class_shape,
    size_slider,
)
from ensemble_lib.figures.kit.marks import NO_ANSWER
from ensemble_lib.figures.kit.points import MAX_POINTS

SIZE = 50
TENS = tuple(f"{first}–{first + 9}" for first in range(1, SIZE, 10))
BALLOTS = Axis("", -0.7, 9.7, ()), Axis(tr("Tree"), -4.7, 0.7, (0, -1, -2, -3, -4), TENS)
ALL = len(MELONS.rows) + 1  # the last stop of the slider


def ballot_panel(bag: BaggingClassifier, data: PointSet, row: int, size: int) -> Panel:
    """Ten trees to a line, each with its answer for one row unless it was trained on that row."""
    said = np.concatenate(list(answers(bag.estimators_[:size], data.X[[row]], data.labels)))
    saw, trees = bag.sample_counts_[:size, row] > 0, np.arange(size)
    places = np.array([trees % 10, -(trees // 10)])
    marks: list[Mark] = [
        Points(*places[:, saw], color="grey", shape="cross", size=0.5, label=tr("saw it: no vote"))
    ]
    for code, name in enumerate(data.class_names):
        votes = ~saw & (said == code)
        hover = [tr("Tree {} says {}", t + 1, name) for t in trees[votes]]
        color, shape = class_color(code), class_shape(code)
        marks.append(
            Points(*places[:, votes], color=color, shape=shape, size=2, label=name, hover=hover)
        )
    title = tr("The votes on {}, tree by tree", data.numbered(data.ids[row]))
    return Panel(title, *BALLOTS, marks)


def jury_of(bag: BaggingClassifier, row: int, size: int) -> Vote:
    """Those of the first trees that never saw this row."""
    voters = [bag.estimators_[t] for t in range(size) if not bag.sample_counts_[t, row]]
    return Vote(voters, np.ones(len(voters)), bag.labels_)


def bag_and_judge(data: PointSet, seed: int) -> tuple[BaggingClassifier, list[OutOfBag]]:
    bag = BaggingClassifier(n_estimators=SIZE, random_state=seed).fit(data.X, data.y)
    return bag, list(bag.staged_oob())


def verdicts_of(estimate: OutOfBag, data: PointSet) -> Ints:
    """Each point's out-of-bag vote as a class code, or NO_ANSWER."""
    verdicts = np.full(len(data.rows), NO_ANSWER)
    verdicts[estimate.covered] = data.labels.encode(estimate.predictions)
    return verdicts


def verdict_in_words(data: PointSet, verdicts: Ints, row: int) -> str:
    name, said = data.numbered(data.ids[row]), data.class_names[verdicts[row]]
    if verdicts[row] == NO_ANSWER:
        return tr(
            "Every tree saw {}, so it has no out-of-bag vote and is left out of the estimate.", name
        )
    if verdicts[row] == data.codes[row]:
        return tr("The trees that never saw {} call it {}, which is right.", name, said)
    return tr("The trees that never saw {} call it {}, which is wrong.", name, said)


def one_jury(bag: BaggingClassifier, data: PointSet, row: int, size: int) -> list[Panel]:
    jury, chosen = jury_of(bag, row, size), np.arange(len(data.rows)) == row
    regions = [Boundary(jury, data).regions()] if jury.members else []
    area = np.where(chosen, 2.5, 0.8)
    marks = *regions, *data.dots(area), data.rings(chosen, tr("the one voted on"), area)
    title = trn(
        "The vote of the {n} tree that never saw it",
        "The vote of the {n} trees that never saw it",
        len(jury.members),
    )
    return [data.panel(title, *marks), ballot_panel(bag, data, row, size)]


def all_juries(bag: BaggingClassifier, data: PointSet, wrong: Bools, size: int) -> list[Panel]:
    said = np.array([*answers(bag.estimators_[:size], data.X, data.labels)])
    said[bag.sample_counts_[:size] > 0] = NO_ANSWER
    votes = np.array([np.sum(said == code, axis=0) for code in range(len(data.classes))])
    bars = [
        Bars(data.ids, own, base=votes[:code].sum(axis=0), color=class_color(code))
        for code, own in enumerate(votes)
    ]
    axes = Axis(data.noun, 0, data.ids.max() + 1), Axis(tr("votes"), 0, SIZE)
    return [
        data.panel(tr("The out-of-bag mistakes"), *data.dots(0.8), data.rings(wrong, size=0.8)),
        Panel(tr("The out-of-bag votes"), *axes, bars),
    ]


def jury_scene(
    judged_bag: tuple[BaggingClassifier, list[OutOfBag]],
    data: PointSet,
    melon: int,
    later: int,
    size: int,
) -> Scene:
    bag, estimates = judged_bag
    verdicts = verdicts_of(estimates[size - 1], data)
    judged = verdicts != NO_ANSWER
    wrong = judged & (verdicts != data.codes)
    melons = data.name == MELONS.name
    readout = {
        tr("Never saw it"): "–",
        tr("Melons with a vote") if melons else tr("Points with a vote"): tr(
            "{} of {}", judged.sum(), len(data.rows)
        ),
        tr("Wrong out of bag"): tr("{} of {}", wrong.sum(), judged.sum()),
    }
    rows = np.flatnonzero(data.ids == (later if melon == ALL else melon)).tolist()
    note = sentences(*(verdict_in_words(data, verdicts, row) for row in rows))
    if rows and melon != ALL:
        voters = np.sum(bag.sample_counts_[:size, rows[0]] == 0)
        readout[tr("Never saw it")] = tr("{} of {}", voters, size)
        return Scene(one_jury(bag, data, rows[0], size), readout, note)
    if melon != ALL:
        note = tr("There is no {}, so all are shown.", data.numbered(melon))
    note = sentences(note, tr("The out-of-bag vote gets {} wrong.", data.named(wrong)))
    return Scene(all_juries(bag, data, wrong, size), readout, note)


def jury_controls() -> list[Slider]:
    """Melon ends on all of them. There, a released link may name an added melon, as `later`."""
    melon = Slider("melon", tr("Melon"), range(1, ALL + 1), 7)
    melon.texts[-1] = trc("of the melons", "all")
    later = Slider("later", tr("Added melon"), ALL + np.arange(MAX_POINTS), free=True)
    later.hidden = True
    return [melon, size_slider(tr("Trees"), [3, 5, 11, 25, SIZE], SIZE), later]


out_of_bag_vote = Figure(
    name="out-of-bag-vote",
    caption=tr(
        "Only the trees whose samples left a melon out may vote on it, and the boundary is "
        "theirs alone. The last stop of Melon shows all of the melons."
    ),
    description=tr(
        "One melon is chosen. One panel shows the boundary of the trees that never saw "
        "it, and the other shows each tree's vote, with the trees that saw it crossed out."
    ),
    controls=jury_controls(),
    prepare=bag_and_judge,
    scene=jury_scene,
    data=ANY_CLASSES,
)
