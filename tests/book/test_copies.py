"""`ensemble-book lab` loses no work, from the first release's notebooks onwards."""

import json
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import nbformat
import pytest
from small_book import ROOT, git

from ensemble_lib.base.words import language
from ensemble_lib.book import BookError
from ensemble_lib.book.command import main
from ensemble_lib.book.student_notebooks.copies import RECORD, UNRECORDED, update_copies
from ensemble_lib.book.student_notebooks.versions import version
from ensemble_lib.book.system.files import write_whole

#: `git archive df96b35 chapters .gitignore`, so that no test needs this repository's history.
FIRST_RELEASE = Path(__file__).with_name("chapters-df96b35.tar.xz")
LAB, OTHER = "lab-adaboost.ipynb", "03-adaboost.ipynb"


def add(file, text):
    notebook = nbformat.read(file, 4)
    notebook.cells[-1].source += f"\n{text}"
    nbformat.write(notebook, file)


def merely_run(file):
    notebook = nbformat.read(file, 4)
    notebook.metadata.language_info.version = "3.12.1"
    for cell in [cell for cell in notebook.cells if cell.cell_type == "code"]:
        cell.update(execution_count=1, outputs=[nbformat.v4.new_output("stream", text="1")])
        cell.metadata.update(scrolled=True, editable=True, slideshow={"slide_type": ""})
    notebook.cells.append(nbformat.v4.new_code_cell(""))
    nbformat.write(notebook, file)


def holding(folder, text):
    """The readable notebooks in the folder that hold the text."""
    books = {file.name: nbformat.read(file, 4) for file in folder.glob("*.ipynb")}
    return {name for name, book in books.items() if any(text in c.source for c in book.cells)}


class Course:
    """The book's repository at its first release, and a student's clone of it."""

    def __init__(self, folder):
        self.book, self.clone = folder / "book", folder / "clone"
        self.chapters, self.copies = self.clone / "chapters", self.clone / "notebooks"
        with tarfile.open(FIRST_RELEASE) as files:
            for member in filter(tarfile.TarInfo.isfile, files):
                write_whole(self.book / member.name, files.extractfile(member).read())
        git(self.book, "init")
        self.release()
        git(folder, "clone", self.book, self.clone)

    def release(self, text=None):
        for name in (LAB, OTHER) if text else ():
            add(self.book / "chapters" / name, text)
        git(self.book, "add", ".")
        git(self.book, "commit", "-m", "Release")

    def update(self, text):
        self.release(text)
        git(self.clone, "pull")

    def lab(self):
        update_copies(self.chapters, self.copies)

    def upgrade(self):
        """Follow the changelog's steps, up to the command that opens JupyterLab."""
        steps = re.search(r"```bash\n(.*?)make lab", (ROOT / "CHANGELOG.md").read_text(), re.S)[1]
        subprocess.run(["bash", "-ec", steps], cwd=self.clone, check=True, capture_output=True)
        self.lab()


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


def test_the_first_releases_pages_are_known(course):
    assert {page.name: version(page.read_bytes()) for page in course.chapters.iterdir()} == (
        UNRECORDED
    )


def test_an_update_refreshes_what_was_only_run_and_keeps_what_was_edited(course, capsys):
    course.lab()
    merely_run(course.copies / OTHER)
    add(course.copies / LAB, "my answer")
    before = {file: file.read_bytes() for file in course.copies.iterdir()}
    course.lab()
    assert {file: file.read_bytes() for file in course.copies.iterdir()} == before
    assert git(course.clone, "status", "--porcelain").stdout == b""

    course.update("second edition")
    course.lab()
    assert holding(course.copies, "second edition") == {OTHER, "lab-adaboost (new).ipynb"}
    assert (course.copies / LAB).read_bytes() == before[course.copies / LAB]
    assert re.search(rf"{LAB}.* kept.*lab-adaboost \(new\)", capsys.readouterr().out)

    course.update("third edition")
    course.lab()
    assert holding(course.copies, "third edition") == {OTHER, "lab-adaboost (new).ipynb"}
    add(course.copies / "lab-adaboost (new).ipynb", "my second answer")
    course.update("fourth edition")
    course.lab()
    assert holding(course.copies, "fourth edition") == {OTHER, "lab-adaboost (new 2).ipynb"}
    assert holding(course.copies, "my answer") == {LAB}
    assert holding(course.copies, "my second answer") == {"lab-adaboost (new).ipynb"}

    (course.copies / "lab-adaboost (new 2).ipynb").unlink()
    (course.copies / OTHER).unlink()
    course.lab()
    assert holding(course.copies, "fourth edition") == {OTHER}


def test_the_upgrade_step_keeps_work_in_the_tracked_chapters_even_if_repeated(course):
    add(course.chapters / LAB, "my answer")
    merely_run(course.chapters / OTHER)
    shutil.copy(course.chapters / LAB, course.chapters / "练习 1.ipynb")
    (course.chapters / "mine.csv").write_text("a,b")
    course.release("second edition")
    assert git(course.clone, "pull", check=False).returncode
    for _ in range(2):
        course.upgrade()
        assert holding(course.copies, "my answer") == {LAB, "练习 1.ipynb"}
        assert holding(course.copies, "second edition") == {OTHER, "lab-adaboost (new).ipynb"}
        assert (course.copies / "mine.csv").read_text() == "a,b"
    course.update("third edition")
    course.lab()
    assert holding(course.copies, "my answer") == {LAB, "练习 1.ipynb"}


def test_work_that_did_not_stop_the_pull_outlives_restoring_the_chapters(course):
    add(course.chapters / "homework.ipynb", "my answer")
    course.update("second edition")
    for _ in range(2):
        course.lab()
    git(course.clone, "restore", "chapters")
    course.lab()
    assert holding(course.copies, "my answer") == {"homework.ipynb"}


def test_work_is_recovered_after_a_stash_that_would_not_pop(course):
    add(course.chapters / LAB, "my answer")
    git(course.clone, "stash")
    course.update("second edition")
    assert git(course.clone, "stash", "pop", check=False).returncode
    with pytest.raises(ValueError):
        json.loads((course.chapters / LAB).read_bytes())
    course.lab()
    assert holding(course.copies, "my answer") == {LAB}
    assert holding(course.copies, "second edition") == {OTHER, "lab-adaboost (new).ipynb"}


@pytest.mark.parametrize("record", [None, "{damaged"])
def test_a_folder_of_the_first_release_and_work_in_two_places(course, record):
    shutil.copytree(course.chapters, course.copies)
    if record:
        (course.copies / RECORD).write_text(record)
    add(course.copies / LAB, "my answer")
    merely_run(course.copies / OTHER)
    (course.copies / "glossary.md").write_text("my words")
    add(course.chapters / LAB, "my other answer")
    course.release("second edition")
    course.upgrade()
    assert holding(course.copies, "my answer") == {LAB}
    assert holding(course.copies, "my other answer") == {"lab-adaboost (earlier work).ipynb"}
    assert holding(course.copies, "second edition") == {OTHER, "lab-adaboost (new).ipynb"}
    assert (course.copies / "glossary.md").read_text() == "my words"
    assert git(course.clone, "status", "--porcelain").stdout == b""


def test_a_link_is_not_written_through_and_a_students_repository_is_left_alone(course, tmp_path):
    course.copies = tmp_path / "mine"
    course.copies.mkdir()
    (course.copies / LAB).symlink_to(shutil.copy(course.chapters / LAB, tmp_path))
    course.update("second edition")
    course.lab()
    assert (course.copies / LAB).is_symlink() and not holding(tmp_path, "second edition")
    assert not (course.copies / ".gitignore").exists()


@pytest.mark.parametrize("name", [".", "chapters", "chapters/mine", "_build/html/x", "site/mine"])
def test_copies_are_not_put_where_they_would_be_published(course, name):
    (course.clone / "site").mkdir()
    (course.clone / "site" / ".ensemble-book").touch()
    with pytest.raises(BookError, match="ensemble-book edit"):
        update_copies(course.chapters, course.clone / name)


@pytest.mark.parametrize("recorded", [True, False], ids=["in its record", "of an earlier release"])
def test_a_folder_keeps_its_language_until_another_is_asked_for(tmp_path, monkeypatch, recorded):
    def lab(*options):
        monkeypatch.setattr("sys.argv", ["ensemble-book", "lab", str(tmp_path), *options])
        main()
        return {file.name: file.read_bytes() for file in tmp_path.glob("[!.]*")}

    kernels = []
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(
        "ensemble_lib.book.student_notebooks.jupyterlab._run_jupyterlab",
        lambda *_, **__: kernels.append(language()),
    )
    monkeypatch.setattr("ensemble_lib.book.student_notebooks.jupyterlab.chinese_font", dict)
    monkeypatch.setattr("ensemble_lib.book.student_notebooks.copies.uncommitted_work", lambda _: [])
    chinese = lab("--language", "zh")
    if not recorded:
        pages = json.loads((tmp_path / RECORD).read_bytes())["pages"]
        (tmp_path / RECORD).write_text(json.dumps({"format": 1, "pages": pages}))
    assert lab() == chinese

    english = lab("--language", "en")
    assert english[LAB] == (ROOT / "chapters" / LAB).read_bytes() != chinese[LAB]
    (tmp_path / "from a friend.ipynb").write_bytes(chinese[LAB])
    if not recorded:
        (tmp_path / RECORD).unlink()
    assert lab() == english | {"from a friend.ipynb": chinese[LAB]}
    assert kernels == ["zh", "zh", "en", "en"]
