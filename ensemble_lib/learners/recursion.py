"""A decision tree as the textbook grows it: by recursion, in plain Python.

This is slow, so the estimators in `tree.py` call `engine/` instead. The tests hold the engine to
this function, in exact fractions.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf, nextafter
from typing import Any

from ensemble_lib.base.arrays import TIE

#: Each row is (x, y, weight), where x has a cell for each attribute and an empty cell is NaN.
Examples = list[tuple[Any, Any, Any]]
#: For each attribute, its categories. There are none if it holds numbers.
Attributes = Sequence[Sequence[str] | None]
#: An attribute's position, and a threshold unless it holds categories.
Test = tuple[int, float | None]


@dataclass
class Node:
    """A leaf, until it is given a test and a child for each outcome of that test."""

    answer: Any
    test: Test | None = None
    children: dict[Any, "Node"] = field(default_factory=dict)  #: by category, or by x > threshold


def grow_tree(D: Examples, A: Attributes, impurity: Callable[..., Any], depth: float = inf) -> Node:
    """The textbook's Figure 4.2. `impurity(D)` is the rows' weight times their impurity."""
    weights = class_weights(D)
    node = Node(answer=max(weights, key=lambda c: (weights[c], c)))  # line 1
    if len(weights) == 1:  # lines 2–4: one class is left
        return node
    tests = list(possible_tests(D, A))
    if not tests or depth == 0:  # lines 5–7: no attribute tells the rows apart
        return node
    before = impurity(D)
    gain = {test: before - sum(map(impurity, split(D, A, test).values())) for test in tests}
    enough = max(gain.values()) - TIE * before  # gains that differ only by rounding are tied
    node.test = next(test for test in tests if gain[test] >= enough)  # line 8
    for v, D_v in split(D, A, node.test).items():  # lines 9–10: a branch for each outcome
        if not D_v:  # lines 11–12: no row came, so answer as the parent does
            node.children[v] = Node(node.answer)
        else:  # lines 13–14. A stays whole: a categorical attribute, once used, offers no test
            node.children[v] = grow_tree(D_v, A, impurity, depth - 1)
    return node  # the output


def leaf_of(node: Node, x: Any) -> Node:
    """Where a row with no empty cell stops. That node's answer is the tree's."""
    if node.test is None:
        return node
    j, threshold = node.test
    child = node.children.get(x[j] if threshold is None else x[j] > threshold)
    return leaf_of(child, x) if child else node


def class_weights(D: Examples) -> Counter[Any]:
    """The weight of each class that is among the rows."""
    weights = Counter[Any]()
    for _, y, weight in D:
        weights[y] += weight
    return weights


def possible_tests(D: Examples, A: Attributes) -> Iterator[Test]:
    """Every test that would part the rows. A categorical attribute that was used has none left."""
    for j, categories in enumerate(A):
        values = sorted({x[j] for x, _, _ in D if x[j] == x[j]})  # NaN is not equal to itself
        if not categories:
            for low, high in pairwise(values):  # between adjacent floats, the middle may be `high`
                yield j, min((low + high) / 2, nextafter(high, low))
        elif len(values) > 1:
            yield j, None


def split(D: Examples, A: Attributes, test: Test) -> dict[Any, Examples]:
    """The rows that take each branch. Those with an empty cell follow the heaviest."""
    j, threshold = test
    parts: dict[Any, Examples] = {v: [] for v in A[j] or (False, True)}
    for x, y, weight in D:
        if x[j] == x[j]:
            parts[x[j] if A[j] else x[j] > threshold].append((x, y, weight))
    heaviest = max(parts.values(), key=lambda part: class_weights(part).total())
    heaviest += [(x, y, weight) for x, y, weight in D if x[j] != x[j]]
    return parts
