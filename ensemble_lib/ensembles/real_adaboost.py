"""Real AdaBoost: each member says how sure it is, and not only which class it picks."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, Self

import numpy as np

from ensemble_lib.base.arrays import Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Learner
from ensemble_lib.base.inputs import check_count
from ensemble_lib.ensembles.adaboost import distribution_from
from ensemble_lib.ensembles.additive import AdditiveClassifier
from ensemble_lib.ensembles.members import Trainer, member_seeds, probabilities, takes_weights
from ensemble_lib.learners.stump import DecisionStump

LEAST_SHARE = 1e-4  # no class counts as less likely than this, or a pure leaf would say infinity


def real_answers(shares: Floats) -> Floats:
    """ln p less its mean over the classes. For two classes that is ±½ ln(p/(1 − p)), as in Z8.7."""
    logs = np.log(np.maximum(shares, LEAST_SHARE))
    return np.asarray(logs - logs.mean(axis=-1, keepdims=True))


@dataclass(eq=False, repr=False)
class RealAdaBoostClassifier(AdditiveClassifier):
    """AdaBoost in which every leaf has a say of its own. With more than two classes, SAMME.R.

    Args:
        estimator: The learner to boost, which needs `predict_proba` and takes `sample_weight`;
            a Gini stump if None.
        n_estimators: How many rounds.
        random_state: The seed of the members' own draws.
    """

    estimator: Learner | None = None
    n_estimators: int = 50
    random_state: Seed = None

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Boost for `n_estimators` rounds."""
        trainer, f, prior = self._prepare(X, y, sample_weight)
        margins = np.zeros(len(f))
        self.estimators_: list[Any] = []

        for seed in member_seeds(self.random_state, self.n_estimators):
            D = distribution_from(prior, margins)  # Z8.15
            learner = trainer.fit_weighted(D, seed)
            [h] = self._answers([learner], trainer.table)
            margins += h[np.arange(len(f)), f]  # what it says for each row's own class
            self.estimators_.append(learner)

        return self

    def _prepare(self, X: Data, y: Data, sample_weight: Data) -> tuple[Trainer, Ints, Floats]:
        check_count("n_estimators", self.n_estimators)
        table, codes, prior = self._begin_fit(X, y, sample_weight)
        learner = DecisionStump("gini") if self.estimator is None else self.estimator
        kept = prior > 0
        trainer = Trainer(learner, table[kept], codes[kept], self.labels_)
        if not (takes_weights(learner) and hasattr(learner, "predict_proba")):
            raise InputError(
                "Real AdaBoost needs a learner that has predict_proba and takes sample_weight, "
                f"and {type(learner).__name__} does not. Use AdaBoostClassifier for it."
            )
        return trainer, codes[kept], prior[kept]

    def _answers(self, members: list[Any], table: Array) -> Iterator[Floats]:
        return map(real_answers, probabilities(members, table, self.labels_))

    def _staged_scores(self, X: Data) -> Iterator[Floats]:
        table = self._table(X)
        return accumulate(self._answers(self.estimators_, table))
