"""The players in the built book."""

import re

import pytest
from driving import Shown
from one_screen import SIZES, short_and_whole
from playwright.sync_api import expect

from ensemble_lib.figures.adaboost_steps import adaboost_steps
from ensemble_lib.figures.kit import MELONS

#: Goes through every step, and gives the heights that it met and anything that is out of place.
THROUGH_ALL_STEPS = """(root) => {
    const [slider, heights, faults] = [root.querySelector("[name=step]"), new Set(), []];
    const spills = (one) => one.scrollWidth > one.clientWidth + 1
        || one.scrollHeight > one.clientHeight + 2;
    for (let step = 1; step <= slider.max; step++) {
        slider.value = step;
        slider.dispatchEvent(new Event("input"));
        const plots = [...root.querySelectorAll(".ef-panel > svg")];
        heights.add(String([root.offsetHeight, plots.map((plot) => plot.clientHeight)]));
        if (root.querySelectorAll("[aria-current=step]").length !== 1) faults.push([step, "line"]);
        for (const part of root.querySelectorAll(".ef-stage, .ef-stage > *, .ef-table, ol")) {
            if (spills(part)) faults.push([step, part.className]);
        }
    }
    return { heights: [...heights], faults, steps: Number(slider.max) };
}"""


@short_and_whole
@pytest.mark.parametrize("edition", ["", "zh"])
def test_from_a_file_each_step_fits_the_screen_and_nothing_jumps(new_page, site, edition, whole):
    page, seen = new_page(**SIZES["phone"], has_touch=True, reduced_motion="reduce"), 0
    for file in (site / edition / "chapters").glob("[01]*.html"):
        if not re.search(r"show\(\w+_steps\)", file.read_text("utf-8")):
            continue
        page.goto(file.as_uri())
        player, seen = page.locator('.ef-player[aria-busy="false"]'), seen + 1
        player.evaluate("() => document.fonts.ready.then(() => {})")
        for size in [SIZES["phone"], SIZES["laptop"]][: 1 + whole]:
            page.set_viewport_size(size)
            found = player.evaluate(THROUGH_ALL_STEPS)
            assert found["steps"] > 10 and found["faults"] == [], file.name
            assert len(found["heights"]) == 1, (file.name, found["heights"])
            assert int(found["heights"][0].split(",")[0]) <= size["height"], file.name
    assert seen == 6


@pytest.mark.parametrize(
    ("link", "steps", "result"),
    [
        ("chapters/03-adaboost.html#figure=adaboost-steps", 32, "0.752"),
        ("zh/chapters/12-boosting-further.html#figure=boosting-tree-steps", 52, "0.1722"),
    ],
)
def test_li_hangs_examples_open_from_a_file_and_hold_still(new_page, site, link, steps, result):
    page = new_page(**SIZES["phone"], has_touch=True, reduced_motion="reduce")
    page.goto(f"{site.as_uri()}/{link}&data=li-hang&v=1")
    player = page.locator('.ef-player[aria-busy="false"]')
    expect(player.locator(".ef-presets button").last).to_have_attribute("aria-pressed", "true")
    player.evaluate("() => document.fonts.ready.then(() => {})")
    found = player.evaluate(THROUGH_ALL_STEPS)
    assert (found["steps"], found["faults"], len(found["heights"])) == (steps, [], 1)
    assert int(found["heights"][0].split(",")[0]) <= SIZES["phone"]["height"]
    expect(player.locator(".ef-readout")).to_contain_text(result)
    player.locator(".ef-presets button").first.tap()
    expect(player.locator("[name=step]")).to_have_value("1")
    expect(player.locator(".ef-presets")).to_be_hidden()


def line_of(player):
    return player.root.locator("[aria-current=step] .ef-number")


def test_buttons_keys_a_clicker_and_play_each_go_one_line_on(page, book):
    page.clock.install(time=0)
    page.goto(f"{book}/03-adaboost.html#figure=adaboost-steps&step=8&v=1")
    player = Shown(page, "adaboost-steps")
    page.clock.pause_at(1000)
    expect(line_of(player)).to_have_text("6")
    player.button("Step: step forward").click()
    expect(line_of(player)).to_have_text("7a")
    player.root.locator(".ef-now").click()
    for key, line in [
        ("PageDown", "7b"),
        ("ArrowRight", "8"),
        ("PageUp", "7b"),
        ("ArrowLeft", "7a"),
    ]:
        page.keyboard.press(key)
        expect(line_of(player)).to_have_text(line)
    player.control("step").fill("29")
    player.button("Play").click()
    expect(player.control("step")).to_have_value("30")
    page.clock.run_for(6100)
    expect(player.control("step")).to_have_value("32")
    expect(player.button("Play")).to_be_visible()


def test_it_plays_on_edited_melons_and_its_slider_ends_with_their_run(page, book):
    rows = [(0.3, 0.3, 0, 1), (0.6, 0.3, 1, 2)]
    link = "*".join("_".join(map(str, row)) for row in rows)
    page.goto(f"{book}/03-adaboost.html#figure=adaboost-steps&step=30&rows={link}&v=1")
    player = Shown(page, "adaboost-steps")
    expect(player.root).to_have_attribute("data-live", "ready", timeout=120_000)
    count = adaboost_steps.draw(MELONS.with_rows(rows)).count
    expect(player.control("step")).to_have_attribute("max", str(count))
    player.button("Step: step back").click()
    expect(line_of(player)).to_have_text("8")
    player.control("step").fill("4")
    expect(player.root.locator(".ef-working")).to_contain_text("density > 0.45")
    player.drag(2, 0.7, 0.3)
    expect(player.root.locator(".ef-working")).to_contain_text("density > 0.5")


def test_a_link_to_a_replaced_figure_opens_it_as_it_was(page, book):
    page.goto(f"{book}/03-adaboost.html")
    Shown(page, "adaboost-steps")
    expect(page.locator('[data-figure="adaboost-sum"]')).to_have_count(0)
    for arrive in [
        lambda: page.goto(f"{book}/03-adaboost.html#figure=adaboost-sum&melon=7&v=1"),
        page.reload,
    ]:
        arrive()
        old = Shown(page, "adaboost-sum")
        expect(old.root).to_be_in_viewport()
        assert old.readout() == {"Score H(x)": "−0.669"}


def test_an_old_link_to_the_last_stop_of_the_out_of_bag_vote_shows_all_melons(page, book):
    page.goto(f"{book}/05-bagging.html#figure=out-of-bag-vote&melon=18&size=3&later=18&v=1")
    old = Shown(page, "out-of-bag-vote")
    expect(old.root.locator(".ef-note")).to_contain_text("melons 7, 10, 13, 14 and 15 wrong")
    expect(old.root.get_by_role("slider")).to_have_count(2)
