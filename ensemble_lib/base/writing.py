"""Write a set of files: all of them or, after an error or Ctrl-C, none."""

import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ensemble_lib.base.errors import InputError, TakenNameError
from ensemble_lib.base.words import tr


def write_new(files: Mapping[Path, bytes]) -> None:
    """Write files under names that are free. Of two programs that want one name, one is refused."""
    with ExitStack() as undo:
        for file, draft in _drafts(files, undo).items():
            with _about(file):
                try:
                    file.touch(exist_ok=False)
                except FileExistsError:
                    raise taken(file) from None
                undo.callback(_attempt, file.unlink)
                draft.replace(file)
        undo.pop_all()


def write_together(files: Mapping[Path, bytes | None]) -> None:
    """Write these files in place of any that have their names, and remove those given as None."""
    aside = {file: _beside(file) for file in files if os.path.lexists(file)}
    with ExitStack() as undo:
        drafts = _drafts({file: new for file, new in files.items() if new is not None}, undo)
        for file in files:
            with _about(file):
                if file in aside:
                    if file.is_dir():
                        raise IsADirectoryError(None, tr("A folder has that name"))
                    undo.callback(_attempt, aside[file].replace, file)
                    file.replace(aside[file])
                else:
                    undo.callback(_attempt, file.unlink)
                if file in drafts:
                    drafts[file].replace(file)
        undo.pop_all()
    for old in aside.values():
        _attempt(old.unlink)


def taken(file: Path) -> InputError:
    """The refusal to replace a file."""
    return TakenNameError(
        "{path} exists already, so nothing was saved. Name another folder.", path=file
    )


def _drafts(files: Mapping[Path, bytes], undo: ExitStack) -> dict[Path, Path]:
    """Each file under a hidden name. A full disk shows here, before anything has changed."""
    drafts = {file: _beside(file) for file in files}
    for file, draft in drafts.items():
        with _about(file):
            for folder in reversed([one for one in file.parents if not one.exists()]):
                undo.callback(_attempt, folder.rmdir)
                folder.mkdir(exist_ok=True)
            undo.callback(_attempt, draft.unlink)
            draft.write_bytes(files[file])
    return drafts


def _beside(file: Path) -> Path:
    return file.with_name(f".{uuid.uuid4().hex}.draft")


def _attempt(step: Callable[..., object], *arguments: Path) -> None:
    """A step is noted for undoing before it is taken, so there may be nothing to undo."""
    with suppress(OSError):
        step(*arguments)


@contextmanager
def _about(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = tr(
            "{file} could not be written, so no file was changed. The cause: {cause}.",
            file=file,
            cause=error.strerror or error,
        )
        raise OSError(message) from error
