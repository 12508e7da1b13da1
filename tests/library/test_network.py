"""The network's slopes, its fits, and its manners as an estimator."""

import copy
import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from ensemble_lib import MLPClassifier, MLPRegressor
from ensemble_lib.base.errors import InputError, NotFittedError
from ensemble_lib.checks.numerics import slope
from ensemble_lib.datasets import make_three_classes, make_xor
from ensemble_lib.learners.network import Adam

THREE = make_three_classes(30, random_state=0)
CODES = np.arange(30) % 3
both = pytest.mark.parametrize("kind", [MLPClassifier, MLPRegressor])


def loss(network):
    if isinstance(network, MLPClassifier):
        return -np.log(network.predict_proba(THREE.X)[np.arange(30), CODES]).mean()
    return np.mean((network.predict(THREE.X) - CODES) ** 2) / CODES.var() / 2


@both
def test_back_propagation_gives_the_slopes_of_the_loss(kind, monkeypatch):
    epochs = kind(3, random_state=0).staged_fit(THREE.X, CODES)
    for _ in range(5):
        network = next(epochs)
    steps = []
    monkeypatch.setattr(Adam, "step", lambda adam, slopes, *_: steps.append((adam.weights, slopes)))
    next(epochs)
    assert len(steps) == 3
    for weights, slopes in steps:
        for place in np.ndindex(weights.shape):

            def loss_at(value, weights=weights, place=place):
                kept, weights[place] = weights[place], value
                result, weights[place] = loss(network), kept
                return result

            assert slopes[place] == pytest.approx(slope(loss_at, weights[place]), abs=1e-8)


def test_it_learns_what_no_straight_line_can():
    train, test = make_xor(60, random_state=0), make_xor(400, random_state=1)
    assert MLPClassifier(random_state=0).fit(train.X, train.y).score(test.X, test.y) > 0.97
    x = np.linspace(0, 6, 50)
    wave = MLPRegressor(random_state=0).fit(x, np.sin(x))
    assert wave.predict(x[1:] - 0.06) == pytest.approx(np.sin(x[1:] - 0.06), abs=0.1)


@both
def test_a_pause_in_training_is_a_shorter_training(kind):
    paused = [copy.deepcopy(one) for one in kind(4, 9, random_state=1).staged_fit(THREE.X, CODES)]
    assert loss(paused[3]) == loss(kind(4, 4, random_state=1).fit(THREE.X, CODES))
    assert [one.n_iter_ for one in paused] == list(range(1, 10))


@both
def test_whole_weights_are_repeated_rows(kind):
    counts = np.random.default_rng(0).integers(4, size=30)
    weighted = kind(max_iter=30, random_state=0).fit(THREE.X, CODES, counts)
    repeated = clone(weighted).fit(THREE.X.repeat(counts, axis=0), CODES.repeat(counts))
    assert loss(weighted) == pytest.approx(loss(repeated))


def test_names_units_and_a_constant_column_change_nothing():
    X = np.column_stack([THREE.X, np.full(30, 0.1)])
    plain = MLPClassifier(max_iter=40, random_state=0).fit(X, CODES)
    other = clone(plain).fit(1e6 * X + 7, np.array(["z", "y", "x"])[CODES])
    assert other.predict_proba(1e6 * X + 7)[:, ::-1] == pytest.approx(plain.predict_proba(X), 1e-4)
    small = MLPRegressor(max_iter=40, random_state=0).fit(X, CODES)
    assert clone(small).fit(X, 1e4 * CODES).predict(X) == pytest.approx(1e4 * small.predict(X))


@both
def test_it_works_inside_scikit_learn_and_pickles(kind):
    grid = {f"{kind.__name__.lower()}__max_iter": [1, 30]}
    search = GridSearchCV(make_pipeline(kind(random_state=0)), grid, cv=2).fit(THREE.X, CODES)
    best = search.best_estimator_[-1]
    assert best.max_iter == 30 and loss(pickle.loads(pickle.dumps(best))) == loss(best)


@both
def test_bad_input_is_named(kind):
    for setting in ("hidden_layer_sizes", "max_iter", "learning_rate_init"):
        with pytest.raises(InputError, match=setting):
            kind(**{setting: 0}).fit(THREE.X, CODES)
    with pytest.raises(InputError, match="empty cell"):
        kind().fit([[1], [np.nan]], [0, 1])
    with pytest.raises(NotFittedError):
        kind().predict(THREE.X)
