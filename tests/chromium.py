"""Find a browser for the tests. Run as a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def launch(playwright):
    """An installed Chromium, else Playwright's own, else Chrome or Edge."""
    installed = map(shutil.which, ["chromium", "chromium-browser"])
    ways = [{"executable_path": path} for path in [os.environ.get("CHROMIUM"), *installed] if path]
    for way in [*ways, {}, {"channel": "chrome"}, {"channel": "msedge"}]:
        try:
            return playwright.chromium.launch(args=QUIET, **way)
        except Error:
            continue
    raise LookupError(
        "The tests need Chromium or Chrome, and none could be started. Install one (on Debian: "
        "sudo apt-get install chromium; elsewhere: python -m playwright install --with-deps "
        "chromium), or set CHROMIUM to its path."
    )


def problem():
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except LookupError as error:
            return str(error)


if __name__ == "__main__" and problem():
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run("apt-get update && apt-get install --yes chromium", shell=True)
    if problem():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"])
    sys.exit(problem())
