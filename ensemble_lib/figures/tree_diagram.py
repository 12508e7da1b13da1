"""A fitted classification tree as a diagram of boxes, narrow enough for a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ensemble_lib import DecisionTreeClassifier
from ensemble_lib.base.arrays import Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit import Axis, Figure, Line, Mark, Panel, Scene, Text, class_color
from ensemble_lib.learners.engine import LEAF, Nodes

MOST_ENDS = 6  # as many boxes as fit side by side on a phone
MOST_LEVELS = 3  # below the top of a sketch
GLYPHS = "▲●■"  # the classes' shapes, as text


@dataclass(frozen=True)
class Diagram:
    """A fitted tree, with the words to write on it.

    A tree with too many leaves is drawn from the top for as long as there is room, and each branch
    that is left out ends in a box that says so.
    """

    tree: DecisionTreeClassifier
    feature_names: Sequence[str]
    class_names: Sequence[str]  #: in the order of the tree's `classes_`
    class_codes: Sequence[int] = ()  #: their colours, if the tree saw only some of the classes
    yes_no: tuple[str, str] = (tr("yes"), tr("no"))

    def panel(self, title: str, depth: int | None = None, lit: int | None = None) -> Panel:
        """The tree down to `depth`, with the way to the node `lit` picked out.

        A node stands in the same place whatever the depth.
        """
        nodes = self.tree.tree_
        across, way = _layout(nodes, [0], len(nodes)), _way_to(nodes, lit)
        lines: list[Mark] = []
        words: list[Mark] = []
        for node, x in across.items():
            level = int(nodes.depth[node])
            if depth is not None and level > depth:
                continue
            if nodes.feature[node] == LEAF or level == depth:
                words.append(self._leaf(node, x, level))
            elif nodes.child[node] not in across:
                words.append(Text(x, level, tr("and\nso on"), box=True, color="grey"))
            else:
                question, answers = self._test(node)
                words.append(Text(x, level, question, box=True))
                for child in nodes.children(node):
                    lines.append(_branch(x, across[child], level, child in way))
                    words.append(Text(across[child], level + 0.5, answers[nodes.branch[child]]))
        ends, levels = max(across.values()) + 1, int(nodes.depth[list(across)].max()) + 1
        x_axis, y_axis = Axis("", -0.5, ends - 0.5), Axis("", levels - 0.65, -0.35)
        return Panel(title, x_axis, y_axis, lines + words, aspect=0.25 + levels / 7, axes=False)

    def _test(self, node: int) -> tuple[str, Sequence[str]]:
        feature = int(self.tree.tree_.feature[node])
        name, categories = self.feature_names[feature], self.tree.encoding_.categories[feature]
        if categories:
            return f"{name}?", categories
        return f"{name}\n≤ {self.tree.tree_.threshold[node]:.4g}?", self.yes_no

    def _leaf(self, node: int, x: float, level: int) -> Mark:
        nodes = self.tree.tree_
        answer, weight = int(nodes.answer[node]), nodes.weight[node]
        text = f"{self.class_names[answer]}\n{weight * nodes.value[node, answer]:.4g}/{weight:.4g}"
        code = self.class_codes[answer] if self.class_codes else answer
        return Text(x, level, text, box=True, color=class_color(code))


@dataclass(frozen=True)
class Sketch:
    """A tree in boxes of one line, which can be drawn while it grows.

    Of a tree that is too large, it shows the part around the node in hand.
    """

    tree: DecisionTreeClassifier
    feature_names: Sequence[str]
    class_names: Sequence[str]  #: in the order of the tree's `classes_`
    class_codes: Sequence[int]

    def marks(self, lit: int | None, finished: Sequence[int] | None = None) -> list[Mark]:
        """From 0 to 1 across, and a unit down for each level. `lit` is the node in hand.

        A node that is not among the `finished` shows its rows' classes, and has no branches yet.
        """
        nodes, parents = self.tree.tree_, self.tree.tree_.parents()
        finished = range(len(nodes)) if finished is None else finished
        way = _fitting_way(nodes, lit or 0)
        top, places = way[0], _layout(nodes, way, MOST_LEVELS)
        ends = max(places.values()) + 1
        at = {n: ((x + 0.5) / ends, nodes.depth[n] - nodes.depth[top]) for n, x in places.items()}
        born = [top, *(c for n in finished if n in at for c in nodes.children(n) if c in at)]

        def elbow(node: int) -> list[list[float]]:
            (start, level), end = at[parents[node]], at[node if node in born else parents[node]]
            return [[start, end[0], end[0]], [level, level, end[1]]]

        grown = [n for n in at if n != top and parents[n] in born]
        xs, ys = np.reshape([elbow(n) for n in sorted(grown)], (-1, 2, 3)).swapaxes(0, 1)
        path = np.hstack([np.empty((2, 0)), *map(elbow, way[1:])])
        marks: list[Mark] = [
            Line(xs, ys, color="grey", width=1.1),
            Line(*path, color="blue", width=5, opacity=0.45),
        ]
        for node in born:
            words, color = self.tally(node), "grey"
            if node in finished and nodes.feature[node] == LEAF:
                answer = nodes.answer[node]
                words, color = self.class_names[answer], class_color(self.class_codes[answer])
            elif node in finished:
                words = tr("{attribute}?", attribute=self.feature_names[nodes.feature[node]])
                words += "" if nodes.child[node] in at else " …"
            x, level = at[node]
            if node != top:
                marks.append(Text(x, level - 0.5, self.branch(node)))
            elif node:
                words = f"… {words}"
            is_open = node == lit and color == "grey"
            marks.append(Text(x, level, words, box=True, color="blue" if is_open else color))
        return marks

    def branch(self, node: int) -> str:
        """The outcome that leads to a node, such as "clear" or "≤0.126"."""
        nodes, parent = self.tree.tree_, self.tree.tree_.parents()[node]
        if categories := self.tree.encoding_.categories[nodes.feature[parent]]:
            return categories[nodes.branch[node]]
        return f"{'≤>'[nodes.branch[node]]}{nodes.threshold[parent]:.4g}"

    def tally(self, node: int) -> str:
        """How many rows of each class reach a node, such as "▲4 ●6"."""
        counts = zip(self.class_codes, class_counts(self.tree.tree_, node), strict=True)
        return "\u00a0".join(f"{GLYPHS[code]}{n}" for code, n in counts if n) or "∅"


def class_counts(nodes: Nodes, node: int) -> Ints:
    """The rows of each class at a node of a tree whose weights were counts."""
    return np.rint(nodes.weight[node] * nodes.value[node]).astype(np.intp)


def _fitting_way(nodes: Nodes, end: int) -> list[int]:
    """As much of the way down to a node as fits in a sketch, with all the branches along it."""
    way = sorted(_way_to(nodes, end))
    while True:
        branches = [n for n in nodes.n_branches[way] if n]
        if len(branches) <= MOST_LEVELS and 1 + sum(branches) - len(branches) <= MOST_ENDS:
            return way
        way.pop(0)


def _branch(start: float, end: float, level: int, lit: bool) -> Mark:
    x, y = [start, end, end], [level, level, level + 1]
    if lit:
        return Line(x, y, color="blue", width=4, label=tr("the way taken"))
    return Line(x, y, color="grey", width=1.3)


def _layout(nodes: Nodes, way: Sequence[int], levels: int) -> dict[int, float]:
    """How far across each node stands: the ends one apart, a question over its middle branch.

    The nodes of `way` show their branches, and so do others below its first while there is room.
    """
    top, opened = way[0], {node for node in way if nodes.n_branches[node]}
    shown, ends = [top], 1 + sum(int(nodes.n_branches[node]) - 1 for node in opened)
    for node in shown:  # the list grows as we go, level by level
        more, level = int(nodes.n_branches[node]) - 1, nodes.depth[node] - nodes.depth[top]
        if node not in opened and more > 0 and ends + more <= MOST_ENDS and level < levels:
            opened.add(node)
            ends += more
        if node in opened:
            shown += nodes.children(node)

    across: dict[int, float] = {}
    slots = iter(range(ends))

    def place(node: int) -> float:
        below = [place(child) for child in nodes.children(node)] if node in opened else []
        across[node] = float(np.median(below)) if below else next(slots)
        return across[node]

    place(top)
    return across


def _way_to(nodes: Nodes, end: int | None) -> set[int]:
    way = set() if end is None else {end}
    for node in range(end or 0, -1, -1):
        if way.intersection(nodes.children(node)):
            way.add(node)
    return way


def tree_diagram(tree: DecisionTreeClassifier, feature_names: Sequence[str]) -> Figure:
    """A figure of any fitted classification tree, to pass to `show`."""
    if not isinstance(tree, DecisionTreeClassifier) or not hasattr(tree, "tree_"):
        raise InputError("tree_diagram needs a fitted DecisionTreeClassifier or DecisionStump.")
    if len(feature_names) != tree.n_features_in_:
        raise InputError("Give one name for each of the tree's {} columns.", tree.n_features_in_)
    diagram = Diagram(tree, feature_names, np.asarray(tree.classes_).astype(str).tolist())
    readout = {tr("Depth"): tree.get_depth(), tr("Leaves"): tree.get_n_leaves()}
    return Figure(
        name="tree-diagram",
        caption=tr("A leaf shows its answer, and how many of its training rows that is right for."),
        description=tr("A decision tree of depth {}, drawn from its root down.", tree.get_depth()),
        controls=[],
        scene=lambda _: Scene([diagram.panel(tr("The fitted tree"))], readout),
    )
