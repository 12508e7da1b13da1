"""A page as passages of Markdown: a notebook's by cell id, and any other's by heading."""

import json
import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from ensemble_lib.book.markup.cells import CODE

HEADING = re.compile(r"^```(?s:.*?)^```|^(?P<level>#{1,4}) (?P<title>.+)", re.MULTILINE)


def passages(name: str, page: str) -> dict[str, str]:
    """The text of each passage of the page that has this file name."""
    found: dict[str, str] = {}
    rewritten(name, page, found.setdefault)
    return found


def rewritten(
    name: str, page: str, change: Callable[[str, str], str], kind: str = "markdown"
) -> str:
    """The page with `change(id, text)` in the place of each passage, or each cell of that kind."""
    if name.endswith(".ipynb"):
        notebook = json.loads(page)
        for place, cell in enumerate(notebook["cells"]):
            if cell["cell_type"] == kind:
                text = "".join(cell["source"]).strip()
                cell["source"] = change(cell.get("id", f"place-{place}"), text)
        return json.dumps(notebook, ensure_ascii=False, indent=1)
    if not name.endswith(".md") or kind != "markdown":
        return page
    starts = sorted(
        {0, len(page), *(one.start() for one in HEADING.finditer(page) if one["level"])}
    )
    seen, parts = Counter[str](), []
    for text in (page[start:end].strip() for start, end in pairwise(starts)):
        seen[key := re.sub(r"\W+", "-", text.partition("\n")[0].lower()).strip("-")] += 1
        parts.append(change(key if seen[key] == 1 else f"{key}-{seen[key]}", text))
    return "\n\n".join(parts) + "\n"


def code_of(name: str, page: str) -> dict[str, list[str]]:
    """The code of each code cell, and the Python blocks of each passage."""
    found: dict[str, list[str]] = {}

    def note(key: str, code: str) -> str:
        found.setdefault(key, []).append(code)
        return code

    recoded(name, page, note)
    return found


def recoded(name: str, page: str, change: Callable[[str, str], str]) -> str:
    """The page with `change(id, code)` in the place of each code cell and each Python block."""

    def in_blocks(key: str, text: str) -> str:
        return CODE.sub(lambda block: f"```python\n{change(key, block[1])}\n```", text)

    return rewritten(name, rewritten(name, page, change, "code"), in_blocks)


def headings(name: str, page: str) -> list[str]:
    """The page's headings, in order."""
    found = (one for text in passages(name, page).values() for one in HEADING.finditer(text))
    return [one["title"] for one in found if one["level"]]
