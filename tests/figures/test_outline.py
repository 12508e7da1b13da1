"""A smooth learner's boundary is drawn as a curve, and that of trees along their thresholds."""

import numpy as np

from ensemble_lib import DecisionTreeClassifier, LogisticRegression
from ensemble_lib.figures.kit import MELONS, Boundary
from ensemble_lib.figures.kit.outline import as_curves, smooth_outline


def test_a_straight_boundary_is_straight_to_a_fifth_of_a_pixel():
    model = LogisticRegression().fit(MELONS.X, MELONS.y)
    regions = Boundary(model, MELONS, pixels=40).regions()
    x, y = smooth_outline(regions.classes, regions.strength, regions.x_edges, regions.y_edges)
    inside = (x > regions.x_edges[2]) & (x < regions.x_edges[-3])
    (a, b), [c] = model.coef_[0], model.intercept_
    assert regions.smooth and inside.sum() > 60
    assert abs(y + (a * x + c) / b)[inside].max() < np.diff(regions.y_edges)[0] / 5


def test_a_circle_of_hard_answers_stays_within_half_a_pixel():
    edges = np.arange(-30, 31.0)
    x, y = np.meshgrid(edges[1:] - 0.5, edges[1:] - 0.5)
    radii = np.hypot(*smooth_outline(1 * (np.hypot(x, y) < 20), np.ones(x.shape), edges, edges))
    assert np.nanmax(abs(radii - 20)) < 0.5


def test_trees_keep_their_corners():
    assert not Boundary(DecisionTreeClassifier().fit(MELONS.X, MELONS.y), MELONS).regions().smooth


def test_joined_curves_pass_every_stroke_and_nothing_else():
    edges = np.linspace(0, 10_000, 81)
    x, y = np.meshgrid(edges[1:], edges[1:])
    field = np.sin(x / 900) * np.cos(y / 1300) - 0.3  # rings, and curves that end at the frame
    strokes = smooth_outline(1 * (field > 0), abs(field), edges, edges).round()
    curves = as_curves(*([None if np.isnan(v) else int(v) for v in one] for one in strokes), 4)
    before = strokes[0] + 1j * strokes[1]
    after = np.array(curves["x"], float) + 1j * np.array(curves["y"], float)
    start, step = after[:-1], np.diff(after)
    start, step = start[~np.isnan(step)], step[~np.isnan(step)]
    offsets = before[~np.isnan(before), None] - start
    assert abs(offsets - (offsets / step).real.clip(0, 1) * step).min(axis=1).max() <= 4
    assert 0.99 < abs(step).sum() / np.nansum(abs(np.diff(before))) <= 1
    assert len(after) < len(before) / 4
