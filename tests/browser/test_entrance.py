"""The root address, a wrong address, and browsers that are too old or have no storage."""

import json
import shutil

import pytest
from driving import served
from playwright.sync_api import expect

ENGLISH, CHINESE = "chapters/00-start.html", "zh/chapters/00-start.html"
BLOCKED = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})"
FULL = "Storage.prototype.setItem = () => { throw new Error('full') }"
LIKE_CHROMIUM_108 = "CSS.supports = ((has) => (...x) => !/1lh/.test(x) && has(...x))(CSS.supports)"


@pytest.fixture
def root(book):
    return book.removesuffix("chapters")


def asking_for(page, *languages):
    code = f"Object.defineProperty(navigator, 'languages', {{value: {json.dumps(languages)}}})"
    page.add_init_script(code)
    return page


@pytest.mark.parametrize(
    ("languages", "start"),
    [(["ja", "zh-TW", "en"], CHINESE), (["en-GB", "zh-CN"], ENGLISH), (["fr"], ENGLISH)],
)
def test_the_root_opens_the_first_language_that_it_has_and_back_leaves(
    page, root, languages, start
):
    asking_for(page, *languages).goto(f"{root}404.html")
    page.goto(root, wait_until="commit")
    page.wait_for_url(root + start)
    page.go_back()
    expect(page).to_have_url(f"{root}404.html")


@pytest.mark.parametrize("from_a_file", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_the_choice_is_remembered_but_is_not_work(new_page, root, site, from_a_file):
    page, root = new_page(locale="zh-CN"), f"{site.as_uri()}/" if from_a_file else root

    def opens(address, start):
        page.goto(root + address, wait_until="commit")
        page.wait_for_url(root + start)

    opens("index.html", CHINESE)
    page.locator("a.eb-language").click()
    page.wait_for_url(f"{root}{ENGLISH}*")
    opens("index.html", ENGLISH)
    stored = page.evaluate("Object.entries(localStorage).filter(([key]) => /^ensemble/.test(key))")
    path = page.evaluate("location.pathname").removesuffix(ENGLISH)
    assert [f"ensemble-language|{path}", '{"v":1,"language":"en"}'] in stored
    assert not [key for key, _ in stored if key.startswith("ensemble-book|")]
    opens("zh/index.html", CHINESE)


def test_another_copys_choice_or_a_damaged_one_is_passed_over(new_page, root):
    page = new_page(locale="zh-CN")
    page.add_init_script("""
        localStorage.setItem("ensemble-language|/course/", '{"v":1,"language":"en"}');
        localStorage.setItem("ensemble-language|/course/book/", '{"v":1,"lang');""")
    page.goto(root, wait_until="commit")
    page.wait_for_url(root + CHINESE)


@pytest.mark.parametrize("storage", [BLOCKED, pytest.param(FULL, marks=pytest.mark.thorough)])
def test_with_no_storage_the_root_the_menu_and_the_colours_work(new_page, root, storage):
    page = new_page(400, 800, locale="zh-CN", color_scheme="dark")
    page.add_init_script(storage)
    page.goto(root, wait_until="commit")
    page.wait_for_url(root + CHINESE)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.locator("button.primary-toggle").click()
    expect(page.locator("dialog[open] .bd-links")).to_be_visible()


def test_with_no_scripts_the_root_opens_the_book_and_its_contents_show(new_page, root):
    page = new_page(400, 800, java_script_enabled=False)
    page.goto(root, wait_until="commit")
    page.wait_for_url(root + ENGLISH)
    expect(page.locator(".bd-links")).to_be_visible()


def test_opened_inside_the_zip_the_root_says_to_unpack_it(page, site, tmp_path):
    alone = shutil.copy(site / "index.html", tmp_path / "index.html")
    page.goto(alone.as_uri())
    expect(page.get_by_text("Unpack the whole zip")).to_be_visible()
    expect(page.get_by_text("请先解压整个压缩包")).to_be_visible()
    expect(page.get_by_role("link")).to_have_count(0)


def test_a_wrong_address_stays_and_leads_to_the_book(page, site):
    with served(site.parents[1]) as host:
        wrong = f"{host}/course/book/zh/no/such/page.html"
        page.route(wrong, lambda route: route.fulfill(status=404, path=site / "404.html"))
        page.goto(wrong)
        for name, start in {"Open the book in English": ENGLISH, "打开中文版": CHINESE}.items():
            link = page.get_by_role("link", name=name)
            expect(link).to_have_attribute("href", f"{host}/course/book/{start}")
        assert page.url == wrong


@pytest.mark.parametrize(("folder", "words"), [("", "too old"), ("zh/", "版本太旧")])
def test_an_old_browser_gets_one_sentence_and_can_read(new_page, root, folder, words):
    page = new_page(400, 800)
    page.add_init_script(LIKE_CHROMIUM_108)
    page.goto(f"{root}{folder}chapters/03-adaboost.html")
    expect(page.get_by_role("alert")).to_contain_text(words)
    expect(page.get_by_text(words)).to_have_count(1)
    expect(page.locator('[id^="figure-"] > p').first).to_be_visible()
    expect(page.locator(".katex").first).to_be_visible()
    expect(page.locator("[data-figure]")).to_have_count(0)
    page.locator("button.primary-toggle").click()
    expect(page.locator(".bd-links a").first).to_be_in_viewport()


def test_every_page_has_the_gate_before_any_other_script(site):
    pages = [*site.glob("chapters/*.html"), *site.glob("zh/chapters/*.html"), site / "search.html"]
    for file in pages:
        assert "ensembleTooOld = true" in file.read_text("utf-8").partition("</script>")[0], file


def test_a_phrase_as_vs_code_shows_it_sets_the_figure_and_names_it(page, book):
    page.goto(f"{book}/01-why-ensembles-work.html")
    figure = page.locator("[data-figure=more-buyers]")
    expect(figure).to_contain_text("The vote of 3 buyers")
    page.evaluate("""() => {
        const cell = document.querySelector("article h1").appendChild(document.createElement("p"));
        cell.attachShadow({mode: "open"}).innerHTML = '<a href="#figuremore-buyerssize5v1">go</a>';
        cell.addEventListener("click", (event) => event.preventDefault());
    }""")
    page.get_by_role("link", name="go", exact=True).click()
    expect(figure).to_contain_text("The vote of 5 buyers")
    expect(figure).to_have_id("figuremore-buyerssize5v1")
