"""Every link to a figure's state names one that its page can show with no Python."""

import re
from urllib.parse import parse_qsl

import pytest

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.figures.kit.live import library_figures

# The Playground's challenges set free controls, and load Python. Its own tests follow them.
LINK = re.compile(r"(?<!playground\.html)#(figure=[^)\"\\ ]*)")
TEXTS = {path.stem: path.read_text("utf-8") for path in (shipped_root() / "chapters").glob("*.*")}


def as_in_a_link(value):
    return f"{value:g}" if isinstance(value, float) else str(value).lower().replace(" ", "+")


@pytest.mark.parametrize("page", sorted(page for page in TEXTS if LINK.search(TEXTS[page])))
def test_its_links_name_stored_states(page):
    for link in LINK.findall(TEXTS[page]):
        fields = {name: as_in_a_link(value) for name, value in parse_qsl(link)}
        figure = library_figures()[fields.pop("figure")]
        assert link.endswith("&v=1") and fields.pop("v")
        stored = (
            {k: as_in_a_link(v) for k, v in (values | {"data": points and points.name}).items()}
            for values, points in figure.states(figure.values())
        )
        assert any(fields.items() <= state.items() for state in stored), link
