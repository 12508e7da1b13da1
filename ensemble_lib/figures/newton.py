"""The figures of "Inside XGBoost and LightGBM": one leaf, one tree, its bins, and when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ensemble_lib import NewtonBoostingClassifier
from ensemble_lib.base.arrays import Array, Data, Floats
from ensemble_lib.base.words import tr, trc
from ensemble_lib.datasets import make_circles
from ensemble_lib.ensembles.newton_boosting import derivatives, mean_loss, rounds_since_best
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.figures.kit import (
    MELONS,
    TWO_CLASSES,
    Axis,
    Bars,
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
    Text,
    class_color,
    class_shape,
)
from ensemble_lib.figures.tree_diagram import Diagram
from ensemble_lib.learners.engine import binned
from ensemble_lib.learners.newton_tree import leaf_value, split_gain

ROWS = Rows(MELONS.X, MELONS.codes, np.ones(len(MELONS.rows)), MELONS.labels)
SUGAR = MELONS.X[:, 1]


def one_tree(
    data: PointSet, depth: int, reg_lambda: float = 1, gamma: float = 0
) -> NewtonBoostingClassifier:
    """The first round, from a score of 0 and with no shrinkage."""
    return NewtonBoostingClassifier(
        1, 1, depth, reg_lambda=reg_lambda, gamma=gamma, min_child_weight=0, base_score=0.5
    ).fit(data.X, data.y)


def sweet_leaf() -> Rows:
    """The melons above the first stump's cut."""
    cut = one_tree(MELONS, 1).estimators_[0, 0].tree_.threshold[0]
    return ROWS[np.greater(SUGAR, cut)]


def leaf_loss(leaf: Rows, scores: Data) -> Floats:
    """The leaf's total log loss, if all of its rows had each of these scores in turn."""
    column = np.ones((len(leaf), 1))
    return len(leaf) * np.array([mean_loss(leaf, one * column) for one in np.ravel(scores)])


def step_scene(curve: tuple[Rows, Floats, Floats], step: float) -> Scene:
    (leaf, steps, losses), chance = curve, 1 / (1 + np.exp(-step))
    loss = leaf_loss(leaf, step)
    marks = [
        Rule(y=leaf_loss(leaf, 0)[0], color="grey", label=tr("before the step")),
        Line(steps, losses, color="blue", width=2.6, label=tr("after the step")),
        Points([step], loss, color="blue", size=1.4),
    ]
    axes = Axis(tr("step added to the score"), -1.1, 4.1), Axis(tr("total log loss"), 4, 10)
    title = tr("Each melon is called {:.0%} likely to be ripe", chance)
    return Scene([Panel(title, *axes, marks, aspect=0.62)], {tr("Loss"): loss[0]})


def _loss_curve() -> tuple[Rows, Floats, Floats]:
    leaf, steps = sweet_leaf(), np.linspace(-1, 4, 51)
    return leaf, steps, leaf_loss(leaf, steps)


leaf_step = Figure(
    name="leaf-step",
    caption=tr(
        "The nine melons start with a score of 0, and all take the same step. A score is the "
        "log-odds of being ripe."
    ),
    description=tr(
        "The loss of nine melons against the step added to their score. It is a valley, "
        "with its lowest point near a step of 1.25."
    ),
    controls=[Slider("step", trc("its length", "Step"), np.arange(-1, 4.1, 0.25), 0)],
    prepare=_loss_curve,
    scene=step_scene,
)

#: For each starting score, the ranges of the step and of the loss.
VIEWS = {0: ((-1, 3.5), (4, 9)), -3: ((-1, 18), (-35, 40))}


def _around(start: int) -> tuple[Rows, Floats, Floats]:
    leaf, steps = sweet_leaf(), np.linspace(*VIEWS[start][0], 77)
    return leaf, steps, leaf_loss(leaf, start + steps)


def parabola_scene(curve: tuple[Rows, Floats, Floats], start: int, penalty: float) -> Scene:
    leaf, w, losses = curve
    G, H = (one.sum(axis=0) for one in derivatives(leaf, np.full((len(leaf), 1), start)))
    best = leaf_value(G, H, penalty)
    before, after = leaf_loss(leaf, [start, start + best[0]])
    parabola = before + G * w + H * w**2 / 2
    with_penalty = Line(w, parabola + penalty * w**2 / 2, color="gold", label=tr("parabola + ½λw²"))
    marks = [
        Line(w, losses, color="blue", width=2.6, label=tr("true loss")),
        Line(w, parabola, color="purple", dash=True, label=tr("parabola")),
        *([with_penalty] if penalty else []),
        Rule(x=best[0], color="grey", label=tr("leaf value")),
        Points([0], [before], size=0.7),
        Points(best, [after], color="blue", size=1.4),
    ]
    axes = Axis(tr("step w"), *VIEWS[start][0]), Axis(tr("total log loss"), *VIEWS[start][1])
    panel = Panel(f"G = {G[0]:.2f}, H = {H[0]:.2f}".replace("-", "−"), *axes, marks, aspect=0.62)
    return Scene(
        [panel], {tr("Leaf value"): best[0], tr("True loss"): f"{before:.2f} → {after:.2f}"}
    )


leaf_parabola = Figure(
    name="leaf-parabola",
    caption=tr(
        "The parabola touches the true loss at w = 0. The leaf value is where the parabola, "
        "with its penalty, is lowest. The blue dot is the true loss there."
    ),
    description=tr(
        "A leaf's true loss and its parabola. From a score of 0 their lowest points are "
        "close. From a score of −3 the parabola's is much too far away, unless λ holds it back."
    ),
    controls=[
        Choice(
            "start", tr("Score so far"), {0: tr("0 (undecided)"), -3: tr("−3 (sure of unripe)")}
        ),
        Slider("penalty", "λ", [0, 0.25, 0.5, 1, 2, 5, 10]),
    ],
    prepare=_around,
    scene=parabola_scene,
)


@dataclass(frozen=True)
class GainDiagram(Diagram):
    """A tree of second-order boosting: a test shows its gain, and a leaf its value."""

    reg_lambda: float = 1

    def _test(self, node: int) -> tuple[str, Sequence[str]]:
        nodes, (question, answers) = self.tree.tree_, super()._test(node)
        pair = list(nodes.children(node))
        H = nodes.weight[pair]
        G = -nodes.answer[pair] * (H + self.reg_lambda)
        gain = split_gain(G[0], H[0], G[1], H[1], self.reg_lambda)
        return question.replace("\n", " ") + "\n" + tr("gain {:.2f}", gain), answers

    def _leaf(self, node: int, x: float, level: int) -> Mark:
        value = self.tree.tree_.answer[node]
        color = class_color(int(value > 0)) if value else "grey"
        return Text(x, level, f"{value + 0:+.2f}".replace("-", "−"), box=True, color=color)


def _grown(data: PointSet, penalty: float, gamma: float) -> Boundary:
    return Boundary(one_tree(data, 3, penalty, gamma), data)


def tree_scene(boundary: Boundary, penalty: float) -> Scene:
    tree, data = boundary.model.estimators_[0, 0], boundary.data
    diagram = GainDiagram(tree, [data.x_axis.label, data.y_axis.label], (), reg_lambda=penalty)
    panels = [diagram.panel(tr("The first tree")), boundary.panel(tr("Its boundary"))]
    wrong = tr("{} of {}", boundary.wrong().sum(), len(data.rows))
    return Scene(panels, {tr("Leaves"): tree.get_n_leaves(), tr("Wrong"): wrong})


penalised_tree = Figure(
    name="penalised-tree",
    caption=tr(
        "One tree of depth at most 3, grown from a score of 0. A test shows its gain, and a "
        "leaf its value. A stronger colour is a value further from 0."
    ),
    description=tr(
        "A tree and its boundary on the melons. Raising λ moves the leaf values towards 0 "
        "and lowers the gains. Raising γ removes the splits whose gains are below it."
    ),
    controls=[
        Slider("penalty", "λ", [0, 0.5, 1, 2, 5, 10]),
        Slider("gamma", "γ", [0, 1, 2, 3, 4, 5, 8]),
    ],
    prepare=_grown,
    scene=tree_scene,
    data=TWO_CLASSES,
)


def bins_scene(_: None, bins: int) -> Scene:
    g, h = (one[:, 0] for one in derivatives(ROWS, np.zeros((len(ROWS), 1))))

    def search(max_bin: int) -> tuple[Floats, Array, Floats]:
        edges, codes = binned(SUGAR, ROWS.weights, max_bin)
        G, H = (np.bincount(codes, one) for one in (g, h))
        G_L, H_L = G.cumsum()[:-1], H.cumsum()[:-1]
        return edges, G, split_gain(G_L, H_L, G.sum() - G_L, H.sum() - H_L, 1)

    (edges, G, gains), (every_cut, _sums, every_gain) = search(bins), search(len(ROWS))
    best, ends, axis = gains.argmax(), np.r_[0, edges, 0.5], Axis(tr("sugar"), 0, 0.5)
    histogram: list[Mark] = [Rule(x=edge, color="grey", width=0.7) for edge in edges]
    histogram.append(Rule(y=0, color="grey", dash=False))
    for low, high, total in zip(ends[:-1], ends[1:], G, strict=True):
        histogram.append(Bars([(low + high) / 2], [total], width=high - low, color="blue"))
    for code, name in enumerate(MELONS.class_names):
        own, color, shape = SUGAR[ROWS.y == code], class_color(code), class_shape(code)
        level = np.full(len(own), 3.0 if code == 0 else -3.0)
        histogram.append(Points(own, level, color=color, shape=shape, size=0.7, label=name))
    cuts = [
        Line(every_cut, every_gain, color="grey", label=tr("every cut")),
        Points(edges, gains, color="blue", size=0.8, label=tr("bin edges")),
        Points([edges[best]], [gains[best]], shape="ring", label=tr("chosen")),
    ]
    panels = [
        Panel(
            tr("The histogram of g"), axis, Axis(tr("sum of g"), -3.5, 3.5), histogram, aspect=0.62
        ),
        Panel(tr("The cuts that are tried"), axis, Axis(tr("gain"), -0.3, 5.5), cuts, aspect=0.62),
    ]
    return Scene(
        panels, {trc("its threshold", "Cut"): f"{edges[best]:.4g}", tr("Gain"): gains[best]}
    )


bins_and_cut = Figure(
    name="bins-and-cut",
    caption=tr(
        "Round 1 on the melons' sugar, with λ = 1. An unripe melon adds ½ to its bin, and a "
        "ripe one −½. A cut can only lie on an edge between two bins."
    ),
    description=tr(
        "The sums of g in bins of sugar, and the gain at each edge. With few bins the best "
        "cut is not on an edge, and a cut of lower gain is chosen."
    ),
    controls=[Slider("bins", trc("their number", "Bins"), [2, 3, 4, 6, 8, 12, 17], 4)],
    scene=bins_scene,
)

MOST_ROUNDS = 120


def loss_curves(rate: float, sample: int = 0) -> tuple[Floats, Floats]:
    """The loss after each round of trees of depth 2: on their 200 points, and on 500 others."""
    train, held = make_circles(200, 0.1, sample), make_circles(500, 0.1, 99 + sample)
    model = NewtonBoostingClassifier(MOST_ROUNDS, rate, 2)
    model.fit(train.X, train.y, eval_set=[(held.X, held.y)])
    rows = Rows(train.X, model.labels_.encode(train.y), np.ones(200), model.labels_)
    losses = [mean_loss(rows, F[:, None]) for F in model.staged_decision_function(train.X)]
    return np.array(losses), model.validation_losses_


def stopping_scene(curves: tuple[Floats, Floats], patience: int) -> Scene:
    (train, held), rounds = curves, np.arange(1, MOST_ROUNDS + 1)
    stop = int(next((t for t in rounds if rounds_since_best(held[:t]) == patience), MOST_ROUNDS))
    kept = stop - rounds_since_best(held[:stop])
    marks = [
        Line(rounds, train, color="purple", opacity=0.45),
        Line(rounds, held, color="blue", opacity=0.45),
        Line(rounds[:stop], train[:stop], color="purple", width=2.6, label=tr("training")),
        Line(rounds[:stop], held[:stop], color="blue", width=2.6, label=tr("validation")),
        Rule(x=stop, color="grey", label=tr("stop")),
        Points([kept], [held[kept - 1]], color="blue", size=1.2, label=tr("last round kept")),
    ]
    axes = Axis(tr("round"), 0, MOST_ROUNDS), Axis(tr("mean log loss"), 0, 0.7)
    panel = Panel(tr("Training stops after round {}", stop), *axes, marks, aspect=0.62)
    return Scene([panel], {tr("Rounds kept"): kept, tr("Validation loss"): held[kept - 1]})


stopping_round = Figure(
    name="stopping-round",
    caption=tr(
        "Trees of depth 2 learn 200 noisy points from two circles, and 500 other points are the "
        "validation set. The faint curves show what would happen without stopping."
    ),
    description=tr(
        "The training loss keeps falling, while the validation loss falls and then rises. "
        "Training stops some rounds after its lowest point, which comes later at a smaller rate."
    ),
    controls=[
        Slider("rate", tr("Learning rate η"), [0.1, 0.3, 1], 0.3),
        Slider("patience", tr("Patience"), [1, 3, 10, 20], 10),
    ],
    prepare=loss_curves,
    scene=stopping_scene,
)
