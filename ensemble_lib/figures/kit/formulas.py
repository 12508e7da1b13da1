"""Words with `$formulas$` in them, as nested lists that the renderers draw.

A player must work in a notebook and in a saved picture, where there is no MathJax. So its formulas
keep to a small part of TeX, which the slides and the handout can also give to KaTeX as it stands.
"""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

#: Text, or a list of a kind and its nodes. The kinds are "math", "i", "sub", "sup", "stack",
#: "frac", "binom", "root" and "part".
Node = Any

LETTERS = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "eta": "η", "lambda": "λ", "sigma": "σ"}
LETTERS |= {"mu": "μ", "rho": "ρ", "kappa": "κ"}
SIGNS = {"le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "in": "∈", "notin": "∉", "cup": "∪"}
SIGNS |= {"times": "×", "cdot": "·", "div": "÷", "dots": "…", "cdots": "⋯", "sum": "Σ"}
SIGNS |= {"partial": "∂", "leftarrow": "←", "to": "→", "setminus": "∖", "emptyset": "∅"}
SIGNS |= {",": "\u2009", "quad": "\u2003", "{": "{", "}": "}", "%": "%", "ell": "ℓ"}
SIGNS |= {"lfloor": "⌊", "rfloor": "⌋"}
SIGNS |= {name: name for name in ("ln", "log", "exp", "arg", "min", "max")}
ALPHABETS = {"mathcal": "SCRIPT", "mathbb": "DOUBLE-STRUCK", "mathfrak": "FRAKTUR"}
UPRIGHT = "text", "operatorname", "mathrm"
TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.DOTALL)
SMALL = {
    "sub": str.maketrans("0123456789+−=ijkt", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₜ", " "),
    "sup": str.maketrans("0123456789+−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", " "),
}


def number(value: float, digits: int = 3, largest: int = 0) -> str:
    """With these decimals, or as a fraction if it is one whose denominator is at most `largest`."""
    exact = Fraction(float(value)).limit_denominator(max(largest, 1))
    text = (
        str(exact)
        if abs(float(exact) - value) < 1e-12
        else f"{round(value, digits) + 0:.{digits}f}"
    )
    return text.replace("-", "−")


def frac(above: object, below: object) -> str:
    """The TeX of a fraction."""
    return rf"\frac{{{above}}}{{{below}}}"


@lru_cache(maxsize=256)
def parsed(text: str) -> list[Node]:
    """The nodes of words with formulas in them."""
    return [
        ["math", *_group(iter(TOKEN.findall(part)))] if place % 2 else part
        for place, part in enumerate(text.split("$"))
        if part
    ]


def as_text(nodes: list[Node]) -> str:
    """The same on one line, with no markup."""
    text = ""
    for node in nodes:
        more = node if isinstance(node, str) else _flattened(*node)
        text += f"({more})" if node[0] == "frac" and text.endswith(("ln ", "log ")) else more
    return text


def _flattened(kind: str, *nodes: Node) -> str:
    if kind == "frac":
        parts = [as_text([one]) for one in nodes]
        return "/".join(f"({one})" if re.search("[ /]", one) else one for one in parts)
    if kind == "binom":
        return f"C({as_text([nodes[0]])}, {as_text([nodes[1]])})"
    text = as_text([*nodes[::-1]] if kind == "stack" else [*nodes])
    if kind == "root":
        return f"√{text}" if text.isalnum() else f"√({text})"
    if kind not in SMALL:
        return text
    if all(ord(letter) in SMALL[kind] for letter in text):
        return text.translate(SMALL[kind])
    return {"sub": "_", "sup": "^"}[kind] + (text if len(text) == 1 else f"({text})")


def _group(tokens: Iterator[str]) -> list[Node]:
    """Up to the closing brace. A space that is written is shown."""
    nodes: list[Node] = []
    while (token := next(tokens, "}")) != "}":
        node, last = _node(token, tokens), nodes[-1] if nodes else None
        if isinstance(node, str) and isinstance(last, str):
            nodes[-1] += node
        elif token == "^" and isinstance(last, list) and last[0] == "sub":
            nodes[-1] = ["stack", node, last]
        else:
            nodes.append(node)
    return nodes


def _node(token: str, tokens: Iterator[str]) -> Node:
    def argument() -> Node:
        return _node(next(tokens), tokens)

    if token == "{":
        return ["part", *_group(tokens)]
    if token in "_^":
        return ["sub" if token == "_" else "sup", argument()]
    if token[0] != "\\":
        is_variable = token.isalpha() and token < "\u0400" and token != "Σ"
        return ["i", token] if is_variable else token.replace("-", "−").replace("'", "′")
    if (name := token[1:]) in ("frac", "binom"):
        return [name, ["part", argument()], ["part", argument()]]
    if name == "sqrt":
        return ["root", ["part", argument()]]
    if name == "bar":
        return ["i", unicodedata.normalize("NFC", as_text([argument()]) + "\u0304")]
    if name in UPRIGHT:
        return as_text([argument()])
    if name in ALPHABETS:
        return unicodedata.lookup(f"MATHEMATICAL {ALPHABETS[name]} CAPITAL {as_text([argument()])}")
    return ["i", LETTERS[name]] if name in LETTERS else SIGNS[name]
