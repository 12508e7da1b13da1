"""The files that students sent, in folders and in zips within zips. Nothing is unpacked to disk."""

import io
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from ensemble_lib.base.words import tr
from ensemble_lib.book import BookError
from ensemble_lib.datasets.files import OTHER_FORMATS

MOST_FILES, MOST_MB, MOST_ZIP_MB, MOST_MB_IN_ALL, DEEPEST = 5000, 20, 200, 2000, 4
ZIP = (b"PK\3\4", b"PK\5\6")  # how one begins, with files or with none
UTF_8, LOCKED = 0x800, 0x1  # flags of a file in a zip
#: What systems put beside the files.
CLUTTER = re.compile(r"(?i)\..*[^.].*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini")
PICTURE = re.compile(b"|".join(OTHER_FORMATS[name] for name in ("PDF", "PNG", "JPEG")))
DOCUMENT = {"[Content_Types].xml", "mimetype"}  # an office file is a zip with one of these
DAMAGE = (BadZipFile, EOFError, NotImplementedError, ValueError, zlib.error)


class Sent(NamedTuple):
    """One file."""

    source: str  #: its path, through any zips
    contents: bytes = b""  #: empty for a picture
    fault: str = ""  #: why it could not be read


def holds_files(path: Path) -> bool:
    """Whether this is a folder, an archive or a notebook, and so no table."""
    if path.is_dir():
        return True
    with suppress(OSError, *DAMAGE), ZipFile(path) as archive:
        return DOCUMENT.isdisjoint(archive.namelist())
    return path.is_file() and bool(re.search(r"(?i)\.(ipynb|json|zip|rar|7z|tar|tgz)\b", path.name))


class Unpacker:
    """Reads within the limits. A fault in one student's file does not stop the rest."""

    def __init__(self) -> None:
        self._seen: set[Path] = set()
        self._files = self._bytes = 0

    def files_in(self, path: Path) -> Iterator[Sent]:
        """A file, or all that are in a folder. One that was named before is left out."""
        for file in _below(path) if path.is_dir() else [path]:
            if (real := file.resolve()) not in self._seen:
                self._seen.add(real)
                source = str(Path(*(_decoded(os.fsencode(part)) for part in file.parts)))
                yield from self._read(source, partial(io.FileIO, file), file.stat().st_size, 0)

    def _read(
        self, source: str, opened: Callable[[], IO[bytes]], size: int, depth: int
    ) -> Iterator[Sent]:
        self._count(source, files=1)
        try:
            with opened() as file:
                start = file.read(64)
                most = MOST_ZIP_MB if (zipped := start.startswith(ZIP)) else MOST_MB
                if zipped and not depth:
                    yield from self._unzip(source, file, depth)
                elif size > most * 1e6:
                    yield _too_large(source, most)
                elif zipped:
                    self._count(source, size=size)
                    yield from self._unzip(source, io.BytesIO(start + file.read(size)), depth)
                elif not PICTURE.match(start):
                    self._count(source, size=size)
                    yield Sent(source, start + file.read(size))
                else:
                    yield Sent(source)
        except OSError as error:
            yield Sent(source, fault=tr("This file cannot be read: {}.", error.strerror or error))
        except DAMAGE:
            yield Sent(source, fault=tr("This zip file is damaged or incomplete."))

    def _unzip(self, source: str, file: IO[bytes], depth: int) -> Iterator[Sent]:
        with ZipFile(file) as archive:
            if not DOCUMENT.isdisjoint(archive.namelist()):
                size = file.seek(0, os.SEEK_END)
                self._count(source, size=size * (not depth))
                file.seek(0)
                yield _too_large(source) if size > MOST_MB * 1e6 else Sent(source, file.read())
                return
            for member in sorted(archive.infolist(), key=_name_of):
                parts = _name_of(member).split("/")
                if not parts[-1] or any(map(CLUTTER.fullmatch, parts)):
                    continue
                inner = os.sep.join([source, *parts])
                plain = member.compress_type in (ZIP_STORED, ZIP_DEFLATED)
                if member.flag_bits & LOCKED or not plain or depth == DEEPEST:
                    self._count(source, files=1)
                    fault = tr(
                        "This file is locked, packed in an unusual way, or inside too many zips. "
                        "Unpack it first."
                    )
                    yield Sent(inner, fault=fault)
                else:
                    opened = partial(archive.open, member)
                    yield from self._read(inner, opened, member.file_size, depth + 1)

    def _count(self, source: str, files: int = 0, size: int = 0) -> None:
        self._files, self._bytes = self._files + files, self._bytes + size
        if self._files > MOST_FILES or self._bytes > MOST_MB_IN_ALL * 1e6:
            raise BookError(
                tr(
                    "The limit is {:,} files and {:,} MB, and it was reached at {}. "
                    "Name a folder of answers alone.",
                    MOST_FILES,
                    MOST_MB_IN_ALL,
                    source,
                )
            )


def _too_large(source: str, most: int = MOST_MB) -> Sent:
    return Sent(source, fault=tr("This file was not read, because the limit is {} MB.", most))


def _below(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not CLUTTER.fullmatch(name))
        files = (Path(parent, name) for name in sorted(names) if not CLUTTER.fullmatch(name))
        yield from filter(Path.is_file, files)


def _name_of(member: ZipInfo) -> str:
    """Windows writes names in its own code page, and PowerShell puts \\ between folders."""
    name = member.orig_filename
    return (name if member.flag_bits & UTF_8 else _decoded(name.encode("cp437"))).replace("\\", "/")


def _decoded(name: bytes) -> str:
    for encoding in ("utf-8", "gb18030"):
        with suppress(UnicodeError):
            return name.decode(encoding)
    return name.decode("cp437")
