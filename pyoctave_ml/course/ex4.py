"""Exercise 4: training a neural network."""

from pyoctave_ml.models.network import (
    computeNumericalGradient,
    debugInitializeWeights,
    nnCostFunction,
    predict,
    randInitializeWeights,
    sigmoidGradient,
)

__all__ = [
    "computeNumericalGradient",
    "debugInitializeWeights",
    "nnCostFunction",
    "predict",
    "randInitializeWeights",
    "sigmoidGradient",
]
