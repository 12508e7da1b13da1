"""Serve the built book: to this machine alone, or to the room."""

import gzip
import hashlib
import io
import os
import re
import socket
import threading
import webbrowser
from contextlib import suppress
from functools import lru_cache, partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler
from mimetypes import MimeTypes
from pathlib import Path, PurePosixPath
from socketserver import ThreadingTCPServer
from typing import BinaryIO
from urllib.parse import quote, unquote

from ensemble_lib.book import say
from ensemble_lib.book.site import invitation
from ensemble_lib.book.site.publish import RECORD, written

HERE = "127.0.0.1"
#: Python's own table, without the system's: on Windows that is often wrong.
TYPES = MimeTypes().types_map[True] | {
    ".ipynb": "application/x-ipynb+json",
    ".js": "text/javascript",
    ".map": "application/json",
    ".md": "text/markdown",
    ".mjs": "text/javascript",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    ".ttf": "font/ttf",
    ".webp": "image/webp",
    ".woff": "font/woff",
    ".woff2": "font/woff2",
    "": "text/plain",  # a licence
}
COMPRESSED = ("text/", "json", "xml", "font/ttf", "wasm")
PLAIN_NAME = re.compile(r"[^.\\:][^\\:]*")  # not hidden, and on no system a way out of a folder
READING = threading.Lock()  # when a class asks for one file at once, it is compressed once


class Handler(SimpleHTTPRequestHandler):
    """A folder's files: compressed, never stale after a rebuild, and without lists of them."""

    def offers(self, name: str) -> bool:
        """Whether a file may be sent, by its name in the folder."""
        plain = all(PLAIN_NAME.fullmatch(part) for part in name.split("/"))
        return plain and os.path.isfile(Path(self.directory, name))

    def send_head(self) -> BinaryIO | None:
        path, mark, query = self.path.partition("?")
        name = unquote(path).removeprefix("/") + "index.html" * path.endswith("/")
        if self.offers(name):
            return self._file(HTTPStatus.OK, name)
        if self.offers(f"{name}/index.html"):
            folder = f"./{quote(PurePosixPath(name).name)}/{mark}{query}"
            return self.answer(HTTPStatus.FOUND, b"", {"Location": folder})
        if self.offers("404.html"):
            return self._file(HTTPStatus.NOT_FOUND, "404.html")
        return self.answer(HTTPStatus.NOT_FOUND, b"404", {"Content-Type": "text/plain"})

    def answer(self, status: HTTPStatus, body: bytes, headers: dict[str, str]) -> BinaryIO | None:
        """Send the headers, and give the body unless the browser has it already."""
        known = self.headers.get("If-None-Match", "")
        same = status == HTTPStatus.OK and "ETag" in headers and headers["ETag"] in known
        self.send_response(HTTPStatus.NOT_MODIFIED if same else status)
        usual = {"Content-Length": str(len(body)), "Cache-Control": "no-cache"}
        for header in (headers | usual).items():
            self.send_header(*header)
        self.end_headers()
        return None if same else io.BytesIO(body)

    def guess_type(self, path: str | os.PathLike[str]) -> str:
        kind = TYPES.get(Path(path).suffix.lower(), "application/octet-stream")
        return kind + "; charset=utf-8" * (kind in ("text/plain", "text/markdown"))

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has turned the page
            super().handle()

    def log_message(self, *_: object) -> None:
        pass

    def _file(self, status: HTTPStatus, name: str) -> BinaryIO | None:
        file = Path(self.directory, name)
        kind, accepted = self.guess_type(str(file)), self.headers.get("Accept-Encoding", "")
        packed = "gzip" in accepted and any(word in kind for word in COMPRESSED)
        with READING:
            body, tag = _contents(file, _state(file), packed)
        headers = {"Content-Type": kind, "ETag": tag, "Vary": "Accept-Encoding"}
        return self.answer(status, body, headers | ({"Content-Encoding": "gzip"} if packed else {}))


class BookHandler(Handler):
    """Only the files that a build wrote, and for this machine the invitation."""

    protocol_version = "HTTP/1.1"  # on slow Wi-Fi, each new connection costs a round trip
    disable_nagle_algorithm = True
    timeout = 120  # seconds; a phone that leaves the room does not hang up
    server: "Server"

    def offers(self, name: str) -> bool:
        folder = Path(self.directory)
        with READING, suppress(FileNotFoundError):  # a build is replacing it
            self.server.names = _names(folder / RECORD, _state(folder / RECORD))
        listed = name in self.server.names and super().offers(name)
        return listed and (folder / name).resolve().is_relative_to(folder.resolve())

    def send_head(self) -> BinaryIO | None:
        if self.path == f"/{invitation.PAGE}" and self.server.shared and self.client_is_here():
            page = invitation.page(self.server.server_port)
            return self.answer(HTTPStatus.OK, page.encode(), {"Content-Type": "text/html"})
        return super().send_head()

    def client_is_here(self) -> bool:
        """The invitation lists all of this machine's networks, which are not the room's affair."""
        return self.client_address[0] == HERE


class Server(ThreadingTCPServer):
    """Not an `HTTPServer`, which asks the network for this machine's name as it starts."""

    allow_reuse_address = os.name != "nt"  # there, it would let two servers share a port
    daemon_threads = True
    request_queue_size = 1024  # a class scans the code at once, and each browser connects six times
    names: frozenset[str] = frozenset()

    @property
    def server_port(self) -> int:
        """The port that it was given."""
        return self.server_address[1]

    @property
    def shared(self) -> bool:
        """Whether other machines can reach it."""
        return self.server_address[0] != HERE


def make_server(
    site: Path, port: int, share: bool = False, kind: type[Handler] = Handler
) -> Server:
    """A server for the folder: on this port, or on any if that is taken."""
    host, handler = "0.0.0.0" if share else HERE, partial(kind, directory=str(site))
    try:
        socket.create_server((HERE, port)).close()  # Windows would share a port that is taken here
        return Server((host, port), handler)
    except (OSError, OverflowError):
        say("Port {} is taken or not allowed, so another is used.", port)
        return Server((host, 0), handler)


def serve(site: Path, port: int, share: bool, open_browser: bool, page: str) -> None:
    """Serve until interrupted. `page` is where to begin, unless the book is shared."""
    with make_server(site, port, share, BookHandler) as server, suppress(KeyboardInterrupt):
        root = f"http://{HERE}:{server.server_port}/"
        say("The book is at {} (Ctrl+C stops it).", root + page)
        if share:
            page = invitation.PAGE
            say("For the projector, the QR code is at {} on this computer.", root + page)
            invitation.announce(server.server_port)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[root + page], daemon=True).start()
        server.serve_forever()


def _state(file: Path) -> tuple[int, ...]:
    about = file.stat()
    return about.st_ino, about.st_mtime_ns, about.st_size


@lru_cache(maxsize=1024)
def _contents(file: Path, _state: object, packed: bool) -> tuple[bytes, str]:
    """What to send, and its tag. No file stays open, since Windows could not then replace it."""
    body = gzip.compress(file.read_bytes(), 6, mtime=0) if packed else file.read_bytes()
    return body, f'"{hashlib.sha256(body).hexdigest()[:16]}"'


@lru_cache(maxsize=1)
def _names(record: Path, _state: object) -> frozenset[str]:
    return frozenset(name for _, name in written(record))
