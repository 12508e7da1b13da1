"""The book's look for ordinary matplotlib plots, and fonts for Chinese text."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from unicodedata import normalize

import matplotlib
from matplotlib import font_manager
from platformdirs import user_cache_path

from ensemble_lib.base.words import language, tr
from ensemble_lib.figures.kit.palette import COLORS

FETCHED_FONTS = user_cache_path("ensemble-book") / "fonts"  # by the Chinese edition
CJK_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti TC",
    "SimHei",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
    "Arial Unicode MS",
)

# Many Chinese fonts have one weight only. matplotlib then uses that one, and need not say so.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: "Failed to find font weight" not in str(record.msg)
)


def plot_style() -> dict[str, str]:
    """Give matplotlib the book's look from here on, and return the book's colours by name."""
    cycle = ["blue", "purple", "gold", "green", "orange", "pink", "teal", "grey"]
    matplotlib.rc("axes", prop_cycle=f"cycler(color={[COLORS[name] for name in cycle]})", grid=True)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("axes", axisbelow=True)
    matplotlib.rc("grid", alpha=0.25)
    matplotlib.rc("legend", frameon=False)
    matplotlib.rc("font", size=12, family=font_families())
    matplotlib.rc("figure", figsize=(6.2, 3.6), dpi=110, autolayout=True)
    if language() == "zh" and len(font_families()) == 1:
        _say_font_is_missing()
        warnings.filterwarnings("ignore", "Glyph .* missing from")
    return COLORS | {"ink": "#222832"}


@cache
def font_families() -> list[str]:
    """matplotlib's own font, followed by one for Chinese: installed, or else fetched."""
    installed, fetched = font_manager.get_font_names(), sorted(FETCHED_FONTS.glob("*.ttf"))
    names = [name for name in CJK_FONTS if name in installed]
    for file in [] if names else fetched:
        font_manager.fontManager.addfont(file)
        names.append(font_manager.FontProperties(fname=file).get_name())
    return ["DejaVu Sans", *names[:1]]


def drawable(text: str) -> str:
    """The text with a space for each control character, which has no glyph and breaks an SVG.

    The font has no script letters such as 𝒟 either, so they become plain ones.
    """
    text = re.sub("[\U0001d400-\U0001d537]", lambda found: normalize("NFKC", found[0]), text)
    return re.sub("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", " ", text)


@contextmanager
def text_as_typed(text: str) -> Iterator[None]:
    """Draw and save inside this, and `$` stays a dollar sign and Chinese stays Chinese."""
    with warnings.catch_warnings():
        if len(font_families()) == 1 and re.search("[\u2e80-\u9fff]", text):
            _say_font_is_missing()
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        with matplotlib.rc_context({"text.parse_math": False, "font.family": font_families()}):
            yield


@cache  # once is enough
def _say_font_is_missing() -> None:
    print(
        tr(
            "Note: saved pictures show Chinese text as boxes, because matplotlib finds no font for "
            'it. Install "Noto Sans CJK SC" (on Debian or Ubuntu: fonts-noto-cjk), delete the '
            "folder {} and restart Python.",
            matplotlib.get_cachedir(),
        )
    )
