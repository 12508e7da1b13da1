"""Random subspaces and flipped outputs."""

import numpy as np
import pytest

from ensemble_lib import (
    BaggingClassifier,
    DecisionTreeClassifier,
    FlippedOutputs,
    KNeighborsClassifier,
    RandomSubspace,
)
from ensemble_lib.base.folds import folds
from ensemble_lib.datasets import load_shipped, load_watermelon, make_waveform

WAVES = make_waveform(80, random_state=0)


class Recorder:
    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        return self.y[:1].repeat(len(X))


def test_a_subspace_is_its_learner_on_those_columns():
    model = RandomSubspace(max_features=5, random_state=0).fit(WAVES.X, WAVES.y)
    plain = DecisionTreeClassifier().fit(WAVES.X[:, model.features_], WAVES.y)
    fresh = make_waveform(50, random_state=1).X
    assert len(set(model.features_)) == 5
    assert (model.predict(fresh) == plain.predict(fresh[:, model.features_])).all()


def test_bagged_subspaces_differ_and_cover_the_columns():
    bag = BaggingClassifier(RandomSubspace(Recorder()), 40, random_state=0).fit(WAVES.X, WAVES.y)
    drawn = {tuple(member.features_) for member in bag.estimators_}
    assert len(drawn) > 35 and set().union(*drawn) == set(range(21))


def test_a_subspace_takes_text_columns():
    melons = load_watermelon("all")
    model = RandomSubspace(max_features=7, random_state=0).fit(melons.X, melons.y)
    assert model.score(melons.X, melons.y) == 1


def test_subspaces_help_the_nearest_neighbour_where_bagging_does_not():
    data, nearest = load_shipped("ionosphere"), KNeighborsClassifier(1)
    parts = folds(data.y, 3, stratify=True, random_state=0)

    def accuracy(model):
        X, y = data.X, data.y
        return np.mean([model.fit(X[i], y[i]).score(X[j], y[j]) for i, j in parts])

    alone = accuracy(nearest)
    assert abs(accuracy(BaggingClassifier(nearest, 25, random_state=0)) - alone) < 0.015
    assert accuracy(BaggingClassifier(RandomSubspace(nearest), 25, random_state=0)) > alone + 0.03


@pytest.mark.parametrize("rate", [0, 0.3, 1])
def test_labels_are_flipped_at_the_rate_and_evenly(rate):
    y = np.tile(list("cab"), 3000)
    taught = FlippedOutputs(Recorder(), rate, 0).fit(np.zeros(len(y)), y).estimator_.y
    shares = [[np.mean(taught[y == old] == new) for new in "abc"] for old in "abc"]
    assert shares == pytest.approx(np.where(np.eye(3), 1 - rate, rate / 2), abs=0.03)
    assert y[:3].tolist() == list("cab")


def test_renaming_the_labels_renames_the_flips():
    names = np.array(["z", "a", "m"])
    first, second = (
        FlippedOutputs(Recorder(), 0.5, 0).fit(WAVES.X, y).estimator_.y
        for y in (WAVES.y, names[WAVES.y])
    )
    assert (names[first] == second).all()


def test_flips_that_leave_one_class_still_give_a_model():
    models = [FlippedOutputs(rate=0.5, random_state=s).fit([0, 1], ["a", "b"]) for s in range(20)]
    assert {"".join(model.predict([0, 1])) for model in models} == {"aa", "ab", "ba", "bb"}
    assert all(model.predict_proba([0, 1]).shape == (2, 2) for model in models)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (FlippedOutputs(rate=1.5), "from 0 to 1"),
        (FlippedOutputs(rate="some"), "from 0 to 1"),
        (RandomSubspace(max_features=22), "only 21 columns"),
        (RandomSubspace(max_features=0), "1 or more"),
        (RandomSubspace(DecisionTreeClassifier), "not its class"),
    ],
)
def test_bad_settings_are_explained(model, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(WAVES.X, WAVES.y)
