"""Octave's machine-learning functions, in Python."""

from pyoctave_ml.compat.load import load
from pyoctave_ml.compat.options import optimget, optimset
from pyoctave_ml.models.logistic import costFunctionReg, lrCostFunction, sigmoid
from pyoctave_ml.models.one_vs_all import oneVsAll, predictOneVsAll
from pyoctave_ml.optimize.fmincg import fmincg
from pyoctave_ml.optimize.fminunc import fminunc

__all__ = [
    "costFunctionReg",
    "fmincg",
    "fminunc",
    "load",
    "lrCostFunction",
    "oneVsAll",
    "optimget",
    "optimset",
    "predictOneVsAll",
    "sigmoid",
]
