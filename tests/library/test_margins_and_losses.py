"""Margins against counted ballots, and each loss's best score against its closed form."""

from collections import Counter

import numpy as np
import pytest

from ensemble_lib import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import load_watermelon, make_three_classes
from ensemble_lib.theory.losses import LOSSES, least_risk_score
from ensemble_lib.theory.margins import margins, staged_margins

MELONS = load_watermelon()


def test_adaboosts_margin_is_its_score_over_the_total_say():
    X, y = MELONS.X, MELONS.y
    model = AdaBoostClassifier(n_estimators=11).fit(X, y)
    terms = [one.alpha * y * one.learner.predict(X) for one in model.rounds_]
    expected = np.cumsum(terms, axis=0) / model.estimator_weights_.cumsum()[:, None]
    np.testing.assert_allclose(list(staged_margins(model, X, y)), expected, atol=1e-12)


def test_a_forests_margin_is_its_lead_over_the_strongest_rival():
    data = make_three_classes(30, noise=0.3, random_state=0)
    model = RandomForestClassifier(n_estimators=9, random_state=0).fit(data.X, data.y)
    ballots = np.array([tree.predict(data.X) for tree in model.estimators_]).T
    leads = []
    for counts, label in zip(map(Counter, ballots), data.y, strict=True):
        leads.append(counts.pop(label, 0) - max(counts.values(), default=0))
    assert margins(model, data.X, data.y) == pytest.approx(np.array(leads) / 9)


def test_a_model_without_votes_has_no_margins():
    model = GradientBoostingClassifier(2).fit(MELONS.X, MELONS.y)
    with pytest.raises(InputError, match="members that vote"):
        margins(model, MELONS.X, MELONS.y)


@pytest.mark.parametrize("p", [0.1, 0.4, 0.5, 0.6, 0.8])
def test_each_loss_has_its_known_best_score(p):
    log_odds = np.log(p / (1 - p))
    known = {
        "exponential": log_odds / 2,
        "logistic": log_odds,
        "hinge": np.sign(log_odds),
        "squared": 2 * p - 1,
        "kinked": 0 if 1 / 3 < p < 2 / 3 else np.sign(log_odds),
    }
    found = {name: least_risk_score(loss, p) for name, loss in LOSSES.items()}
    assert found == pytest.approx(known, abs=1e-3)
