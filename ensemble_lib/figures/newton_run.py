"""The run that the second-order player goes through, and the marks that show one of its trees."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ensemble_lib import NewtonBoostingClassifier
from ensemble_lib.base.arrays import Floats
from ensemble_lib.base.words import tr
from ensemble_lib.ensembles.newton_boosting import derivatives
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.figures.boosting_steps import cuts_of, short
from ensemble_lib.figures.kit import Boundary, Line, Mark, Points, PointSet, Regions, Text
from ensemble_lib.figures.kit.marks import NO_ANSWER

ROUNDS, RATE, DEPTH, LAMBDA, GAMMA = 2, 0.5, 2, 1, 2


class Run:
    """The library's run. Its lists have an entry before the first round, and one after each."""

    def __init__(self, data: PointSet) -> None:
        self.data, X = data, data.X
        self.model = NewtonBoostingClassifier(
            ROUNDS, RATE, DEPTH, reg_lambda=LAMBDA, gamma=GAMMA, min_child_weight=0, base_score=0.5
        ).fit(X, data.y)
        self.scores = [np.zeros(len(X)), *self.model.staged_decision_function(X)]
        rows = Rows(X, data.codes, np.ones(len(X)), data.labels)
        self.slopes = [np.hstack(derivatives(rows, F[:, None])).T for F in self.scores]
        self.chances = [g + data.codes for g, _ in self.slopes]
        self.rounds = [Round(self, t) for t in range(1, ROUNDS + 1)]

    def regions(self, t: int) -> Mark:
        """The scores after t rounds."""
        x, y = self.data.x_axis, self.data.y_axis
        undecided = Regions([x.low, x.high], [y.low, y.high], np.array([[NO_ANSWER]]), 0)
        return self._boundary.regions(t) if self.scores[t].any() else undecided

    def areas(self, t: int) -> Floats:
        """The size of each g of round t, with 1 for an undecided row."""
        return 2 * np.abs(self.slopes[max(t - 1, 0)][0])

    @cached_property
    def _boundary(self) -> Boundary:
        return Boundary(self.model, self.data)


class Round:
    """A round's tree, with the rows and the box of each node. The node −1 gives empty marks."""

    def __init__(self, run: Run, t: int) -> None:
        self.t, self.X, self.tree = t, run.data.X, run.model.estimators_[t - 1, 0].tree_
        self.ids, (self.F, self.new_F) = run.data.ids.tolist(), run.scores[t - 1 : t + 1]
        self.p, (self.g, self.h) = run.chances[t - 1], run.slopes[t - 1]
        self.w = run.model.estimators_[t - 1, 0].predict(self.X)
        self.leaves: list[int] = np.flatnonzero(self.tree.n_branches == 0).tolist()

        self.rows = [np.ones(len(self.X), dtype=bool)]
        self.boxes = [np.array([[a.low, a.high] for a in (run.data.x_axis, run.data.y_axis)])]
        for parent, side in zip(self.tree.parents()[1:], self.tree.branch[1:], strict=True):
            j, at = self.tree.feature[parent], self.tree.threshold[parent]
            self.rows.append(self.rows[parent] & ((self.X[:, j] > at) == side))
            self.boxes.append(self.boxes[parent].copy())
            self.boxes[-1][j, 1 - side] = at

    def ranked_cuts(self, node: int) -> Floats:
        """A row for each cut, the best first: its column, its place, G_L, H_L, G_R, H_R, gain."""
        found = [cuts_of(column, self.g, self.h, LAMBDA, self.rows[node]) for column in self.X.T]
        cuts = np.vstack([np.c_[np.full(len(one.at), j), *one] for j, one in enumerate(found)])
        return cuts[np.argsort(-cuts[:, -1].round(10), kind="stable")]

    def described(self, dots: list[Mark]) -> Iterator[Mark]:
        """Each dot also tells its p, g and h, since a long table is cut short."""
        slopes = dict(zip(self.ids, np.c_[self.p, self.g, self.h].tolist(), strict=True))
        for mark in dots:
            assert isinstance(mark, Points)
            hover = [
                "{}; p {:.3f}, g {:.3f}, h {:.3f}".format(text, *slopes[number])
                for text, number in zip(mark.hover, mark.ids, strict=True)
            ]
            yield replace(mark, hover=hover)

    def tried(self, node: int) -> Mark:
        """Every cut of a node."""
        cuts = [(node, j, at) for j, at, *_ in self.ranked_cuts(node)] if node >= 0 else []
        return Line(*self._across(cuts), color="grey", width=0.6, opacity=0.6)

    def best(self, node: int) -> Mark:
        """Its cut with the greatest gain."""
        cuts = [(node, j, at) for j, at, *_ in self.ranked_cuts(node)[:1]] if node >= 0 else []
        return Line(*self._across(cuts), color="purple", dash=True, label=tr("best cut"))

    def splits(self, count: int) -> Mark:
        """The splits of the first few nodes."""
        made = np.flatnonzero(self.tree.n_branches[: max(count, 0)]).tolist()
        cuts = [(node, self.tree.feature[node], self.tree.threshold[node]) for node in made]
        return Line(*self._across(cuts), color="purple", width=2.6, label=tr("cut made"))

    def frame(self, node: int) -> Mark:
        """A node's outline."""
        x, y = self.boxes[node] if node >= 0 else np.full((2, 2), np.nan)
        return Line(x[[0, 1, 1, 0, 0]], y[[0, 0, 1, 1, 0]], color="blue", width=3)

    def values(self, count: int) -> list[Mark]:
        """The values of the leaves among the first few nodes, each where it hides least."""
        marks: list[Mark] = []
        sizes = np.ptp(self.boxes[0], axis=1)
        for leaf in (one for one in self.leaves if one < count):
            (left, right), (low, high) = self.boxes[leaf]
            xs, ys = np.meshgrid(np.linspace(left, right, 9)[3:-3], np.linspace(low, high, 6)[1:-1])
            places = np.c_[xs.ravel(), ys.ravel()]
            gaps = np.abs((places[:, None] - self.X) / sizes).max(axis=2).min(axis=1)
            text = short(self.tree.answer[leaf], 3)
            x, y = places[gaps.argmax()]
            marks.append(Text(x, y, text, box=True, color="purple"))
        return marks

    def _across(self, cuts: list[tuple[int, float, float]]) -> Floats:
        """The x and the y of the ends of cuts (node, column, place), each within its node."""
        ends = np.array([self.boxes[node] for node, _, _ in cuts]).reshape(-1, 2, 2)
        for line, (_, j, at) in zip(ends, cuts, strict=True):
            line[int(j)] = at
        return ends.transpose(1, 0, 2)
