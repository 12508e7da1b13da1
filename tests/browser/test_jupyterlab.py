"""Figures as widgets, in a real JupyterLab."""

import nbformat
import pytest
from driving import Notebook, Shown, jupyterlab
from playwright.sync_api import expect

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.figures.adaboost import adaboost_rounds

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


def test_saving_from_a_figure_and_opening_the_notebook_with_no_kernel(notebook, lab, request):
    opened = notebook(SHOW, "import ipywidgets\nipywidgets.IntSlider()")
    page, file = opened.page, lab[1] / f"{request.node.name}.ipynb"
    opened.run(0)
    opened.run(1)
    figure = Shown(page, "adaboost-rounds")
    figure.edit()
    figure.drag(15, 0.7, 0.4)
    figure.control("size").press("ArrowRight")
    rows, readout = figure.rows(), figure.readout()
    expect(page.locator("[data-left-at*='\"size\":2']")).to_be_attached()
    with page.expect_response(lambda r: r.request.method == "PUT" and file.name in r.url):
        page.keyboard.press("Control+s")
    page.keyboard.press("ArrowRight")
    expect(figure.control("size")).to_have_value("3")

    for name in ("trusted", "handed-in"):  # a change of any kind voids the notebook's signature
        text = file.read_text("utf-8")
        copy = file.with_stem(name)
        copy.write_text(text if name == "trusted" else text.replace("import ", "import  ", 1))
        page.goto(f"{lab[0][0]}/doc/tree/{copy.name}")
        expect(opened.cells.nth(1)).to_contain_text("Run this cell again")
        if name == "trusted":
            assert (figure.rows(), figure.readout()) == (rows, readout)
            figure.button("Edit the data").click()
            expect(figure.root.get_by_role("status")).to_contain_text("Run its cell")
            expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle", timeout=120_000)
            opened.cells.first.locator(".cm-content").press("Control+Enter")
            expect(figure.root.get_by_role("status")).to_contain_text("has kept the changes")
            assert (figure.rows(), figure.readout()) == (rows, readout)
            figure.button("Reset").click()
            figure.control("size").fill("7")
            assert figure.readout()["Ensemble wrong"] == "0 of 17"
        else:
            expect(opened.cells.first).to_contain_text(adaboost_rounds.description)


def test_a_busy_or_restarted_kernel_leaves_no_stale_picture(notebook, tmp_path):
    free = tmp_path / "free"
    wait = f"import os, time\nwhile not os.path.exists({str(free)!r}): time.sleep(0.05)"
    opened = notebook(SHOW, wait)
    page = opened.page
    opened.run(0)
    figure = Shown(page, "adaboost-rounds")
    figure.edit()
    cover, number = figure.root.locator(".ef-cover"), figure.root.locator(".ef-readout b").first

    opened.cells.nth(1).locator(".cm-content").press("Control+Enter")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("| Busy")
    figure.drag(15, 0.7, 0.4)
    expect(cover).to_contain_text("If a cell is running")
    expect(number).to_be_hidden()
    free.touch()
    assert figure.rows()[15][:2] == pytest.approx((0.7, 0.4), abs=0.004)
    expect(cover).to_be_empty()

    page.get_by_role("button", name="Restart the kernel", exact=False).first.click()
    with page.expect_response(lambda response: "/restart" in response.url):
        page.locator(".jp-Dialog .jp-mod-accept").click()
    figure.control("size").fill("9")
    expect(cover).to_contain_text("run this figure's cell again")
    expect(number).to_be_hidden()
    figure.button("Reset").click()  # the states that were computed ahead need no kernel
    assert figure.readout()["Ensemble wrong"] == "0 of 17"
    expect(number).to_be_visible()
