"""The figure on all eight attributes, whose states the browser puts together from tables."""

import numpy as np
from driving import Shown

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.display.pack import pack
from ensemble_lib.display.page import figure_html
from ensemble_lib.figures.whole_table import SIZES, all_attributes

MELONS = load_watermelon("all")
X, y = MELONS.X, MELONS.y


def test_any_choice_is_drawn_from_a_file_as_the_model_predicts(page, tmp_path):
    start, file = all_attributes.values(), tmp_path / "figure.html"
    html = figure_html(pack(all_attributes, start), {"values": start}, "")
    file.write_text(f'<meta charset="utf-8">{html}', "utf-8")
    page.emulate_media(reduced_motion="reduce")
    page.goto(file.as_uri())
    figure = Shown(page, "all-attributes")
    for kind, method, across, up, melon, size in [
        (AdaBoostClassifier, "adaboost", "density", "sugar", 15, 7),
        (BaggingClassifier, "bagging", "umbilicus", "texture", 7, 2),
        (RandomForestClassifier, "forest", "sugar", "root", 13, 15),
    ]:
        chosen = {"method": method, "x": across, "y": up, "melon": melon}
        for name, value in chosen.items():
            figure.control(name).select_option(str(value))
        figure.control("size").fill(str(SIZES.index(size)))
        rows, places = np.tile(X[melon - 1], (17, 1)), []
        for j in map(MELONS.feature_names.index, (across, up)):
            rows[:, j], bands = X[:, j], list(dict.fromkeys(X[:, j]))
            places.append([bands.index(cell) if j < 6 else cell for cell in X[:, j]])
        said = kind(n_estimators=size, random_state=0).fit(X, y).predict(rows)
        assert len(set(said)) == 2
        assert (figure.classes_at(np.transpose(places)) == (said > 0)).all()
        scene = all_attributes.draw(size=size, **chosen)
        assert figure.readout() == scene.readout
        assert figure.root.locator(".ef-note").inner_text() == scene.note
