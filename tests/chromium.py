"""Find a browser for the tests. Run as a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

from ensemble_lib.book import BookError
from ensemble_lib.book.system.chromium import require


def problem():
    try:
        require("playwright")
    except BookError as error:
        return str(error)


if __name__ == "__main__" and problem():
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(
            "apt-get update && apt-get install --yes chromium-headless-shell", shell=True
        )
    if problem():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
    sys.exit(problem())
