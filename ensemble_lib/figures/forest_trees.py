"""Figures for "Random forests" that show the trees one by one."""

from dataclasses import replace

import numpy as np

from ensemble_lib.base.arrays import Floats
from ensemble_lib.base.words import sentences, tr, trc
from ensemble_lib.figures.bagging import SIZE
from ensemble_lib.figures.forest import COLOR, error_by_size, held_out_answers
from ensemble_lib.figures.forest_nodes import TABLE, TREES, SmallForest, Visit
from ensemble_lib.figures.kit import (
    MELONS,
    Axis,
    Bars,
    Choice,
    Figure,
    Panel,
    Points,
    Rule,
    Scene,
    Slider,
    Text,
)
from ensemble_lib.figures.tree_diagram import MOST_LEVELS
from ensemble_lib.learners.engine import LEAF

SONAR_ATTRIBUTES = 60


def hide_attributes(hidden: int) -> tuple[Floats, float]:
    """Each tree's error on the sonar table, and their vote's, in per cent."""
    said, truth = held_out_answers("sonar", SONAR_ATTRIBUTES - hidden)
    return 100 * np.mean(said != truth, axis=1), 100 * error_by_size(said, truth)[-1]


def hiding_scene(errors: tuple[Floats, float]) -> Scene:
    alone, vote = errors
    marks = [
        Points(np.arange(1, SIZE + 1), alone, color="grey", size=0.45, label=tr("one tree")),
        Rule(y=alone.mean(), color="grey", width=2),
        Rule(y=vote, color=COLOR, width=3.5, dash=False),
        Text(1, 43.5, tr("a tree alone: {:.0f}% on average", alone.mean()), anchor="start"),
        Text(1, vote - 2.5, tr("the vote of all {}", SIZE), anchor="start"),
    ]
    axes = Axis(trc("its number", "tree"), 0, SIZE + 1), Axis(tr("% wrong"), 10, 46)
    panel = Panel(tr("Mistakes on new rows"), *axes, marks, aspect=0.5)
    return Scene([panel], {tr("The vote's error"): f"{vote:.0f}%"})


hidden_attributes = Figure(
    name="hidden-attributes",
    caption=tr(
        "Seventeen melons are too few for this test, so these bagged trees learn from sonar "
        "echoes, which have {} attributes.",
        SONAR_ATTRIBUTES,
    ),
    description=tr(
        "The errors of {} trees and of their vote. When most attributes are hidden "
        "from each node, the trees make more mistakes, but their vote makes fewer.",
        SIZE,
    ),
    controls=[Slider("hidden", tr("Attributes hidden at each node"), [0, 30, 40, 50, 55, 58])],
    prepare=hide_attributes,
    scene=hiding_scene,
)

FOREST = SmallForest(MELONS)
#: Each split of each of its trees.
SPLITS = [(t, one) for t in range(TREES) for one in FOREST.visits(t) if one.taken != LEAF]


def sketch(t: int, title: str, node: int) -> Panel:
    """Tree t, with the way to a node picked out."""
    depth = FOREST.model.estimators_[t].get_depth()
    axes, marks = (Axis("", 0, 1), Axis("", depth + 0.2, -0.2)), FOREST.sketch(t).marks(node)
    return Panel(title, *axes, marks, aspect=0.05 + depth / 8, axes=False)


def trees_scene(_: None, melon: int) -> Scene:
    row, names = TABLE.X[[melon - 1]], dict(zip(MELONS.classes, MELONS.class_names, strict=True))
    panels = [
        sketch(t, tr("Tree {} says {}", t + 1, names[tree.predict(row)[0]]), tree.apply(row)[0])
        for t, tree in enumerate(FOREST.model.estimators_)
    ]
    readout = {
        tr("The vote"): names[FOREST.model.predict(row)[0]],
        tr("The truth"): names[TABLE.y[melon - 1]],
    }
    return Scene(panels, readout, columns=1)


forest_trees = Figure(
    name="forest-trees",
    caption=tr(
        "A forest of {} trees with k = {}. The thick line is the melon's way from the "
        "root to a leaf.",
        TREES,
        FOREST.k,
    ),
    description=tr(
        "Three trees of a random forest. They ask different questions about "
        "one melon, and the answer that most of them give is the forest's."
    ),
    controls=[Slider("melon", tr("Melon"), MELONS.ids)],
    scene=trees_scene,
)


def place_of(t: int, visit: Visit) -> str:
    """In this forest, no tree has two splits at one depth."""
    if visit.node == 0:
        return tr("Tree {}: the root", t + 1)
    return tr("Tree {}: depth {}", t + 1, visit.nodes.depth[visit.node])


def draw_scene(_: None, split: int) -> Scene:
    (t, visit), names = SPLITS[split - 1], FOREST.names
    gains, places = np.array([*map(visit.gain, range(len(names)))]), np.arange(len(names))[::-1]
    drawn, taken = np.isin(np.arange(len(names)), visit.draws[-1]), visit.taken
    marks = [
        Bars(places, gains * ~drawn, horizontal=True, color="grey", opacity=0.3),
        Bars(places, gains * drawn, horizontal=True, color=COLOR),
        Points([-0.06] * FOREST.k, places[drawn], color=COLOR, shape="diamond", label=tr("drawn")),
        Text(gains[taken] + 0.02, places[taken], tr("taken"), anchor="start"),
    ]
    axes = Axis(tr("information gain"), -0.12, 1.4, (0, 0.5, 1)), Axis.of_names("", names[::-1])
    choices = trc("between the items of a list", ", ").join(names[a] for a in visit.draws[-1])
    note = tr("The node draws {}. It takes {}.", choices, names[taken])
    if (best := visit.missed()) is not None:
        note = sentences(
            note, tr("It would gain more from {}, which it did not draw.", names[best])
        )
    tree = sketch(t, tr("Tree {}", t + 1), visit.node)
    return Scene(
        [
            replace(tree, y=Axis("", MOST_LEVELS + 0.2, -0.2), aspect=0.45),
            Panel(tr("Gains at the blue node"), *axes, marks, aspect=0.5),
        ],
        {tr("Gain taken"): gains[taken], tr("Best of all {}", len(names)): gains.max()},
        note,
    )


forest_draw = Figure(
    name="forest-draw",
    caption=tr(
        "Each node draws k = {} attributes and takes the best of those. The grey bars are "
        "gains that the node never computes.",
        FOREST.k,
    ),
    description=tr(
        "One node of a forest's tree, beside the gain of each of the eight attributes there. Three "
        "were drawn, and the node takes the best of the three, even if another is better."
    ),
    controls=[Choice("split", tr("Node"), {i: place_of(*one) for i, one in enumerate(SPLITS, 1)})],
    scene=draw_scene,
)
