"""The figure of the Playground: any two models, side by side on the same points."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count
from math import comb
from typing import Any

import numpy as np

from ensemble_lib import (
    AdaBoostClassifier,
    BaggingClassifier,
    DecisionTreeClassifier,
    GaussianNB,
    GradientBoostingClassifier,
    KNeighborsClassifier,
    LogisticRegression,
    NewtonBoostingClassifier,
    RandomForestClassifier,
)
from ensemble_lib.base.arrays import Bools
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import sentences, tr, trc, trn
from ensemble_lib.datasets import Dataset, make_circles, make_moons, make_three_classes, make_xor
from ensemble_lib.ensembles.members import takes
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    Axis,
    Boundary,
    Choice,
    Figure,
    Line,
    Mark,
    Panel,
    Points,
    PointSet,
    Preset,
    Rule,
    Scene,
    size_slider,
)
from ensemble_lib.figures.kit.boundaries import codes_by_size

SIZES = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50)
POINTS = 90
METHODS = {
    "single": tr("Single learner"),
    "adaboost": "AdaBoost",
    "bagging": "Bagging",
    "forest": tr("Random forest"),
    "gradient": tr("Gradient boosting"),
    "newton": tr("Newton boosting"),
}
LEARNERS = {
    "tree": tr("tree"),
    "line": tr("straight line"),
    "bayes": tr("naive Bayes model"),
    "neighbour": tr("nearest neighbour"),
}
#: Along each side of the picture, for an ensemble that must ask every member about every pixel.
PIXELS = {"line": 64, "bayes": 64, "neighbour": 36}
NO_LIMIT = 0
DEPTHS = {1: "1", 2: "2", 3: "3", 5: "5", NO_LIMIT: trc("depth", "full")}
SIDES = {"left": trc("side", "Left"), "right": trc("side", "Right")}
SIDE_COLORS = {"left": "blue", "right": "pink"}
CURVE_NAMES = {
    "left": (tr("left, training"), tr("left, held out")),
    "right": (tr("right, training"), tr("right, held out")),
}
MENU_NAMES = {
    "left": (tr("Left learner"), tr("Left depth")),
    "right": (tr("Right learner"), tr("Right depth")),
}


@dataclass(frozen=True)
class Recipe:
    """What one side's three menus say."""

    method: str
    learner: str = "tree"
    depth: int = NO_LIMIT

    @property
    def grows_trees(self) -> bool:
        return self.learner == "tree" or self.method in ("forest", "gradient", "newton")

    @property
    def resamples(self) -> bool:
        return self.method == "adaboost" and not takes(self.base(), "sample_weight")

    def base(self) -> Any:
        """The base learner."""
        return {
            "tree": DecisionTreeClassifier(max_depth=self.depth or None),
            "line": LogisticRegression(),
            "bayes": GaussianNB(),
            "neighbour": KNeighborsClassifier(n_neighbors=1),
        }[self.learner]

    def model(self, seed: int) -> Any:
        """The unfitted model, at the largest size."""
        shared: dict[str, Any] = {"n_estimators": SIZES[-1], "random_state": seed}
        return {
            "single": self.base(),
            "adaboost": AdaBoostClassifier(self.base(), resample=self.resamples, **shared),
            "bagging": BaggingClassifier(self.base(), **shared),
            "forest": RandomForestClassifier(max_depth=self.depth or None, **shared),
            "gradient": GradientBoostingClassifier(max_depth=self.depth or None, **shared),
            "newton": NewtonBoostingClassifier(max_depth=self.depth, min_child_weight=0, **shared),
        }[self.method]

    def title(self, members: int) -> str:
        """Such as "Bagging, 7 stumps"."""
        if self.method == "single":
            return self.counted(1)
        return tr("{method}, {members}", method=METHODS[self.method], members=self.counted(members))

    def counted(self, n: int) -> str:
        """Such as "7 stumps"."""
        if not self.grows_trees:
            return {
                "line": trn("{n} straight line", "{n} straight lines", n),
                "bayes": trn("{n} naive Bayes model", "{n} naive Bayes models", n),
                "neighbour": trn("{n} nearest neighbour", "{n} nearest neighbours", n),
            }[self.learner]
        if self.depth == 1:
            return trn("{n} stump", "{n} stumps", n)
        if self.depth == NO_LIMIT:
            return trn("{n} full tree", "{n} full trees", n)
        return trn("{n} depth-{depth} tree", "{n} depth-{depth} trees", n, depth=self.depth)

    def remarks(self) -> list[str]:
        """A sentence for each setting that does not mean what it might seem to."""
        applies = {
            tr("The slider does not apply to a single learner."): self.method == "single",
            tr("This method always grows trees, so the learner does not apply."): (
                self.grows_trees and self.learner != "tree"
            ),
            tr("The depth applies only to trees."): not self.grows_trees,
            tr("This learner takes no weights, so it is boosted by re-sampling."): self.resamples,
        }
        return [remark for remark, holds in applies.items() if holds]


def held_out(data: PointSet) -> Bools:
    """Every third point, by its own number, so that no edit moves another point across."""
    return data.ids % 3 == 0


@dataclass(frozen=True)
class Side:
    """A recipe's fit to the training points, or the reason that there is none."""

    recipe: Recipe
    boundary: Boundary | None = None
    wrong: Bools | None = None  #: stage × point
    failure: str = ""


@lru_cache(maxsize=16)  # so that changing one side does not refit the other
def fit_side(recipe: Recipe, data: PointSet, seed: int) -> Side:
    trains = ~held_out(data)
    if len(set(data.codes[trains])) < 2:
        return Side(recipe, failure=tr("It needs solid points of two classes to train on."))
    try:
        model = recipe.model(seed).fit(data.X[trains], data.y[trains])
    except InputError as reason:
        return Side(recipe, failure=str(reason))
    if recipe.method == "single":
        return Side(recipe, Boundary(model, data), model.predict(data.X)[None] != data.y)
    boundary = (
        Boundary(model, data)
        if recipe.grows_trees
        else Boundary(model, data, PIXELS[recipe.learner])
    )
    return Side(recipe, boundary, codes_by_size(model, data) != data.codes)


def fit_both(
    data: PointSet,
    seed: int,
    left: str,
    left_learner: str,
    left_depth: int,
    right: str,
    right_learner: str,
    right_depth: int,
) -> dict[str, Side]:
    return {
        "left": fit_side(Recipe(left, left_learner, left_depth), data, seed),
        "right": fit_side(Recipe(right, right_learner, right_depth), data, seed),
    }


def luck(wins: int, losses: int) -> float:
    """The chance that fair coins split at least this unevenly: the two-sided sign test."""
    n = wins + losses
    return min(1.0, 2 * sum(comb(n, k) for k in range(min(wins, losses) + 1)) / 2.0**n)


def comparison(left: Bools, right: Bools) -> str:
    """Whether the held-out points tell two sides apart, given which of them each gets wrong."""
    wins, losses = int(np.sum(right & ~left)), int(np.sum(left & ~right))
    if not len(left):
        return tr("No point is held out yet. Add more: every third point is held out.")
    if not wins + losses:
        return tr("The two sides get the same held-out points right.")
    if luck(wins, losses) >= 0.05:
        verdict = tr("This could be luck.")
    elif wins > losses:
        verdict = tr("This is a clear win for the left.")
    else:
        verdict = tr("This is a clear win for the right.")
    score = tr("Held-out points correct on the left only: {}. On the right only: {}.", wins, losses)
    return sentences(score, verdict)


def error_curves(name: str, wrong: Bools, held: Bools, size: int) -> list[Mark]:
    """A side's two errors at every size. A model that has stopped growing keeps its last."""
    sizes, color = np.arange(1, SIZES[-1] + 1), SIDE_COLORS[name]
    wrong = wrong[np.minimum(sizes, len(wrong)) - 1]
    training = wrong[:, ~held].mean(axis=1)
    dashed, solid = CURVE_NAMES[name]
    marks: list[Mark] = [Line(sizes, training, color=color, dash=True, width=1.2, label=dashed)]
    if held.any():
        error = wrong[:, held].mean(axis=1)
        marks.append(Line(sizes, error, color=color, label=solid))
        marks.append(Points([size], [error[size - 1]], color=color, size=0.6))
    return marks


def _about(name: str, text: str) -> str:
    """A title or a note, headed by its side."""
    return tr("{side}: {text}", side=SIDES[name], text=text)


def playground_scene(sides: dict[str, Side], data: PointSet, size: int) -> Scene:
    held = held_out(data)
    dots = [
        *data.dots(hollow=held),
        Points([], [], color="grey", hollow=True, label=tr("held out")),
    ]
    readout: dict[str, str] = {}
    panels, curves, notes, missed, worst = [], [], [], [], 0.0
    for name, side in sides.items():
        parts = {
            tr("{}: training wrong", SIDES[name]): ~held,
            tr("{}: held-out wrong", SIDES[name]): held,
        }
        if remarks := side.recipe.remarks():
            notes.append(_about(name, sentences(*remarks)))
        if side.boundary is None or side.wrong is None:
            panels.append(data.panel(_about(name, tr("no model")), *dots))
            readout |= dict.fromkeys(parts, "–")
            notes.append(_about(name, side.failure))
            continue
        t = min(size, len(side.wrong))
        wrong = side.wrong[t - 1]
        marks = side.boundary.regions(t), *dots, data.rings(wrong)
        panels.append(data.panel(_about(name, side.recipe.title(t)), *marks, aspect=0.95))
        readout |= {
            part: tr("{} of {}", wrong[own].sum(), own.sum()) for part, own in parts.items()
        }
        if t < size and side.recipe.method == "adaboost":
            notes += tr("{} has stopped.", SIDES[name]), side.boundary.model.stop_reason_
        curves += error_curves(name, side.wrong, held, size)
        missed.append(wrong[held])
        worst = max(
            worst, *(side.wrong[:, own].mean(1).max() for own in parts.values() if own.any())
        )
    if len(missed) == 2:
        notes.insert(0, comparison(*missed))
    members = Axis(tr("members"), 0.95, 1.05 * SIZES[-1], (1, 2, 5, 10, 20, 50), log=True)
    error = Axis(
        trc("share of mistakes", "error"),
        -0.02,
        0.4 if worst < 0.39 else 0.7 if worst < 0.69 else 1.02,
    )
    progress = [Rule(x=size, color="grey"), *curves]
    panels.append(Panel(tr("Error by size"), members, error, progress, wide=True, aspect=0.26))
    return Scene(panels, readout, sentences(*notes))


def enlarged(usual: PointSet, data: Dataset) -> PointSet:
    """The plane of a usual point set with these points, in an order that holds out each class."""
    order = np.argsort(data.y, kind="stable")
    X, codes = data.X[order].clip(0.02, 0.98).round(3), usual.labels.encode(data.y[order])
    return usual.with_rows(zip(*X.T, codes, count(1)))


def mislabelled(points: PointSet) -> PointSet:
    """One training label in six is flipped. The held-out labels stay true."""
    rows = (
        (x, y, 1 - code if number % 9 == 1 else code, number) for x, y, code, number in points.rows
    )
    title = tr("mislabelled {}", points.title)
    return replace(points.with_rows(rows), name=f"mislabelled {points.name}", title=title)


def stripe(plane: PointSet) -> PointSet:
    """+1 in an upright band, so that x₂ says nothing at all."""
    X = np.random.default_rng(1).random((POINTS, 2))
    band = Dataset(X, np.where(abs(X[:, 0] - 0.5) < 0.17, 1, -1), ["x₁", "x₂"])
    return replace(enlarged(plane, band), name="stripe", title=tr("stripe"))


def point_sets() -> list[PointSet]:
    """The book's usual problems, with enough points to spare a third of them, and two more."""
    melons, *planes = ANY_CLASSES
    makers = make_moons, make_xor, make_circles, make_three_classes
    moons, *others = (
        enlarged(plane, make(POINTS, random_state=1))
        for plane, make in zip(planes, makers, strict=True)
    )
    return [moons, mislabelled(moons), stripe(moons), *others, melons]


def menus(side: str, method: str, depth: int) -> list[Choice]:
    learner_menu, depth_menu = MENU_NAMES[side]
    return [
        Choice(side, SIDES[side], METHODS, method, free=True),
        Choice(f"{side}_learner", learner_menu, LEARNERS, free=True),
        Choice(f"{side}_depth", depth_menu, DEPTHS, depth, free=True),
    ]


playground = Figure(
    name="playground",
    caption=tr(
        "Both models are fitted to the solid points alone. The hollow ones are held out to "
        "test them."
    ),
    description=tr(
        "Two models of the reader's choice, side by side on the same points, over a plot "
        "of each one's error on the training points and on held-out points as its members grow."
    ),
    controls=[
        *menus("left", "adaboost", 1),
        *menus("right", "forest", NO_LIMIT),
        size_slider(tr("Members"), SIZES, 10),
    ],
    prepare=fit_both,
    scene=playground_scene,
    data=point_sets(),
    presets=[
        Preset(tr("AdaBoost and a forest")),
        Preset(
            tr("One tree and many"), {"left": "single", "left_depth": NO_LIMIT}, "mislabelled moons"
        ),
        Preset(tr("Two kinds of boosting"), {"right": "gradient", "right_depth": 1}, "circles"),
        Preset(
            tr("Three classes"),
            {"left": "single", "left_learner": "bayes", "right": "bagging"},
            "three classes",
        ),
    ],
)
