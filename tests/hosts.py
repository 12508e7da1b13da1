"""A host whose files can be replaced and whose network can fail, and releases to put on it."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote, unquote, urlparse

from ensemble_lib.book.site.offline import LIST, WORKER, with_offline
from ensemble_lib.book.site.serve import TYPES, Server

ADDED = re.compile(rb'<meta name="ensemble-site"[^>]*>|<div class="eb-keep">.*?</div>')


def files_of(folder):
    found = [file for file in folder.rglob("*") if file.is_file()]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def release(files, tag):
    """The site as another release. Its pages and its scripts of data end in the tag."""
    [library] = [name[6:] for name in files if name.startswith("_live/library")]
    renamed, site = f"library.zip-{tag}.bin", {}
    for name, file in files.items():
        if name.endswith(".html"):
            file = ADDED.sub(b"", file).replace(b"<body", f'<body data-tag="{tag}"'.encode())
        elif re.search(r"_static/practice/|passages", name):
            file += f"\n;(window.tags ??= new Set()).add('{tag}')".encode()
        if name.endswith((".html", "manifest.json")):
            file = file.replace(library.encode(), renamed.encode())
        site[name.replace(library, renamed)] = file
    return with_offline({name: file for name, file in site.items() if name not in (LIST, WORKER)})


class Host(BaseHTTPRequestHandler):
    """Its server has `files` by path, the paths `sent` in full, and a `fault` for each path."""

    def do_GET(self):
        path, server = unquote(urlparse(self.path).path), self.server
        fault = server.fault(path)
        name = next(
            (n for n in (path, f"{path}.html", f"{path}index.html") if n in server.files), ""
        )
        if fault == "stalled":
            server.closing.wait()
        elif fault == "portal":
            self.answer(200, b"<!doctype html><html><p>Log in</p></html>", "text/html")
        elif fault == "pretty" and name == path and path.endswith(".html"):
            self.answer(308, Location=quote(path).removesuffix(".html").removesuffix("index"))
        elif fault != "cut":
            self.send_file(name) if name else self.answer(404)

    def send_file(self, name):
        tag = f'"{hash(self.server.files[name])}"'
        if self.headers["If-None-Match"] == tag:
            return self.answer(304)
        self.server.sent.append(name)
        kind = TYPES.get(name[name.rfind(".") :], "application/octet-stream")
        self.answer(200, self.server.files[name], kind, ETag=tag)

    def answer(self, status, body=b"", kind="text/plain", **more):
        with suppress(ConnectionError):
            self.send_response(status)
            usual = {"Content-Type": kind, "Content-Length": len(body), "Cache-Control": "no-cache"}
            for name, value in (usual | more).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


class Hosting(Server):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Host)
        self.files, self.sent, self.closing = {}, [], threading.Event()
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.fail(None)

    def put(self, folder, site):
        """Replace all that is in the folder, and give its address."""
        others = {path: file for path, file in self.files.items() if not path.startswith(folder)}
        self.files = others | {folder + name: file for name, file in site.items()}
        return self.address + folder

    def fail(self, fault, paths=""):
        self.fault = lambda path: fault if re.search(paths, path) else None


@contextmanager
def hosting():
    with Hosting() as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
