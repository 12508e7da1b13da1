"""Figures in the built book, with no kernel and no Python."""

import re

import numpy as np
import pytest
from driving import Shown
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


@pytest.mark.parametrize(
    ("query", "chapter"),
    [("随机森林", "06-random-forests"), ("自助法", "05-bagging"), ("out-of-bag", "05-bagging")],
)
def test_search(page, book, query, chapter):
    page.goto(f"{book}/../search.html?q={query}")
    expect(page.locator(f'#search-results a[href*="{chapter}"]').first).to_be_visible()
