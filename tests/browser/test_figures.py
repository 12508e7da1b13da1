"""Figures in the built book, with no kernel and no Python."""

import re

import numpy as np
import pytest
from driving import Cells, Shown
from playwright.sync_api import expect

from ensemble_lib import DecisionTreeClassifier
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.display import boundary
from ensemble_lib.figures.start import METHODS

X, y = load_watermelon().X, load_watermelon().y


@pytest.fixture
def rounds(page, book):
    page.goto(f"{book}/03-adaboost.html")
    return Shown(page, "adaboost-rounds")


def test_the_keyboard_takes_adaboost_from_three_wrong_to_none(rounds):
    counts = []
    for _ in range(7):
        counts.append(rounds.readout()["Ensemble wrong"].split()[0])
        rounds.control("size").press("ArrowRight")
    assert "".join(counts) == "3311110"


@pytest.mark.parametrize("method", METHODS)
def test_what_is_drawn_is_what_the_model_predicts(page, site, method):
    page.goto((site / "chapters" / "00-start.html").as_uri())
    figure = Shown(page, "three-ensembles")
    figure.control("method").select_option(method)
    places = np.random.default_rng(0).uniform([0.19, 0.01], [0.83, 0.51], (400, 2))
    for size in (1, 2, 7, 50):
        figure.control("size").fill(str(size))
        model = METHODS[method](n_estimators=size, random_state=0).fit(X, y)
        cuts = np.concatenate([member.tree_.threshold for member in model.estimators_])
        clear = places[
            (abs(places[..., None] - cuts) > 1e-4).all(axis=(1, 2))
        ]  # of a tenth of a pixel
        assert np.array_equal(model.classes_[figure.classes_at(clear)], model.predict(clear))
        assert figure.readout()["Wrong"] == f"{np.sum(model.predict(X) != y)} of 17"


@pytest.mark.parametrize(("motion", "reached"), [("no-preference", "11"), ("reduce", "3")])
def test_step_play_and_pause(new_page, book, motion, reached):
    page = new_page(reduced_motion=motion)
    page.clock.install(time=0)
    page.goto(f"{book}/00-start.html")
    figure = Shown(page, "three-ensembles")
    page.clock.pause_at(1000)
    figure.button("Members: step forward").click()
    expect(figure.control("size")).to_have_value("2")
    figure.button("Members: step back").click()
    figure.button("Play").press("Enter")
    page.clock.run_for(3100)
    figure.button("Pause").press("Enter")
    page.clock.run_for(3100)
    assert figure.readout()["Members"] == reached


def test_play_ends_when_anything_else_sets_the_figure(page, book):
    page.clock.install(time=0)
    page.goto(address := f"{book}/03-adaboost.html")
    figure = Shown(page, "adaboost-rounds")
    page.clock.pause_at(1000)
    for change, size in [
        (lambda: page.get_by_role("link", name="In round 2").dispatch_event("click"), "2"),
        (lambda: figure.control("criterion").select_option("entropy"), "2"),
        (lambda: page.goto(f"{address}#figure=adaboost-rounds&size=5&v=1"), "5"),
    ]:
        figure.button("Play").press("Enter")
        change()
        expect(figure.button("Play")).to_be_attached()
        page.clock.run_for(2000)
        assert figure.control("size").input_value() == size


def test_hovering_a_melon_gives_its_values(rounds):
    rounds.dot(7).hover()
    expect(rounds.root.get_by_role("tooltip")).to_have_text(
        "Melon 7: density 0.481, sugar 0.149, ripe"
    )


def test_two_figures_share_no_state(rounds):
    sizes = Shown(rounds.page, "adaboost-sizes")
    before = sizes.readout()
    rounds.control("criterion").select_option("entropy")
    assert rounds.readout()["Ensemble wrong"] == "4 of 17"
    assert sizes.readout() == before


def test_a_users_text_stays_text(page, tmp_path):
    names, labels = ["</script><b>x</b>", "$a_$ 密度"], ["<img src=x onerror=throw(1)>", "\\(b\\)"]
    widget = boundary(DecisionTreeClassifier(), X, np.take(labels, y > 0), names)
    file = tmp_path / "figure.html"
    file.write_text('<meta charset="utf-8">' + widget._repr_mimebundle_()[0]["text/html"], "utf-8")
    page.goto(file.as_uri())
    figure = Shown(page, "boundary")
    for text in [*names, *labels]:
        expect(figure.root.get_by_text(text, exact=True).first).to_be_visible()


def test_full_screen_has_projector_type_and_fits(new_page, book):
    page = new_page(1920, 1080)
    page.goto(f"{book}/03-adaboost.html")
    figure = Shown(page, "adaboost-rounds")
    figure.button("Full screen").click()
    expect(figure.root).to_have_class(re.compile("ef-full"))
    size = "e => parseFloat(getComputedStyle(e).fontSize)"
    assert figure.root.locator(".ef-tick").first.evaluate(size) >= 22
    assert figure.root.evaluate(
        "e => e.scrollHeight <= e.clientHeight && e.clientWidth == innerWidth"
    )
    figure.button("Leave full screen").click()
    expect(figure.root).not_to_have_class(re.compile("ef-full"))


def test_print_keeps_the_figure_and_drops_its_buttons(rounds):
    rounds.page.emulate_media(media="print")
    expect(rounds.dot(1)).to_be_visible()
    expect(rounds.root.locator("button:visible")).to_have_count(0)


def test_the_menu_works_on_a_phone(new_page, book):
    page = new_page(400, 800, has_touch=True, is_mobile=True)
    page.goto(f"{book}/00-start.html")
    page.locator("button.primary-toggle:visible").tap()
    page.get_by_role("link", name="3. AdaBoost, round by round").first.tap()
    expect(page).to_have_url(f"{book}/03-adaboost.html")


def test_a_phrase_brings_its_figure_and_works_a_second_time(rounds):
    page, link = rounds.page, rounds.page.get_by_role("link", name="at round 8")
    link.evaluate("link => link.scrollIntoView({block: 'start', behavior: 'instant'})")
    page.mouse.wheel(0, -150)
    for _ in range(2):
        link.click()
        assert rounds.readout()["Ensemble wrong"] == "1 of 17"
        assert rounds.control("criterion").input_value() == "gini"
        expect(rounds.root).to_have_class(re.compile("ef-beside"))
        rounds.control("size").fill("1")
    page.get_by_role("heading", name="When boosting stops").scroll_into_view_if_needed()
    expect(rounds.root).not_to_have_class(re.compile("ef-lifted"))


@pytest.mark.parametrize("size", [(1280, 720), (400, 700)])
def test_a_figure_beside_or_below_the_text_shows_its_whole_message(new_page, book, size):
    page = new_page(*size)
    page.route("**/_live/*", lambda route: route.abort())
    page.goto(f"{book}/03-adaboost.html")
    figure = Shown(page, "adaboost-rounds")
    page.get_by_role("link", name="at round 8").click()
    expect(figure.root).to_have_class(re.compile("ef-lifted"))
    for name, words in [("Copy link", "link|address"), ("Edit the data", "did not arrive")]:
        figure.button(name).click()
        expect(status := figure.root.get_by_role("status")).to_contain_text(re.compile(words))
        expect(status).to_be_in_viewport(ratio=0.99)


def test_a_phone_leaves_full_screen_where_it_was_and_closes_its_drawer(new_page, book):
    page = new_page(400, 800, has_touch=True, is_mobile=True)
    page.goto(f"{book}/03-adaboost.html")
    figure = Shown(page, "adaboost-rounds")
    box = figure.root.bounding_box()
    page.set_viewport_size({"width": 400, "height": 640})  # as when an address bar comes
    figure.control("size").fill("3")
    assert figure.root.bounding_box()["height"] == box["height"]
    page.set_viewport_size({"width": 400, "height": 800})

    figure.dot(7).tap()
    expect(figure.root.get_by_role("tooltip")).to_be_visible()
    figure.control("size").fill("2")
    expect(figure.root.get_by_role("tooltip")).to_be_hidden()

    figure.button("Full screen").evaluate(
        "b => b.scrollIntoView({block: 'center', behavior: 'instant'})"
    )
    before = page.evaluate("scrollY")
    figure.button("Full screen").tap()
    expect(way_out := figure.button("Put the figure back in the page")).to_be_in_viewport()
    way_out.tap()
    page.wait_for_function(
        "y => !document.fullscreenElement && Math.abs(scrollY - y) < 2", arg=before
    )

    page.locator("button.secondary-toggle").tap()
    page.locator("dialog[open]").get_by_role("link", name="Summary").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)


@pytest.mark.parametrize(
    ("chapter", "name"), [("06-random-forests", "forest-and-bagging"), ("playground", "playground")]
)
def test_full_screen_enlarges_plots_and_type(new_page, book, chapter, name):
    page = new_page(1366, 768)
    page.goto(f"{book}/{chapter}.html")
    figure = Shown(page, name)
    sizes = """root => {
        const { width, height } = root.querySelector("[data-limits]").getBoundingClientRect();
        return [width * height, parseFloat(getComputedStyle(root).fontSize)];
    }"""
    area, font = figure.root.evaluate(sizes)
    figure.button("Full screen").click()
    larger_area, larger_font = figure.root.evaluate(sizes)
    assert larger_area > area and larger_font > 1.3 * font


def test_paper_is_light_and_holds_a_whole_figure(new_page, book):
    page = new_page(400, 800, color_scheme="dark")
    page.goto(f"{book}/03-adaboost.html")
    figure, theme = Shown(page, "adaboost-rounds"), page.locator("html")
    expect(theme).to_have_attribute("data-theme", "dark")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(theme).to_have_attribute("data-theme", "light")
    page.emulate_media(media="print")
    assert figure.root.bounding_box()["height"] < 900
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(theme).to_have_attribute("data-theme", "dark")


def test_a_check_is_one_line_that_opens_to_a_formula_of_ones_own(page, book):
    cells = Cells(page, f"{book}/04-deriving-adaboost.html")
    cell = cells.holding("check_learner_weight()")
    verdict = cell.locator("[data-verdict]").first
    assert verdict.bounding_box()["height"] < 50
    expect(cell.locator("textarea")).to_be_hidden()
    verdict.locator("summary").click()
    cells.button("Try your own formula", verdict).click()
    page.keyboard.type("return 1 - error")
    page.keyboard.press("Shift+Enter")
    expect(cells.finished(cell).locator("[data-verdict=fails]")).to_be_visible()
