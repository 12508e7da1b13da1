import inspect
import subprocess
import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn import compose, ensemble, pipeline

from ensemble_lib import (
    AdaBoostClassifier,
    BaggingClassifier,
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
)
from ensemble_lib.datasets import load_watermelon, make_waveform
from ensemble_lib.display import Table, boundary, plots, show, source
from ensemble_lib.figures.adaboost import adaboost_rounds, adaboost_sampling, adaboost_sizes
from ensemble_lib.figures.kit import MELONS, Boundary
from ensemble_lib.theory.ambiguity import ambiguity

X, y = load_watermelon().X, load_watermelon().y


def test_everything_that_a_web_page_imports_needs_numpy_alone():
    script = """
import sys, numpy, numpy.random
before = set(sys.modules)
from ensemble_lib.checks import all_checks
from ensemble_lib.display.cells import requests
from ensemble_lib.figures.kit.live import library_figures
all_checks(), library_figures()
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert set(loaded.split()) - {"numpy"} == {"ensemble_lib"}


def test_tree_boundaries_are_exact_even_beside_a_threshold():
    model = BaggingClassifier(random_state=0).fit(X, y)
    regions = Boundary(model, MELONS).regions()
    for side, cells in [(1e-9, slice(None, -1)), (-1e-9, slice(1, None))]:
        corners = np.meshgrid(regions.x_edges[cells] + side, regions.y_edges[cells] + side)
        predicted = model.predict(np.column_stack([c.ravel() for c in corners]))
        assert np.array_equal(predicted, model.classes_[regions.classes].ravel())


def test_controls_are_checked_traits():
    figure, seen = show(adaboost_rounds, size=3), []
    figure.observe(lambda change: seen.append(change["new"]), "size")
    figure.size = np.int64(7)
    assert seen == [7] and figure.readout["Ensemble wrong"] == "0 of 17"
    with pytest.raises(ValueError, match="from 1 to 50"):
        figure.size = 51
    with pytest.raises(ValueError, match=r"It has: .*criterion"):
        show(adaboost_rounds, rounds=3)


def test_saving_pictures(tmp_path):
    figure = boundary(AdaBoostClassifier(n_estimators=4), X, y)
    pixels = np.array(Image.open(figure.save(tmp_path / "a.png")).convert("RGB"), dtype=int)
    red, green, _ = pixels[pixels.shape[0] // 3, pixels.shape[1] * 9 // 10]
    assert green > red + 10  # sweet, dense melons are ripe
    assert "sugar" in figure.save(tmp_path / "a.SVG").read_text("utf-8")
    assert Image.open(figure.save(tmp_path / "a.gif")).n_frames == 4
    with pytest.raises(ValueError, match="exists"):
        figure.save(tmp_path / "a.png")
    assert plt.get_fignums() == []


def test_a_gif_keeps_its_pale_regions(tmp_path):
    figure = boundary(AdaBoostClassifier(n_estimators=6), X, y)
    gif = Image.open(figure.save(tmp_path / "new" / "a.gif"))
    gif.seek(5)
    pixels = np.array(gif.convert("RGB"), dtype=int)
    inside = pixels[gif.height // 5 : gif.height * 2 // 3, gif.width // 5 : gif.width * 9 // 10]
    assert np.mean(np.ptp(inside, axis=2) < 8) < 0.04  # only lines and numbers have no colour


def test_odd_text_is_drawn_as_typed_and_a_missing_font_gets_one_note(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(plots, "font_families", lambda: ["DejaVu Sans"])
    plots._say_font_is_missing.cache_clear()
    figure = boundary(DecisionTreeClassifier(), X, np.where(y > 0, "$a_$", "_b"), ["密度", "$x^$"])
    with warnings.catch_warnings(action="error"):
        figure.save(tmp_path / "a.png")
        drawn = figure.save(tmp_path / "a.svg").read_text("utf-8")
    assert all(f"<!-- {text} -->" in drawn for text in ("$a_$", "_b", "$x^$", "密度"))
    assert capsys.readouterr().out.count("Install") == 1
    assert "<b>" not in Table(["<b>"], [["<b>"]], "<b>")._repr_html_()


def test_boundary_takes_a_students_class_fitted_or_not():
    class Sweet:
        def fit(self, X, y):
            self.cut = np.median(X[:, 1])

        def predict(self, X):
            return np.where(X[:, 1] > self.cut, 1, -1)

    model = Sweet()
    assert boundary(model, X, y).readout == {"Wrong": "4 of 17"}
    assert not hasattr(model, "cut")
    model.cut = 1
    assert boundary(model, X, y).readout == {"Wrong": "8 of 17"}


def test_boundary_reads_a_dataframe_by_name():
    frame = pd.DataFrame(X, columns=["density", "sugar"])
    by_name = compose.make_column_transformer(("passthrough", ["sugar", "density"]))
    theirs = pipeline.make_pipeline(by_name, ensemble.AdaBoostClassifier())
    for model in (theirs, AdaBoostClassifier()):
        assert (
            boundary(model.fit(frame, y), frame[["sugar", "density"]], y).readout["Wrong"]
            == "0 of 17"
        )


def test_boundary_of_a_large_messy_table_stays_small_and_says_what_it_left_out():
    data = make_waveform(1500, random_state=0).select("x7", "x11")
    data.X[:5, 0] = np.nan
    figure = boundary(RandomForestClassifier(random_state=0), data)
    assert len(figure._repr_mimebundle_()[0]["text/html"]) <= 300_000
    assert "empty cell are not drawn: 5" in figure._scene()["note"]
    assert figure.size == 100


def test_boundary_refuses_what_it_cannot_draw():
    melons = load_watermelon("all")
    for cause, arguments in {
        "two columns": (DecisionTreeClassifier(), melons),
        "'x₁' has 17 categories": (
            DecisionTreeClassifier(),
            [[f"no. {i}", i] for i in range(17)],
            y,
        ),
        "No row has a value in both": (DecisionTreeClassifier(), [["a", None], ["", 1]], [0, 1]),
        "classifiers": (DecisionTreeRegressor(), X, y),
        "not its class": (DecisionTreeClassifier, X, y),
    }.items():
        with pytest.raises(ValueError, match=cause):
            boundary(*arguments)


def test_what_the_adaboost_chapter_says_of_its_figures():
    assert list(adaboost_sizes.draw().readout.values()) == ["1 of 17", "1 of 17", "0 of 17"]
    assert list(adaboost_sampling.draw(size=30).readout.values())[1:] == ["3 wrong", "0 wrong", "1"]
    assert adaboost_sampling.draw(size=30, draw=5).readout["Restarts so far"] == "0"

    flipped = MELONS.with_rows((a, b, code and n != 2, n) for a, b, code, n in MELONS.rows)
    model = AdaBoostClassifier().fit(flipped.X, flipped.y)
    assert model.score(flipped.X, flipped.y) == 1
    assert max(one.distribution[1] for one in model.rounds_) > 3 / 17


def test_source_shows_a_formula_without_the_checks_of_its_arguments():
    assert "@takes" in inspect.getsource(ambiguity)
    heading, first, *_ = source(ambiguity).code.splitlines()
    assert heading == "# ensemble_lib.theory.ambiguity" and first.startswith("def ambiguity(")
