"""Replace the TeX in pages by HTML to look at, and by MathML for a screen reader."""

import json
import re
import shutil
import tempfile
from collections.abc import Mapping
from html import escape, unescape
from pathlib import Path
from typing import NamedTuple

from docutils.utils.math import MathError
from docutils.utils.math.latex2mathml import tex2mathml

from ensemble_lib.book import BookError
from ensemble_lib.book.site.formulas.fonts import cut_faces
from ensemble_lib.book.site.formulas.lightening import lightened
from ensemble_lib.book.system.downloads import PINNED, node
from ensemble_lib.book.system.files import Files

KATEX, HERE = PINNED["katex"], Path(__file__).parent
SHEET, OUR_RULES = "katex/katex.css", (HERE / "formulas.css").read_text("utf-8")
#: TeX between `\(` and `\)`, or `\[` and `\]`, as all that an element of one of two classes holds.
FORMULA = re.compile(
    r'(?P<start><(?:span|div) [^<>]*?(?<=[" ])(?:math|equation)[" ][^<>]*)>'
    r"(?P<delimited>\\(?P<bracket>[(\[])(?P<tex>[^<]*)\\[)\]])(?=</)"
)
FOR_DOCUTILS = {
    r"\\[bB]igg?[lr]?\b|\\textstyle|(?<=\\operatorname)\*": "",
    r"\\dots\b": r"\\ldots",
    r"(?<=frac)(\d)(\d)": r"{\1}{\2}",
}


class Formula(NamedTuple):
    """Its TeX, and whether it has lines of its own."""

    tex: str
    displayed: bool


def typeset(pages: Mapping[str, str], with_katex: bool = True) -> tuple[dict[str, str], Files]:
    """The pages, by name, and the files that they need: `SHEET` and its licences.

    Without KaTeX a formula is only MathML, which the browser draws.
    """
    homes = {_formula(f): name for name, page in pages.items() for f in FORMULA.finditer(page)}
    html, files = (_by_katex if with_katex and homes else _by_docutils)(homes)
    done = {
        name: FORMULA.sub(lambda found: f"{found['start']}>{html[_formula(found)]}", page)
        for name, page in pages.items()
    }
    return done, files | {SHEET: files.get(SHEET, b"") + OUR_RULES.encode()}


def mathml(tex: str, displayed: bool = False) -> str:
    """MathML by docutils, which needs no download. TeX that it cannot read is shown as it is."""
    simpler = with_tag_in_line(tex)
    for pattern, replacement in FOR_DOCUTILS.items():
        simpler = re.sub(pattern, replacement, simpler)
    try:
        return tex2mathml(simpler, displayed)
    except MathError:
        return f"<code>{escape(tex)}</code>"


def with_tag_in_line(tex: str) -> str:
    """An equation's number as the end of its line, for what has no tags."""
    return re.sub(r"\\tag\{(.*?)\}", r"\\qquad \\text{(\1)}", tex)


def _formula(found: re.Match[str]) -> Formula:
    return Formula(unescape(found["tex"]).strip(), found["bracket"] == "[")


def _by_docutils(homes: Mapping[Formula, str]) -> tuple[dict[Formula, str], Files]:
    return {formula: mathml(*formula) for formula in homes}, {}


def _by_katex(homes: Mapping[Formula, str]) -> tuple[dict[Formula, str], Files]:
    package = KATEX.files()
    css = package["dist/katex.min.css"].decode()
    styled, trees = set(re.findall(r"\.([a-z][\w-]*)", css + OUR_RULES)), {}
    for (formula, page), answer in zip(homes.items(), _answers([*homes], package), strict=True):
        if "refusal" in answer:
            raise BookError(
                "{page} has a formula that cannot be typeset: {tex}\nKaTeX says: {cause}",
                page=page,
                tex=formula.tex,
                cause=answer["refusal"],
            )
        trees[formula] = lightened(answer["html"], styled)
    return {formula: str(tree) for formula, tree in trees.items()}, {
        SHEET: cut_faces(css, package, trees.values()).encode(),
        "katex/LICENSE": package["LICENSE"],
        "katex/LICENSE-fonts": (HERE / "LICENSE-fonts").read_bytes(),
    }


def _answers(formulas: list[Formula], package: Files) -> list[dict[str, str]]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, "katex.mjs").write_bytes(package["dist/katex.mjs"])
        Path(scratch, "formulas.json").write_text(json.dumps(formulas))
        node(Path(shutil.copy(HERE / "typeset.mjs", scratch)))
        return json.loads(Path(scratch, "answers.json").read_bytes())
