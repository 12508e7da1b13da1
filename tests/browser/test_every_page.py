"""What every page of the built book must do, opened as a file with no network."""

import re
from urllib.parse import unquote

import pytest
from driving import AXE, SERIOUS, open_whole
from one_screen import Screen, short_and_whole

from ensemble_lib.base.html import plain
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.figures.kit.live import library_figures

PAGES = sorted(path.stem for path in (shipped_root() / "chapters").glob("*.*"))

# Moves each control of a figure to both ends. Gives what went wrong.
WORK_CONTROLS = """async (root) => {
    const faults = [];
    const picture = () => [...root.querySelectorAll(".ef-panels, .ef-readout, .ef-note")]
        .map((part) => part.innerHTML).join();
    const fire = (input) => ["input", "change"].forEach((t) => input.dispatchEvent(new Event(t)));
    const set = (input, last) => {
        if (input.type === "range") input.value = last ? input.max : input.min;
        else if (input.type === "checkbox") input.checked = last;
        else input.selectedIndex = last ? input.length - 1 : 0;
        fire(input);
        if (root.getAttribute("aria-busy") === "true") faults.push(`${input.name} needs Python`);
        return picture();
    };
    const inputs = [...root.querySelectorAll(".ef-controls :is(input, select):enabled")];
    const idle = new Set(inputs);
    for (const input of inputs) {
        const { value, checked } = input;
        if (set(input, false) !== set(input, true)) idle.delete(input);
        fire(Object.assign(input, { value, checked }));
    }
    for (const preset of [null, ...root.querySelectorAll(".ef-presets button")]) {
        preset?.click();
        for (const input of inputs) if (set(input, false) !== set(input, true)) idle.delete(input);
    }
    return [...faults, ...[...idle].map((input) => `${input.name} changes nothing`)];
}"""
RAW_TEX = r"""() => {
    const copy = document.querySelector("article.bd-article").cloneNode(true);
    for (const e of copy.querySelectorAll("pre, code, .cell_input, .sig, script, style, .katex"))
        e.remove();
    return copy.textContent.match(/.{0,20}(\$|\\[a-zA-Z(\[]|\*\*).{0,20}/g) ?? [];
}"""
SCROLLING = """() => [...document.querySelectorAll("article *:not(div.math, div.math *)")]
    .filter((e) => /auto|scroll/.test(getComputedStyle(e).overflowX))
    .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.outerHTML.slice(0, 200))"""
# Follows each link to a state of a figure on the page. Gives what went wrong.
FOLLOW_LINKS = """async () => {
    const faults = [];
    for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame); // figures fit a new width
    for (const link of document.querySelectorAll('a[href^="#figure="]')) {
        link.scrollIntoView({block: "center", behavior: "instant"});
        await new Promise(requestAnimationFrame);
        link.click();
        await new Promise(requestAnimationFrame);
        const fields = new URLSearchParams(link.hash.slice(1));
        const root = document.querySelector(`[data-figure="${fields.get("figure")}"]`);
        const plots = root.querySelector(".ef-panels").getBoundingClientRect();
        faults.push(...[...oneScreen.outOfView(root)].map((fault) => `${link.hash} ${fault}`));
        const [words] = link.getClientRects();
        const problems = {
            blocked: root.matches(".ef-blocked, .ef-stale, [aria-busy=true]"),
            "out of view": plots.top < 0 || plots.bottom > innerHeight + 1,
            covered: !root.matches(".ef-player.ef-below") // which has a phone's whole screen
                && !link.contains(document.elementFromPoint(words.x + 4, words.y + 8)),
        };
        for (const what in problems) if (problems[what]) faults.push(`${link.hash} ${what}`);
    }
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "Escape", bubbles: true}));
    return faults;
}"""
UNLINKED_EQUATIONS = r"""() => {
    const copy = document.querySelector("article.bd-article").cloneNode(true);
    const parts = "a, pre, code, .sig, script, .math, .ef-math, .cell, h1, h2, h3, h4";
    for (const e of copy.querySelectorAll(parts)) e.remove();
    return copy.textContent.match(/.{0,20}[(Z]8\.\d+(?![\d%])/g) ?? [];
}"""
CUT_EQUATIONS = """() => [...document.querySelectorAll("article div.math")]
    .filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.textContent)"""
TOO_TALL_FOR_THE_SCREEN = """(roots) => roots.flatMap((root) => {
    const toggle = root.querySelector(".ef-actions").lastChild;
    root.requestFullscreen = undefined; // the window is the screen here
    toggle.click();
    const over = root.scrollHeight - root.clientHeight;
    toggle.click();
    return over > 1 ? [`${root.dataset.figure}: ${over}`] : [];
})"""
# axe would spend most of its time on formulas' glyphs and plots' strokes, which hold no text, and
# on the tokens of code. Of those that are alike, in surroundings that are alike, one is enough.
WITHOUT_REPEATS = """() => {
    const shapes = ".katex-html > *, math > *, .ef-panel path";
    document.querySelectorAll(shapes).forEach((shape) => shape.remove());
    const look = (e) => e ? [e.tagName, e.getAttribute("class"), e.getAttribute("style"),
        e.getAttributeNames().filter((name) => e.getAttribute(name)), e.checkVisibility(),
        look(e.parentElement)].join() : "";
    const many = "article :is(pre span, .pce-line span, svg :not(title))";
    const parts = [...document.querySelectorAll(many)]
        .filter((e) => !e.childElementCount).map((e) => [look(e), e]);
    const kept = new Map(parts.sort(([, a], [, b]) => a.textContent.length - b.textContent.length));
    for (const [alike, e] of parts) if (kept.get(alike) !== e) e.remove();
}"""


@pytest.fixture(scope="session")
def axe():
    return AXE.files()["axe.min.js"].decode()


@short_and_whole
@pytest.mark.parametrize("name", PAGES)
def test_a_page_on_a_phone_and_a_projector(new_page, site, axe, name, whole):
    screen = Screen(page := new_page())
    figures = open_whole(page, site / "chapters" / f"{name}.html")
    assert page.evaluate(RAW_TEX) == []
    for image in page.locator("article img").all():
        assert " " in image.get_attribute("alt"), "a plot needs a description, not a file name"
    for figure in figures.all():
        assert figure.evaluate(WORK_CONTROLS) == [], figure.get_attribute("data-figure")
    assert page.evaluate("document.documentElement.scrollWidth") <= 400
    assert page.evaluate(SCROLLING) == []

    assert page.evaluate(UNLINKED_EQUATIONS) == [] == page.evaluate(CUT_EQUATIONS)
    assert page.evaluate(FOLLOW_LINKS) == []
    assert screen.faults(worked=True, edited=True) == []

    page.add_style_tag(content="* { transition: none !important }")
    if figures.count():
        screen.become("laptop")
        assert screen.faults(edited=whole) == []
        if whole:
            assert page.evaluate(FOLLOW_LINKS) == []
    for width, height in [(1024, 768), (1920, 1080)][: 1 + whole] if figures.count() else []:
        page.set_viewport_size({"width": width, "height": height})
        assert figures.evaluate_all(TOO_TALL_FOR_THE_SCREEN) == [], width

    page.set_viewport_size({"width": 400, "height": 800})
    page.evaluate(axe)
    page.evaluate(WITHOUT_REPEATS)
    for theme in ("light", "dark"):
        assert page.evaluate(SERIOUS, theme) == [], theme


def test_every_link_to_a_passage_or_a_figure_finds_it(site):
    pages = {file.name: file.read_text("utf-8") for file in (site / "chapters").glob("*.html")}
    broken = []
    for name, text in pages.items():
        for file, anchor in re.findall(r'href="([\w-]+\.html)?#([^"]+)"', text):
            if not anchor.startswith("figure="):
                found = f'id="{unquote(anchor)}"' in pages[file or name]
            else:
                figure = library_figures()[anchor[7:].split("&")[0]]
                found = plain(figure.description) in pages[file or name]
            broken += [f"{name}: {file}#{anchor}"] * (not found)
    assert broken == []
