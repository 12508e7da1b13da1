"""How questions and solutions are shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ensemble_lib.base.html import Table, plain


@dataclass(frozen=True, repr=False)
class Sheet:
    """A title over paragraphs, tables and smaller sheets. It shows as HTML or as plain text."""

    title: str
    parts: Sequence["str | Table | Sheet"]

    def __repr__(self) -> str:
        return "\n\n".join([self.title, *map(str, self.parts)])

    def _repr_html_(self) -> str:
        parts = (plain(p) if isinstance(p, str) else p._repr_html_() for p in self.parts)
        body = "".join(f'<div style="margin:.8em 0">{part}</div>' for part in parts)
        heading = "font-weight:700;border-bottom:1px solid #8888"
        return f'<div><div style="{heading}">{plain(self.title)}</div>{body}</div>'


def signed(labels: Iterable[int]) -> list[str]:
    """Labels as they are printed."""
    return ["+1" if label > 0 else "−1" for label in labels]
