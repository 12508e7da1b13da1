"""What the two players of gradient boosting share: the cuts that are tried, and written sums."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ensemble_lib.base.arrays import Bools, Floats
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit import AlgorithmLine
from ensemble_lib.figures.kit.formulas import number
from ensemble_lib.learners.engine import binned
from ensemble_lib.learners.newton_tree import split_gain

LOOP = AlgorithmLine("2", tr("For each round"), r"t = 1, \dots, T")


class Cuts(NamedTuple):
    """Where each cut of a column is, the sums of g and h on its two sides, and its gain."""

    at: Floats
    G_L: Floats
    H_L: Floats
    G_R: Floats
    H_R: Floats
    gain: Floats


def cuts_of(column: Floats, g: Floats, h: Floats, reg_lambda: float, node: Bools) -> Cuts:
    """The cuts that divide a node's rows. Of those that divide them alike, the lowest stands."""
    edges, codes = binned(column, np.ones(len(column)), max(len(column), 2))
    codes = codes[node].astype(np.intp)
    filled = np.unique(codes)[:-1]
    G_L, H_L = (np.bincount(codes, one[node]).cumsum()[filled] for one in (g, h))
    sums = G_L, H_L, g[node].sum() - G_L, h[node].sum() - H_L
    return Cuts(edges[filled], *sums, split_gain(*sums, reg_lambda))


def short(value: float, digits: int = 4) -> str:
    """With at most these decimals."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def bracketed(text: str) -> str:
    """A number that may follow × or go under a square."""
    return f"({text})" if text.startswith("−") else text


def added(terms: Iterable[str]) -> str:
    """Such as "2 − 1 + 3"."""
    return " + ".join(terms).replace("+ −", "− ")


def summed(terms: Sequence[float], total: float) -> str:
    """Such as "2 − 1 + 3 = 4", but with ≈ if the terms as they are shown give another total."""
    exact = short(sum(round(one, 4) for one in terms)) == short(total)
    return f"{added(map(short, terms))} {'=' if exact else '≈'}\u00a0{short(total)}"
