"""Checks of the steps of the bagging lab."""

from collections.abc import Collection
from itertools import product
from typing import Any

import numpy as np

from ensemble_lib import DecisionTreeClassifier
from ensemble_lib.base.arrays import Array, Bools, Data, Floats, Ints
from ensemble_lib.base.words import tr
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.labs.earlier import Earlier
from ensemble_lib.checks.labs.steps import as_label, draw_rows
from ensemble_lib.checks.raised import UnusableResult
from ensemble_lib.ensembles.bagging import bootstrap_counts


def _library_samples(m: int, T: int, rng: np.random.Generator) -> list[Ints]:
    return [np.arange(m).repeat(bootstrap_counts(m, rng)) for _ in range(T)]


def _in_words(samples: Data, T: int | None = None) -> str:
    """What any correct way of drawing has in common, whatever it does with the generator."""
    samples = np.asarray(samples)
    if samples.ndim != 2 or samples.dtype.kind not in "iu" or not samples.size:
        raise UnusableResult(tr("Return whole numbers, in an array with a row for each sample."))
    if (samples == samples[0]).all():
        return tr("the same sample every time")
    (n_samples, size), (rows, times) = samples.shape, np.unique(samples, return_counts=True)
    distinct = 1 + np.mean(np.diff(np.sort(samples)).astype(bool).sum(axis=1))
    facts = T or n_samples, size, rows[0], rows[-1], round(10 * distinct / size)
    if times.max() < 1.3 * times.min():
        return tr(
            "{} samples of {} draws, from {} to {} with equal chances, about {} in 10 distinct",
            *facts,
        )
    return tr(
        "{} samples of {} draws, from {} to {} with unequal chances, about {} in 10 distinct",
        *facts,
    )


def _many_small_samples(rng: np.random.Generator) -> Case:
    return {"m": int(rng.integers(3, 6)), "T": int(rng.integers(1000, 1200)), "rng": rng}


check_lab_samples = Check(
    claim=tr("each of T samples is m draws, with replacement, from the rows 0 to m − 1"),
    formula=_library_samples,
    cases=_many_small_samples,
    n_cases=3,
    route=tr("listing every possible sample"),
    reference=lambda m, T: _in_words(list(product(range(m), repeat=m)), T),
    measure=lambda samples: _in_words(samples),
    compared=tr("a description of the samples"),
    tolerance=0,
    mistakes={
        tr("No row is ever repeated. Draw with replacement."): (
            lambda m, T, rng: [rng.permutation(m) for _ in range(T)]
        ),
        tr("The last row is never drawn. rng.integers leaves out its upper limit already."): (
            lambda m, T, rng: rng.integers(m - 1, size=(T, m))
        ),
        tr("Row 0 is never drawn. Rows are numbered from 0 to m − 1."): (
            lambda m, T, rng: rng.integers(1, m, size=(T, m))
        ),
        tr("There is no row m. Rows are numbered from 0 to m − 1."): (
            lambda m, T, rng: rng.integers(m + 1, size=(T, m))
        ),
        tr("Rows are numbered from 0, not from 1."): lambda m, T, rng: (
            rng.integers(m, size=(T, m)) + 1
        ),
        tr("One sample is missing. There must be T of them."): (
            lambda m, T, rng: rng.integers(m, size=(T - 1, m))
        ),
        tr("Rows and columns are swapped. It needs a row for each sample."): (
            lambda m, T, rng: rng.integers(m, size=(m, T))
        ),
        tr("Every member gets the same sample. Draw again for each, from the rng that is given."): (
            lambda m, T, rng: [rng.integers(m, size=m)] * T
        ),
    },
)


def _a_bag(rng: np.random.Generator) -> Case:
    """Rows on a coarse grid, so that some are equal and yet differ in their labels."""
    case, T = draw_rows(rng, 12, 20), int(rng.integers(2, 7))
    m = len(case["y"])
    return case | {"X": case["X"].round() / 2, "samples": rng.integers(m, size=(T, m))}


def _on_own_samples(trees: Any, X: Floats, samples: Ints) -> Array:
    """On its own rows a full tree answers the same, whichever columns its nodes draw."""
    if not isinstance(trees, Collection) or not all(hasattr(tree, "predict") for tree in trees):
        raise UnusableResult(tr("Return a list of trees, one for each sample."))
    if len(trees) != len(samples):
        raise UnusableResult(
            tr(
                "There are {T} samples, but the list has the length {length}. Does the loop run "
                "over all of the samples, with the append inside it?",
                T=len(samples),
                length=len(trees),
            )
        )
    if len(set(map(id, trees))) == 1:
        raise UnusableResult(
            tr("The list holds one tree, refitted. Make a new tree for every sample.")
        )
    pairs = zip(trees, samples, strict=True)
    return np.array([tree.predict_proba(X[rows])[:, -1] for tree, rows in pairs])


def _shares_of_equal_rows(X: Floats, y: Ints, samples: Ints) -> list[list[float]]:
    return [
        [np.mean(y[rows][(X[rows] == x).all(axis=1)] == 1) for x in X[rows]] for rows in samples
    ]


def _trees(X: Floats, y: Ints, samples: Data) -> list[Any]:
    return [DecisionTreeClassifier().fit(X[rows], y[rows]) for rows in samples]


check_lab_members = Check(
    claim=tr("tree t is fitted on the rows of sample t"),
    formula=_trees,
    cases=_a_bag,
    n_cases=3,
    route=tr("counting the labels of equal rows in the sample, as a full tree's leaf does"),
    reference=_shares_of_equal_rows,
    measure=_on_own_samples,
    compared=tr("each tree's probability of +1 on the rows of its own sample"),
    mistakes={
        tr("Every tree sees all of the rows. Give it X[rows] and y[rows]."): (
            lambda X, y, samples: [DecisionTreeClassifier().fit(X, y) for _ in samples]
        ),
        tr("The labels no longer match their rows. Index y as you index X."): (
            lambda X, y, samples: [DecisionTreeClassifier().fit(X[rows], y) for rows in samples]
        ),
        tr("Every tree is fitted on the first sample. Give each tree its own."): (
            lambda X, y, samples: _trees(X, y, [samples[0]] * len(samples))
        ),
        tr("The repeats are dropped. A row that was drawn twice must count twice."): (
            lambda X, y, samples: _trees(X, y, map(np.unique, samples))
        ),
    },
)


def _ballots(rng: np.random.Generator) -> Case:
    T, m = rng.integers([1, 4], [8, 10])
    samples = rng.integers(m, size=(T, m))
    samples[0, 1] = samples[0, 0]  # a repeat, so that some row is out of bag
    answers, y = rng.choice([-1, 1], size=(T, m)), rng.choice([-1, 1], size=m)
    return {"samples": samples, "unseen": _unseen(samples), "answers": answers, "y": y}


def _show_of_hands(votes: Data) -> int:
    return max([1, -1], key=list(votes).count)


check_lab_vote = Check(
    claim=tr("the result is each column's majority, and a tie gives +1"),
    formula=lambda answers: as_label(answers.sum(axis=0)),
    cases=_ballots,
    n_cases=30,
    route=tr("counting the votes in each column"),
    reference=lambda answers: [_show_of_hands(column) for column in answers.T],
    mistakes={
        tr("np.sign makes a tie 0, which is no label."): lambda answers: np.sign(
            answers.sum(axis=0)
        ),
        tr("A tie goes to −1 here. It must go to +1."): lambda answers: (
            -as_label(-answers.sum(axis=0))
        ),
        tr("T // 2 rounds down, so 2 votes of 5 win here. Compare the count with T / 2."): (
            lambda answers: as_label((answers == 1).sum(axis=0) - len(answers) // 2)
        ),
        tr("The votes are +1 and −1, and not 1 and 0. A tie has the sum 0, so compare with 0."): (
            lambda answers: as_label(answers.mean(axis=0) - 0.5)
        ),
        tr("The votes are +1 and −1, so a tie has the sum 0. A sum of 0 or more must give +1."): (
            lambda answers: -as_label(0.5 - answers.mean(axis=0))
        ),
        tr("That counts the points. The number of trees is len(answers)."): (
            lambda answers: as_label((answers == 1).sum(axis=0) - answers.shape[1] / 2)
        ),
        tr("That is one vote for the whole table. Sum down the trees, with axis=0."): (
            lambda answers: as_label(answers.sum())
        ),
        tr("That is one vote for each tree. Sum down the trees, with axis=0."): (
            lambda answers: as_label(answers.sum(axis=1))
        ),
        tr("That is the sum of the votes. Turn it into +1 or −1."): lambda answers: answers.sum(
            axis=0
        ),
        tr("That is the mean vote. Turn it into +1 or −1."): lambda answers: answers.mean(axis=0),
    },
)


def _counts(samples: Ints) -> Ints:
    return np.array([np.bincount(rows, minlength=len(rows)) for rows in samples.astype(np.intp)])


def _unseen(samples: Ints) -> Bools:
    return _counts(samples) == 0


def _as_truth_values(result: Any) -> Array:
    if np.asarray(result).dtype != bool:
        raise UnusableResult(tr("Return an array of True and False."))
    return np.asarray(result)


check_lab_unseen = Check(
    claim=tr("entry [t, j] is True if row j is not in sample t"),
    formula=_unseen,
    cases=_ballots,
    n_cases=30,
    route=tr("looking for each row in each sample"),
    reference=lambda samples: [[j not in rows for j in range(len(rows))] for rows in samples],
    measure=_as_truth_values,
    compared=tr("the tables of True and False"),
    mistakes={
        tr("That marks the rows that are in the sample."): lambda samples: ~_unseen(samples),
        tr("Rows and columns are swapped. It needs a row for each tree."): (
            lambda samples: _unseen(samples).T
        ),
        tr("m is the number of columns of samples. len(samples) is the number of trees."): (
            lambda samples: [~np.isin(np.arange(len(samples)), rows) for rows in samples]
        ),
        tr("The arguments of np.isin are swapped. Ask which of 0 to m − 1 are in the sample."): (
            lambda samples: np.zeros(samples.shape, dtype=bool)
        ),
    },
)


def _oob_error(answers: Ints, unseen: Bools, y: Ints, counted: Data = None) -> float:
    wrong = as_label(np.sum(answers * unseen, axis=0)) != y
    counted = unseen.any(axis=0) if counted is None else counted
    return float(wrong[counted].sum() / counted.sum())


def _row_by_row(answers: Ints, unseen: Bools, y: Ints) -> float:
    ballots = [(answers[unseen[:, j], j], label) for j, label in enumerate(y)]
    wrong = [_show_of_hands(votes) != label for votes, label in ballots if len(votes)]
    return sum(wrong) / len(wrong)


check_lab_oob_error = Check(
    claim=tr("the error is the share of wrong votes, among the rows that have an out-of-bag vote"),
    formula=_oob_error,
    cases=_ballots,
    n_cases=30,
    route=tr("counting the votes for one row at a time"),
    reference=_row_by_row,
    earlier=Earlier({"my_vote": check_lab_vote}),
    mistakes={
        tr("Every tree votes on every row. Only the trees that never saw a row may judge it."): (
            lambda answers, unseen, y: _oob_error(answers, unseen | True, y)
        ),
        tr("Rows that every tree saw are counted. They have no vote, so leave them out."): (
            lambda answers, unseen, y: _oob_error(answers, unseen, y, y != 0)
        ),
        tr("You divide by all m rows. Divide by the rows that have a vote."): (
            lambda answers, unseen, y: _oob_error(answers, unseen, y) * unseen.any(axis=0).mean()
        ),
        tr("That is the error of single trees. Take each row's vote first, then count mistakes."): (
            lambda answers, unseen, y: np.mean((answers != y)[unseen])
        ),
        tr("A tie must go to +1, as in your vote. np.sign makes it 0."): (
            lambda answers, unseen, y: np.mean(
                (np.sign(np.sum(answers * unseen, axis=0)) != y)[unseen.any(axis=0)]
            )
        ),
        tr("A tie goes to −1 here. It must go to +1."): (
            lambda answers, unseen, y: _oob_error(-answers, unseen, -y)
        ),
        tr("A tree that saw the row counts as a vote for −1 here. It must have no vote."): (
            lambda answers, unseen, y: _oob_error(
                np.where(unseen, answers, -1), unseen | True, y, unseen.any(axis=0)
            )
        ),
        tr("The trees that saw a row judge it here. unseen is True for those that may."): (
            lambda answers, unseen, y: _oob_error(answers, ~unseen, y, unseen.any(axis=0))
        ),
        tr("A row is counted only if no tree saw it. One tree that never saw it is enough."): (
            lambda answers, unseen, y: _oob_error(answers, unseen, y, unseen.all(axis=0))
        ),
        tr("A row with a tied vote is left out here. It has a vote, which goes to +1."): (
            lambda answers, unseen, y: _oob_error(answers, unseen, y, sum(answers * unseen) != 0)
        ),
        tr("That is the number of wrong rows. Divide by the rows that have a vote."): (
            lambda answers, unseen, y: _oob_error(answers, unseen, y) * unseen.any(axis=0).sum()
        ),
        tr("That is the accuracy. Count the rows that are wrong."): (
            lambda answers, unseen, y: 1 - _oob_error(answers, unseen, y)
        ),
    },
)
