"""Exercise 1: linear regression."""

import numpy as np

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.models.features import featureNormalize
from pyoctave_ml.models.linear import (
    computeCost,
    computeCostMulti,
    gradientDescent,
    gradientDescentMulti,
    normalEqn,
)

__all__ = [
    "computeCost",
    "computeCostMulti",
    "featureNormalize",
    "gradientDescent",
    "gradientDescentMulti",
    "normalEqn",
    "warmUpExercise",
]


def warmUpExercise() -> Array:
    """Return the 5 x 5 identity matrix."""
    return np.eye(5)
