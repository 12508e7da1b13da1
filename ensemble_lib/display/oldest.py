"""The oldest browsers that can run the book, and what an older one is told."""

from ensemble_lib.base.words import tr
from ensemble_lib.display.modules import WEB


def is_new_enough() -> str:
    """A JavaScript expression that any browser can evaluate."""
    return (WEB / "oldest.js").read_text("utf-8").partition("isNewEnough = ")[2].rstrip(";\n")


def too_old() -> str:
    """The sentence."""
    return tr(
        "You can read the text, but this browser is too old for the figures and other interactive "
        "parts, which need at least Chrome or Edge 109, Firefox 121, or Safari or iOS 16.4."
    )
