"""What a first visit downloads, and that the page looks the same. `make bench` has the times."""

import gzip
import json
import re

import pytest
from driving import Shown, open_sections
from playwright.sync_api import expect

from ensemble_lib.book.site.lightness import IN_SIGHT
from ensemble_lib.book.site.scripts import own_files
from ensemble_lib.book.site.theme_styles import ICONS, joined_styles
from ensemble_lib.book.system.files import Files

NAMED = re.compile(
    r'(?:<script[^>]* src|<link(?! rel="(?:next|prev|index))[^>]* href'
    r'|<img[^>]* src|data-from)="([^"?]+)'
)
#: Makes "one" look flat to the page, or as high as any empty box.
GLYPHS = """const {measureText} = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.measureText = function (text) {
    return measureText.call(this, {"一": "%s", "国": "H"}[text] ?? text);
};"""
SHIFT = """new Promise((resolve) => {
    const watcher = new PerformanceObserver(() => {});
    watcher.observe({type: "layout-shift", buffered: true});
    resolve(watcher.takeRecords().reduce((sum, {value}) => sum + value, 0));
})"""
SMALL_CHANGE = """() => {
    document.body.offsetHeight;
    console.timeStamp();
    document.querySelector("article section > p").append(document.createElement("b"));
    document.body.offsetHeight;
    console.timeStamp();
}"""
STYLES = """() => [...document.querySelectorAll("body *:not(script, .katex *, svg *, pre *)")]
    .filter((e) => e.checkVisibility()).map((e) => {
        const style = getComputedStyle(e);
        const names = "color backgroundColor border margin padding display fontSize".split(" ");
        return [e.localName, e.className, ...names.map((name) => style[name])].join();
    })"""


def test_no_chapter_weighs_more_than_500_kb_compressed(site):
    chapters = list(site.rglob("chapters/[0-9]*.html"))
    sizes, [editor] = {}, site.glob("_static/prism*/bundle.js")
    assert len(chapters) == 32
    for page in chapters:
        named = {(page.parent / name).resolve() for name in NAMED.findall(page.read_text("utf-8"))}
        assert len([file for file in named if file.suffix in (".js", ".css")]) >= 7
        files = {page, editor, site / "offline.json", site / "service-worker.js", *named}
        sizes |= {file: len(gzip.compress(file.read_bytes(), 6)) for file in files - sizes.keys()}
        assert sum(sizes[file] for file in files) <= 500_000, page


@pytest.mark.parametrize(
    ("edition", "glyph", "fonts"),
    [("zh/", "-", []), ("", "H", ["terms"]), ("zh/", "H", ["rest", "terms"])],
)
def test_a_font_is_fetched_only_where_glyphs_are_lacking(page, book, edition, glyph, fonts):
    asked = []
    page.on("request", lambda request: asked.extend(re.findall(r"^http.*/(.*)\.woff", request.url)))
    page.add_init_script(GLYPHS % glyph)
    page.route(
        "**/book.css*",
        lambda route: route.fulfill(  # whichever fonts this machine has
            response=(sheet := route.fetch()), body=re.sub('"PingFang.*?CJK SC",', "", sheet.text())
        ),
    )
    page.goto(f"{book}/../{edition}chapters/00-start.html")
    page.evaluate("document.body.offsetHeight && document.fonts.ready.then(() => {})")
    assert sorted(asked) == fonts


def test_the_first_figure_waits_for_no_other_and_moves_no_text(new_page, book):
    page, held = new_page(400, 750), {"page.js": [], "figures/": []}
    for part, routes in held.items():
        page.route(f"**/_static/{part}*", lambda route, _, routes=routes: routes.append(route))
    page.goto(f"{book}/03-adaboost.html", wait_until="commit")
    expect(page.locator("[data-pack] > p").first).to_be_in_viewport()
    page.screenshot()  # the text has been painted without the script
    held["page.js"][0].continue_()
    Shown(page, "next-cut").control("size").fill("2")
    expect(page.locator("[data-figure]")).to_have_count(1)
    assert 0 < page.evaluate(SHIFT) <= 0.1

    [lost, *others] = held["figures/"]
    lost.abort()
    for route in others:
        route.continue_()
    expect(page.get_by_text("This figure did not arrive")).to_have_count(1)
    expect(page.locator("[data-pack]").last.locator("[data-figure]")).to_be_attached()


def test_the_theme_measures_only_boxes_that_are_in_sight(site):
    scripts = [file.read_bytes() for file in site.glob("_static/theme-*.js")]
    assert {script.count(IN_SIGHT) for script in scripts} == {1}


def test_a_folded_figure_is_drawn_as_its_fold_opens_and_on_paper(page, book):
    page.goto(f"{book}/03-adaboost.html")
    expect(page.locator("[data-pack] > p")).to_have_count(0)
    undrawn = (
        "document.querySelectorAll('.eb-section .ef-panels:empty:not(details details *)').length"
    )
    assert page.evaluate(undrawn) > 0
    opened = (
        f"(async () => {{ dispatchEvent(new Event('beforeprint')); await 0; return {undrawn} }})()"
    )
    assert page.evaluate(opened) == 0


@pytest.mark.parametrize("name", ["08-averaging-and-voting", "lab-bagging", "practice"])
def test_a_small_change_restyles_a_small_part_of_the_page(page, book, name):
    page.goto(f"{book}/{name}.html", wait_until="networkidle")
    open_sections(page)
    page.context.browser.start_tracing(page=page, categories=["devtools.timeline"])
    page.evaluate(SMALL_CHANGE)
    events = json.loads(page.context.browser.stop_tracing())["traceEvents"]
    during = [event["ts"] for event in events if event["name"] == "TimeStamp"]
    restyled = [
        event["args"]["elementCount"]
        for event in events
        if event["name"] == "UpdateLayoutTree" and min(during) < event["ts"] < max(during)
    ]
    assert 0 < sum(restyled) < 20


def test_a_rule_is_left_out_only_if_it_needs_a_class_that_nothing_has(built):
    site = Files({ICONS: (built.pages / ICONS).read_bytes()})
    site["_static/a/one.css"] = b'@import "../two.css"; .no, p:not(.no) { background: url(x.png) }'
    site["_static/two.css"] = b"@media print { .yes.no { top: 0 } } a[href='.no'] .yes { top: 1px }"
    *rules, _font = joined_styles(site, ["_static/a/one.css"], {"yes"}).decode().splitlines()
    assert rules == ['a[href=".no"] .yes{top: 1px}', 'p:not(.no){background: url("a/x.png")}']


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["03-adaboost", "lab-bagging", "practice", "reference"])
def test_the_joined_sheet_styles_a_page_as_the_themes_own_do(new_page, book, built, name):
    html = (built.pages / "chapters" / f"{name}.html").read_text("utf-8")
    ours = re.compile("|".join(["chinese", "katex", *own_files(["en"], live=False)]))
    links = [
        one for one in re.findall(r"<link [^>]*stylesheet[^>]*>", html) if not ours.search(one)
    ]

    def from_sphinx(route):
        route.fulfill(path=built.pages / re.search("/sphinx/([^?]*)", route.request.url)[1])

    def styles(page):
        page.wait_for_timeout(1500)  # for transitions, and for what a fold fetches
        return set(page.evaluate(STYLES))

    for width, scheme in [(400, "dark"), (1280, "light")]:
        page = new_page(width, color_scheme=scheme)
        page.route("**/sphinx/**", from_sphinx)
        page.goto(f"{book}/{name}.html", wait_until="networkidle")
        open_sections(page)
        joined, theirs = styles(page), "".join(links).replace("../", "/sphinx/")
        page.locator("link[href*='/theme-']").evaluate("(a, b) => { a.outerHTML = b }", theirs)
        assert styles(page) == joined
