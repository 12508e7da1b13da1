"""Serve the built book to this machine alone."""

import os
import threading
import webbrowser
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import MimeTypes
from pathlib import Path

TYPES = MimeTypes()  # Python's own table, without the system's: on Windows that is often wrong


class Handler(SimpleHTTPRequestHandler):
    """Files, quietly, and never stale ones after a rebuild."""

    def guess_type(self, path: str | os.PathLike[str]) -> str:
        return TYPES.guess_type(Path(path).name)[0] or "application/octet-stream"

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the reader has turned the page
            super().handle()

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    """A server that notices a taken port on Windows too."""

    allow_reuse_address = os.name != "nt"
    request_queue_size = 64  # a page asks for dozens of files at once


def make_server(site: Path, port: int) -> Server:
    """A server for the folder on the loopback address: on this port, or any if that is taken."""
    handler = partial(Handler, directory=str(site))
    try:
        return Server(("127.0.0.1", port), handler)
    except (OSError, OverflowError):
        print(f"Port {port} is taken or not allowed, so another is used.")
        return Server(("127.0.0.1", 0), handler)


def serve(site: Path, port: int, open_browser: bool, page: str = "") -> None:
    """Serve until interrupted. `page` is where to begin."""
    with make_server(site, port) as server, suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{server.server_port}/{page}"
        print(f"The book is at {address} (Ctrl+C stops it).", flush=True)
        if open_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
