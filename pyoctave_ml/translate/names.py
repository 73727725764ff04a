"""Octave's names as Python's. None may be a keyword, or hide a name that we write."""

import builtins
import keyword
from collections.abc import Iterable

HELPERS = "octave_helpers"

# How each name that a translation may use is imported.
IMPORTS = {
    **{name: f"import {name}" for name in ("copy", "functools", "math", "os", "re", "sys", "time")},
    **{name: f"import {name}" for name in ("runpy", "warnings")},
    "np": "import numpy as np",
    "plt": "import matplotlib.pyplot as plt",
    "scipy": "import scipy",
    "oc": f"import {HELPERS} as oc",
    "pyoctave_ml": "import pyoctave_ml",
}
_WRITTEN = """abs all any bool callable chr complex dict enumerate float getattr hasattr input int
isinstance iter len list locals map max min next open ord print range repr reversed round set slice
sorted str sum tuple type zip"""
_AMBIGUOUS = ("l", "I", "O")  # Ruff's default rules refuse them.
_TAKEN = {*keyword.kwlist, *IMPORTS, *_WRITTEN.split()} | {
    name for name in dir(builtins) if name[0].isupper() or name[0] == "_"
}


def function_name(name: str) -> str:
    """A function in a package is known by its last name."""
    name = name.rpartition(".")[2]
    return f"{name}_" if name in _TAKEN or name in _AMBIGUOUS else name


class Names:
    """Those of one function or script. Our own temporaries start with an underscore."""

    def __init__(self, used: Iterable[str]) -> None:
        self._used = set(used)
        self.homes: dict[str, str] = {}  # A global or a persistent variable is an attribute.

    def __getitem__(self, name: str) -> str:
        python = name
        if name in _TAKEN or name in _AMBIGUOUS or name.startswith("_"):
            python = f"{name}_"
            while python in self._used:
                python += "_"
        return f"{self.homes[name]}.{python}" if name in self.homes else python
