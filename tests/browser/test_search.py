"""Search, from file://, leads to the passage that a reader means."""

import json
import re
from collections import Counter
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.site.signposts import ENTRY, glossary
from ensemble_lib.book.translation.edition import in_edition
from ensemble_lib.figures.kit.live import library_figures
from ensemble_lib.figures.kit.players import Player
from ensemble_lib.practice.kinds import KINDS

ROOT = shipped_root()
GLOSSARY = (ROOT / "chapters" / "glossary.md").read_text("utf-8")
# Submits each query on the open search page, and gives the address of its first result.
FIRST_RESULTS = """(queries) => Object.fromEntries(queries.map((query) => {
    const form = document.querySelector(".eb-search form");
    form.q.value = query;
    form.requestSubmit();
    return [query, document.querySelector("#search-results a")?.getAttribute("href") ?? ""];
}))"""
FIRST = {
    r"04-.*#z8-11$": "8.11|式8.11|(8.11)|８．１１|Z8.11|z8-11|式（8.11）|公式8-11|eq. 8.11",
    r"04-.*#z8-19$": "式8.19的推导",
    r"01-.*#z8-1$": "8.1",
    r"03-[^#]*#adaboost-round-by-round$": "第三章|第3章|chapter three",
    r"03-.*#the-algorithm$": "Figure 8.3|图8.3|算法8.3",
    r"(10-|rev|que).*#.*(ambiguity|decomposition|identity)": "误差分歧分解证明",
    r"revision.html#re-weighting": "AdaBoost优缺点",
    r"glossary.html": "名词解释",
    r"03-.*#figure=adaboost-sizes&": "图8-4",
    r"03-.*exercise-8-3$": "exercise 8.3|习题8.3",
    r"revision.html#bagging-and-random-forests$": "8.3节|section 8.3",
    r"revision.html#diversity-measures$": "8.5.2",
    r"[rq].*#.*bagging-.*-boosting": "bagging vs boosting|Bagging和Boosting的区别",
    r"05-.*#term-out-of-bag$": 'out-of-bag|"out of bag"|包外|袋外|OOB',
    r"05-.*#term-boot": "自举|bootstr",
    r"05-.*#term-bagging$": "袋装法",
    r"01-.*#term-weak-learner": "weak learners|弱分类器",
    r"01-.*#term-base-learner": "基分类器",
    r"01-.*#term-nearest-neighbour$": "nearest neighbors|kNN",
    r"02-.*#term-gini-index$": "基尼系数",
    r"02-.*#term-entropy$": "什么是熵",
    r"03-.*#term-adaboost$": "adaboost|adaboots",
    r"04-.*#term-exponential-loss$": "什么是指数损失",
    r"04-.*minimise$": "minimize",
    r"06-.*#term-random-forest$": "什么是随机森林|RF",
    r"08-.*#term-logistic-regression$": "逻辑回归",
    r"08-.*#term-combination-strategy$": "模型融合",
    r"12-.*boosting": "提升树",
    r"14-.*#term-regularisation$": "regularization",
    r"15-.*#term-recall$": "召回率",
    r"15-.*#blending": "Blending",
    r"reference.html#ensemble_lib.AdaBoostClassifier$": "AdaBoostClassifier",
}


@pytest.fixture
def search(page, site):
    """Searches, and gives the results' addresses."""

    def ask(query, edition=""):
        page.goto(f"{(site / edition / 'search.html').as_uri()}?{urlencode({'q': query})}")
        expect(page.locator("#search-results [role=status]")).not_to_be_empty()
        links = page.locator("#search-results a")
        return links.evaluate_all("links => links.map(link => link.getAttribute('href'))")

    return ask


@pytest.fixture(scope="module")
def passages(site):
    script = (site / "_static" / "passages.js").read_text("utf-8")
    return json.loads(script.partition("const PASSAGES = ")[2].rstrip(";\n"))


@pytest.mark.parametrize("edition", ["", "zh"])
def test_the_explaining_passage_is_first(search, page, edition):
    opening = search("袋外", edition)
    expect(page.locator("#search-results li").first.locator("mark").first).to_be_visible()
    wanted = {query: first for first, queries in FIRST.items() for query in queries.split("|")}
    found = page.evaluate(FIRST_RESULTS, list(wanted))
    assert {q: at for q, at in found.items() if not re.match(f"chapters/{wanted[q]}", at)} == {}
    page.evaluate("steps => history.go(-steps)", 1)
    expect(page.locator(".eb-search input")).to_have_value(list(wanted)[-2])
    assert opening[0] == found["袋外"]


def test_both_glossaries_give_the_same_names_and_each_name_has_one_meaning():
    chinese = in_edition(ROOT, "chapters/glossary.md", GLOSSARY, "zh")
    quoted = r"(?:Also called |也称)(“.*”)"
    ours, theirs = (re.findall("“(.+?)”", str(re.findall(quoted, t))) for t in (GLOSSARY, chinese))
    assert len(ours) > 200 and ours == theirs
    terms = glossary(ROOT / "chapters")
    assert len(terms) == GLOSSARY.count("\n**") == len(ENTRY.findall(chinese))
    names = Counter(name for term in terms for name in set(map(str.lower, term.names)))
    assert [name for name, count in names.items() if count > 1] == []


def test_players_problems_and_folded_answers_are_indexed(passages):
    anchors = {one["anchor"] for one in passages if one["text"]}
    players = [name for name, one in library_figures().items() if isinstance(one, Player)]
    assert {f"figure={name}&v=1" for name in players} <= anchors
    assert {f"problem-{name}" for name in KINDS} <= anchors
    questions = [one for one in passages if one["page"] == "chapters/questions.html"]
    asked = [one for one in questions if one["heading"].endswith("?") and not one["home"]]
    assert len(asked) > 15 and [one for one in asked if len(one["text"]) < 100] == []


def test_a_section_of_the_textbook_is_found_where_it_is_cited(search, passages):
    citing = next(one for one in passages if re.search(r"8\.\d\.\d", one["text"]))
    found = search(re.search(r"8\.\d\.\d", citing["text"])[0])
    assert citing["page"] in [address.partition("#")[0] for address in found]


def test_no_result_gets_advice_and_the_query_stays_text(search, page):
    assert search("") == []
    for query in ("", "式8.99", "zzqx", "((", "<zzqx>qqzx</zzqx>"):
        assert page.evaluate(FIRST_RESULTS, [query]) == {query: ""}
        expect(page.locator("#search-results")).to_contain_text(query)
        expect(page.locator("#search-results")).to_contain_text("Try a term")
        expect(page.locator("zzqx")).to_have_count(0)


def test_the_search_box_leads_to_the_passage_under_a_sub_path(page, book):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{book}/notation.html")
    assert not [url for url in asked if re.search(r"passages|search\w*\.js|minisearch", url)]
    for query in ("包外", "式8.20"):  # the second from the search page itself
        page.locator("button.search-button__button:visible").first.click()
        page.locator("input[name=q]:focus").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator("#search-results")).to_contain_text(f"“{query}”")
    page.locator("#search-results a").first.click()
    expect(page.locator(".eb-equation:target")).to_be_in_viewport()


def test_every_passage_has_its_anchor_and_is_plain_prose(site, passages):
    ids = {
        name: set(re.findall(r' id="([^"]*)"', (site / name).read_text("utf-8")))
        for name in {one["page"] for one in passages}
    }
    placed = [one for one in passages if not one["anchor"].startswith(("figure=", "problem-"))]
    assert [one for one in placed if one["anchor"] not in ids[one["page"]]] == []
    markup = re.compile(r"\\(?!Scripts\\)[a-zA-Z(\[]|\$|</?(details|summary|div)")
    assert [one for one in passages if markup.search(one["heading"] + one["text"])] == []


def test_hints_and_solutions_are_left_out(page, site, passages):
    page.goto((site / "chapters" / "05-bagging.html").as_uri())
    folded = page.locator("article details:not([class]) > p:not(:has(.math))").all_text_contents()
    text = " ".join(one["text"] for one in passages)
    assert folded and [words for words in folded if len(words) > 60 and words in text] == []


def test_minisearch_comes_with_its_licence_and_in_place_of_sphinxs_index(site):
    assert list(site.glob("_static/minisearch-*/LICENSE"))
    assert not (site / "searchindex.js").exists()
