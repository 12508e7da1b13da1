"""Editing the data in the built book, where Python runs in the browser."""

import re

import numpy as np
import pytest
from driving import Shown
from playwright.sync_api import expect

from ensemble_lib.figures.kit.live import answer, library_figures
from ensemble_lib.figures.start import METHODS

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
WATCH_NOTES = """(root) => {
    const note = root.querySelector(".ef-note");
    window.notes = [];
    const changes = {childList: true, characterData: true, subtree: true};
    new MutationObserver(() => notes.push(note.textContent)).observe(note, changes);
}"""


def opening(page, book):
    page.goto(f"{book}/00-start.html")
    return Shown(page, "three-ensembles")


def copied_link(figure):
    figure.button("Copy link").click()
    expect(figure.root.get_by_role("status")).to_contain_text("copied")
    return figure.page.evaluate("navigator.clipboard.readText()")


def test_a_held_point_follows_at_once_and_its_picture_sharpens(tab, book):
    tab.goto(f"{book}/12-boosting-further.html")
    figure = Shown(tab, "label-noise")
    figure.edit()
    tab.mouse.move(*figure.pixel(*figure.rows()[1][:2]))
    tab.mouse.down()
    x, y = figure.pixel(0.5, 0.1)
    figure.root.evaluate(WATCH_NOTES)
    tab.mouse.move(x, y)
    box = figure.dot(1).evaluate("dot => dot.getBoundingClientRect().toJSON()")
    assert box["left"] < x < box["right"] and box["top"] < y < box["bottom"]
    figure.settle()  # with the button still down
    first, *_, final = tab.evaluate("notes")
    assert "While a point is moving" in first and "flipped labels" in final


def test_dragged_melons_give_the_numbers_of_native_python(new_page, book):
    page, asked = new_page(**CLIPBOARD), []
    page.context.on("request", lambda request: asked.append(request.url))
    figure = opening(page, book)
    figure.control("size").fill("30")
    assert not [url for url in asked if "_live" in url]
    figure.edit()

    figure.drag(15, 0.7, 0.42)
    figure.drag(1, 0.3, 0.08)
    figure.button("New seed").click()
    rows = figure.rows()
    assert rows[15] == (pytest.approx(0.7, abs=0.003), pytest.approx(0.42, abs=0.003), "unripe")
    X, y = np.array([row[:2] for row in rows.values()]), [row[2] == "ripe" for row in rows.values()]
    link = copied_link(figure)
    seed = int(re.search(r"seed=(\d+)", link)[1])
    places = np.mgrid[0.19013:0.83:0.031, 0.01013:0.51:0.023].reshape(2, -1).T
    for method, kind in METHODS.items():
        figure.control("method").select_option(method)
        for size in (3, 50):
            figure.control("size").fill(str(size))
            model = kind(n_estimators=size, random_state=seed).fit(X, y)
            assert figure.readout()["Wrong"] == f"{np.sum(model.predict(X) != y)} of 17"
            assert np.array_equal(figure.classes_at(places), model.predict(places))

    other = new_page()
    other.goto(link)
    restored = Shown(other, "three-ensembles")
    expect(restored.control("size")).to_have_value("30", timeout=120_000)
    assert restored.rows() == rows


def test_every_figure_gives_the_same_scene_in_the_browser(tab, book):
    """Python in the browser has 32-bit indices and another numpy."""
    opening(tab, book).edit()
    ask = "([name, state]) => ensemblePython.ask('library_scene', {name, state})"
    for figure in [figure for figure in library_figures().values() if figure.data]:
        for points, end in [(figure.data[0], 0), (figure.data[-1], -1)]:
            values = {c.name: c.default if c.free else c.values[end] for c in figure.controls}
            states = [values, *({**values, **preset.values} for preset in figure.presets)]
            for chosen in states if end else states[:1]:
                state = {"values": chosen, "data": points.name, "seed": 3}
                there = tab.evaluate(ask, [figure.name, state])
                here = answer(figure, state)
                assert (there["readout"], there["note"]) == (here["readout"], here["note"]), state


def test_every_gesture_and_every_awkward_state(tab, book):
    tab.goto(f"{book}/03-adaboost.html")
    figure = Shown(tab, "adaboost-rounds")
    figure.edit()
    start, note = figure.rows(), figure.root.locator(".ef-note")

    tab.mouse.click(*figure.pixel(0.5, 0.46))
    assert figure.rows()[18][2] == "unripe"
    figure.button("Flip label").click()
    assert figure.rows()[18][2] == "ripe"
    figure.button("Remove").click()
    assert figure.rows() == start
    figure.button("Undo").click()
    assert 18 in figure.rows()
    figure.button("Reset").click()
    assert figure.rows() == start

    figure.dot(1).focus()
    for key in ["Shift+ArrowLeft", "ArrowUp", "f"]:
        tab.keyboard.press(key)
        figure.settle()
    assert figure.rows()[1] == (0.631, 0.465, "unripe")
    notes = []
    for _ in start:
        tab.keyboard.press("Delete")
        figure.settle()
        notes.append(note.inner_text())
    assert "Only one class" in notes[-2] and "no melons left" in notes[-1]

    figure.button("Add a point").click()
    figure.control("class").select_option("1")
    figure.button("Add a point").click()
    first, second = figure.rows().values()
    assert first[:2] != second[:2]
    figure.drag(19, *first[:2])
    expect(note).to_contain_text("No learner beats chance")
    tab.keyboard.press("ArrowRight")
    expect(note).to_contain_text("perfect learner")

    figure.control("data").select_option("three classes")
    figure.button("Play").click()
    expect(figure.root).to_contain_text("The ensemble after round 3")
    assert {name for _, _, name in figure.rows().values()} == {"A", "B", "C"}

    Shown(tab, "adaboost-sizes").edit()
    assert len(tab.workers) == 1


def test_touch_the_cap_and_only_the_newest_position(new_page, book):
    page = new_page(400, 800, has_touch=True, is_mobile=True)
    rows = "*".join(f"{0.2 + n / 1000:.3f}_0.05_{n % 2}_{n}" for n in range(1, 120))
    page.goto(f"{book}/00-start.html#figure=three-ensembles&rows={rows}*0.6_0.3_1_120&v=1")
    figure = Shown(page, "three-ensembles")
    expect(figure.dot(120)).to_be_attached(timeout=120_000)
    figure.button("Add a point").tap()
    expect(figure.root.get_by_role("status")).to_contain_text("at most 120 points")

    fingers = page.context.new_cdp_session(page)
    path = [figure.pixel(0.6, 0.3), figure.pixel(0.65, 0.35), figure.pixel(0.7, 0.4)]
    for kind, (x, y) in zip(["touchStart", "touchMove", "touchMove"], path, strict=True):
        fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    fingers.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert figure.rows()[120][:2] == pytest.approx((0.7, 0.4), abs=0.004)
    expect(figure.root.get_by_role("status")).to_be_empty()

    thirty_moves = """dot => {
        const { ask } = ensemblePython;
        window.asked = 0;
        ensemblePython.ask = (...request) => (window.asked++, ask(...request));
        for (let i = 0; i < 30; i++)
            dot.dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowDown", bubbles: true}));
    }"""
    figure.dot(120).evaluate(thirty_moves)
    assert figure.rows()[120][1] == pytest.approx(0.25, abs=0.004)
    assert page.evaluate("window.asked") == 2


def test_a_link_of_the_first_format_still_opens(tab, book):
    rows = "0.3_0.1_0_1*0.7_0.4_1_2*0.5_0.3_1_9"
    state = f"size=4&method=Random+forest&data=moons&seed=12&rows={rows}&v=1"
    tab.goto(f"{book}/00-start.html#figure=three-ensembles&{state}")
    figure = Shown(tab, "three-ensembles")
    expect(figure.root).to_contain_text("Random forest with 4 trees", timeout=120_000)
    assert figure.rows() == {1: (0.3, 0.1, "−1"), 2: (0.7, 0.4, "+1"), 9: (0.5, 0.3, "+1")}


def test_a_damaged_link_covers_the_figure_with_a_notice(page, book):
    figure = opening(page, book)
    status, address = (
        figure.root.get_by_role("status"),
        f"{book}/00-start.html#figure=three-ensembles",
    )
    damaged = ["size=7", "size=7&v=2", "size=99&v=1", "colour=red&v=1", "data=__proto__&v=1"]
    damaged += [f"rows={rows}&v=1" for rows in ["0.3_0.1", "9_9_0_1", "0.3_0.1_7_1", "alert(1)"]]
    for fields in damaged:
        page.goto(f"{address}&size=7&v=1。")
        expect(figure.control("size")).to_have_value("7")
        expect(status).to_be_empty()
        page.goto(f"{address}&{fields}")
        expect(status).to_contain_text("damaged")
        expect(status).to_be_in_viewport()
        expect(figure.root.locator(".ef-readout b").first).to_be_hidden()
    figure.button("Show the figure as the book has it").click()
    expect(figure.root.locator(".ef-readout b").first).to_have_text("1", use_inner_text=True)


def test_without_python_the_button_says_why_and_the_slider_works(page, book):
    page.route("**/_live/*", lambda route: route.abort())
    figure = opening(page, book)
    figure.button("Edit the data").click()
    expect(figure.root.get_by_role("status")).to_contain_text("did not arrive")
    figure.control("size").fill("7")
    assert figure.readout()["Wrong"] == "0 of 17"


def test_the_members_of_the_ambiguity_figure_can_be_dragged(tab, book):
    tab.goto(f"{book}/10-error-ambiguity.html")
    figure = Shown(tab, "error-ambiguity")
    figure.edit()
    expect(figure.button("Remove")).to_be_hidden()
    before = figure.readout()
    figure.dot(1).hover()
    tab.mouse.down()
    tab.mouse.move(*figure.pixel(9.5, 0.8), steps=4)
    tab.mouse.up()
    H, members, ambiguity, ensemble = map(float, figure.readout().values())
    assert float(before["H"]) + 2 < H
    assert ensemble == pytest.approx(members - ambiguity, abs=0.002)


def test_the_playground_is_free_once_it_is_live(tab, book):
    tab.goto(f"{book}/playground.html")
    figure = Shown(tab, "playground")
    expect(figure.control("left")).to_be_disabled()
    figure.edit()
    figure.control("left").select_option("bagging")
    figure.control("left_learner").select_option("bayes")
    native = library_figures()["playground"].draw(left="bagging", left_learner="bayes")
    assert figure.readout() == native.readout


def test_a_swipe_scrolls_and_only_a_tap_adds_a_point(new_page, book):
    page = new_page(400, 800, has_touch=True, is_mobile=True)
    figure = opening(page, book)
    figure.edit()
    x, y = figure.pixel(0.5, 0.47)
    before, fingers = page.evaluate("scrollY"), page.context.new_cdp_session(page)
    for kind, down in [("touchStart", 0), ("touchMove", 30), ("touchMove", 90)]:
        touch = {"type": kind, "touchPoints": [{"x": x, "y": y + down}]}
        fingers.send("Input.dispatchTouchEvent", touch)
    page.wait_for_function("before => scrollY < before", arg=before)
    fingers.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    assert len(figure.rows()) == 17
    page.touchscreen.tap(*figure.pixel(0.5, 0.47))
    assert len(figure.rows()) == 18
    assert figure.button("Members: step back").bounding_box()["width"] >= 44


def test_undo_takes_back_a_preset_and_keeps_the_focus(tab, book):
    tab.goto(f"{book}/playground.html")
    figure = Shown(tab, "playground")
    figure.root.evaluate("root => root.querySelector('.ef-presets button').focus()")
    tab.keyboard.press("Shift")
    figure.button("Edit the data").press("Enter")
    expect(figure.dot(1)).to_be_focused(timeout=120_000)
    start = figure.rows()
    tab.keyboard.press("ArrowUp")
    edited = figure.rows()
    figure.button("Three classes").click()
    assert figure.rows() != edited != start
    tab.keyboard.press("Control+z")  # with the focus on the preset
    assert figure.rows() == edited and figure.control("left").input_value() == "adaboost"
    figure.dot(1).focus()
    figure.button("Add a point").click()
    figure.settle()
    tab.keyboard.press("Control+z")
    assert figure.rows() == edited
    expect(figure.root.locator("[data-point]:focus")).to_have_count(1)


def test_a_link_that_cannot_get_python_says_so_and_can_be_tried_again(page, book):
    page.context.route("**/_live/**", lambda route: route.abort())
    state = "#figure=three-ensembles&size=3&seed=5&v=1"
    page.goto(f"{book}/00-start.html{state}")
    figure = Shown(page, "three-ensembles")
    expect(figure.root).to_have_attribute("data-live", "off")
    expect(figure.root.get_by_role("status")).to_be_in_viewport()
    expect(figure.root).to_have_class(re.compile("ef-blocked"))
    page.context.unroute("**/_live/**")
    link = page.locator("a.eb-state").first
    link.evaluate("(link, state) => link.setAttribute('href', state)", state)
    link.click()
    expect(figure.control("size")).to_have_value("3", timeout=120_000)
    expect(figure.root).not_to_have_class(re.compile("ef-blocked"))
