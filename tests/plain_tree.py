"""A slow, obvious, recursive tree in exact fractions, to hold the tree engine to."""

import math
from fractions import Fraction
from itertools import pairwise


def is_empty(cell):
    return cell != cell


def weight(rows):
    return sum(w for _, _, w in rows)


def cost(rows, criterion):
    """The rows' weight times their impurity."""
    total = weight(rows)
    if not rows:
        return 0
    if criterion == "squared":
        mean = sum(w * y for _, y, w in rows) / total
        return sum(w * (y - mean) ** 2 for _, y, w in rows)
    shares = [weight([r for r in rows if r[1] == label]) / total for label in {r[1] for r in rows}]
    if criterion == "entropy":
        return -total * sum(p * math.log2(p) for p in shares)
    return total * (1 - (max(shares) if criterion == "error" else sum(p * p for p in shares)))


def candidate_tests(rows, categories):
    """(attribute, threshold, number of branches, value -> branch), in the order that ties go."""
    for j, known in enumerate(categories):
        values = sorted({x[j] for x, _, _ in rows if not is_empty(x[j])})
        if known and len(values) > 1:
            yield j, None, len(known), known.index
        for low, high in () if known else pairwise(values):
            yield j, (low + high) / 2, 2, lambda value, cut=(low + high) / 2: int(value > cut)


def grow(rows, categories, criterion, depth):
    """None for a leaf, else (attribute, threshold, heaviest branch, subtrees)."""
    if len({y for _, y, _ in rows}) < 2 or depth == 0:
        return None
    options = []
    for j, threshold, n_branches, branch in candidate_tests(rows, categories):
        known = [row for row in rows if not is_empty(row[0][j])]
        parts = [[row for row in known if branch(row[0][j]) == b] for b in range(n_branches)]
        heaviest = max(range(n_branches), key=lambda b: weight(parts[b]))
        parts[heaviest] += [row for row in rows if is_empty(row[0][j])]
        options.append(
            (sum(cost(part, criterion) for part in parts), j, threshold, heaviest, parts)
        )
    if not options:
        return None
    limit = min(option[0] for option in options) + Fraction(1e-12) * cost(rows, criterion)
    _, j, threshold, heaviest, parts = next(option for option in options if option[0] <= limit)
    return j, threshold, heaviest, [grow(part, categories, criterion, depth - 1) for part in parts]


def plain_tree(X, y, weights, criterion, max_depth=None):
    columns = zip(*X, strict=True)
    categories = [list(dict.fromkeys(c for c in cells if isinstance(c, str))) for cells in columns]
    rows = [(x, label, Fraction(w)) for x, label, w in zip(X, y, weights, strict=True) if w]
    return grow(rows, categories, criterion, -1 if max_depth is None else max_depth)


def nested(nodes, node=0):
    """The engine's flat arrays in the form that `grow` returns."""
    if nodes.feature[node] < 0:
        return None
    threshold = None if math.isnan(nodes.threshold[node]) else nodes.threshold[node]
    below = [nested(nodes, child) for child in nodes.children(node)]
    return nodes.feature[node], threshold, nodes.heaviest[node], below


def random_table(rng, messy=True):
    """Few distinct values, so ties abound; if messy, with text columns and empty cells."""
    m, d = rng.integers(6, 40), rng.integers(1, 5)
    X = rng.integers(0, rng.choice([3, 6, 200]), size=(m, d)).astype(float).astype(object)
    for j in range(d if messy else 0):
        if rng.random() < 0.4:
            X[:, j] = rng.choice(list("pqrs"), size=m).tolist()
        X[rng.random(m) < rng.choice([0, 0.25]), j] = math.nan
    y = rng.integers(rng.integers(2, 5), size=m)
    y[:2] = 1, 0
    return X, y
