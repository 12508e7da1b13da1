"""The figures of the chapter on real data: repeated splits, and pruning."""

from dataclasses import dataclass, replace

import numpy as np

from ensemble_lib.base.arrays import Floats
from ensemble_lib.datasets import make_moons
from ensemble_lib.datasets.published import PUBLISHED
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    METHOD_COLORS,
    Axis,
    Band,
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
    size_slider,
)
from ensemble_lib.learners.pruning import PrunedTreeClassifier
from ensemble_lib.learners.tree import DecisionTreeClassifier
from ensemble_lib.theory.comparison import standard_error
from ensemble_lib.theory.reproduction import error_of

SPLITS = 10
STYLES = {"pruned tree": ("pink", "square"), "bagging": (METHOD_COLORS["Bagging"], "circle")}


def split_glass() -> dict[str, Floats]:
    return {
        method: np.array([error_of("glass", method, repeat) for repeat in range(SPLITS)])
        for method in STYLES
    }


def splits_scene(errors: dict[str, Floats], size: int) -> Scene:
    splits = np.arange(1, size + 1)
    each: list[Mark] = []
    means: list[Mark] = []
    readout: dict[str, object] = {}
    for (method, (color, shape)), shift in zip(STYLES.items(), (-0.12, 0.12), strict=True):
        seen = errors[method][:size]
        mean = seen.cumsum() / splits
        spread = np.array([standard_error(seen[:n]) if n > 1 else 0 for n in splits])
        each.append(Points(splits + shift, seen, color=color, shape=shape, label=method))
        if size > 1:
            low, high = ((mean + side * 2 * spread)[1:].clip(0, 45) for side in (-1, 1))
            means.append(Band(splits[1:], low, high, color=color, opacity=0.15))
        means += [
            Rule(y=PUBLISHED["glass"][method], color=color, label=f"{method}, published"),
            Line(splits, mean, color=color),
            Points([size], mean[-1:], color=color, shape=shape),
        ]
        readout[method.capitalize()] = f"{mean[-1]:.1f}%" + f" ± {spread[-1]:.1f}" * (size > 1)

    lead = np.sign(errors["pruned tree"] - errors["bagging"])[:size]
    x = Axis("split", 0.5, SPLITS + 0.5, tuple(range(1, SPLITS + 1)))
    y = Axis("test error (%)", -2, 45)
    return Scene(
        [
            Panel("Each split on its own", x, y, each),
            Panel("The mean so far", replace(x, label="number of splits"), y, means),
        ],
        readout,
        f"Bagging has won {np.sum(lead > 0)}, drawn {np.sum(lead == 0)} "
        f"and lost {np.sum(lead < 0)}.",
    )


repeated_splits = Figure(
    name="repeated-splits",
    caption="Each split trains on 193 fragments of glass and tests on the other 21. The "
    "number after ± is one standard error, and the bands reach two either side of the mean. "
    "Published figures are second-hand.",
    description="The test errors of a pruned tree and of 50 bagged trees on ten random splits of "
    "the glass table. Single splits scatter widely, and their means settle only slowly.",
    controls=[size_slider("Splits", SPLITS)],
    prepare=split_glass,
    scene=splits_scene,
)

PRICES = np.array([float(f"{price:.2g}") for price in np.geomspace(0.006, 0.4, 30)])


def _noisy_moons() -> PointSet:
    """Two moons in which every seventh label is flipped."""
    data, numbers = make_moons(96, random_state=1), np.arange(1, 97)
    codes = (data.y > 0) ^ (numbers % 7 == 1)
    rows = zip(*data.X.clip(0.02, 0.98).round(3).T, codes, numbers, strict=True)
    return replace(ANY_CLASSES[1].with_rows(rows), name="noisy moons")


@dataclass(frozen=True)
class Pruning:
    """A cross-validated tree, with its boundary at each price at which it shrinks."""

    model: PrunedTreeClassifier
    boundaries: list[Boundary]


def prune(data: PointSet, seed: int) -> Pruning:
    model = PrunedTreeClassifier("gini", random_state=seed).fit(data.X, data.y)
    boundaries = []
    for price in model.ccp_alphas_:
        tree = DecisionTreeClassifier()  # the class whose boundary is drawn exactly
        vars(tree).update(vars(model), tree_=model.full_tree_.pruned(model.prices_ <= price))
        boundaries.append(Boundary(tree, data))
    return Pruning(model, boundaries)


def pruning_scene(pruning: Pruning, price: float) -> Scene:
    model, boundaries = pruning.model, pruning.boundaries
    steps = model.ccp_alphas_.searchsorted(PRICES, side="right") - 1
    step = model.ccp_alphas_.searchsorted(price, side="right") - 1
    training = 100 * np.array([boundary.wrong().mean() for boundary in boundaries])
    held_out = 100 * model.cv_errors_
    leaves, best = boundaries[step].model.get_n_leaves(), model.get_n_leaves()
    curves = [
        Line(PRICES, training[steps], color="grey", step=True, label="training"),
        Line(PRICES, held_out[steps], color="pink", step=True, label="cross-validated"),
        Rule(x=price),
    ]
    x = Axis("price of a leaf, λ", PRICES[0], PRICES[-1], (0.01, 0.03, 0.1, 0.3), log=True)
    y = Axis("error (%)", -2, max(60, held_out.max() + 5))
    return Scene(
        [
            boundaries[step].panel(f"The tree with {_leaves(leaves)}"),
            Panel("Error at each price", x, y, curves),
        ],
        {
            "Leaves": leaves,
            "Training error": f"{training[step]:.1f}%",
            "Cross-validated": f"{held_out[step]:.1f}%",
        },
        f"Cross-validation chooses {'this tree' if leaves == best else _leaves(best)}.",
    )


def _leaves(count: int) -> str:
    return f"{count} {'leaf' if count == 1 else 'leaves'}"


pruning_path = Figure(
    name="pruning-path",
    caption="A Gini tree, cut back until every branch that is left pays for its leaves. The "
    "dashed line marks the present price.",
    description="A tree's regions over two overlapping classes. As the price of a leaf rises the "
    "small regions vanish and training error climbs, while cross-validated error dips, then rises.",
    controls=[Slider("price", "Price of a leaf", PRICES, play=True)],
    prepare=prune,
    scene=pruning_scene,
    data=(_noisy_moons(), *ANY_CLASSES),
)
