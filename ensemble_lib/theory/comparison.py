"""Compare models on a table, by cross-validation."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints
from ensemble_lib.base.errors import InputError, UnusedColumnWarning
from ensemble_lib.base.inputs import (
    as_generator,
    as_table,
    as_targets,
    as_values,
    check_count,
    check_option,
)
from ensemble_lib.base.labels import Labels
from ensemble_lib.base.words import later, sentences, tr, trn
from ensemble_lib.datasets import Dataset
from ensemble_lib.ensembles.adaboost import AdaBoostClassifier
from ensemble_lib.ensembles.bagging import BaggingClassifier, BaggingRegressor
from ensemble_lib.ensembles.forest import RandomForestClassifier, RandomForestRegressor
from ensemble_lib.ensembles.gradient_boosting import GradientBoostingRegressor
from ensemble_lib.ensembles.members import member_seeds, probabilities
from ensemble_lib.ensembles.newton_boosting import NewtonBoostingClassifier
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.engine import Encoding
from ensemble_lib.learners.pruning import PrunedTreeClassifier, PrunedTreeRegressor
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor
from ensemble_lib.theory.metrics import METRICS, recalls

MOST_CLASSES = 100
STUDENT_T = 12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262  # for 2 to 10 folds


def standard_error(errors: Data) -> float:
    """How far the mean of independent repeats is likely to be from the mean of endlessly many."""
    return float(np.std(errors, ddof=1) / np.sqrt(len(errors)))


def paired_margin(differences: Data, held_share: float) -> float:
    """Half the width of a 95% interval for the mean of the folds' differences between two methods.

    Folds share training rows, so the variance is raised as Nadeau and Bengio (2003) propose.
    `held_share` is the number of held-out rows over the number of training rows.
    """
    k = len(differences)
    t = STUDENT_T[k - 2] if k <= len(STUDENT_T) + 1 else 1.96 + 2.7 / (k - 1)
    return t * standard_error(differences) * float(np.sqrt(1 + k * held_share))


@dataclass(frozen=True)
class Comparison:
    """Each method's results on each fold."""

    errors: Mapping[str, Floats]  #: the share wrong, or the mean squared error
    classifies: bool
    failures: dict[str, str]  #: the methods that could not be fitted, with the reason
    passed_over: list[str]  #: the text columns with too many different texts to split on
    metric: str
    scores: Mapping[str, Floats]  #: by that metric
    recalls: Mapping[str, dict[Any, float]]  #: of each class, over all the held-out rows
    held_share: float

    @property
    def best(self) -> str:
        """The method with the best mean score."""
        sign = -1 if METRICS[self.metric].higher_is_better else 1
        return min(self.scores, key=lambda name: sign * self.scores[name].mean())

    def gap(self, first: str, second: str) -> tuple[float, float]:
        """The mean difference of two methods' scores, fold by fold, and its `paired_margin`."""
        differences = self.scores[first] - self.scores[second]
        return float(differences.mean()), paired_margin(differences, self.held_share)


def guess_task(y: Array) -> str:
    """Text, two values, or up to ten whole numbers that recur, are classes. The rest is numbers."""
    distinct = set(y.tolist())
    if len(distinct) <= 2 or not all(isinstance(value, int | float) for value in distinct):
        return "classification"
    codes = len(distinct) <= min(10, len(y) / 2) and all(value % 1 == 0 for value in distinct)
    return "classification" if codes else "regression"


def sample_rows(y: Array, size: int, least: int, random_state: int) -> Ints:
    """`size` rows at random, with `least` rows of each value of y, or all that it has."""
    order = as_generator(random_state).permutation(len(y))
    seen, turns = Counter[object](), []
    for value in y[order].tolist():
        turns.append(min(seen[value], least))
        seen[value] += 1
    return order[np.argsort(turns, kind="stable")[:size]]


def contestants(classifies: bool, n_estimators: int) -> dict[str, Any]:
    """The methods to compare. The first, a tree with no test, is the mark to beat."""
    if classifies:
        return {
            later("Commonest class"): DecisionTreeClassifier(max_depth=0),
            later("Pruned tree"): PrunedTreeClassifier(cv=5),
            later("AdaBoost"): AdaBoostClassifier(
                DecisionTreeClassifier(max_depth=3), n_estimators
            ),
            later("Gradient boosting"): NewtonBoostingClassifier(n_estimators, 0.1, 3),
            later("Bagging"): BaggingClassifier(n_estimators=n_estimators),
            later("Random forest"): RandomForestClassifier(n_estimators),
        }
    return {
        later("Mean"): DecisionTreeRegressor(max_depth=0),
        later("Pruned tree"): PrunedTreeRegressor(cv=5),
        later("Gradient boosting"): GradientBoostingRegressor(n_estimators=n_estimators),
        later("Bagging"): BaggingRegressor(n_estimators=n_estimators),
        later("Random forest"): RandomForestRegressor(n_estimators),
    }


def cross_validate(
    data: Dataset,
    task: str,
    cv: int = 5,
    n_estimators: int = 100,
    random_state: int = 0,
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
    *,
    metric: str | None = None,
    models: Mapping[str, Any] | None = None,
    folds: list[tuple[Ints, Ints]] | None = None,
) -> Comparison:
    """Hold out each fold in turn, and test on it every method fitted to the other folds.

    `models` take the place of the usual methods, and `folds` that of cv random ones.
    """
    check_option("task", task, ["classification", "regression"])
    classifies, X = task == "classification", as_table(data.X)
    if len(data.feature_names) != X.shape[1]:
        raise InputError(
            "The Dataset has {} columns and {} column names. Give one name for each column of X.",
            X.shape[1],
            len(data.feature_names),
        )
    y = (as_targets if classifies else as_values)(data.y, len(X))
    labels = _classes(y, data.target_name) if classifies else None
    rows = Rows(X, labels.encode(y) if labels else y, np.ones(len(y)), labels)
    usual = contestants(classifies, check_count("n_estimators", n_estimators))
    models = usual if models is None else dict([next(iter(usual.items()))]) | dict(models)
    dealt, metric = folds or rows.folds(cv, random_state), metric or _metrics(classifies)[0]
    _check_usable(metric, models, rows, dealt)
    seeds, measure = member_seeds(random_state, len(dealt)), METRICS[metric]
    errors, scores = ({name: np.zeros(len(dealt)) for name in models} for _ in range(2))
    said, failures = {name: np.zeros_like(rows.y) for name in models}, {}

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedColumnWarning)  # told once, and by name, instead
        for fold, name in progress([(k, name) for k in range(len(dealt)) for name in models]):
            train, test = dealt[fold]
            try:
                model = rows[train].fit(models[name], seed=seeds[fold])
                given = said[name][test] = rows[test].answers(model)
                errors[name][fold] = rows[test].losses(given).sum()
                if labels and measure.needs_probabilities:
                    given = next(probabilities([model], X[test], labels))
                scores[name][fold] = measure.score(rows.y[test], given, _positive(rows))
            except ValueError as reason:  # as other libraries' models raise it too
                failures[name] = str(reason)
        found = zip(*(Encoding.of(X[train]).categories for train, _ in dealt), strict=True)
        unused = [name for name, own in zip(data.feature_names, found, strict=True) if () in own]
    held, shares = np.concatenate([test for _, test in dealt]), {}
    for name in failures:
        del errors[name], scores[name]
    if labels:
        for name in errors:
            own = recalls(rows.y[held], said[name][held], len(labels)).tolist()
            shares[name] = dict(zip(labels.classes.tolist(), own, strict=True))
    held_share = len(held) / sum(len(train) for train, _ in dealt)
    return Comparison(errors, classifies, failures, unused, metric, scores, shares, held_share)


def _positive(rows: Rows) -> list[int]:
    """Of two classes the rarer is the positive one. More classes each take that part in turn."""
    return [int(rows.y.mean() <= 1 / 2)] if rows.n_classes == 2 else [*range(rows.n_classes)]


def _metrics(classifies: bool) -> list[str]:
    return [name for name, metric in METRICS.items() if metric.classifies == classifies]


def _check_usable(
    metric: str, models: Mapping[str, Any], rows: Rows, dealt: list[tuple[Ints, Ints]]
) -> None:
    if metric not in (usable := _metrics(bool(rows.labels))):
        known = ", ".join(map(repr, usable))
        raise InputError("For this target, metric must be one of {}, not {!r}.", known, metric)
    for name, model in models.items():
        rows.checked(model)
        if METRICS[metric].needs_probabilities and not hasattr(model, "predict_proba"):
            raise InputError(
                "The metric {!r} needs probabilities, and {} has no predict_proba. "
                "Wrap it in CalibratedClassifierCV, or choose another metric.",
                metric,
                name,
            )
    fewest = min(len(set(rows.y[test])) for _, test in dealt)
    if metric in ("auc", "f1") and fewest < rows.n_classes:
        raise InputError(
            "The metric {!r} needs every class in every held-out fold, and one fold lacks a "
            'class. Use fewer folds, or the metric "balanced_error".',
            metric,
        )


def _classes(y: Array, name: str) -> Labels:
    count = len(set(y.tolist()))
    if count < 2 or count > np.clip(len(y) / 2, 10, MOST_CLASSES):
        found = trn(
            "The target {name!r} has {n} different value in {rows} rows.",
            "The target {name!r} has {n} different values in {rows} rows.",
            count,
            name=name,
            rows=len(y),
        )
        advice = tr(
            "A comparison needs 2 to {} classes, each with several rows. Choose another column "
            'with load_table(path, target="..."), or for a quantity pass task="regression".',
            MOST_CLASSES,
        )
        raise InputError(sentences(found, advice))
    return Labels.of(y)
