"""The words of a file into which texts may have been pasted: plain text, HTML, Word or Excel."""

import html
import io
import re
import warnings
from zipfile import ZipFile

from openpyxl import load_workbook

from ensemble_lib.datasets.files import MOST_UNPACKED_MB, decoded

WORD = "word/document.xml"


def words_in(contents: bytes, is_csv: bool) -> dict[str, str]:
    """By worksheet, with a line for each row or paragraph. Any other kind of file has none."""
    try:
        if not contents.startswith(b"PK\3\4"):
            text = decoded(contents, None, [])
            if is_csv:  # a quoted cell may have several lines
                text = re.sub(r'"[^"]*"', lambda cell: cell[0].replace("\n", " "), text)
            return {"": _without_tags(text) if re.search("(?i)</(html|div|p|td)>", text) else text}
        with ZipFile(io.BytesIO(contents)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_MB * 1e6:
                return {}
            if WORD not in archive.namelist():
                return _worksheets(contents)
            paragraphs = archive.read(WORD).decode().replace("\n", "").replace("</w:p>", "\n")
            # A link's address and a deleted word are in the file, but are not shown.
            return {"": _without_tags(re.sub("<w:(instr|del)Text[^<]*", "", paragraphs))}
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        return {}


def _without_tags(markup: str) -> str:
    return html.unescape(re.sub(r"</?[A-Za-z][\w:]*(\s[^<>\n]*)?/?>", "", markup))


def _worksheets(contents: bytes) -> dict[str, str]:
    """Unlike a table, these need no header and may have a single column."""
    with warnings.catch_warnings(action="ignore"):  # of styles that it does not keep
        sheets = load_workbook(io.BytesIO(contents), read_only=True, data_only=True).worksheets
    words = {}
    for sheet in (sheet for sheet in sheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()
        rows = (" ".join(str(cell) for cell in row if cell is not None) for row in sheet.values)
        # A workbook writes a carriage return as _x000D_.
        lines = (re.sub(r"\n|_x00[01][\dA-F]_", " ", row) for row in rows)
        words[sheet.title if len(sheets) > 1 else ""] = "\n".join(lines)
    return words
