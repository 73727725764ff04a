"""Exercise 4: training a neural network."""

from pyoctave_ml.models.logistic import sigmoid
from pyoctave_ml.models.network import (
    computeNumericalGradient,
    debugInitializeWeights,
    nnCostFunction,
    predict,
    randInitializeWeights,
    sigmoidGradient,
)
from pyoctave_ml.optimize.fmincg import fmincg

__all__ = [
    "computeNumericalGradient",
    "debugInitializeWeights",
    "fmincg",
    "nnCostFunction",
    "predict",
    "randInitializeWeights",
    "sigmoid",
    "sigmoidGradient",
]
