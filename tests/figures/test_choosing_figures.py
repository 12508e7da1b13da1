"""The figures of the chapter on choosing and explaining, against calculations made another way."""

from itertools import permutations

import numpy as np
import pytest
from sklearn import metrics

from ensemble_lib import NewtonBoostingRegressor, RandomForestClassifier, RandomForestRegressor
from ensemble_lib.datasets import load_watermelon, make_friedman
from ensemble_lib.figures import choosing, explaining


@pytest.fixture(scope="module")
def harvest():
    """The true classes, and how many trees vote "rotten"."""
    train, test = choosing.make_harvest(0), choosing.make_harvest(1)
    trees = RandomForestClassifier(100, random_state=0).fit(train.X, train.y).estimators_
    return test.y, sum(tree.predict(test.X) for tree in trees)


@pytest.mark.parametrize(("votes", "found", "wasted"), [(50, 8, 3), (10, 25, 94)])
def test_every_rotten_or_wasted_melon_is_drawn(harvest, votes, found, wasted):
    y, cast = harvest
    assert metrics.confusion_matrix(y, cast > votes)[:, 1].tolist() == [wasted, found]
    marks = choosing.rotten_melons.draw(votes=votes).panels[0].marks
    assert [len(mark.x) for mark in marks] == [found, 50 - found, wasted]


def test_the_curve_and_its_point_are_scikit_learns(harvest):
    y, cast = harvest
    scene = choosing.threshold_and_roc.draw(threshold=0.1)
    _, _, curve, point = scene.panels[1].marks
    assert metrics.auc(curve.x, curve.y) == pytest.approx(metrics.roc_auc_score(y, cast))
    assert (point.x, point.y) == ([np.mean(cast[y == 0] > 10)], [np.mean(cast[y == 1] > 10)])
    assert scene.readout["Precision"] == f"{metrics.precision_score(y, cast > 10):.0%}"


@pytest.mark.parametrize(("cost", "votes"), [(1, 50), (9, 10), (19, 5)])
def test_the_costs_are_summed_melon_by_melon(harvest, cost, votes):
    y, cast = harvest
    totals = [np.where(y == 1, cost, 1)[(cast > n) != y].sum() for n in range(101)]
    scene = choosing.threshold_and_cost.draw(cost=cost)
    assert scene.panels[0].marks[0].y.tolist() == totals
    assert scene.panels[0].marks[1].x == 1 / (1 + cost)
    assert scene.readout[f"At τ = {votes / 100}"] == totals[votes]


def test_the_best_round_is_the_one_that_the_model_finds():
    train, held = make_friedman(500, 2, 0), make_friedman(500, 2, 1)
    model = NewtonBoostingRegressor(100, 0.3, 3).fit(train.X, train.y, eval_set=[(held.X, held.y)])
    assert choosing.depth_and_rate.draw(depth=3, rate=0.3).readout == {
        "Best round": model.best_iteration_ + 1,
        "Its error": f"{model.validation_losses_.min():.1f}",
    }


def test_pruning_runs_from_the_best_tree_to_the_whole_forest():
    train, held, test = (make_friedman(m, random_state=s) for s, m in enumerate([200, 200, 2000]))
    forest = RandomForestRegressor(100, random_state=0).fit(train.X, train.y)
    best = max(forest.estimators_, key=lambda tree: tree.score(held.X, held.y))
    unchosen, chosen, validation = (m.y for m in choosing.fewer_members.draw().panels[0].marks[:3])
    ends = [metrics.mean_squared_error(test.y, one.predict(test.X)) for one in (best, forest)]
    assert chosen[[0, -1]] == pytest.approx(ends)
    assert chosen[29] < chosen[9] <= unchosen[-1] < unchosen[9]
    assert np.all(validation < chosen)


def test_partial_dependence_is_the_mean_prediction_and_is_level_beyond_the_rows():
    data = make_friedman(200, random_state=0)
    forest = RandomForestRegressor(100, max_features=None, random_state=0).fit(data.X, data.y)
    curve, X = explaining.one_attribute.draw(attribute=4).panels[0].marks[1], data.X.copy()
    X[:, 3] = curve.x[7]
    assert curve.y[7] == pytest.approx(forest.predict(X).mean())
    assert np.ptp(curve.y[curve.x >= 1]) == 0


def test_the_bars_are_the_mean_gains_over_all_orders():
    melons = load_watermelon("all").select("texture", "umbilicus", "density", "sugar")
    forest, gains = RandomForestClassifier(30, random_state=0).fit(melons.X, melons.y), np.zeros(4)
    for order in permutations(range(4)):
        rows = melons.X.copy()
        for a in order:
            gains[a] -= forest.predict_proba(rows)[:, 1].mean() / 24
            rows[:, a] = melons.X[14, a]
            gains[a] += forest.predict_proba(rows)[:, 1].mean() / 24
    _, end, down, up = explaining.melon_shapley.draw(melon=15).panels[0].marks[:4]
    assert down.length == pytest.approx(gains[gains < 0])
    assert up.length == pytest.approx(gains[gains > 0])
    assert end.x == pytest.approx(forest.predict_proba(melons.X)[14, 1])
