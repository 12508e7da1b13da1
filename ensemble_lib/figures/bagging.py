"""Figures for "Bagging"."""

from dataclasses import dataclass

import numpy as np

from ensemble_lib import BaggingClassifier, DecisionStump, DecisionTreeClassifier
from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.words import tr, trc, trn
from ensemble_lib.datasets import make_waveform
from ensemble_lib.ensembles.bagging import OutOfBag
from ensemble_lib.ensembles.members import answers
from ensemble_lib.ensembles.vote import Vote
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    MELONS,
    METHOD_COLORS,
    Axis,
    Boundary,
    Choice,
    Figure,
    Line,
    Mark,
    Panel,
    Points,
    PointSet,
    Rule,
    Scene,
    Slider,
    class_color,
    class_shape,
    size_slider,
)
from ensemble_lib.figures.kit.boundaries import codes_by_size
from ensemble_lib.figures.kit.points import MAX_POINTS
from ensemble_lib.figures.many_trees import bag_with_outlines, thin_lines
from ensemble_lib.theory.bootstrap import in_bag_share

SIZE = 50
COLOR = METHOD_COLORS["Bagging"]
MEMBERS = {"tree": tr("unpruned trees"), "stump": tr("stumps")}


def member_panel(vote: Boundary, t: int, title: str, aspect: float = 0.8) -> Panel:
    """Member t over its own sample: a point's area is its count, and it is hollow if that is 0."""
    data, counts = vote.data, vote.model.sample_counts_[t - 1]
    member = Boundary(vote.model.estimators_[t - 1], data)
    area = np.maximum(counts, 1)
    key = Points([], [], color="grey", hollow=True, label=tr("out of bag"))
    marks = *data.dots(area, hollow=counts == 0), key, data.rings(member.wrong(), size=area)
    return data.panel(title, member.regions(), *marks, aspect=aspect)


@dataclass(frozen=True)
class Growth:
    """A bagged ensemble, with how many points each member gets wrong, and the vote so far."""

    vote: Boundary
    alone: Ints
    together: Ints


def grow(data: PointSet, seed: int, member: str) -> Growth:
    learner = DecisionTreeClassifier() if member == "tree" else DecisionStump()
    vote = Boundary(BaggingClassifier(learner, SIZE, random_state=seed).fit(data.X, data.y), data)
    alone = np.array(list(answers(vote.model.estimators_, data.X, data.labels))) != data.codes
    together = codes_by_size(vote.model, data) != data.codes
    return Growth(vote, alone.sum(axis=1), together.sum(axis=1))


def growth_scene(run: Growth, data: PointSet, member: str, size: int) -> Scene:
    sizes, m = np.arange(1, SIZE + 1), len(data.rows)
    drawn, wrong = run.vote.model.sample_counts_[size - 1] > 0, run.vote.wrong(size)
    if member == "tree":
        vote = trn("The vote of {n} tree", "The vote of {n} trees", size)
        newest = tr("Tree {} and its sample", size)
        each, across, alone = tr("each tree"), tr("trees T"), tr("This tree wrong")
    else:
        vote = trn("The vote of {n} stump", "The vote of {n} stumps", size)
        newest = tr("Stump {} and its sample", size)
        each, across, alone = tr("each stump"), tr("stumps T"), tr("This stump wrong")
    history = [
        Points(sizes[:size], run.alone[:size], color="grey", size=0.35, label=each),
        Line(sizes[:size], run.together[:size], color=COLOR, label=tr("the vote so far")),
        Points([size], [run.together[size - 1]], color=COLOR, size=0.6),
    ]
    most = max(5, run.alone.max(), run.together.max())
    axes = Axis(across, 0, SIZE + 1), Axis(tr("wrong"), -0.08 * most, 1.1 * most)
    return Scene(
        [
            run.vote.panel(vote, size),
            member_panel(run.vote, size, newest),
            Panel(tr("Training {} wrong", data.nouns), *axes, history, wide=True, aspect=0.24),
        ],
        {
            tr("In this sample"): tr("{} of {}", drawn.sum(), m),
            alone: tr("{} of {}", run.alone[size - 1], m),
            tr("Ensemble wrong"): tr("{} of {}", wrong.sum(), m),
        },
        tr(
            "This sample leaves out {}. The vote gets {} wrong.",
            data.named(~drawn),
            data.named(wrong),
        ),
    )


bagging_growth = Figure(
    name="bagging-growth",
    caption=tr(
        "The vote's colour is stronger where more members agree. In the newest member's panel, "
        "a melon's area is the number of times that it was drawn, and a hollow melon was not drawn."
    ),
    description=tr(
        "Three panels follow bagging on the melons: the boundary of the vote, the newest "
        "tree over its bootstrap sample, and the number of melons wrong. Most trees miss a few "
        "melons, while their vote soon misses none."
    ),
    controls=[
        size_slider(tr("Members"), SIZE),
        Choice("member", trc("which learner to bag", "Bag"), MEMBERS),
    ],
    prepare=grow,
    scene=growth_scene,
    data=ANY_CLASSES,
)


def bag_anew(data: PointSet, seed: int, draw: int) -> tuple[Boundary, list[Floats]]:
    return bag_with_outlines(data, seed + draw - 1, 11)


def sizes_scene(run: tuple[Boundary, list[Floats]], data: PointSet) -> Scene:
    vote, strokes = run
    panels, readout = [], {}
    for size in (3, 5, 11):
        wrong = vote.wrong(size)
        marks = thin_lines(strokes[:size]), vote.regions(size), *data.dots(0.7)
        title = trn("{n} tree", "{n} trees", size)
        panels.append(data.panel(title, *marks, data.rings(wrong, size=0.7), aspect=0.95))
        readout[tr("Wrong with {}", size)] = tr("{} of {}", wrong.sum(), len(wrong))
    return Scene(panels, readout, columns=3)


bagging_sizes = Figure(
    name="bagging-sizes",
    caption=tr(
        "Thin lines are the trees' own boundaries, and the thick line is their vote's. Each "
        "run has new bootstrap samples."
    ),
    description=tr(
        "The boundary of 3, 5 and 11 bagged information-gain trees on the melons. Every "
        "piece of it lies along the boundary of one of the trees."
    ),
    controls=[Slider("draw", trc("of an experiment", "Run"), range(1, 9))],
    prepare=bag_anew,
    scene=sizes_scene,
    data=ANY_CLASSES,
)


BALLOTS = Axis("", -0.7, 9.7), Axis("", -4.7, 0.7)
FIRST_ADDED = len(MELONS.rows) + 1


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
    return Panel(title, *BALLOTS, marks, axes=False)


def bag_and_judge(data: PointSet, seed: int) -> tuple[BaggingClassifier, list[OutOfBag]]:
    bag = BaggingClassifier(n_estimators=SIZE, random_state=seed).fit(data.X, data.y)
    return bag, list(bag.staged_oob())


def jury_scene(
    judged_bag: tuple[BaggingClassifier, list[OutOfBag]],
    data: PointSet,
    melon: int,
    later: int,
    size: int,
) -> Scene:
    bag, estimates = judged_bag
    estimate = estimates[size - 1]
    judged, wrong = estimate.covered.sum(), np.sum(estimate.predictions != data.y[estimate.covered])
    melons = data.name == MELONS.name
    readout = {
        tr("Never saw it"): "–",
        tr("Melons with a vote") if melons else tr("Points with a vote"): tr(
            "{} of {}", judged, len(data.rows)
        ),
        tr("Wrong out of bag"): tr("{} of {}", wrong, judged),
    }
    number = later if melon == FIRST_ADDED else melon
    chosen = data.ids == number
    if not chosen.any():
        title = tr("There is no {}", data.numbered(number))
        panels = [
            data.panel(title, *data.dots(0.8)),
            Panel(tr("No votes"), *BALLOTS, [], axes=False),
        ]
        note = tr(
            "There is no {}. Choose another, or edit the data to add one.", data.numbered(number)
        )
        return Scene(panels, readout, note)
    row = int(chosen.argmax())
    voters = [bag.estimators_[t] for t in range(size) if not bag.sample_counts_[t, row]]
    jury = Vote(voters, np.ones(len(voters)), bag.labels_)
    area, name = np.where(chosen, 2.5, 0.8), data.named(chosen)
    marks = [*data.dots(area), data.rings(chosen, tr("the one voted on"), area)]
    note = tr(
        "Every tree saw {}, so it has no out-of-bag vote and is left out of the estimate.", name
    )
    if voters:
        verdict = data.labels.encode(jury.predict(data.X[chosen]))[0]
        marks.insert(0, Boundary(jury, data).regions())
        said = data.class_names[verdict]
        if verdict == data.codes[row]:
            note = tr("The trees that never saw {} call it {}, which is right.", name, said)
        else:
            note = tr("The trees that never saw {} call it {}, which is wrong.", name, said)
    title = trn(
        "The vote of the {n} tree that never saw it",
        "The vote of the {n} trees that never saw it",
        len(voters),
    )
    readout[tr("Never saw it")] = tr("{} of {}", len(voters), size)
    return Scene([data.panel(title, *marks), ballot_panel(bag, data, row, size)], readout, note)


def melon_slider() -> Slider:
    """A stop for each melon, and a last one that hands the choice to the control `later`."""
    slider = Slider("melon", tr("Melon"), range(1, FIRST_ADDED + 1), 7)
    slider.texts[-1] = f"{FIRST_ADDED}+"
    return slider


out_of_bag_vote = Figure(
    name="out-of-bag-vote",
    caption=tr(
        "Only the trees whose samples left the ringed melon out may vote on it, and the "
        "boundary is theirs alone. For a melon that you add, move Melon to {}+.",
        FIRST_ADDED,
    ),
    description=tr(
        "One melon is chosen. One panel shows the boundary of the trees that never saw "
        "it, and the other shows each tree's vote, with the trees that saw it crossed out."
    ),
    controls=[
        melon_slider(),
        size_slider(tr("Trees"), [3, 5, 11, 25, SIZE], SIZE),
        Slider("later", tr("Added melon"), FIRST_ADDED + np.arange(MAX_POINTS), free=True),
    ],
    prepare=bag_and_judge,
    scene=jury_scene,
    data=ANY_CLASSES,
)

TRAINING_SETS, ROWS = 5, 150


def track_errors() -> Floats:
    """Training set × (out-of-bag error, test error, coverage) × number of trees."""
    test, curves = make_waveform(1000, random_state=100), []
    for seed in range(TRAINING_SETS):
        train = make_waveform(ROWS, random_state=seed)
        bag = BaggingClassifier(n_estimators=SIZE, random_state=seed).fit(train.X, train.y)
        estimates, coverage = zip(*[(e.error, e.coverage) for e in bag.staged_oob()], strict=True)
        errors = [np.mean(said != test.y) for said in bag.staged_predict(test.X)]
        curves.append([estimates, errors, coverage])
    return np.array(curves)


def estimate_scene(curves: Floats, size: int, training_set: int) -> Scene:
    estimate, error, coverage = curves[training_set - 1] if training_set else curves.mean(axis=0)
    sizes, now = np.arange(1, SIZE + 1), size - 1
    marks = [
        Rule(x=size, color="grey"),
        Line(sizes, estimate, color="pink", dash=True, label=tr("out-of-bag estimate")),
        Line(sizes, error, color=COLOR, label=tr("error on 1,000 new rows")),
        Points([size], [estimate[now]], color="pink", size=0.7),
        Points([size], [error[now]], color=COLOR, size=0.7),
    ]
    axes = Axis(tr("trees T"), 0, SIZE + 1), Axis(tr("error"), 0.1, 0.45)
    voters = size * (1 - in_bag_share(ROWS))
    return Scene(
        [Panel(tr("Bagged trees on {} waveforms", ROWS), *axes, marks, wide=True, aspect=0.5)],
        {
            tr("Out of bag"): estimate[now],
            tr("Test"): error[now],
            tr("Coverage"): f"{coverage[now]:.0%}",
        },
        trn(
            "A new row is judged by {n} tree, and a training row by {voters:.1f} on average.",
            "A new row is judged by {n} trees, and a training row by {voters:.1f} on average.",
            size,
            voters=voters,
        ),
    )


out_of_bag_error = Figure(
    name="out-of-bag-error",
    caption=tr(
        "The out-of-bag estimate uses the training rows and nothing else. Coverage is the "
        "share of them that have a vote."
    ),
    description=tr(
        "Out-of-bag error and test error against the number of trees. On average the "
        "estimate lies well above the test error for a few trees, and comes down to it for many."
    ),
    controls=[
        size_slider(tr("Trees"), SIZE, 5),
        Choice(
            "training_set",
            tr("Training set"),
            {0: tr("mean of {}", TRAINING_SETS)} | {n: str(n) for n in range(1, TRAINING_SETS + 1)},
        ),
    ],
    prepare=track_errors,
    scene=estimate_scene,
)
