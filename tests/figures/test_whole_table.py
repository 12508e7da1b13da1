"""The figure on all eight attributes, held to ensembles that are fitted afresh."""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.figures.whole_table import all_attributes

MELONS = load_watermelon("all")
NAMES, X, y = MELONS.feature_names, MELONS.X, MELONS.y
KINDS = {
    "adaboost": AdaBoostClassifier,
    "bagging": BaggingClassifier,
    "forest": RandomForestClassifier,
}


@cache
def model(method, size):
    return KINDS[method](n_estimators=size, random_state=0).fit(X, y)


def panels(**values):
    return all_attributes.draw(**values).data()["panels"]


def painted(regions, across, up):
    """The label at places from 0 to 10,000, read as the renderer reads it. Grey is −3."""
    codes = [(ord(cell) - regions["first"]) // len(regions["shades"]) for cell in regions["cells"]]
    grid = np.reshape(codes, (len(regions["y"]) - 1, -1))
    return (
        2 * grid[np.searchsorted(regions["y"], up) - 1, np.searchsorted(regions["x"], across) - 1]
        - 3
    )


def sample(axis, rng):
    """Places on a drawn axis, and the values that its ticks give them."""
    if axis["label"] in ("density", "sugar"):
        places = rng.integers(10_000, size=30) + 0.5
        return places, axis["low"] + places / 10_000 * (axis["high"] - axis["low"])
    places, names = zip(*rng.choice(np.array(axis["ticks"], dtype=object), 30), strict=True)
    return places, names


def drawn(marks):
    return [at for mark in marks for at in zip(mark["x"], mark["y"], strict=True)]


@pytest.mark.parametrize("method", KINDS)
def test_every_pair_of_axes_shows_what_the_model_predicts(method):
    rng = np.random.default_rng(0)
    for i, j in product(range(8), repeat=2):
        melon, size = int(rng.integers(1, 18)), int(rng.choice([1, 2, 6, 20]))
        panel = panels(method=method, x=NAMES[i], y=NAMES[j], melon=melon, size=size)[0]
        rows = np.tile(X[melon - 1], (30, 1))
        across, rows[:, i] = sample(panel["x"], rng)
        up, rows[:, j] = (across, rows[:, i]) if i == j else sample(panel["y"], rng)
        assert (painted(panel["marks"][0], across, up) == model(method, size).predict(rows)).all()


def test_one_attribute_cannot_have_two_values():
    regions = panels(x="texture", y="texture")[0]["marks"][0]
    assert painted(regions, [1000, 9000], [9000, 5000]).tolist() == [-3, -3]


@pytest.mark.parametrize(("method", "size"), list(product(KINDS, [2, 20])))
def test_the_votes_the_rings_and_the_bars(method, size):
    scene = all_attributes.draw(method=method, size=size, melon=7)
    cut, votes, asked = scene.panels
    members, wrong = model(method, size).estimators_, model(method, size).predict(X) != y
    said = np.array([member.predict(X) > 0 for member in members])
    assert (votes.marks[1].classes == said).all()
    assert votes.marks[-1].x.tolist() == (np.flatnonzero(wrong) + 1).tolist()
    [rings] = [mark for mark in cut.marks if mark.label == "wrong"]
    assert rings.y.tolist() == X[wrong, 7].tolist()
    weights = getattr(model(method, size), "estimator_weights_", None)
    share = np.average(said[:, 6], weights=weights)
    assert list(scene.readout.values()) == [f"{wrong.sum()} of 17", f"{share:.0%} ripe"]
    used = [j for member in members for j in set(member.tree_.feature) if j >= 0]
    assert asked.marks[1].length == np.bincount(used, minlength=8).tolist()


def test_each_melon_is_in_its_own_cell_and_hides_no_other():
    for i, j in product(range(6), range(8)):
        panel = panels(x=NAMES[i], y=NAMES[j], melon=5)[0]
        unripe, ripe, held = panel["marks"][2:5]
        places = drawn([ripe, unripe])
        assert ripe["text"] + unripe["text"] == [str(n) for n in range(1, 18)]
        assert drawn([held]) == [places[4]] and held["hollow"] == [False] and all(ripe["hollow"])
        nearest = [min(panel["x"]["ticks"], key=lambda t: abs(t[0] - x))[1] for x, _ in places]
        assert nearest == X[:, i].tolist()
        assert min(np.hypot(*np.subtract(a, b)) for a, b in combinations(places, 2)) > 550


def test_what_the_text_says():
    assert all(sum(a != b) > 2 for a, b in combinations(X, 2))  # so one melon is on a slice
    for melon, under in [(8, 1), (15, -1)]:
        regions, _, unripe, _, _, rings, _ = panels(melon=melon)[0]["marks"]
        at = drawn([unripe])[unripe["text"].index("15")]
        assert painted(regions, *at) == under and not rings["x"]
    assert min(all_attributes.draw().panels[2].marks[1].length) > 0
    assert sum(all_attributes.draw(method="adaboost").panels[2].marks[1].length[6:]) == 16
