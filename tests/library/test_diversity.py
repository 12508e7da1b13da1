"""The pairwise measures and kappa-error points."""

from itertools import combinations, product

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score, matthews_corrcoef

from ensemble_lib.theory.diversity import MEASURES, contingency, kappa_error, pairwise_diversity

PAIR = np.repeat([[1, 1, -1, -1], [1, -1, 1, -1]], [4, 1, 2, 3], axis=1)
VALUES = [0.3, 0.408248, 0.714286, 0.4]


def means(*arguments):
    return [average.mean for average in pairwise_diversity(*arguments).values()]


def test_a_known_table():
    assert contingency(PAIR).ravel().tolist() == [4, 1, 2, 3]
    assert [f(4, 1, 2, 3) for f in MEASURES.values()] == pytest.approx(VALUES, abs=1e-6)


@pytest.mark.parametrize("names", [(1, -1), (-1, 1), ("好瓜", "坏"), (True, False)])
def test_the_labels_names_change_nothing(names):
    assert means(np.where(PAIR > 0, *names)) == pytest.approx(VALUES, abs=1e-6)


def test_averages_agree_with_scikit_learn():
    said = np.random.default_rng(0).choice([-1, 1], size=(6, 40))
    _, rho, _, kappa = means(said)
    assert rho == pytest.approx(np.mean([matthews_corrcoef(*p) for p in combinations(said, 2)]))
    assert kappa == pytest.approx(np.mean([cohen_kappa_score(*p) for p in combinations(said, 2)]))


def test_right_and_wrong_make_another_table():
    said, truth = [list("aabbc"), list("abbcc")], list("aabaa")
    assert contingency(said, truth).ravel().tolist() == [2, 1, 0, 2]
    with pytest.raises(ValueError, match="Pass the true labels"):
        contingency(said)


def test_identical_constant_members_are_undefined_and_not_unrelated():
    disagreement, *likenesses = pairwise_diversity([[1, 1, 1], [1, 1, 1]]).values()
    assert (disagreement.mean, disagreement.undefined) == (0, 0)
    for average in likenesses:
        assert np.isnan(average.mean)
        assert (average.undefined, average.pairs, str(average)) == (1, 1, "undefined")


def test_undefined_pairs_are_counted_beside_the_average():
    assert str(pairwise_diversity([*PAIR, np.ones(10)])["ρ"]) == "0.408 (2 of 3 pairs undefined)"


def test_one_member_has_no_pairs():
    assert {average.pairs for average in pairwise_diversity(PAIR[:1]).values()} == {0}


def test_the_likenesses_are_ordered_on_every_small_table():
    counts = np.array(list(product(range(6), repeat=4))).T
    _, rho, q, kappa = (abs(measure(*counts)) for measure in MEASURES.values())
    defined = ~np.isnan(rho)
    assert (np.isnan(q) == ~defined).all()
    assert (kappa <= rho + 1e-12)[defined].all() and (rho <= q + 1e-12)[defined].all()


@pytest.mark.parametrize("classes", ["ab", "abcd"])
def test_kappa_error_points_agree_with_scikit_learn(classes):
    truth, *said = np.random.default_rng(1).choice(list(classes), size=(6, 30))
    points = kappa_error(said, truth)
    assert sorted(zip(points.first, points.second, strict=True)) == [*combinations(range(5), 2)]
    for n, (i, j) in enumerate(zip(points.first, points.second, strict=True)):
        assert points.kappa[n] == pytest.approx(cohen_kappa_score(said[i], said[j]))
        assert points.error[n] == pytest.approx(np.mean(np.array([said[i], said[j]]) != truth))
    assert points.kappa[:3] == pytest.approx(kappa_error(said[:3], truth).kappa)


def test_a_constant_pair_has_an_error_but_no_kappa():
    points = kappa_error([[1, 1], [1, 1]], [1, -1])
    assert np.isnan(points.kappa).all() and points.error.tolist() == [0.5]
