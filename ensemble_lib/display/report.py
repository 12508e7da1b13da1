"""What a comparison found, as a chart with its numbers and notes."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ensemble_lib.base.html import Table, plain
from ensemble_lib.base.words import sentences, tr, trc
from ensemble_lib.figures.kit.palette import COLORS, METHOD_COLORS
from ensemble_lib.theory.comparison import Comparison
from ensemble_lib.theory.gaps import fold_variance
from ensemble_lib.theory.metrics import METRICS

METHODS = METHOD_COLORS | {"Gradient boosting": "teal", "Pruned tree": "pink"}
MEASURES = {
    "error": tr("error"),
    "balanced_error": tr("balanced error"),
    "auc": "AUC",
    "log_loss": tr("log loss"),
    "f1": "F1",
    "squared_error": tr("mean squared error"),
    "absolute_error": tr("mean absolute error"),
}
RATES = ("error", "balanced_error")  # these are shown in per cent
CHART = "display:grid;grid-template-columns:auto 1fr;gap:.35em .6em;max-width:34em;margin:0 auto"
DOT = "position:absolute;width:5px;height:5px;margin:-2px;border-radius:50%;background:currentColor"


@dataclass(frozen=True, repr=False)
class ComparisonReport:
    """What `compare` found. A notebook shows the plot, the table and the notes."""

    result: Comparison
    target_name: str
    notes: tuple[str, ...]
    rare: bool = False  #: whether some class is rare, so that each one's recall is shown
    #: What a reader sees of the library's own methods, whose keys in `result` are English.
    titles: Mapping[str, str] = field(default_factory=dict)

    @property
    def table(self) -> Table:
        """Each method's mean score over the folds, and its standard error."""
        parts = self.result.parts
        rows = [
            [
                self._title(name),
                f"{self._text(scores.mean())} ± {self._text(fold_variance(parts[name]) ** 0.5)}",
            ]
            for name, scores in self.result.scores.items()
        ]
        return Table([tr("method"), f"{self._measure} ± SE"], rows)

    @cached_property
    def differences(self) -> Table:
        """How far each method is behind the best, with the folds paired."""
        best, rows = self.result.best, []
        for name, (gap, margin) in self.result.gaps(best).items():
            verdict = (
                tr("It is worse.")
                if abs(gap) > margin
                else tr("These folds cannot tell them apart.")
            )
            rows.append(
                [self._title(name), f"{self._text(abs(gap))} ± {self._text(margin)}", verdict]
            )
        caption = tr(
            "Behind {}, with intervals that together have 95% confidence", self._title(best)
        )
        return Table(
            [tr("method"), trc("of two scores", "difference"), tr("conclusion")], rows, caption
        )

    @property
    def recalls(self) -> Table:
        """The share of each class's held-out rows that each method finds."""
        found = self.result.recalls
        rows = [
            [
                label,
                *("–" if np.isnan(own[label]) else f"{own[label]:.0%}" for own in found.values()),
            ]
            for label in next(iter(found.values()), ())
        ]
        caption = tr("Recall: the share of each class that is found")
        return Table([tr("class"), *map(self._title, found)], rows, caption)

    def picture(self, kind: str = "png") -> bytes:
        """The plot, as the contents of a "png", "svg" or "pdf" file."""
        from matplotlib.figure import Figure  # a web page has no matplotlib

        from ensemble_lib.display.plots import drawable, text_as_typed

        unit = 100 if self.result.metric in RATES else 1
        title = drawable(tr("Predicting {}", self.target_name))
        names = [drawable(self._title(name)) for name in self.result.scores]
        with text_as_typed(" ".join([title, *names])):
            figure = Figure(figsize=(5.4, 3.3), layout="constrained")
            axes = figure.subplots()
            for place, (name, errors) in enumerate(self.result.scores.items()):
                color = COLORS[METHODS.get(name, "grey")]
                bar = axes.barh(place, unit * errors.mean(), 0.62, color=color, alpha=0.6)
                places = place + np.linspace(-0.2, 0.2, len(errors))  # so equal folds all show
                [dots] = axes.plot(unit * errors, places, "o", color="#222832", ms=3, clip_on=False)
            axes.set_yticks(range(len(names)), names)
            label = tr("{measure} (%)", measure=self._measure) if unit > 1 else self._measure
            axes.set(xlabel=label, xlim=(0, None))
            axes.set_title(title, fontsize=12)
            axes.invert_yaxis()
            axes.grid(False)
            axes.spines[["top", "right"]].set_visible(False)
            legend = [tr("mean"), tr("one fold")]
            figure.legend([bar[0], dots], legend, loc="outside lower right", ncols=2, frameon=False)
            figure.savefig(file := io.BytesIO(), format=kind, dpi=160)
        return file.getvalue()

    def __repr__(self) -> str:
        return "\n".join([*map(repr, self._tables), *self.notes])

    def _repr_html_(self) -> str:
        centred = '<p style="text-align:center;margin:.5em 0">{}</p>'.format
        title = centred(f"<strong>{plain(tr('Predicting {}', self.target_name))}</strong>")
        higher = METRICS[self.result.metric].higher_is_better
        way = tr("Longer is better.") if higher else tr("Shorter is better.")
        key = centred(
            sentences(
                tr("Each bar is a method's {}, from 0. Each dot is one fold.", self._measure), way
            )
        )
        notes = "".join(f"<li>{plain(note)}</li>" for note in self.notes)
        tables = "".join(table._repr_html_() for table in self._tables)
        return f"{title}{self._bars()}{key}{tables}<p>{tr('Notes:')}</p><ul>{notes}</ul>"

    def _bars(self) -> str:
        """The chart in HTML, which needs no other package and takes the page's colours."""
        most = 1.03 * max(errors.max() for errors in self.result.scores.values()) or 1
        rows = []
        for name, errors in self.result.scores.items():
            fill = f"background:{COLORS[METHODS.get(name, 'grey')]};opacity:.6"
            bar = f'<div style="height:1.7em;width:{errors.mean() / most:.1%};{fill}"></div>'
            places = zip(errors / most, np.linspace(0.2, 0.8, len(errors)), strict=True)
            dots = "".join(f'<i style="{DOT};left:{x:.1%};top:{y:.0%}"></i>' for x, y in places)
            rows.append(f'<div style="text-align:right">{plain(self._title(name))}</div>')
            rows.append(f'<div style="position:relative;border-left:1px solid">{bar}{dots}</div>')
        words = tr("A bar chart of the scores in the table below.")
        return f'<div role="img" aria-label="{words}" style="{CHART}">{"".join(rows)}</div>'

    @property
    def _measure(self) -> str:
        return MEASURES[self.result.metric]

    @property
    def _tables(self) -> list[Table]:
        return [self.table, self.differences, *[self.recalls] * self.rare]

    def _title(self, method: str) -> str:
        return self.titles.get(method, method)

    def _text(self, score: float) -> str:
        """A score, or a difference of two, with the decimals that suit the smallest mean."""
        if self.result.metric in RATES:
            return f"{score:.1%}"
        least = min(scores.mean() for scores in self.result.scores.values())
        decimals = (
            3 if self.result.classifies else max(0, 2 - int(np.floor(np.log10(least + 1e-300))))
        )
        return f"{score:,.{decimals}f}" if decimals < 9 else f"{score:.3g}"
