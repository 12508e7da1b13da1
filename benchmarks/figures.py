"""Time the figures in Chromium: in the built book, and in JupyterLab beside `interact`."""

import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from driving import Notebook, Shown, jupyterlab, served
from playwright.sync_api import Locator, Page, sync_playwright

from ensemble_lib.base.html import Table
from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.system.chromium import launch
from ensemble_lib.display import show
from ensemble_lib.figures.kit.live import library_figures
from ensemble_lib.figures.start import METHODS

MOVES = 30
PLOT = ".ef-panel *"
SITE = shipped_root() / "_build" / "html"
SHOW = """from ensemble_lib.display import show
from ensemble_lib.figures.start import three_ensembles
show(three_ensembles)"""
BASELINE = """import matplotlib.pyplot as plt
from ipywidgets import interact
from sklearn.ensemble import AdaBoostClassifier
from sklearn.inspection import DecisionBoundaryDisplay
from ensemble_lib.datasets import load_watermelon
X, y = load_watermelon().X, load_watermelon().y
@interact(size=(1, 50))
def draw(size=20):
    model = AdaBoostClassifier(n_estimators=size).fit(X, y)
    DecisionBoundaryDisplay.from_estimator(model, X, response_method="predict", eps=0.05)
    plt.scatter(*X.T, c=y)
    plt.title(size)
    plt.show()"""

# From an input event until the frame after the picture has changed is drawn.
STOPWATCH = """(root, [type, picture]) => {
    window.lap = new Promise((resolve, reject) => addEventListener(type, (event) => {
        setTimeout(reject, 20_000, new Error(`${root.dataset.figure} was not drawn again.`));
        const isNew = (node) => node.matches?.(picture) || node.querySelector?.(picture);
        const watcher = new MutationObserver((changes) => {
            const redraws = (one) => one.target.matches(picture) || [...one.addedNodes].some(isNew);
            if (!changes.some(redraws)) return;
            watcher.disconnect();
            const stop = () => resolve(performance.now() - event.timeStamp);
            requestAnimationFrame(() => setTimeout(stop));
        });
        watcher.observe(root, {childList: true, subtree: true});
    }, {once: true, capture: true}));
}"""
# The first figure, a player, and the heaviest of each kind: its page, its slider, and a stop.
IN_MOTION = {
    "three-ensembles": ("00-start", "size", 2),
    "adaboost-steps": ("03-adaboost", "step", 8),
    "adaboost-rounds": ("03-adaboost", "size", 2),
    "forest-and-bagging": ("06-random-forests", "size", 47),  # a thousand cells in four plots
    "bias-variance": ("07-bias-and-variance", "size", 5),  # four thousand points of curves
    "stacking-leak": ("09-stacking", "depth", 2),  # blurred regions
    "kappa-error": ("11-diversity", "size", 8),  # thirteen hundred points
    "playground": ("playground", "size", 8),
}
STEPS = 4
# From a key press: the milliseconds to the end of the first moving frame, and of each frame.
FRAMES = """(root) => {
    window.lap = new Promise((resolve, reject) => addEventListener("keydown", ({timeStamp}) => {
        setTimeout(reject, 20_000, new Error(`${root.dataset.figure} did not move.`));
        const times = [];
        let first = null;
        const watcher = new MutationObserver(() => {
            if (!root.querySelector(".ef-film")) return;
            watcher.disconnect();
            first = new Promise((done) => setTimeout(() => done(performance.now() - timeStamp)));
        });
        watcher.observe(root, {childList: true, subtree: true});
        const frame = async () => {
            times.push(performance.now());
            if (!first || root.querySelector(".ef-film")) return requestAnimationFrame(frame);
            resolve([await first, times.slice(1).map((time, i) => time - times[i])]);
        };
        requestAnimationFrame(frame);
    }, {once: true, capture: true}));
}"""
CENTRE = """(dot) => {
    dot.scrollIntoView({block: "center", behavior: "instant"});
    const box = dot.getBoundingClientRect();
    return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def median_ms(
    page: Page,
    root: Locator,
    event: str,
    picture: str,
    move: Any,
    ready: Any = lambda: None,
    moves: int = MOVES,
) -> float:
    laps = []
    for step in range(moves):
        ready()
        root.evaluate(STOPWATCH, [event, picture])
        move(step)
        laps.append(page.evaluate("window.lap"))
    return float(statistics.median(laps))


def drag_ms(page: Page, figure: Shown) -> float:
    """Until the refitted model is drawn. The point itself follows the pointer sooner."""
    figure.settle()
    x, y = figure.dot(2).evaluate(CENTRE)
    page.mouse.move(x, y)
    page.mouse.down()
    moved = [0.0]

    def move(step: int) -> None:  # far enough that no place comes twice, so every move is refitted
        moved.append(time.perf_counter())
        page.mouse.move(x - 5 - 3 * (step % 10), y + 3 * (step // 10))

    def ready() -> None:  # after a pause comes the sharp picture, which is not the next move's
        if time.perf_counter() - moved[-1] > 0.14:
            figure.settle()

    median = median_ms(page, figure.root, "pointermove", PLOT, move, ready)
    page.mouse.up()
    figure.settle()
    return median


def time_figure(page: Page, name: str, where: str, methods: list[str]) -> Iterator[list[Any]]:
    figure = Shown(page, name)
    figure.control("size").focus()
    slid = median_ms(
        page, figure.root, "keydown", PLOT, lambda _: page.keyboard.press("ArrowRight")
    )
    yield [f"{where}: slider to paint, {name}", slid, 33]
    figure.control("size").fill("50")
    figure.edit()
    for method in methods:
        if method:
            figure.control("method").select_option(method)
        yield [f"{where}: drag to paint, 50 members, {method or name}", drag_ms(page, figure), 50]


def as_they_open(page: Page, address: str) -> Iterator[list[Any]]:
    """A drag in every editable figure of the library, on the first page that has it."""
    waiting = {name for name, figure in library_figures().items() if figure.data}
    for file in sorted((SITE / "chapters").glob("*.html")):
        page.goto(f"{address}/chapters/{file.name}")
        page.wait_for_function("!document.querySelector('[data-pack] > p')")
        for name in sorted(waiting):
            if page.locator(f"[data-figure='{name}']").count():
                waiting.remove(name)
                (figure := Shown(page, name)).edit()
                yield [f"Web: drag to paint, as it opens, {name}", drag_ms(page, figure), 100]


def motion_ms(page: Page, figure: Shown, slider: Locator) -> tuple[float, float]:
    """Steps to and fro: the median wait for the first frame, and the frames' 90th percentile."""
    waits, frames = [], []
    for step in range(STEPS):
        figure.root.evaluate(FRAMES)
        slider.press("ArrowLeft" if step % 2 else "ArrowRight")
        wait, times = page.evaluate("window.lap")
        waits.append(wait)
        frames += times
        page.wait_for_timeout(30)  # a step that came sooner would get a shorter motion
    return statistics.median(waits), statistics.quantiles(frames, n=10)[-1]


def slide_ms(page: Page, figure: Shown, slider: Locator) -> float:
    """A slider that is dragged to and fro over its last third."""
    x, y = slider.evaluate(CENTRE)
    reach = slider.evaluate("slider => slider.clientWidth / 2")
    page.mouse.move(x + reach / 3, y)
    page.mouse.down()

    def move(step: int) -> None:
        page.mouse.move(x + (reach / 3 if step % 2 else reach), y)

    median = median_ms(page, figure.root, "pointermove", PLOT, move, moves=10)
    page.mouse.up()
    return median


def in_motion() -> Iterator[list[Any]]:
    with sync_playwright() as playwright, served(SITE) as address:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 900})
        processor = page.context.new_cdp_session(page)
        for name, (chapter, control, stop) in IN_MOTION.items():
            page.goto(f"{address}/chapters/{chapter}.html")
            page.wait_for_function("!document.querySelector('[data-pack] > p')")
            figure = Shown(page, name)
            slider = figure.control(control)
            figure.root.evaluate(CENTRE)
            slider.fill(str(int(slider.get_attribute("min") or 0) + stop - 1))
            wait, frame = motion_ms(page, figure, slider)
            processor.send("Emulation.setCPUThrottlingRate", {"rate": 4})
            _, slowed = motion_ms(page, figure, slider)
            processor.send("Emulation.setCPUThrottlingRate", {"rate": 1})
            yield [name, wait * 60 / 1000, frame, slowed, slide_ms(page, figure, slider)]


def in_browser() -> Iterator[list[Any]]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        new_tab = partial(launch(playwright).new_page, viewport={"width": 1280, "height": 1600})
        page = new_tab()
        with served(SITE) as address:
            for chapter, name, methods in [
                ("00-start", "three-ensembles", list(METHODS)),
                ("03-adaboost", "adaboost-rounds", [""]),
                ("05-bagging", "bagging-growth", [""]),
                ("06-random-forests", "forest-and-bagging", [""]),
            ]:
                page.goto(f"{address}/chapters/{chapter}.html")
                yield from time_figure(page, name, "Web", methods)
            page.close()  # a tab keeps its figures as they were left
            yield from as_they_open(page := new_tab(), address)
        with jupyterlab(Path(scratch)) as lab:
            notebook = Notebook(
                page, lab, Path(scratch, "notebooks/timing.ipynb"), [SHOW, BASELINE]
            )
            notebook.run(0)
            yield from time_figure(page, "three-ensembles", "JupyterLab", list(METHODS))
            output = notebook.run(1).first
            output.locator("img").wait_for()
            output.locator(".noUi-handle").focus()
            slid = median_ms(
                page, output, "keydown", "img", lambda _: page.keyboard.press("ArrowRight")
            )
            yield ["JupyterLab: interact, matplotlib and scikit-learn, 21 to 50 stumps", slid, "–"]


def cells() -> Iterator[list[Any]]:
    for name, figure in library_figures().items():
        start = time.perf_counter()
        outputs, _ = show(figure)._repr_mimebundle_()
        stored = re.search(r"<div id=.*?</div>", outputs["text/html"])[0]  # without the renderer
        yield [name, time.perf_counter() - start, len(stored.encode()) // 1000]


if __name__ == "__main__":
    print(Table(["figure", "cell, s (≤ 2)", "page, kB (≤ 300)"], cells(), digits=2))
    columns = ["first change, frames (≤ 2)", "9 frames in 10, ms (≤ 20)", "CPU ÷ 4 (≤ 33)"]
    print(Table(["a step", *columns, "dragged, ms (≤ 33)"], in_motion(), digits=1))
    print(Table(["", "median ms", "at most"], in_browser(), digits=0))
