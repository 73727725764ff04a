"""Octave's constants and its functions of one element, as handles and translations both have them.

Each function is NumPy's, or one of arithmetic.py, so a translation can call it by its name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from . import arithmetic

# Each has the Python that a translation writes, and its value.
CONSTANTS: dict[str, tuple[str, Any]] = {
    "pi": ("np.pi", np.pi),
    "e": ("np.e", np.e),
    "eps": ("np.finfo(float).eps", np.finfo(float).eps),
    "realmax": ("np.finfo(float).max", np.finfo(float).max),
    "realmin": ("np.finfo(float).tiny", np.finfo(float).tiny),
    "true": ("True", True),
    "false": ("False", False),
    **dict.fromkeys(("Inf", "inf"), ("np.inf", np.inf)),
    **dict.fromkeys(("NaN", "nan"), ("np.nan", np.nan)),
    **dict.fromkeys("ijIJ", ("1j", 1j)),
}
_SAME = """sin cos tan sinh cosh tanh exp expm1 sqrt cbrt log log2 log10 log1p sign floor ceil real
imag conj angle isnan isinf isfinite deg2rad rad2deg"""
PLAIN: dict[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in _SAME.split()},
    **{
        f"a{name}{h}": getattr(np, f"arc{name}{h}")
        for name in ("sin", "cos", "tan")
        for h in ("", "h")
    },
    "abs": np.abs,
    "fix": np.trunc,
    "round": arithmetic.rounded,
    "sind": arithmetic.sind,
    "cosd": arithmetic.cosd,
}
# Outside its real domain each of these is complex, where the plain one is NaN.
EXTENDED: dict[str, Callable[..., Any]] = {
    **{name: getattr(np.emath, name) for name in ("sqrt", "log", "log2", "log10")},
    **{name: getattr(arithmetic, name) for name in ("asin", "acos", "acosh", "atanh", "log1p")},
}
RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh"}
