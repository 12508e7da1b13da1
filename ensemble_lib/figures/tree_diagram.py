"""A fitted classification tree as a diagram of boxes, narrow enough for a phone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ensemble_lib import DecisionTreeClassifier
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit import Axis, Figure, Line, Mark, Panel, Scene, Text, class_color
from ensemble_lib.learners.engine import LEAF, Nodes

MOST_ENDS = 6  # as many boxes as fit side by side on a phone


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
        across, way = _layout(nodes), _way_to(nodes, lit)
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


def _branch(start: float, end: float, level: int, lit: bool) -> Mark:
    x, y = [start, end, end], [level, level, level + 1]
    if lit:
        return Line(x, y, color="blue", width=4, label=tr("the way taken"))
    return Line(x, y, color="grey", width=1.3)


def _layout(nodes: Nodes) -> dict[int, float]:
    """How far across each node stands: the ends one apart, a question over its middle branch."""
    shown, opened, ends = [0], set(), 1
    for node in shown:  # the list grows as we go, level by level
        more = int(nodes.n_branches[node]) - 1
        if more > 0 and (node == 0 or ends + more <= MOST_ENDS):
            opened.add(node)
            shown += nodes.children(node)
            ends += more

    across: dict[int, float] = {}
    slots = iter(range(ends))

    def place(node: int) -> float:
        below = [place(child) for child in nodes.children(node)] if node in opened else []
        across[node] = float(np.median(below)) if below else next(slots)
        return across[node]

    place(0)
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
