"""Figures as widgets, in a real JupyterLab."""

import nbformat
import pytest
from driving import Notebook, Shown, jupyterlab
from playwright.sync_api import expect

from ensemble_lib.base.shipped import shipped_root

SHOW = """from ensemble_lib.display import show
from ensemble_lib.figures.adaboost import adaboost_rounds
figure = show(adaboost_rounds)
figure"""
CHAPTER = nbformat.read(shipped_root() / "chapters" / "03-adaboost.ipynb", 4).cells


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with jupyterlab(folder) as server:
        yield server, folder / "notebooks"


@pytest.fixture
def notebook(new_page, lab, request):
    path = lab[1] / f"{request.node.name}.ipynb"
    return lambda *cells: Notebook(new_page(height=2000), lab[0], path, cells)


def test_python_and_the_figure_move_each_other(notebook):
    report = "import matplotlib.pyplot as plt\nprint(figure.size, plt.get_fignums())"
    points = "print(figure.points.X[14].round(1), figure.readout['Error ε'])"
    opened = notebook(SHOW, "figure.size = 7", report, points)
    opened.run(0)
    opened.run(0)
    figure = Shown(opened.page, "adaboost-rounds")
    opened.run(1)
    expect(figure.root).to_contain_text("0 of 17")
    for _ in range(25):
        figure.control("size").press("ArrowRight")
    expect(opened.run(2)).to_have_text("32 []")
    expect(opened.page.locator("[data-figure]")).to_have_count(1)

    before = figure.readout()["Error ε"]
    figure.edit()
    figure.drag(15, 0.7, 0.4)
    assert figure.readout()["Error ε"] != before
    opened.page.keyboard.press("f")
    assert figure.rows()[15][2] == "ripe"
    expect(opened.run(3)).to_have_text(f"[0.7 0.4] {figure.readout()['Error ε']}")


def test_the_chapters_own_slider_is_linked_and_its_solutions_are_folded(notebook):
    linked = next(cell.source for cell in CHAPTER if "IntSlider" in cell.source)
    exercise = next(cell for cell in CHAPTER if "<summary>Solution" in cell.source)
    opened = notebook(SHOW.rsplit("\n", 2)[0], linked, exercise)
    opened.run(0)
    slider = opened.run(1).locator(".noUi-handle")
    figure = Shown(opened.page, "adaboost-rounds")
    slider.press("ArrowRight")
    expect(figure.control("size")).to_have_value("2")
    figure.control("size").fill("9")
    expect(slider).to_have_attribute("aria-valuenow", "9.0")

    solution = opened.page.get_by_text("The second stump gets them right")
    expect(solution.last).to_be_hidden()
    opened.page.locator("summary", has_text="Solution").first.click()
    expect(solution.last).to_be_visible()
