"""Run a script of `tests/` in Node.js, beside files from pinned packages."""

import json
from pathlib import Path

from ensemble_lib.book.system.downloads import node
from ensemble_lib.book.system.files import write_whole


def found_by(script, folder, files, asked):
    """The script reads `asked.json` and writes `found.json`."""
    own = {script: Path(__file__).with_name(script).read_bytes()}
    for name, contents in (files | own | {"asked.json": json.dumps(asked).encode()}).items():
        write_whole(folder / name, contents)
    node(folder / script)
    return json.loads((folder / "found.json").read_bytes())
