"""Two small figures on one step of AdaBoost: how large it is, and which stump takes it."""

from dataclasses import dataclass, replace

import numpy as np

from ensemble_lib import AdaBoostClassifier
from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.figures.kit import (
    MELONS,
    TWO_CLASSES,
    Axis,
    Bars,
    Boundary,
    Figure,
    Line,
    Mark,
    Panel,
    Points,
    PointSet,
    Rule,
    Scene,
    Slider,
    TablePanel,
    Text,
)


def three_stumps(data: PointSet) -> AdaBoostClassifier:
    model = AdaBoostClassifier(n_estimators=3).fit(data.X, data.y)
    if len(model.rounds_) < 3:
        raise InputError(sentences(tr("There is no third stump."), model.stop_reason_))
    return model


def weight_scene(model: AdaBoostClassifier, data: PointSet, alpha: float) -> Scene:
    first_two, chosen = model.estimator_weights_[:2], model.estimator_weights_[2]
    agree = np.array([data.y * stump.predict(data.X) for stump in model.estimators_])
    so_far = first_two @ agree[:2]
    along = Axis(tr("weight α₃"), -0.08, max(2.08, 1.1 * chosen))
    steps = np.linspace(0, along.high, 417)
    counts = np.sum(so_far + np.outer(steps, agree[2]) <= 0, axis=1)
    changes = np.r_[True, np.diff(counts[:-1]) != 0, True]
    wrong = so_far + alpha * agree[2] <= 0
    vote = Boundary(replace(model.vote_, weights=np.r_[first_two, alpha]), data)
    stairs = [
        Rule(x=chosen, color="grey", label=tr("AdaBoost's choice, {:.3f}", chosen)),
        Line(steps[changes], counts[changes], color="purple", width=2.6, step=True),
        Points([alpha], [wrong.sum()], color="purple"),
    ]
    height = Axis(tr("{nouns} wrong", nouns=data.nouns), 0, max(counts.max(), 3) + 1)
    return Scene(
        [
            data.panel(
                tr("The vote of three stumps"), vote.regions(), *data.dots(), data.rings(wrong)
            ),
            Panel(tr("Mistakes at each weight"), along, height, stairs),
        ],
        {tr("Wrong"): tr("{} of {}", wrong.sum(), len(wrong))},
    )


which_weight = Figure(
    name="which-weight",
    caption=tr(
        "The first two stumps keep the weights that AdaBoost gave them. The colour is stronger "
        "where the vote is clearer."
    ),
    description=tr(
        "The third stump's weight is varied from 0 to 2. Over most of that range the "
        "boundary stays where it is and one melon is wrong, so counting mistakes picks no weight."
    ),
    controls=[Slider("alpha", tr("Third stump's weight"), np.arange(21) / 10, 0, text="{:.1f}")],
    prepare=three_stumps,
    scene=weight_scene,
    data=TWO_CLASSES,
)


@dataclass(frozen=True)
class Candidates:
    """Every stump that round 2 could choose: its rule, and its f h on each melon of weight D."""

    rules: list[str]
    agree: Ints
    D: Floats


def every_stump() -> Candidates:
    rules, answers = [], []
    for axis, column in zip((MELONS.x_axis, MELONS.y_axis), MELONS.X.T, strict=True):
        values = np.unique(column)
        for cut in (values[1:] + values[:-1]) / 2:
            rules += [f"{axis.label} {test} {cut:.4g}" for test in ">≤"]
            answers += [np.where(column > cut, side, -side) for side in (1, -1)]
    second = three_stumps(MELONS).rounds_[1]
    return Candidates(rules, MELONS.y * np.array(answers), second.distribution)


def exponential(u: Floats) -> Floats:
    return np.exp(-u)


def second_order(u: Floats) -> Floats:
    """The Taylor expansion of exp(−u)."""
    return 1 - u + u**2 / 2


def taylor_scene(stumps: Candidates, alpha: float) -> Scene:
    errors = (stumps.agree < 0) @ stumps.D
    ranked = errors.round(9).argsort(kind="stable")
    shown = ranked[[0, 1, 2, len(ranked) // 2, -1]]
    bars: list[Mark] = []
    columns, readout = {}, {}
    for name, picks, loss, color, side in [
        (tr("true loss"), tr("The true loss picks"), exponential, "purple", -0.22),
        (tr("expansion"), tr("The expansion picks"), second_order, "gold", 0.22),
    ]:
        at, heights = np.array([0, 1]) + side, loss(alpha * np.array([1, -1]))
        bars.append(Bars(at, heights, width=0.4, color=color, label=name))
        bars += [Text(x, y + 0.25, f"{y:.3f}") for x, y in zip(at, heights, strict=True)]
        losses = loss(alpha * stumps.agree) @ stumps.D
        columns[name], readout[picks] = losses[shown], stumps.rules[losses.argmin()]
    answer = Axis.of_names("", [tr("right: f h = +1"), tr("wrong: f h = −1")])
    rows = zip([stumps.rules[i] for i in shown], errors[shown], *columns.values(), strict=True)
    return Scene(
        [
            Panel(tr("One melon's loss"), answer, Axis(tr("loss"), 0, 4), bars, aspect=0.6),
            TablePanel(
                tr("Five of round 2's {} stumps", len(ranked)),
                [tr("ripe if"), "ε", *columns],
                [*rows],
                highlight=[0],
            ),
        ],
        readout,
    )


taylor_line = Figure(
    name="taylor-line",
    caption=tr(
        "A stump's loss is (1 − ε) × a right melon's loss + ε × a wrong melon's, where ε is its "
        "weighted error. The table has the best three stumps, a middling one and the worst."
    ),
    description=tr(
        "Bars show that a wrong melon costs more than a right one, both by exp(−α f h) and by its "
        "Taylor expansion. In a table of stumps the two losses differ, but both rise with the "
        "weighted error, so both pick the same stump."
    ),
    controls=[Slider("alpha", tr("Learner weight α"), np.arange(1, 7) / 5, 1, text="{:.1f}")],
    prepare=every_stump,
    scene=taylor_scene,
)
