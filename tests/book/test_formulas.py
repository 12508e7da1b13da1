"""Formulas are typeset in the build, look as KaTeX sets them, and can be heard and copied."""

import base64
import gzip
import io
import json
import re
from html import escape

import nbformat
import pytest
from bs4 import BeautifulSoup
from fontTools.ttLib import TTFont
from small_book import ROOT, checkout, run

from ensemble_lib.book import BookError
from ensemble_lib.book.site.formulas import typesetting
from ensemble_lib.book.site.formulas.typesetting import KATEX, OUR_RULES, SHEET, typeset
from ensemble_lib.book.system.files import write_whole
from ensemble_lib.book.translation.fonts import whole_font

#: Beside the book's own: Chinese, other faces, tall brackets, and scripts in scripts.
OTHERS = [
    r"\frac{\text{正序对的数目}}{m^+ m^-} + x_{\text{叶}}",
    r"\boldsymbol{x}_i^{\mathsf T} \mathtt{a} \mathscr{L} \mathit{fit} \textbf{b} \mathfrak{L}",
    r"\left\{ \begin{matrix} a \\ b \\ c \\ d \end{matrix} \right\}^{e^{x_{i_j}}} \not= {}_a b'",
    r"\textstyle \sum_{h(x) \ne y} w",
]
GLYPHS = r"""() => [...document.querySelectorAll(".katex-html")].map((formula) => {
    const whole = formula.getBoundingClientRect(), places = [whole.width, whole.height];
    const texts = document.createTreeWalker(formula, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) for (const seen of texts.currentNode.data.matchAll(/[^\u200b]/g)) {
        range.setStart(texts.currentNode, seen.index);
        range.setEnd(texts.currentNode, seen.index + 1);
        const box = range.getBoundingClientRect();
        places.push(box.x - whole.x, box.y - whole.y, box.width);
    }
    return places;
})"""


def displayed(texs):
    return "".join(rf'<div class="math">\[{escape(tex)}\]</div>' for tex in texs)


@pytest.fixture(scope="module")
def equations():
    books = [json.loads(file.read_bytes()) for file in sorted(ROOT.glob("chapters/*.ipynb"))]
    cells = [cell for book in books for cell in book["cells"] if cell["cell_type"] == "markdown"]
    found = [tex for cell in cells for tex in "".join(cell["source"]).split("$$")[1::2]]
    assert len(found) > 100
    return found


def test_every_glyph_stands_where_katex_and_its_whole_fonts_put_it(
    equations, page, tmp_path, monkeypatch
):
    def glyphs(html, sheet):
        head = f'<!doctype html><meta charset="utf-8"><style>{sheet}</style>'
        write_whole(file := tmp_path / "dist" / "page.html", (head + html).encode())
        page.goto(file.as_uri())
        page.evaluate("Promise.all([...document.fonts].map((font) => font.load())).then(() => {})")
        return page.evaluate(GLYPHS)

    texs, package = equations + OTHERS, KATEX.files()
    light, files = typeset({"a": displayed(texs)})
    monkeypatch.setattr(typesetting, "lightened", lambda raw, _: BeautifulSoup(raw, "html.parser"))
    whole = typeset({"a": displayed(texs)})[0]
    for name in [name for name in package if name.endswith(".woff2")]:
        write_whole(tmp_path / name, package[name])
    ours = glyphs(light["a"], files[SHEET].decode())
    theirs = glyphs(whole["a"], package["dist/katex.min.css"].decode() + OUR_RULES)
    for tex, one, other in zip(texs, ours, theirs, strict=True):
        assert one == pytest.approx(other, abs=1.1), tex  # a table's rows are whole pixels
    assert light["a"].count("<span") < 0.7 * whole["a"].count("<span")


def test_the_fonts_are_small_and_keep_to_their_licence(built):
    folder = built.pages / "_static" / "katex"
    sheet = (folder / "katex.css").read_bytes()
    fonts = re.findall(rb"url\(data:font/woff2;base64,(.*?)\)", sheet)
    assert len(fonts) == sheet.count(b"url(") > 5 and len(gzip.compress(sheet)) < 40_000
    for font in fonts:
        names = TTFont(io.BytesIO(base64.b64decode(font)))["name"]
        assert "KaTeX" not in "".join(map(names.getDebugName, [1, 4, 6]))  # a reserved name
        assert "Open Font License" in names.getDebugName(13)
    assert "SIL OPEN FONT LICENSE" in (folder / "LICENSE-fonts").read_text("utf-8")


def test_no_page_is_left_with_tex_or_mathjax(site):
    for file in site.rglob("*.html"):
        left = re.findall(r'class="math [^>]*>(?!<span class="katex)', file.read_text("utf-8"))
        assert left == [], file
    assert not list(site.rglob("*mathjax*"))


def test_on_a_phone_a_tag_is_clear_of_its_equation_and_in_reach(new_page, site):
    (page := new_page(300, 800)).goto((site / "chapters" / "equations.html").as_uri())
    found = page.locator(".katex-tag").evaluate_all("""(tags) => tags.map((tag) => {
        const box = tag.closest("div.math"), edges = (one) => one.getBoundingClientRect();
        box.scrollLeft = box.scrollWidth;
        const gap = edges(tag.firstChild).left - edges(tag.previousSibling).right;
        return { gap, beyond: edges(tag).right - edges(box).right, scrolled: box.scrollLeft };
    })""")
    assert len(found) >= 44 and any(one["scrolled"] for one in found)
    assert all(one["gap"] > 8 and one["beyond"] < 1 for one in found)
    assert page.evaluate("document.documentElement.scrollWidth") == 300


def test_a_formula_is_heard_once_copied_once_and_broken_only_if_it_must_be(new_page):
    long = " + ".join(["x"] * 40)
    html = r'<p>So <span class="math">\(a_1&lt;b\)</span>.</p>'
    html += rf'<span class="eb-unbroken" style="white-space: nowrap"><span class="math">\({long}\)'
    pages, files = typeset({"a": f"{html}</span></span>"})
    (page := new_page(400, 800)).set_content(f"<style>{files[SHEET].decode()}</style>{pages['a']}")
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    page.evaluate("getSelection().selectAllChildren(document.querySelector('p'))")
    assert "".join(page.evaluate("getSelection().toString()").split()) == "Soa1<b."
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")["nodes"]
    heard = [(one["role"]["value"], one.get("name", {}).get("value")) for one in tree]
    assert "MathMLSub" in dict(heard) and heard.count(("StaticText", "<")) == 1


def test_no_line_starts_with_the_comma_after_a_formula(page, tmp_path):
    pages, files = typeset(
        {"a": r'<p>各树投票的相关系数为 <span class="math">\(r\)</span>，则有上界'}
    )
    css = f"@font-face {{ font-family: B; src: url({whole_font(400).as_uri()}) }}"
    html = f"<!doctype html><style>{css}{files[SHEET].decode()}p {{ font-family: B }}</style>"
    (file := tmp_path / "a.html").write_text(html + pages["a"], "utf-8-sig")
    page.goto(file.as_uri())
    lefts = page.locator("p").evaluate("""async (p) => {
        await document.fonts.load("1em B");
        const comma = new Range();
        comma.selectNode(p.lastChild);
        return Array.from({length: 200}, (_, more) => {
            p.style.width = `${100 + more}px`;
            return comma.getClientRects()[0].left - p.offsetLeft;
        });
    }""")
    assert 0 < min(lefts) < 20 < 100 < max(lefts)


def test_without_katex_every_equation_of_the_book_is_mathml(equations):
    pages, files = typeset({"a": displayed([*equations, r"\unknown <"])}, with_katex=False)
    assert pages["a"].count("<math") == len(equations) and "(8.11)" in pages["a"]
    assert r"<code>\unknown &lt;</code>" in pages["a"] and [*files] == [SHEET]


def test_a_formula_that_katex_refuses_is_named_with_its_page():
    with pytest.raises(BookError, match=r"^two.html .*: x\^\{1\}\^2\nKaTeX says: Double"):
        typeset({"one.html": displayed(["x"]), "two.html": displayed(["x^{1}^2"])})


@pytest.mark.thorough
def test_a_cells_output_is_typeset_and_a_refused_formula_fails_every_build(tmp_path):
    checkout(tmp_path, "from IPython.display import Math\nMath('z^7')")
    assert run(tmp_path, "build").returncode == 0
    page = tmp_path / "_build" / "html" / "chapters" / "00-start.html"
    assert "<msup><mi>z</mi><mn>7</mn></msup>" in page.read_text("utf-8")
    notebook = nbformat.read(file := tmp_path / "chapters" / "00-start.ipynb", 4)
    notebook.cells[0].source += "\n\nA $\\melon$."
    nbformat.write(notebook, file)
    for done in (run(tmp_path, "build"), run(tmp_path, "build")):
        assert done.returncode == 1 and re.search(r"00-start.*\\melon", done.stderr)
