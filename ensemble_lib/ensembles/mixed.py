"""What ensembles of different learners share: members with names, and out-of-fold outputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ensemble_lib.base.arrays import Array, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Estimator, Learner
from ensemble_lib.base.folds import folds
from ensemble_lib.base.labels import Labels
from ensemble_lib.ensembles.members import check_learner, fit_member, takes_weights

#: Learners, each alone or as a (name, learner) pair.
Learners = Sequence[Learner | tuple[str, Learner]]
#: What fitted members say of a table, with one row for each of its rows.
Outputs = Callable[[list[Any], Array], Array]


@dataclass(frozen=True)
class Training:
    """Rows to fit learners on. y holds the labels themselves if `labels` is given, else values."""

    table: Array
    y: Array
    weights: Floats
    labels: Labels | None = None

    def fit(self, learners: Sequence[Learner], rows: Ints | slice = slice(None)) -> list[Any]:
        """A copy of each learner, fitted on these rows."""
        weights = self.weights[rows] if (self.weights != 1).any() else None
        for learner in learners:
            check_learner(learner, classifies=self.labels is not None)
            if weights is not None and not takes_weights(learner):
                raise InputError(f"{learner!r} takes no sample_weight. Fit without, or drop it.")
        table, y = self.table[rows], self.y[rows]
        return [fit_member(learner, table, y, self.labels, None, weights) for learner in learners]

    def out_of_fold(
        self, learners: Sequence[Learner], outputs: Outputs, cv: int, seed: Seed
    ) -> Array:
        """For every row, the outputs of members that were fitted without it."""
        said, rows = [], []
        for kept, held_out in folds(self.y, cv, self.labels is not None, seed):
            members = self.fit(learners, kept)
            said.append(outputs(members, self.table[held_out]))
            rows.append(held_out)
        return np.concatenate(said)[np.concatenate(rows).argsort()]  # back in the table's order


class Mixed(Estimator):
    """An ensemble of given learners. One with no name is called by its class, in lower case."""

    estimators: Learners

    @property
    def takes_any_table(self) -> bool:  # type: ignore[override]
        """Whether every member takes text columns and empty cells."""
        return all(getattr(one, "takes_any_table", False) for _, one in _named(self.estimators))

    @property
    def named_estimators_(self) -> dict[str, Any]:
        """The fitted members by name."""
        return dict(zip(self.names_, self.estimators_, strict=True))

    def set_params(self, **params: Any) -> Self:
        """Change settings. `name=learner` replaces a member, and `name__setting` adjusts one."""
        self.estimators = params.pop("estimators", self.estimators)
        named = _named(self.estimators)
        if any(name in params for name, _ in named):
            self.estimators = [(name, params.pop(name, learner)) for name, learner in named]
        return super().set_params(**params)

    def _parts(self) -> dict[str, Any]:
        return dict(_named(self.estimators)) | super()._parts()

    def _fit_members(self, training: Training) -> list[Learner]:
        """Fit `estimators_` on all rows, and return the learners that they are copies of."""
        named = _named(self.estimators)
        if not named:
            raise InputError("estimators must be a list of learners, or of (name, learner) pairs.")
        names, learners = [name for name, _ in named], [learner for _, learner in named]
        taken = [*names, *self.get_params(deep=False)]
        for name in names:
            if not isinstance(name, str) or "__" in name or taken.count(name) > 1:
                raise InputError(
                    f"A member cannot be named {name!r}. Its name must be text without '__', and "
                    "differ from those of the other members and of the ensemble's settings."
                )
        self.names_: list[str] = names
        self.estimators_: list[Any] = training.fit(learners)
        return learners


def _named(estimators: object) -> list[tuple[str, Any]]:
    """(name, learner) pairs. Unnamed learners of one class are told apart as tree-1, tree-2."""
    given = list(estimators) if isinstance(estimators, list | tuple) else []
    kinds = [type(one).__name__.lower() for one in given]
    named = []
    for i, (one, kind) in enumerate(zip(given, kinds, strict=True)):
        name = f"{kind}-{kinds[: i + 1].count(kind)}" if kinds.count(kind) > 1 else kind
        is_pair = isinstance(one, list | tuple) and len(one) == 2
        named.append(tuple(one) if is_pair else (name, one))
    return named
