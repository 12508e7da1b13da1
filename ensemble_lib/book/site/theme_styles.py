"""Join other packages' style sheets into one, without the rules and icons that the site lacks."""

import base64
import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import tinycss2

from ensemble_lib.book.system.files import Files
from ensemble_lib.book.translation.fonts import cut_down

ICONS = "_static/vendor/fontawesome/webfonts/fa-solid-900.ttf"
ICON_FAMILY = re.compile(r'"Font Awesome \d Free"|Font\\? Awesome\\? \d\\? Free')
IMPORT = re.compile(r'@import "([^"]+)";')
ADDRESS = re.compile(r"""url\(["']?(?!["']?(?:data:|#))([^"')]+)["']?\)""")


def joined_styles(site: Files, names: list[str], classes: set[str]) -> bytes:
    """One sheet for `_static`. A selector that needs a class other than these is left out."""
    rules = tinycss2.parse_stylesheet("".join(_text(site, name) for name in names))
    # A font that is cut down may not keep its reserved name.
    css = ICON_FAMILY.sub('"Book Icons"', "\n".join(_needed(rules, classes)))
    icons = cut_down(site[ICONS], "".join(re.findall(r'"(.)"', css)), "Book Icons")
    address = f"data:font/woff2;base64,{base64.b64encode(icons).decode()}"
    css += f'\n@font-face{{font-family:"Book Icons";font-weight:900;src:url({address})}}\n'
    return re.sub(r"[^\0-\x7f]", lambda letter: f"\\{ord(letter[0]):x} ", css).encode()


def _text(site: Files, name: str) -> str:
    """The sheet with those that it imports, and with its addresses as from `_static`."""

    def beside(address: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(name), address))

    css = site[name].decode()
    css = ADDRESS.sub(lambda url: f'url("{beside(url[1]).removeprefix("_static/")}")', css)
    return IMPORT.sub(lambda other: _text(site, beside(other[1])), css)


def _needed(rules: list[Any], classes: set[str]) -> Iterator[str]:
    for rule in rules:
        if rule.type == "qualified-rule":
            if selectors := ",".join(_selectors(rule.prelude, classes)):
                yield f"{selectors}{{{' '.join(tinycss2.serialize(rule.content).split())}}}"
        elif rule.type == "at-rule" and rule.lower_at_keyword in ("media", "supports"):
            if inner := "".join(_needed(tinycss2.parse_rule_list(rule.content), classes)):
                yield f"@{rule.at_keyword}{tinycss2.serialize(rule.prelude)}{{{inner}}}"
        elif (rule.type == "at-rule" and "vendor/fontawesome" not in rule.serialize()) or (
            rule.type == "comment" and rule.value.startswith("!")
        ):
            yield rule.serialize()


def _selectors(tokens: list[Any], classes: set[str]) -> Iterator[str]:
    """Those of a list that can match. What stands in brackets, as in `:not()`, is one token."""
    commas = [place for place, token in enumerate(tokens) if token == ","]
    for start, end in zip([-1, *commas], [*commas, len(tokens)], strict=True):
        selector = tokens[start + 1 : end]
        if {one.value for dot, one in pairwise(selector) if dot == "."} <= classes:
            yield tinycss2.serialize(selector).strip()
