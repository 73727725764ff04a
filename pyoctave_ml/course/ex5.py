"""Exercise 5: regularised linear regression, bias and variance."""

from pyoctave_ml.models.features import featureNormalize, polyFeatures
from pyoctave_ml.models.linear import (
    learningCurve,
    linearRegCostFunction,
    trainLinearReg,
    validationCurve,
)
from pyoctave_ml.optimize.fmincg import fmincg

__all__ = [
    "featureNormalize",
    "fmincg",
    "learningCurve",
    "linearRegCostFunction",
    "polyFeatures",
    "trainLinearReg",
    "validationCurve",
]
