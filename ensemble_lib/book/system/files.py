"""Write files safely: whole or not at all, and one command at a time."""

import io
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ensemble_lib.book import say

Files = dict[str, bytes]  #: contents, by name


def write_whole(file: Path, contents: bytes) -> None:
    """Write the file so that an interruption leaves either its old contents or its new ones."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        draft.write_bytes(contents)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. The system frees it if the process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".ensemble-book.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Another command is working in {}. This one waits for it.", folder)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def zipped(files: Files, compression: int = zipfile.ZIP_DEFLATED, dated: bool = False) -> bytes:
    """The files at the top of an archive. Undated, the same files give the same bytes."""
    with zipfile.ZipFile(contents := io.BytesIO(), "w") as archive:
        for name, file in sorted(files.items()):
            archive.writestr(name if dated else zipfile.ZipInfo(name), file, compression)
    return contents.getvalue()


def unzipped(contents: bytes) -> Files:
    """The files of an archive."""
    with zipfile.ZipFile(io.BytesIO(contents)) as archive:
        return {one.filename: archive.read(one) for one in archive.filelist if not one.is_dir()}
