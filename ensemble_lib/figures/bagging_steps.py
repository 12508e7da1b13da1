"""Bagging and its out-of-bag vote, line by line."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ensemble_lib import BaggingClassifier
from ensemble_lib.base.arrays import Bools, Data, Ints
from ensemble_lib.base.words import listed, sentences, tr, trn
from ensemble_lib.ensembles.members import answers
from ensemble_lib.figures.bagging_ledger import Ledger
from ensemble_lib.figures.juries import jury_of, out_of_bag_vote, verdicts_of
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    AlgorithmLine,
    Boundary,
    Mark,
    Panel,
    Player,
    PointSet,
    Rule,
    Step,
)
from ensemble_lib.figures.kit.formulas import frac, number
from ensemble_lib.figures.kit.marks import NO_ANSWER

T = 3
LISTED = 20  # the most numbers that are written out in a set
SMALL = 0.2  # the area of a point that takes no part

LINES = LOOP, DRAW, LEAVE, FIT, JOIN, OUTPUT, FIND, JUDGE, ERROR = (
    AlgorithmLine("1", tr("For each tree"), r"t = 1, \dots, T"),
    AlgorithmLine("2a", tr("Draw a sample $S_t$ of $m$ rows, with replacement."), depth=1),
    AlgorithmLine("2b", tr("Note the rows that are out of bag:"), r"x_j \notin S_t", 1),
    AlgorithmLine("2c", tr("Train a tree on the sample:"), r"h_t = \mathfrak{L}(S_t)", 1),
    AlgorithmLine(
        "3", tr("Add its vote. Class $c$ now has"), r"\sum_{i=1}^{t} \mathbb{I}[h_i(x) = c]", 1
    ),
    AlgorithmLine("", tr("Output:"), r"H(x) = \arg\max_c \sum_{t=1}^{T} \mathbb{I}[h_t(x) = c]"),
    AlgorithmLine("A", tr("For each row $x_j$, find the trees with"), r"x_j \notin S_t"),
    AlgorithmLine(
        "B",
        tr("Vote:"),
        r"H^{\text{oob}}(x_j) = \arg\max_c \sum_{t:\,x_j \notin S_t} \mathbb{I}[h_t(x_j) = c]",
        depth=1,
    ),
    AlgorithmLine(
        "C",
        tr("Over the $n$ rows with a vote:"),
        r"\epsilon^{\text{oob}} = \frac{1}{n} \sum_j \mathbb{I}[H^{\text{oob}}(x_j) \ne y_j]",
    ),
)


def set_of(numbers: Ints) -> str:
    """The TeX of a set, cut short if it is long."""
    shown = [*map(str, numbers[:LISTED]), *["…"] * (len(numbers) > LISTED)]
    return r"\{" + r",\,".join(shown) + r"\}" if shown else r"\emptyset"


class Run:
    """The library's run, with a method for each line. Trees t count from 1, and rows j from 0."""

    def __init__(self, data: PointSet, seed: int) -> None:
        self.data, self.m = data, len(data.rows)
        self.bag = BaggingClassifier(n_estimators=T, random_state=seed).fit(data.X, data.y)
        self.counts = self.bag.sample_counts_
        self.answers = np.array([*answers(self.bag.estimators_, data.X, data.labels)])
        self.verdicts = verdicts_of(self.bag.oob_, data)
        self.ledger = Ledger(data, self.counts, self.answers, self.verdicts)
        #: The row whose votes are counted as the trees join: one on which they differ, if any.
        self.followed = int(np.argmax(np.ptp(self.answers, axis=0) > 0))

    @cached_property
    def vote(self) -> Boundary:
        return Boundary(self.bag, self.data)

    def steps(self) -> list[Callable[[], Step]]:
        lines = self.begin, self.draw, self.leave, self.fit, self.join
        steps: list[Callable[[], Step]] = [
            partial(line, t) for t in range(1, T + 1) for line in lines
        ]
        steps.append(self.output)
        for j, verdict in enumerate(self.verdicts):
            steps += [partial(self.find, j), *[partial(self.judge, j)] * int(verdict != NO_ANSWER)]
        return [*steps, self.error]

    def begin(self, t: int) -> Step:
        sentence = tr("Tree {} starts from all of the rows. Earlier trees play no part.", t)
        if t == 1:
            sentence = tr(
                "There are $m$ training rows. Row $x_j$ is {point}, and $y_j$ is its label. "
                "Each of the $T$ trees will get its own sample of them.",
                point=self.data.numbered("$j$"),
            )
        panels = self._plot(tr("The training rows")), self.ledger.panel(t - 1, t - 1, row=t - 1)
        return self._step(LOOP, f"$t = {t},  T = {T},  m = {self.m}$", sentence, panels, t)

    def draw(self, t: int) -> Step:
        counts = self.counts[t - 1]
        sentence = tr(
            "Each draw picks any row with chance $1/{m}$, and puts it back. "
            "A {noun}'s area shows how often it was drawn.",
            m=self.m,
            noun=self.data.noun,
        )
        plot = self._plot(tr("Sample {}", t), area=np.maximum(counts, SMALL))
        working = f"$S_{t}$: ${set_of(self.data.ids.repeat(counts))}$"
        return self._step(
            DRAW, working, sentence, (plot, self.ledger.panel(t, t - 1, row=t - 1)), t
        )

    def leave(self, t: int) -> Step:
        out = self.counts[t - 1] == 0
        sentence = (
            tr(
                "The draws missed {n} of the {m} rows. A missed row is out of bag (oob), and is "
                "shown hollow. It can test tree {t}, which never sees it.",
                n=out.sum(),
                m=self.m,
                t=t,
            )
            if out.any()
            else tr("Every row was drawn, so tree {} will have no row to be tested on.", t)
        )
        working = rf"$x_j \notin S_{t}$: $j \in {set_of(self.data.ids[out])}$"
        plot = self._plot(tr("Sample {}", t), area=np.maximum(self.counts[t - 1], 1), hollow=out)
        return self._step(LEAVE, working, sentence, (plot, self.ledger.panel(t, t, row=t - 1)), t)

    def fit(self, t: int) -> Step:
        tree, counts = self.bag.estimators_[t - 1], self.counts[t - 1]
        wrong = self.answers[t - 1] != self.data.codes
        leaves = trn("{n} leaf", "{n} leaves", tree.get_n_leaves())
        sentence = tr("The learner $𝔏$ grows an unpruned tree. A row counts once for each copy.")
        if t > 1:
            sentence = tr("The learner is the same. Only its sample has changed.")
        sentence = sentences(sentence, tr("The tree gets {} wrong.", self.data.named(wrong)))
        plot = self._plot(
            tr("Tree {} and its sample", t),
            Boundary(tree, self.data).regions(),
            area=np.maximum(counts, 1),
            hollow=counts == 0,
            wrong=wrong,
        )
        working = tr("{name}: {value}", name=f"$h_{t} = 𝔏(S_{t})$", value=leaves)
        return self._step(FIT, working, sentence, (plot, self.ledger.panel(t, t, row=t - 1)), t)

    def join(self, t: int) -> Step:
        j = self.followed
        working = "\u2003".join(
            rf"$c = \text{{{name}}}$: ${' + '.join(map(str, votes))}{f' = {sum(votes)}' * (t > 1)}$"
            for name, votes in self._votes(j, slice(t)).items()
        )
        remark = self._tie(j, slice(t)) or tr("The colour is stronger where more trees agree.")
        if t == 1:
            remark = tr("$𝕀[·]$ is 1 if the statement in it is true, and 0 if not.")
        sentence = tr("Each tree so far votes on {}, at the blue cross.", self._name(j))
        return self._step(JOIN, working, sentences(sentence, remark), self._vote(t), t)

    def output(self) -> Step:
        j = self.followed
        totals = {name: [sum(votes)] for name, votes in self._votes(j, slice(T)).items()}
        working = f"$H({self._x(j)}) = {self._winner(totals, self.vote.codes(T)[j])}$"
        sentence = sentences(
            tr(r"$\arg\max$ picks the class with most votes."),
            tr("The vote gets {} wrong.", self.data.named(self.vote.wrong(T))),
            tr("But a row is no fair test of trees that saw it."),
        )
        return self._step(OUTPUT, working, sentence, self._vote(T))

    def find(self, j: int) -> Step:
        out, trees, name = self.counts[:, j] == 0, np.arange(1, T + 1), self._name(j)
        signs = np.where(out, r"\notin", r"\in")
        working = ",  ".join(f"{self._x(j)} {s} S_{t}" for t, s in enumerate(signs, 1))
        if not out.any():
            sentence = tr(
                "Every tree saw {}, so it has no out-of-bag vote and is left out of the estimate.",
                name,
            )
        elif out.all():
            sentence = tr("No tree saw {}, so all of them may vote on it.", name)
        else:
            sentence = tr(
                "Only {voters} may vote on {point}, since {others} saw it. "
                "Only the voters colour the plot.",
                voters=_trees(trees[out]),
                others=_trees(trees[~out]),
                point=name,
            )
        judged = j if out.any() else j + 1
        return self._step(FIND, f"${working}$", sentence, self._jury(j, judged), judged=judged)

    def judge(self, j: int) -> Step:
        out = self.counts[:, j] == 0
        winner = self._winner(self._votes(j, out), self.verdicts[j])
        name, label = self._name(j), self.data.class_names[self.data.codes[j]]
        verdict = (
            tr("The label of {} is {}, so the vote is wrong.", name, label)
            if self.ledger.wrong[j]
            else tr("The label of {} is {}, so the vote is right.", name, label)
        )
        remark = self._tie(j, out) or tr("In the table, each voter's answer fills its circle.")
        working, panels = rf"$H^{{\text{{oob}}}}({self._x(j)}) = {winner}$", self._jury(j, j + 1)
        return self._step(JUDGE, working, sentences(verdict, remark), panels, judged=j + 1)

    def error(self) -> Step:
        covered, wrong = self.bag.oob_.covered, self.ledger.wrong
        n, k = covered.sum(), wrong.sum()
        working = "$n = 0$"
        sentence = tr("No row has a vote, so there is no estimate. It needs more trees.")
        if n:
            share = f"{frac(f'{k} × 1 + {n - k} × 0', n)} = {frac(k, n)}"
            working = rf"$ε^{{\text{{oob}}}} = {share} = {number(self.bag.oob_.error)}$"
            sentence = sentences(
                tr("This estimates the error on new rows."),
                tr("Every row has a vote, so $n = m$.")
                if covered.all()
                else tr("No tree could vote on {}, so $n < m$.", self.data.named(~covered)),
            )
        plot = self._plot(
            tr("The out-of-bag mistakes"), area=np.where(covered, 1, SMALL), wrong=wrong
        )
        panels = plot, self.ledger.panel(T, T, self.m, row=T)
        return self._step(ERROR, working, sentence, panels, judged=self.m)

    def _step(
        self,
        line: AlgorithmLine,
        working: str,
        sentence: str,
        panels: Sequence[Panel],
        t: int = T,
        judged: int = 0,
    ) -> Step:
        readout = {
            tr("Trees"): t - (line in (LOOP, DRAW, LEAVE)),
            tr("Rows tested"): self.bag.oob_.covered[:judged].sum() if judged else "–",
            tr("Wrong out of bag"): self.ledger.wrong[:judged].sum() if judged else "–",
        }
        return Step(line, working, sentence, panels, readout)

    def _plot(
        self,
        title: str,
        *under: Mark,
        area: Data = 1.0,
        hollow: Data = False,
        wrong: Bools | None = None,
    ) -> Panel:
        rings = self.data.rings(np.zeros(self.m, bool) if wrong is None else wrong, size=area)
        return self.data.panel(title, *under, *self.data.dots(area, hollow), rings)

    def _vote(self, t: int) -> tuple[Panel, Panel]:
        title = trn("The vote of {n} tree", "The vote of {n} trees", t)
        under = self.vote.regions(t), *self._cross(self.followed)
        plot = self._plot(title, *under, wrong=self.vote.wrong(t))
        return plot, self.ledger.panel(t, t, row=t - 1)

    def _jury(self, j: int, judged: int) -> tuple[Panel, Panel]:
        jury, title = jury_of(self.bag, j, T), tr("No tree may vote")
        regions = [Boundary(jury, self.data).regions()] if jury.members else []
        if jury.members:
            title = tr("The vote of {}", _trees(np.flatnonzero(self.counts[:, j] == 0) + 1))
        wrong = self.ledger.wrong & (np.arange(self.m) == j) & (j < judged)
        plot = self._plot(title, *regions, *self._cross(j), wrong=wrong)
        return plot, self.ledger.panel(T, T, judged, column=j)

    def _cross(self, j: int) -> list[Mark]:
        x, y = self.data.X[j]
        return [Rule(x=x, color="blue"), Rule(y=y, color="blue")]

    def _votes(self, j: int, voters: Bools | slice) -> dict[str, list[int]]:
        """For each class, as first seen in the data: 1 or 0 from each voter."""
        return {
            self.data.class_names[code]: [int(said == code) for said in self.answers[voters, j]]
            for code in dict.fromkeys(self.data.codes.tolist())
        }

    def _winner(self, votes: dict[str, list[int]], code: int) -> str:
        sums = (rf"\text{{{name}}}: {'+'.join(map(str, own))}" for name, own in votes.items())
        return rf"\arg\max\{{{', '.join(sums)}\}} = \text{{{self.data.class_names[code]}}}"

    def _tie(self, j: int, voters: Bools | slice) -> str:
        """The rule that settles this vote, if it is tied."""
        totals = {name: sum(own) for name, own in self._votes(j, voters).items()}
        first, *tied = (name for name in totals if totals[name] == max(totals.values()))
        if not tied:
            return ""
        sure = [tree.predict_proba(self.data.X[[j]]).max() == 1 for tree in self.bag.estimators_]
        if np.array(sure)[voters].all():
            return tr("A tie goes to the tied class that comes first in the data: {}.", first)
        return tr("A tie goes to the surer trees, or else to the class that is first in the data.")

    def _name(self, j: int) -> str:
        return self.data.numbered(self.data.ids[j])

    def _x(self, j: int) -> str:
        return f"x_{{{self.data.ids[j]}}}"


def _trees(numbers: Ints) -> str:
    """Such as "tree 2" or "trees 1 and 3"."""
    return trn("tree {numbers}", "trees {numbers}", len(numbers), numbers=listed(numbers))


bagging_steps = Player(
    name="bagging-steps",
    caption=tr(
        "Lines 1 and 2 and the output are the textbook's Figure 8.5. Lines A and B are its "
        "equation 8.20. Line C is its 8.21, which divides by m, not n."
    ),
    description=tr(
        "Bagging on the melons, one line of the algorithm at a time: three samples are drawn, "
        "a tree is trained on each, and each melon is then judged by the trees that never saw it."
    ),
    lines=LINES,
    prepare=lambda data, seed: Run(data, seed).steps(),
    data=ANY_CLASSES,
    replaces=[out_of_bag_vote],
)
