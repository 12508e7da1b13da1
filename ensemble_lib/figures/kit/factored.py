"""A figure with too many states to list, whose scene is put together from parts."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from ensemble_lib.figures.kit.figure import Figure
from ensemble_lib.figures.kit.marks import Mark, Plain, Scale
from ensemble_lib.figures.kit.scene import Axis, Panel, Scene

#: The key of such a figure's one stored scene, which stands for every state.
EVERY_STATE = "*"


class Part:
    """What a function returns for the controls that it names.

    If that is a mark, `fields` replace those of its plain form. Each is a function of controls
    too, so a field that changes often can be listed without the rest of its mark.
    """

    def __init__(self, make: Callable[..., Any], **fields: Callable[..., Any]) -> None:
        self.make, self.names = make, list(inspect.signature(make).parameters)
        self.fields = {name: Part(field) for name, field in fields.items()}

    def at(self, values: Mapping[str, Any]) -> Any:
        """The part for these values of the controls."""
        made = self.make(*[values[name] for name in self.names])
        fields = {name: field.at(values) for name, field in self.fields.items()}
        return _Altered(made, fields) if fields else made


@dataclass(frozen=True, eq=False)
class _Altered(Mark):
    mark: Mark
    fields: Plain

    def data(self, x: Scale, y: Scale) -> Plain:
        return self.mark.data(x, y) | self.fields


class Factored(Figure):
    """A figure whose parts are each computed ahead for only the controls that they depend on.

    It has no points to edit and no `prepare`. Its `scene` is given one function, and calls it as
    it would `Part` wherever a title, an axis, a mark, a readout's text or the note can change.
    """

    def _draw(self, known: Mapping[str, Any]) -> Scene:
        return self.scene(lambda make, **fields: Part(make, **fields).at(known))

    def tables(self) -> Plain:
        """The scene's plain form, in which a value may be a table to look up.

        A table has `by`, the places of some controls, and an entry for each combination of their
        values, with the last control changing fastest.
        """
        outline, plain = self.scene(Part), self.draw().data()
        for panel, data in zip(outline.panels, plain["panels"], strict=True):
            assert isinstance(panel, Panel)
            data["title"] = self._listed(str, panel.title)
            data["x"], data["y"] = (self._listed(Axis.data, axis) for axis in (panel.x, panel.y))
            data["marks"] = [self._mark(mark, panel) for mark in panel.marks]
        for pair, value in zip(plain["readout"], outline.readout.values(), strict=True):
            pair[1] = self._listed(str, value)
        return plain | {"note": self._listed(str, outline.note)}

    def _mark(self, mark: Any, panel: Panel) -> Any:
        fields = mark.fields if isinstance(mark, Part) else {}
        whole = Part(mark.make) if fields else mark
        plain = self._listed(lambda one, x, y: one.data(x.scale, y.scale), whole, panel.x, panel.y)
        return plain | {name: self._listed(lambda one: one, part) for name, part in fields.items()}

    def _listed(self, plain: Callable[..., Any], *things: Any) -> Any:
        """`plain` of the things, over all the controls that any of them depends on."""
        asked = {name for one in things if isinstance(one, Part) for name in one.names}
        by = {i: control for i, control in enumerate(self.controls) if control.name in asked}
        names = [control.name for control in by.values()]
        entries = []
        for chosen in product(*(control.values for control in by.values())):
            values = dict(zip(names, chosen, strict=True))
            entries.append(plain(*[x.at(values) if isinstance(x, Part) else x for x in things]))
        return _table(list(by), entries)


def _table(by: list[int], entries: list[Any]) -> Any:
    """One value if the entries agree. Dictionaries are listed key by key, since most keys do."""
    if all(entry == entries[0] for entry in entries):
        return entries[0]
    if isinstance(entries[0], dict):
        return {key: _table(by, [entry[key] for entry in entries]) for key in entries[0]}
    return {"by": by, "table": entries}
