"""The figures on choosing: a rare class and its threshold, tuning, and pruning an ensemble."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from ensemble_lib.base.arrays import Floats, Ints
from ensemble_lib.base.words import tr, trc
from ensemble_lib.datasets import Dataset, make_friedman
from ensemble_lib.ensembles.forest import RandomForestClassifier, RandomForestRegressor
from ensemble_lib.ensembles.newton_boosting import NewtonBoostingRegressor
from ensemble_lib.figures.kit import (
    Axis,
    Band,
    Choice,
    Figure,
    Line,
    Mark,
    Panel,
    Points,
    Rule,
    Scene,
    Slider,
    TablePanel,
    size_slider,
)
from ensemble_lib.theory.metrics import auc, confusion_matrix, cost_threshold
from ensemble_lib.theory.selection import greedy_order

TREES = 100
ACROSS = 25  # melons in one line of the picture
THRESHOLDS = np.arange(TREES + 1) / TREES


def make_harvest(random_state: int) -> Dataset:
    """1,600 melons, of which 50 are rotten (class 1). Three of six measurements show it faintly."""
    y = (np.arange(1600) % 32 == 0).astype(int)
    X = np.random.default_rng(random_state).normal(size=(len(y), 6))
    X[:, :3] += 1.2 * y[:, None]
    return Dataset(X, y, [f"x{a + 1}" for a in range(6)], tr("rotten"))


@dataclass(frozen=True)
class Inspection:
    """A forest's judgement of a new harvest."""

    y: Ints
    p: Floats  #: the share of the trees that vote "rotten"

    def counts(self, threshold: float) -> Ints:
        """The confusion matrix, if a share above the threshold means "rotten"."""
        return confusion_matrix(self.y, (self.p > threshold).astype(int))

    def curve(self) -> Ints:
        """The false and the true positives at each of THRESHOLDS."""
        return np.array([np.sum(self.p[self.y == c, None] > THRESHOLDS, axis=0) for c in (0, 1)])


@cache
def inspect_harvest() -> Inspection:
    train, test = make_harvest(0), make_harvest(1)
    forest = RandomForestClassifier(TREES, random_state=0).fit(train.X, train.y)
    return Inspection(test.y, forest.predict_proba(test.X)[:, 1])


def _in_grid(start: int, stop: int) -> tuple[Ints, Ints]:
    places = np.arange(start, stop)
    return places % ACROSS, -(places // ACROSS)


def rotten_scene(seen: Inspection, votes: int) -> Scene:
    (_, wasted), (missed, found) = seen.counts(votes / TREES)
    (across, down), rotten = _in_grid(0, wasted), found + missed
    marks = [
        Points(
            *_in_grid(0, found), color="blue", shape="square", size=0.7, label=tr("rotten, found")
        ),
        Points(
            *_in_grid(found, rotten),
            color="red",
            shape="cross",
            size=0.6,
            label=tr("rotten, missed"),
        ),
        Points(across, down - 3, color="grey", size=0.6, label=tr("good, thrown away")),
    ]
    title = tr("{} of {} found, {} good melons thrown away", found, rotten, wasted)
    return Scene(
        [Panel(title, Axis("", -1, ACROSS), Axis("", -11, 1), marks, aspect=0.5, axes=False)],
        {tr("Wrong"): tr("{:.1%} of all melons", (wasted + missed) / len(seen.y))},
    )


rotten_melons = Figure(
    name="rotten-melons",
    caption=tr(
        "A hundred trees vote on each of 1,600 generated melons. A melon is thrown away if "
        'more than this many vote "rotten". The good melons that are kept are not drawn.'
    ),
    description=tr(
        "Fifty rotten melons, most of them missed by a majority vote. As fewer votes are "
        "needed, more are found, and a growing block of good melons is thrown away with them."
    ),
    controls=[Slider("votes", tr("Votes to exceed"), range(5, 51, 5), 50)],
    prepare=inspect_harvest,
    scene=rotten_scene,
)


def roc_scene(seen: Inspection, threshold: float) -> Scene:
    (tn, fp), (fn, tp) = seen.counts(threshold)
    x, y = (np.r_[1, n / all_] for n, all_ in zip(seen.curve(), (tn + fp, fn + tp), strict=True))
    marks = [
        Band(x, 0, y, color="gold", opacity=0.15),
        Line([0, 1], [0, 1], color="grey", dash=True, width=1.2, label=tr("guessing")),
        Line(x, y, color="gold", label=tr("the forest")),
        Points([fp / (tn + fp)], [tp / (fn + tp)], size=1.3, label=tr("this threshold")),
    ]
    cells = [
        [tr("rotten"), f"TP {tp}", f"FN {fn}"],
        [trc("not rotten", "good"), f"FP {fp}", f"TN {tn}"],
    ]
    axes = Axis(tr("false positive rate"), -0.03, 1.03), Axis(tr("recall"), -0.03, 1.03)
    return Scene(
        [
            TablePanel(
                tr("Confusion matrix"), [tr("truth"), tr("called rotten"), tr("called good")], cells
            ),
            Panel(tr("ROC curve, with an area of {:.2f}", auc(seen.y, seen.p)), *axes, marks),
        ],
        {
            tr("Recall"): f"{tp / (fn + tp):.0%}",
            tr("Precision"): f"{tp / (tp + fp):.0%}" if tp + fp else "–",
            tr("Error"): f"{(fp + fn) / len(seen.y):.1%}",
        },
    )


threshold_and_roc = Figure(
    name="threshold-and-roc",
    caption=tr(
        "Each threshold gives one confusion matrix, and one point of the curve. The forest "
        "itself does not change."
    ),
    description=tr(
        "A confusion matrix beside a ROC curve. As the threshold falls, the point climbs "
        "the curve: recall rises quickly at first, and then the false positive rate does."
    ),
    controls=[
        Slider("threshold", tr("Threshold τ"), [0, 0.01, 0.02, 0.05, *np.arange(1, 11) / 10], 0.5)
    ],
    prepare=inspect_harvest,
    scene=roc_scene,
)


def cost_scene(seen: Inspection, cost: int) -> Scene:
    (false, found), threshold = seen.curve(), cost_threshold(cost)
    totals = false + cost * (seen.y.sum() - found)
    (_, fp), (fn, _) = seen.counts(threshold)
    marks = [
        Line(THRESHOLDS, totals, color="gold", step=True, label=tr("the forest")),
        Rule(x=threshold, label="τ = 1/(1 + c)"),
        Points([threshold], [fp + cost * fn]),
    ]
    axes = Axis(tr("threshold τ"), 0, 1), Axis("FP + c · FN", 0, 1050)
    return Scene(
        [Panel(tr("Total cost on the new melons"), *axes, marks, aspect=0.6)],
        {
            tr("At τ = {:g}", 0.5): int(totals[TREES // 2]),
            tr("At τ = {:g}", threshold): int(fp + cost * fn),
            trc("cost", "Least"): int(totals.min()),
        },
    )


threshold_and_cost = Figure(
    name="threshold-and-cost",
    caption=tr("Throwing away a good melon costs 1, and missing a rotten one costs c."),
    description=tr(
        "The total cost at each threshold. As a miss costs more, the lowest part of the "
        "curve moves to the left, and stays near the threshold that the formula gives."
    ),
    controls=[Slider("cost", tr("Cost c of a miss"), [1, 3, 4, 9, 19], 9)],
    prepare=inspect_harvest,
    scene=cost_scene,
)

DEPTHS, ROUNDS = (1, 2, 3, 6), 100
RATES = {0.1: ("teal", "circle"), 0.3: ("purple", "square"), 1: ("brown", "triangle")}


def try_settings() -> dict[tuple[int, float], Floats]:
    """For each depth and rate, the validation error after each round."""
    train, held, errors = make_friedman(500, 2, 0), make_friedman(500, 2, 1), {}
    for depth, rate in product(DEPTHS, RATES):
        model = NewtonBoostingRegressor(ROUNDS, rate, depth).fit(train.X, train.y)
        errors[depth, rate] = np.mean(([*model.staged_predict(held.X)] - held.y) ** 2, axis=1)
    return errors


def tuning_scene(errors: dict[tuple[int, float], Floats], depth: int, rate: float) -> Scene:
    curves: list[Mark] = []
    lows: list[Mark] = []
    for one, (color, shape) in RATES.items():
        least, width = [errors[d, one].min() for d in DEPTHS], 3 if one == rate else 1.2
        curves.append(Line(range(1, ROUNDS + 1), errors[depth, one], color=color, width=width))
        lows += [
            Line(DEPTHS, least, color=color, width=width),
            Points(DEPTHS, least, color=color, shape=shape, size=0.7, label=f"η = {one:g}"),
        ]
    now, y = errors[depth, rate], Axis(tr("validation error"), 5, 20)
    curves.append(Points([now.argmin() + 1], [now.min()], shape="ring"))
    lows.append(Points([depth], [now.min()], shape="ring"))
    return Scene(
        [
            Panel(
                tr("Round by round, at depth {}", depth),
                Axis(tr("round"), -3, ROUNDS + 3),
                y,
                curves,
            ),
            Panel(
                tr("Each setting at its best round"), Axis(tr("depth"), 0.5, 6.5, DEPTHS), y, lows
            ),
        ],
        {tr("Best round"): int(now.argmin()) + 1, tr("Its error"): f"{now.min():.1f}"},
    )


depth_and_rate = Figure(
    name="depth-and-rate",
    caption=tr(
        "Boosting on 500 noisy rows of Friedman's problem. The error is the mean squared error "
        "on 500 other rows. A ring marks the best round of the chosen setting."
    ),
    description=tr(
        "Validation error by round for three learning rates, and the least error at each "
        "depth. The rate 1 is quick but poor, and depths of 2 or 3 beat both 1 and 6."
    ),
    controls=[
        Slider("depth", tr("Depth"), DEPTHS, 3),
        Slider("rate", tr("Learning rate η"), RATES, 0.1),
    ],
    prepare=try_settings,
    scene=tuning_scene,
)


def _running_errors(h: Floats, y: Floats) -> Floats:
    return np.mean((h.cumsum(axis=0) / np.arange(1, len(h) + 1)[:, None] - y) ** 2, axis=1)


def prune_forest(choosers: int) -> tuple[Floats, Floats, Floats]:
    """By size: the chosen trees' validation error, their test error, and that of unchosen trees."""
    train, held, test = (make_friedman(m, random_state=s) for s, m in enumerate([200, 200, 2000]))
    trees = RandomForestRegressor(TREES, random_state=0).fit(train.X, train.y).estimators_
    seen, new = (np.array([tree.predict(X) for tree in trees]) for X in (held.X[:choosers], test.X))
    order = greedy_order(seen, held.y[:choosers])
    return (
        _running_errors(seen[order], held.y[:choosers]),
        _running_errors(new[order], test.y),
        _running_errors(new, test.y),
    )


def pruned_scene(errors: tuple[Floats, Floats, Floats], size: int) -> Scene:
    (validation, chosen, unchosen), sizes = errors, range(1, TREES + 1)
    marks = [
        Line(sizes, unchosen, color="grey", label=tr("random trees, test")),
        Line(sizes, chosen, color="gold", width=3, label=tr("chosen trees, test")),
        Line(sizes, validation, color="blue", dash=True, label=tr("chosen trees, validation")),
        Rule(x=size),
    ]
    x = Axis(tr("trees kept"), 1, TREES, (1, 3, 10, 30, 100), log=True)
    return Scene(
        [
            Panel(
                tr("Error at each size"),
                x,
                Axis(tr("mean squared error"), 0, 25),
                marks,
                aspect=0.7,
            )
        ],
        {
            tr("Chosen, test"): f"{chosen[size - 1]:.1f}",
            tr("Random, test"): f"{unchosen[size - 1]:.1f}",
            tr("Chosen, validation"): f"{validation[size - 1]:.1f}",
        },
    )


fewer_members = Figure(
    name="fewer-members",
    caption=tr(
        "A forest of 100 trees on Friedman's problem. The trees are chosen on validation rows, "
        "and tested on 2,000 others."
    ),
    description=tr(
        "Error against the number of trees kept. Ten chosen trees match the whole forest "
        "on test rows. On the rows that chose them, they look much better than they are."
    ),
    controls=[
        size_slider(tr("Trees kept"), [1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100], 100),
        Choice("choosers", tr("Validation rows"), [200, 20]),
    ],
    prepare=prune_forest,
    scene=pruned_scene,
)
