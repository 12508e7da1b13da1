"""AdaBoost, for two classes and (as SAMME) for more."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Self

import numpy as np

from ensemble_lib.base.arrays import TIE, Array, Data, Floats, Ints, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.estimator import Learner
from ensemble_lib.base.inputs import check_count
from ensemble_lib.ensembles.additive import AdditiveClassifier
from ensemble_lib.ensembles.bagging import bootstrap_counts
from ensemble_lib.ensembles.members import (
    Trainer,
    answers,
    member_seeds,
    sampling_stream,
    takes_weights,
)
from ensemble_lib.learners.impurity import TINY
from ensemble_lib.learners.stump import DecisionStump

FINISHED = "All {kept} rounds were run."
PERFECT = "Round {kept} found a perfect learner, which leaves nothing to boost."
USELESS = "Round {next} found no learner that beats chance."


def weighted_error(D: Floats, f: Array, h: Array) -> float:
    """ε: the weight, under D, of the rows on which the answers h differ from the labels f."""
    return float(D @ (h != f))


def learner_weight(error: float, n_classes: int = 2) -> float:
    """α = ½ ln((1 − ε)/ε), plus ½ ln(K − 1) for K classes (Z8.11)."""
    return float(np.log((1 - error) / error) + np.log(n_classes - 1)) / 2


def distribution_from(prior: Floats, margins: Floats) -> Floats:
    """D ∝ prior · exp(−margin), where a row's margin is f(x) H(x) so far (Z8.15, Z8.19)."""
    weights = prior * np.exp(margins.min() - margins)  # the shift cancels, and prevents overflow
    return np.asarray(weights / weights.sum())


def normaliser(error: float, alpha: float) -> float:
    """Z = (1 − ε) exp(−α) + ε exp(α): the sum of the updated weights, and the loss in Z8.9."""
    return float((1 - error) * np.exp(-alpha) + (error and error * np.exp(alpha)))


@dataclass(frozen=True)
class Round:
    """What one round of boosting saw and did."""

    learner: Any
    error: float  #: ε, under `distribution`
    alpha: float
    distribution: Floats = field(repr=False)  #: D_t: the rows' weights going into the round
    restarts: int  #: how many learners were thrown away before this one

    @property
    def z(self) -> float:
        """Z, by which the updated weights are divided."""
        return normaliser(self.error, self.alpha)


@dataclass(eq=False, repr=False)
class AdaBoostClassifier(AdditiveClassifier):
    """Members trained in turn, each on weights that stress what the earlier ones got wrong.

    After `fit`, `rounds_` records every round and `stop_reason_` says why there are no more.

    Args:
        estimator: The learner to boost; a `DecisionStump` if None.
        n_estimators: The most rounds to run.
        resample: Train each member on rows drawn by weight, for learners that take no weights.
        max_restarts: Under re-sampling, how often one round may discard a learner that is no
            better than chance and draw again.
        random_state: The seed of the samples and of the members' own draws.
    """

    estimator: Learner | None = None
    n_estimators: int = 50
    resample: bool = False
    max_restarts: int = 10
    random_state: Seed = None

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Boost for `n_estimators` rounds, or until a learner is perfect or useless."""
        trainer, f, prior = self._prepare(X, y, sample_weight)
        margins = np.zeros(len(f))
        rounds: list[Round] = []

        for seed in member_seeds(self.random_state, self.n_estimators):
            D = distribution_from(prior, margins)  # Z8.19
            learner, h, restarts = self._train(trainer, f, D, seed)  # Z8.18
            error = weighted_error(D, f, h)
            if not self._beats_chance(error):
                return self._finish(rounds, USELESS)
            if (h == f).all():  # α would be infinite; this one outvotes all the others
                alpha = 1 + sum(earlier.alpha for earlier in rounds)
                return self._finish([*rounds, Round(learner, 0.0, alpha, D, restarts)], PERFECT)
            alpha = learner_weight(max(error, TINY), len(self.classes_))  # Z8.11
            rounds.append(Round(learner, error, alpha, D, restarts))
            margins += np.where(h == f, alpha, -alpha)

        return self._finish(rounds, FINISHED)

    def staged_decision_function(self, X: Data) -> Iterator[Floats]:
        """H(x) = Σ α h(x) after each round (Z8.4). With more classes, each one's Σ α."""
        return (v[:, 1] - v[:, 0] if v.shape[1] == 2 else v for v in self._staged_votes(X))

    def _staged_scores(self, X: Data) -> Iterator[Floats]:
        return (2 * votes for votes in self._staged_votes(X))  # Z8.7, solved for P

    def _train(self, trainer: Trainer, f: Ints, D: Floats, seed: int) -> tuple[Any, Ints, int]:
        """A learner for D, its answers on the training rows, and the restarts that it took."""
        if not self.resample:
            learner = trainer.fit_weighted(D, seed)
            return learner, trainer.answers(learner), 0
        rng = sampling_stream(seed)
        for restarts in count():
            sample = bootstrap_counts(len(D), rng, chances=D)
            [learner] = trainer.fit_samples(sample[None], member_seeds(rng, 1))
            h = trainer.answers(learner)  # judged on all rows, not on its own sample
            if self._beats_chance(weighted_error(D, f, h)) or restarts == self.max_restarts:
                break
        return learner, h, restarts

    def _beats_chance(self, error: float) -> bool:
        return error < 1 - 1 / len(self.classes_) - TIE

    def _prepare(self, X: Data, y: Data, sample_weight: Data) -> tuple[Trainer, Ints, Floats]:
        check_count("n_estimators", self.n_estimators)
        check_count("max_restarts", self.max_restarts, least=0)
        table, codes, prior = self._begin_fit(X, y, sample_weight)
        learner = DecisionStump() if self.estimator is None else self.estimator
        kept = prior > 0  # a row of weight 0 takes no part, and has no place in a round's record
        trainer = Trainer(learner, table[kept], codes[kept], self.labels_)
        if not self.resample and not takes_weights(learner):
            raise InputError(
                f"{type(learner).__name__}.fit takes no sample_weight, so it cannot be boosted by "
                "re-weighting. Boost it by re-sampling: pass resample=True."
            )
        return trainer, codes[kept], prior[kept]

    def _finish(self, rounds: list[Round], stop: str) -> Self:
        if not rounds:
            raise InputError(
                "No learner beats chance on these data, so there is nothing to boost. "
                "Try a stronger learner, such as a deeper tree."
            )
        self.rounds_ = rounds
        self.stop_reason_ = stop.format(kept=len(rounds), next=len(rounds) + 1)
        self.estimators_ = [one.learner for one in rounds]
        self.estimator_errors_ = np.array([one.error for one in rounds])
        self.estimator_weights_ = np.array([one.alpha for one in rounds])
        return self

    def _staged_votes(self, X: Data) -> Iterator[Floats]:
        table = self._table(X)
        votes, one_hot = np.zeros((len(table), len(self.classes_))), np.eye(len(self.classes_))
        said = answers(self.estimators_, table, self.labels_)
        for alpha, codes in zip(self.estimator_weights_, said, strict=True):
            votes = votes + (alpha * one_hot).take(codes, axis=0)
            yield votes
