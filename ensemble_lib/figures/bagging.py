"""Figures for "Bagging"."""

from dataclasses import dataclass

import numpy as np

from ensemble_lib import BaggingClassifier, DecisionStump, DecisionTreeClassifier
from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.words import tr, trc, trn
from ensemble_lib.datasets import make_waveform
from ensemble_lib.ensembles.members import answers
from ensemble_lib.figures.juries import out_of_bag_vote as out_of_bag_vote  # for earlier notebooks
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    METHOD_COLORS,
    Axis,
    Boundary,
    Choice,
    Figure,
    Line,
    Panel,
    Points,
    PointSet,
    Rule,
    Scene,
    Slider,
    size_slider,
)
from ensemble_lib.figures.kit.boundaries import codes_by_size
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
