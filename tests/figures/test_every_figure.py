"""What every figure of the library must do. A new figure is tested here without being listed."""

import json
from dataclasses import replace

import pytest

from ensemble_lib.book.site.stored_figures import StoredFigures
from ensemble_lib.display.page import figure_html
from ensemble_lib.figures.kit import Figure
from ensemble_lib.figures.kit.live import answer, library_figures

FIGURES = library_figures()


def every(has):
    """Runs a test on each figure of which `has` is true."""
    chosen = {name: figure for name, figure in FIGURES.items() if has(figure)}
    return pytest.mark.parametrize("figure", chosen.values(), ids=chosen)


every_figure = every(lambda figure: True)
every_editable = every(lambda figure: figure.data and not figure.data[0].fixed)


def words(scene):
    return " ".join([scene["note"], *(value for _, value in scene["readout"])]).split()


@every_figure
def test_both_ends_of_every_control_give_different_scenes(figure):
    for control in [control for control in figure.controls if not control.hidden]:
        ends = [control.values[0], control.values[-1]]
        bases = [{}, *(preset.values for preset in figure.presets)]
        bases.append({other.name: other.values[-1] for other in figure.controls})
        pairs = (
            [answer(figure, {"values": {**base, control.name: end}}) for end in ends]
            for base in bases
        )
        assert any(first != last for first, last in pairs), f"{control.name} changes nothing"


@every(lambda figure: any(control.play for control in figure.controls))
def test_axes_hold_still_while_a_slider_plays(figure):
    def axes(**values):
        return [(p.get("x"), p.get("y")) for p in figure.draw(**values).data()["panels"]]

    for control in [control for control in figure.controls if control.play]:
        for value in (control.values[0], control.values[-1]):
            assert axes(**{control.name: value}) == axes()


def test_each_is_in_a_page_and_with_all_its_states_is_small_enough(built):
    """Being in a page, it is also held to its three outputs by `tests/notebooks.py`."""
    packed = StoredFigures(built.pages).packed
    for name, figure in FIGURES.items():
        html = figure_html(packed[name], {"values": figure.values()}, figure.description)
        assert len(html.encode()) <= 300_000, name


@every_figure
def test_it_can_be_read_without_seeing_it(figure):
    scene = figure.draw().data()
    assert figure.caption and len(figure.description) > 40
    assert scene["readout"] and "nan" not in words(scene)


def test_a_boundary_over_points_can_be_edited():
    editable = {
        (name, place): bool(figure.data and panel["editable"])
        for name, figure in FIGURES.items()
        for place, panel in enumerate(figure.draw().data()["panels"])
        if {"regions", "points"} <= {mark["kind"] for mark in panel["marks"]}
    }
    # A point on a slice has six more attributes, which no drag could set.
    assert {name for (name, _), can in editable.items() if not can} == {"all-attributes"}


@every_editable
def test_every_point_set_gives_a_scene(figure):
    last = {control.name: control.values[-1] for control in figure.controls if control.play}
    for points in figure.data:
        scene = answer(figure, {"values": last, "data": points.name, "seed": 5})
        drawn = {i for p in scene["panels"] for m in p["marks"] for i in m.get("ids", ())}
        assert drawn == set(points.ids)
        assert "nan" not in words(scene)


HARD_POINTS = {
    "none": [],
    "one": [(0.3, 0.3, 0)],
    "one class": [(0.3, 0.3, 1), (0.6, 0.1, 1)],
    "one spot": [(0.5, 0.2, 0), (0.5, 0.2, 1)],
    "separable": [(0.3, 0.3, 0), (0.6, 0.3, 1)],
    "xor": [(0.3, 0.1, 0), (0.7, 0.4, 0), (0.3, 0.4, 1), (0.7, 0.1, 1)],
    "one odd": [(0.2 + i / 20, 0.05 * i, int(i == 4)) for i in range(9)],
}


@every_editable
@pytest.mark.parametrize("case", HARD_POINTS)
def test_any_points_give_a_scene_that_keeps_them(figure, case):
    n_classes = len(figure.data[0].classes)  # just one, where a number is predicted
    rows = [(x, y, c % n_classes, j) for j, (x, y, c) in enumerate(HARD_POINTS[case], start=1)]
    for end in (0, -1):
        values = {control.name: control.values[end] for control in figure.controls}
        scene = answer(figure, {"values": values, "rows": rows})
        json.dumps(scene, allow_nan=False)
        drawn = {i for p in scene["panels"] for m in p["marks"] for i in m.get("ids", ())}
        assert drawn == {row[3] for row in rows}
        assert not {"nan", "nan%", "inf"} & set(words(scene))
        if len({row[2] for row in rows}) < min(2, n_classes):
            assert "left" in scene["note"]


@every(lambda figure: "size" in figure.values() and figure.prepare is not Figure.prepare)
def test_the_size_slider_never_refits(figure):
    counted = replace(figure)  # a copy, with an empty cache
    for size in next(control for control in figure.controls if control.name == "size").values[:3]:
        counted.draw(size=size)
    assert counted._prepared.cache_info().misses == 1
