"""Time our ensembles against scikit-learn's: same process, same settings, one thread."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn import datasets, ensemble, linear_model, model_selection, tree
from threadpoolctl import threadpool_limits

import ensemble_lib as ours
from ensemble_lib.base.arrays import Array
from ensemble_lib.base.html import Table
from ensemble_lib.datasets import load_watermelon, make_friedman, make_nested_spheres

PREDICTION_TARGET = 1.3
MEMORY_TARGET_MB = 100
SHAPES = ((50_000, 20), 100), ((200, 20_000), 2)  # each with its number of classes
GROWTH_TARGET = 1.1  # as scikit-learn's, to within the tenth by which ratios vary between runs


@dataclass(frozen=True)
class Case:
    """One fit to time. `held_out` is None where the score must come from cross-validation."""

    name: str
    target: float
    models: tuple[Any, Any]
    data: tuple[Array, Array]
    held_out: tuple[Array, Array] | None = None


def boosted_stumps(size: int) -> tuple[Any, Any]:
    return (
        ours.AdaBoostClassifier(ours.DecisionStump("gini"), size),
        ensemble.AdaBoostClassifier(n_estimators=size, random_state=0),
    )


def bagged_trees(size: int) -> tuple[Any, Any]:
    return (
        ours.BaggingClassifier(ours.DecisionTreeClassifier("gini"), size, random_state=0),
        ensemble.BaggingClassifier(tree.DecisionTreeClassifier(), size, random_state=0),
    )


def forests(size: int) -> tuple[Any, Any]:
    settings = {"criterion": "gini", "max_features": "sqrt", "random_state": 0}
    kinds: tuple[Any, Any] = ours.RandomForestClassifier, ensemble.RandomForestClassifier
    return kinds[0](size, **settings), kinds[1](size, **settings)


def gradient_boosted(size: int) -> tuple[Any, Any]:
    settings: dict[str, Any] = {"n_estimators": size, "max_depth": 3, "learning_rate": 0.1}
    return ours.GradientBoostingRegressor(**settings), ensemble.GradientBoostingRegressor(
        **settings
    )


def wide_problem(n_rows: int) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
    X, y = datasets.make_classification(n_rows + 5000, 16, n_informative=10, random_state=0)
    return (X[:n_rows], y[:n_rows]), (X[n_rows:], y[n_rows:])


def cases() -> list[Case]:
    def pair(data: Any) -> tuple[Array, Array]:
        return data.X, data.y

    melons = pair(load_watermelon())
    spheres = [pair(make_nested_spheres(n, random_state=n)) for n in (2000, 10_000)]
    many_spheres = [pair(make_nested_spheres(n, random_state=n)) for n in (20_000, 5000)]
    friedman = [pair(make_friedman(n, random_state=n)) for n in (2000, 10_000)]
    cancer = datasets.load_breast_cancer(return_X_y=True)
    return [
        Case("AdaBoost, 200 stumps, melons", 0.15, boosted_stumps(200), melons),
        Case("Bagging, 200 trees, melons", 0.15, bagged_trees(200), melons),
        Case("Forest of 200, melons", 0.15, forests(200), melons),
        Case("AdaBoost, 400 stumps, 2,000 × 10", 0.1, boosted_stumps(400), *spheres),
        Case("Forest of 100, 569 × 30", 0.3, forests(100), cancer),
        Case("Forest of 100, digits", 0.8, forests(100), datasets.load_digits(return_X_y=True)),
        Case("Forest of 100, 20,000 × 16", 0.6, forests(100), *wide_problem(20_000)),
        Case("Forest of 100, 20,000 spheres × 10", 0.6, forests(100), *many_spheres),
        Case("Gradient boosting, 200 trees, 2,000 × 10", 0.9, gradient_boosted(200), *friedman),
    ]


def cpu_seconds(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """The least CPU time of each job. They take turns, so that a busy spell slows all alike."""
    best = [np.inf] * len(jobs)
    for _ in range(repeats):
        for i, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[i] = min(best[i], time.process_time() - start)
    return best


def against(ratio: float, target: float) -> str:
    return f"{ratio:.2f} (≤ {target:g}{'' if ratio <= target else ' MISSED'})"


def held_out_score(model: Any, case: Case) -> float:
    if case.held_out:
        return float(model.score(*case.held_out))
    splits = model_selection.StratifiedKFold(5, shuffle=True, random_state=0)
    return float(model_selection.cross_val_score(model, *case.data, cv=splits).mean())


def compare(case: Case) -> list[str]:
    repeats = 2 if len(case.data[1]) > 10_000 else 5

    def fit_anew(model: Any, seeds: Iterator[int]) -> None:
        """With a seed that it has not had, since ours keeps small samples. The last is 0."""
        model.set_params(random_state=next(seeds)).fit(*case.data)

    jobs = (partial(fit_anew, model, reversed(range(repeats))) for model in case.models)
    fit = cpu_seconds(*jobs, repeats=repeats)
    predict = cpu_seconds(*(partial(model.predict, case.data[0]) for model in case.models))
    ratio = predict[0] / predict[1]
    return [
        case.name,
        f"{fit[0]:.3f} / {fit[1]:.3f}",
        against(fit[0] / fit[1], case.target),
        against(ratio, PREDICTION_TARGET),
        " / ".join(f"{held_out_score(model, case):.3f}" for model in case.models),
    ]


def peak_mb(model: Any, data: tuple[Array, Array]) -> float:
    tracemalloc.start()
    model.fit(*data)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return peak


def growth(name: str, models: tuple[Any, Any], n: int = 2000) -> list[str]:
    """The time on ten times the rows over the time on n: ours, theirs, and the two compared."""
    problems = [wide_problem(rows)[0] for rows in (n, 10 * n)]
    times = cpu_seconds(*(partial(m.fit, *data) for m in models for data in problems), repeats=2)
    mine, theirs = times[1] / times[0], times[3] / times[2]
    return [name, f"{mine:.1f}", f"{theirs:.1f}", against(mine / theirs, GROWTH_TARGET)]


def awkward_shapes() -> Iterator[list[str]]:
    """Many classes, many columns and many categories: one fit each, on random numbers."""
    rng = np.random.default_rng(0)
    tall, wide = ((rng.random(shape), rng.integers(K, size=shape[0])) for shape, K in SHAPES)
    stumps = ours.DecisionStump("gini"), tree.DecisionTreeClassifier(max_depth=1)
    lines = ours.LogisticRegression(), linear_model.LogisticRegression()
    for name, models, data in [
        ("A stump, 50,000 × 20, 100 classes", stumps, tall),
        ("Logistic regression, 200 × 20,000", lines, wide),
        ("Forest of 100, 200 × 20,000", forests(100), wide),
    ]:
        times = cpu_seconds(*(partial(model.fit, *data) for model in models), repeats=2)
        yield [name, "{:.2f} / {:.2f}".format(*times), f"{peak_mb(models[0], data):.0f}"]
    texts = rng.integers(250, size=(5000, 4)).astype(str).astype(object) + "th"
    peak = peak_mb(forests(100)[0], (texts, rng.integers(2, size=5000)))
    yield ["Forest of 100, 5,000 × 4 with 250 categories", "–", f"{peak:.0f}"]


def main() -> None:
    header = ["ours / scikit-learn", "fit, CPU s", "fit ratio", "predict ratio", "held-out score"]
    print(Table(header, map(compare, cases())))
    peak = peak_mb(forests(100)[0], wide_problem(20_000)[0])
    print(f"Peak MB allocated by the forest on 20,000 × 16: {against(peak, MEMORY_TARGET_MB)}")
    print(Table(["ours / scikit-learn", "fit, CPU s", "our peak, MB"], awkward_shapes()))
    growths = [
        growth("AdaBoost, 50 stumps", boosted_stumps(50)),
        growth("Forest of 100", forests(100)),
        growth("Gradient boosting, 20 trees", gradient_boosted(20)),
    ]
    print(Table(["time at 20,000 rows / at 2,000", "ours", "scikit-learn", "ratio"], growths))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
