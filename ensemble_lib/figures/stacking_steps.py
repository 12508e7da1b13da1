"""Stacking, line by line: fold by fold, and then a new melon."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np

from ensemble_lib.base.arrays import TIE, Floats
from ensemble_lib.base.words import listed, sentences, tr
from ensemble_lib.figures.kit import (
    TWO_CLASSES,
    AlgorithmLine,
    Panel,
    Player,
    PointSet,
    Step,
    TablePanel,
)
from ensemble_lib.figures.kit.formulas import frac, number
from ensemble_lib.figures.stacking import stacking_folds
from ensemble_lib.figures.stacking_diagrams import stacking_grid, stacking_levels
from ensemble_lib.figures.stacking_run import FOLDS, LABEL, NEIGHBOURS, TREE, Run, exact, title_of

LINES = EACH, FIT, DEAL, HOLD, COPY, ASK, JOIN, META, SUM, SOLVE, SHIFT, OUTPUT = (
    AlgorithmLine("1", tr("For each learner"), r"\mathfrak{L}_i,\quad i = 1, \dots, T"),
    AlgorithmLine("2", tr("Fit a member on all the rows:"), r"h_i = \mathfrak{L}_i(D)", 1),
    AlgorithmLine("4", tr("Deal $D$ into $k$ folds. Start a table:"), r"D' = \emptyset"),
    AlgorithmLine("5", tr("For each fold $F$")),
    AlgorithmLine(
        "6", tr("For each $i$, fit a copy:"), r"h_i^{-F} = \mathfrak{L}_i(D \setminus F)", 1
    ),
    AlgorithmLine("7", tr("Ask it about each row $j$ of $F$:"), r"z_{ji} = h_i^{-F}(x_j)", 2),
    AlgorithmLine("9", tr("Add these rows to $D'$:"), r"(z_{j1}, \dots, z_{jT},\, y_j)", 1),
    AlgorithmLine("11", tr("Fit the meta-learner to $D'$:"), r"g(z_j) = b + \sum_i w_i\,z_{ji}"),
    AlgorithmLine(
        "11a", tr("For columns $u$, $v$:"), r"S_{uv} = \sum u_j v_j - (\sum u_j)(\sum v_j)/m", 1
    ),
    AlgorithmLine(
        "11b", tr("Solve, for all $i$:"), r"S_{i1} w_1 + \cdots + S_{iT} w_T = S_{iy}", 1
    ),
    AlgorithmLine("11c", tr("Intercept:"), r"b = (\sum y_j - \sum_i w_i \sum_j z_{ji})/m", 1),
    AlgorithmLine("", tr("Output: class 1 if"), r"H(x) = g(h_1(x), \dots, h_T(x)) > 1/2"),
)
PAIRS = (0, 0), (1, 1), (0, 1), (0, LABEL), (1, LABEL)  # those whose S the equations need


class Steps:
    """A method for each line of the algorithm. Folds and learners are counted from 0."""

    def __init__(self, run: Run) -> None:
        self.run, self.data = run, run.data
        self.low, self.high = run.data.class_names

    def all(self) -> list[Callable[[], Step]]:
        both = TREE, NEIGHBOURS
        steps: list[Callable[[], Step]] = [self.begin]
        steps += [*(partial(self.fit, i) for i in both), self.deal]
        for fold in range(FOLDS):
            inner = [partial(line, fold, i) for i, line in product(both, (self.copy, self.ask))]
            steps += [partial(self.hold, fold), *inner, partial(self.join, fold)]
        steps += [self.meta, *(partial(self.sum, *pair) for pair in PAIRS), self.solve, self.shift]
        return [*steps, *(partial(self.ask_new, i) for i in both), self.output]

    def begin(self) -> Step:
        working = tr(
            "{}: a tree\u2003{}: three nearest neighbours", r"$\mathfrak{L}_1$", r"$\mathfrak{L}_2$"
        )
        sentence = tr(
            "$D$ has $m = {m}$ rows $(x_j, y_j)$. The label $y_j$ is 1 for {high} and 0 for {low}. "
            "Each of the $T = 2$ learners gives a probability of {high}.",
            m=len(self.data.rows),
            high=self.high,
            low=self.low,
        )
        return self._step(EACH, working, sentence, self.run.plot(tr("All the rows, D")), fits=0)

    def fit(self, i: int) -> Step:
        member = self.run.member(i)
        sentence = sentences(
            tr("This member gets {} wrong.", self.data.named(member.wrong())),
            tr("But it has seen every label, so its outputs for these rows cannot be trusted.")
            if i == TREE
            else tr("Both members are now put aside until a new {} comes.", self.data.noun),
        )
        working = rf"$h_{i + 1} = \mathfrak{{L}}_{i + 1}(D)$: " + _fitted(i, len(self.data.rows))
        plot = self.run.plot(title_of(i), member, wrong=member.wrong())
        return self._step(FIT, working, sentence, plot, fits=i + 1)

    def deal(self) -> Step:
        sizes = " + ".join(str(len(held)) for _, held in self.run.folds)
        sentence = tr(
            "The rows are dealt at random, one class after the other. The table is $D'$, turned "
            "on its side. $F$ gives each row's fold, and the rest is still empty."
        )
        working = rf"$k = {FOLDS},\quad m = {sizes} = {len(self.data.rows)}$"
        plot = self.run.plot(tr("All the rows, D"))
        return self._step(DEAL, working, sentence, plot, self.run.grid(0, None, [0]), fits=2)

    def hold(self, fold: int) -> Step:
        working = tr("Fold {}: $F$ holds {}", fold + 1, self.data.named(self.run.fold == fold))
        sentence = tr(
            "This fold is held out, and drawn hollow. Only the other {} rows, {}, may be learnt "
            "from.",
            np.sum(self.run.fold != fold),
            r"$D \setminus F$",
        )
        plot = self.run.plot(tr("Fold {} is held out", fold + 1), without=fold)
        table = self.run.grid(3 * fold, fold, [0])
        return self._step(HOLD, working, sentence, plot, table, fits=2 + 2 * fold)

    def copy(self, fold: int, i: int) -> Step:
        formula = rf"$h_{i + 1}^{{-F}} = \mathfrak{{L}}_{i + 1}(D \setminus F)$: "
        sentence = (
            tr("A new tree is grown, and is not pruned. It never sees the hollow points.")
            if i == TREE
            else tr(
                "At each place, the three nearest filled points vote. The colour is weaker where "
                "they disagree."
            )
        )
        plot = self.run.plot(title_of(i, fold), self.run.member(i, fold), without=fold)
        working = formula + _fitted(i, int(np.sum(self.run.fold != fold)))
        table = self.run.grid(3 * fold + i, fold, [0])
        return self._step(COPY, working, sentence, plot, table, fits=3 + 2 * fold + i)

    def ask(self, fold: int, i: int) -> Step:
        said = zip(self.data.ids[self.run.fold == fold], self.run.part(fold)[:, i], strict=True)
        terms = [f"z_{{{j},{i + 1}}} = {exact(z)}" for j, z in said]
        sentence = sentences(
            tr("Each $z$ is the share of the class {} in the row's leaf.", self.high)
            if i == TREE
            else tr(
                "Each $z$ is the share of the class {} among the three linked neighbours.",
                self.high,
            ),
            tr("In this fold, the copy gets {} wrong.", self.data.named(self.run.missed(fold, i))),
        )
        table = self.run.grid(3 * fold + i + 1, fold, [i + 1])
        plot = self.run.asked(fold, i)
        return self._step(ASK, _some(terms), sentence, plot, table, fits=3 + 2 * fold + i)

    def join(self, fold: int) -> Step:
        working = _some([f"({', '.join(map(exact, row))})" for row in self.run.part(fold)])
        sentence = tr(
            "Each row gets its two outputs and its true label. $D'$ now has {} of its {} rows. "
            "The copies are no longer needed.",
            np.sum(self.run.fold <= fold),
            len(self.data.rows),
        )
        plot, table = self.run.asked(fold, NEIGHBOURS), self.run.grid(3 * fold + 3, fold, [3])
        return self._step(JOIN, working, sentence, plot, table, fits=4 + 2 * fold)

    def meta(self) -> Step:
        sentence = tr(
            "The meta-learner sees only the table. Least squares finds the weights $w_i$ and the "
            "intercept $b$ for which {} is least.",
            r"$\sum (g(z_j) - y_j)^2$",
        )
        working = r"$z_j = (z_{j1}, z_{j2}),\quad g(z_j) = b + w_1 z_{j1} + w_2 z_{j2}$"
        return self._second(META, working, sentence, [1, 2, 3])

    def sum(self, u: int, v: int) -> Step:
        first, second = self.run.table.T[[u, v]]
        names = [f"${('z_{j1}', 'z_{j2}', 'y_j')[column]}$" for column in (u, v)]
        terms = f"{exact(first @ second)} - ({exact(first.sum())})({exact(second.sum())})"
        working = f"$S_{{{'12y'[u]}{'12y'[v]}}} = {terms}/{len(first)} = {exact(self.run.S(u, v))}$"
        sentence = (
            tr(
                "Here $u_j$ and $v_j$ are both {z}, shaded in the table. Each sum runs over all "
                "$j$. The result measures how much {z} varies.",
                z=names[0],
            )
            if u == v
            else tr(
                "Here $u_j$ is {} and $v_j$ is {}, shaded in the table. Each sum runs over all "
                "$j$. The result measures how the two vary together.",
                *names,
            )
        )
        return self._second(SUM, working, sentence, sorted({u + 1, v + 1}))

    def solve(self) -> Step:
        S = np.array([[self.run.S(i, v) for v in range(3)] for i in (TREE, NEIGHBOURS)])
        equations = ["{} w_1 + {} w_2 = {}".format(*map(_stacked, row)) for row in S]
        first, second = (f"$w_{i} = {number(w)}$" for i, w in enumerate(self.run.w, 1))
        sentence = (
            tr("So the tree gets the weight {}, and the neighbours get {}.", first, second)
            if np.linalg.det(S[:, :LABEL]) > TIE
            else tr("Many weights fit equally well. The library takes {} and {}.", first, second)
        )
        return self._second(SOLVE, _some(equations), sentence, [1, 2])

    def shift(self) -> Step:
        *sums, total = self.run.table.sum(axis=0)
        terms = exact(total) + _terms(-self.run.w, sums)
        working = f"$b = ({terms})/{len(self.data.rows)} ≈ {number(self.run.b)}$"
        sentence = tr("This makes the mean of $g$ equal the mean label. The stack is now trained.")
        return self._second(SHIFT, working, sentence, [1, 2, 3])

    def ask_new(self, i: int) -> Step:
        run, z = self.run, self.run.model.member_outputs(self.run.new)[0, 1::2]
        place = ", ".join(f"{value:.2f}" for value in run.new[0])
        sentence = (
            tr(
                "A new {noun} $x$ goes to the members of line 2, not to the copies. "
                "The tree gives the share of the class {high} in its leaf.",
                noun=self.data.noun,
                high=self.high,
            )
            if i == TREE
            else tr(
                "The three rows nearest to $x$ are {rows}. The output is the share of the class "
                "{high} among them.",
                rows=listed([str(one) for one in self.data.ids[run.neighbours(run.new)[0]]]),
                high=self.high,
            )
        )
        plot = run.plot(title_of(i), run.member(i), linked=None if i == TREE else run.new, new=True)
        working = rf"$x = ({place}),\quad h_{i + 1}(x) = {exact(z[i])}$"
        return self._step(OUTPUT, working, sentence, plot, run.grid(3 * FOLDS))

    def output(self) -> Step:
        run, z = self.run, self.run.model.member_outputs(self.run.new)[0, 1::2]
        H = float(run.b + run.w @ z)
        answer = self.data.class_names[self.data.labels.encode(run.model.predict(run.new))[0]]
        if abs(H - 0.5) < TIE:
            verdict = tr("That is a tie, which goes to the first row's class, {}.", answer)
        elif H > 0.5:
            verdict = tr("That is above 1/2, so the stack answers {}.", answer)
        else:
            verdict = tr("That is below 1/2, so the stack answers {}.", answer)
        sentence = sentences(verdict, tr("The colours show its answer at every other place."))
        working = f"$H(x) = {number(run.b)}{_terms(run.w, z)} ≈ {number(H)}$"
        plot = run.plot(tr("The stack, H"), run.stack(), new=True)
        return self._step(OUTPUT, working, sentence, plot, run.grid(3 * FOLDS))

    def _step(
        self,
        line: AlgorithmLine,
        working: str,
        sentence: str,
        plot: Panel,
        table: TablePanel | None = None,
        fits: int = 2 * (FOLDS + 1),
    ) -> Step:
        solved, trained = line in (SOLVE, SHIFT, OUTPUT), line in (SHIFT, OUTPUT)
        readout = {
            tr("Fits so far"): str(fits + trained),  # the last is the meta-learner's
            "w₁": number(self.run.w[0]) if solved else "–",
            "w₂": number(self.run.w[1]) if solved else "–",
            "b": number(self.run.b) if trained else "–",
        }
        return Step(line, working, sentence, [plot, table or self.run.grid(None)], readout)

    def _second(self, line: AlgorithmLine, working: str, sentence: str, rows: list[int]) -> Step:
        plot = self.run.plot(tr("The meta-learner does not see this plot"))
        return self._step(line, working, sentence, plot, self.run.grid(3 * FOLDS, None, rows))


def _fitted(i: int, m: int) -> str:
    return tr("a tree on {} rows", m) if i == TREE else tr("neighbours among {} rows", m)


def _some(terms: Sequence[str]) -> str:
    """As many as fit on a line."""
    shown = terms if len(terms) <= 4 else [*terms[:3], r"\dots"]
    return "$" + ",  ".join(shown) + "$"


def _stacked(value: float) -> str:
    above, _, below = exact(value).partition("/")
    return frac(above, below) if below else above


def _terms(weights: Floats, values: Sequence[float] | Floats) -> str:
    """Such as " + 0.307 × 1 − 0.901 × 1/3"."""
    return "".join(
        f" {'-' if round(w, 3) < 0 else '+'} {number(abs(w))} × {exact(value)}"
        for w, value in zip(weights, values, strict=True)
    )


def steps_of(data: PointSet, seed: int) -> list[Callable[[], Step]]:
    return Steps(Run(data, seed)).all()


stacking_steps = Player(
    name="stacking-steps",
    caption=tr(
        "Stacking with five folds. The line numbers are those of the textbook's Figure 8.9."
    ),
    description=tr(
        "Stacking on the melons, one line of the algorithm at a time: a tree and nearest "
        "neighbours fill a table fold by fold, a linear meta-learner is fitted to it, and a new "
        "melon goes through both levels."
    ),
    lines=LINES,
    prepare=steps_of,
    data=TWO_CLASSES,
    seed=1,
    replaces=[stacking_levels, stacking_grid, stacking_folds],
)
