"""The stack that the player goes through: the library's run, its plot and its table."""

from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from ensemble_lib import DecisionTreeClassifier, KNeighborsClassifier, StackingClassifier
from ensemble_lib.base.arrays import Bools, Floats, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.words import tr
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.ensembles.stacking import outputs
from ensemble_lib.figures.kit import Boundary, Line, Mark, Panel, Points, PointSet, TablePanel
from ensemble_lib.figures.kit.formulas import number
from ensemble_lib.learners.neighbours import nearest

FOLDS, NEAREST = 5, 3
TREE, NEIGHBOURS, LABEL = range(3)  # the columns of D′
PIXELS = 110
WIDEST = 17  # how many rows of D′ a phone can show side by side
NEW = 0.85, 0.44  # where the new point lies, as a share of each axis


class Run:
    """A tree and nearest neighbours, stacked by the library. A step fits only what it needs."""

    def __init__(self, data: PointSet, seed: int) -> None:
        if len(data.rows) < FOLDS:
            raise InputError("Five folds need at least five {}. Add some, or undo.", data.nouns)
        self.data, self.seed = data, seed
        self.learners = DecisionTreeClassifier(), KNeighborsClassifier(NEAREST)
        self.rows = Rows(data.X, data.codes, np.ones(len(data.rows)), data.labels)
        self.folds = self.rows.folds(FOLDS, seed)
        #: Each row's fold, from 0.
        self.fold = np.zeros(len(data.rows), dtype=np.intp)
        for fold, (_, held) in enumerate(self.folds):
            self.fold[held] = fold
        axes = zip((data.x_axis, data.y_axis), NEW, strict=True)
        self.new = np.round([[axis.low + at * (axis.high - axis.low) for axis, at in axes]], 2)
        self.fitted, self.member = cache(self._fitted), cache(self._member)
        self.part = cache(self._part)

    @cached_property
    def model(self) -> StackingClassifier:
        """The whole run, which the steps need from line 11 on."""
        stack = StackingClassifier(self.learners, cv=FOLDS, random_state=self.seed)
        return stack.fit(self.data.X, self.data.y)

    @cached_property
    def table(self) -> Floats:
        """D′: each member's probability of class 1, and the label."""
        return np.column_stack([self.model.meta_features_[:, 1::2], self.data.codes])

    @cached_property
    def w(self) -> Floats:
        return np.asarray(self.model.final_estimator_.coef_[1])

    @cached_property
    def b(self) -> float:
        return float(self.model.final_estimator_.intercept_[1])

    def _fitted(self, i: int, without: int | None) -> Any:
        """Member i, or its copy without a fold, which the whole run does not keep."""
        return self.rows[self.fold != without].fit(self.learners[i])

    def _member(self, i: int, without: int | None = None) -> Boundary:
        return Boundary(self.fitted(i, without), self.data, PIXELS)

    def _part(self, fold: int) -> Floats:
        """One fold's rows of D′."""
        held = self.rows[self.fold == fold]
        copies = [self.fitted(i, fold) for i in (TREE, NEIGHBOURS)]
        return np.column_stack([outputs(copies, held.X, held.labels)[:, 1::2], held.y])

    def stack(self) -> Boundary:
        return Boundary(self.model, self.data, PIXELS)

    def neighbours(self, asked: Floats, without: int | None = None) -> Ints:
        """Each place's nearest rows, outside this fold."""
        kept = np.flatnonzero(self.fold != without)
        return kept[nearest(asked, self.data.X[kept], NEAREST)]

    def missed(self, fold: int, i: int) -> Bools:
        """The rows of this fold that copy i gets wrong."""
        return self.member(i, fold).wrong() & (self.fold == fold)

    def S(self, u: int, v: int) -> float:
        """A coefficient of the equations that least squares solves, from two columns of D′."""
        first, second = self.table.T[[u, v]]
        return float(first @ second - first.sum() * second.sum() / len(first))

    def asked(self, fold: int, i: int) -> Panel:
        """The plot in which copy i has answered for its fold."""
        linked = None if i == TREE else self.data.X[self.fold == fold]
        copy, wrong = self.member(i, fold), self.missed(fold, i)
        return self.plot(title_of(i, fold), copy, without=fold, wrong=wrong, linked=linked)

    def plot(
        self,
        title: str,
        model: Boundary | None = None,
        *,
        without: int | None = None,
        wrong: Bools | None = None,
        linked: Floats | None = None,
        new: bool = False,
    ) -> Panel:
        """The points over a model's regions. Lines join `linked` places to their neighbours."""
        data, marks = self.data, list[Mark]([model.regions()] if model else [])
        if linked is not None:
            ends = data.X[self.neighbours(linked, without).ravel()]
            xs, ys = np.stack([linked.repeat(NEAREST, axis=0), ends], axis=1).transpose(2, 0, 1)
            marks.append(Line(xs, ys, color="blue", width=1.6))
        marks += [
            *data.dots(hollow=self.fold == without),
            Points([], [], hollow=True, label=tr("held out")),
            data.rings(np.zeros(len(data.rows), dtype=bool) if wrong is None else wrong),
            Points(*self.new[: int(new)].T, shape="diamond", text=["x"] * new),
        ]
        return data.panel(title, *marks)

    def grid(
        self, filled: int | None, fold: int | None = None, stressed: Sequence[int] = ()
    ) -> TablePanel:
        """D′ on its side, with its first `filled` pieces: one for each column of each fold.

        If that is None, the rows have not been dealt yet. `stressed` counts the table's own rows,
        and they are stressed in this fold, or in all. A long D′ is shown from the fold onwards.
        """
        order = np.argsort(self.fold * (filled is not None), kind="stable")
        shown: list[int | None] = [*order]
        if len(order) > WIDEST:
            width = WIDEST - (4 if self.data.ids.max() < 100 else 7)
            first = min(int(np.sum(self.fold < (fold or 0))), len(order) - width)
            before, after = [None] * int(first > 0), [None] * int(first + width < len(order))
            shown = [*before, *order[first : first + width], *after]

        table = self.table if filled and fold is None else np.zeros((len(order), 3))
        if filled and fold is not None:
            for begun in range((filled + 2) // 3):
                table[self.fold == begun] = self.part(begun)

        def column(j: int | None) -> list[str]:
            if j is None:
                return ["…"] * 5
            known = 0 if filled is None else 1 + max(0, filled - 3 * self.fold[j])
            cells = [str(self.fold[j] + 1), *map(_narrow, table[j])][:known]
            return [str(self.data.ids[j]), *cells, *[""] * 4][:5]

        header, *rows = zip(["j", "F", "zⱼ₁", "zⱼ₂", "yⱼ"], *map(column, shown), strict=True)
        places = [
            place
            for place, j in enumerate(shown, 1)
            if j is not None and fold in (None, self.fold[j])
        ]
        cells = [(row, place) for row in stressed for place in places]
        return TablePanel("", header, rows, stressed=cells, wide=True)


def title_of(i: int, fold: int | None = None) -> str:
    if fold is None:
        return (tr("The tree, fitted on all rows"), tr("The neighbours, fitted on all rows"))[i]
    if i == TREE:
        return tr("The tree, fitted without fold {}", fold + 1)
    return tr("The neighbours, fitted without fold {}", fold + 1)


def exact(value: float) -> str:
    """As a fraction. Thirds, multiplied and averaged over 120 rows, need no greater denominator."""
    return number(value, largest=9 * 120)


@lru_cache(maxsize=64)
def _narrow(share: float) -> str:
    text = exact(share)
    return {"1/3": "⅓", "2/3": "⅔", "1/2": "½"}.get(text, text)
