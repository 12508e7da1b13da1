"""Sphinx writes each formula as TeX. When it has finished, they are all typeset at once."""

from html import escape
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from ensemble_lib.book import BookError
from ensemble_lib.book.site.formulas.typesetting import typeset
from ensemble_lib.book.system.files import write_whole


def write_tex(writer: HTML5Translator, node: nodes.math | nodes.math_block) -> None:
    """As it was written. Sphinx's own way wraps several lines in `split`, which takes no tag."""
    tag, form = ("span", r"\({}\)") if isinstance(node, nodes.math) else ("div", r"\[{}\]")
    start = writer.starttag(node, tag, "", CLASS="math notranslate")
    writer.body.append(f"{start}{form.format(escape(node.astext()))}</{tag}>")
    raise nodes.SkipNode


def typeset_pages(app: Sphinx, error: Exception | None) -> None:
    """A formula that KaTeX refuses is a warning, which fails the build."""
    site = Path(app.outdir)
    files = [] if error else sorted(site.rglob("*.html"))
    written = {file.relative_to(site).as_posix(): file.read_text("utf-8") for file in files}
    try:
        pages, needed = typeset(written, with_katex=app.config.ensemble_live)
    except BookError as refusal:
        logging.getLogger(__name__).warning(str(refusal))
        return
    for name, page in pages.items():
        (site / name).write_bytes(page.encode())
    for name, contents in needed.items():
        write_whole(site / "_static" / name, contents)
