"""What holds for the arguments of every command."""

import argparse
import os
import re
from pathlib import Path
from typing import Any


class Parser(argparse.ArgumentParser):
    """It refuses an option that is given two values, where argparse would drop the first."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.register("action", None, _Once)


class _Once(argparse.Action):
    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        if (first := vars(namespace).setdefault(f"first {self.dest}", values)) != values:
            parser.error(f"{option_string} takes one value, but was given {first} and {values}")
        setattr(namespace, self.dest, values)


def typed_path(text: str) -> Path:
    """A path in which ~ is the home folder. Windows' shells, and quotes, leave it as it is."""
    return Path(os.path.expanduser(re.sub(r"^～(?=[/\\]|$)", "~", text)))
