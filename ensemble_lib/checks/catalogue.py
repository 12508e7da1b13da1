"""Every check there is."""

import importlib
import pkgutil

from ensemble_lib import checks
from ensemble_lib.checks.check import Check


def all_checks() -> dict[str, Check]:
    """The checks that the modules of `ensemble_lib.checks` define, by name."""
    names = [module.name for module in pkgutil.iter_modules(checks.__path__)]
    modules = [importlib.import_module(f"{checks.__name__}.{name}") for name in names]
    found = [item for module in modules for item in vars(module).items()]
    return {name: value for name, value in found if isinstance(value, Check)}
