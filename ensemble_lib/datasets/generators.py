"""The generated problems of the classic ensemble papers."""

import numpy as np

from ensemble_lib.base.arrays import Array, Floats, Seed
from ensemble_lib.base.inputs import as_generator, check_count, check_size
from ensemble_lib.datasets.dataset import Dataset

CHI_SQUARED_10_MEDIAN = 9.34


def make_waveform(n_samples: int = 300, random_state: Seed = None) -> Dataset:
    """Breiman's waveforms: each of three classes blends two of three triangles, plus noise."""
    rng = as_generator(random_state)
    triangles = np.maximum(6 - abs(np.arange(1, 22) - np.array([[11], [15], [7]])), 0)
    y = rng.integers(3, size=check_count("n_samples", n_samples))
    first, second = np.array([[0, 0, 1], [1, 2, 2]])[:, y]
    blend = rng.random((n_samples, 1))
    X = blend * triangles[first] + (1 - blend) * triangles[second]
    return _numbered(X + rng.normal(size=X.shape), y)


def make_friedman(n_samples: int = 200, noise: float = 1.0, random_state: Seed = None) -> Dataset:
    """Friedman's first regression problem: ten uniform attributes, of which five matter."""
    rng = as_generator(random_state)
    X = rng.random((check_count("n_samples", n_samples), 10))
    a, b, c, d, e = X.T[:5]
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return _numbered(X, y + rng.normal(0, check_size("noise", noise), n_samples))


def make_nested_spheres(n_samples: int = 2000, random_state: Seed = None) -> Dataset:
    """Ten normal attributes; +1 outside the sphere that holds half of the rows, −1 inside."""
    X = as_generator(random_state).normal(size=(check_count("n_samples", n_samples), 10))
    return _numbered(X, np.where((X**2).sum(axis=1) > CHI_SQUARED_10_MEDIAN, 1, -1))


def _numbered(X: Floats, y: Array) -> Dataset:
    return Dataset(X, y, [f"x{j + 1}" for j in range(X.shape[1])])
