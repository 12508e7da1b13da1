import numpy as np
import pytest
from scipy.stats import chi2, kstest
from sklearn.datasets import make_friedman1

from ensemble_lib.datasets import make_friedman, make_nested_spheres, make_waveform

PEAK = [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
MIDDLE, LATE, EARLY = (np.r_[[0] * before, PEAK, [0] * (10 - before)] for before in (5, 9, 1))


@pytest.mark.parametrize(
    ("label", "pair"), [*enumerate([(MIDDLE, LATE), (MIDDLE, EARLY), (LATE, EARLY)])]
)
def test_a_waveform_is_a_uniform_blend_of_two_triangles_plus_unit_noise(label, pair):
    data, (a, b) = make_waveform(60_000, 0), pair
    own = data.X[data.y == label]
    assert len(own) == pytest.approx(20_000, rel=0.02)
    assert own.mean(axis=0) == pytest.approx((a + b) / 2, abs=0.05)
    assert np.cov(own.T) == pytest.approx(np.outer(a - b, a - b) / 12 + np.eye(21), abs=0.12)


def test_friedmans_function_is_scikit_learns():
    class Replay(np.random.RandomState):
        def uniform(self, size):
            return data.X

    data = make_friedman(2000, noise=0, random_state=0)
    assert data.y == pytest.approx(make_friedman1(2000, random_state=Replay())[1])
    assert data.X.shape == (2000, 10) and kstest(data.X.ravel(), "uniform").pvalue > 0.01
    assert kstest(make_friedman(2000, random_state=0).y - data.y, "norm").pvalue > 0.01


def test_the_sphere_parts_standard_normal_rows_in_half():
    data = make_nested_spheres(5000, 0)
    assert data.X.shape == (5000, 10) and kstest(data.X.ravel(), "norm").pvalue > 0.01
    radii = np.linalg.norm(data.X, axis=1)
    edge = [radii[data.y == -1].max(), radii[data.y == 1].min()]
    assert edge[0] < edge[1] and edge == pytest.approx([chi2.median(10) ** 0.5] * 2, abs=0.005)


@pytest.mark.parametrize("make", [make_friedman, make_nested_spheres, make_waveform])
def test_a_seed_fixes_the_draw(make):
    first, again, other = (make(5, random_state=seed).X for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).all()
    with pytest.raises(ValueError, match="n_samples"):
        make(0)
