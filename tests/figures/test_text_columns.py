"""`boundary` over columns of text, held to what the model itself predicts."""

import numpy as np
import pandas as pd
import pytest
from sklearn import compose, ensemble, linear_model, pipeline, preprocessing

from ensemble_lib import (
    AdaBoostClassifier,
    DecisionTreeClassifier,
    NewtonBoostingClassifier,
    RandomForestClassifier,
)
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.display import boundary
from ensemble_lib.figures.own_model import boundary_figure

MELONS = load_watermelon("all")
FRAME = pd.DataFrame(MELONS.X, columns=MELONS.feature_names).infer_objects()
y = MELONS.y


def painted(scene, rows):
    """The label, −1 or 1, that is painted at each row. A category is found by its tick."""
    [panel] = scene.panels
    regions, cell = panel.marks[0], []
    for j, (axis, edges) in enumerate([(panel.x, regions.x_edges), (panel.y, regions.y_edges)]):
        ticks = dict(zip(axis.names or (), axis.ticks or (), strict=True))
        cell.append(np.searchsorted(edges, [ticks.get(row[j], row[j]) for row in rows]) - 1)
    return 2 * regions.classes[cell[1], cell[0]] - 1


def new_rows(data):
    rng = np.random.default_rng(0)
    columns = [
        rng.choice(cells, 200)
        if isinstance(cells[0], str)
        else rng.uniform(min(cells), max(cells), 200)
        for cells in data.X.T
    ]
    return np.column_stack(columns)


def one_hot(*columns):
    encoder = preprocessing.OneHotEncoder(), list(columns)
    encode = compose.make_column_transformer(encoder, remainder=preprocessing.StandardScaler())
    return pipeline.make_pipeline(encode, linear_model.LogisticRegression())


@pytest.mark.parametrize(
    "pair", [("texture", "density"), ("sugar", "root"), ("color", "umbilicus")]
)
@pytest.mark.parametrize("kind", [AdaBoostClassifier, RandomForestClassifier])
def test_the_librarys_trees_are_drawn_exactly_at_each_size(kind, pair):
    data = MELONS.select(*pair)
    figure, rows = boundary_figure(kind(n_estimators=6, random_state=0), data), new_rows(data)
    for size in (1, 2, 6):
        model = kind(n_estimators=size, random_state=0).fit(data.X, y)
        scene = figure.draw(size=size)
        assert (painted(scene, rows) == model.predict(rows)).all()
        assert scene.readout["Wrong"] == f"{(model.predict(data.X) != y).sum()} of 17"
    assert len({row[:2] for row in figure.points().rows}) == 17
    assert (figure.points().table == data.X).all()


@pytest.mark.parametrize("model", [one_hot(0), NewtonBoostingClassifier(n_estimators=5)])
def test_other_models_on_lists_of_rows(model):
    data = MELONS.select("texture", "sugar")
    scene, rows = boundary_figure(model, data.X.tolist(), y).draw(), new_rows(data)
    said = model.fit(data.X, y).predict(rows)
    assert len(set(said)) == 2 and (painted(scene, rows) != said).sum() <= 1  # within a pixel


def test_a_pipeline_that_picks_columns_by_name_is_refitted_on_an_edit():
    frame = FRAME[["texture", "sugar"]]
    shown = boundary(one_hot("texture").fit(frame, y), frame[["sugar", "texture"]], y)
    rows = [list(row) for row in shown.figure.points().rows]
    for row in rows[:8]:
        row[1] = 2.3  # the ripe melons are dropped anywhere in the band of "blurry"
    shown.edits = {"rows": rows}
    edited = frame.assign(texture=["blurry"] * 8 + [*frame["texture"][8:]])
    assert shown.points.X[:, 1].tolist() == edited["texture"].tolist()
    scene = shown.figure.draw(shown.figure.points(rows=rows))
    expected = one_hot("texture").fit(edited, y).predict(frame)
    assert (painted(scene, frame.to_numpy()[:, ::-1]) == expected).all()
    assert (painted(shown.figure.draw(), frame.to_numpy()[:, ::-1]) != expected).any()
    assert "sugar 0.46, texture blurry, +1" in str(scene.data())


@pytest.mark.parametrize(
    "model",
    [
        DecisionTreeClassifier(),
        ensemble.HistGradientBoostingClassifier(max_iter=3, min_samples_leaf=1),
    ],
)
def test_pandas_categories_keep_their_order_and_their_type(model):
    grade = pd.Categorical([10, 30, 20] * 20, categories=[30, 20, 10])
    frame = pd.DataFrame(
        {"grade": grade, "side": pd.Categorical(["l", "r"] * 30)}, index=range(60, 0, -1)
    )
    scene = boundary_figure(model, frame, np.where(grade == 20, 1, -1)).draw()
    assert scene.panels[0].x.names == ("30", "20", "10")
    assert scene.panels[0].marks[0].classes.tolist() == [[0, 1, 0]] * 2


def test_empty_cells_are_counted_and_odd_categories_are_saved_as_typed(tmp_path):
    rows = [["$a_$", 1.0], ["<b>", 2.0], [None, 3.0], ["", 4.0], ["<b>", None], ["$a_$", 1.0]]
    shown = boundary(DecisionTreeClassifier(), rows, [0, 1, 0, 1, 1, 0])
    assert shown.figure.draw().note == "Rows with an empty cell are not drawn: 3."
    assert len({row[:2] for row in shown.figure.points().rows}) == 3
    assert "<!-- $a_$ -->" in shown.save(tmp_path / "a.svg").read_text("utf-8")
