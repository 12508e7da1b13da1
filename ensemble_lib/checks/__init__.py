"""Checks that hold a formula to an independent route to the same quantity.

Call one with no argument to check the library's own formula, or hand it yours.
"""

import importlib
import pkgutil
from functools import cache

from ensemble_lib.checks.check import Check


@cache
def all_checks() -> dict[str, Check]:
    """The checks that this package's modules define, by name."""
    found: dict[str, Check] = {}
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        for name, value in vars(importlib.import_module(module.name)).items():
            if isinstance(value, Check) and found.setdefault(name, value) is not value:
                raise NameError(f"Two checks are named {name}. Rename the one in {module.name}.")
    return found


def __getattr__(name: str) -> Check:
    """Lets any check be imported from here, without naming its module."""
    if name.startswith("check_") and name in all_checks():
        return all_checks()[name]
    raise AttributeError(f"ensemble_lib.checks has no {name!r}.")
