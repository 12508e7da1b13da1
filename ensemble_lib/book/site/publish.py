"""Put a site in a folder, replacing and removing only what an earlier build wrote there."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from ensemble_lib.base.writing import write_together
from ensemble_lib.book import BookError
from ensemble_lib.book.system.files import write_whole

RECORD = ".ensemble-book"  # a line "checksum name" for each file that a build wrote
Written = set[tuple[str, str]]


def publish(site: Mapping[str, bytes], folder: Path, record: str = RECORD) -> None:
    """Make the folder hold these files, by their names within it, beside any of its owner's."""
    new = {(_checksum(contents), name) for name, contents in site.items()}
    old = written(folder / record) or _written_without_record(folder, site)
    names = {name for _, name in old | new if os.path.lexists(folder / name)}
    present = {(_checksum_of(folder / name), name) for name in names}
    for _, name in sorted(present - old - new):
        if name in site:
            raise BookError(
                "{} is not as a build wrote it, and the book needs that name. Move or "
                "delete the file, and run the command again.",
                folder / name,
            )

    dropped = {name for _, name in present & old} - site.keys()
    # The record is first, and lists both sites: the next build can finish one that was killed.
    changes: dict[Path, bytes | None] = {folder / record: _listed(old | new)}
    changes |= {folder / name: site[name] for _, name in new - present}
    write_together(changes | {folder / name: None for name in dropped})
    for name in dropped:
        for parent in PurePosixPath(name).parents[:-1]:
            with suppress(OSError):  # it still holds files
                (folder / parent).rmdir()
    write_whole(folder / record, _listed(new))


def _checksum(contents: bytes) -> str:
    # On Windows, git changes the line ends of a site that is kept in a branch.
    return hashlib.sha256(contents.replace(b"\r\n", b"\n")).hexdigest()


def _checksum_of(file: Path) -> str:
    return _checksum(file.read_bytes()) if file.is_file() and not file.is_symlink() else ""


def _listed(written: Written) -> bytes:
    lines = [f"{checksum} {name}\n" for checksum, name in sorted(written, key=lambda w: w[::-1])]
    return "".join(lines).encode()


def written(record: Path) -> Written:
    """The checksum and name of each file that the record lists."""
    folder = record.parent
    lines = record.read_text("utf-8").splitlines() if record.exists() else []
    pairs = {(line[:64], line[65:]) for line in lines if line[64:65] == " "}
    return {pair for pair in pairs if (folder / pair[1]).resolve().is_relative_to(folder.resolve())}


def _written_without_record(folder: Path, site: Mapping[str, bytes]) -> Written:
    """Release 0.1.0 kept no list, so its files are known by their names and its pages' tag."""
    if not (folder / ".buildinfo").exists():
        return set()
    pages = [f for f in folder.glob("chapters/*.html") if b'"ensemble-live"' in f.read_bytes()]
    files = [*pages, *(folder / name for name in [*site, ".buildinfo"])]
    patterns = [f"_sources/chapters/{page.stem}.{end}" for page in pages for end in ("ipynb", "md")]
    patterns += [
        f"_live/{name}"
        for name in ("pyodide*", "python_stdlib*", "numpy-*", "library-*", "worker.js")
    ]
    patterns.append(f"_images/{'[0-9a-f]' * 64}.png")
    files += [file for pattern in patterns for file in folder.glob(pattern)]
    return {(_checksum_of(f), f.relative_to(folder).as_posix()) for f in files if f.is_file()}
