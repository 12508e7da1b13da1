"""Which files of a site are the project's own, and which have a licence in it."""

import re

from ensemble_lib.book.site.licences import all_parts
from ensemble_lib.book.site.scripts import STATIC

OWN = re.compile(
    r"""\.nojekyll | \.ensemble-book | [\w-]+\.html | objects\.inv | licences/.*
    | offline\.json | service-worker\.js
    | (chapters|_sources|_images)/.* | _static/(practice|figures)/[\w.-]+\.js
    | _static/(passages\.js|messages\.js|page\.css)
    | _static/theme-\w+\.(js|css)  # joined from Sphinx's files, which are checked apart
    | (_static|kit/assets)/katex/katex\.css  # KaTeX's part of it comes with its LICENSE
    | _live/(manifest|library|worker|updated)\..*
    | kit/[\w-]+\.(html|pdf) | kit/assets/(deck\.(js|css)|melon\.svg)""",
    re.VERBOSE,
)


def unlicensed(site, folder=None):
    """The files that are neither ours nor in a part whose texts the site holds and lists.

    They are the site's own, or those of another folder.
    """
    folder = folder or site
    page = (site / "licences.html").read_text("utf-8")
    listed = [one for one in all_parts() if (site / one.file).is_file() and one.file in page]
    files = [file for file in folder.rglob("*") if file.is_file() and file.name != ".buildinfo"]
    return sorted(
        name
        for name in {file.relative_to(folder).as_posix().removeprefix("zh/") for file in files}
        if not OWN.fullmatch(name)
        and not (STATIC / name.removeprefix("_static/")).is_file()
        and not any(re.fullmatch(part.files, name) for part in listed)
    )
