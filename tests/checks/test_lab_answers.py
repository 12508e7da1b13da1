"""For each of the labs' own checks, right answers written another way, and near misses."""

import copy
from functools import partial
from math import atanh

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit

from ensemble_lib import DecisionStump, DecisionTreeClassifier
from ensemble_lib.checks import all_checks


def boost(X, y, T, weight=lambda error: atanh(1 - 2 * error), order=1):
    w, rounds = np.ones(len(y)), []
    for _ in range(T):
        stump = DecisionStump().fit(X, y, sample_weight=w)
        wrong = stump.predict(X) != y
        error = np.average(wrong, weights=w)
        w[wrong] *= (1 - error) / error
        rounds.append((stump, weight(error)))
    return tuple(zip(*rounds[::order], strict=True))


def stages(alphas, answers, dtype=float, ripe=lambda score: score >= 0):
    score, rows = np.zeros(answers.shape[1], dtype), []
    for alpha, row in zip(alphas, answers, strict=True):
        score[:] = score + alpha * row
        rows.append([1 if ripe(one) else -1 for one in score])
    return rows


def members(X, y, samples, **settings):
    counts = [np.bincount(rows, minlength=len(y)) for rows in samples]
    return [DecisionTreeClassifier(**settings).fit(X, y, sample_weight=one) for one in counts]


def vote(answers, wins=lambda ayes, T: 2 * ayes >= T):
    return [1 if wins(list(column).count(1), len(column)) else -1 for column in answers.T]


def unseen(samples):
    table = np.ones(samples.shape, bool)
    np.put_along_axis(table, samples, False, axis=1)
    return table


def oob_error(answers, unseen, y, wrong=lambda total, y: (total >= 0) != (y == 1)):
    return wrong(np.ma.array(answers, mask=~unseen).sum(axis=0), y).mean()


def outputs(members, X):
    return np.transpose([1 - member.predict_proba(X)[:, 0] for member in members])


def fitted(learners, X, y):
    return [copy.deepcopy(learner).fit(X, y) for learner in learners]


def out_of_fold(learners, X, y, fold, n_folds=None, dtype=float):
    Z = np.zeros((len(y), len(learners)), dtype)
    for kept, held in list(PredefinedSplit(fold).split())[:n_folds]:
        Z[held] = outputs(fitted(learners, X[kept], y[kept]), X[held])
    return Z


def weights(Z, y):
    line = LinearRegression().fit(Z, (y + 1) / 2)
    return [line.intercept_, *line.coef_]


def stack(learners, X, y, fold, **slip):
    return fitted(learners, X, y), weights(out_of_fold(learners, X, y, fold, **slip), y)


def predict(members, w, X, ripe=lambda response: abs(response - 1) <= abs(response)):
    return 2 * ripe(np.c_[np.ones(len(X)), outputs(members, X)] @ w) - 1


def dealt_like_cards(step):
    return lambda learners, X, y, fold: step(learners, X, y, np.arange(len(y)) % (max(fold) + 1))


def best_cut(X, g, h, lam, repeats=False, least=0, ties=(1, 1)):
    found, ties = [], np.array(ties)
    for column, x in enumerate(X.T):
        order = x.argsort()
        x, G, H = x[order], g[order].cumsum(), h[order].cumsum()
        worth = G**2 / (H + lam) + (G[-1] - G) ** 2 / (H[-1] - H + lam)
        gains = worth - G[-1] ** 2 / (H[-1] + lam)
        places = np.flatnonzero((repeats | (np.diff(x) > 0)) & (gains[:-1] > least))
        found += [(-gains[i], *(ties * [column, x[i : i + 2].mean()])) for i in places]
    return tuple(ties * min(found)[1:]) if found else (0, np.inf)


def newton_boost(X, y, T, rate, lam, start=0.0):
    odds, stumps = np.full(len(y), np.exp(start)), []
    for _ in range(T):
        g, h = odds / (1 + odds) - y, odds / (1 + odds) ** 2
        column, at = best_cut(X, g, h, lam)
        side = 1 * (X[:, int(column)] > at)
        values = -rate * np.bincount(side, g, 2) / (np.bincount(side, h, 2) + lam)
        odds *= np.exp(values[side])
        stumps.append([column, at, *values])
    return stumps


#: For each check: the right answers, then the near misses.
ANSWERS = {
    "best_cut": (
        [best_cut],
        [
            partial(best_cut, repeats=True),
            *(partial(best_cut, least=least) for least in (-np.inf, -1e-9, 0.001)),
            *(partial(best_cut, ties=ties) for ties in [(-1, 1), (1, -1)]),
            lambda X, g, h, lam: best_cut(X[:, :2], g, h, lam),
            *(lambda X, g, h, lam, fixed=fixed: best_cut(X, g, h, fixed) for fixed in (0.01, 1, 2)),
            lambda X, g, h, lam: best_cut(X, g, h, lam)[1],
        ],
    ),
    "newton_boost": (
        [newton_boost, lambda *given: np.array(newton_boost(*given))],
        [
            partial(newton_boost, start=0.5),
            lambda X, y, T, rate, lam: newton_boost(X, y, T - 1, rate, lam),
            lambda X, y, T, rate, lam: newton_boost(X, y, T, rate, 1),
            lambda *given: [stump[:3] for stump in newton_boost(*given)],
            lambda *given: newton_boost(*given)[-1],
        ],
    ),
    "boost": (
        [boost],
        [
            *(lambda X, y, T, fixed=fixed: boost(X, y, fixed) for fixed in range(2, 9)),
            lambda X, y, T: boost(X, y, T - 1),
            lambda X, y, T: boost(X, y, T)[::-1],
            lambda X, y, T: boost(X[:17], y[:17], T),
            partial(boost, weight=lambda error: error),
            partial(boost, weight=lambda error: 2 * atanh(1 - 2 * error)),
            partial(boost, order=-1),
        ],
    ),
    "stages": (
        [stages, lambda alphas, answers: 1.0 - 2 * (np.tri(len(alphas)) * alphas @ answers < 0)],
        [
            partial(stages, dtype=int),
            partial(stages, ripe=lambda score: score > 0),
            partial(stages, ripe=lambda score: round(score) >= 0),
            lambda alphas, answers: stages(alphas.astype(int), answers),
            lambda alphas, answers: stages(alphas[:5], answers[:5]),
            lambda alphas, answers: iter(stages(alphas, answers)),
        ],
    ),
    "samples": (
        [
            lambda m, T, rng: [rng.choice(m, m) for _ in range(T)],
            lambda m, T, rng: np.sort((m * rng.random((m, T))).astype(int).T),
        ],
        [
            lambda m, T, rng: [rng.choice(m, m) for _ in range(1, T)],
            lambda m, T, rng: rng.choice(m, (T, m - 1)),
            lambda m, T, rng: rng.choice(m + 1, (T, m)),
            lambda m, T, rng: rng.choice(4, (T, 4)),
            lambda m, T, rng: rng.choice(m, (1000, m)),
            lambda m, T, rng: rng.uniform(0, m - 1, (T, m)).round().astype(int),
            lambda m, T, rng: [np.random.default_rng(0).choice(m, m) for _ in range(T)],
        ],
    ),
    "members": (
        [
            members,
            partial(members, criterion="gini"),
            *(partial(members, max_features=1, random_state=seed) for seed in range(10)),
        ],
        [
            lambda X, y, samples: members(X, y, samples[1:]),
            lambda X, y, samples: members(X, y, [range(len(y))] * len(samples), max_features=1),
            lambda X, y, samples: members(X, y, samples[:5]),
            lambda X, y, samples: members(X, y, samples[::-1]),
            lambda X, y, samples: [DecisionStump().fit(X[s], y[s]) for s in samples],
            lambda X, y, samples: (tree for tree in members(X, y, samples)),
        ],
    ),
    "vote": (
        [vote, lambda answers: np.sign(answers.sum(axis=0) + 0.5)],
        [
            partial(vote, wins=lambda ayes, T: ayes > T / 2),
            partial(vote, wins=lambda ayes, T: ayes >= T // 2),
            partial(vote, wins=lambda ayes, T: ayes >= 2),
            lambda answers: answers.sum(axis=0) >= 0,
        ],
    ),
    "unseen": (
        [unseen, lambda samples: [[j not in set(s) for j in range(len(s))] for s in samples]],
        [
            lambda samples: unseen(samples)[:, : samples.max() + 1],
            lambda samples: unseen(samples).all(axis=0),
            lambda samples: np.logical_and.accumulate(unseen(samples)),
            lambda samples: 1 * unseen(samples),
        ],
    ),
    "oob_error": (
        [oob_error],
        [
            partial(oob_error, wrong=lambda total, y: (total > 0) != (y == 1)),
            partial(oob_error, wrong=lambda total, y: total * y < 0),
            lambda answers, unseen, y: oob_error(answers, ~unseen, y),
        ],
    ),
    "outputs": (
        [outputs],
        [
            lambda members, X: outputs(members[:2], X),
            lambda members, X: outputs(members[::-1], X),
            lambda members, X: outputs(members, X).astype(int),
        ],
    ),
    "out_of_fold": (
        [out_of_fold],
        [
            *(partial(out_of_fold, n_folds=fixed) for fixed in (2, 3, 4, 5)),
            partial(out_of_fold, dtype=int),
            lambda learners, *rest: out_of_fold(learners, *rest, n_folds=len(learners)),
            dealt_like_cards(out_of_fold),
        ],
    ),
    "weights": (
        [weights],
        [
            lambda Z, y: weights(Z, y)[1:],
            lambda Z, y: weights(Z[:, :3], y),
            lambda Z, y: weights(Z, -y),
            lambda Z, y: [0.5, *weights(Z, y)[1:]],
        ],
    ),
    "stack": (
        [stack],
        [
            *(partial(stack, n_folds=fixed) for fixed in (3, 5)),
            dealt_like_cards(stack),
            lambda learners, X, y, fold: stack(learners, X, y, fold)[::-1],
            lambda learners, X, y, fold: (learners, stack(learners, X, y, fold)[1]),
        ],
    ),
    "predict": (
        [predict],
        [
            partial(predict, ripe=lambda response: response > 0.5),
            partial(predict, ripe=lambda response: response.round() == 1),
            lambda members, w, X: predict(members, np.roll(w, 1), X),
            lambda members, w, X: predict(members[:2], w[:3], X),
        ],
    ),
}


def test_every_check_has_an_entry():
    assert {f"check_lab_{name}" for name in ANSWERS} == {n for n in all_checks() if "_lab_" in n}


@pytest.mark.parametrize("name", ANSWERS)
def test_right_answers_hold_and_near_misses_fail(name):
    check, (right, misses) = all_checks()[f"check_lab_{name}"], ANSWERS[name]
    assert right and misses
    for answer in right:
        assert check(answer).outcome == "holds", check(answer)
    for n, miss in enumerate(misses):
        assert check(miss).outcome == "fails", n
