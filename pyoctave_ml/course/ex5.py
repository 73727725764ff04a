"""Exercise 5: regularised linear regression, bias and variance."""

from pyoctave_ml.models.features import polyFeatures
from pyoctave_ml.models.linear import (
    learningCurve,
    linearRegCostFunction,
    trainLinearReg,
    validationCurve,
)

__all__ = [
    "learningCurve",
    "linearRegCostFunction",
    "polyFeatures",
    "trainLinearReg",
    "validationCurve",
]
