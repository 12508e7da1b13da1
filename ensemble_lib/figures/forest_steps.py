"""One tree of a random forest, node by node."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ensemble_lib.base.arrays import Bools
from ensemble_lib.base.words import sentences, tr, trc, trn
from ensemble_lib.figures.forest_nodes import TREES, SmallForest, Visit, added
from ensemble_lib.figures.forest_stage import areas, attribute_marks, ballot_marks, stage
from ensemble_lib.figures.forest_trees import forest_draw, forest_trees
from ensemble_lib.figures.kit import (
    ANY_CLASSES,
    AlgorithmLine,
    Mark,
    Player,
    PointSet,
    Rule,
    Step,
)
from ensemble_lib.figures.kit.formulas import frac, number
from ensemble_lib.figures.kit.players import MOST_STEPS
from ensemble_lib.figures.tree_diagram import GLYPHS, class_counts
from ensemble_lib.learners.engine import LEAF, Nodes
from ensemble_lib.learners.impurity import entropy

PLAYED = 1  # the second tree: on the melons, its root misses an attribute that its next node draws
COMMA = trc("between the items of a list", ", ")
MOST_LISTED = 17  # rows whose numbers fit in the working
TITLE = tr("Tree {} of {}", PLAYED + 1, TREES)

LINES = SAMPLE, NODE, CHECK, DRAW, ENTROPY, GAIN, CHOOSE, SPLIT, VOTE = (
    AlgorithmLine("", tr("Draw $m$ rows with replacement, for the root.")),
    AlgorithmLine("1", tr("For each node, with its rows $D$:")),
    AlgorithmLine("2–7", tr("If no split is needed or possible, it is a leaf."), depth=1),
    AlgorithmLine("8a", tr("Draw $k$ of the $d$ attributes at random."), depth=1),
    AlgorithmLine("8b", tr("Entropy:"), r"\operatorname{Ent}(D) = -\sum_c p_c \log_2 p_c", depth=1),
    AlgorithmLine(
        "8c",
        tr("Try each $a$:"),
        r"\operatorname{Gain}(a) = \operatorname{Ent}(D)"
        r" - \sum_v (|D^v|/|D|)\,\operatorname{Ent}(D^v)",
        depth=1,
    ),
    AlgorithmLine("8d", tr("Take the drawn attribute $a$ that gains most."), depth=1),
    AlgorithmLine("9", tr("Split: each branch's rows $D^v$ get a node."), depth=1),
    AlgorithmLine(
        "", tr("Output: $T$ trees vote,"), r"H(x) = \arg\max_c \sum_t \mathbb{I}[h_t(x) = c]"
    ),
)


@dataclass(frozen=True)
class NodeSteps:
    """One node of the tree, with a method for each of its lines."""

    visit: Visit
    earlier: Sequence[int]  #: the nodes that are finished

    @property
    def forest(self) -> SmallForest:
        return self.visit.forest

    def steps(self) -> list[Callable[[], Step]]:
        if not self.visit.copies.any():
            return [self.empty]
        if self.visit.taken == LEAF:
            return [self.begin, self.leaf]
        draws = [partial(self.draw, i) for i in range(len(self.visit.draws))]
        gains = [partial(self.gain, i) for i in range(len(self.visit.draws[-1]))]
        return [self.begin, self.check, *draws, self.entropy, *gains, self.choose, self.split]

    def sample(self) -> Step:
        data = self.forest.data
        sentence = tr(
            "Tree {t} draws its own sample from the $m$ rows. A {noun}'s area shows how often it "
            "was drawn. The hollow ones were left out.",
            t=PLAYED + 1,
            noun=data.noun,
        )
        if added(data).any():
            sentence = tr(
                "Area shows how often a melon was drawn. An added melon takes its six text "
                "attributes from the nearest of the textbook's melons."
            )
        left_out = tr("never drawn: {}", data.named(self.visit.copies == 0))
        working = f"$m = {len(data.rows)}$\u2003{left_out}"
        return self._step(SAMPLE, working, sentence)

    def begin(self) -> Step:
        ids = np.sort(self.forest.data.ids.repeat(self.visit.copies))
        fit = len(ids) <= MOST_LISTED and ids.max() < 100
        rows = ",\\,".join(map(str, ids if fit else [*ids[:8], *["…"] * (len(ids) > 8)]))
        sentence = trn(
            "This node has {n} row: {classes}. $D$ lists it by its number.",
            "This node has {n} rows: {classes}. $D$ lists them by number, each as often as it "
            "was drawn.",
            len(ids),
            classes=COMMA.join(f"{GLYPHS[code]}{n} {name}" for code, name, n in self._classes()),
        )
        return self._step(NODE, f"$D$: ${rows}$", sentence)

    def check(self) -> Step:
        sentence = tr(
            "In a leaf, the rows are all of one class, or alike in every attribute. These rows are "
            "neither, so this node is not a leaf."
        )
        return self._step(CHECK, self._shares(), sentence)

    def leaf(self) -> Step:
        counts, answer = sorted(n for *_, n in self._classes()), self._answer()
        if len(counts) == 1:
            sentence = tr("Every row is of one class, so this is a leaf that answers {}.", answer)
        elif counts[-1] > counts[-2]:
            sentence = tr(
                "The rows are alike in every attribute, so this is a leaf. "
                "It answers the majority's class, {}.",
                answer,
            )
        else:
            sentence = tr(
                "The rows are alike in every attribute, so this is a leaf. "
                "Of the tied classes, {} comes first in the data, and wins.",
                answer,
            )
        return self._step(CHECK, self._shares(), sentence, done=True)

    def empty(self) -> Step:
        sentence = tr(
            "No row of the sample takes this branch. It ends in a leaf that answers its "
            "parent's majority class, {}.",
            self._answer(),
        )
        return self._step(SPLIT, r"$D^v = \emptyset$", sentence, done=True)

    def draw(self, i: int) -> Step:
        drawn, names = self.visit.draws[i], self.forest.names
        if i + 1 < len(self.visit.draws):
            sentence = tr(
                "The rows of $D$ are alike in all that was drawn, so there is no split to try. "
                "The node draws again, from the rest."
            )
        elif self.visit.node or i:
            sentence = tr("This is a new draw. What earlier nodes drew or took plays no part.")
        else:
            sentence = tr(
                "The strip names all $d$ attributes. The node may use only the $k$ in gold frames. "
                r"A bar will show the gain of each. Usually $k = \log_2 d$."
            )
        choices = COMMA.join(names[a] for a in drawn)
        working = f"$k = {self.forest.k},  d = {len(names)}$\u2003{choices}"
        return self._step(DRAW, working, sentence, drawn)

    def entropy(self) -> Step:
        shares = [frac(n, self.visit.copies.sum()) for *_, n in self._classes()]
        terms = " ".join(rf"- {p} \log_2 {p}" for p in shares)
        working = rf"$\operatorname{{Ent}}(D) = {terms} ≈ {self._entropy()}$"
        sentence = tr(
            "$p_c$ is the share of class $c$ among the $|D|$ rows. "
            "Entropy says how mixed the classes are."
        )
        return self._step(ENTROPY, working, sentence, self.visit.draws[-1])

    def gain(self, i: int) -> Step:
        drawn = self.visit.draws[-1]
        attribute, name = drawn[i], self.forest.names[drawn[i]]
        stump = replace(self.forest.sketch(PLAYED), tree=self.visit.stump(attribute))
        nodes, total = stump.tree.tree_, self.visit.copies.sum()
        filled = [child for child in nodes.children(0) if nodes.weight[child]]
        terms = [
            frac(round(nodes.weight[child]), total) + "×" + _entropy(nodes, child)
            for child in filled
        ]
        difference = " - ".join([self._entropy(), *terms]) + " ≈ " if terms else ""
        working = rf"$\operatorname{{Gain}} = {difference}{number(self.visit.gain(attribute))}$"
        parts = COMMA.join(f"{stump.branch(child)} ({stump.tally(child)})" for child in filled)
        if not filled:
            sentence = tr(
                "The attribute {} has just one value in $D$, so it offers no split.", name
            )
        elif np.isnan(nodes.threshold[0]):
            sentence = tr("Each value $v$ of {} has its own rows $D^v$: {}.", name, parts)
        else:
            sentence = tr(
                "For {}, each cut midway between two values is tried. "
                "The best one's sides $D^v$ are {}.",
                name,
                parts,
            )
        return self._step(GAIN, working, sentence, drawn, drawn[: i + 1], cut=attribute)

    def choose(self) -> Step:
        visit, names = self.visit, self.forest.names
        drawn, best, missed = visit.draws[-1], visit.gain(visit.taken), visit.missed()
        gains = ", ".join(number(visit.gain(a)) for a in drawn)
        tied = sum(abs(visit.gain(a) - best) < 1e-9 for a in drawn) > 1
        sentence = sentences(
            tr("Of those that tie, the first to offer a split wins.") if tied else "",
            tr("No attribute would gain more.")
            if missed is None
            else tr("The node did not draw {}, which would gain more.", names[missed]),
            ""
            if tied
            else tr("Bars show gains. Unlike bagging, a forest never computes the grey ones."),
        )
        working = rf"$\max({gains}) = {number(best)} \to$ {names[visit.taken]}"
        return self._step(CHOOSE, working, sentence, drawn, range(len(names)), cut=visit.taken)

    def split(self) -> Step:
        visit, nodes = self.visit, self.visit.nodes
        sizes = " + ".join(f"{nodes.weight[child]:.0f}" for child in nodes.children(visit.node))
        sentence = tr(
            "The node asks about {}, and its rows go down the branches. The new nodes start at "
            "line\u00a01 in turn, from the left.",
            self.forest.names[visit.taken],
        )
        working = rf"$|D| = \sum_v |D^v| = {sizes} = {visit.copies.sum()}$"
        scored = range(len(visit.lots))
        return self._step(SPLIT, working, sentence, visit.draws[-1], scored, visit.taken, done=True)

    def whole(self) -> Step:
        """All of the node's lines in one step."""
        sentence = tr("This tree has too many lines to play, so its last nodes take one step each.")
        return replace(self.steps()[-1](), sentence=sentence)

    def _step(
        self,
        line: AlgorithmLine,
        working: str,
        sentence: str,
        drawn: Sequence[int] = (),
        scored: Sequence[int] = (),
        cut: int | None = None,
        done: bool = False,
    ) -> Step:
        """The tree so far, the gains that are known, and the node's rows with one split's cut."""
        visit, node = self.visit, self.visit.node
        finished = [*self.earlier, node] if done else self.earlier
        tree = self.forest.sketch(PLAYED).marks(None if line is SAMPLE else node, finished)
        gains = attribute_marks(self.forest.names, drawn, {a: visit.gain(a) for a in scored})
        cuts = []
        if cut is not None and np.isfinite(at := visit.stump(cut).tree_.threshold[0]):
            is_last = cut == len(visit.lots) - 1  # the plane's axes are the last two attributes
            rule = Rule(y=at) if is_last else Rule(x=at)
            cuts = [replace(rule, color="blue", width=2.2, dash=False)]
        known = bool(drawn) and line is not DRAW
        readout = _readout(
            visit.nodes.depth[node], visit.copies.sum(), self._entropy() if known else "–"
        )
        panels = stage(self.forest.data, TITLE, [*gains, *tree], visit.copies, *cuts)
        return Step(line, working, sentence, panels, readout)

    def _classes(self) -> list[tuple[int, str, int]]:
        counts = zip(
            self.forest.codes, class_counts(self.visit.nodes, self.visit.node), strict=True
        )
        return [(code, self.forest.data.class_names[code], n) for code, n in counts if n]

    def _shares(self) -> str:
        total = self.visit.copies.sum()
        return "\u2003".join(f"{name} ${n}/{total}$" for _, name, n in self._classes())

    def _entropy(self) -> str:
        return _entropy(self.visit.nodes, self.visit.node)

    def _answer(self) -> str:
        return self.forest.sketch(PLAYED).class_names[self.visit.nodes.answer[self.visit.node]]


def join(forest: SmallForest) -> Step:
    data, tree = forest.data, forest.model.estimators_[PLAYED]
    wrong = tree.predict(forest.table.X) != data.y
    sentence = tr(
        "Every branch ends in a leaf. The tree joins the forest, unpruned, as $h_{t}$. Each of "
        "the $T = {size}$ trees has its own sample and draws.",
        t=PLAYED + 1,
        size=TREES,
    )
    working = tr("$h_{t}$ gets {named} wrong.", t=PLAYED + 1, named=data.named(wrong))
    marks = [*attribute_marks(forest.names, (), {}), *forest.sketch(PLAYED).marks(None)]
    return _ending(forest, working, sentence, marks, wrong)


def vote(forest: SmallForest) -> Step:
    data, model, X = forest.data, forest.model, forest.table.X
    said = np.array([data.labels.encode(tree.predict(X)) for tree in model.estimators_])
    elected = data.labels.encode(model.predict(X))
    row = int(np.argmax(said[PLAYED] != elected))  # one on which the tree is outvoted, if any
    votes = np.bincount(said[:, row], minlength=len(data.classes))
    working = "\u2003".join(
        f"{name} ${'+'.join(str(int(one == code)) for one in said[:, row])} = {votes[code]}$"
        for code, name in enumerate(data.class_names)
    )
    sentence = sentences(
        tr(
            r"$\mathbb{{I}}$ is 1 if tree $t$ answers class $c$, and 0 if not. For {point}, in the "
            "ring, the forest answers {answer}.",
            point=data.numbered(data.ids[row]),
            answer=data.class_names[elected[row]],
        ),
        tr("The library's rule for ties decides.")
        if votes.max() == 1
        else tr("Blue marks the way through this tree."),
    )
    way = forest.sketch(PLAYED).marks(int(model.estimators_[PLAYED].apply(X[[row]])[0]))
    marks = [*attribute_marks((), (), {}), *way, *ballot_marks(data, said[:, row], elected[row])]
    return _ending(forest, working, sentence, marks, np.arange(len(X)) == row)


def _ending(
    forest: SmallForest, working: str, sentence: str, diagram: list[Mark], ringed: Bools
) -> Step:
    copies = forest.model.sample_counts_[PLAYED]
    rings = forest.data.rings(ringed, "", areas(copies))
    panels = stage(forest.data, TITLE, diagram, copies, rings)
    return Step(VOTE, working, sentence, panels, _readout("–", "–", "–"))


def _entropy(nodes: Nodes, node: int) -> str:
    return number(float(entropy(nodes.value[node])))


def _readout(depth: object, rows: object, impurity: str) -> dict[str, str]:
    return {tr("Depth"): str(depth), "|D|": str(rows), "Ent(D)": impurity}


def steps_of(data: PointSet, seed: int) -> list[Callable[[], Step]]:
    forest = SmallForest(data, seed)
    visits = forest.visits(PLAYED)
    order = [visit.node for visit in visits]
    nodes = [NodeSteps(visit, order[:i]) for i, visit in enumerate(visits)]
    steps: list[Callable[[], Step]] = [nodes[0].sample]
    ending = partial(join, forest), partial(vote, forest)
    for i, node in enumerate(nodes, 1):
        own = node.steps()
        fits = len(steps) + len(own) + len(nodes) - i + len(ending) <= MOST_STEPS
        steps += own if fits else [node.whole]
    return [*steps, *ending]


forest_steps = Player(
    name="forest-steps",
    caption=tr(
        "One tree of a random forest, with the line numbers of the textbook's Figure 4.2. "
        "The plot shows two of the melons' eight attributes. An added melon takes the other six "
        "from the nearest of the textbook's melons."
    ),
    description=tr(
        "A tree of a random forest grows on the melons, one line of the algorithm at a time. Each "
        "node draws three of the eight attributes, computes their gains and splits on the best. "
        "Then the tree votes with two others."
    ),
    lines=LINES,
    prepare=steps_of,
    data=ANY_CLASSES,
    replaces=[forest_trees, forest_draw],
)
