"""Time every public name at a usual size, and at ten times the rows, the columns and the classes.

Then hold the two learners that were once far too slow to their targets, on tables of several kinds.
Words on the command line pick entries: `everything.py Forest metrics`, `everything.py targets`.
"""

import pkgutil
import re
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from entries import EQUIVALENTS, ESTIMATORS, FUNCTIONS, UNTIMED, Problem
from fitting import against, cpu_seconds
from sklearn import base, datasets, linear_model, metrics, neighbors, preprocessing
from threadpoolctl import threadpool_limits

import ensemble_lib as lib
from ensemble_lib.base.arrays import Array
from ensemble_lib.base.html import Table
from ensemble_lib.book.site.reference import reference

SIZES = {
    "500 × 10, 3 classes": (500, 10, 3),
    "5,000 rows": (5000, 10, 3),
    "100 columns": (500, 100, 3),
    "30 classes": (500, 10, 30),
}
LOGISTIC_TARGET, NEIGHBOURS_TARGET = 5, 3


def public_names() -> Iterator[str]:
    """The classes and functions of the reference page, by their paths below `ensemble_lib`."""
    module = ""
    for kind, name in re.findall(r"\.\. auto(\w+):: (\S+)", reference(Path())):
        if kind == "module":
            module = name
        else:
            yield f"{module}.{name}".removeprefix("ensemble_lib.")
    yield "checks"


def unaccounted() -> list[str]:
    """Public names with no entry and no reason, and entries or reasons with no public name."""
    listed = {*FUNCTIONS, *(type(ours).__name__ for ours, _ in ESTIMATORS)}
    listed |= {name for names in UNTIMED.values() for name in names.split()}
    public = set(public_names())
    modules = {name: name.rpartition(".")[0] for name in public if name not in listed}
    missing = [name for name, module in modules.items() if module not in listed - {"checks"}]
    return sorted([*missing, *(listed - public - set(modules.values()))])


def best_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The least CPU time of each job: of one run if they are slow, and of up to twenty if quick."""
    first = cpu_seconds(*jobs, repeats=1)
    more = cpu_seconds(*jobs, repeats=min(19, int(0.6 / (sum(first) + 0.01))))
    return list(map(min, first, more))


def beside(times: list[float], usual: float) -> str:
    """Milliseconds, with their ratio to the equivalent's or else their growth from the usual."""
    ms = f"{times[0] * 1000:.{1 if times[0] < 0.1 else 0}f}"
    return f"{ms} ({times[0] / times[1]:.2f})" if times[1:] else f"{ms} ×{times[0] / usual:.1f}"


def estimator_lines(pair: tuple[Any, Any], problems: list[Problem]) -> Iterator[list[str]]:
    models, classifies = [one for one in pair if one is not None], base.is_classifier(pair[0])
    fits, predictions, scores = [], [], []
    for p in problems if classifies else problems[:-1]:
        y, new_y = (p.y, p.new_y) if classifies else (p.f, p.new_f)
        fits.append(best_seconds(*(partial(model.fit, p.X, y) for model in models)))
        predictions.append(best_seconds(*(partial(model.predict, p.new_X) for model in models)))
        scores.append(" / ".join(f"{model.score(p.new_X, new_y):.3f}" for model in models))
    blank = [] if classifies else ["–"]
    for name, sizes in (f"{type(pair[0]).__name__} fit", fits), ("predict", predictions):
        yield [name, *(beside(times, sizes[0][0]) for times in sizes), *blank]
    yield ["score", *scores, *blank]


def function_line(name: str, problems: list[Problem]) -> list[str]:
    def finished(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        result = function(*arguments)
        return list(result) if isinstance(result, Iterator) else result

    module, _, last = name.rpartition(".")
    functions = [pkgutil.resolve_name(f"ensemble_lib.{module}:{last}")]
    functions += [EQUIVALENTS[name]] if name in EQUIVALENTS else []
    calls = [[partial(finished, one, FUNCTIONS[name](p)) for one in functions] for p in problems]
    sizes, gap = [best_seconds(*pair) for pair in calls], ""
    if functions[1:] and module != "datasets":  # tables are drawn at random, or are no numbers
        gap = f"{np.mean([np.mean(abs(ours() - theirs())) for ours, theirs in calls]):.0e}"
    return [name, *(beside(times, sizes[0][0]) for times in sizes), gap]


def tables(n: int, d: int, K: int) -> Iterator[tuple[str, Array, Array, Array]]:
    """(kind, X, y, weights), each with 2n rows: half to fit and half to test."""
    rng = np.random.default_rng(0)
    X, equal = rng.normal(size=(2 * n, d)), np.ones(2 * n)
    scores = X @ rng.normal(size=(d, K)) * 2 / d**0.5
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)  # as the softmax would draw them
    yield "independent columns", X, y, equal
    yield "labels at random", X, rng.permutation(y), equal
    yield "correlated columns", X + 3 * rng.normal(size=(2 * n, 1)), y, equal
    yield "wild units", X * 10.0 ** rng.integers(-6, 7, d) + 1e3, y, equal
    yield "separable classes", X, scores.argmax(axis=1), equal
    yield "far clusters", *datasets.make_blobs(2 * n, d, centers=K, random_state=0), equal
    yield "unequal weights", X, y, rng.lognormal(0, 2, 2 * n)


def logistic_lines(n: int, d: int, K: int) -> Iterator[list[str]]:
    """Theirs is given standardised columns, outside its time, so both minimise the same thing."""
    for kind, X, y, weights in tables(n, d, K):
        w = weights[:n]
        Z = preprocessing.StandardScaler().fit(X[:n], sample_weight=w).transform(X)
        sides = (lib.LogisticRegression(), X), (linear_model.LogisticRegression(), Z)
        times = cpu_seconds(*(partial(m.fit, rows[:n], y[:n], w) for m, rows in sides), repeats=3)
        reached = [
            metrics.log_loss(y[:n], m.predict_proba(rows[:n]), sample_weight=w, normalize=False)
            + np.sum((m.coef_ * (sides[0][0].scaling_.spread if rows is X else 1)) ** 2) / 2
            for m, rows in sides
        ]
        yield [
            f"Logistic fit, {n:,} × {d}, {K} classes, {kind}",
            "{:.3f} / {:.3f}".format(*times),
            against(times[0] / times[1], LOGISTIC_TARGET),
            " / ".join(f"{m.score(rows[n:], y[n:]):.3f}" for m, rows in sides),
            "{:.2f} / {:.2f}".format(*reached)
            + " MISSED" * int(reached[0] > reached[1] * 1.000001),
        ]


def neighbour_lines(n: int = 10_000, d: int = 100) -> Iterator[list[str]]:
    _, X, y, _ = next(tables(n, d, 2))
    for kind, rows in ("normal", X), ("offset by 1e6", X + 1e6), ("0 or 1", 1.0 * (X > 1)):
        models = lib.KNeighborsClassifier(), neighbors.KNeighborsClassifier()
        jobs = [partial(model.fit(rows[:n], y[:n]).score, rows[n:], y[n:]) for model in models]
        times = cpu_seconds(*jobs, repeats=2)
        yield [
            f"Neighbours' predict, {n:,} × {d}, {kind}",
            "{:.3f} / {:.3f}".format(*times),
            against(times[0] / times[1], NEIGHBOURS_TARGET),
            " / ".join(f"{job():.3f}" for job in jobs),
            "–",
        ]


def main(words: list[str]) -> None:
    def wanted(name: str) -> bool:
        return not words or any(word in name for word in words)

    if names := unaccounted():
        sys.exit(f"entries.py and the reference page disagree about: {', '.join(names)}")
    print("CPU ms, with (ours / theirs) or, where they have no equivalent, ×growth")
    with tempfile.TemporaryDirectory() as folder:
        problems = [Problem(*size, Path(folder)) for size in SIZES.values()]
        pairs = [pair for pair in ESTIMATORS if wanted(type(pair[0]).__name__)]
        lines = [line for pair in pairs for line in estimator_lines(pair, problems)]
        print(Table(["", *SIZES], lines), flush=True)
        lines = [function_line(name, problems) for name in FUNCTIONS if wanted(name)]
        print(Table(["", *SIZES, "results differ by"], lines), flush=True)
    if wanted("targets"):
        lines = [*logistic_lines(5000, 300, 10), *logistic_lines(2000, 30, 100), *neighbour_lines()]
        print(Table(["ours / scikit-learn", "CPU s", "ratio", "held-out score", "loss"], lines))
        if any("MISSED" in cell for line in lines for cell in line):
            sys.exit("A target was missed.")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", module="sklearn")  # of its limits on steps and batches
    with threadpool_limits(1):
        main(sys.argv[1:])
