"""A build touches only its own files, and says what stopped it."""

import re
import signal
import subprocess
import time
import urllib.request

import psutil
import pytest
from driving import running
from small_book import checkout, command, one_page_book, run

from ensemble_lib.book import BookError
from ensemble_lib.book.site import kept
from ensemble_lib.book.site.build import Built, site_folder
from ensemble_lib.book.site.publish import RECORD, publish
from ensemble_lib.book.site.sphinx_run import USED

OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
PLOT = "import matplotlib.pyplot as plt\nplt.plot([1, {}]);"


def put(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)


def held(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and file.name != RECORD]
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_publishing_removes_its_own_old_files_and_no_others(tmp_path):
    publish({"a.html": b"1", "old/b.html": b"2", "c/d.html": b"3", "e.html": b"4"}, tmp_path)
    mine = {"CNAME": b"x", ".git/HEAD": b"y", "c/notes.html": b"z", "e.html": b"rewritten"}
    put(tmp_path, mine)
    publish({"a.html": b"5"}, tmp_path)
    assert held(tmp_path) == mine | {"a.html": b"5"}
    assert not (tmp_path / "old").exists()


@pytest.mark.parametrize("name", ["index.html", "new.html"])
def test_publishing_stops_at_someone_elses_file_before_it_writes(tmp_path, name):
    publish({"index.html": b"1", "a.html": b"2"}, tmp_path)
    put(tmp_path, {name: b"mine"})
    before = held(tmp_path)
    with pytest.raises(BookError, match=name):
        publish({"index.html": b"3", "a.html": b"4", "new.html": b"5"}, tmp_path)
    assert held(tmp_path) == before


def test_a_publishing_that_fails_changes_nothing(tmp_path):
    publish({"a": b"1\n", "b": b"1\n"}, tmp_path)
    put(tmp_path, {"b": b"1\r\n", "full": b"a file where a folder is needed"})
    before = held(tmp_path)
    with pytest.raises(OSError):
        publish({"a": b"2", "b": b"2", "c": b"2", "full/d": b"2"}, tmp_path)
    assert held(tmp_path) == before
    publish({"a": b"3"}, tmp_path)
    assert held(tmp_path).keys() == {"a", "full"}


def test_a_site_of_the_first_release_is_brought_up_to_date(tmp_path):
    page = b'<meta name="ensemble-live" content="">'
    theirs = {"CNAME": b"x", "chapters/notes.html": b"y", "_images/logo.png": b"z"}
    old = [".buildinfo", RECORD, "index.html", "_live/pyodide.mjs", f"_images/{'a' * 64}.png"]
    dropped = {"chapters/homework.html": page, "_sources/chapters/homework.ipynb": b"{}"}
    put(tmp_path, theirs | dropped | dict.fromkeys(old, b""))
    publish({"index.html": b"new"}, tmp_path)
    assert held(tmp_path) == theirs | {"index.html": b"new"}


def test_a_folder_of_other_files_is_not_built_into(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(BookError, match="already holds other files"):
        site_folder(tmp_path)


def check_edits_that_run_no_chapter(root, site):
    edits = {
        "display/web/dom.js": 'console.log("edited script");',
        "display/web/figure.css": ".edited-style {}",
        "book/site/static/book.css": ".edited-style {}",
        "book/site/publish.py": "# edited",
    }
    page = root / "_build" / ".sphinx" / "html" / "chapters" / "00-start.html"
    written, before = page.stat().st_mtime_ns, held(site)
    for name, line in edits.items():
        with (root / "ensemble_lib" / name).open("a") as file:
            file.write(line)
    assert run(root, "build").returncode == 0 and page.stat().st_mtime_ns == written
    after = held(site)
    assert b"edited script" in after["_static/page.js"]
    for name in ("page.js", "page.css", "book.css"):  # and no browser keeps the old one
        assert b"edited" in after[f"_static/{name}"]
        address = re.compile(rf"/{name}\?v=\w+".encode())
        [old], [new] = (address.findall(one["chapters/00-start.html"]) for one in (before, after))
        assert old != new
    used = (root / "_build" / ".sphinx" / USED).read_text().split()
    assert {"book/site/extension.py", "book/markup/cells.py"} <= set(used)


def test_what_is_kept_for_the_kit_is_made_again_after_an_edit_to_a_script(tmp_path, monkeypatch):
    put(tmp_path, {"stamp": b"", "library/figure.js": b"1"})
    monkeypatch.setattr(kept, "PACKAGE", tmp_path / "library")
    built = Built(tmp_path, tmp_path, tmp_path / "html", {}, solutions=True)
    assert kept.kept(built, "paper", lambda: {"a": b"1"}) == {"a": b"1"}
    assert kept.kept(built, "paper", lambda: {"a": b"2"}) == {"a": b"1"}
    put(tmp_path, {"library/figure.js": b"2"})
    assert kept.kept(built, "paper", lambda: {"a": b"2"}) == {"a": b"2"}


@pytest.mark.thorough
def test_builds_at_once_a_dropped_page_and_a_failure_leave_a_good_site(tmp_path):
    root, site = checkout(tmp_path, PLOT.format(2)), tmp_path / "_build" / "html"
    put(root, {"chapters/extra.md": b"# Extra\n\nA secret.\n", "notebooks/a.md": b"A secret."})
    with (root / "_toc.yml").open("a") as toc:
        toc.write("chapters:\n  - file: chapters/extra\n")
    both = [subprocess.Popen(**command(root, "build", *to), **PIPES) for to in ([], ["site"])]
    printed = "".join("".join(build.communicate()) for build in both)
    assert [build.returncode for build in both] == [0, 0], printed
    assert printed.count("Running every chapter") == 1
    assert held(site) == held(root / "site") and "chapters/extra.html" in held(site)

    mine = {"CNAME": b"example.invalid", ".git/HEAD": b"ref"}
    put(site, mine)
    one_page_book(root, PLOT.format(3))
    with (root / "ensemble_lib" / "__init__.py").open("a") as library:
        library.write("# changed\n")
    assert run(root, "build").returncode == run(root, "build", "site").returncode == 0
    good = held(site)
    assert good == held(root / "site") | mine
    assert not [name for name in good if "extra" in name or b"A secret" in good[name]]

    check_edits_that_run_no_chapter(root, site)

    one_page_book(root, PLOT.format(4))
    assert run(root, "build").returncode == 0
    good, before = held(site), good
    [plot] = [name for name in good if name.startswith("_images/")]
    assert plot not in before

    one_page_book(root, "1 / 0")
    read = command(root, "read", "--no-browser", "--port=0")
    with running(read.pop("args"), r"(?s).*http://127\.0\.0\.1:\d+/", **read) as printed:
        page = OPENER.open(f"{printed.split()[-1]}chapters/00-start.html").read()
    assert page == good["chapters/00-start.html"] and held(site) == good
    for words in (str(root / "chapters" / "00-start.ipynb"), "ZeroDivisionError", "last book"):
        assert words in printed
    assert "source/chapters" not in printed and "\x1b" not in printed


def test_a_warning_in_a_cell_fails_every_build_and_is_named(tmp_path):
    checkout(tmp_path, "import warnings; warnings.warn('odd')")
    for arguments in (["build"], ["read", "--no-browser"]):  # and there is no earlier site to read
        done = run(tmp_path, *arguments)
        assert done.returncode == 1
        assert all(words in done.stderr for words in ("00-start", "odd", "did not build"))


@pytest.mark.thorough
def test_an_interrupted_build_says_one_line_and_leaves_no_process(tmp_path):
    started = tmp_path / "started"
    checkout(tmp_path, f"import time\nopen({str(started)!r}, 'w').close()\ntime.sleep(500)")
    as_in_a_terminal = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    build = subprocess.Popen(**command(tmp_path, "build"), **PIPES, preexec_fn=as_in_a_terminal)
    while not started.exists():
        assert build.poll() is None, build.communicate()
        time.sleep(0.1)
    children = psutil.Process(build.pid).children(recursive=True)
    build.send_signal(signal.SIGINT)
    assert build.communicate()[1] == "ensemble-book: The command was interrupted.\n"
    assert build.returncode == 130 and len(children) >= 2
    _, alive = psutil.wait_procs(children, timeout=3)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
