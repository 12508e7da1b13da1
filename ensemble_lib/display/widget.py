"""A figure as a notebook widget, which also shows as self-contained HTML and as a PNG."""

import base64
import os
from functools import cache
from html import escape
from typing import Any

import anywidget
import traitlets
from IPython.display import publish_display_data

from ensemble_lib.base.errors import InputError
from ensemble_lib.display.modules import WEB, linked, modules
from ensemble_lib.display.pack import pack
from ensemble_lib.display.page import figure_html, style
from ensemble_lib.display.shown import Shown
from ensemble_lib.figures.kit import Figure
from ensemble_lib.figures.kit.live import answer


class FigureWidget(Shown, anywidget.AnyWidget):
    """A figure on show. Each control is a trait: read it, set it, `observe` or `link` it."""

    _esm = f"export default async () => (await {linked(modules(WEB / 'widget.js'))}).default;"
    _css = style()
    _pack = traitlets.Unicode().tag(sync=True)
    _description = traitlets.Unicode().tag(sync=True)
    _names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    #: The state on show and, unless it was computed ahead, its scene, as the browser's JSON.
    _saved = traitlets.Unicode().tag(sync=True, echo_update=False)
    #: What the reader has changed: the point set's name `data`, its `rows` and the `seed`.
    edits = traitlets.Dict().tag(sync=True)

    def __init__(self, figure: Figure, values: dict[str, Any]) -> None:
        self.figure = figure
        packed, words = pack(figure, values), figure.description
        super().__init__(_pack=packed, _description=words, _names=list(values), **values)
        self.on_msg(self._reply)

    def _reply(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        try:
            self.send({"id": request["id"], "result": answer(self.figure, request["state"])})
        except Exception as error:  # a reader's own model may raise anything; the figure says what
            self.send({"id": request["id"], "error": f"{type(error).__name__}: {error}"})

    def _ipython_display_(self) -> None:
        if not os.environ.get("ENSEMBLE_BOOK_BUILD"):
            self._publish_saved()
        publish_display_data(*self._repr_mimebundle_())  # type: ignore[no-untyped-call]

    @traitlets.observe("_saved")
    def _publish_saved(self, change: object = None) -> None:
        """A notebook saves only outputs, so an unseen one before the figure follows its state."""
        unseen = {"text/html": f'<div data-left-at="{escape(self._saved)}" hidden></div>'}
        where = {"transient": {"display_id": self.model_id}, "update": bool(change)}
        publish_display_data(unseen, **where)  # type: ignore[no-untyped-call]

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        data["text/plain"] = repr(self)
        data["text/html"] = figure_html(self._pack, self._state(), self.figure.description)
        if os.environ.get("ENSEMBLE_BOOK_BUILD"):
            data["text/html"] += "".join(map(_kept_for_links, self.figure.replaces))
        else:  # a page has no use for a picture
            from ensemble_lib.display.picture import picture  # matplotlib is slow to load

            data["image/png"] = base64.b64encode(picture(self._scene(), dpi=80)).decode()
        return data, metadata


def _kept_for_links(figure: Figure) -> str:
    start = figure.values()
    holder = figure_html(pack(figure, start), {"values": start}, figure.description)
    return f'<template data-replaced="{escape(figure.name)}">{holder}</template>'


@cache
def widget_class(names: tuple[str, ...]) -> type[FigureWidget]:
    """A widget class with one synchronised trait for each of these controls."""
    for name in names:
        if hasattr(FigureWidget, name):
            raise InputError("A control cannot be named {!r}: widgets use that name already.", name)

    def check(widget: FigureWidget, proposal: dict[str, Any]) -> Any:
        name = proposal["trait"].name
        return widget.figure.values(**{name: proposal["value"]})[name]

    traits: dict[str, Any] = {name: traitlets.Any().tag(sync=True) for name in names}
    checks = {"_check": traitlets.validate(*names)(check)} if names else {}
    return type(FigureWidget.__name__, (FigureWidget,), traits | checks)
