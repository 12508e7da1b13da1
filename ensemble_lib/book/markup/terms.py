"""A term is given in bold, and followed by its name in the other language, in brackets."""

import re

CHINESE_NAME = re.compile(r"[^()（）*一-鿿]{0,40}[(（][^()（）]*[一-鿿]")
ENGLISH_NAME = re.compile(r"（([^（）；一-鿿]+)[；）]")
BOLD = re.compile(r"\*\*(.+?)\*\*(?=(.*))")


def term_anchor(bold: str, after: str) -> str | None:
    """If the bold words are a term, its anchor, which is made of its English in both editions."""
    if re.search("[一-鿿]", bold):
        english = (found := ENGLISH_NAME.match(after)) and found[1]
    else:
        english = CHINESE_NAME.match(after) and bold
    return "term-" + re.sub(r"\W+", "-", english.lower()).strip("-") if english else None


def terms_in(markdown: str) -> set[str]:
    """The anchors of the terms that a text gives."""
    return {anchor for pair in BOLD.findall(markdown) if (anchor := term_anchor(*pair))}
