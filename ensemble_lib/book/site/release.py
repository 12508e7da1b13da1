"""Mark a site's pages and scripts, so that a browser can tell when it holds a mix of releases.

`run_in_browser/page/release.js` reads the marks.
"""

import hashlib
import json
import re
from pathlib import Path

from ensemble_lib.base.words import tr
from ensemble_lib.book.run_in_browser.python import MANIFEST, PAGE
from ensemble_lib.book.system.files import Files

STATIC = Path(__file__).with_name("static")
OWN = "|".join(["page", "messages", *(file.stem for file in STATIC.glob("*.js"))])
SCRIPT = rf"_static/(?:{OWN})\.js"
ROOT_TAG = b'<meta name="ensemble-root"'


def marked(site: Files) -> Files:
    """The site, with its scripts' checksum in each script and page, and its Python in each page."""
    scripts = {name: site[name] for name in sorted(site) if re.fullmatch(rf"(.*/)?{SCRIPT}", name)}
    release = hashlib.sha256(b"".join(scripts.values())).hexdigest()[:12]
    mark = f'(window.ensembleReleases ??= []).push("{release}");\n'.encode()
    python = " ".join(part["file"] for part in json.loads(site.get(MANIFEST, b"{}")).values())
    tags = f'<meta name="ensemble-release" content="{release}">'
    tags += f'<meta name="ensemble-python" content="{python}">'

    def page(html: bytes) -> bytes:
        html = re.sub(rf"({SCRIPT}\?v=)\w+".encode(), rf"\g<1>{release}".encode(), html)
        return html.replace(ROOT_TAG, tags.encode() + ROOT_TAG)

    pages = {name: page(file) for name, file in site.items() if name.endswith(".html")}
    return site | pages | {name: mark + script for name, script in scripts.items()}


def script_watch() -> str:
    """JavaScript for the page itself, which speaks up if `page.js` has not run."""
    words = tr(
        "This page's script did not load, so your work may not be shown. "
        "Check the connection and reload the page; your work is kept."
    )
    watch = (PAGE / "watch.js").read_text("utf-8")
    return f"{{\nconst NO_SCRIPT = {json.dumps(words)};\n{watch}}}"
