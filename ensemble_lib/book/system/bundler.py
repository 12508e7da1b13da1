"""Make JavaScript modules into one script, with esbuild. It is a program that needs no Node.js."""

import platform
import tempfile
from functools import cache
from pathlib import Path

from ensemble_lib.book import BookError, say
from ensemble_lib.book.system.downloads import PINNED, cache_folder
from ensemble_lib.book.system.files import write_whole
from ensemble_lib.book.system.processes import run
from ensemble_lib.display.modules import Modules, linked

#: Python's names for systems and processors, where npm has others.
IN_NPM = {"windows": "win32", "amd64": "x64", "x86_64": "x64", "aarch64": "arm64"}
OPTIONS = [
    *("--bundle", "--minify", "--charset=utf8", "--log-level=warning", "--color=false"),
    "--target=es2021",  # a browser that is too old for figures must be able to say so
    "--global-name=exported",
]


def script(modules: Modules) -> str:
    """A JavaScript expression that runs the modules. Await it for the entry's exports."""
    return bundled(modules) if _has_esbuild() else linked(modules)


def bundled(modules: Modules) -> str:
    """Such an expression, which runs them at once. A missing export is an error."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, source in modules.items():
            write_whole(Path(scratch, name), source.encode())
        command = [str(esbuild()), f"./{[*modules][-1]}", *OPTIONS]
        done = run(command, Path(scratch), NODE_PATH=scratch)
    if done.returncode or done.stderr:
        raise BookError("The scripts could not be bundled.\n{}", done.stderr.strip())
    return f'(() => {{"use strict";{done.stdout}return exported;}})()'


@cache
def esbuild() -> Path:
    """The program for this machine, in the user's cache."""
    machine = [platform.system().lower(), platform.machine().lower()]
    kind = "-".join(IN_NPM.get(word, word) for word in machine)
    if not (package := PINNED.get(f"@esbuild/{kind}")):
        raise BookError("The book has no esbuild for {}.", kind)
    name = "esbuild.exe" if kind.startswith("win32") else "bin/esbuild"
    program = package.files()[name]
    file = cache_folder() / f"esbuild-{package.version}-{kind}" / name
    if not (file.is_file() and file.read_bytes() == program):
        write_whole(file, program)
    file.chmod(0o755)
    if run([str(file), "--version"], file.parent).returncode:  # or an OSError
        raise BookError("esbuild does not run on this system.")
    return file


@cache
def _has_esbuild() -> bool:
    try:
        esbuild()
    except (BookError, OSError) as error:
        say(
            "The bundler, esbuild, could not be had. {}\n"
            "The book's scripts will work, but will be larger. Each build tries again.",
            error,
        )
        return False
    return True
