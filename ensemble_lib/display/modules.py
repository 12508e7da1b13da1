"""JavaScript modules: which ones a script needs, and how to run them with no bundler."""

import hashlib
import json
import posixpath
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from pathlib import Path

from ensemble_lib.base.shipped import PACKAGE
from ensemble_lib.base.words import tr

#: Their sources, by their paths in this package. Each follows its imports, so the entry is last.
Modules = dict[str, str]

WEB = Path(__file__).parent / "web"
MESSAGES = "display/web/messages.js"
#: An import or a re-export: the statement up to its path, and the path.
IMPORT = re.compile(
    r"""(^[ \t]*(?:import|export)\b(?:(?:[\w$*,\s]|\{[^{}]*\})*?\bfrom)?\s*["'])([^"'\n]+)""",
    re.MULTILINE,
)


def modules(entry: Path, packages: Mapping[str, bytes] | None = None) -> Modules:
    """The entry and all that it imports, in the reader's language.

    `packages` holds other packages' files, by the names under which they are imported.
    """
    sources, imports, wanted = {}, {}, [entry.resolve().relative_to(PACKAGE).as_posix()]
    while wanted:
        if (name := wanted.pop()) not in sources:
            file = (packages or {}).get(name)
            sources[name] = (PACKAGE / name).read_text("utf-8") if file is None else file.decode()
            imports[name] = [_named(path, name) for _, path in IMPORT.findall(sources[name])]
            wanted += imports[name]
    found = {name: sources[name] for name in TopologicalSorter(imports).static_order()}
    return with_messages(found, messages_of(found))


def messages_in(code: str) -> list[str]:
    """The text of each `tr("…")`."""
    return [json.loads(text) for text in re.findall(r'\btr\(\s*("(?:[^"\\]|\\.)*")', code)]


def messages_of(found: Modules) -> str:
    """The translations that these modules need, as JSON."""
    known = {one: tr(one) for one in messages_in("".join(found.values())) if tr(one) != one}
    return json.dumps(known, ensure_ascii=False, sort_keys=True)


def with_messages(found: Modules, table: str) -> Modules:
    """The modules, whose `tr` looks messages up in the value of this JavaScript."""
    own = f"export const MESSAGES = {table};\n"
    return {name: own if name == MESSAGES else source for name, source in found.items()}


def linked(found: Modules) -> str:
    """A JavaScript expression that has the browser link the modules. Await it for their exports.

    It is for a notebook, a saved page or file://, none of which can import from a folder.
    """
    places = {name: place for place, name in enumerate(found)}
    cut = []
    for name, source in found.items():
        parts = IMPORT.split(source)  # text, then for each import its opening, its path and text
        cut.append([places[_named(p, name)] if i % 3 == 2 else p for i, p in enumerate(parts)])
    data = re.sub("<(?=[/!])", r"\\u003c", json.dumps(cut, ensure_ascii=False))  # for a <script>
    checksum = hashlib.sha256(data.encode()).hexdigest()[:16]
    return f'({(WEB / "linker.js").read_text("utf-8")})("{checksum}", {data})'


def _named(path: str, importer: str) -> str:
    folder = posixpath.dirname(importer) if path.startswith(".") else ""
    return posixpath.normpath(posixpath.join(folder, path))
