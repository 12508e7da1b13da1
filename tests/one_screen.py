"""The phone and the laptop on which a figure must fit one screen, as one_screen.js judges it."""

from pathlib import Path

import pytest

SIZES = {"phone": {"width": 400, "height": 750}, "laptop": {"width": 1366, "height": 700}}


class Screen:
    """A page that starts as a phone. Give it the page before that opens anything."""

    def __init__(self, page):
        self.page, self.devtools = page, page.context.new_cdp_session(page)
        page.add_init_script(path=Path(__file__).with_suffix(".js"))
        page.emulate_media(reduced_motion="reduce")
        self.become("phone")

    def become(self, device):
        self.touch = device == "phone"
        self.devtools.send("Emulation.setTouchEmulationEnabled", {"enabled": self.touch})
        self.page.set_viewport_size(SIZES[device])

    def faults(self, worked=False, edited=False):
        """Of every figure in the page, in its place and brought to the text."""
        assert self.page.evaluate("matchMedia('(pointer: coarse)').matches") == self.touch
        if not self.page.locator("[data-figure]").count():
            return []
        options = {"worked": worked, "edited": edited}
        return self.page.evaluate("options => oneScreen.faultsOfPage(options)", options)


#: A test has a short form for `make test`, and its whole form for `make thorough`.
short_and_whole = pytest.mark.parametrize(
    "whole", [False, pytest.param(True, marks=pytest.mark.thorough)], ids=["short", "whole"]
)
