"""A figure passes into its next picture. The page's clock is held, so any frame can be seen."""

import io
import re

import numpy as np
import pytest
from driving import Shown
from PIL import Image, ImageColor, ImageFilter

from ensemble_lib.book.slides.layout import Measurer
from ensemble_lib.display.pack import pack
from ensemble_lib.display.page import figure_html
from ensemble_lib.figures.kit import (
    Axis,
    Bars,
    Figure,
    Line,
    Panel,
    Points,
    Preset,
    Regions,
    Rule,
    Scene,
    Slider,
    Text,
)
from ensemble_lib.figures.kit.palette import COLORS

TEN = Axis("", 0, 10)
HALFWAY, NEARLY, OVER = 144, 400, 464  # milliseconds after a step
SCALED = "<style>body { width: 560px; transform: scale(1.25); transform-origin: 0 0 }</style>"
DARK = '<html data-theme="dark" style="color-scheme: dark">'


def marks_that_move(_, k):
    """Each colour is one thing. The blue point changes its place in its mark, but not its id."""
    k, order = min(k, 2), slice(None, None, -1 if k % 2 else 1)
    x, sizes = [1 + 4 * k, -5][order], [2 + 16 * k, 1][order]
    marks = [
        Bars([1], [1 + 2 * k], color="gold", opacity=1),
        Line([4, 5, 7, 9][: k + 2], [1, 2, 2, 2][: k + 2], color="purple", width=4),
        Rule(y=4 + k, color="teal", width=4, dash=False),
        Points(x, [8, 8], color="blue", size=sizes, ids=[7, 8][order], text=["HH"] * 2),
        Points([1 + 4 * k], [8], color="red", shape="ring", size=30),
        *[Points([9], [0.8], color="pink", size=9)] * (k == 0),
    ]
    return Scene([Panel("", TEN, TEN, marks)], {"k": k})


def things_that_differ(_, k):
    """A cut turns to the other attribute. Then the axis changes under a point."""
    marks = [
        Rule(**{"y" if k else "x": 5}, color="teal", width=4, dash=False),
        Points([2], [2], color="blue", size=9),
    ]
    return Scene([Panel("", Axis("", 0, 2.5) if k == 2 else TEN, TEN, marks)])


def regions(_, k):
    """The cut moves. Then a corner changes its class."""
    if k < 2:
        cells = Regions([0, 3 + 4 * k, 10], [0, 10], [[0, 1]])
    else:
        cells = Regions([0, 2, 7, 10], [0, 3, 10], [[1, 0, 1], [0, 0, 1]])
    return Scene([Panel("", TEN, TEN, [cells])])


def every_kind(_, k):
    rng, edges = np.random.default_rng(k), np.linspace(0, 10, 61)
    wave = edges[1:, None] > 5 + 2 * np.sin(edges[1:] + k)
    x, y = rng.uniform(1, 9, (2, 6))
    ids = range(1, 7)
    first = [
        Regions(edges, edges, wave.astype(int), smooth=True),
        Points(x, y, shape="cross", size=3, hollow=x > 5, ids=ids, text=[*map(str, ids)]),
        Points(x[:2], y[:2], shape="ring", size=3),
        Text(5, 5 + k, f"two\nlines {k}", color="blue", box=True),
    ]
    second = [
        Regions([0, 3 + k, 10], [0, 4, 10], [[0, 1], [1, k % 2]], [[0, 1], [0.5, 0.5]]),
        Bars([2, 4], [3 + k, 12], color="gold"),
        Line(edges, 5 + np.cos(edges + k), color="purple", dash=True),
        Points(*rng.normal(7, 0.5, (2, 250)), color="blue", opacity=0.4),
    ]
    return Scene([Panel("", TEN, TEN, first), Panel("", TEN, TEN, second)])


class Held(Shown):
    """A figure with a slider `k`, alone in a file, on a clock that only the test moves."""

    def __init__(self, page, folder, scene, stops=3, head=""):
        slider, preset = Slider("k", "k", range(stops), play=True), Preset("Last", {"k": 2})
        about = {"name": "held", "caption": "", "description": ""}
        figure = Figure(**about, controls=[slider], presets=[preset], scene=scene)
        body = figure_html(pack(figure, {"k": 0}), {"values": {"k": 0}}, "")
        phrase = '<a href="#figure=held&k=1&v=1">phrase</a>'
        (file := folder / "held.html").write_text(
            f'<!doctype html>{head}<meta charset="utf-8">{body}{phrase}', "utf-8"
        )
        page.clock.install(time=0)
        page.goto(file.as_uri())
        super().__init__(page, "held")
        page.clock.pause_at(1000)

    def step(self, then):
        self.button("k: step forward").dispatch_event("click")
        self.page.clock.run_for(then)

    def is_moving(self):
        self.page.clock.run_for(32)
        return self.root.locator("canvas").count() > 0

    def picture(self, part="[data-limits]"):
        box = self.root.locator(part).first.bounding_box()
        return np.asarray(
            Image.open(io.BytesIO(self.page.screenshot(clip=box))).convert("RGB"), int
        )

    def markup(self):
        return re.sub(r"ef-blur-\w+", "", self.root.locator(".ef-panels").inner_html())


def extent(picture, color):
    """The left, right, bottom and top of what has this colour, on axes from 0 to 10."""
    rows, columns = np.nonzero(abs(picture - ImageColor.getrgb(color)).sum(axis=2) < 60)
    x, y = 10 * columns / picture.shape[1], 10 - 10 * rows / picture.shape[0]
    return np.array([x.min(), x.max(), y.min(), y.max()])


def at(picture, x, y):
    return picture[int(picture.shape[0] * (1 - y / 10)), int(picture.shape[1] * x / 10)]


def blurred(picture):
    """Edges that are half a pixel apart no longer differ, but a wrong colour or width does."""
    image = Image.fromarray(picture.astype(np.uint8))
    return np.asarray(image.filter(ImageFilter.GaussianBlur(4)), int)


def middle(picture, color):
    return extent(picture, COLORS[color])[:2].mean()


@pytest.fixture
def held(new_page, tmp_path):
    return lambda scene, **more: Held(new_page(720, 760), tmp_path, scene, **more)


def test_each_mark_is_as_far_on_its_way_as_the_others(held):
    figure = held(marks_that_move, head=SCALED)  # as on a projected slide
    start = figure.picture()
    figure.step(HALFWAY)
    now = figure.picture()
    assert figure.readout() == {"k": "1"}
    assert figure.root.locator("[data-point]").count() == 1
    figure.page.clock.run_for(OVER)
    end = figure.picture()

    done = (middle(now, "blue") - 1) / 4
    assert 0.3 < done < 0.7
    for color in ["blue", "red", "gold", "purple", "teal", "black"]:  # the tag is black
        first, between, last = (extent(one, COLORS.get(color, color)) for one in (start, now, end))
        assert abs(last - first).max() > 0.9
        assert between == pytest.approx(first + done * (last - first), abs=0.08), color
    pink = [at(one, 9, 0.8)[1] for one in (start, now, end)]
    assert pink[0] + 20 < pink[1] < pink[2] - 20


def test_a_step_during_a_motion_goes_on_from_the_screen(new_page, tmp_path):
    figure = Held(new_page(400, 600, device_scale_factor=2), tmp_path, marks_that_move)
    figure.step(HALFWAY)
    reached = middle(figure.picture(), "blue")
    figure.step(16)
    assert reached < middle(figure.picture(), "blue") < 4.7  # short of 5, where the step was to end


def test_what_is_not_the_same_thing_fades_in_its_place(held):
    figure = held(things_that_differ)
    figure.step(HALFWAY)
    inked = figure.picture()[..., 0] < 150
    height, width = inked.shape
    assert inked[height // 2, width // 8] and inked[height // 8, width // 2]
    assert not inked[5 : height // 2 - 5, 5 : width // 2 - 5].any()
    figure.page.clock.run_for(OVER)
    figure.step(HALFWAY)
    now = figure.picture()
    assert [at(now, x, 2.1)[0] < 200 for x in (2, 4, 5, 6, 8)] == [True, False, False, False, True]


def test_a_cut_slides_and_a_region_that_changes_stands_out(held):
    figure = held(regions)
    figure.step(HALFWAY)
    left, right, *_ = extent(figure.picture(), "black")
    assert 4 < left <= right < min(left + 0.1, 6)
    figure.page.clock.run_for(OVER)
    start = figure.picture()
    figure.step(HALFWAY + 64)
    now = figure.picture()
    figure.page.clock.run_for(OVER)
    assert at(now, 1, 1)[0] < min(at(start, 1, 1)[0], at(figure.picture(), 1, 1)[0]) - 40
    for place in [(1, 6), (5, 1), (9, 5)]:
        assert at(now, *place) == pytest.approx(at(start, *place), abs=5)


def test_a_motion_ends_in_the_still(new_page, tmp_path):
    page = new_page(640, 700)
    figure = Held(page, tmp_path, every_kind, head=DARK)
    figure.step(NEARLY)
    assert figure.is_moving()
    last_frame = figure.picture(".ef-panels")
    page.clock.run_for(OVER)
    still = figure.picture(".ef-panels")
    assert abs(blurred(last_frame) - blurred(still)).max() <= 12

    after = figure.markup()
    for k in "01":
        figure.control("k").fill(k)
    assert after == figure.markup()


def test_steps_move_and_a_drag_or_a_resize_does_not(held):
    figure = held(marks_that_move)
    page, slider = figure.page, figure.control("k")
    box = slider.bounding_box()

    def drag():
        page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert not figure.is_moving()
        page.mouse.up()

    for act, moves, k in [
        (lambda: slider.press("ArrowRight"), True, "1"),
        (drag, False, "1"),
        (lambda: slider.press("PageUp"), True, "1"),
        (lambda: figure.button("Last").dispatch_event("click"), True, "2"),
        (lambda: page.get_by_text("phrase").dispatch_event("click"), True, "1"),
        (lambda: page.set_viewport_size({"width": 500, "height": 700}), False, "0"),
    ]:
        slider.fill("0")  # as a drag does, this ends the last motion
        assert not figure.is_moving()
        act()
        assert (figure.is_moving(), slider.input_value()) == (moves, k)


def test_each_motion_of_play_ends_before_the_next_step(held):
    figure = held(lambda _, k: marks_that_move(_, k % 2), stops=101)  # a step every 150 ms
    figure.button("Play").dispatch_event("click")
    figure.page.clock.run_for(150)
    assert figure.is_moving()
    figure.page.clock.run_for(149 - 32)
    assert (figure.root.locator("canvas").count(), figure.readout()) == (0, {"k": "1"})


def test_paper_and_a_saved_image_are_never_halfway(held):
    figure = held(marks_that_move)

    def saved():
        with figure.page.expect_download() as download:
            figure.root.get_by_text("SVG", exact=True).dispatch_event("click")
        return download.value.path().read_bytes()

    figure.step(HALFWAY)
    halfway = saved()
    figure.page.emulate_media(media="print")
    assert middle(figure.picture(), "blue") == pytest.approx(5, abs=0.05)
    figure.page.emulate_media(media="screen")
    figure.page.clock.run_for(OVER)
    assert halfway == saved()


def test_powerpoint_like_a_reader_who_asks_for_less_motion_gets_stills(browser, tmp_path):
    with Measurer(browser)._page as page:
        figure = Held(page, tmp_path, marks_that_move)
        figure.step(0)
        assert (figure.is_moving(), figure.readout()) == (False, {"k": "1"})
