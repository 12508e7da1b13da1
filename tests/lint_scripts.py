"""Run ESLint with `eslint.config.cjs`. It is installed into the environment on first use."""

import os
import sys
from pathlib import Path

from ensemble_lib.book.system import downloads

PACKAGES = ("eslint@10.17.0", "@eslint/js@10.0.1", "globals@17.15.1")
ROOT, HOME = Path(__file__).parents[1], Path(sys.prefix) / "eslint"
MODULES, INSTALLED = HOME / "node_modules", HOME / "installed"


def run(tool, *arguments):
    done = downloads._node_tool(tool, [*map(str, arguments)], ROOT)
    if done.returncode:
        sys.exit(done.stdout + done.stderr or f"{tool} ended with {done.returncode}.")


if __name__ == "__main__":
    if not (INSTALLED.exists() and INSTALLED.read_text() == str(PACKAGES)):
        run("npm", "install", "--prefix", HOME, "--no-save", "--no-audit", *PACKAGES)
        INSTALLED.write_text(str(PACKAGES))
    os.environ["NODE_PATH"] = str(MODULES)
    run("node", MODULES / "eslint" / "bin" / "eslint.js", "--max-warnings=0", "ensemble_lib")
