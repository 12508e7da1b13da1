"""What lets a browser keep a site for use with no network. `service-worker.js` does the keeping."""

import hashlib
import json
import re
from pathlib import Path
from urllib.parse import quote

from ensemble_lib.base.words import LANGUAGES, speaking, tr
from ensemble_lib.book.site.plain_pages import plain_page
from ensemble_lib.book.system.files import Files

WORKER, LIST = "service-worker.js", "offline.json"
#: No page needs these. The teacher's kit is for downloading.
LEFT_OUT = re.compile(r"(^|/)(\.|kit/|locales/|404\.html|manifest\.json)|\.(map|inv)$|macros\.html")
CHARSET = re.compile(rb'<meta charset="utf-8"[ /]*>')
CONTENTS = b'<nav class="bd-links'
#: The button has one line and its note floats, so nothing that they say moves the page.
STYLE = (
    ".eb-keep{position:relative;margin-bottom:.75rem;font-size:.85rem}"
    "html:not(.eb-scripts) .eb-keep{display:none}"
    ".eb-keep button{height:2.25rem;padding:0 .6rem;border:1px solid var(--pst-color-border);"
    "border-radius:.4rem;background:none;color:inherit;white-space:nowrap}"
    ".eb-keep>button{width:100%;padding:0;overflow:hidden;text-overflow:ellipsis;"
    "background:linear-gradient(90deg,var(--pst-color-primary-bg) var(--done,0%),transparent 0)}"
    ".eb-keep>div{position:absolute;z-index:5;width:100%;margin-top:.25rem;padding:.6rem;"
    "border:1px solid var(--pst-color-border);border-radius:.4rem;"
    "background:var(--pst-color-surface);box-shadow:0 .2rem .6rem var(--pst-color-shadow)}"
    ".eb-keep p{margin:0 0 .3rem}.eb-keep div button{margin:.3rem .3rem 0 0}"
)


def with_offline(site: Files) -> Files:
    """The finished site, with a list of its files and a worker to keep them.

    The release is a checksum of the whole site, and each page is marked with it.
    """
    files = {name: file for name, file in sorted(site.items()) if not LEFT_OUT.search(name)}
    listed = {quote(name): [_checksum(file), len(file)] for name, file in files.items()}
    release = _checksum(json.dumps(listed).encode() + Path(__file__).read_bytes())
    megabytes = round(sum(map(len, files.values())) / 1e6)
    pages = {
        name: _page(name, file, release, megabytes)
        for name, file in files.items()
        if name.endswith(".html") and CHARSET.search(file)
    }
    listed |= {quote(name): [release, len(page)] for name, page in pages.items()}
    whole = json.dumps({"release": release, "files": listed}, separators=(",", ":"))
    return site | pages | {LIST: whole.encode(), WORKER: _worker(files)}


def _checksum(contents: bytes) -> str:
    # On Windows, git changes the line ends of a site that is kept in a branch.
    return hashlib.sha256(contents.replace(b"\r", b"")).hexdigest()[:10]


def _language_of(name: str) -> str:
    folder = name.partition("/")[0]
    return folder if folder in LANGUAGES else "en"


def _page(name: str, html: bytes, release: str, megabytes: int) -> bytes:
    """The mark is near the top, since the worker waits for it before it lets the page through."""
    mark = f'<meta name="ensemble-site" content="{release} {quote(name)}">'.encode()
    with speaking(_language_of(name)):
        label = tr("Keep the book offline ({size} MB)", size=megabytes)
    button = f'<div class="eb-keep"><button type="button">{label}</button></div>'
    if CONTENTS in html:
        html = html.replace(CONTENTS, button.encode() + CONTENTS, 1)
        html = html.replace(b"</head>", f"<style>{STYLE}</style></head>".encode(), 1)
    return CHARSET.sub(lambda charset: charset[0] + mark, html, count=1)


def _worker(files: Files) -> bytes:
    """It is told the names at the top of the site, and what to show for a page that it lacks."""
    not_kept = {}
    for language in {_language_of(name): None for name in files}:
        with speaking(language):
            title = tr("This page is not kept in this browser")
            words = tr(
                "The book's site cannot be reached, and this page has not been kept. Connect to "
                "the network and reload the page. To keep every page, press “Keep the book "
                "offline” above the contents. Any pages that are kept are listed below."
            )
        body = f"<h1>{title}</h1><p>{words}</p><ul></ul>"
        not_kept[language] = plain_page(language, title, body).decode()
    about = {"top": sorted({quote(n).split("/")[0] for n in files}), "notKept": not_kept}
    settings = f"const SITE = {json.dumps(about, ensure_ascii=False)};\n"
    return settings.encode() + Path(__file__).with_name(WORKER).read_bytes()
