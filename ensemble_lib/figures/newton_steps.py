"""Second-order boosting, line by line."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ensemble_lib.base.arrays import TIE, Bools
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.figures.boosting_steps import LOOP, added, bracketed, short
from ensemble_lib.figures.kit import TWO_CLASSES, AlgorithmLine, Player, PointSet, Step, TablePanel
from ensemble_lib.figures.kit.formulas import frac
from ensemble_lib.figures.kit.groups import alike, numbers_of
from ensemble_lib.figures.newton_run import DEPTH, GAMMA, LAMBDA, RATE, ROUNDS, Round, Run

TABLE_ROWS = 5
MOST_TERMS = 4  # of a sum that is written out
GAIN = rf"\text{{{tr('gain')}}}"
TERMS = r"\frac{G_L^2}{H_L + \lambda} + \frac{G_R^2}{H_R + \lambda} - \frac{G^2}{H + \lambda}"

LINES = START, _, CHANCE, SLOPES, SUM, TRY, TEST, VALUE, UPDATE, OUTPUT = (
    AlgorithmLine("1", tr("Start each row's score at a constant, here"), "F = 0"),
    LOOP,
    AlgorithmLine("3a", tr("Each row's probability:"), "p = 1/(1 + e^{-F})", 1),
    AlgorithmLine("3b", tr("Log loss derivatives:"), r"g = p - y,\quad{h} = p(1 - p)", 1),
    AlgorithmLine("4a", tr("At each node of a new tree:"), r"G = \sum g,\quad{H} = \sum h", 1),
    AlgorithmLine("4b", tr("Try each cut:"), f"{GAIN} = {TERMS}", 2),
    AlgorithmLine("4c", tr("Split at the best cut if"), rf"({GAIN} - \gamma)/2 \ge 0", 2),
    AlgorithmLine("5", tr("Give each leaf the value"), r"w = -G/(H + \lambda)", 1),
    AlgorithmLine("6", tr("Update the scores:"), r"F \leftarrow F + \eta\,w(x)", 1),
    AlgorithmLine("", tr("Output: the probability of class 1,"), "1/(1 + e^{-F(x)})"),
)
written = partial(short, digits=3)


def _times(count: int, value: float) -> str:
    return f"{'−' * bool(value < 0)}{count}×{written(abs(value))}"


class RoundSteps:
    """One round of the run, with a method for each of its lines. Nodes are shown counted from 1."""

    def __init__(self, run: Run, now: Round) -> None:
        self.run, self.now, self.data, self.tree = run, now, run.data, now.tree
        self.name = run.data.numbered(run.data.ids[0])  # the row that is worked out
        self.equals = "≈" if now.F.any() else "="  # g and h are then shown rounded

    def steps(self) -> list[Callable[[], Step]]:
        steps: list[Callable[[], Step]] = [self.begin, self.chances, self.slopes]
        for node in np.flatnonzero(self.tree.depth < DEPTH).tolist():
            can_cut = np.ptp(self.data.X[self.now.rows[node]], axis=0).any()
            search = [self.try_cuts, self.test] if can_cut else [self.no_cut]
            steps += [partial(line, node) for line in (self.sums, *search)]
        return [*steps, *(partial(self.value, leaf) for leaf in self.now.leaves), self.update]

    def start(self) -> Step:
        low, high = self.data.class_names
        sentence = tr(
            "The label $y$ is 1 for {high} and 0 for {low}. The score $F$ is the log-odds of "
            "{high}, so 0 is undecided.",
            high=high,
            low=low,
        )
        return self._step(START, "$F = 0$", sentence, self._of_rows(0, 2))

    def begin(self) -> Step:
        sentence = tr(
            "A round adds a tree of depth at most {}. The penalty $λ$ acts against large leaf "
            "values, and $γ$ against many leaves. $η$ is the learning rate.",
            DEPTH,
        )
        if self.now.t > 1:
            sentence = tr(
                "The next tree starts from the new scores, which the colours show. "
                "A line between green and orange is the decision boundary, not a new cut."
            )
        return self._step(LOOP, f"$t = {self.now.t},  T = {ROUNDS}$", sentence, self._of_rows(0, 2))

    def chances(self) -> Step:
        formula = f"p = 1/(1 + e^{{{written(-self.now.F[0])}}}) = {written(self.now.p[0])}"
        sentence = tr(
            r"This is the model's probability of {}. A row's log loss is $-\ln p$ if $y = 1$, "
            r"and $-\ln(1 - p)$ if $y = 0$.",
            self.data.class_names[1],
        )
        if self.now.t > 1:
            sentence = tr(
                "Rows with the same label and score share a line of the table. "
                "Numbers are shown rounded, so your last digit may differ."
            )
        return self._step(CHANCE, self._of_the_row(formula), sentence, self._of_rows(0, 3, [3]))

    def slopes(self) -> Step:
        p, q, g, h = (
            written(one[0]) for one in (self.now.p, 1 - self.now.p, self.now.g, self.now.h)
        )
        working = f"$g = {p} - {self.data.codes[0]} = {g}$\u2003$h = {p} × {q} = {h}$"
        sentence = tr(
            "For {point}, these are the loss's first and second derivatives in $F$. "
            "In the plot, a {noun}'s area shows the size of its $g$.",
            point=self.name,
            noun=self.data.noun,
        )
        return self._step(SLOPES, working, sentence, self._of_rows(0, 5, [4, 5]))

    def sums(self, node: int) -> Step:
        groups, sums = self._groups(node), []
        for letter, values in [("g", self.now.g), ("h", self.now.h)]:
            terms = added(_times(one.sum(), values[one][0]) for one in groups)
            total = written(values[self.now.rows[node]].sum())
            sums.append(
                f"{letter.upper()} {self.equals} {terms} {self.equals}\u00a0{total}"
                if len(groups) <= MOST_TERMS
                else f"{letter.upper()} = Σ {letter} = {total}"
            )
        sentence = sentences(
            tr(
                "Node {node}, in the blue frame, holds {count}.",
                node=node + 1,
                count=self.data.counted(self.now.rows[node].sum()),
            ),
            tr("Hollow points are outside it.") if node else tr("Each adds its own $g$ and $h$."),
        )
        return self._step(
            SUM, "${}\n{}$".format(*sums), sentence, self._of_rows(node, 5, [4, 5]), node
        )

    def try_cuts(self, node: int) -> Step:
        cuts = self.now.ranked_cuts(node)
        _, _, G_L, H_L, G_R, H_R, gain = cuts[0]
        left, right, whole = (
            frac(f"{bracketed(written(G))}^2", f"{written(H)} + {LAMBDA}")
            for G, H in [(G_L, H_L), (G_R, H_R), (G_L + G_R, H_L + H_R)]
        )
        sentence = tr(
            "Cuts lie midway between values. This is the best: "
            "$L$ is its lower side, and $R$ the higher."
        )
        if node:
            sentence = tr("Node 1's cuts are tried on this node's rows alone. This is the best.")
        if len(cuts) > 1 and gain - cuts[1, -1] < TIE:
            sentence = sentences(
                tr("Node 1's cuts are tried again.") if node else tr("The best cuts tie."),
                tr("In a tie, the first attribute wins, then the lower cut."),
            )
        working = f"${left} + {right} - {whole} {self.equals} {written(gain)}$"
        return self._step(TRY, working, sentence, self._of_cuts(node), node)

    def no_cut(self, node: int) -> Step:
        sentence = tr("No cut can divide the rows of this node, so it stays a leaf.")
        return self._step(TRY, "", sentence, self._of_cuts(node), node)

    def test(self, node: int) -> Step:
        gain, children = self.now.ranked_cuts(node)[0, -1], self.tree.children(node)
        if self.now.t == 1 and node == 0:
            sentence = sentences(
                tr("The split is made.") if children else tr("The split is refused."),
                tr(
                    "This number is the XGBoost paper's gain, $½[…] - γ$. Its bracket is our "
                    "gain, and its $γ$ is half of ours, that is, {}.",
                    short(GAMMA / 2),
                ),
            )
        elif children:
            sentence = tr(
                "With $η = 1$, the split would lower the loss plus the penalties by about this "
                "much. It is made, and gives nodes {} and {}.",
                *(child + 1 for child in children),
            )
        else:
            sentence = sentences(
                tr("The gain is positive, but it does not reach $γ$.")
                if gain > 0
                else tr("No cut has a positive gain."),
                tr("The split is refused, and node {} stays a leaf.", node + 1),
            )
        digits = 3 if abs(gain - GAMMA) > 0.002 else 7  # enough to show the sign
        fall = f"({short(gain, digits)} - {GAMMA})/2 = {short((gain - GAMMA) / 2, digits)}"
        working = f"${fall} {'≥' if children else '<'} 0$"
        return self._step(TEST, working, sentence, self._of_cuts(node), node)

    def value(self, leaf: int) -> Step:
        rows = []
        for one in self.now.leaves:
            own, w = self.now.rows[one], written(self.tree.answer[one]) if one <= leaf else ""
            sums = written(self.now.g[own].sum()), written(self.now.h[own].sum())
            rows.append([numbers_of(self.data, own), str(one + 1), *sums, w])
        place = self.now.leaves.index(leaf)
        *_, G, H, w = rows[place]
        table = self._table([self.data.nouns, tr("Node"), "G", "H", "w"], rows, [(place, 4)])
        sentence = tr("The value's sign is opposite to that of $G$, and $λ$ pulls it towards 0.")
        if self.tree.depth[leaf] == DEPTH:
            sentence = tr(
                "Node {} is at the greatest depth allowed, so it is a leaf, and no cut is tried.",
                leaf + 1,
            )
        working = f"$w = -{frac(G, f'{H} + {LAMBDA}')} = {w}$"
        return self._step(VALUE, working, sentence, table, leaf)

    def update(self) -> Step:
        before, w, after = map(written, (self.now.F[0], self.now.w[0], self.now.new_F[0]))
        working = self._of_the_row(f"F ← {before} + {RATE} × {bracketed(w)} = {after}")
        sentence = tr(
            "$w(x)$ is the value of the row's leaf. Scores above 0 are green, "
            "and those below 0 are orange."
        )
        return self._step(UPDATE, working, sentence, self._of_scores())

    def output(self) -> Step:
        terms = added(f"{RATE} × {bracketed(written(one.w[0]))}" for one in self.run.rounds)
        F, p = written(self.now.new_F[0]), written(self.run.chances[-1][0])
        working = f"$F = {terms} = {F}$\u2003$p = {p}$"
        sentence = tr(
            "Here $p$ is {point}'s probability of {high}. Any new {noun} gets one leaf's value "
            "from each tree in the same way.",
            point=self.name,
            high=self.data.class_names[1],
            noun=self.data.noun,
        )
        return self._step(OUTPUT, working, sentence, self._of_scores(with_chances=True))

    def _of_the_row(self, formula: str) -> str:
        return tr("{point}: {working}", point=self.name, working=f"${formula}$")

    def _groups(self, node: int) -> list[Bools]:
        groups = alike(self.now.F, self.data.codes, self.now.rows[node])
        return [one for one in groups if self.now.rows[node][one].all()]

    def _of_rows(self, node: int, known: int, stressed: Sequence[int] = ()) -> TablePanel:
        """A node's rows, with the first few of their five columns filled in."""
        columns = np.c_[self.data.codes, self.now.F, self.now.p, self.now.g, self.now.h]
        rows = [
            [
                numbers_of(self.data, one),
                *map(written, columns[one][0, :known]),
                *[""] * (5 - known),
            ]
            for one in self._groups(node)
        ]
        cells = [(i, column) for i in range(len(rows)) for column in stressed]
        return self._table([self.data.nouns, *"yFpgh"], rows, cells)

    def _of_cuts(self, node: int) -> TablePanel:
        names = self.data.x_axis.label, self.data.y_axis.label
        rows = [
            [f"{names[int(j)]} {short(at)}", *map(written, sums)]
            for j, at, *sums in self.now.ranked_cuts(node)[:TABLE_ROWS]
        ]
        header = [tr("best cuts"), "Gʟ", "Hʟ", "Gʀ", "Hʀ", tr("gain")]
        return self._table(header, rows, [(0, 5)] if rows else [])

    def _of_scores(self, with_chances: bool = False) -> TablePanel:
        columns = np.c_[self.now.F, self.now.w, self.now.new_F, self.run.chances[self.now.t]]
        columns = columns[:, : 3 + with_chances]
        rows = [
            [numbers_of(self.data, one), *map(written, columns[one][0])] for one in alike(columns)
        ]
        header = [self.data.nouns, "F", "w", tr("new F"), "p"][: 4 + with_chances]
        return self._table(header, rows, [(i, len(header) - 1) for i in range(len(rows))])

    def _table(
        self, header: list[str], rows: list[list[str]], stressed: list[tuple[int, int]]
    ) -> TablePanel:
        """Always of the same length, so that the plot keeps its size."""
        if len(rows) > TABLE_ROWS:
            rows = [*rows[: TABLE_ROWS - 1], ["⋮"] * len(header)]
        blank = [[""] * len(header)] * (TABLE_ROWS - len(rows))
        widths = [0.5 if name == "y" else 1 for name in header[1:]]
        widths.insert(0, 7.3 - sum(widths))  # the first column has the rest
        return TablePanel("", header, rows + blank, stressed=stressed, widths=widths, wide=True)

    def _step(
        self, line: AlgorithmLine, working: str, sentence: str, table: TablePanel, node: int = -1
    ) -> Step:
        """The plot, with all that is known once this line is done at this node."""

        def past(other: AlgorithmLine) -> bool:
            return LINES.index(line) >= LINES.index(other)

        now, everything = self.now, len(self.tree)
        n_split = everything if past(VALUE) else node + past(TEST)
        n_valued = everything if past(UPDATE) else (node + 1) * past(VALUE)
        if line is OUTPUT:
            n_split = n_valued = 0
        areas = self.run.areas(now.t - 1 + past(SLOPES))
        marks = [
            self.run.regions(now.t - 1 + past(UPDATE)),
            now.tried(node if line is TRY else -1),
            now.splits(n_split),
            now.frame(node),
            now.best(node if line is TRY else -1),
            *now.described(self.data.dots(areas, hollow=node >= 0 and ~now.rows[node])),
            *self.data.with_rows([]).dots(),  # the legend's keys, which are never hollow
            *now.values(n_valued),
        ]
        readout = {
            tr("Round"): now.t if past(LOOP) else "–",
            tr("Node"): node + 1 or "–",
            "λ": LAMBDA,
            "γ": GAMMA,
            "η": str(RATE),
        }
        return Step(line, working, sentence, [self.data.panel("", *marks), table], readout)


def steps_of(data: PointSet) -> list[Callable[[], Step]]:
    run = Run(data)
    rounds = [RoundSteps(run, one) for one in run.rounds]
    return [rounds[0].start, *(step for one in rounds for step in one.steps()), rounds[-1].output]


newton_steps = Player(
    name="newton-steps",
    caption=tr("Second-order boosting under the log loss. The gain is as XGBoost prints it."),
    description=tr(
        "Two rounds of second-order boosting on the melons, one line at a time: the derivatives "
        "are added up, cuts are made or refused by their gain, and the leaves update the scores."
    ),
    lines=LINES,
    prepare=steps_of,
    data=TWO_CLASSES,
)
