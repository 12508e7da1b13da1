"""A set of files is written whole or not at all, at whichever step the writing stops."""

import errno
from itertools import count
from pathlib import Path

import pytest

from ensemble_lib.base.errors import TakenNameError
from ensemble_lib.base.writing import write_new, write_together

OLD = {"kept": b"0", "changed": b"1", "removed": b"2"}
NEW = {"a/b/new": b"3", "other": b"4"}


def held(folder):
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {name: path.is_file() and path.read_bytes() for name, path in paths.items()}


def failing(patch, step, error):
    """Make this step of all that change the disk fail: a write after it has begun."""
    steps = count()
    for name in ("mkdir", "write_bytes", "touch", "replace"):

        def stand_in(path, *args, name=name, real=getattr(Path, name), **options):  # noqa: B008
            if next(steps) != step:
                return real(path, *args, **options)
            if name == "write_bytes":
                real(path, b"half")
            raise error

        patch.setattr(Path, name, stand_in)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
@pytest.mark.parametrize(
    ("write", "files"),
    [(write_new, NEW), (write_together, NEW | {"changed": b"5", "removed": None})],
)
def test_a_failure_at_any_step_leaves_the_folder_as_it_was(tmp_path, write, files, error):
    for name, contents in OLD.items():
        (tmp_path / name).write_bytes(contents)
    for step in count():
        with pytest.MonkeyPatch.context() as patch:
            failing(patch, step, error)
            try:
                write({tmp_path / name: contents for name, contents in files.items()})
                break
            except type(error) as stopped:
                assert not error.args or "no file was changed. The cause: No space" in str(stopped)
        assert held(tmp_path) == OLD
    expected = {name: contents for name, contents in (OLD | files).items() if contents}
    assert step >= 8 and held(tmp_path) == expected | {"a": False, "a/b": False}


def test_a_name_that_is_taken_stops_all_the_new_files(tmp_path):
    (tmp_path / "other").write_bytes(b"theirs")
    with pytest.raises(TakenNameError, match="other exists already"):
        write_new({tmp_path / name: contents for name, contents in NEW.items()})
    assert held(tmp_path) == {"other": b"theirs"}
