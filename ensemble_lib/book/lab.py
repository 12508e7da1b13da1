"""Open the chapters in JupyterLab."""

import os
import shutil
from pathlib import Path

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book.site import in_checkout


def copy_notebooks(folder: Path) -> None:
    """Copy the chapters that the folder lacks. One that is there may hold a student's work."""
    folder.mkdir(parents=True, exist_ok=True)
    pages = [file for file in (shipped_root() / "chapters").glob("*.*") if file.is_file()]
    missing = [page for page in pages if not os.path.lexists(folder / page.name)]
    for page in missing:
        shutil.copyfile(page, folder / page.name)
    kept = len(pages) - len(missing)
    print(f"{folder}: {len(missing)} pages copied, {kept} already there and kept.", flush=True)


def open_lab(folder: Path | None, port: int, open_browser: bool) -> None:
    """Run JupyterLab on a checkout's own chapters, or on copies of them in a folder."""
    from jupyterlab.labapp import LabApp

    chapters = shipped_root() / "chapters"
    if folder or not (in_checkout() and os.access(chapters, os.W_OK)):
        chapters = (folder or Path("ensemble-book-notebooks")).resolve()
        copy_notebooks(chapters)
    options = [f"--ServerApp.root_dir={chapters}", f"--port={port}", "--allow-root"]
    options.append("--LabApp.default_url=/lab/tree/00-start.ipynb")
    options.append("--LabApp.extension_manager=readonly")  # the usual one needs a network
    options.append(f"--LabApp.open_browser={open_browser}")
    LabApp.launch_instance(options)  # type: ignore[no-untyped-call]
