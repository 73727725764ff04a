"""Octave's machine-learning functions, in Python."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pyoctave_ml.compat.load import load as load
    from pyoctave_ml.compat.options import optimget as optimget
    from pyoctave_ml.compat.options import optimset as optimset
    from pyoctave_ml.compat.random import rand as rand
    from pyoctave_ml.compat.random import randi as randi
    from pyoctave_ml.compat.random import randn as randn
    from pyoctave_ml.compat.random import randperm as randperm
    from pyoctave_ml.compat.random import rng as rng
    from pyoctave_ml.models.logistic import costFunctionReg as costFunctionReg
    from pyoctave_ml.models.logistic import lrCostFunction as lrCostFunction
    from pyoctave_ml.models.logistic import sigmoid as sigmoid
    from pyoctave_ml.models.one_vs_all import oneVsAll as oneVsAll
    from pyoctave_ml.models.one_vs_all import predictOneVsAll as predictOneVsAll
    from pyoctave_ml.optimize.fmincg import fmincg as fmincg
    from pyoctave_ml.optimize.fminunc import fminunc as fminunc
else:
    # Imported on first use: pytest loads this package as a plugin in every project beside it.
    _HOMES = {
        "costFunctionReg": "models.logistic",
        "fmincg": "optimize.fmincg",
        "fminunc": "optimize.fminunc",
        "load": "compat.load",
        "lrCostFunction": "models.logistic",
        "oneVsAll": "models.one_vs_all",
        "optimget": "compat.options",
        "optimset": "compat.options",
        "predictOneVsAll": "models.one_vs_all",
        "rand": "compat.random",
        "randi": "compat.random",
        "randn": "compat.random",
        "randperm": "compat.random",
        "rng": "compat.random",
        "sigmoid": "models.logistic",
    }
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
