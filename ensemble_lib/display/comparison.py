"""From a table to a cross-validated comparison, with notes on what was decided."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ensemble_lib.base.arrays import Array, Data, Ints
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.folds import group_codes, grouped_folds, time_folds, time_order
from ensemble_lib.base.inputs import as_table, as_targets, check_count
from ensemble_lib.base.related import Related
from ensemble_lib.base.words import sentences, tr
from ensemble_lib.datasets import Dataset
from ensemble_lib.display.progress import progress
from ensemble_lib.display.report import ComparisonReport
from ensemble_lib.theory.comparison import cross_validate, default_rows, guess_task, sample_rows

BY_TIME = tr("Each fold is a period of time, and is tested on a fit to all the earlier rows.")
RARE_CLASS = tr(
    "A class is rare, so never predicting it would give a low error. "
    "The balanced error counts every class equally."
)
SAMPLED = tr("That keeps the wait short: the more columns and classes, the fewer rows.")
FOLDS = 5
RARE = 0.25  # a class is rare if it has less than this part of an equal share of the rows


def compare(
    data: Dataset,
    task: str | None = None,
    *,
    metric: str | None = None,
    models: Any = None,
    groups: Data = None,
    time: Data = None,
    cv: int | None = None,
    n_estimators: int = 100,
    max_rows: int | None = None,
    random_state: int = 0,
) -> ComparisonReport:
    """Cross-validate a pruned tree and some ensembles, or your own models, on the same folds.

    Args:
        data: A table with its target, as `load_table` gives it.
        task: "classification" or "regression". If None, it is guessed and the report says which.
        metric: For classes, "error", "balanced_error", "auc", "log_loss" or "f1". For a quantity,
            "squared_error" or "absolute_error". If None, it is the first of these, or
            "balanced_error" where a class is rare.
        models: Your own models, in a list or by name in a dict, in place of the usual ones.
        groups: Rows of one group stay in one fold. Give a column's name, or a value for each row.
        time: Each fold is tested on a fit to earlier rows. Give a column's name, or a value for
            each row. A column that is named for either is not used to predict.
        cv: The number of folds. If None, it is 5, or as many as the groups or times allow.
        n_estimators: The size of each of the usual ensembles.
        max_rows: A longer table is represented by this many rows, drawn at random from every class.
            If None, it is 5,000, or fewer for a table with many columns or classes.
        random_state: The seed of the folds and of the models.
    """
    if not isinstance(data, Dataset):
        raise InputError(
            'compare takes a Dataset: load_table("file.csv"), or Dataset(X, y, column_names).'
        )
    if groups is not None and time is not None:
        raise InputError("Folds can follow groups or time, but not both. Give only one of them.")
    data, key = _without_key(data, *(("time", time) if groups is None else ("groups", groups)))
    X = as_table(data.X)
    y, notes = as_targets(data.y, len(X)), list(data.notes)
    chosen = guess_task(y) if task is None else task
    classifies = chosen == "classification"
    counts = Counter(y.tolist() if classifies else [None])
    rare = len(counts) > 1 and min(counts.values()) < RARE * len(y) / len(counts)
    wanted = FOLDS if cv is None else check_count("cv", cv, least=2)
    size = default_rows(X.shape[1], len(counts)) if max_rows is None else max_rows
    if len(y) > check_count("max_rows", size):
        notes.append(tr("A random {:,} of the {:,} rows are used; see max_rows.", size, len(y)))
        if max_rows is None:
            notes[-1] = sentences(notes[-1], SAMPLED)
        rows = sample_rows(y, size, wanted if classifies else 0, random_state)
        X, y, key = X[rows], y[rows], None if key is None else key[rows]
        if classifies:
            notes.append(
                tr("Each class keeps at least {} rows in that sample, or all that it has.", wanted)
            )
    data, dealt = replace(data, X=X, y=y), None
    if key is not None:
        possible = len(set(key.tolist())) - (groups is None)
        if cv is None and 2 <= possible < wanted:
            wanted = possible
            notes.append(tr("There are too few groups or times for more than {} folds.", wanted))
        if groups is None:
            dealt = time_folds(key, wanted)
        else:
            dealt = grouped_folds(key, wanted, random_state, y if classifies else None)
        notes.append(BY_TIME if groups is None else tr("No group has rows in two folds."))
    if metric is None and rare:
        metric = "balanced_error"
        notes.append(RARE_CLASS)
    metric = re.sub("[ -]", "_", metric.lower()) if isinstance(metric, str) else metric
    own: dict[str, Any] = {"metric": metric, "models": _by_name(models), "folds": dealt}
    if key is not None:
        own["related"] = Related("time" if groups is None else "groups", group_codes(key))
    result = cross_validate(data, chosen, wanted, n_estimators, random_state, progress, **own)

    notes += _about_the_target(data, result.classifies, guessed=task is None, cv=wanted)
    if classifies and dealt:
        notes += _about_the_folds(y, dealt, result.metric)
    notes.append(tr("{:,} rows are used, in {} folds.", len(y), wanted))
    if models is None:
        notes.append(
            tr("Each ensemble has {} rounds or trees. Boosted trees have depth 3.", n_estimators)
        )
    if models is None and not result.classifies:
        notes.append(tr("AdaBoost is for classes, so it is left out."))
    if result.metric == "f1" and len(counts) == 2:
        notes.append(tr("F1 is that of the rarer class."))
    methods = [*result.scores, *result.failures]
    titles = {name: tr(name) for name in methods if name not in (own["models"] or ())}
    for name, reason in result.failures.items():
        notes.append(sentences(tr("{} is left out.", titles.get(name, name)), reason))
    notes += [
        tr(
            "The trees passed over {name!r}: it has too many different texts to split on.",
            name=name,
        )
        for name in result.passed_over
    ]
    return ComparisonReport(result, data.target_name, tuple(notes), rare, titles)


def _without_key(data: Dataset, option: str, key: Data) -> tuple[Dataset, Array | None]:
    """The values that the folds follow, and the table less the column that held them."""
    if key is None:
        return data, None
    if isinstance(key, str):
        column = data.set_aside[key] if key in data.set_aside else data.select(key).X[:, 0]
        values = as_targets(column, len(data.y), tr("The column {!r}", key))
        data = data.select(*(name for name in data.feature_names if name != key))
    else:
        values = as_targets(key, len(data.y), option)
    return data, time_order(values) if option == "time" else values


def _by_name(models: Any) -> dict[str, Any] | None:
    if models is None:
        return None
    given = list(models.items()) if isinstance(models, Mapping) else models
    if not isinstance(given, list | tuple) or not given:
        raise InputError("models must be a list of models, or a dict of them by name.")
    pairs = [one if isinstance(one, tuple) else (type(one).__name__, one) for one in given]
    names = [str(name) for name, _ in pairs]
    return {
        f"{name} {names[: i + 1].count(name)}" if names.count(name) > 1 else name: model
        for i, (name, (_, model)) in enumerate(zip(names, pairs, strict=True))
    }


def _about_the_target(data: Dataset, classifies: bool, guessed: bool, cv: int) -> list[str]:
    counts = Counter(data.y.tolist())
    name, other = data.target_name, "regression" if classifies else "classification"
    notes = [
        tr("The target {!r} is taken as {} classes.", name, len(counts))
        if classifies
        else tr("The target {!r} is taken as a quantity.", name)
    ]
    if guessed and not any(isinstance(value, str) for value in counts):
        doubt = tr('That is a guess; if it is wrong, pass task="{}".', other)
        notes[0] = sentences(notes[0], doubt)
    if classifies and (rare := [f"{label!r} ({n})" for label, n in counts.items() if n < cv]):
        notes.append(
            tr(
                "Classes with fewer rows than there are folds: {}. "
                "The errors say little about them.",
                ", ".join(rare),
            )
        )
    return notes


def _about_the_folds(y: Array, dealt: list[tuple[Ints, Ints]], metric: str) -> list[str]:
    held = [set(y[test].tolist()) for _, test in dealt]
    lacking = [
        label for label in dict.fromkeys(y.tolist()) if not all(label in one for one in held)
    ]
    if not lacking:
        return []
    note = tr("Some held-out folds have no row of these classes: {}.", repr(lacking)[1:-1])
    if metric != "balanced_error":
        return [note]
    return [sentences(note, tr("Each class's error is taken from the folds that have it."))]
