"""Ensembles on all eight attributes of the melons, seen one slice at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from ensemble_lib.base.arrays import Array, Bools, Floats, Ints
from ensemble_lib.base.words import sentences, tr, trc
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.figures.kit import (
    MELONS,
    METHOD_COLORS,
    Axis,
    Bars,
    Choice,
    Factored,
    Mark,
    Panel,
    Points,
    Regions,
    Scene,
    class_color,
    class_shape,
    size_slider,
)
from ensemble_lib.figures.kit.columns import axis_of, cells_at, dividers, edges_of, places_of
from ensemble_lib.figures.kit.marks import NO_ANSWER, letters_of, spelt
from ensemble_lib.figures.kit.points import WRONG

SIZES = [*range(1, 11), 15, 20]
MOST = SIZES[-1]
METHODS = {"adaboost": "AdaBoost", "bagging": "Bagging", "forest": "Random forest"}
TABLE = load_watermelon("all")
NUMBERS, CODES = MELONS.ids, MELONS.codes
#: Each attribute's column, under the English name that links hold.
COLUMN = {name: j for j, name in enumerate(load_watermelon("all", "en").feature_names)}
AXES = {name: axis_of(TABLE.feature_names[j], TABLE.X[:, j]) for name, j in COLUMN.items()}
AXES |= {"density": MELONS.x_axis, "sugar": MELONS.y_axis}


@cache
def fitted(method: str) -> Any:
    """The whole ensemble. Its first members are the ensemble of each smaller size."""
    kinds: dict[str, Any] = {
        "adaboost": AdaBoostClassifier,
        "bagging": BaggingClassifier,
        "forest": RandomForestClassifier,
    }
    return kinds[method](n_estimators=MOST, random_state=0).fit(TABLE.X, TABLE.y)


@dataclass(frozen=True)
class Verdicts:
    """What an ensemble says of some rows. Each array is size × row."""

    codes: Ints
    ripe: Floats  #: the share of the vote's weight that says so

    @classmethod
    def of(cls, method: str, rows: Array) -> "Verdicts":
        model = fitted(method)
        said, votes = np.array([*model.staged_predict(rows)]), np.array([*model.staged_votes(rows)])
        return cls((said > 0).astype(np.intp), votes[..., 1] / votes.sum(axis=2))


@cache
def on_melons(method: str) -> Verdicts:
    return Verdicts.of(method, TABLE.X)


def wrong(method: str, size: int) -> Bools:
    return np.asarray(on_melons(method).codes[size - 1] != CODES)


@cache
def edges(method: str, name: str) -> Floats:
    """No member's answer changes between two of these, so a slice is exact."""
    trees = [member.tree_ for member in fitted(method).estimators_]
    cuts = [tree.threshold[tree.feature == COLUMN[name]] for tree in trees]
    return edges_of(AXES[name], np.concatenate(cuts))


def rows_of_slices(method: str, x: str, y: str) -> Array:
    """Melon × y × x × attribute: each melon, with two attributes set to those of each cell."""
    across, up = (
        cells_at(AXES[name], (edges(method, name)[:-1] + edges(method, name)[1:]) / 2)
        for name in (x, y)
    )
    rows = np.tile(TABLE.X[:, None, None], (1, len(up), len(across), 1))
    rows[..., COLUMN[x]], rows[..., COLUMN[y]] = across, up[:, None]
    return rows


@cache
def slices(method: str) -> dict[tuple[str, str], Array]:
    """For each pair of axes, the cells' letters: size × melon × y × x. The model is asked once."""
    rows = {pair: rows_of_slices(method, *pair) for pair in combinations_with_replacement(AXES, 2)}
    flat = [one.reshape(-1, len(AXES)) for one in rows.values()]
    verdicts = Verdicts.of(method, np.vstack(flat))
    letters = letters_of(verdicts.codes, abs(2 * verdicts.ripe - 1))
    parts = np.split(letters, np.cumsum([len(one) for one in flat])[:-1], axis=1)
    found = {}
    for (x, y), part in zip(rows, parts, strict=True):
        part = part.reshape(MOST, *rows[x, y].shape[:3])
        if x == y:  # a melon cannot have two values of one attribute
            part = np.where(np.eye(part.shape[2]), part, letters_of(NO_ANSWER, 0))
        found[x, y], found[y, x] = part, part.swapaxes(2, 3)
    return found


def slice_frame(method: str, x: str, y: str) -> Mark:
    return Regions(edges(method, x), edges(method, y), classes=1)


def slice_cells(method: str, x: str, y: str, melon: int, size: int) -> str:
    return spelt(slices(method)[x, y][size - 1, melon - 1])


@cache
def places(x: str, y: str) -> Floats:
    return places_of(TABLE.X[:, [COLUMN[x], COLUMN[y]]], AXES[x], AXES[y])


@cache
def described(melon: int, *left_out: str) -> str:
    """Such as "color dark, root curly"."""
    row = TABLE.X[melon - 1]
    cells = [f"{AXES[name].label} {row[j]}" for name, j in COLUMN.items() if name not in left_out]
    return trc("between the items of a list", ", ").join(cells)


def as_class(code: int, x: Any, y: Any, **style: Any) -> Mark:
    return Points(x, y, color=class_color(code), shape=class_shape(code), **style)


def projected(code: int, x: str, y: str) -> Mark:
    numbers = NUMBERS[code == CODES].tolist()
    hover = [f"{MELONS.numbered(n).capitalize()}: {described(n)}" for n in numbers]
    at = places(x, y)[code == CODES].T
    return as_class(code, *at, hollow=True, size=0.7, text=[*map(str, numbers)], hover=hover)


def held(x: str, y: str, melon: int) -> Mark:
    return as_class(CODES[melon - 1], *places(x, y)[[melon - 1]].T, size=2.2)


def rings(method: str, x: str, y: str, size: int) -> Mark:
    return Points(*places(x, y)[wrong(method, size)].T, shape="ring", size=1.4, label=WRONG)


def slice_panel(part: Callable[..., Any]) -> Panel:
    marks = [
        part(slice_frame, cells=slice_cells),
        part(lambda x, y: dividers(AXES[x], AXES[y])),
        *[part(partial(projected, code)) for code in (0, 1)],
        part(held),
        part(rings),
        Points([], [], color="grey", hollow=True, label=tr("off the slice")),
    ]
    title = part(lambda melon: tr("The slice through melon {}", melon))
    return Panel(
        title, part(lambda x: AXES[x]), part(lambda y: AXES[y]), marks, aspect=0.75, wide=True
    )


def ballots(method: str, size: int) -> Mark:
    """A row for each member, whose colour is stronger the more its vote weighs."""
    vote = fitted(method).vote_
    said = np.array([*vote.ballots(TABLE.X)])[:size].argmax(axis=2)
    weights = vote.weights[:size, None] / vote.weights.max()
    return Regions(np.arange(len(NUMBERS) + 1) + 0.5, np.arange(size + 1) + 0.5, said, weights)


def votes_panel(part: Callable[..., Any]) -> Panel:
    """Each melon's true class stands under its column of votes."""
    below = np.full(len(NUMBERS), -1.2)

    def mistakes(method: str, size: int) -> Mark:
        return Points(*np.array([NUMBERS, below])[:, wrong(method, size)], shape="ring", size=0.4)

    marks = [
        part(lambda melon: Bars(melon, MOST + 4, base=-3, width=1, color="grey", opacity=0.3)),
        part(ballots),
        *[
            as_class(code, NUMBERS[code == CODES], below[code == CODES], size=0.4, label=name)
            for code, name in enumerate(MELONS.class_names)
        ],
        part(mistakes),
    ]
    across = Axis(tr("melon"), 0.5, len(NUMBERS) + 0.5, ticks=(1, 5, 9, 13, 17))
    up = Axis(tr("member"), -3, MOST + 0.5, ticks=(1, 5, 10, 15, 20))
    return Panel(tr("The members' votes"), across, up, marks, aspect=0.8)


def asking(method: str, size: int) -> Mark:
    members = fitted(method).estimators_[:size]
    counts = [sum(j in member.tree_.feature for member in members) for j in COLUMN.values()]
    at = -np.arange(len(COLUMN))
    return Bars(at, counts, horizontal=True, color=METHOD_COLORS[METHODS[method]])


def attributes_panel(part: Callable[..., Any]) -> Panel:
    def on_axes(x: str, y: str) -> Mark:
        at = sorted({-COLUMN[x], -COLUMN[y]})
        return Bars(
            at, MOST, width=1, horizontal=True, color="grey", opacity=0.3, label=tr("on an axis")
        )

    ticks = tuple(-j for j in COLUMN.values())
    up = Axis("", 0.5 - len(COLUMN), 0.5, ticks, tuple(TABLE.feature_names))
    marks = [part(on_axes), part(asking)]
    return Panel(
        tr("What they ask about"),
        Axis(trc("how many", "members"), 0, MOST, (0, 5, 10, 15, 20)),
        up,
        marks,
        aspect=0.8,
    )


def note(x: str, y: str, melon: int) -> str:
    return sentences(
        tr("Held: {}.", described(melon, x, y)),
        tr("With one attribute twice, grey cells are impossible.")
        if x == y
        else tr("Unfilled melons are only projected on the slice."),
    )


def scene(part: Callable[..., Any]) -> Scene:
    def n_wrong(method: str, size: int) -> str:
        return tr("{} of {}", wrong(method, size).sum(), len(NUMBERS))

    def share(method: str, melon: int, size: int) -> str:
        return tr("{:.0%} ripe", on_melons(method).ripe[size - 1, melon - 1])

    return Scene(
        [slice_panel(part), votes_panel(part), attributes_panel(part)],
        {tr("Wrong"): part(n_wrong), tr("Vote on the held melon"): part(share)},
        part(note),
    )


NAMES = {name: axis.label for name, axis in AXES.items()}

all_attributes = Factored(
    name="all-attributes",
    caption=tr(
        "The members learn from all eight attributes. A slice varies two, and holds the rest at "
        "the values of one melon, the filled one. It shows exactly what the vote says of such "
        "melons, and nothing about any others. The unfilled melons are only projected on it: one "
        "may lie on the other class's colour and still be classified correctly. A ring marks a "
        "real mistake. Melons are spread out within a category so that each can be seen."
    ),
    description=tr(
        "A two-attribute slice of an ensemble's boundary on the whole watermelon table, each "
        "member's vote on each of the 17 melons, and how many members ask about each attribute."
    ),
    controls=[
        Choice(
            "method",
            tr("Method"),
            {"adaboost": "AdaBoost", "bagging": tr("Bagging"), "forest": tr("Random forest")},
            "forest",
        ),
        Choice("melon", tr("Melon"), NUMBERS.tolist(), 8),
        Choice("x", tr("Across"), NAMES, "texture"),
        Choice("y", tr("Up"), NAMES, "sugar"),
        size_slider(tr("Members"), SIZES, MOST),
    ],
    scene=scene,
)
