"""The boundary of a model that the reader brings."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Estimator
from ensemble_lib.base.inputs import as_table, as_targets, category_columns, column_names
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.datasets import Dataset
from ensemble_lib.ensembles.members import check_learner
from ensemble_lib.figures.kit import MELONS, Axis, Boundary, Figure, PointSet, Scene, size_slider
from ensemble_lib.figures.kit.columns import axis_of, dividers, places_of

MOST_DRAWN = 600
MOST_STOPS = 50
MOST_CLASSES = 1000
MOST_CATEGORIES = 12


def boundary_figure(model: Any, X: Data, y: Data = None, names: Data = None) -> Figure:
    """A figure of the model's regions over two columns. See `ensemble_lib.display.boundary`."""
    check_learner(model, classifies=True)
    data = _two_columns(X, y, names)
    frame = X if column_names(X) else None
    points, note = _drawn_points(data, frame)
    fitted = _as_fitted(model, data, frame)
    named = X.feature_names if isinstance(X, Dataset) else column_names(X)
    adapt = _adapter(fitted, named, frame)
    whole = Boundary(_Adapted(fitted, adapt) if adapt else fitted, points)
    banded = points.x_axis.categories or points.y_axis.categories
    # Sizes crowd together at the start, where one more member changes most.
    top = whole.n_stages()
    sizes = np.r_[1:21, np.geomspace(21, max(top, 21), MOST_STOPS - 20).round()]
    stops = range(1, top + 1) if top <= MOST_STOPS else np.unique(sizes).astype(int).tolist()

    def prepare(data: PointSet) -> Boundary:
        if data == points:
            return whole
        if not adapt or isinstance(model, Estimator):  # the library's trees are then drawn exactly
            return Boundary(_refit(model, data.table, data.y), data)
        return Boundary(_Adapted(_refit(model, adapt(data.table), data.y), adapt), data)

    def scene(boundary: Boundary, size: int | None = None) -> Scene:
        wrong = tr("{} of {}", boundary.wrong(size).sum(), len(boundary.data.rows))
        panel = boundary.panel(type(model).__name__, size)
        if banded:
            regions, *rest = panel.marks
            panel = replace(panel, marks=[regions, dividers(panel.x, panel.y), *rest])
        return Scene([panel], {tr("Drawn points wrong") if note else tr("Wrong"): wrong}, note)

    return Figure(
        name="boundary",
        caption=sentences(
            tr("Each region has the colour of the class that the model predicts there."),
            tr("Points are spread out within a category so that each can be seen.")
            if banded
            else "",
        ),
        description=tr(
            "The decision regions of {model} over {x} and {y}, with the data points on top.",
            model=type(model).__name__,
            x=points.x_axis.label,
            y=points.y_axis.label,
        ),
        controls=[size_slider(tr("Members"), stops, top)] if top > 1 else [],
        prepare=prepare,
        scene=scene if top > 1 else lambda boundary: scene(boundary),
        data=[points],
    )


def _two_columns(X: Data, y: Data, names: Data) -> Dataset:
    if isinstance(X, Dataset):
        X, y, names = X.X, X.y if y is None else y, names or X.feature_names
    table = as_table(X)
    if table.shape[1] != 2:
        raise InputError(
            "A boundary is drawn over two columns, and X has {}. "
            'Choose two, as in X[:, [0, 1]] or data.select("density", "sugar").',
            table.shape[1],
        )
    on_melons = np.array_equal(table, MELONS.X)
    default = [MELONS.x_axis.label, MELONS.y_axis.label] if on_melons else ["x₁", "x₂"]
    names = [str(name) for name in (column_names(X) or default if names is None else names)]
    if len(names) != 2:
        raise InputError("Give two names, one for each column, not {}.", names)
    return Dataset(table, as_targets(y, len(table)), names)


def _axis(data: Dataset, j: int, rows: Ints, frame: Any) -> Axis:
    """Categories stand in the order that pandas declares for them, or else as first seen."""
    if j in category_columns(frame):
        rows = rows[np.argsort(frame.iloc[rows, j].cat.codes.to_numpy())]
    axis = axis_of(data.feature_names[j], data.X[rows, j])
    if len(axis.categories) > MOST_CATEGORIES:
        raise InputError(
            "The column {name!r} has {count:,} categories, and an axis has room for {most}. "
            "Merge the rare ones, or choose another column.",
            name=axis.label,
            count=len(axis.categories),
            most=MOST_CATEGORIES,
        )
    return axis


def _drawn_points(data: Dataset, frame: Any) -> tuple[PointSet, str]:
    """The rows that can be drawn, under their own row numbers, and a note on any left out."""
    complete = np.flatnonzero((data.X == data.X).all(axis=1))
    if not len(complete):
        raise InputError("No row has a value in both columns, so there is nothing to draw.")
    everything = PointSet.of(tr("your data"), replace(data, X=np.zeros(data.X.shape)))
    if len(everything.classes) > MOST_CLASSES:
        raise InputError("y has over {} different values. A boundary needs classes.", MOST_CLASSES)
    drawn = np.sort(np.random.default_rng(0).permutation(complete)[:MOST_DRAWN])
    x, y = (_axis(data, j, complete, frame) for j in (0, 1))
    places = places_of(data.X[drawn], x, y).tolist()
    rows = tuple((*at, *everything.rows[i][2:]) for at, i in zip(places, drawn, strict=True))
    points = replace(everything, rows=rows, x_axis=x, y_axis=y)
    if points.rows == MELONS.rows and points.classes == MELONS.classes:
        points = replace(
            points, class_names=MELONS.class_names, noun=MELONS.noun, nouns=MELONS.nouns
        )

    notes = []
    if len(complete) < len(data.y):
        notes.append(
            tr("Rows with an empty cell are not drawn: {:,}.", len(data.y) - len(complete))
        )
    if len(drawn) < len(complete):
        notes.append(tr("A random {} of the {:,} points are drawn.", len(drawn), len(complete)))
    return points, sentences(*notes)


def _as_fitted(model: Any, data: Dataset, frame: Any) -> Any:
    """The model itself if it is fitted, else a fitted copy."""
    X = data.X if frame is None else frame
    if any(name.endswith("_") and not name.startswith("_") for name in vars(model)):
        return model
    try:
        model.predict(X[:1])  # a student's class need not follow the trailing-underscore custom
    except Exception:
        return _refit(model, X, data.y)
    return model


def _refit(model: Any, X: Data, y: Data) -> Any:
    model = copy.deepcopy(model)
    model.fit(X, y)
    return model


def _adapter(model: Any, names: Data, frame: Any) -> Callable[[Array], Data] | None:
    """What turns two columns, in the order of these names, into what the model takes."""
    known = list(getattr(model, "feature_names_in_", ()))
    if frame is not None and not (isinstance(model, Estimator) and known == names):
        # It gets a DataFrame, since it may pick its columns by name.
        like = _rows_like(frame)
        return lambda X: like(X).iloc[:, :: -1 if known == names[::-1] else 1]
    if not names or not known or known == list(names):
        return None
    if known[::-1] != list(names):
        raise InputError(
            "{model} was fitted on the columns {known}, not on {given}.",
            model=type(model).__name__,
            known=known,
            given=list(names),
        )
    return lambda X: X[:, ::-1]


def _rows_like(frame: Any) -> Callable[[Array], Any]:
    """What makes a DataFrame whose categories have the values and the type of this one's."""
    row_of = [
        {cell: i for i, cell in enumerate(cells) if isinstance(cell, str)}
        for cells in as_table(frame).T
    ]

    def column(j: int, cells: Array) -> Data:
        if not row_of[j]:
            return cells.astype(float)
        return frame.iloc[[row_of[j][cell] for cell in cells], j].reset_index(drop=True)

    return lambda X: type(frame)({j: column(j, X[:, j]) for j in (0, 1)}).set_axis(
        frame.columns, axis=1
    )


class _Adapted:
    """A model whose methods get their rows through a function."""

    def __init__(self, model: Any, adapt: Callable[[Data], Data]) -> None:
        self.model, self.adapt = model, adapt

    def __getattr__(self, name: str) -> Any:
        method = getattr(self.model, name)
        return lambda X: method(self.adapt(X))
