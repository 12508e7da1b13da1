"""Everything that the JavaScript renderer needs of a figure."""

import base64
import gzip
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from ensemble_lib.figures.kit import Figure, Player, PointSet
from ensemble_lib.figures.kit.factored import EVERY_STATE, Factored
from ensemble_lib.figures.kit.live import library_figures
from ensemble_lib.figures.kit.marks import Plain
from ensemble_lib.figures.kit.points import MAX_POINTS


def pack(figure: Figure, start: Mapping[str, Any], ahead: bool = True) -> str:
    """The figure as gzipped JSON in base64. A mark that many states share is stored once.

    It holds every state that needs no editing or, if `ahead` is false, only the first.
    """
    marks: dict[str, int] = {}
    scenes: dict[str, Plain] = {}
    for key, scene in _scenes(figure, start, ahead):
        scenes[key] = scene
        for panel in scene["panels"]:
            panel["marks"] = [marks.setdefault(_json(m), len(marks)) for m in panel["marks"]]

    editable = figure.data and len(figure.data[0].rows) <= MAX_POINTS
    about = {
        "name": figure.name,
        "caption": figure.caption,
        "description": figure.description,
        "controls": [asdict(control) for control in figure.controls],
        "presets": [
            {"label": one.label, "values": figure.values(**one.values), "set": list(one.values)}
            | {"data": one.data or (figure.data[0].name if figure.data else "")}
            for one in figure.presets
        ],
        "data": figure.data[0].name if figure.data else "",
        "pointSets": {one.name: _plain_points(one) for one in figure.data} if editable else None,
        "maxPoints": MAX_POINTS,
        "seed": figure.seed,
        "seeded": figure.is_seeded,
        "isPlayer": isinstance(figure, Player),
        "inLibrary": library_figures().get(figure.name) is figure,
        "scenes": scenes,
    }
    text = f'{{"marks":[{",".join(marks)}],{_json(about)[1:]}'
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()


def _scenes(figure: Figure, start: Mapping[str, Any], ahead: bool) -> Iterator[tuple[str, Plain]]:
    """Each scene once, with the key under which the renderer looks for it."""
    if ahead and isinstance(figure, Factored):
        yield EVERY_STATE, figure.tables()
        return
    seen = set()
    for values, points in figure.states(start) if ahead else [(start, figure.points())]:
        places = [control.values.index(values[control.name]) for control in figure.controls]
        key = ",".join([points.name if points else "", *map(str, places)])
        if key not in seen:
            seen.add(key)
            yield key, figure.draw(points, **values).data()


def _plain_points(points: PointSet) -> Plain:
    return {
        "rows": points.rows,
        "limits": [[float(axis.low), float(axis.high)] for axis in (points.x_axis, points.y_axis)],
        "classes": points.class_names,
        "title": points.title or points.name,
        "noun": points.noun,
        "fixed": points.fixed,
    }


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
