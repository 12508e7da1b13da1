"""The figures on one step of AdaBoost, against sums written out here."""

import numpy as np
import pytest

from ensemble_lib import AdaBoostClassifier
from ensemble_lib.figures.kit import MELONS
from ensemble_lib.figures.one_step import taylor_line, which_weight

X, y = MELONS.X, MELONS.y


def test_the_count_of_mistakes_is_flat_from_a_weight_of_0_1_to_1_5():
    model = AdaBoostClassifier(n_estimators=3).fit(X, y)
    *_, H2, _ = model.staged_decision_function(X)
    counts = []
    for alpha in which_weight.controls[0].values:
        counts.append(np.sum(np.sign(H2 + alpha * model.estimators_[2].predict(X)) != y))
        scene = which_weight.draw(alpha=alpha)
        stairs = scene.panels[1].marks[1]
        assert scene.readout == {"Wrong": f"{counts[-1]} of 17"}
        assert stairs.y[stairs.x <= alpha][-1] == counts[-1]
    assert counts == [3] + [1] * 15 + [6] * 5
    assert round(model.estimator_weights_[2], 3) == 0.662


def test_without_a_third_stump_it_says_why():
    apart = which_weight.points(rows=[(0.3, 0.3, 0, 1), (0.6, 0.3, 1, 2)])
    assert "no third stump" in which_weight.draw(apart).note


@pytest.mark.parametrize("alpha", taylor_line.controls[0].values)
def test_the_two_losses_differ_but_put_the_stumps_in_one_order(alpha):
    scene = taylor_line.draw(alpha=alpha)
    plot, table = scene.panels
    true, expanded = (mark.length for mark in plot.marks if mark.label)
    assert true == pytest.approx([np.exp(-alpha), np.exp(alpha)])
    assert expanded == pytest.approx([1 - alpha + alpha**2 / 2, 1 + alpha + alpha**2 / 2])
    assert true[1] + 0.5 < plot.y.high

    missed = np.where(X[:, 1] > 0.2045, 1, -1) != y  # by the first stump
    D = np.where(missed, 1 / 6, 1 / 28)
    for rule, error, *losses in table.rows:
        name, test, cut = rule.split()
        ripe = (X[:, ["density", "sugar"].index(name)] > float(cut)) == (test == ">")
        assert error == pytest.approx(D[ripe != (y == 1)].sum())
        assert losses == pytest.approx([bars @ [1 - error, error] for bars in (true, expanded)])
    numbers = np.array([row[1:] for row in table.rows])
    assert (np.diff(numbers, axis=0) > 0).all()
    assert numbers[[0, -1], 0] == pytest.approx([5 / 28, 23 / 28])
    assert [*scene.readout.values()] == [table.rows[0][0]] * 2 == ["density > 0.3815"] * 2
