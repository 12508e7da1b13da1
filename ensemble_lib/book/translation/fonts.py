"""A Chinese font, for machines that have none: in pages, slides, PDFs and matplotlib's plots."""

import base64
import hashlib
import io
import json
from pathlib import Path

from fontTools import subset, ttLib

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.base.words import translations
from ensemble_lib.book.system.downloads import PINNED
from ensemble_lib.book.system.files import write_whole
from ensemble_lib.display.plots import FETCHED_FONTS

NOTO, WEIGHTS = PINNED["@fontsource/noto-sans-sc"], (400, 700)
IN_THE_THEME = "亮暗"  # the names of its colour modes
FACE = (
    '@font-face {{ font-family: "Book Chinese"; font-weight: {weight}; src: url({address}); '
    "unicode-range: U+2E80-9FFF, U+FF00-FFEF; }}\n"
)


def whole_font(weight: int) -> Path:
    """The font with all its characters, where matplotlib will find it."""
    file = FETCHED_FONTS / f"noto-sans-sc-{weight}.ttf"
    if not file.exists():
        package = NOTO.files()
        write_whole(FETCHED_FONTS / "LICENSE", package["LICENSE"])
        for one in WEIGHTS:
            woff = package[f"files/noto-sans-sc-chinese-simplified-{one}-normal.woff"]
            write_whole(
                file.with_stem(f"noto-sans-sc-{one}"), _saved(ttLib.TTFont(io.BytesIO(woff)))
            )
    return file


def book_font(weight: int) -> bytes:
    """The font with only the characters that the book uses, as WOFF."""
    texts = [*translations("zh").rglob("*.*"), shipped_root() / "data" / "watermelon_zh.csv"]
    used = "".join(sorted(set(IN_THE_THEME).union(*(file.read_text("utf-8") for file in texts))))
    whole, mark = whole_font(weight), hashlib.sha256(used.encode()).hexdigest()[:12]
    if not (file := whole.with_suffix(f".{mark}.woff")).exists():
        font, cutter = ttLib.TTFont(whole), subset.Subsetter(subset.Options(layout_features=[]))
        cutter.populate(text=used)
        cutter.subset(font)
        write_whole(file, _saved(font, "woff"))
    return file.read_bytes()


def inline_faces() -> str:
    """CSS that holds the font itself."""
    data = {weight: base64.b64encode(book_font(weight)).decode() for weight in WEIGHTS}
    return "".join(FACE.format(weight=w, address=f"data:font/woff;base64,{data[w]}") for w in data)


def font_files() -> dict[str, bytes]:
    """The site's. A page opened as a file needs the script, to put the font in a picture."""
    files = {f"{weight}.woff": book_font(weight) for weight in WEIGHTS}
    faces = json.dumps(inline_faces())
    style = f'Object.assign(document.createElement("style"), {{ textContent: {faces} }})'
    files |= {
        "font.css": "".join(FACE.format(weight=w, address=f"{w}.woff") for w in WEIGHTS).encode(),
        "font.js": f"document.head.append({style});".encode(),
        "LICENSE": (FETCHED_FONTS / "LICENSE").read_bytes(),
    }
    return {f"_static/chinese/{name}": file for name, file in files.items()}


def _saved(font: ttLib.TTFont, flavor: str | None = None) -> bytes:
    font.flavor, font.recalcTimestamp, font.recalcBBoxes = flavor, False, False
    font.save(file := io.BytesIO())
    return file.getvalue()
