"""The table of Octave's built-in functions. Each module of this package adds its rules to it."""

import importlib
import pkgutil

from pyoctave_ml.translate.builtins.table import RULES, Call

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")

__all__ = ["RULES", "Call"]
