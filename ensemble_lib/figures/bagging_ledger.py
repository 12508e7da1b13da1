"""The table under the bagging player: a column for each point, and a row for each sample."""

from dataclasses import dataclass

import numpy as np

from ensemble_lib.base.arrays import Bools, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit import (
    Axis,
    Bars,
    Line,
    Mark,
    Panel,
    Points,
    PointSet,
    Text,
    class_color,
    class_shape,
)
from ensemble_lib.figures.kit.marks import NO_ANSWER

DIGITS = 38  # as many as fit side by side on a phone
MARKER = 0.75


@dataclass(frozen=True)
class Ledger:
    """All that a run will write in the table. Answers are class codes."""

    data: PointSet
    counts: Ints  #: tree × point: how often it was drawn
    answers: Ints  #: tree × point
    verdicts: Ints  #: each point's out-of-bag vote, or NO_ANSWER

    @property
    def wrong(self) -> Bools:
        """The points that have an out-of-bag vote, and a wrong one."""
        return (self.verdicts != NO_ANSWER) & (self.verdicts != self.data.codes)

    def panel(
        self, drawn: int, marked: int, judged: int = 0, row: int = 0, column: int | None = None
    ) -> Panel:
        """With `drawn` samples, `marked` of them with their zeros as rings, and `judged` points.

        The band lies on a `row`, the first sample's being 0, or on a point's `column`.
        """
        shown, T, m = self._shown(column or 0), len(self.counts), len(self.data.rows)
        counts, done = self.counts[:, shown], shown < judged
        x, y = np.meshgrid(shown - shown[0], np.arange(T))
        across, out = x[0], (counts == 0) & (y < marked)
        names = ["j", "y", *(f"S{'₁₂₃₄₅₆₇₈₉'[t]}" for t in range(T)), "Hᵒᵒᵇ"]
        cells = [
            map(str, self.data.ids[shown]),
            [""] * len(shown),
            *np.where((y < drawn) & ~out, counts.astype(str), "").tolist(),
            np.where(done & (self.verdicts[shown] == NO_ANSWER), "–", "").tolist(),
        ]
        axes = Axis("", -2.6, len(shown) - 0.4), Axis("", T + 0.55, -2.5)
        at, length = (row, len(shown) + 2) if column is None else (column - shown[0], T + 3)
        band = Bars(
            at, length, base=-2.5, width=1, horizontal=column is None, color="blue", opacity=0.22
        )
        rules = Line([-2.5, len(shown) - 0.5], [[-0.5], [T - 0.5]], color="grey", width=0.8)
        marks: list[Mark] = [band, rules]
        for level, (name, line) in enumerate(zip(names, cells, strict=True), -2):
            marks += [Text(-1.55, level, name), *(Text(i, level, s) for i, s in enumerate(line))]
        empty = out & ~done
        marks.append(
            Points(
                x[empty], y[empty], color="grey", hollow=True, size=MARKER, label=tr("out of bag")
            )
        )
        ballots = np.where(out & done, self.answers[:, shown], NO_ANSWER)
        verdicts = np.where(done, self.verdicts[shown], NO_ANSWER)
        marks += self._markers(np.vstack([self.data.codes[shown], ballots, verdicts]))
        ringed = across[done & self.wrong[shown]]
        marks.append(Points(ringed, np.full(len(ringed), T), shape="ring", size=0.4))
        title = tr("Times drawn, and out-of-bag votes")
        if len(shown) < m:
            title = tr("Times drawn, and votes: {} of the {} rows", len(shown), m)
        return Panel(title, *axes, marks, aspect=0.5, wide=True, axes=False)

    def _shown(self, column: int) -> Ints:
        """As many points as there is room for, this one among them."""
        m = len(self.data.rows)
        room = min(m, DIGITS // max(2, len(str(self.data.ids.max()))))
        return min(column - column % room, m - room) + np.arange(room)

    def _markers(self, codes: Ints) -> list[Mark]:
        """A class's marker in each cell that has one, from the labels' row down."""
        return [
            Points(x, y - 1, color=class_color(code), shape=class_shape(code), size=MARKER)
            for code in range(len(self.data.classes))
            for x, y in [np.nonzero(codes.transpose() == code)]
        ]
