"""Train an ensemble's members and collect their answers, whatever kind of learner they are.

The library's own trees are grown and walked in batches. Any other object with `fit` and
`predict` is copied and called one member at a time.
"""

import copy
import inspect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Learner, Regressor
from ensemble_lib.base.inputs import as_generator
from ensemble_lib.base.labels import Labels
from ensemble_lib.learners.growth import Grower
from ensemble_lib.learners.nodes import walk
from ensemble_lib.learners.stump import DecisionStump
from ensemble_lib.learners.tree import DecisionTreeClassifier, DecisionTreeRegressor, Tree

# Exact types only: a student's subclass may have its own fit or predict.
OWN_TREES = (DecisionStump, DecisionTreeClassifier, DecisionTreeRegressor)


@dataclass(frozen=True)
class Constant:
    """The member that a sample of one class gets: all that could be learnt from it."""

    label: Array  #: of length 1

    def predict(self, X: Data) -> Array:
        """That class, for every row."""
        return self.label.repeat(len(X))


class Trainer:
    """Fits copies of one learner on one table. y holds codes if `labels` is given, else values."""

    def __init__(
        self, learner: Learner, table: Array, y: Array, labels: Labels | None = None
    ) -> None:
        check_learner(learner, classifies=labels is not None)
        self.table, self.labels = table, labels
        self.y = y if labels is None else labels.classes[y]
        self.learner: Any = copy.deepcopy(learner)
        self.grower: Grower | None = None
        if type(learner) in OWN_TREES and (labels is None or len(np.unique(y)) == len(labels)):
            self.grower, _ = cast(Tree, self.learner)._prepare(table, self.y, None)

    def fit_samples(self, counts: Ints, seeds: Sequence[int]) -> list[Any]:
        """One member for each row of counts, which says how often each training row was drawn."""
        if self.grower:
            return self._grow(counts, seeds)
        samples = (np.arange(len(self.y)).repeat(row) for row in counts)
        return [
            fit_member(self.learner, self.table[rows], self.y[rows], self.labels, seed)
            for rows, seed in zip(samples, seeds, strict=True)
        ]

    def fit_weighted(self, weights: Floats, seed: int) -> Any:
        """One member, fitted on all rows under these weights."""
        if self.grower:
            return self._grow(weights[None], [seed])[0]
        # A mean weight of 1 keeps a penalised learner as strong as it is on unweighted rows.
        weights = weights / weights.mean()
        return fit_member(self.learner, self.table, self.y, self.labels, seed, weights)

    def answers(self, member: Any) -> Array:
        """What a member says of every training row, as codes or values."""
        if self.grower:
            leaves = next(walk([member.tree_], self.grower.columns.numbers))
            return np.asarray(member.tree_.answer[leaves])
        return next(answers([member], self.table, self.labels))

    def _grow(self, weights: Array, seeds: Sequence[int]) -> list[Any]:
        assert self.grower
        members = []
        for nodes, seed in zip(self.grower.grow(weights, seeds), seeds, strict=True):
            member = object.__new__(type(self.learner))
            vars(member).update(vars(self.learner), tree_=nodes, random_state=seed)
            members.append(member)
        return members


def member_seeds(random_state: Seed, n_members: int) -> list[int]:
    """A seed for each member, so that member t is the same however many follow it."""
    if isinstance(random_state, np.random.RandomState):  # as scikit-learn's users pass
        random_state = random_state.randint(2**31 - 1)
    seeds = as_generator(random_state).integers(2**31 - 1, size=n_members)
    return [int(seed) for seed in seeds]


def sampling_stream(seed: int) -> np.random.Generator:
    """The stream that draws a member's rows. It is not the one that the member gets from `seed`."""
    return np.random.default_rng(np.array([seed, 1], dtype=np.uint32))


def fit_member(
    learner: Learner,
    table: Array,
    y: Array,
    labels: Labels | None,
    seed: int | None = None,
    weights: Floats | None = None,
) -> Any:
    """A fitted copy of the learner. With a seed, that replaces every `random_state` in it."""
    if labels is not None and (y == y[:1]).all():
        return Constant(y[:1])
    member: Any = copy.deepcopy(learner)
    if seed is not None and hasattr(member, "get_params"):
        names = [name for name in member.get_params() if name.split("__")[-1] == "random_state"]
        member.set_params(**dict.fromkeys(names, seed))
    elif seed is not None and hasattr(member, "random_state"):
        member.random_state = seed
    extra = {} if weights is None else {"sample_weight": weights}
    member.fit(table.copy(), y.copy(), **extra)
    return member


def check_learner(learner: object, classifies: bool) -> None:
    """Refuse a would-be member that cannot be one."""
    if isinstance(learner, type):
        raise InputError(f"Pass a learner, {learner.__name__}(), and not its class.")
    if not (hasattr(learner, "fit") and hasattr(learner, "predict")):
        raise InputError(f"A member needs the methods fit and predict, and {learner!r} lacks one.")
    if isinstance(learner, Regressor if classifies else Classifier):
        wanted = "classifiers" if classifies else "regressors"
        raise InputError(f"This ensemble's members must be {wanted}, and {learner!r} is not one.")


def takes_weights(learner: Learner) -> bool:
    """Whether the learner's `fit` has a `sample_weight` argument."""
    return "sample_weight" in inspect.signature(learner.fit).parameters


def answers(members: Sequence[Any], table: Array, labels: Labels | None = None) -> Iterator[Array]:
    """Each member's predictions: class codes if `labels` is given, else numbers."""
    if _one_batch(members, labels):
        for member, leaves in zip(members, _leaves(members, table), strict=True):
            yield member.tree_.answer.take(leaves)
        return
    for member in members:
        predicted = np.asarray(member.predict(table)).ravel()
        if len(predicted) != len(table):
            raise InputError(f"{member!r} gave {len(predicted)} answers for {len(table)} rows.")
        yield predicted.astype(float) if labels is None else labels.encode(predicted)


def probabilities(members: Sequence[Any], table: Array, labels: Labels) -> Iterator[Floats]:
    """Each member's probabilities for all of the ensemble's classes; 0 and 1 if it has none."""
    if _one_batch(members, labels):
        for member, leaves in zip(members, _leaves(members, table), strict=True):
            yield member.tree_.value.take(leaves, axis=0)
        return
    for member in members:
        if hasattr(member, "predict_proba") and hasattr(member, "classes_"):
            aligned = np.zeros((len(table), len(labels)))
            aligned[:, labels.encode(member.classes_)] = member.predict_proba(table)
            yield aligned
        else:
            yield np.eye(len(labels))[next(answers([member], table, labels))]


def answers_and_probabilities(
    members: Sequence[Any], table: Array, labels: Labels
) -> Iterator[tuple[Ints, Floats]]:
    """Both for each member, with one walk down a tree."""
    if not _one_batch(members, labels):
        return zip(
            answers(members, table, labels), probabilities(members, table, labels), strict=True
        )
    stops = zip((member.tree_ for member in members), _leaves(members, table), strict=True)
    return (
        (nodes.answer.take(leaves), nodes.value.take(leaves, axis=0)) for nodes, leaves in stops
    )


def _one_batch(members: Sequence[Any], labels: Labels | None) -> bool:
    """Whether these are trees that read a table alike and know all of the classes."""
    return all(
        type(member) in OWN_TREES
        and member.encoding_ == members[0].encoding_
        and (labels is None or len(member.classes_) == len(labels))
        for member in members
    )


def _leaves(trees: Sequence[Any], table: Array) -> Iterator[Ints]:
    return walk([tree.tree_ for tree in trees], trees[0].encoding_.encode(table))
