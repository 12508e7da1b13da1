"""What each node of a forest's tree held, what it drew, and what it had to choose from."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ensemble_lib import DecisionTreeClassifier, RandomForestClassifier
from ensemble_lib.base.arrays import Array, Bools, Ints
from ensemble_lib.base.inputs import as_generator
from ensemble_lib.datasets import Dataset, load_watermelon
from ensemble_lib.figures.kit import MELONS, PointSet
from ensemble_lib.figures.tree_diagram import Sketch
from ensemble_lib.learners.engine import LEAF, Nodes, draw_attributes
from ensemble_lib.learners.impurity import entropy
from ensemble_lib.learners.tree import n_candidates

TABLE = load_watermelon("all")
TREES = 3


def added(data: PointSet) -> Bools:
    """Which points are melons that the textbook does not have."""
    return ~np.isin(data.ids, MELONS.ids) & (data.name == MELONS.name)


def whole_table(data: PointSet) -> Dataset:
    """The points with all their attributes. An added melon has the text of the nearest old one."""
    if data.name != MELONS.name:
        return Dataset(data.X, data.y, [data.x_axis.label, data.y_axis.label])
    nearest = np.linalg.norm(data.X[:, None] - MELONS.X, axis=2).argmin(axis=1)
    X = TABLE.X[np.where(added(data), nearest, data.ids - 1)]
    X[:, -2:] = data.X
    return Dataset(X, data.y, TABLE.feature_names)


class SmallForest:
    """The library's forest of three trees, with its usual k."""

    def __init__(self, data: PointSet, seed: int = 0) -> None:
        self.data, self.table = data, whole_table(data)
        self.model = RandomForestClassifier(TREES, random_state=seed)
        self.model.fit(self.table.X, self.table.y)
        self.names = self.table.feature_names
        self.k = n_candidates(self.model.max_features, len(self.names))
        self.codes = data.labels.encode(self.model.classes_).tolist()  #: of the model's classes

    def sketch(self, t: int) -> Sketch:
        """Tree t, counted from 0, ready to draw."""
        classes = [self.data.class_names[code] for code in self.codes]
        return Sketch(self.model.estimators_[t], self.names, classes, self.codes)

    def visits(self, t: int) -> list["Visit"]:
        """The nodes of tree t, in the order of the textbook's recursion.

        A tree keeps no record of its draws, but its seed gives the same lots again: a row of them
        for each node that holds more than one class.
        """
        tree = self.model.estimators_[t]
        nodes = tree.tree_
        mixed = (np.count_nonzero(nodes.value, axis=1) > 1) & (nodes.weight > 0)
        lots = np.zeros((len(nodes), len(self.names)))
        lots[mixed] = as_generator(tree.random_state).random(lots[mixed].shape)
        rows, passed = nodes.paths(tree.apply(self.table.X))
        copies = np.zeros((len(nodes), len(self.table.y)), dtype=np.intp)
        copies[passed, rows] = self.model.sample_counts_[t, rows]

        found, waiting = [], [0]
        while waiting:
            node = waiting.pop()
            found.append(Visit(self, nodes, node, copies[node], lots[node]))
            waiting += reversed(nodes.children(node))
        return found


@dataclass(frozen=True, eq=False)
class Visit:
    """One node of a tree, as the tree found it."""

    forest: SmallForest
    nodes: Nodes
    node: int
    copies: Ints  #: how many copies of each row are here
    lots: Array

    @property
    def taken(self) -> int:
        """The attribute that the node tests, or LEAF."""
        return int(self.nodes.feature[self.node])

    @cached_property
    def draws(self) -> list[list[int]]:
        """The k attributes that the node drew, and k more for as long as none could split it."""
        draws: list[list[int]] = []
        while self.taken != LEAF and not (draws and self.taken in draws[-1]):
            tried = sum(map(len, draws))
            draws += draw_attributes(self.lots[None], self.forest.k, tried).tolist()
        return draws

    def stump(self, attribute: int) -> DecisionTreeClassifier:
        """The best split of the node's rows on one attribute. It is a leaf if there is none."""
        return self._tried(attribute)[0]

    def gain(self, attribute: int) -> float:
        """The information gain of that split."""
        return self._tried(attribute)[1]

    def missed(self) -> int | None:
        """The attribute that would gain most, if it would gain more than the one taken."""
        gains = np.round([*map(self.gain, range(len(self.lots)))], 9)
        return int(gains.argmax()) if gains.max() > gains[self.taken] + 1e-8 else None

    def _tried(self, attribute: int) -> tuple[DecisionTreeClassifier, float]:
        columns = self.forest.table.X[:, attribute], self.forest.table.y, self.copies
        return _best_split(*(tuple(column.tolist()) for column in columns))


@lru_cache(maxsize=64)  # while a melon is dragged, most attributes stay as they were
def _best_split(
    column: tuple[str | float, ...], y: tuple[int, ...], copies: tuple[int, ...]
) -> tuple[DecisionTreeClassifier, float]:
    stump = DecisionTreeClassifier(max_depth=1).fit([[cell] for cell in column], y, copies)
    weight, impurity = stump.tree_.weight, entropy(stump.tree_.value.T)
    return stump, max(0.0, float(weight[1:] @ (impurity[0] - impurity[1:]) / weight[0]))
