"""Run another program, and leave none of its processes behind."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil


def run(
    command: list[str], folder: Path, seconds: float | None = None, **variables: str
) -> subprocess.CompletedProcess[str]:
    """Run to the end and keep what is printed. A time-out or Ctrl+C also ends its children."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | variables,
        stdin=subprocess.DEVNULL,  # a question that nobody sees would wait for ever
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            printed, errors = process.communicate(timeout=seconds)
        except BaseException:
            _end_with_children(process.pid)
            raise
    return subprocess.CompletedProcess(command, process.returncode, printed, errors)


def _end_with_children(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        for process in [parent, *parent.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
