"""Compare models on a table, by cross-validation."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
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
from ensemble_lib.base.related import Related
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
from ensemble_lib.theory.gaps import fold_variance, margins, row_variance
from ensemble_lib.theory.metrics import METRICS, recalls

MOST_CLASSES = 100
MOST_ROWS, LEAST_ROWS = 5000, 300  # of a sample
MOST_WORK = 180_000  # rows × columns × classes


def standard_error(errors: Data) -> float:
    """How far the mean of independent repeats is likely to be from the mean of endlessly many."""
    return float(np.std(errors, ddof=1) / np.sqrt(len(errors)))


@dataclass(frozen=True)
class Comparison:
    """Each method's results on each fold."""

    errors: Mapping[str, Floats]  #: the share wrong, or the mean squared error
    classifies: bool
    failures: dict[str, str]  #: the methods that could not be fitted, with the reason
    passed_over: list[str]  #: the text columns with too many different texts to split on
    metric: str
    #: By that metric, fold × part. The balanced error has a part for each class that is held out.
    parts: Mapping[str, Floats]
    recalls: Mapping[str, dict[Any, float]]  #: of each class, over all the held-out rows
    held_share: float
    truth: Array = field(repr=False)  #: of the held-out rows: codes of classes, or numbers
    given: Mapping[str, Array] = field(repr=False)  #: the answers or probabilities for those rows
    positive: list[int] = field(repr=False)  #: the codes of the classes that count as positive

    @property
    def scores(self) -> dict[str, Floats]:
        """Each fold's score. For a class that it lacks, a fold takes the mean of the others."""
        return {
            name: np.where(np.isnan(own), np.nanmean(own, axis=0), own).mean(axis=1)
            for name, own in self.parts.items()
        }

    @property
    def best(self) -> str:
        """The method with the best mean score."""
        sign, scores = -1 if METRICS[self.metric].higher_is_better else 1, self.scores
        return min(scores, key=lambda name: sign * scores[name].mean())

    def gaps(self, mark: str) -> dict[str, tuple[float, float]]:
        """Each other method's mean score less this one's, and the margin of that gap."""
        others, scores = [name for name in self.parts if name != mark], self.scores
        if not others:
            return {}
        by_folds = [fold_variance(self.parts[name] - self.parts[mark]) for name in others]
        by_rows = [row_variance(self._score, self.given[name], self.given[mark]) for name in others]
        # A class that is in few folds leaves few folds to judge by.
        counts = np.isfinite(self.parts[mark]).sum(axis=0)
        n_folds = int(counts[counts > 1].min(initial=len(scores[mark])))
        share = max(self.held_share, 1 / (n_folds - 1))
        found = margins(np.array(by_folds), np.array(by_rows), n_folds, share)
        return {
            name: (float(np.mean(scores[name] - scores[mark])), float(margin))
            for name, margin in zip(others, found, strict=True)
        }

    def gap(self, first: str, second: str) -> tuple[float, float]:
        """The mean difference of two methods' scores, fold by fold, and its margin."""
        return self.gaps(second)[first]

    def _score(self, given: Array) -> float:
        return float(np.nanmean(METRICS[self.metric].score(self.truth, given, self.positive)))


def guess_task(y: Array) -> str:
    """Text, two values, or up to ten whole numbers that recur, are classes. The rest is numbers."""
    distinct = set(y.tolist())
    if len(distinct) <= 2 or not all(isinstance(value, int | float) for value in distinct):
        return "classification"
    codes = len(distinct) <= min(10, len(y) / 2) and all(value % 1 == 0 for value in distinct)
    return "classification" if codes else "regression"


def default_rows(n_columns: int, n_classes: int) -> int:
    """How many rows can be compared in about a minute in a browser, with enough to learn from."""
    affordable = MOST_WORK // (n_columns * max(n_classes, 2))  # a quantity costs as two classes do
    return min(MOST_ROWS, max(affordable, LEAST_ROWS, 10 * n_classes))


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
    related: Related | None = None,
) -> Comparison:
    """Hold out each fold in turn, and test on it every method fitted to the other folds.

    `models` take the place of the usual methods, and `folds` that of cv random ones. A model that
    holds rows out itself is told which are `related`.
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
    rows = Rows(X, labels.encode(y) if labels else y, np.ones(len(y)), labels, related)
    usual = contestants(classifies, check_count("n_estimators", n_estimators))
    models = usual if models is None else dict([next(iter(usual.items()))]) | dict(models)
    dealt, metric = folds or rows.folds(cv, random_state), metric or _metrics(classifies)[0]
    _check_usable(metric, models, rows, dealt)
    seeds, measure = member_seeds(random_state, len(dealt)), METRICS[metric]
    errors = {name: np.zeros(len(dealt)) for name in models}
    said, given, parts = ({name: list[Any]() for name in models} for _ in range(3))
    failures: dict[str, str] = {}

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusedColumnWarning)  # told once, and by name, instead
        for fold, name in progress([(k, name) for k in range(len(dealt)) for name in models]):
            train, test = dealt[fold]
            try:
                model = rows[train].fit(models[name], seed=seeds[fold])
                said[name].append(output := rows[test].answers(model))
                errors[name][fold] = rows[test].losses(output).sum()
                if labels and measure.needs_probabilities:
                    output = next(probabilities([model], X[test], labels))
                given[name].append(output)
                parts[name].append(measure.score(rows.y[test], output, _positive(rows)))
            except ValueError as reason:  # as other libraries' models raise it too
                failures[name] = str(reason)
        unused = {j for train, _ in dealt for j in Encoding.of(X[train]).passed_over(X[train])}
    if not (fitted := [name for name in models if name not in failures]):
        raise InputError(
            sentences(tr("No method could be fitted."), *dict.fromkeys(failures.values()))
        )

    truth, shares = np.concatenate([rows.y[test] for _, test in dealt]), {}
    tables = {name: np.reshape(parts[name], (len(dealt), -1)) for name in fitted}
    if labels:
        for name in fitted:
            own = recalls(truth, np.concatenate(said[name]), len(labels)).tolist()
            shares[name] = dict(zip(labels.classes.tolist(), own, strict=True))
    return Comparison(
        errors={name: errors[name] for name in fitted},
        classifies=classifies,
        failures=failures,
        passed_over=[data.feature_names[j] for j in sorted(unused)],
        metric=metric,
        parts={name: own[:, ~np.isnan(own).all(axis=0)] for name, own in tables.items()},
        recalls=shares,
        held_share=float(np.mean([len(test) / len(train) for train, test in dealt])),
        truth=truth,
        given={name: np.concatenate(given[name]) for name in fitted},
        positive=_positive(rows),
    )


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
    kept, held = ([set(rows.y[one]) for one in side] for side in zip(*dealt, strict=True))
    if rows.labels and len(tested := set().union(*held)) == 1:
        raise InputError(
            "Every held-out row is of the class {!r}, so these folds cannot test a classifier.",
            rows.labels.classes.tolist()[tested.pop()],
        )
    if metric == "log_loss" and not all(map(set.issubset, held, kept)):
        raise InputError(
            "One fold is tested on a class that its training rows lack, so its log loss would be "
            'infinite for every method. Use the metric "balanced_error".'
        )
    if metric in ("auc", "f1") and min(map(len, held)) < rows.n_classes:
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
