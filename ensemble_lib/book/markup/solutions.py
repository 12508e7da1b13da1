"""A page with its solutions taken out, for a site that gives no answers."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ensemble_lib.book import BookError

SOLUTION = re.compile(
    r"(?i)(?<![a-z])(solution|answer)s?(?![a-z])|解答|答案|[题題详詳]解|解析(?!解)|解法"
    r"|^[\W\d]*[解答][\W\d]*$"
)
#: "Hint for the solution" is a hint, but "Hint and solution" is not.
HINT = re.compile(r"(?i)\W*(hints?\b|提示)(?!\s*(and\b|[&+/,，、与與和及]))")
#: A fold of this class is part of the book's text, even if its label is "Answer".
TEXT = 'class="eb-section"'
#: Code is matched too, so that a tag which it quotes is passed over.
TAG = re.compile(
    r"(?ims)^[ \t]*(?P<fence>`{3,}|~{3,})[^`{\n]*$.*?^[ \t]*(?P=fence)[ \t]*$"
    r"|(?<!`)`[^`\n]+`|<!--.*?-->|(?P<opens><details\b[^>]*>)|(?P<closes></details\s*>)"
)
SUMMARY = re.compile(r"(?is)<summary\b[^>]*>(.*?)</summary\s*>")
#: MyST's form of a fold, such as ```{dropdown} Solution, with the options under its first line.
DIRECTIVE = re.compile(
    r"(?ms)^[ \t]*(?P<fence>([`:~])\2{2,}) *\{(?P<label>[^\n]*)\n"
    r"(?P<options>(?:[ \t]*:\w[^\n]*\n)*).*?(?:^[ \t]*(?P=fence)\2*[ \t]*$|\Z)"
)


def without_solutions(file: Path, contents: bytes) -> bytes:
    """Less each folded solution, each cell tagged `solution`, and the answers to questions."""
    if file.suffix == ".md":
        return _bare(contents.decode(), file).encode()
    if file.suffix != ".ipynb":
        return contents
    notebook = json.loads(contents)
    cells = [cell for cell in notebook["cells"] if not _is_tagged(cell)]
    for cell in cells:
        if cell["cell_type"] != "code":
            text = cell["source"] = _bare("".join(cell["source"]), file)
            for name in [name for name in cell.get("attachments", {}) if name not in text]:
                del cell["attachments"][name]  # a picture that was pasted into a solution
    return json.dumps(notebook | {"cells": cells}, ensure_ascii=False, indent=1).encode()


def _is_tagged(cell: dict[str, Any]) -> bool:
    return any(SOLUTION.fullmatch(tag) for tag in cell["metadata"].get("tags", []))


def _names_a_solution(label: str) -> bool:
    words = re.sub(r"<[^>]*>|&nbsp;", " ", label).strip()
    return bool(SOLUTION.search(words)) and not HINT.match(words)


def _bare(text: str, file: Path) -> str:
    for start, end in reversed(list(_folds(text, file))):
        opening, _, inside = text[start:end].partition(">")
        label = found[1] if (found := SUMMARY.search(inside)) else ""
        if re.search(r"\bchoice\b", opening):
            kept = f'<p class="choice">{label}</p>'
        elif TEXT not in opening and any(map(_names_a_solution, [label, opening])):
            kept = ""
        else:
            kept = f"{opening}>{_bare(inside, file)}"
        text = text[:start] + kept + text[end:]
    return DIRECTIVE.sub(_bare_directive, text)


def _folds(text: str, file: Path) -> Iterator[tuple[int, int]]:
    """Where each fold that lies in no other starts and ends."""
    starts = []
    for tag in TAG.finditer(text):
        if tag["opens"]:
            starts.append(tag.start())
        elif tag["closes"] and starts:
            start = starts.pop()
            if not starts:
                yield start, tag.end()
    if starts:
        raise BookError(
            "In {}, a <details> has no </details> in its cell, so what it hides is "
            "unclear. Close the fold that starts: {}",
            file,
            " ".join(text[starts[0] :].split())[:60],
        )


def _bare_directive(found: re.Match[str]) -> str:
    kind, _, title = found["label"].partition("}")
    marks = re.findall(r":(?:tags|class):(.*)", found["options"])
    if any(map(_names_a_solution, [kind, title, *marks])):
        return ""
    opening, _, inside = found[0].partition("\n")
    return f"{opening}\n{DIRECTIVE.sub(_bare_directive, inside)}"
