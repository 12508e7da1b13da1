"""Make the pages that Sphinx wrote quick to open on a slow network."""

import hashlib
import posixpath
import re
from functools import cache

from ensemble_lib.book.site.gate import call
from ensemble_lib.book.site.theme_styles import joined_styles
from ensemble_lib.book.system.files import Files

SHEET = re.compile(rb'<link (?=[^>]*rel="stylesheet")[^>]*href="([^"?]+)[^>]*>\s*')
SCRIPT = re.compile(rb'<script [^>]*?src="([^"?]+)[^>]*></script>\s*')
PRELOAD = re.compile(rb'<link rel="preload" as="script"[^>]*>\s*')
PACK = re.compile(rb'data-pack="([^"]+)"')
FONT_SHEET = "_static/chinese/font.css"
APART = re.compile(r"/(passages.js|katex.css)$")  # each edition has its own, and they are large
#: The theme measures each box that may scroll. That would lay out what is not yet in sight.
BOXES = b'".pst-scrollable-table-container"]'
IN_SIGHT = b".map((box) => `${box}:not(details:not([open]) *, .eb-opening *)`)"
#: What Sphinx and the themes copy into a site, although no page asks for it.
UNUSED = re.compile(
    r"(^|/)_static/(.*\.map|locales/.*|vendor/.*/webfonts/.*|scripts/fontawesome.js|.*thebe.*"
    r"|.*macros.html|images/logo_.*)$"
)


def lightened(site: Files, own: Files) -> Files:
    """The site, whose pages ask for fewer and smaller files before their first figure works.

    `own` holds the book's scripts and style sheets, which stay as they are.
    """
    parts = _Parts(site, own)
    pages = {name: parts.page(name) for name, file in site.items() if _is_themed(name, file)}
    spare = parts.joined - parts.needed
    kept = {n: f for n, f in site.items() if n not in spare and not UNUSED.search(n)}
    return kept | pages | parts.made


def _is_themed(name: str, file: bytes) -> bool:
    return name.endswith(".html") and b'<meta name="ensemble-root"' in file


class _Parts:
    """The files that pages share. Each is named by its contents."""

    def __init__(self, site: Files, own: Files) -> None:
        self.site, self.own, self.made = site, own, Files()
        self.joined: set[str] = set()
        self.needed: set[str] = set()
        self.styles = cache(self._styles)

    def page(self, name: str) -> bytes:
        self.folder = posixpath.dirname(name) or "."
        return self._with_figures_apart(self._with_one_script(self._with_one_sheet(name)))

    def _with_one_sheet(self, name: str) -> bytes:
        html = self.site[name]
        links = self._foreign(SHEET, html)
        if link := links.pop(FONT_SHEET, None):
            test = f"<script>{call('glyphs.js')}</script>".encode()
            html = html.replace(link, link.replace(b"<link", b'<link media="not all"') + test)
        self.joined |= links.keys()
        address = self._add("theme-{}.css", self.styles(tuple(links)))
        first, *others = links.values()
        return _without(html, others).replace(first, b'<link rel="stylesheet" href="%s">' % address)

    def _with_one_script(self, html: bytes) -> bytes:
        """It holds nothing up. Only Sphinx's settings are needed at once."""
        tags = self._foreign(SCRIPT, html)
        if "searchindex.js" in tags:  # Sphinx's own search works only from scripts that are apart
            self.needed |= tags.keys()
            return html
        self.joined |= tags.keys()
        for name in [name for name in tags if name.endswith("/documentation_options.js")]:
            html = html.replace(tags.pop(name), b"<script>%s</script>" % self.site[name])
        code = b"".join(b"\n;" + self.site[name] for name in tags).replace(BOXES, BOXES + IN_SIGHT)
        address = self._add("theme-{}.js", re.sub(rb"//# sourceMappingURL=.*", b"", code))
        html = _without(PRELOAD.sub(b"", html), list(tags.values()))
        return html.replace(b"</head>", b'<script defer src="%s"></script></head>' % address, 1)

    def _with_figures_apart(self, html: bytes) -> bytes:
        """The first figure's states stay in the page. `page/figures.js` fetches the others'."""

        def apart(pack: re.Match[bytes]) -> bytes:
            script = b'document.currentScript.data = "%s";' % pack[1]
            return b'data-pack="" data-from="%s"' % self._add("figures/{}.js", script)

        if not (first := PACK.search(html)):
            return html
        start = html[: first.end()].replace(b'class="bd-article"', b'class="bd-article eb-opening"')
        return start + PACK.sub(apart, html[first.end() :])

    def _foreign(self, tag: re.Pattern[bytes], html: bytes) -> dict[str, bytes]:
        """Such tags for other packages' files, by the names of those in the site."""
        paths = {posixpath.join(self.folder, one[1].decode()): one[0] for one in tag.finditer(html)}
        named = {posixpath.normpath(path): one for path, one in paths.items()}
        names = [name for name in named if name in self.site and name not in self.own]
        return {name: named[name] for name in names if not APART.search(name)}

    def _add(self, pattern: str, contents: bytes) -> bytes:
        """Add a file to the site, and give its address from the page."""
        name = "_static/" + pattern.format(hashlib.sha256(contents).hexdigest()[:12])
        self.made[name] = contents
        return posixpath.relpath(f"/{name}", f"/{self.folder}").encode()

    def _styles(self, names: tuple[str, ...]) -> bytes:
        """A class may be in any markup, and a script may make one of any of its words."""
        texts = [f for name, f in self.site.items() if name.endswith((".html", ".js"))]
        words = {found for text in texts for found in re.findall(rb'class=\\?"([^"]*)', text)}
        words |= {*self.own.values(), *map(self.site.__getitem__, self._scripts())}
        classes = set(re.findall(r"[\w-]+", b" ".join(words).decode()))
        return joined_styles(self.site, list(names), classes)

    def _scripts(self) -> list[str]:
        names = filter(re.compile(r"_static/(scripts/)?[^/]+\.js").fullmatch, self.site)
        return [name for name in names if not UNUSED.search(name) and not APART.search(name)]


def _without(html: bytes, tags: list[bytes]) -> bytes:
    for tag in tags:
        html = html.replace(tag, b"")
    return html
