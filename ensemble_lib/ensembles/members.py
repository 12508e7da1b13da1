"""One member: how it is copied and seeded, and how it is asked for its answers."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Learner, Regressor, signature
from ensemble_lib.base.inputs import as_generator, check_count
from ensemble_lib.base.labels import Labels
from ensemble_lib.base.streams import stream
from ensemble_lib.base.words import tr
from ensemble_lib.learners.engine import walk
from ensemble_lib.learners.tree import is_own_tree


@dataclass(frozen=True)
class Constant:
    """The member that a sample of one class gets: all that could be learnt from it."""

    label: Array  #: of length 1

    def predict(self, X: Data) -> Array:
        """That class, for every row."""
        return self.label.repeat(len(X))


def member_seeds(random_state: Seed, n_members: int) -> list[int]:
    """A seed for each member, so that member t is the same however many follow it."""
    if isinstance(random_state, np.random.RandomState):  # as scikit-learn's users pass
        random_state = random_state.randint(2**31 - 1)
    size = check_count("n_estimators", n_members)
    return as_generator(random_state).integers(2**31 - 1, size=size).tolist()


def sampling_stream(seed: int) -> np.random.Generator:
    """The stream that draws a member's rows. It is not the one that the member gets from `seed`."""
    return stream(seed, 1)


def unfitted(thing: Any) -> Any:
    """A copy of a learner, or of a setting, made from its settings alone where it lists them."""
    if type(thing) in (list, tuple):
        return type(thing)(map(unfitted, thing))
    if isinstance(thing, type) or not hasattr(thing, "get_params"):
        return copy.deepcopy(thing)
    if hasattr(thing, "__sklearn_clone__"):
        return copy.deepcopy(thing.__sklearn_clone__())
    return type(thing)(**{k: unfitted(v) for k, v in thing.get_params(deep=False).items()})


def parts_with(setting: str, learner: Any) -> list[Any]:
    """The learner and all the learners inside it, as far as they have this setting."""
    inner = learner.get_params().values() if hasattr(learner, "get_params") else ()
    return [one for one in (learner, *inner) if hasattr(one, setting) and not isinstance(one, type)]


def check_learner(learner: object, classifies: bool) -> None:
    """Refuse a would-be member that cannot be one."""
    if isinstance(learner, type):
        raise InputError("Pass a learner, {}(), and not its class.", learner.__name__)
    if not (hasattr(learner, "fit") and hasattr(learner, "predict")):
        raise InputError("A member needs the methods fit and predict, and {!r} lacks one.", learner)
    if isinstance(learner, Regressor if classifies else Classifier):
        raise InputError(
            tr("This ensemble's members must be classifiers, and {!r} is not one.", learner)
            if classifies
            else tr("This ensemble's members must be regressors, and {!r} is not one.", learner)
        )


def takes(learner: Learner, argument: str) -> bool:
    """Whether the learner's `fit` has this argument."""
    return argument in signature(getattr(learner.fit, "__func__", learner.fit)).parameters


def answers(members: Sequence[Any], X: Array, labels: Labels | None = None) -> Iterator[Array]:
    """Each member's predictions: class codes if `labels` is given, else numbers."""
    for member, leaves in zip(members, _leaves(members, X, labels), strict=True):
        if leaves is not None:
            yield member.tree_.answer.take(leaves)
        elif len(said := np.ravel(member.predict(X))) == len(X):
            yield said.astype(float) if labels is None else labels.encode(said)
        else:
            raise InputError(
                "{member!r} gave {answers} answers for {rows} rows.",
                member=member,
                answers=len(said),
                rows=len(X),
            )


def probabilities(members: Sequence[Any], X: Array, labels: Labels) -> Iterator[Floats]:
    """Each member's probabilities for all of the ensemble's classes; 0 and 1 if it has none."""
    one_hot = np.eye(len(labels))
    for member, leaves in zip(members, _leaves(members, X, labels), strict=True):
        if leaves is not None:
            yield member.tree_.value.take(leaves, axis=0)
        elif hasattr(member, "predict_proba") and hasattr(member, "classes_"):
            yield member.predict_proba(X) @ one_hot[labels.encode(member.classes_)]
        else:
            yield one_hot[next(answers([member], X, labels))]


def _leaves(members: Sequence[Any], X: Array, labels: Labels | None) -> Iterator[Ints | None]:
    """Where the rows stop in each member, if all are trees that can be walked together."""
    if all(
        is_own_tree(member)
        and member.encoding_.categories == members[0].encoding_.categories
        and (labels is None or len(member.classes_) == len(labels.classes))
        for member in members
    ):
        return walk([tree.tree_ for tree in members], members[0].encoding_.encode(X))
    return (None for _ in members)
