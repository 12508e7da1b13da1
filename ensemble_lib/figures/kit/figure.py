"""A figure: controls, a costly `prepare` that is cached, and a cheap `scene`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from typing import Any

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_count, check_option
from ensemble_lib.base.words import tr
from ensemble_lib.figures.kit.controls import Control, Preset
from ensemble_lib.figures.kit.points import PointSet
from ensemble_lib.figures.kit.scene import Panel, Scene


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Figure:
    """A pure function from controls and points to a scene, in two halves.

    `prepare` does the fitting. `scene` gets what `prepare` returned as its first argument. Each is
    handed, by name, whichever it asks for of the controls' values, `data` and `seed`. So a control
    that only `scene` asks for never causes a refit. Either may also ask for `enough`. While a
    point is dragged it is the control `size`, beyond which nothing need be fitted; else it is None.

    Args:
        name: Identifies the figure in a page and in a link.
        caption: Says how to read the picture. It is shown below it.
        description: Says what the picture shows, to a reader who cannot see it.
        data: The point sets that the reader may choose from and edit, the first being shown.
        presets: Buttons that set several controls at once.
        seed: The seed to start from. A reader who is editing can draw another.
        replaces: Figures that the book once had in this place. A link to one still opens it.
    """

    name: str
    caption: str
    description: str
    controls: Sequence[Control]
    scene: Callable[..., Scene]
    prepare: Callable[..., Any] = lambda: None
    data: Sequence[PointSet] = ()
    presets: Sequence[Preset] = ()
    seed: int = 0
    replaces: Sequence["Figure"] = ()

    def __repr__(self) -> str:
        return tr("<Figure {!r}: pass it to ensemble_lib.display.show to see it>", self.name)

    def values(self, **chosen: Any) -> dict[str, Any]:
        """Every control's value: the chosen ones, checked, and the defaults of the rest."""
        names = [control.name for control in self.controls]
        for name in chosen.keys() - names:
            raise InputError(
                "The figure {figure!r} has no control {name!r}. It has: {names}.",
                figure=self.name,
                name=name,
                names=names,
            )
        return {c.name: c.check(chosen.get(c.name, c.default)) for c in self.controls}

    def points(self, name: str | None = None, rows: Any = None) -> PointSet | None:
        """One of the figure's point sets, with the reader's own rows if any are given."""
        if not self.data:
            return None
        by_name = {points.name: points for points in self.data}
        check_option("data", name or self.data[0].name, by_name)
        points = by_name[name or self.data[0].name]
        return points if rows is None else points.with_rows(rows)

    def draw(self, data: PointSet | None = None, seed: int | None = None, **chosen: Any) -> Scene:
        """The scene. If nothing can be learnt from the points, it shows them and says why."""
        data = data or self.points()
        seed = self.seed if seed is None else check_count("seed", seed, least=0)
        known = self.values(**chosen) | {"data": data, "seed": seed}
        known["enough"] = known.get("size") if data and data.moving else None
        if data is None or data == self.data[0]:
            return self._draw(known)
        try:
            data.check_learnable()
            return self._draw(known)
        except InputError as reason:
            return self._points_alone(data, str(reason))

    def states(self, start: Mapping[str, Any]) -> Iterator[tuple[dict[str, Any], PointSet | None]]:
        """Every state that a reader can reach from `start` without editing."""
        for preset in [Preset("", start), *self.presets]:
            base = self.values(**preset.values)
            ranges = [[base[c.name]] if c.free else c.values for c in self.controls]
            # What `prepare` asks for changes most slowly, so that its cache is never outrun.
            order = sorted(
                range(len(ranges)), key=lambda i: self.controls[i].name not in self._asks[0]
            )
            for values in product(*(ranges[i] for i in order)):
                chosen = {self.controls[i].name: v for i, v in zip(order, values, strict=True)}
                yield base | chosen, self.points(preset.data)

    def prepared(self, data: PointSet | None, seed: int, values: Mapping[str, Any]) -> Any:
        """What `prepare` returns for these points and controls."""
        known = {**values, "data": data, "seed": seed}
        return self._prepared(**{name: known[name] for name in self._asks[0] if name in known})

    @property
    def is_seeded(self) -> bool:
        """Whether the seed makes any difference."""
        return any("seed" in names for names in self._asks)

    @cached_property
    def _asks(self) -> tuple[list[str], list[str]]:
        prepare, scene = (list(inspect.signature(f).parameters) for f in (self.prepare, self.scene))
        return prepare, scene[1:]

    def forget(self) -> None:
        """Drop the results of `prepare` that are kept."""
        vars(self).pop("_prepared", None)

    @cached_property
    def _prepared(self) -> Callable[..., Any]:
        return lru_cache(maxsize=32)(self.prepare)

    def _draw(self, known: Mapping[str, Any]) -> Scene:
        asked = {name: known[name] for name in self._asks[1] if name in known}
        return self.scene(self.prepared(known["data"], known["seed"], known), **asked)

    def _points_alone(self, data: PointSet, reason: str) -> Scene:
        """The usual layout, emptied, so that a panel does not move from under a drag."""
        usual = self.draw()
        panels = [
            replace(panel, title=tr("No model"), x=data.x_axis, y=data.y_axis, marks=data.dots())
            if panel.editable
            else replace(panel, marks=())
            for panel in usual.panels
            if isinstance(panel, Panel)
        ]
        return replace(usual, panels=panels, readout=dict.fromkeys(usual.readout, "–"), note=reason)
