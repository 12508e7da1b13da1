"""A figure on show: its controls' values and the reader's edits, wherever it is drawn."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ensemble_lib.base.errors import InputError
from ensemble_lib.datasets import Dataset
from ensemble_lib.display.pack import pack
from ensemble_lib.figures.kit import Figure
from ensemble_lib.figures.kit.live import answer
from ensemble_lib.figures.kit.marks import Plain


class Shown:
    """What `show` and `boundary` return. Each control of the figure is an attribute."""

    figure: Figure
    #: What the reader has changed: the point set's name `data`, its `rows` and the `seed`.
    edits: Any

    @property
    def points(self) -> Dataset:
        """The points as they now stand, with the reader's edits."""
        points = self.figure.points(self.edits.get("data"), self.edits.get("rows"))
        if points is None:
            raise InputError("The figure {!r} has no points.", self.figure.name)
        return Dataset(points.table, points.y, [points.x_axis.label, points.y_axis.label])

    @property
    def readout(self) -> dict[str, str]:
        """The numbers that the figure now shows, by name."""
        return dict(self._scene()["readout"])

    def save(self, path: str | Path, overwrite: bool = False) -> Path:
        """Save what is shown as .png or .svg, or as .gif its growth up to the last size.

        Args:
            path: The file to write. Its ending decides the format.
            overwrite: Replace the file if it exists.
        """
        from ensemble_lib.display.picture import picture, save_gif  # a web page has no matplotlib

        path = Path(path).expanduser()
        kind = path.suffix.lower()
        if kind not in (".png", ".svg", ".gif"):
            raise InputError(
                "The file's ending must be one of '.png', '.svg', '.gif', not {!r}.", kind
            )
        if path.exists() and not overwrite:
            raise InputError("{} exists. Choose another name, or pass overwrite=True.", path)
        path.parent.mkdir(parents=True, exist_ok=True)
        if kind != ".gif":
            path.write_bytes(picture(self._scene(), kind[1:]))
            return path
        sliders = [control for control in self.figure.controls if control.kind == "slider"]
        if not sliders:
            raise InputError("This figure has no slider to play. Save it as .png or .svg.")
        played = max(sliders, key=lambda slider: slider.play)
        stops = played.values[: self._scene().get("step", {}).get("count")]
        save_gif((self._scene(**{played.name: value}) for value in stops), path)
        return path

    def for_the_page(self) -> Plain:
        """What a web page needs to draw the figure. It asks `follow` for every other state."""
        state = self._state()
        return {"pack": pack(self.figure, state["values"], ahead=False), "state": state}

    def take(self, state: Mapping[str, Any]) -> None:
        """Take the state that the reader has set in a web page."""
        self.edits = {name: state[name] for name in ("data", "rows", "seed")}
        for name, value in self.figure.values(**state["values"]).items():
            setattr(self, name, value)

    def follow(self, state: Mapping[str, Any]) -> Plain:
        """Take that state, and give its scene."""
        self.take(state)
        return answer(self.figure, state)

    def __repr__(self) -> str:
        return f"<{self.figure.name}: {self.figure.description}>"

    def _state(self, **changed: Any) -> dict[str, Any]:
        values = {control.name: getattr(self, control.name) for control in self.figure.controls}
        return {**self.edits, "values": values | changed}

    def _scene(self, **changed: Any) -> Plain:
        return answer(self.figure, self._state(**changed))


class PageFigure(Shown):
    """A figure that a cell shows in the web book."""

    def __init__(self, figure: Figure, values: dict[str, Any]) -> None:
        vars(self).update(values, figure=figure, edits={})
