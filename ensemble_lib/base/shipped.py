"""Where the data, the chapters and the book's settings are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def shipped_root() -> Path:
    """The folder that holds `data/` and `chapters/`: the wheel's copy, else the checkout."""
    packaged = PACKAGE / "_shipped"
    return packaged if packaged.is_dir() else PACKAGE.parent
