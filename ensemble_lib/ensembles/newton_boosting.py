"""Second-order boosting on histograms: the method of XGBoost and LightGBM."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Self

import numpy as np

from ensemble_lib.base.arguments import NUMBER, Numbers
from ensemble_lib.base.arrays import TIE, TINY, Array, Data, Floats, Seed
from ensemble_lib.base.errors import InputError
from ensemble_lib.base.floats import check_squarable
from ensemble_lib.base.inputs import as_targets, as_values, check_count, check_size
from ensemble_lib.base.related import Related
from ensemble_lib.base.scores import log_softmax
from ensemble_lib.base.words import later
from ensemble_lib.ensembles import gradient_boosting as plain
from ensemble_lib.ensembles.members import member_seeds
from ensemble_lib.ensembles.rows import Rows
from ensemble_lib.learners.engine import Bins, Encoding, Nodes, walk
from ensemble_lib.learners.newton import check_against_a_penalty
from ensemble_lib.learners.newton_tree import LEAST_GAIN, NewtonGrower
from ensemble_lib.learners.tree import DecisionTreeRegressor

PART = Numbers(later("{name} must be above 0 and at most 1, not {value}."), TINY, 1, ndim=(0,))
CHANCE = Numbers(later("{name} must be above 0 and below 1, not {value}."), TIE, 1 - TIE, ndim=(0,))


def newton_boosting(
    rows: Rows,
    start: Floats,
    grower: NewtonGrower,
    rate: float,
    shares: tuple[float, float],
    seeds: Sequence[int],
) -> Iterator[list[Nodes]]:
    """Each round's trees, one for each score. `shares` are those of rows and columns to sample."""
    (m, d), F = rows.X.shape, np.tile(start, (len(rows), 1))
    for seed in seeds:  # line 2
        g, h = derivatives(rows, F)  # line 3: of the loss, at the scores so far
        rng, trees = np.random.default_rng(seed), []
        for c in range(len(start)):
            weights = rows.weights if shares[0] == 1 else rows.weights * (rng.random(m) < shares[0])
            columns = np.sort(rng.permutation(d)[: max(1, int(shares[1] * d))])
            tree, leaves = grower.grow(weights * (g[:, c] + 1j * h[:, c]), columns)  # lines 4, 5
            F[:, c] += (rate * tree.answer).take(leaves)  # line 6: shrinkage
            trees.append(tree)
        yield trees


def derivatives(rows: Rows, F: Floats) -> tuple[Floats, Floats]:
    """g and h. For the softmax, XGBoost takes h = 2 p (1 − p), since all scores move at once."""
    residuals, curvatures = plain.loss_slopes(rows, F)
    return -residuals, np.maximum(curvatures * (2 if rows.n_classes > 2 else 1), 1e-16)


def mean_loss(rows: Rows, F: Floats) -> float:
    """The log loss or the squared error of these scores."""
    if rows.labels is None:
        return float(rows.losses(F[:, 0]).sum())
    own = log_softmax(plain.for_each_class(F))[np.arange(len(rows)), rows.y]
    return float(-np.average(own, weights=rows.weights))


def rounds_since_best(losses: Data) -> int:
    """For how many rounds the loss has not reached a new lowest value."""
    return len(losses) - 1 - int(np.argmin(losses))


@dataclass(eq=False, repr=False)
class NewtonBoosting(plain.GradientBoosting):
    """What the classifier and the regressor share."""

    learning_rate: float = 0.3
    max_depth: int = 6
    max_features: None = field(default=None, init=False)
    _: KW_ONLY
    reg_lambda: float = 1.0
    gamma: float = 0.0
    min_child_weight: float = 1.0
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    max_bin: int = 256
    base_score: float | None = None
    early_stopping_rounds: int | None = None
    random_state: Seed = None
    _drops_weightless_rows = True

    def fit(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        *,
        eval_set: Data = None,
        groups: Data = None,
        time: Data = None,
    ) -> Self:
        """Boost. `eval_set` is `[(X, y)]`: rows on which to measure the loss after each round.

        Without it, early stopping holds out a fifth of the rows. Given each row's group or time,
        it holds out whole `groups`, or the latest period of `time`.
        """
        table, y, weights = self._begin_fit(X, y, sample_weight)
        check_squarable(np.ptp(y), "y")
        check_against_a_penalty(weights)
        self.learning_rate_, self.encoding_ = self._rate(), Encoding.of(table)
        seeds = member_seeds(self.random_state, self.n_estimators)
        related = Related.of(groups, time, sample_weight, len(y))
        rows = Rows(self.encoding_.one_hot(table), y, weights, self.labels_, related)
        rows, held = self._hold_out(rows, eval_set, seeds[0])
        of_rows = float(PART(self.subsample, "subsample"))
        shares = of_rows, float(PART(self.colsample_bytree, "colsample_bytree"))
        self.start_, grower = self._start(rows), self._grower(rows)
        coming = newton_boosting(rows, self.start_, grower, self.learning_rate_, shares, seeds)
        rounds = list(coming) if held is None else self._watch(coming, held)

        blank, numbers = DecisionTreeRegressor(), Encoding((None,) * rows.X.shape[1])
        self.estimators_ = np.empty((len(rounds), len(self.start_)), dtype=object)
        for t, c in np.ndindex(self.estimators_.shape):
            tree = self.estimators_[t, c] = blank.blank_copy(rows.X.shape[1], None)
            tree.tree_, tree.encoding_ = rounds[t][c], numbers
        return self

    def _table(self, X: Data) -> Array:
        table = super()._table(X)
        return self.encoding_.one_hot(table)

    def _grower(self, rows: Rows) -> NewtonGrower:
        names = "reg_lambda", "gamma", "min_child_weight"
        lam, gamma, cover = [check_size(name, getattr(self, name)) for name in names]
        depth = check_count("max_depth", self.max_depth, least=0)
        bins = Bins(rows.X, rows.weights, check_count("max_bin", self.max_bin, 2))
        # XGBoost's least gain would stop every split of a y in very small units.
        unit = 1 if rows.labels else min(1, (10 * np.ptp(rows.y)) ** 2)
        return NewtonGrower(bins, depth, lam, gamma, cover, LEAST_GAIN * unit)

    def _start(self, rows: Rows) -> Floats:
        if self.base_score is None:
            return plain.best_constant(rows)
        if rows.n_classes != 2:
            return np.full(rows.n_classes or 1, NUMBER(self.base_score, "base_score"))
        p = CHANCE(self.base_score, "base_score")
        return np.log([p / (1 - p)])

    def _hold_out(self, rows: Rows, eval_set: Data, seed: int) -> tuple[Rows, Rows | None]:
        """The rows to train on, and any to measure the loss on."""
        if self.early_stopping_rounds is not None:
            check_count("early_stopping_rounds", self.early_stopping_rounds)
        if eval_set is not None:
            if not (isinstance(eval_set, list) and eval_set and len(eval_set[-1]) == 2):
                raise InputError(
                    "eval_set must be a list of (X, y) pairs, such as [(X_val, y_val)]."
                )
            X, y = self._table(eval_set[-1][0]), eval_set[-1][1]
            y = rows.labels.encode(as_targets(y, len(X))) if rows.labels else as_values(y, len(X))
            return rows, Rows(X, y, np.ones(len(X)), rows.labels)
        if self.early_stopping_rounds is None:
            return rows, None
        if len(rows) < 5 or (rows.labels and np.bincount(rows.y).min() < 2):
            raise InputError(
                "Early stopping holds out a fifth of the rows, so it needs at least five rows, "
                "and two of each class."
            )
        kept, held = rows.folds(5, seed)[0]
        return rows[kept], rows[held]

    def _watch(self, coming: Iterator[list[Nodes]], held: Rows) -> list[list[Nodes]]:
        """The rounds, with the held-out loss of each. Early stopping keeps those up to the best."""
        F, rounds, losses = np.tile(self.start_, (len(held), 1)), [], []
        for trees in coming:
            said = [tree.answer[at] for tree, at in zip(trees, walk(trees, held.X), strict=True)]
            F += self.learning_rate_ * np.column_stack(said)
            rounds.append(trees)
            losses.append(mean_loss(held, F))
            if rounds_since_best(losses) == self.early_stopping_rounds:
                break
        self.validation_losses_, self.best_iteration_ = np.array(losses), int(np.argmin(losses))
        return rounds[: self.best_iteration_ + 1] if self.early_stopping_rounds else rounds


class NewtonBoostingClassifier(NewtonBoosting, plain.GradientBoostingClassifier):
    """Second-order boosting under the log loss, with XGBoost's settings and their meanings.

    An empty cell goes the way that gains most at each test. A text column becomes one column of 0
    and 1 for each category. With held-out rows, `validation_losses_` has their loss after each
    round, and `best_iteration_` the place of the least, counted from 0.

    Cuts lie midway between values, and those of XGBoost's default method lie on values. So a new
    row between two values of the training rows may go another way than in XGBoost.

    Args:
        n_estimators: The most rounds.
        learning_rate: η, the share of each tree's answer that is added.
        max_depth: The most tests on a path; 0 is no limit.
        reg_lambda: λ, the penalty on the squares of the leaves' values.
        gamma: γ, the least gain for which a node is split.
        min_child_weight: The least sum of h on either side of a split.
        subsample: Each row's chance of being used for a tree.
        colsample_bytree: The share of the columns that a tree may test, drawn once for the tree.
        max_bin: The most bins for a column. A very common value takes only one of them.
        base_score: The prediction to start from, a probability for two classes. None is the best
            constant.
        early_stopping_rounds: Stop when the held-out loss has not fallen for this many rounds, and
            keep the rounds up to the best. With no `eval_set`, a fifth of the rows are held out:
            if rows are related, give `fit` their `groups` or `time`.
        random_state: The seed of the samples and of the held-out rows.
    """


class NewtonBoostingRegressor(NewtonBoosting, plain.GradientBoostingRegressor):
    """Second-order boosting under the squared error. Its settings are the classifier's."""
