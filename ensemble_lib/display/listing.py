"""Python as coloured HTML that fits any width: a long line goes on under its own indentation.

It brings its own styles and needs no highlighter, so it is the same in a page, after a Run, in a
notebook and on paper.
"""

import keyword
import re
from collections.abc import Iterator
from html import escape

from ensemble_lib.base.code_words import TEXT

WORD = re.compile(
    rf"\b(?:(?P<keyword>{'|'.join(keyword.kwlist)})|(?P<number>\d[\w.]*)"
    r"|(?P<name>(?:(?<=\bdef )|(?<=\bclass ))\w+))\b"
)
#: Each kind takes the book's colour, or else JupyterLab's for the kind that is named here.
COLOURS = {kind: kind for kind in ("keyword", "number", "string", "comment")} | {"name": "def"}
#: The font is the PDF's, the site's or JupyterLab's, which would otherwise use that of its prose.
FONT = "var(--mono,var(--pst-font-family-monospace,var(--jp-code-font-family,monospace)))"
BLOCK = f"font-family:{FONT};white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere"
LINE = "display:inline-block;vertical-align:top;box-sizing:border-box;width:100%"
#: A comment that does not fit beside its code goes under it whole.
BESIDE = "display:inline-block;vertical-align:top;text-indent:0;"
HANG = 2  # half a level, so that the rest of a line is not taken for a block
Piece = tuple[str, str]  # a kind, which is "" for plain code, and its text


def listing(code: str) -> str:
    """The code, whose text is unchanged for a reader who copies it."""
    lines: list[list[Piece]] = [[]]
    for kind, text in _pieces(code.rstrip("\n")):
        first, *others = text.split("\n")
        lines[-1].append((kind, first))
        lines += [[(kind, other)] for other in others]
    body = "\n".join(map(_line, lines))
    return f'<div class="highlight"><pre class="eb-listing" style="{BLOCK}">{body}</pre></div>'


def _pieces(code: str) -> Iterator[Piece]:
    end = 0
    for found in TEXT.finditer(code):
        start = found.start() + len(found["indent"] or found["keyword"] or "")
        yield from _plain(code[end:start])
        end = found.end()
        yield "comment" if code[start] == "#" else "string", code[start:end]
    yield from _plain(code[end:])


def _plain(code: str) -> Iterator[Piece]:
    end = 0
    for found in WORD.finditer(code):
        yield "", code[end : found.start()]
        yield found.lastgroup or "", found[0]
        end = found.end()
    yield "", code[end:]


def _line(pieces: list[Piece]) -> str:
    whole = "".join(text for _, text in pieces)
    has_code = any(text.strip() for kind, text in pieces if kind not in ("string", "comment"))
    indent = len(whole) - len(whole.lstrip(" "))
    hang = indent + HANG * (has_code or whole.lstrip().startswith("#"))
    parts = []
    for kind, text in pieces:
        html = escape(text, quote=False)
        if kind:
            colour = f"color:var(--eb-{kind},var(--jp-mirror-editor-{COLOURS[kind]}-color))"
            beside = BESIDE if kind == "comment" and has_code else ""
            parts.append(f'<span style="{beside}{colour}">{html}</span>')
        else:
            parts.append(re.sub(r"\((?!\))", "(<wbr>", html))
    style = f"{LINE};padding-left:{hang}ch;text-indent:-{hang}ch"
    return f'<span style="{style}">{"".join(parts)}</span>'
