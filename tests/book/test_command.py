"""`ensemble-book` as people meet it: installed from a wheel or a git URL, far from the checkout."""

import os
import re
import shutil
import socket
import subprocess
import sys
import sysconfig
import urllib.request
import zipfile
from pathlib import Path

import nbformat
import pytest
from driving import Shown, jupyterlab, running, served
from playwright.sync_api import expect

from ensemble_lib.base.shipped import shipped_root
from ensemble_lib.book import BookError, runtime
from ensemble_lib.book.site import export

ROOT = shipped_root()
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def one_page_book(folder, code):
    (folder / "chapters").mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text("format: jb-book\nroot: chapters/00-start\n")
    notebook = nbformat.read(ROOT / "chapters" / "00-start.ipynb", 4)
    figure = next(cell for cell in notebook.cells if cell.cell_type == "code")
    notebook.cells = [notebook.cells[0], figure, nbformat.v4.new_code_cell(code)]
    nbformat.write(notebook, folder / "chapters" / "00-start.ipynb")
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """The project in a git repository, its book cut to one page so that it builds quickly."""
    folder = tmp_path_factory.mktemp("project")
    for name in ("ensemble_lib", "data", "chapters"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "requirements.txt", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    one_page_book(
        folder, "import ensemble_lib\nprint(ensemble_lib.__file__)\nopen('out', 'w').close()"
    )
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Book"]):
        subprocess.run(["git", *command], cwd=folder, check=True, capture_output=True)
    return folder


def install(source, folder):
    """Into a new environment that borrows this one's dependencies, but not its editable install."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (folder / "share").symlink_to(Path(sys.prefix) / "share")  # JupyterLab's own files
    pip = [folder / "bin" / "python", *PIP[1:], "install", "--ignore-installed"]
    subprocess.run([*pip, *OFFLINE, source], check=True)
    subprocess.run(["chmod", "-R", "a-w", packages / "ensemble_lib"], check=True)
    return str(folder / "bin" / "ensemble-book"), packages / "ensemble_lib"


def files_in(folder):
    return {f: f.stat().st_mtime_ns for f in folder.rglob("*.*") if "__pycache__" not in f.parts}


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_build_read_and_lab_from_a_read_only_install(project, tmp_path, monkeypatch, route):
    source = f"git+{project.as_uri()}"
    if route == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, project], check=True)
        source = next(tmp_path.glob("*.whl"))
        shipped = {Path(name).name for name in zipfile.ZipFile(source).namelist()}
        assert {file.name for file in ROOT.glob("[cd]*/*.[ic]*")} | {"worker.js"} <= shipped
    command, package = install(source, tmp_path / "env")
    installed, fetched = files_in(package), runtime.fetch_runtime()
    shutil.copytree(fetched, tmp_path / "cache" / "ensemble-book" / fetched.name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)

    subprocess.run([command, "build", "site"], check=True)
    page = Path("site/chapters/00-start.html").read_text("utf-8")
    assert str(package) in page and '<div id="figure-' in page
    assert Path("site/_live/pyodide.asm.wasm").exists()

    downloaded = Path("site/_sources/chapters/00-start.ipynb")
    assert "../_sources/chapters/00-start.ipynb" in page  # its download button
    if route == "wheel":
        run = "import nbclient, nbformat, sys; nbclient.execute(nbformat.read(sys.argv[1], 4))"
        subprocess.run([Path(command).with_name("python"), "-c", run, downloaded], check=True)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        read = [command, "read", "--no-browser", "--port", str(taken.getsockname()[1])]
        with running(read, r"http://127\.0\.0\.1:\d+/") as address:
            assert OPENER.open(f"{address}chapters/00-start.html").read().decode() == page

    homework = tmp_path / "notebooks" / "03-adaboost.ipynb"
    homework.parent.mkdir()
    homework.write_text("my answers")
    with jupyterlab(tmp_path, command) as (address, token):
        assert OPENER.open(f"{address}/api/contents/00-start.ipynb?token={token}").status == 200
    assert homework.read_text() == "my answers"
    assert files_in(package) == installed  # root may write anywhere, so look for writes


def build_in_a_process(root, **options):
    script = "from ensemble_lib.book.site import *; build(Path.cwd(), Path.cwd() / 'work')"
    command = [sys.executable, "-c", script]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, **options)


@pytest.mark.parametrize(
    ("code", "cause"),
    [("1 / 0", "ZeroDivisionError"), ("import warnings; warnings.warn('odd')", "odd")],
)
def test_a_failing_cell_fails_every_build_and_is_named(tmp_path, code, cause):
    one_page_book(tmp_path, code)
    for _ in range(2):
        done = build_in_a_process(tmp_path)
        assert done.returncode and all(
            s in done.stderr for s in ("00-start", cause, "did not build")
        )


def test_a_folder_of_other_files_is_not_built_into(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(BookError, match="already holds other files"):
        export(tmp_path)


def test_with_no_network_the_book_builds_and_says_why_editing_is_off(tmp_path, page):
    offline = {"XDG_CACHE_HOME": str(tmp_path / "cache"), "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": ""}
    done = build_in_a_process(one_page_book(tmp_path, "pass"), env=os.environ | offline)
    assert done.returncode == 0 and "could not be fetched" in done.stdout
    with served(tmp_path / "work" / "html") as address:
        page.goto(f"{address}/chapters/00-start.html")
        figure = Shown(page, "three-ensembles")
        figure.button("Edit the data").click()
        expect(figure.root.get_by_role("status")).to_contain_text("with a network connection")
        figure.control("size").fill("7")
        assert figure.readout()["Wrong"] == "0 of 17"


def test_the_teachers_steps_add_a_figure_that_can_be_edited(project, tmp_path, page):
    steps = (ROOT / "chapters" / "teachers.md").read_text("utf-8").split("## Add a figure")[1]
    module, cell = re.findall(r"```python\n(.*?)```", steps, re.DOTALL)
    for name in ("ensemble_lib", "data"):
        shutil.copytree(project / name, tmp_path / name)
    (tmp_path / re.search(r"Save this as `(.*?)`", steps)[1]).write_text(module, "utf-8")
    own_copy = os.environ | {"PYTHONPATH": str(tmp_path)}
    done = build_in_a_process(one_page_book(tmp_path, cell), env=own_copy)
    assert done.returncode == 0, done.stderr

    with served(tmp_path / "work" / "html") as address:
        page.goto(f"{address}/chapters/00-start.html")
        figure = Shown(page, "neighbours")
        assert figure.readout() == {"Wrong": "0 of 17"}
        figure.control("k").press("ArrowRight")
        wrong = int(figure.readout()["Wrong"].split()[0])
        figure.edit()
        figure.drag(1, 0.25, 0.02)  # a ripe melon, among the unripe
        assert figure.readout() == {"Wrong": f"{wrong + 1} of 17"}
