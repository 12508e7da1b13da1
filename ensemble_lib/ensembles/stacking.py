"""Stacking: a second learner is trained to combine the members' outputs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ensemble_lib.base.arrays import TINY, Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Classifier, Learner, Regressor
from ensemble_lib.base.inputs import as_numbers, check_option
from ensemble_lib.base.labels import Labels, decoded
from ensemble_lib.base.related import Related
from ensemble_lib.ensembles.members import answers, probabilities
from ensemble_lib.ensembles.mixed import Learners, Mixed
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.linear import LinearRegression

#: A probability below this counts as 0. Standardised, a column of such would pass for evidence.
NEGLIGIBLE = 1e-50


def stacking(
    rows: Rows, learners: Sequence[Learner], meta_learner: Learner, folds: list[tuple[Ints, Ints]]
) -> tuple[list[Any], Any, Floats]:
    """The textbook's Figure 8.9. It returns the members, the meta-learner h′, and D′'s table."""
    members = [rows.fit(learner) for learner in learners]  # lines 1–3
    Z = outputs(members, rows.X, rows.labels)  # lines 4–10: row i is z_i, and D′ is (Z, y)
    for kept, held in folds:  # against overfitting, redo each z_i with members that never saw x_i
        fold_members = [rows[kept].fit(learner) for learner in learners]
        Z[held] = outputs(fold_members, rows.X[held], rows.labels)
    meta = replace(rows, X=Z).fit(meta_learner)  # line 11
    return members, meta, Z  # the output is H(x) = meta.predict(outputs(members, x))


def outputs(members: list[Any], X: Array, labels: Labels | None) -> Floats:
    """z = (h₁(x), …, h_T(x)) for each row: the members' probabilities, or numbers, side by side."""
    if labels is None:
        return np.column_stack(list(answers(members, X)))
    p = np.hstack(list(probabilities(members, X, labels)))
    return np.where(p < NEGLIGIBLE, 0, p)


@dataclass(eq=False, repr=False)
class MultiResponseRegression(Classifier):
    """One linear regression for each class, from the members' probabilities of that class.

    X holds the first member's K probabilities, then the second's, and so on. After `fit`,
    `coef_[c, i]` is the weight of member i in the response of class c.
    """

    takes_any_table = False

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Regress each class's indicator, 1 on its own rows and 0 on the rest."""
        table, codes, weights = self._begin_fit(X, y, sample_weight)
        lines = [
            LinearRegression().fit(said, codes == c, weights)
            for c, said in enumerate(self._by_class(table))
        ]
        self.coef_ = np.array([line.coef_ for line in lines])
        self.intercept_ = np.array([line.intercept_ for line in lines])
        return self

    def predict_proba(self, X: Data) -> Floats:
        """The responses, with negative ones raised to 0, scaled to sum to 1."""
        said = self._by_class(self._table(X))
        responses = np.maximum(np.einsum("cji,ci->jc", said, self.coef_) + self.intercept_, TINY)
        return responses / responses.sum(axis=1, keepdims=True)

    def _by_class(self, table: Array) -> Floats:
        """The table as class × row × member."""
        K = len(self.classes_)
        if table.shape[1] % K:
            raise InputError("X must hold {} columns for each member, one for each class.", K)
        return as_numbers(table, self).reshape(len(table), -1, K).transpose(2, 0, 1)


@dataclass(eq=False, repr=False)
class Stacking(Mixed):
    """What stacked classifiers and regressors share."""

    estimators: Learners
    final_estimator: Learner | None = None
    cv: int = 5
    out_of_fold: bool = True
    random_state: Seed = 0

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        groups: Data = None,
        time: Data = None,
    ) -> Self:
        """Fit the members, and then the meta-learner on their outputs.

        Given each row's group or time, a fold holds out whole `groups`, or a period of `time`.
        """
        rows = Rows(*self._begin_fit(X, y, sample_weight), self.labels_)
        rows.related = Related.of(groups, time, sample_weight, len(rows))
        check_option("out_of_fold", self.out_of_fold, [True, False])
        default = MultiResponseRegression() if rows.labels else LinearRegression()
        meta_learner = default if self.final_estimator is None else self.final_estimator
        learners = self._learners()
        folds = rows.folds(self.cv, self.random_state) if self.out_of_fold else []
        fitted = stacking(rows, learners, meta_learner, folds)
        self.estimators_, self.final_estimator_, self.meta_features_ = fitted
        return self

    def member_outputs(self, X: Data) -> Floats:
        """What the meta-learner is shown of these rows: the members' outputs, side by side."""
        table = self._table(X)
        return outputs(self.estimators_, table, self.labels_)

    def predict(self, X: Data) -> Array:
        """The meta-learner's answer: H(x) = h′(h₁(x), …, h_T(x))."""
        Z = self.member_outputs(X)
        return decoded(next(answers([self.final_estimator_], Z, self.labels_)), self.labels_)


class StackingClassifier(Stacking, Classifier):
    """A meta-learner on the members' class probabilities; 0 and 1 from a member that has none.

    After `fit`, `meta_features_` is the table that `final_estimator_` was trained on.

    Args:
        estimators: The members' learners, each alone or as a (name, learner) pair.
        final_estimator: The meta-learner; `MultiResponseRegression` if None.
        cv: How many folds.
        out_of_fold: If False, the meta-learner sees what the members say of their own training
            rows, and so trusts whichever memorises them. It is here to show why not.
        random_state: The seed that deals rows into folds. Members keep their own seeds.
    """

    def predict_proba(self, X: Data) -> Floats:
        """The meta-learner's probabilities."""
        Z = self.member_outputs(X)
        return next(probabilities([self.final_estimator_], Z, self.labels_))


class StackingRegressor(Stacking, Regressor):
    """A meta-learner on the members' predictions.

    After `fit`, `meta_features_` is the table that `final_estimator_` was trained on.

    Args:
        estimators: The members' learners, each alone or as a (name, learner) pair.
        final_estimator: The meta-learner; `LinearRegression` if None.
        cv: How many folds.
        out_of_fold: If False, the meta-learner sees what the members say of their own training
            rows, and so trusts whichever memorises them. It is here to show why not.
        random_state: The seed that deals rows into folds. Members keep their own seeds.
    """
