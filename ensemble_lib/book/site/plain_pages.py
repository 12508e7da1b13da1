"""Pages that need no other file, and what they must know of the site."""

import re
from dataclasses import dataclass

from ensemble_lib.base.words import LANGUAGES
from ensemble_lib.book.system.files import Files

STYLE = (
    "html{color-scheme:light dark}body{max-width:46em;margin:2em auto;padding:0 1em;"
    "font:1rem/1.6 system-ui,sans-serif;overflow-wrap:break-word}"
    "h1{font-size:1.6em}h2{font-size:1.25em}span{display:inline-block}"
    "td{padding:.2em .6em .2em 0;font-size:.9em}td:last-child{min-width:3.2em}"
)


@dataclass(frozen=True)
class Edition:
    """One language's part of a site."""

    language: str
    folder: str  #: from the site's root, with its slash
    first: str  #: its first page, from that folder
    title: str  #: the book's, as HTML

    def pages(self, site: Files) -> Files:
        """Those that Sphinx wrote."""
        others = tuple(f"{name}/" for name in LANGUAGES if name != self.language)
        return {
            name: file
            for name, file in site.items()
            if name.startswith(self.folder) and not name.startswith(others)
            if name.endswith(".html") and b'<meta name="ensemble-root"' in file
        }


def editions_of(site: Files) -> list[Edition]:
    """English is first."""
    found = []
    for language in LANGUAGES:
        folder = f"{language}/" * (language != "en")
        if index := site.get(f"{folder}index.html"):
            refresh = re.search(rb'<meta http-equiv="Refresh" content="0; url=(.*?)"', index)
            first = refresh[1].decode() if refresh else "index.html"
            title = re.search(rb"<title>.*&#8212; (.*?)</title>", site[folder + first])
            found.append(Edition(language, folder, first, title[1].decode() if title else ""))
    return found


def plain_page(language: str, title: str, body: str, head: str = "") -> bytes:
    """The title is HTML too."""
    return (
        f'<!doctype html>\n<html lang="{LANGUAGES[language]}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{title}</title><link rel="icon" href="data:,"><style>{STYLE}</style>{head}</head>'
        f"\n<body><main>{body}</main></body></html>\n"
    ).encode()
