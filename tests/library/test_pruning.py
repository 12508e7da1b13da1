import pickle
from itertools import product

import numpy as np
import pytest
from sklearn import tree as sk
from sklearn.model_selection import GridSearchCV

from ensemble_lib import DecisionTreeClassifier, DecisionTreeRegressor
from ensemble_lib.base.folds import folds
from ensemble_lib.datasets import load_watermelon, make_friedman, make_waveform
from ensemble_lib.learners.impurity import gini
from ensemble_lib.learners.pruning import PrunedTreeClassifier, PrunedTreeRegressor


def at_price(model, price):
    model.tree_ = model.full_tree_.pruned(model.prices_ <= price)
    return model


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_the_path_is_scikit_learns(criterion, seed):
    # One column and uneven weights leave no tied splits, so both grow the same tree.
    rng = np.random.default_rng(seed)
    X, weights = rng.permutation(80)[:, None], rng.uniform(0.5, 2, 80)
    y = np.sin(X[:, 0] / 10) + rng.normal(0, 0.6, 80)
    ours, theirs = PrunedTreeRegressor(), sk.DecisionTreeRegressor()
    if criterion != "squared_error":
        y = np.digitize(y, [-0.4, 0.4])
        ours = PrunedTreeClassifier(criterion)
        theirs = sk.DecisionTreeClassifier(criterion=criterion)
    path = theirs.cost_complexity_pruning_path(X, y, weights).ccp_alphas
    path = np.append(0, path[path > 1e-12])  # its rounding splits some nodes that are pure
    assert ours.fit(X, y, weights).ccp_alphas_ == pytest.approx(path, abs=1e-12)
    for price in ((path[:-1] + path[1:]) / 2)[::5]:
        theirs.set_params(ccp_alpha=price).fit(X, y, weights)
        assert at_price(ours, price).predict(X) == pytest.approx(theirs.predict(X))


def test_each_price_gives_the_cheapest_of_all_subtrees_also_with_multiway_splits():
    rng = np.random.default_rng(0)
    X, y = rng.choice(list("abc"), size=(40, 3)), rng.integers(2, size=40)
    model = PrunedTreeClassifier("gini").fit(X, y)
    full = model.full_tree_

    def subtrees(node):
        yield [node]
        for parts in product(*map(subtrees, full.children(node))) if full.n_branches[node] else ():
            yield [leaf for part in parts for leaf in part]

    def cost(nodes, leaves, price):
        return nodes.weight[leaves] / 40 @ gini(nodes.value[leaves].T) + price * len(leaves)

    every = list(subtrees(0))
    assert len(every) > 50
    for price in np.linspace(0, 0.03, 16):
        nodes = at_price(model, price).tree_
        least = min(cost(full, leaves, price) for leaves in every)
        assert cost(nodes, np.flatnonzero(nodes.n_branches == 0), price) == pytest.approx(least)


@pytest.mark.parametrize("classifies", [True, False])
def test_the_held_out_errors_are_those_of_a_plain_loop(classifies):
    data = make_waveform(60, 0) if classifies else make_friedman(40, random_state=0)
    kind, X, y = PrunedTreeClassifier if classifies else PrunedTreeRegressor, data.X, data.y
    model = kind(cv=4, random_state=1).fit(X, y)
    prices = [*np.sqrt(model.ccp_alphas_[:-1] * model.ccp_alphas_[1:]), np.inf]
    total = np.zeros(len(prices))
    for train, test in folds(y, 4, classifies, 1):
        fitted = kind(cv=2).fit(X[train], y[train])
        gaps = np.array([at_price(fitted, price).predict(X[test]) - y[test] for price in prices])
        total += (gaps != 0 if classifies else gaps**2).sum(axis=1)
    assert model.cv_errors_ == pytest.approx(total / len(y))
    assert model.cv_errors_[model.ccp_alphas_ == model.ccp_alpha_] == pytest.approx(
        total.min() / len(y)
    )


def test_it_cuts_noise_away_and_keeps_the_signal():
    rng = np.random.default_rng(0)
    X = rng.random((400, 3))
    y = (X[:, 0] > 0.5) ^ (rng.random(400) < 0.15)
    assert DecisionTreeClassifier().fit(X, y).get_n_leaves() > 40
    assert PrunedTreeClassifier(random_state=0).fit(X, y).get_n_leaves() == 2
    values = 1e8 + 5 * (X[:, 0] > 0.5) + rng.normal(size=400)
    assert DecisionTreeRegressor().fit(X, values).get_n_leaves() == 400
    assert PrunedTreeRegressor(random_state=0).fit(X, values).get_n_leaves() == 2


def test_tiny_and_constant_tables_fit():
    assert PrunedTreeRegressor().fit([1], [3.0]).predict([5]).tolist() == [3]
    assert PrunedTreeRegressor().fit([1, 2, 3], [4, 4, 4]).predict([5]).tolist() == [4]
    assert PrunedTreeClassifier().fit([1, 1], ["b", "a"]).predict([1]).tolist() == ["b"]
    with pytest.raises(ValueError, match="cv must be"):
        PrunedTreeClassifier(cv=1).fit([1, 2], [0, 1])


def test_it_ignores_the_labels_names_and_works_in_scikit_learn():
    melons = load_watermelon("all")
    model = PrunedTreeClassifier(random_state=0)
    said = model.fit(melons.X, melons.y).predict(melons.X)
    assert (-model.fit(melons.X, -melons.y).predict(melons.X) == said).all()
    search = GridSearchCV(model, {"cv": [2, 3]}, cv=2).fit(melons.X, melons.y)
    assert (pickle.loads(pickle.dumps(search)).predict(melons.X) == search.predict(melons.X)).all()
