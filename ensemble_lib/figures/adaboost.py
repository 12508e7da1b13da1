"""Figures for "AdaBoost, round by round"."""

from dataclasses import dataclass, replace

import numpy as np

from ensemble_lib import AdaBoostClassifier, DecisionStump
from ensemble_lib.base.arrays import Floats
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import sentences, tr, trn
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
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
    Rule,
    Scene,
    Slider,
    size_slider,
)
from ensemble_lib.figures.kit.boundaries import codes_by_size

ROUNDS = 50
CRITERIA = {"error": tr("weighted error"), "gini": tr("Gini index"), "entropy": tr("entropy")}


@dataclass(frozen=True)
class Run:
    """One run of AdaBoost, with its training error and the bound on it after every round."""

    model: AdaBoostClassifier
    boundary: Boundary
    errors: Floats
    bound: Floats

    @classmethod
    def of(cls, model: AdaBoostClassifier, data: PointSet) -> "Run":
        model.fit(data.X, data.y)
        errors = (codes_by_size(model, data) != data.codes).mean(axis=1)
        return cls(model, Boundary(model, data), errors, np.cumprod([r.z for r in model.rounds_]))

    def reached(self, size: int) -> int:
        """The round to show: the one asked for, or the last if boosting stopped before it."""
        return min(size, len(self.errors))


def rule_of(stump: DecisionStump, data: PointSet) -> str:
    """A stump in words, such as "ripe if sugar > 0.2045"."""
    codes = data.labels.encode(stump.classes_[stump.tree_.answer])
    if len(set(codes[-2:])) == 1:
        return tr("always {name}", name=data.class_names[codes[-1]])
    attribute = (data.x_axis, data.y_axis)[stump.feature_].label
    low, high = codes[1:]
    test = f"{attribute} {'>' if high > low else '≤'} {stump.threshold_:.4g}"
    name, other = data.class_names[max(low, high)], data.class_names[min(low, high)]
    if len(data.classes) > 2:
        return tr("{name} if {test}, else {other}", name=name, test=test, other=other)
    return tr("{name} if {test}", name=name, test=test)


def cut_of(stump: DecisionStump, label: str = "") -> list[Mark]:
    """A stump's threshold as a dashed line."""
    x, y = (stump.threshold_ if stump.feature_ == j else None for j in (0, 1))
    return [Rule(x=x, y=y, label=label, width=1.2, opacity=0.7)] if stump.feature_ >= 0 else []


def boost_stumps(data: PointSet, criterion: str = "error") -> Run:
    return Run.of(AdaBoostClassifier(DecisionStump(criterion), ROUNDS), data)


def round_scene(run: Run, data: PointSet, size: int) -> Scene:
    t = run.reached(size)
    now = run.model.rounds_[t - 1]
    stump = Boundary(now.learner, data)
    area = np.clip(now.distribution * len(data.rows), 0.2, 9)
    weighted = stump.regions(), *data.dots(area), data.rings(stump.wrong(), size=area)
    rounds = np.arange(1, len(run.errors) + 1)
    curves = [
        Line(rounds, run.bound, color="grey", opacity=0.3),
        Line(rounds, run.errors, color="purple", opacity=0.3),
        Line(rounds[:t], run.bound[:t], color="grey", dash=True, label=tr("bound Z₁Z₂…Zₜ")),
        Line(rounds[:t], run.errors[:t], color="purple", label=tr("training error")),
        Points([t], [run.bound[t - 1]], color="grey", size=0.6),
        Points([t], [run.errors[t - 1]], color="purple", size=0.6),
    ]
    wrong, heaviest = run.boundary.wrong(t), np.isclose(now.distribution, now.distribution.max())
    note = sentences(
        tr("The greatest weight is {:.3f}, on {}.", now.distribution.max(), data.named(heaviest)),
        tr("Stump {t} gets {melons} wrong.", t=t, melons=data.named(stump.wrong())),
        tr("The ensemble gets {melons} wrong.", melons=data.named(wrong)),
    )
    if len(run.errors) < ROUNDS and t == len(run.errors):
        note = sentences(note, run.model.stop_reason_)
    progress = Axis(tr("round t"), 0, ROUNDS + 1), Axis(tr("error"), -0.04, 1.0)
    return Scene(
        [
            run.boundary.panel(tr("The ensemble after round {t}", t=t), t),
            data.panel(tr("Stump {}: {}", t, rule_of(now.learner, data)), *weighted),
            Panel(tr("Training error and its bound"), *progress, curves, wide=True, aspect=0.24),
        ],
        {
            tr("Error ε"): now.error,
            tr("Weight α"): now.alpha,
            tr("Normaliser Z"): now.z,
            tr("Ensemble wrong"): tr("{} of {}", wrong.sum(), len(wrong)),
        },
        note,
    )


adaboost_rounds = Figure(
    name="adaboost-rounds",
    caption=tr(
        "The ensemble's colour is stronger where its score H(x) is further from 0. In the "
        "stump's panel, each melon's area is its weight going into the round."
    ),
    description=tr(
        "Three panels follow AdaBoost on the melons: the ensemble's boundary, the newest "
        "stump over the weighted melons, and the training error, which falls to zero at round 7 "
        "and always lies below its bound."
    ),
    controls=[
        size_slider(tr("Round"), ROUNDS),
        Choice("criterion", tr("Stumps minimise"), CRITERIA),
    ],
    prepare=boost_stumps,
    scene=round_scene,
    data=ANY_CLASSES,
)


def next_cut_scene(run: Run, data: PointSet, size: int) -> Scene:
    t = run.reached(size)
    wrong, cuts = run.boundary.wrong(t), cut_of(run.model.estimators_[t - 1], tr("the newest cut"))
    marks = run.boundary.regions(t), *cuts, *data.dots(), data.rings(wrong)
    title = trn("The vote of {n} cut", "The vote of {n} cuts", t)
    panel = data.panel(title, *marks, aspect=0.58)
    return Scene([panel], {tr("Wrong"): tr("{} of {}", wrong.sum(), len(wrong))})


next_cut = Figure(
    name="next-cut",
    caption=tr(
        "The background is the answer that any other melon would get: green for ripe, and "
        "orange for unripe."
    ),
    description=tr(
        "Seventeen melons by density and sugar. One straight cut gets three wrong, and a "
        "vote of seven cuts gets all of them right."
    ),
    controls=[size_slider(tr("Cuts"), 7)],
    prepare=lambda data: Run.of(AdaBoostClassifier(n_estimators=7), data),
    scene=next_cut_scene,
    data=TWO_CLASSES,
)


def sum_scene(run: Run, data: PointSet, melon: int) -> Scene:
    row = min(melon, len(data.rows)) - 1
    chosen, rounds = np.arange(len(data.rows)) == row, run.model.rounds_
    marks = *data.dots(np.where(chosen, 1.2, 0.4)), data.rings(chosen, data.named(chosen), 1.2)
    panels, terms = [], []
    for t, one in enumerate(rounds, start=1):
        member = Boundary(one.learner, data)
        terms.append(one.alpha * (2 * member.codes()[row] - 1))
        title = "+ " * (t > 1) + tr("{alpha:.2f} × stump {t}", alpha=one.alpha, t=t)
        panels.append(data.panel(title, replace(member.regions(), strength=0.5), *marks, aspect=1))
    panels.append(data.panel(tr("= the ensemble"), run.boundary.regions(), *marks, aspect=1))
    working = " ".join(f"{'−' if term < 0 else '+'} {abs(term):.2f}" for term in terms)
    answer = data.class_names[run.boundary.codes()[row]]
    note = tr(
        "For {}, the sum is {}, so the ensemble answers {}.", data.named(chosen), working, answer
    )
    return Scene(panels, {tr("Score H(x)"): sum(terms)}, note, columns=4)


adaboost_sum = Figure(
    name="adaboost-sum",
    caption=tr(
        "A stump answers +1 on its green side and −1 on its orange side. The ensemble's colour "
        "is stronger where the sum is further from 0."
    ),
    description=tr(
        "Three stumps, each times its weight, add up to the ensemble's boundary. For one "
        "melon, the three terms and their sum are written out."
    ),
    controls=[Slider("melon", tr("Follow melon"), range(1, 18), 15)],
    prepare=lambda data: Run.of(AdaBoostClassifier(n_estimators=3), data),
    scene=sum_scene,
    data=TWO_CLASSES,
)


def sizes_scene(run: Run, data: PointSet) -> Scene:
    panels, readout = [], {}
    for size in (3, 5, 11):
        t = run.reached(size)
        cuts = [
            cut for one in run.model.estimators_[:t] for cut in cut_of(one, tr("a stump's cut"))
        ]
        wrong = run.boundary.wrong(t)
        marks = run.boundary.regions(t), *cuts, *data.dots(0.7), data.rings(wrong, size=0.7)
        panels.append(data.panel(trn("{n} stump", "{n} stumps", t), *marks, aspect=0.95))
        readout[tr("Wrong with {size}", size=size)] = tr("{} of {}", wrong.sum(), len(wrong))
    return Scene(panels, readout, run.model.stop_reason_ if t < size else "", columns=3)


adaboost_sizes = Figure(
    name="adaboost-sizes",
    caption=tr(
        "Dashed lines are the members' cuts, and the solid line is the ensemble's boundary."
    ),
    description=tr(
        "AdaBoost's boundary with 3, 5 and 11 stumps. Every piece of the boundary lies "
        "along one of the stumps' cuts, and with 11 stumps it separates all of the melons."
    ),
    controls=[Choice("criterion", tr("Stumps minimise"), CRITERIA)],
    prepare=boost_stumps,
    scene=sizes_scene,
    data=ANY_CLASSES,
)

SAMPLED_ROUNDS = 30
WAYS = {
    tr("Re-weighting"): (False, 0),
    tr("Re-sampling"): (True, 0),
    tr("With restarts"): (True, 10),
}


def boost_three_ways(data: PointSet, seed: int, draw: int, enough: int | None) -> list[Run | None]:
    runs: list[Run | None] = []
    for resample, restarts in WAYS.values():
        model = AdaBoostClassifier(
            None, enough or SAMPLED_ROUNDS, resample, restarts, 10 * seed + draw
        )
        try:
            runs.append(Run.of(model, data))
        except InputError:  # its first learner failed; the other ways may yet succeed
            runs.append(None)
    return runs


def three_ways_scene(runs: list[Run | None], data: PointSet, size: int) -> Scene:
    panels, readout, notes = [], {}, []
    for way, run in zip(WAYS, runs, strict=True):
        if run is None:
            panels.append(data.panel(tr("{way}: no stumps", way=way), *data.dots()))
            readout[way] = "–"
            notes.append(tr("{way}: no learner beats chance in round 1.", way=way))
            continue
        t = run.reached(size)
        title = trn("{way}: {n} stump", "{way}: {n} stumps", t, way=way)
        panels.append(run.boundary.panel(title, t, aspect=0.95))
        readout[way] = tr("{} wrong", run.boundary.wrong(t).sum())
        if t < size:
            notes += [tr("{way} has stopped.", way=way), run.model.stop_reason_]
    readout[tr("Restarts so far")] = str(
        sum(r.restarts for r in run.model.rounds_[:size]) if run else 0
    )
    return Scene(panels, readout, sentences(*notes), columns=3)


adaboost_sampling = Figure(
    name="adaboost-sampling",
    caption=tr(
        "The same melons and the same kind of stump. The two re-sampling runs draw the same "
        "samples until a stump fails; then one stops and the other draws again."
    ),
    description=tr(
        "Three boundaries side by side: AdaBoost by re-weighting, by re-sampling, and by "
        "re-sampling with restarts. Plain re-sampling often stops early, and restarts carry it on."
    ),
    controls=[
        size_slider(tr("Round"), SAMPLED_ROUNDS),
        Slider("draw", tr("Random draw"), range(1, 7)),
    ],
    prepare=boost_three_ways,
    scene=three_ways_scene,
    data=ANY_CLASSES,
)
