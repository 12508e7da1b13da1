"""Tell one version of a page from another, and find the versions that git holds."""

import hashlib
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path


def written_cells(contents: bytes) -> list[object] | None:
    """What a person wrote in a notebook, less all that running it adds. None if it is not one."""
    try:
        return [
            [
                cell["cell_type"],
                "".join(cell["source"]),
                cell["metadata"].get("tags", []),
                cell["metadata"].get("slideshow", {}).get("slide_type", ""),
            ]
            for cell in json.loads(contents)["cells"]
            if "".join(cell["source"]).strip()  # running the last cell adds an empty one
        ]
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def version(contents: bytes) -> str:
    """A checksum that changes when a page is edited, and not when it is run or saved."""
    cells = written_cells(contents)
    text = contents.replace(b"\r\n", b"\n") if cells is None else json.dumps(cells).encode()
    return hashlib.sha256(text).hexdigest()[:16]


def source_of(page: Path) -> bytes:
    """A page of `chapters/`, or its committed version if a merge has left it unreadable."""
    contents = page.read_bytes()
    if page.suffix == ".ipynb" and written_cells(contents) is None:
        return _stored(page.parent, "HEAD", page.name) or contents
    return contents


def uncommitted_work(chapters: Path) -> Iterator[tuple[str, bytes]]:
    """The name and contents of each file of `chapters/` that is edited or new, or is so in a stash.

    The newest come first.
    """
    new = _names(chapters, "ls-files", "-z", "--others", "--exclude-standard")
    for name in [*_changed(chapters, "HEAD"), *new]:
        if (chapters / name).is_file():
            yield from _if_edited(chapters, name, source_of(chapters / name), "HEAD")
    for stash in _git(chapters, "stash", "list", "--format=%H").decode().split():
        for name in _changed(chapters, f"{stash}^", stash):
            yield from _if_edited(chapters, name, _stored(chapters, stash, name), f"{stash}^")
        untracked = f"{stash}^3"  # there after `git stash --include-untracked`
        for name in _names(chapters, "ls-tree", "-r", "-z", "--name-only", untracked):
            yield name, _stored(chapters, untracked, name)


def _if_edited(folder: Path, name: str, contents: bytes, base: str) -> list[tuple[str, bytes]]:
    return [(name, contents)] if version(contents) != version(_stored(folder, base, name)) else []


def _changed(folder: Path, *commits: str) -> list[str]:
    options = ["--name-only", "-z", "--relative", "--no-renames", "--diff-filter=d"]
    return _names(folder, "diff", *options, *commits, "--")


def _stored(folder: Path, commit: str, name: str) -> bytes:
    return _git(folder, "cat-file", "blob", f"{commit}:./{name}")


def _names(folder: Path, *arguments: str) -> list[str]:
    return _git(folder, *arguments).decode(errors="surrogateescape").split("\0")[:-1]


def _git(folder: Path, *arguments: str) -> bytes:
    """What git prints, or nothing where the folder's parent is not a clone."""
    if not (shutil.which("git") and (folder.parent / ".git").exists()):
        return b""
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True).stdout
