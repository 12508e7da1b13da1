"""Keep together what a browser would part at the end of a line."""

import re

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

OPENING, CLOSING = re.compile(r"[(（“‘]*\Z"), re.compile(r"[.,;:?!)。，、；：？！）”’]*")
CHAPTER = re.compile(r"第 \d+ 章")
UNBROKEN = "eb-unbroken"


def keep_together(_app: Sphinx, page: nodes.document) -> None:
    """A formula keeps the punctuation beside it, and a chapter's Chinese name stays whole."""
    for formula in list(page.findall(nodes.math)):
        siblings, place = formula.parent, formula.parent.index(formula)
        closing = _take(siblings, place + 1, CLOSING)
        opening = _take(siblings, place - 1, OPENING)
        if opening or closing:
            siblings[place] = holder = nodes.inline(classes=[UNBROKEN])
            holder += [nodes.Text(opening), formula, nodes.Text(closing)]
    for link in list(page.findall(addnodes.pending_xref)):
        if CHAPTER.fullmatch(link.astext()):
            link.replace_self(holder := nodes.inline(classes=[UNBROKEN]))
            holder += link


def _take(siblings: nodes.Element, place: int, marks: re.Pattern[str]) -> str:
    """Remove these marks from the text at that place, if it is text, and return them."""
    if not (0 <= place < len(siblings) and isinstance(text := siblings[place], nodes.Text)):
        return ""
    found = marks.search(text)
    assert found  # it may be empty
    siblings[place] = nodes.Text(text[: found.start()] + text[found.end() :])
    return found[0]
