"""The controls of a figure. Each has a short list of values, so every state can be listed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from ensemble_lib.base.errors import InputError
from ensemble_lib.base.inputs import check_option
from ensemble_lib.base.words import trc


@dataclass(eq=False)
class Control:
    """A named choice among `values`.

    A `free` control is left out of the states that are computed ahead. In the web book it is set
    by a `Preset`, or by hand once the figure is live.
    """

    kind: str
    name: str
    label: str
    values: list[Any]
    texts: list[str]
    default: Any
    free: bool = False
    play: bool = False
    pace: int = 0  #: the milliseconds of each step of Play, if they are not left to the renderer
    hidden: bool = False  #: no input is shown; it is kept because released links set it

    def __post_init__(self) -> None:
        self.default = self.values[0] if self.default is None else self.check(self.default)

    def check(self, value: Any) -> Any:
        """The control's own form of a value, or an error that lists what it takes."""
        check_option(self.name, value, self.values)
        return self.values[self.values.index(value)]


class Slider(Control):
    """A slider over numbers, with step buttons. `text` is the format that shows its value."""

    def __init__(
        self,
        name: str,
        label: str,
        values: Iterable[float],
        default: float | None = None,
        *,
        text: str = "{:g}",
        free: bool = False,
        play: bool = False,
    ) -> None:
        stops = np.round(list(values), 10).tolist()
        texts = [text.format(stop + 0).replace("-", "−") for stop in stops]
        super().__init__("slider", name, label, stops, texts, default, free, play)

    def check(self, value: Any) -> Any:
        """The stop nearest to a value that lies within the slider's range."""
        low, high = min(self.values), max(self.values)
        if not isinstance(value, Real) or not low <= value <= high:
            raise InputError(
                "{name} must be a number from {low} to {high}, not {value!r}.",
                name=self.name,
                low=low,
                high=high,
                value=value,
            )
        return min(self.values, key=lambda stop: abs(stop - value))


class Choice(Control):
    """A menu. Its options are values, or a mapping from each value to its text."""

    def __init__(
        self,
        name: str,
        label: str,
        options: Mapping[Any, str] | Iterable[Any],
        default: Any = None,
        *,
        free: bool = False,
    ) -> None:
        named = options if isinstance(options, Mapping) else {one: str(one) for one in options}
        super().__init__("choice", name, label, list(named), list(named.values()), default, free)


class Toggle(Control):
    """A tick box."""

    def __init__(self, name: str, label: str, default: bool = False, *, free: bool = False) -> None:
        texts = [trc("a tick box", "off"), trc("a tick box", "on")]
        super().__init__("toggle", name, label, [False, True], texts, default, free)


def size_slider(label: str, sizes: int | Iterable[int], default: int = 1) -> Slider:
    """The slider named `size`, with a play button: from 1 up to a number, or over given sizes."""
    stops = range(1, sizes + 1) if isinstance(sizes, int) else sizes
    return Slider("size", label, stops, default, play=True)


@dataclass(frozen=True)
class Preset:
    """A button that sets several controls, and perhaps chooses one of the figure's point sets."""

    label: str
    values: Mapping[str, Any] = field(default_factory=dict)
    data: str | None = None
