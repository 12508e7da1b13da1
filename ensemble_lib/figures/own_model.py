"""The boundary of a model that the reader brings."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Data
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Estimator
from ensemble_lib.base.inputs import as_table, as_targets, column_names
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.datasets import Dataset
from ensemble_lib.ensembles.members import check_learner
from ensemble_lib.figures.kit import MELONS, Boundary, Figure, PointSet, Scene, size_slider

MOST_DRAWN = 600
MOST_STOPS = 50
MOST_CLASSES = 1000


def boundary_figure(model: Any, X: Data, y: Data = None, names: Data = None) -> Figure:
    """A figure of the model's regions over two columns. See `ensemble_lib.display.boundary`."""
    check_learner(model, classifies=True)
    data = _two_columns(X, y, names)
    frame = X if column_names(X) else None
    fitted = _as_fitted(model, data, frame)
    points, note = _drawn_points(data)
    named = X.feature_names if isinstance(X, Dataset) else column_names(X)
    whole = Boundary(_matched_by_name(fitted, named, frame), points)
    # Sizes crowd together at the start, where one more member changes most.
    top = whole.n_stages()
    sizes = np.r_[1:21, np.geomspace(21, max(top, 21), MOST_STOPS - 20).round()]
    stops = range(1, top + 1) if top <= MOST_STOPS else np.unique(sizes).astype(int).tolist()

    def prepare(data: PointSet) -> Boundary:
        return whole if data == points else Boundary(_refit(model, data.X, data.y), data)

    def scene(boundary: Boundary, size: int | None = None) -> Scene:
        wrong = tr("{} of {}", boundary.wrong(size).sum(), len(boundary.data.rows))
        panel = boundary.panel(type(model).__name__, size)
        return Scene([panel], {tr("Drawn points wrong") if note else tr("Wrong"): wrong}, note)

    return Figure(
        name="boundary",
        caption=tr("Each region has the colour of the class that the model predicts there."),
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
    for name, cells in zip(names, table.T, strict=True):
        if table.dtype == object and any(isinstance(cell, str) for cell in cells):
            raise InputError("The column {!r} holds text. Choose two numeric columns.", name)
    return Dataset(table, as_targets(y, len(table)), names)


def _drawn_points(data: Dataset) -> tuple[PointSet, str]:
    """The rows that can be drawn, under their own row numbers, and a note on any left out."""
    complete = np.flatnonzero(~np.isnan(data.X).any(axis=1))
    if not len(complete):
        raise InputError("No row has a number in both columns, so there is nothing to draw.")
    everything = PointSet.of(tr("your data"), replace(data, X=np.nan_to_num(data.X)))
    if len(everything.classes) > MOST_CLASSES:
        raise InputError("y has over {} different values. A boundary needs classes.", MOST_CLASSES)
    drawn = np.sort(np.random.default_rng(0).permutation(complete)[:MOST_DRAWN])
    plane = PointSet.of("", replace(data, X=data.X[complete], y=data.y[complete]))
    rows = tuple(everything.rows[i] for i in drawn)
    points = replace(everything, rows=rows, x_axis=plane.x_axis, y_axis=plane.y_axis)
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


def _matched_by_name(model: Any, names: Data, frame: Any) -> Any:
    """The model, made to take two columns in the order of these names."""
    known = list(getattr(model, "feature_names_in_", ()))
    if frame is not None and not (isinstance(model, Estimator) and known == names):
        # It gets a DataFrame, since it may pick its columns by name.
        step = -1 if known == names[::-1] else 1
        return _Adapted(model, lambda X: type(frame)(X[:, ::step], columns=names[::step]))
    if not names or not known or known == list(names):
        return model
    if known[::-1] != list(names):
        raise InputError(
            "{model} was fitted on the columns {known}, not on {given}.",
            model=type(model).__name__,
            known=known,
            given=list(names),
        )
    return _Adapted(model, lambda X: X[:, ::-1])


class _Adapted:
    """A model whose methods get their rows through a function."""

    def __init__(self, model: Any, adapt: Callable[[Data], Data]) -> None:
        self.model, self.adapt = model, adapt

    def __getattr__(self, name: str) -> Any:
        method = getattr(self.model, name)
        return lambda X: method(self.adapt(X))
