"""The training set D of the pseudocode, and the one way in which a member is fitted on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ensemble_lib.base.arrays import Array, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.labels import Labels, decoded
from ensemble_lib.base.related import Related, inner_folds
from ensemble_lib.base.scores import losses
from ensemble_lib.ensembles import members
from ensemble_lib.learners.engine import Columns, walk
from ensemble_lib.learners.tree import Tree, is_own_tree

MOST_COPIES = 10**7


@dataclass(eq=False)
class Rows:
    """Weighted rows. y holds the codes of classes if there are labels, and else numbers.

    A row that was drawn three times is one row of weight 3. So its copies stay together when a
    member holds rows out. So do `related` rows, if the member can be told of them.
    """

    X: Array
    y: Array
    weights: Floats
    labels: Labels | None = None
    related: Related | None = None

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, chosen: Any) -> "Rows":
        related = self.related and self.related[chosen]
        return Rows(self.X[chosen], self.y[chosen], self.weights[chosen], self.labels, related)

    @property
    def n_classes(self) -> int:
        """K, or 0 if y holds numbers."""
        return len(self.labels or ())

    def checked(self, learner: Any) -> Any:
        """The learner, if it can learn from these rows."""
        members.check_learner(learner, classifies=bool(self.labels))
        return learner

    def fit(self, learner: Any, D: Array | None = None, seed: int | None = None) -> Any:
        """Run 𝔏: fit a new copy of the learner, under the distribution D or the rows' weights.

        With a seed, the learner and each learner inside it get a `random_state` of their own.
        """
        if D is not None:
            return self.fit_each(learner, D[None], [seed])[0]
        self.checked(learner)
        rows, extra = self[self.weights > 0], dict[str, Array]()
        if self.labels and len(np.unique(rows.y)) == 1:
            return members.Constant(self.labels.classes[rows.y[:1]])
        if members.takes(learner, "sample_weight"):
            extra = {"sample_weight": rows.weights} if (rows.weights != 1).any() else {}
        elif (rows.weights % 1).any() or rows.weights.sum() > MOST_COPIES:
            raise InputError("{!r} takes no sample_weight. Fit without, or drop it.", learner)
        else:
            rows = rows[np.arange(len(rows)).repeat(rows.weights.astype(np.intp))]
        if rows.related and members.takes(learner, rows.related.by):
            extra[rows.related.by] = rows.related.codes
        member = members.unfitted(learner)
        if seed is not None:
            for i, part in enumerate(members.parts_with("random_state", member)):
                part.random_state = seed + i
        member.fit(rows.X, decoded(rows.y, self.labels), **extra)
        return member

    def fit_each(self, learner: Any, weights: Array, seeds: Sequence[int | None]) -> list[Any]:
        """One member for each row of weights. The library's trees are all grown together."""
        self.checked(learner)
        if is_own_tree(learner) and type(learner).fit is Tree.fit:
            return learner.fit_copies(self.columns, self.y, self.labels, weights, seeds)
        # A mean weight of 1 keeps a penalised learner as strong as it is on unweighted rows.
        each = (replace(self, weights=w / w.mean()) for w in weights)
        return [rows.fit(learner, seed=seed) for rows, seed in zip(each, seeds, strict=True)]

    def answers(self, member: Any) -> Array:
        """What a member says of each row: codes, or numbers."""
        grown_here = is_own_tree(member) and "columns" in vars(self)
        if grown_here and member.encoding_ is self.columns.encoding:  # so X is encoded already
            return member.tree_.answer[self.leaves(member)]
        return next(members.answers([member], self.X, self.labels))

    def leaves(self, tree: Tree) -> Ints:
        """Where each row stops in a tree that was grown on these rows' columns."""
        return next(walk([tree.tree_], self.columns.numbers))

    def losses(self, said: Array, rows: Ints | slice = slice(None)) -> Floats:
        """What these answers for these rows add to the error: mistakes, or squared errors."""
        return (
            self.weights[rows] / self.weights.sum() * losses(said, self.y[rows], bool(self.labels))
        )

    def error(self, member: Any) -> float:
        """The member's share of mistakes, or its mean squared error."""
        return float(self.losses(self.answers(member)).sum())

    def folds(self, cv: int, seed: Seed) -> list[tuple[Ints, Ints]]:
        """(kept, held-out) pairs. A sample that has few distinct rows holds out one at a time."""
        few = isinstance(cv, int) and 1 < len(self) < cv <= self.weights.sum()
        return inner_folds(self.y, len(self) if few else cv, bool(self.labels), seed, self.related)

    def with_values(self, y: Floats) -> "Rows":
        """The same rows with numbers to learn in place of y. Their columns stay ranked."""
        rows = Rows(self.X, y, self.weights)
        rows.columns = self.columns
        return rows

    @cached_property
    def columns(self) -> Columns:
        """X as the tree engine needs it."""
        return Columns(self.X)
