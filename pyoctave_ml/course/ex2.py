"""Exercise 2: logistic regression."""

from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import as_matrix, as_vector, mismatch
from pyoctave_ml.compat.labels import Labels, label_column
from pyoctave_ml.models.features import mapFeature
from pyoctave_ml.models.logistic import (
    ADD_ONES,
    Cost,
    costFunctionReg,
    logistic_cost,
    probabilities,
    sigmoid,
)

__all__ = ["costFunction", "costFunctionReg", "mapFeature", "predict", "sigmoid"]


def costFunction(theta: Any, X: Any, y: Any) -> Cost:
    """Return the logistic cost with no penalty, and its gradient in the shape of `theta`."""
    return logistic_cost("costFunction", theta, X, y, 0.0)


@np.errstate(all="ignore")
def predict(theta: Any, X: Any) -> Labels:
    """Return an m x 1 column: 1 where the probability is at least 0.5, and 0 elsewhere.

    `X` holds its column of ones. `p == y` takes the shape of `y`.
    """
    theta = as_vector("predict", "theta", theta)
    X = as_matrix("predict", "X", X, columns=theta.size, sparse=True)
    if X.shape[1] != theta.size:
        remedy = ADD_ONES if X.shape[1] + 1 == theta.size else ""
        raise mismatch("predict", "X", X, "theta", theta, remedy)
    return label_column(probabilities(X @ theta) >= 0.5)
