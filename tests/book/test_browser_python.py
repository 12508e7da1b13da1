"""The Python that a page fetches is compiled, prepared once, and still there if Node.js fails."""

import gzip
import io
import json
import shutil
import zipfile
from datetime import date

import pytest

from ensemble_lib.base.words import compiled
from ensemble_lib.book import BookError
from ensemble_lib.book.run_in_browser import python as browser_python
from ensemble_lib.book.run_in_browser.python import python_files
from ensemble_lib.book.system import downloads


def modules(files, part):
    name = json.loads(files["_live/manifest.json"])[part]["file"]
    packed = files[f"_live/{name}"].partition(b"/*")[2].removesuffix(b"*/}").replace(b"*\\", b"*")
    return set(zipfile.ZipFile(io.BytesIO(gzip.decompress(packed))).namelist())


@pytest.fixture
def usual():
    return python_files()


@pytest.fixture
def cache(usual, tmp_path, monkeypatch):
    """A copy of the prepared Python."""
    for file in downloads.cache_folder().glob("python-*"):
        shutil.copy(file, tmp_path)
    monkeypatch.setattr(browser_python, "cache_folder", lambda: tmp_path)
    return tmp_path


def test_what_every_start_loads_is_compiled_and_the_rest_is_source(usual):
    standard, packages = modules(usual, "python_stdlib.zip"), modules(usual, "packages.zip")
    assert {"typing.pyc", "asyncio/__init__.pyc", "difflib.py"} <= standard
    assert {"numpy/__init__.pyc", "openpyxl/__init__.py"} <= packages
    assert "typing.py" not in standard and "numpy/__init__.py" not in packages


@pytest.mark.thorough
def test_node_is_needed_only_until_the_cache_is_whole(usual, cache, monkeypatch, capsys):
    def no_node(_):
        raise BookError("Node.js failed: it is too old.")

    with monkeypatch.context() as patch:
        patch.setattr(browser_python, "node", no_node)
        assert python_files() == usual and "too old" not in capsys.readouterr().out
        for file in cache.iterdir():
            file.write_bytes(file.read_bytes()[:-99])
        assert "typing.py" in modules(python_files(), "python_stdlib.zip")
        assert "too old" in capsys.readouterr().out
    assert python_files() == usual  # byte for byte, so no reader fetches it again


def test_the_messages_do_not_carry_the_day_of_the_build():
    assert str(date.today()).encode() not in compiled("zh")


def test_a_failing_script_is_named_by_its_last_words(tmp_path):
    (script := tmp_path / "a.mjs").write_text('console.error("No melons."); process.exitCode = 1')
    with pytest.raises(BookError, match=r"^Node.js failed: No melons\.$"):
        downloads.node(script)
