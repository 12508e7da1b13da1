"""The matplotlib renderer: a scene as a PNG or SVG, or a run of scenes as a GIF."""

import io
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image

from ensemble_lib.base.printing import width
from ensemble_lib.base.words import tr
from ensemble_lib.display.plots import drawable, text_as_typed
from ensemble_lib.figures.kit.formulas import as_text
from ensemble_lib.figures.kit.marks import FULL, Plain

INK, STRESS = "#222832", "#dce9f7"
MARKERS = {"triangle": "^", "square": "s", "diamond": "D", "wedge": "v", "plus": "P", "cross": "X"}
# In inches. The layout is fixed, not fitted to the text, so that a GIF's axes hold still.
WIDTH, READOUT, FOOTER, TITLE, X_LABELS, LINE = 9.0, 0.45, 0.95, 0.4, 0.55, 0.24
#: A line may end after a word or a Chinese character, but punctuation stays with what it marks.
UNBROKEN = re.compile(r"[（“]*(?:[^\s\u2e80-\u9fff\uff00-\uffef]{1,80}|\S)[，。、；：！？）”]*\s*")


def picture(scene: Plain, kind: str = "png", dpi: int = 150) -> bytes:
    """The scene as the contents of a "png" or "svg" file."""
    with text_as_typed(json.dumps(scene, ensure_ascii=False)):
        file = io.BytesIO()
        draw(_with_drawable_text(scene)).savefig(file, format=kind, dpi=dpi, facecolor="white")
        return file.getvalue()


def save_gif(scenes: Iterable[Plain], path: Path) -> None:
    """The scenes as frames, with a pause on the last."""
    frames = (Image.open(io.BytesIO(picture(scene, dpi=90))).convert("RGB") for scene in scenes)
    first, *rest = [frame.quantize() for frame in frames]  # from RGBA, pale colours turn white
    first.save(path, save_all=True, append_images=rest, loop=0, duration=[400] * len(rest) + [2000])


def draw(scene: Plain) -> Figure:
    """The scene as a matplotlib figure that pyplot does not know of, and so never leaves open."""
    rows, step = _rows(scene), scene.get("step")
    heights = [max(_height(panel, WIDTH / len(row)) for panel in row) for row in rows]
    above = LINE * (len(step["lines"]) + 2.5) if step else 0
    total = above + READOUT + sum(heights) + FOOTER
    figure = Figure(figsize=(WIDTH, total))
    figure.set_layout_engine("none")
    if step:
        _draw_algorithm(figure, step, total)
    top = total - above - READOUT
    for row, height in zip(rows, heights, strict=True):
        top -= height
        for i, panel in enumerate(row):
            room, left = WIDTH / len(row), _left_margin(panel)
            box = (i * room + left, top + X_LABELS, room - left - 0.2, height - X_LABELS - TITLE)
            axes = figure.add_axes(tuple(np.divide(box, [WIDTH, total] * 2)))
            axes.set_title(panel["title"], fontsize=11, fontweight="bold", color=INK)
            (_draw_table if "rows" in panel else _draw_panel)(axes, panel)

    shown = [(scene["labels"].get(name, name), value) for name, value in scene["readout"]]
    readout = "     ".join(tr("{name}: {value}", name=name, value=value) for name, value in shown)
    size = min(11, 1150 / max(width(readout), 1))
    figure.text(0.5, 1 - (above + 0.28) / total, readout, ha="center", fontsize=size, color=INK)
    note = _wrapped(scene["note"], 115)
    figure.text(0.5, 0.08 / total, note, ha="center", va="bottom", fontsize=9.5, color=INK)
    labelled = {m["label"]: m for panel in scene["panels"] for m in panel["marks"] if m["label"]}
    if labelled:
        keys, place = [_key(mark) for mark in labelled.values()], (0.5, FOOTER / total)
        style: dict[str, Any] = {"ncols": 5, "frameon": False, "fontsize": 9.5}
        figure.legend(keys, list(labelled), loc="upper center", bbox_to_anchor=place, **style)
    return figure


def _draw_algorithm(figure: Figure, step: Plain, total: float) -> None:
    """A player's lines and the working of the one in hand, each as a line of plain text."""

    def write(place: float, inches: float, text: str, stressed: bool) -> None:
        box = {"facecolor": STRESS if stressed else "none", "edgecolor": "none", "pad": 2}
        figure.text(inches / WIDTH, 1 - LINE * place / total, text, size=10.5, color=INK, bbox=box)

    for place, line in enumerate(step["lines"]):
        write(place + 1.3, 1.5, line["number"], False)
        write(
            place + 1.3, 1.9 + 0.25 * line["depth"], as_text(line["words"]), place == step["line"]
        )
    write(len(step["lines"]) + 1.9, 1.5, as_text(step["working"]), True)


def _wrapped(text: str, room: int) -> str:
    lines = [""]
    for piece in UNBROKEN.findall(" ".join(text.split())):
        if width(lines[-1] + piece.rstrip()) > room:
            lines.append("")
        lines[-1] += piece
    return "\n".join(map(str.rstrip, lines))


def _with_drawable_text(part: Any) -> Any:
    if isinstance(part, dict):  # a region's cells are codes, not text
        return {k: v if k == "cells" else _with_drawable_text(v) for k, v in part.items()}
    if isinstance(part, list | tuple):
        return [_with_drawable_text(one) for one in part]
    return drawable(part) if isinstance(part, str) else part


def _rows(scene: Plain) -> list[list[Plain]]:
    rows: list[list[Plain]] = []
    for panel in scene["panels"]:
        if not rows or panel["wide"] or rows[-1][0]["wide"] or len(rows[-1]) == scene["columns"]:
            rows.append([])
        rows[-1].append(panel)
    return rows


def _height(panel: Plain, room: float) -> float:
    inside = 0.28 * (len(panel["rows"]) + 1) if "rows" in panel else (room - 1) * panel["aspect"]
    return float(np.clip(inside, 1.5, 4.5)) + TITLE + X_LABELS


def _left_margin(panel: Plain) -> float:
    if not panel.get("axes"):
        return 0.2
    return 0.5 + 0.08 * max((width(name) for _, name in panel["y"]["ticks"]), default=0)


def _draw_table(axes: Axes, panel: Plain) -> None:
    axes.set_axis_off()
    table = axes.table([panel["header"], *panel["rows"]], loc="upper center", cellLoc="center")
    table.scale(1, 1.4)
    for (row, column), cell in table.get_celld().items():
        stressed = row - 1 in panel["highlight"] or f"{row - 1},{column}" in panel["stressed"]
        cell.set(edgecolor="#ccc", facecolor=STRESS if stressed else "white")


def _draw_panel(axes: Axes, panel: Plain) -> None:
    for order, mark in enumerate(panel["marks"]):
        x, y = (np.array(mark[name], dtype=float) for name in "xy")
        style = {"color": _color(mark), "alpha": mark["opacity"], "zorder": 1 + order / 1000}
        PAINTERS[mark["kind"]](axes, mark, x, y, style)
    for axis, plain in [(axes.xaxis, panel["x"]), (axes.yaxis, panel["y"])]:
        places, names = [place for place, _ in plain["ticks"]], [name for _, name in plain["ticks"]]
        axis.set_ticks(places, names, fontsize=9.5)
        axis.set_label_text(plain["label"], fontsize=10.5)
    names = [name for _, name in panel["x"]["ticks"]]
    if panel["x"]["banded"]:  # every category is named, in smaller letters if need be
        room = axes.get_position().width * WIDTH * 72 / len(names)
        axes.tick_params("x", labelsize=min(9.5, room / (0.62 * max(map(width, names)))))
    axes.set(xlim=(0, FULL), ylim=(0, FULL))
    axes.grid(False)
    axes.spines[:].set(visible=True, color="#999")
    if not panel["axes"]:
        axes.set_axis_off()


def _regions(axes: Axes, mark: Plain, x: Any, y: Any, style: dict[str, Any]) -> None:
    letters = np.frombuffer(mark["cells"].encode("utf-32-le"), "<u4").reshape(len(y) - 1, -1)
    kind, shade = np.divmod(letters - mark["first"], len(mark["shades"]))
    depth = np.take(mark["shades"], shade)[..., None]
    colors = 1 - depth * (1 - to_rgba_array(mark["colors"])[kind, :3])
    if "outline" in mark:
        box = 0, FULL, 0, FULL
        axes.imshow(colors, aspect="auto", interpolation="bilinear", origin="lower", extent=box)
        axes.plot(*(np.array(mark["outline"][name], dtype=float) for name in "xy"), **style)
        return
    axes.pcolormesh(x, y, colors, zorder=style["zorder"], rasterized=kind.size > 5000)
    row, column = np.nonzero(kind[:, 1:] != kind[:, :-1])
    axes.vlines(x[column + 1], y[row], y[row + 1], capstyle="projecting", **style)
    row, column = np.nonzero(kind[1:] != kind[:-1])
    axes.hlines(y[row + 1], x[column], x[column + 1], capstyle="projecting", **style)


def _points(axes: Axes, mark: Plain, x: Any, y: Any, style: dict[str, Any]) -> None:
    if not len(x):
        return
    ring, color = mark["shape"] == "ring", style.pop("color")
    diameter = 8 * np.array(mark["radius"]) + 8 * ring
    faces = "none" if ring else ["white" if hollow else color for hollow in mark["hollow"]]
    marker = MARKERS.get(mark["shape"], "o")
    axes.scatter(x, y, diameter**2, marker=marker, facecolors=faces, edgecolors=color, **style)
    for text, *place, across in zip(mark["text"], x, y, diameter, strict=False):
        offset = (across / 2 + 5, -2)  # clear of a ring, too
        axes.annotate(text, tuple(place), offset, textcoords="offset points", size=8, color=INK)


def _line(axes: Axes, mark: Plain, x: Any, y: Any, style: dict[str, Any]) -> None:
    axes.plot(x, y, "--" if mark["dash"] else "-", linewidth=0.8 * mark["width"], **style)


def _area(axes: Axes, mark: Plain, x: Any, y: Any, style: dict[str, Any]) -> None:
    for corners in np.split(np.column_stack([x, y]), np.flatnonzero(np.isnan(x + y))):
        axes.fill(*corners[~np.isnan(corners).any(axis=1)].T, linewidth=0, **style)


def _text(axes: Axes, mark: Plain, x: Any, y: Any, style: dict[str, Any]) -> None:
    side = {"start": "left", "middle": "center", "end": "right"}[mark["anchor"]]
    edge = style["color"] if mark["box"] else "none"
    box = {
        "boxstyle": "round,pad=0.3",
        "fc": "white",
        "ec": edge,
        "alpha": 1 if mark["box"] else 0.7,
    }
    words: dict[str, Any] = style | {"color": INK, "size": 9, "ha": side, "va": "center"}
    axes.text(x[0], y[0], mark["text"], bbox=box, **words)


PAINTERS = {"regions": _regions, "points": _points, "line": _line, "area": _area, "text": _text}


def _key(mark: Plain) -> Artist:
    color = _color(mark)
    if mark["kind"] == "points":
        face = "none" if mark["shape"] == "ring" or all(mark["hollow"]) else color
        marker = MARKERS.get(mark["shape"], "o")
        return Line2D([], [], color=color, marker=marker, mfc=face, linestyle="", markersize=8)
    if mark["kind"] == "line":
        return Line2D([], [], color=color, linestyle="--" if mark["dash"] else "-")
    return Patch(color=color, alpha=mark["opacity"])


def _color(mark: Plain) -> str:
    return str(mark["color"]).replace("currentColor", INK)
