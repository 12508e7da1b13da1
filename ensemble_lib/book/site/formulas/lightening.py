"""Fewer elements for the same picture. A phone must lay out hundreds of formulas in a chapter."""

import re
from itertools import chain, islice

from bs4 import BeautifulSoup, Tag

UNREAD = re.compile(r'<annotation .*?</annotation>|</?semantics>| xmlns="[^"]*"', re.DOTALL)
BY_DEPTH = {"vlist", "katex-inner"}  # KaTeX's sheet finds the spans in these by their depth
PLACE = re.compile(r"top:(?P<top>[-\d.]+)em;(?P<margins>.*)")


def lightened(html: str, styled: set[str]) -> BeautifulSoup:
    """KaTeX's HTML, less its copy of the TeX, and less the classes that are not `styled`."""
    tree = BeautifulSoup(UNREAD.sub("", html), "html.parser")
    for scripts in tree.find_all("span", class_="msupsub"):
        _unstack(scripts)
    for span in tree.find_all("span", class_=True):
        classes = span.get_attribute_list("class")
        classes[:] = [name for name in classes if name in styled]
        if not classes:
            del span["class"]
            holders = [one.get_attribute_list("class") for one in islice(span.parents, 2)]
            if not span.attrs and BY_DEPTH.isdisjoint(chain(*holders)):
                span.unwrap()
    return tree


def _unstack(scripts: Tag) -> None:
    """KaTeX stacks a subscript and a superscript in a table. One alone needs only to be shifted."""
    levels = scripts.find_all(class_="vlist", limit=1)[0].find_all(recursive=False)
    overlaps = scripts.find(class_="katex-inner")  # as in ≠, whose stroke needs a line's height
    if len(levels) == 1 and not overlaps and (place := PLACE.fullmatch(str(levels[0]["style"]))):
        strut, script = levels[0].find_all(recursive=False)
        rise = -float(place["top"]) - float(re.sub(r"[^\d.]", "", str(strut["style"])))
        del scripts["class"]
        scripts["style"] = f"vertical-align:{rise:.4f}em;line-height:0;{place['margins']}"
        scripts.clear()
        scripts.append(script)
