"""Axes of categories in a browser, and the figure whose states it puts together from tables."""

import numpy as np
from driving import Shown

from ensemble_lib import AdaBoostClassifier, BaggingClassifier, RandomForestClassifier
from ensemble_lib.datasets import load_watermelon
from ensemble_lib.display import boundary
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


def test_a_phone_names_every_category_as_typed_and_none_covers_another(new_page, tmp_path):
    names = ["<img src=x>", *(f"{year} harvest" for year in range(2001, 2012))]
    shown = boundary(AdaBoostClassifier(), [[name, 0] for name in names * 2], [0, 1] * 12)
    file, page = tmp_path / "figure.html", new_page(400, 750)
    html = figure_html(pack(shown.figure, {}), {"values": {}}, "")
    file.write_text(f'<meta charset="utf-8">{html}', "utf-8")
    page.goto(file.as_uri())
    ticks = Shown(page, "boundary").root.locator(".ef-tick[transform^=rotate]")
    assert ticks.all_text_contents() == names
    places = ticks.evaluate_all("all => all.map(tick => tick.x.baseVal[0].value)")
    assert np.diff(places).min() * np.sin(np.pi / 3) > 14  # the height of a line
