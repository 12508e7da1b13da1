"""A progress bar for long experiments."""

import os
from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")


def progress(steps: Iterable[Step]) -> Iterable[Step]:
    """The steps, counted by a bar that goes when they end. The built book shows none."""
    if os.environ.get("ENSEMBLE_BOOK_BUILD"):
        return steps
    from tqdm.auto import tqdm

    return tqdm(steps, leave=False, disable=None)  # None: no bar when output goes to a file
