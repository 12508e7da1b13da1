"""Saving a figure as a picture, and stepping it with a clicker."""

import base64
import io
import re
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from driving import Cells, Shown, served
from PIL import Image
from playwright.sync_api import expect

from ensemble_lib.display.pack import pack
from ensemble_lib.display.page import figure_html
from ensemble_lib.figures.kit import Axis, Figure, Line, Panel, Scene, TablePanel, Text
from ensemble_lib.figures.kit.live import library_figures
from ensemble_lib.figures.kit.palette import COLORS

SVG = "{http://www.w3.org/2000/svg}"
PLAIN_TAGS = {"svg", "desc", "defs", "g", "path", "rect", "text", "clipPath"}
DARK = """<html data-theme="dark" style="color-scheme: dark;
    --pst-color-background: #14181e; --pst-color-text-base: #ced6dd">"""
FONT = (Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSerif-Italic.ttf").read_bytes()


@pytest.fixture
def opened(page, tmp_path):
    """Opens a figure, alone in a file."""

    def open_figure(figure, head="", page=page, ahead=True):
        figure = library_figures()[figure] if isinstance(figure, str) else figure
        values = figure.values()
        body = figure_html(pack(figure, values, ahead), {"values": values}, figure.description)
        start = '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        file = tmp_path / "figure.html"
        file.write_text(f"<!doctype html>{head}{start}{body}", "utf-8")
        page.goto(file.as_uri())
        return Shown(page, figure.name)

    return open_figure


def saved(figure, kind="SVG"):
    figure.button("Save image").click()
    with figure.page.expect_download() as download:
        figure.button(kind).click()
    name = figure.root.get_attribute("data-figure")
    assert download.value.suggested_filename == f"{name}.{kind.lower()}"
    return download.value.path().read_bytes()


def lines(picture):
    return [text.text for text in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGBA"))


def worded(text, note="", header=("a", "b")):
    """A figure with the text wherever text can be."""
    axis = Axis(text, 0, 1)
    marks = [Line([0, 1], [0, 1], label=text), Text(0.5, 0.5, text, box=True)]
    table = TablePanel(text, header, [[text] * len(header)])
    scene = Scene([Panel(text, axis, axis, marks), table], {text: text}, note or text)
    return Figure(name="worded", caption="", description=text, controls=[], scene=lambda _: scene)


def one_of_each_kind(scenes):
    """The scenes that have a kind of panel or of mark which no earlier one has."""
    first = {}
    for name, scene in scenes.items():
        for panel in scene["panels"]:
            for kind in ["header" in panel, *(mark["kind"] for mark in panel["marks"])]:
                first.setdefault(kind, name)
    return {name: scenes[name] for name in first.values()}


def letters_of(nodes):
    """Words with formulas, less all that says how to set them."""
    return "".join(one if isinstance(one, str) else letters_of(one[1:]) for one in nodes)


@pytest.mark.parametrize("some", [one_of_each_kind, pytest.param(dict, marks=pytest.mark.thorough)])
def test_a_figure_is_saved_as_plain_svg_with_all_its_words(opened, some):
    scenes = {name: figure.draw().data() for name, figure in library_figures().items()}
    for name, scene in some(scenes).items():
        picture = saved(opened(figure := library_figures()[name], ahead=False))
        step = scene.get("step")
        said = (
            [step["working"], step["sentence"], *(one["words"] for one in step["lines"])]
            if step
            else [[scene["note"]]]
        )
        words = [*map(letters_of, said), *np.ravel(scene["readout"])]
        words += [control.label for control in figure.controls if not control.hidden]
        for panel in scene["panels"]:
            words += [panel["title"], *(mark["label"] for mark in panel["marks"])]
            words += [*panel.get("header", []), *np.ravel(panel.get("rows", []))]
        written = "".join("".join(lines(picture)).split())
        assert [one for one in words if "".join(one.split()) not in written] == [], name
        tags = {part.tag.removeprefix(SVG) for part in ElementTree.fromstring(picture).iter()}
        assert tags <= PLAIN_TAGS | {"filter", "feGaussianBlur"}, name
        assert not re.search(rb"var\(|color-mix|color\(|currentcolor|NaN| style=", picture), name
        assert "Full screen" not in lines(picture)


def test_a_dark_phone_saves_the_picture_that_a_light_desktop_does(opened, new_page):
    phone = new_page(360, 700, has_touch=True, is_mobile=True)
    dark = pixels(saved(opened("adaboost-rounds", DARK, phone), "PNG"))
    light = pixels(saved(opened("adaboost-rounds"), "PNG"))
    assert dark.shape == light.shape and dark.shape[1] == 2400
    assert np.mean(abs(dark.astype(int) - light) > 8) < 0.001
    assert (dark[..., 3] == 255).all()
    assert (dark[[0, -1]] == 255).all() and (dark[:, [0, -1]] == 255).all()
    for color in (COLORS["green"], COLORS["orange"], "#222832"):
        assert np.all(dark[..., :3] == list(bytes.fromhex(color[1:])), axis=2).sum() > 2000


def test_the_picture_has_the_state_on_show_even_in_full_screen(opened):
    figure = opened("adaboost-rounds")
    figure.control("size").fill("7")
    picture = saved(figure)
    assert lines(picture)[:2] == ["Round", "7"] and "0 of 17" in lines(picture)
    figure.button("Full screen").click()
    assert saved(figure) == picture


def test_a_users_text_stays_text_in_the_picture(opened):
    figure = opened(worded("<b>&amp; $x$ ]]>\x00\x0b\x1b\uffff😀"))
    written = lines(saved(figure))
    assert written.count("<b>&amp; $x$ ]]>" + "\ufffd" * 4 + "😀") >= 9
    assert pixels(saved(figure, "PNG")).shape[1] == 2400


def test_chinese_is_broken_into_lines_and_a_wide_table_is_whole(opened):
    note, header = "每一轮都提高被分错的样本的权重，" * 40, [f"column{n}" for n in range(14)]
    picture = saved(opened(worded("密度", note, header)))
    broken = [line for line in lines(picture) if len(line) > 2 and line in note]
    assert len(broken) > 1 and "".join(broken) == note
    assert not any(line.startswith("，") for line in broken)
    root = ElementTree.fromstring(picture)
    last = next(text for text in root.iter(f"{SVG}text") if text.text == header[-1])
    assert float(last.get("x")) + 30 < float(root.get("width"))


@pytest.mark.parametrize("from_a_server", [False, True])
def test_the_web_fonts_that_the_text_needs_go_into_the_picture(opened, tmp_path, from_a_server):
    encoded = base64.b64encode(FONT).decode()
    (tmp_path / "font.ttf").write_bytes(FONT)
    address = "font.ttf" if from_a_server else f"data:font/ttf;base64,{encoded}"
    faces = [("Web Font", "U+21??"), ("Web Font", "U+4E00-9FFF"), ("Unused", "U+21??")]
    rules = "".join(
        f'@font-face {{ font-family: "{family}"; src: url({address}); unicode-range: {codes} }}'
        for family, codes in faces
    )
    without = pixels(saved(opened(worded("⇶⇶⇶")), "PNG"))
    head = f'<style>{rules} body .ensemble-figure {{ font-family: "Web Font", system-ui }}</style>'
    figure = opened(worded("⇶⇶⇶"), head)
    with served(tmp_path) as server:
        if from_a_server:
            figure.page.goto(f"{server}/figure.html")
        style = ElementTree.fromstring(saved(figure)).find(f"{SVG}style").text
        assert style.count("@font-face") == 1 and encoded in style and "U+2100-21FF" in style
        label = np.s_[300:1000, :100]  # of the y axis, whose place does not depend on the font
        assert not np.array_equal(pixels(saved(figure, "PNG"))[label], without[label])


def test_the_formats_are_offered_only_when_asked_for(opened):
    figure = opened("adaboost-rounds")
    expect(figure.button("PNG")).to_be_hidden()
    for dismiss in (lambda: figure.page.keyboard.press("Escape"), figure.dot(1).click):
        figure.button("Save image").click()
        expect(figure.button("PNG")).to_be_visible()
        dismiss()
        expect(figure.button("PNG")).to_be_hidden()


def test_a_blocked_figure_cannot_be_saved(page, site):
    address = (site / "chapters" / "03-adaboost.html").as_uri()
    page.goto(f"{address}#figure=adaboost-rounds&size=999&v=1")
    figure = Shown(page, "adaboost-rounds")
    expect(figure.root).to_have_class(re.compile("ef-blocked"))
    figure.button("Save image").click()
    expect(figure.button("SVG")).to_be_disabled()
    figure.button("Show the figure as the book has it").click()
    assert "3 of 17" in lines(saved(figure))


def test_edited_points_are_saved_and_a_stale_picture_is_not(page, book):
    cells = Cells(page, f"{book}/03-adaboost.html")
    figure = Shown(page, "adaboost-rounds")
    figure.edit()
    figure.dot(7).click()
    figure.button("Remove").click()
    wrong = figure.readout()["Ensemble wrong"]
    assert wrong.endswith("of 16") and wrong in lines(saved(figure))

    code = """
from ensemble_lib import DecisionTreeClassifier
from ensemble_lib.display import boundary
boundary(DecisionTreeClassifier(), [[0, 0], [1, 1]], ["mine", "yours"], ["width", "depth"])"""
    cell = page.locator("[data-cell]:has(textarea:visible)").last
    own = Shown(cells.run(cell, code), "boundary")
    assert {"mine", "yours", "width", "depth"} <= set(lines(saved(own)))

    cell.get_by_role("textbox").fill("while True: pass")
    cells.button("Run", cell).click()
    figure.control("size").fill("5")
    figure.button("Save image").click()
    expect(figure.button("PNG")).to_be_disabled()


@pytest.mark.parametrize(
    ("name", "main"),
    [("label-noise", "size"), ("leaf-parabola", "penalty"), ("mixed-vote", "rule")],
)
def test_a_clicker_steps_a_full_screen_figure_once_wherever_the_focus_is(opened, name, main):
    figure = opened(name, '<body style="height: 500vh">')
    page, controls = figure.page, library_figures()[name].controls
    places = """root => Object.fromEntries([...root.querySelectorAll(".ef-controls [name]")]
        .map((input) => [input.name, input.selectedIndex ?? input.value - input.min]))"""
    figure.root.evaluate("root => { root.requestFullscreen = undefined }")  # as on an iPhone
    figure.button("Full screen").click()
    for _ in next(control.values for control in controls if control.name == main):
        page.keyboard.press("PageUp")
    start = figure.root.evaluate(places)
    assert start[main] == 0
    for focused in [None, *controls]:
        page.evaluate("document.activeElement.blur()")
        if focused:
            figure.control(focused.name).focus()
        page.keyboard.press("PageDown")
        assert figure.root.evaluate(places) == start | {main: 1}
        page.keyboard.press("PageUp")
        assert figure.root.evaluate(places) == start

    page.evaluate("addEventListener('keydown', (e) => (window.key = e), {capture: true})")
    page.keyboard.press("PageDown")
    assert page.evaluate("key.defaultPrevented && scrollY === 0")
    figure.button("Leave full screen").click()
    page.keyboard.press("PageDown")
    page.wait_for_function("scrollY > 0")
    assert figure.root.evaluate(places) == start | {main: 1}
