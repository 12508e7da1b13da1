"""Build the web book, redoing only what is stale."""

import hashlib
import os
import shutil
from pathlib import Path

from platformdirs import user_cache_path

from ensemble_lib.base.shipped import PACKAGE, shipped_root
from ensemble_lib.book import BookError
from ensemble_lib.book.runtime import fetch_runtime, install_runtime

MARKER = ".ensemble-book"  # in every site, so that a later export knows the folder for its own


def in_checkout() -> bool:
    """Whether the book's sources are a checkout's, rather than the copy in an installed wheel."""
    return shipped_root() == PACKAGE.parent


def build_book() -> Path:
    """Bring the book up to date, in the checkout's `_build` or else the user's cache."""
    root = shipped_root()
    if in_checkout() and os.access(root, os.W_OK):
        return build(root, root / "_build")
    return build(root, user_cache_path("ensemble-book") / "build")


def export(folder: Path | None) -> Path:
    """Build the book and put the site in a folder, which must be new, empty or an earlier site."""
    folder = (folder or (shipped_root() if in_checkout() else Path()) / "_build" / "html").resolve()
    own = in_checkout() and folder == shipped_root() / "_build" / "html"
    if not own and folder.exists() and any(folder.iterdir()) and not (folder / MARKER).exists():
        raise BookError(f"{folder} already holds other files. Name a new or empty folder.")
    site = build_book()
    if site != folder:
        shutil.copytree(site, folder, dirs_exist_ok=True)
    return folder


def build(root: Path, work: Path) -> Path:
    """Build the book whose sources are in `root`. Any warning or failing cell is an error."""
    from jupyter_book.sphinx import build_sphinx  # slow to import, and `lab` has no use for it
    from sphinx.util.console import nocolor

    nocolor()  # its escape codes clutter logs and older Windows terminals

    source, site, doctrees, stamp = (work / n for n in ("source", "html", "doctrees", "stamp"))
    # Sphinx sees changed chapters. A changed library, or a build that failed, must be shown to it.
    fingerprint = _fingerprint(root)
    if not stamp.exists() or stamp.read_text() != fingerprint:
        print("Running every chapter. This takes a minute or two.", flush=True)
        for stale in (source, site, doctrees):
            shutil.rmtree(stale, ignore_errors=True)
    stamp.unlink(missing_ok=True)
    _stage(root, source)

    runtime = fetch_runtime()
    _configure_kernels(work / "ipython")
    failed = build_sphinx(
        source,
        site,
        doctreedir=doctrees,
        noconfig=True,
        path_config=source / "_config.yml",
        confoverrides={
            "external_toc_path": (source / "_toc.yml").as_posix(),
            "ensemble_live": runtime is not None,
            "latex_individualpages": False,  # build_sphinx insists on being told
        },
        warningiserror=True,
        keep_going=True,
        quiet=True,
        jobs=min(os.cpu_count() or 1, 4),
    )
    if isinstance(failed, KeyboardInterrupt):
        raise failed
    if failed:
        raise BookError("The book did not build. The lines above name the chapter and the cause.")
    if runtime:
        install_runtime(runtime, site / "_live")
    for name in (MARKER, ".nojekyll"):  # GitHub Pages drops folders named _* without the second
        (site / name).touch()
    stamp.write_text(fingerprint)
    return site


def _stage(root: Path, source: Path) -> None:
    """Copy the changed sources, so Sphinx neither scans a checkout nor writes to an install."""
    for file in [root / "_config.yml", root / "_toc.yml", *(root / "chapters").glob("*.*")]:
        copy = source / file.relative_to(root)
        if file.is_file() and not (copy.exists() and copy.read_bytes() == file.read_bytes()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


def _configure_kernels(folder: Path) -> None:
    """Run the chapters without the user's IPython settings, and without start-up notices."""
    settings = folder / "profile_default" / "ipython_kernel_config.py"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text('c.IPKernelApp.log_level = "ERROR"\nc.HistoryManager.enabled = False\n')
    os.environ["IPYTHONDIR"] = str(folder)
    os.environ["ENSEMBLE_BOOK_BUILD"] = "1"  # a page has no use for progress bars
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # chapters already run side by side


def _fingerprint(root: Path) -> str:
    code = [file for file in PACKAGE.rglob("*") if file.suffix in (".py", ".js", ".css")]
    data = (shipped_root() / "data").glob("*.csv")
    digest = hashlib.sha256()
    for file in sorted([*code, *data, root / "_config.yml", root / "_toc.yml"]):
        digest.update(file.read_bytes())
    return digest.hexdigest()
