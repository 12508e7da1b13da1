"""Checks of the labs' steps, and the choice of the model that ends a lab.

Labels are +1 and −1 throughout. A function that takes a `slip` makes that one mistake on purpose,
so that a check can recognise it in a student's results.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Self

import numpy as np

from ensemble_lib import (
    AdaBoostClassifier,
    BaggingClassifier,
    DecisionStump,
    DecisionTreeClassifier,
    GaussianNB,
    KNeighborsClassifier,
    LinearRegression,
    StackingClassifier,
)
from ensemble_lib.base.arrays import Array, Bools, Data, Floats, Ints
from ensemble_lib.checks.check import Case, Check
from ensemble_lib.checks.verdict import Verdict
from ensemble_lib.ensembles.adaboost import distribution_from, learner_weight, weighted_error
from ensemble_lib.ensembles.bagging import bootstrap_counts


def yours_or_library(yours: Any, library: Any, steps: Sequence[Verdict]) -> Any:
    """Your model if every step holds, and otherwise the library's. It prints which, and why."""
    faults = [f"Step {n}: {step.outcome}." for n, step in enumerate(steps, start=1) if not step]
    if faults:
        print(*faults, "So this is the library's model, in the place of yours.", sep="\n")
        return library
    print(f"All {len(steps)} steps hold, so this is your own model.")
    return yours


@dataclass
class LibraryStack:
    """The library's stacks of the first 1, 2, 3, ... learners, so that a slider can grow one."""

    learners: Sequence[Any]

    def fit(self, X: Data, y: Data) -> Self:
        """Fit every stack. `weights_` has the whole one's intercept, then its members' weights."""
        sizes = range(1, len(self.learners) + 1)
        self.stacks_ = [StackingClassifier(self.learners[:size]).fit(X, y) for size in sizes]
        meta = self.stacks_[-1].final_estimator_
        self.weights_ = np.r_[meta.intercept_[1], meta.coef_[1]]
        return self

    def staged_predict(self, X: Data) -> Iterator[Array]:
        """Each stack's labels."""
        return (stack.predict(X) for stack in self.stacks_)

    def predict(self, X: Data) -> Array:
        """The whole stack's labels."""
        return self.stacks_[-1].predict(X)


def _rows(rng: np.random.Generator, m: int) -> Case:
    """Two columns, and balanced labels that no stump or line gets right."""
    X = rng.random((m, 2)).round(3)
    distance = np.hypot(*(X - 0.4).T) + rng.normal(0, 0.1, m)
    return {"X": X, "y": np.where(distance < np.median(distance), 1, -1)}


def _items(result: Any, names: str) -> tuple[Any, Any]:
    """The two things that a step must return, or an error that says so."""
    if not isinstance(result, tuple | list) or len(result) != 2 or hasattr(result[0], "predict"):
        raise TypeError(f"it must return two things: {names}.")
    return result[0], result[1]


# AdaBoost


def _half_and_half(D: Floats, f: Ints, h: Ints) -> Floats:
    wrong = f != h
    return np.asarray(D / np.where(wrong, D[wrong].sum(), D[~wrong].sum()) / 2)


def _library_boost(X: Floats, y: Ints, T: int) -> tuple[list[Any], Floats]:
    model = AdaBoostClassifier(n_estimators=T).fit(X, y)
    return model.estimators_, model.estimator_weights_


def _boost(X: Floats, y: Ints, T: int, slip: str = "") -> tuple[list[Any], list[float]]:
    first = D = np.full(len(y), 1 / len(y))
    stumps, says = [], []
    for _ in range(T):
        stumps.append(DecisionStump().fit(X, y, None if slip == "unweighted" else D))
        h = stumps[-1].predict(X)
        says.append(learner_weight(weighted_error(D, y, h)))
        if slip == "reset":
            D = distribution_from(first, says[-1] * y * h)
        elif slip != "no update":
            D = _half_and_half(D, y, h)
    return stumps[-1:] * T if slip == "one stump" else stumps, says


def _score(result: Any, X: Floats, T: int) -> Floats:
    stumps, says = _items(result, "the stumps and their says")
    if len(stumps) != T or len(says) != T:
        raise ValueError(
            f"T is {T}, but there are {len(stumps)} stumps and {len(says)} says. "
            "Are both appends inside the loop, and the return outside it?"
        )
    return np.asarray(np.dot(says, [stump.predict(X) for stump in stumps]))


check_lab_boost = Check(
    claim="T rounds give AdaBoost's stumps and says, and so its score H on every row",
    formula=_library_boost,
    cases=lambda rng: _rows(rng, 20) | {"T": 4},
    n_cases=6,
    route="boosting with no exponentials",
    reference=lambda X, y, T: _score(_boost(X, y, T), X, T),
    measure=_score,
    mistakes={
        "The stumps never see the weights. Pass sample_weight=D to fit.": (
            partial(_boost, slip="unweighted")
        ),
        "D never changes. Assign the result of the update to it, inside the loop.": (
            partial(_boost, slip="no update")
        ),
        "Each update starts from equal weights. It must start from the last round's D.": (
            partial(_boost, slip="reset")
        ),
        "The list holds one stump, refitted. Make a new DecisionStump() in every round.": (
            partial(_boost, slip="one stump")
        ),
    },
)


def _a_boosted_vote(rng: np.random.Generator) -> Case:
    case = _rows(rng, 20)
    stumps, says = _library_boost(case["X"], case["y"], 6)
    answers = np.array([stump.predict(case["X"]) for stump in stumps])
    return case | {"says": says, "answers": answers}


def _refitted_at_each_size(X: Floats, y: Ints, says: Floats) -> list[Array]:
    sizes = range(1, len(says) + 1)
    return [AdaBoostClassifier(n_estimators=t).fit(X, y).predict(X) for t in sizes]


def _label(score: Array) -> Ints:
    return np.where(score >= 0, 1, -1)


check_lab_stages = Check(
    claim="row t holds the sign of α₁h₁ + … + αₜhₜ",
    formula=lambda says, answers: _label(np.cumsum(says[:, None] * answers, axis=0)),
    cases=_a_boosted_vote,
    n_cases=5,
    route="fitting the library's AdaBoost afresh at each size",
    reference=_refitted_at_each_size,
    mistakes={
        "Every stump counts the same. Multiply its answers by its say.": (
            lambda says, answers: _label(answers.cumsum(axis=0))
        ),
        "Every stump counts the same, and np.sign makes a tie 0. Weigh each by its say.": (
            lambda says, answers: np.sign(answers.cumsum(axis=0))
        ),
        "These are the scores. Return their signs.": (
            lambda says, answers: np.cumsum(says[:, None] * answers, axis=0)
        ),
        "Each row is one stump's own answers. Add in the rounds before it.": (
            lambda says, answers: answers
        ),
        "That is the last round alone. Return a row for every round.": (
            lambda says, answers: _label(says @ answers)
        ),
        "The sum runs along the melons. Sum down the rounds, with axis=0.": (
            lambda says, answers: _label(np.cumsum(says[:, None] * answers, axis=1))
        ),
    },
)


# Bagging


def _library_samples(m: int, T: int, rng: np.random.Generator) -> list[Ints]:
    return [np.arange(m).repeat(bootstrap_counts(m, rng)) for _ in range(T)]


def _in_words(samples: Data) -> str:
    """What any correct way of drawing has in common, whatever it does with the generator."""
    samples = np.asarray(samples)
    if samples.ndim != 2 or samples.dtype.kind not in "iu":
        raise TypeError("it must return whole numbers, in an array with a row for each sample.")
    if (samples == samples[0]).all():
        return "the same sample every time"
    distinct = 1 + np.mean(np.diff(np.sort(samples)).astype(bool).sum(axis=1))
    size, low, high = samples.shape[1], samples.min(), samples.max()
    return f"{size} draws from {low} to {high}, about {round(10 * distinct / size)} in 10 distinct"


check_lab_samples = Check(
    claim="each sample is m draws, with replacement, from the rows 0 to m − 1",
    formula=_library_samples,
    cases=lambda rng: {"m": int(rng.integers(3, 5)), "T": 1000, "rng": rng},
    n_cases=3,
    route="listing every possible sample",
    reference=lambda m: _in_words(list(product(range(m), repeat=m))),
    measure=_in_words,
    tolerance=0,
    mistakes={
        "No row is ever repeated. Draw with replacement.": (
            lambda m, T, rng: [rng.permutation(m) for _ in range(T)]
        ),
        "The last row is never drawn. rng.integers leaves out its upper limit already.": (
            lambda m, T, rng: rng.integers(m - 1, size=(T, m))
        ),
        "Rows are numbered from 0, not from 1.": lambda m, T, rng: rng.integers(m, size=(T, m)) + 1,
        "Every member gets the same sample. Draw afresh for each, from the rng that is given.": (
            lambda m, T, rng: [rng.integers(m, size=m)] * T
        ),
    },
)


def _a_bag(rng: np.random.Generator) -> Case:
    case = _rows(rng, 16)
    bag = BaggingClassifier(n_estimators=5, random_state=rng).fit(case["X"], case["y"])
    samples = rng.permuted(np.array(bag.estimators_samples_), axis=1)
    return case | {"bag": bag, "samples": samples, "new": rng.random((40, 2))}


def _answers(trees: Any, new: Floats) -> Array:
    if hasattr(trees, "predict"):
        raise TypeError("it must return a list of trees, one for each sample.")
    return np.array([tree.predict(new) for tree in trees])


def _trees(X: Floats, y: Ints, samples: Data) -> list[Any]:
    return [DecisionTreeClassifier().fit(X[rows], y[rows]) for rows in samples]


check_lab_members = Check(
    claim="tree t is fitted on the rows of sample t",
    formula=_trees,
    cases=_a_bag,
    n_cases=4,
    route="the library's bagging, which weighs each row by how often it was drawn",
    reference=lambda bag, new: _answers(bag.estimators_, new),
    measure=_answers,
    mistakes={
        "Every tree sees all of the rows. Give it X[rows] and y[rows].": (
            lambda X, y, samples: [DecisionTreeClassifier().fit(X, y)] * len(samples)
        ),
        "The labels no longer match their rows. Index y as you index X.": (
            lambda X, y, samples: [DecisionTreeClassifier().fit(X[rows], y) for rows in samples]
        ),
        "The list holds one tree, refitted. Make a new tree for every sample.": (
            lambda X, y, samples: _trees(X, y, samples[-1:]) * len(samples)
        ),
        "The repeats are dropped. A row that was drawn twice must count twice.": (
            lambda X, y, samples: _trees(X, y, map(np.unique, samples))
        ),
    },
)


def _ballots(rng: np.random.Generator) -> Case:
    T, m = int(rng.integers(2, 6)), int(rng.integers(6, 9))
    samples = rng.integers(m, size=(T, m))
    samples[0, 1] = samples[0, 0]  # a repeat, so that some row is out of bag
    answers, y = rng.choice([-1, 1], size=(T, m)), rng.choice([-1, 1], size=m)
    return {"samples": samples, "unseen": _unseen(samples), "answers": answers, "y": y}


def _show_of_hands(votes: Data) -> int:
    return max([1, -1], key=list(votes).count)


check_lab_vote = Check(
    claim="each column's majority, with a tie going to +1",
    formula=lambda answers: _label(answers.sum(axis=0)),
    cases=_ballots,
    n_cases=30,
    route="counting hands",
    reference=lambda answers: [_show_of_hands(column) for column in answers.T],
    mistakes={
        "np.sign makes a tie 0, which is no label.": lambda answers: np.sign(answers.sum(axis=0)),
        "A tie goes to −1 here. Use >= and not >.": lambda answers: -_label(-answers.sum(axis=0)),
        "That is one vote for each tree. Sum down the trees, with axis=0.": (
            lambda answers: _label(answers.sum(axis=1))
        ),
        "That is the sum of the votes. Turn it into +1 or −1.": lambda answers: answers.sum(axis=0),
        "That is the mean vote. Turn it into +1 or −1.": lambda answers: answers.mean(axis=0),
    },
)


def _counts(samples: Ints) -> Ints:
    return np.array([np.bincount(rows, minlength=len(rows)) for rows in samples.astype(np.intp)])


def _unseen(samples: Ints) -> Bools:
    return np.asarray(_counts(samples) == 0)


def _as_truth_values(result: Any) -> Array:
    if np.asarray(result).dtype != bool:
        raise TypeError("it must return an array of True and False.")
    return np.asarray(result)


check_lab_unseen = Check(
    claim="entry [t, j] is True if row j is not in sample t",
    formula=_unseen,
    cases=_ballots,
    n_cases=30,
    route="searching each sample for each row",
    reference=lambda samples: [[j not in rows for j in range(len(rows))] for rows in samples],
    measure=_as_truth_values,
    mistakes={
        "That marks the rows that are in the sample.": lambda samples: ~_unseen(samples),
        "The table is on its side. It needs a row for each tree.": (
            lambda samples: _unseen(samples).T
        ),
        "The arguments of np.isin are swapped. Ask which of 0 to m − 1 are in the sample.": (
            lambda samples: np.zeros(samples.shape, dtype=bool)
        ),
    },
)


def _oob_error(answers: Ints, unseen: Bools, y: Ints, counted: Bools | None = None) -> float:
    wrong = _label(np.sum(answers * unseen, axis=0)) != y
    return float(wrong[unseen.any(axis=0) if counted is None else counted].mean())


def _row_by_row(answers: Ints, unseen: Bools, y: Ints) -> float:
    ballots = [(answers[unseen[:, j], j], label) for j, label in enumerate(y)]
    wrong = [_show_of_hands(votes) != label for votes, label in ballots if len(votes)]
    return sum(wrong) / len(wrong)


check_lab_oob_error = Check(
    claim="the share of covered rows that the trees which never saw them vote wrong",
    formula=_oob_error,
    cases=_ballots,
    n_cases=30,
    route="holding a vote for each row in turn",
    reference=_row_by_row,
    mistakes={
        "Every tree votes on every row. Only the trees that never saw a row may judge it.": (
            lambda answers, unseen, y: _oob_error(answers, unseen | True, y)
        ),
        "Rows that every tree saw are counted. They have no vote, so leave them out.": (
            lambda answers, unseen, y: _oob_error(answers, unseen, y, y != 0)
        ),
        "You divide by all m rows. Divide by the rows that have a vote.": (
            lambda answers, unseen, y: _oob_error(answers, unseen, y) * unseen.any(axis=0).mean()
        ),
        "That is the error of single trees. Take each row's vote first, then count mistakes.": (
            lambda answers, unseen, y: np.mean((answers != y)[unseen])
        ),
        "A tie must go to +1, as in your vote. np.sign makes it 0.": (
            lambda answers, unseen, y: np.mean(
                (np.sign(np.sum(answers * unseen, axis=0)) != y)[unseen.any(axis=0)]
            )
        ),
        "That is the accuracy. Count the rows that are wrong.": (
            lambda answers, unseen, y: 1 - _oob_error(answers, unseen, y)
        ),
    },
)


# Stacking


def _a_stack(rng: np.random.Generator) -> Case:
    case = _rows(rng, 18)
    learners = [GaussianNB(), KNeighborsClassifier(n_neighbors=3)]
    members = [_fitted(learner, case["X"], case["y"]) for learner in learners]
    fold, weights = np.arange(18) % 3, np.r_[rng.uniform(-0.3, 0.3), rng.uniform(0.2, 0.8, 2)]
    named = {"learners": learners, "members": members, "weights": weights}
    return case | named | {"fold": fold, "Z": rng.random((18, 3)).round(2)}


def _fitted(learner: Any, X: Floats, y: Ints) -> Any:
    return copy.deepcopy(learner).fit(X, y)


def _outputs(members: Sequence[Any], X: Floats, column: int = 1) -> Floats:
    return np.column_stack([member.predict_proba(X)[:, column] for member in members])


def _labels_of(members: Sequence[Any], X: Floats) -> Ints:
    return np.column_stack([member.predict(X) for member in members])


def _one_by_one(members: Sequence[Any], X: Floats) -> list[list[float]]:
    def ripe(member: Any, x: Floats) -> float:
        return float(member.predict_proba([x])[0, member.classes_.tolist().index(1)])

    return [[ripe(member, x) for member in members] for x in X]


check_lab_outputs = Check(
    claim="entry [j, i] is member i's probability that row j is +1",
    formula=_outputs,
    cases=_a_stack,
    n_cases=3,
    route="asking each member about each row in turn",
    reference=_one_by_one,
    mistakes={
        "That is the probability of −1. Take column 1.": partial(_outputs, column=0),
        "These are labels. Use predict_proba, which also says how sure a member is.": _labels_of,
        "The table is on its side. np.column_stack gives each member a column.": (
            lambda members, X: _outputs(members, X).T
        ),
        "Both of each member's columns are kept. Take [:, 1] alone.": (
            lambda members, X: np.hstack([member.predict_proba(X) for member in members])
        ),
    },
)


def _out_of_fold(learners: Any, X: Floats, y: Ints, fold: Ints, slip: str = "") -> Floats:
    Z = np.empty((len(y), len(learners)))
    for k in np.unique(fold):
        train = {"all": fold >= 0, "own fold": fold == k}.get(slip, fold != k)
        members = [_fitted(learner, X[train], y[train]) for learner in learners]
        Z[fold == k] = _outputs(members, X[fold == k])
    return Z[np.argsort(fold, kind="stable")] if slip == "fold order" else Z


def _refitted_for_each_row(learners: Any, X: Floats, y: Ints, fold: Ints) -> Floats:
    rows = []
    for x, own in zip(X, fold, strict=True):
        members = [_fitted(learner, X[fold != own], y[fold != own]) for learner in learners]
        rows += _one_by_one(members, x[None])
    return np.array(rows)


check_lab_out_of_fold = Check(
    claim="row j holds the outputs of members that were fitted without row j's fold",
    formula=_out_of_fold,
    cases=_a_stack,
    n_cases=2,
    route="fitting afresh for every row",
    reference=_refitted_for_each_row,
    mistakes={
        "The members are asked about rows that they were fitted on. Fit on fold != k.": (
            partial(_out_of_fold, slip="all")
        ),
        "The members are fitted on the fold itself. Fit on the other folds.": (
            partial(_out_of_fold, slip="own fold")
        ),
        "The rows come out fold by fold, so they no longer match y. Write into Z[fold == k].": (
            partial(_out_of_fold, slip="fold order")
        ),
    },
)


def _library_weights(Z: Floats, y: Array) -> Floats:
    line = LinearRegression().fit(Z, y > 0)
    return np.asarray(np.r_[line.intercept_, line.coef_])


def _by_descent(Z: Floats, y: Ints) -> Floats:
    """Improve one weight at a time. Centred columns make that quick to settle."""
    columns = [np.ones(len(y)), *(Z - Z.mean(axis=0)).T]
    weights, left = np.zeros(len(columns)), 1.0 * (y > 0)
    for _, (i, column) in product(range(200), enumerate(columns)):
        step = column @ left / (column @ column)
        weights[i] += step
        left -= step * column
    weights[0] -= Z.mean(axis=0) @ weights[1:]
    return weights


check_lab_weights = Check(
    claim="w₀ + w₁z₁ + … + wₜzₜ is as near as it can be to 1 on the +1 rows and 0 on the rest",
    formula=_library_weights,
    cases=_a_stack,
    n_cases=5,
    route="improving one weight at a time",
    reference=_by_descent,
    tolerance=1e-6,
    mistakes={
        "The intercept is missing. Put a column of ones before Z.": (
            lambda Z, y: np.linalg.lstsq(Z, 1.0 * (y > 0), rcond=None)[0]
        ),
        "The intercept comes last. Put the column of ones first.": (
            lambda Z, y: np.roll(_library_weights(Z, y), -1)
        ),
        "The targets are +1 and −1. Use 1 and 0, to match the probabilities.": (
            lambda Z, y: _library_weights(Z, y) - _library_weights(Z, -y)
        ),
    },
)


def _stack(learners: Any, X: Floats, y: Ints, fold: Ints, slip: str = "") -> tuple[Any, Floats]:
    Z = _out_of_fold(learners, X, y, fold, "all" if slip == "in sample" else "")
    train = fold != fold.max() if slip == "last fold" else fold >= 0
    return [_fitted(one, X[train], y[train]) for one in learners], _library_weights(Z, y)


def _response(members: Sequence[Any], weights: Floats, X: Floats) -> Floats:
    return np.asarray(weights[0] + _outputs(members, X) @ weights[1:])


def _response_by_parts(learners: Any, members: Any, X: Floats, y: Ints, fold: Ints) -> Floats:
    return _response(members, _by_descent(_refitted_for_each_row(learners, X, y, fold), y), X)


check_lab_stack = Check(
    claim="the weights are learnt out of fold, and the members are fitted on all of the rows",
    formula=_stack,
    cases=_a_stack,
    n_cases=2,
    route="fitting afresh for every row, and improving one weight at a time",
    reference=_response_by_parts,
    measure=lambda result, X: _response(*_items(result, "the members and the weights"), X),
    tolerance=1e-6,
    mistakes={
        "The weights are learnt from what the members say of their own training rows.": (
            partial(_stack, slip="in sample")
        ),
        "The members are still those of the last fold. Fit them again, on all of the rows.": (
            partial(_stack, slip="last fold")
        ),
    },
)


def _nearer_target(members: Any, weights: Floats, X: Floats) -> list[int]:
    responses = [np.dot(weights, [1, *row]) for row in _one_by_one(members, X)]
    return [1 if abs(response - 1) <= abs(response) else -1 for response in responses]


def _predict(members: Any, weights: Floats, X: Floats, bar: float = 0.5) -> Ints:
    return _label(_response(members, weights, X) - bar)


check_lab_predict = Check(
    claim="+1 where the weighted outputs and the intercept reach ½, and −1 elsewhere",
    formula=_predict,
    cases=_a_stack,
    n_cases=6,
    route="asking of each row whether its response is nearer to 1 or to 0",
    reference=_nearer_target,
    mistakes={
        "The targets were 1 and 0, so the bar is 0.5 and not 0.": partial(_predict, bar=0),
        "The intercept, weights[0], is left out.": (
            lambda members, weights, X: _predict(members, weights, X, 0.5 + weights[0])
        ),
        "These are the responses. Turn them into +1 and −1.": _response,
        "These are 1 and 0, or True and False. The labels are +1 and −1.": (
            lambda members, weights, X: _predict(members, weights, X) > 0
        ),
    },
)
