"""Mark a site's pages and scripts, so that a browser can tell when it holds a mix of releases.

`run_in_browser/page/release.js` reads the marks.
"""

import hashlib
import json
import re

from ensemble_lib.book.run_in_browser.python import MANIFEST, PAGE
from ensemble_lib.book.system.files import Files

ROOT_TAG = b'<meta name="ensemble-root"'
WATCH = b"/* watch.js */"  # where `cells.py` leaves room for it
#: A page that a browser still holds may ask for these scripts. It gets only the mark.
RETIRED = [f"_static/{name}.js" for name in ("language", "messages", "place", "visit")]


def marked(site: Files, own: Files) -> Files:
    """The site with its own scripts and style sheets.

    Their checksum is in each script and page, and each page names its Python.
    """
    watch = (PAGE / "watch.js").read_bytes()
    release = hashlib.sha256(b"".join([watch, *map(own.__getitem__, sorted(own))])).hexdigest()[:12]
    mark = f'(window.ensembleReleases ??= []).push("{release}");\n'.encode()
    parts = json.loads(site.get(MANIFEST, b"{}")).values()
    python, size = " ".join(part["file"] for part in parts), sum(part["size"] for part in parts)
    tags = f'<meta name="ensemble-release" content="{release}">'
    tags += f'<meta name="ensemble-python" content="{python}" data-size="{size}">'
    address = re.compile(rf'((?:src|href)="[./]*(?:{"|".join(map(re.escape, own))}))"'.encode())

    def page(html: bytes) -> bytes:
        html = address.sub(rf'\1?v={release}"'.encode(), html)
        return html.replace(ROOT_TAG, tags.encode() + ROOT_TAG).replace(WATCH, watch)

    pages = {name: page(file) for name, file in site.items() if name.endswith(".html")}
    scripts = {name: mark + own.get(name, b"") for name in [*own, *RETIRED] if name.endswith(".js")}
    return site | pages | own | scripts
