"""Similarities between two vectors, for support vector machines."""

from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_scalar, as_vector, mismatch


@np.errstate(all="ignore")
def gaussianKernel(x1: Any, x2: Any, sigma: Any) -> float:
    """Return exp(-|x1 - x2|^2 / (2 sigma^2)).

    >>> round(gaussianKernel([1, 2, 1], [0, 4, -1], 2), 6)
    0.324652
    """
    x1, x2 = _pair("gaussianKernel", x1, x2)
    sigma = as_scalar("gaussianKernel", "sigma", sigma)
    difference = x1 - x2
    return float(np.exp(-difference.dot(difference) / (2 * sigma * sigma)))


@np.errstate(all="ignore")
def linearKernel(x1: Any, x2: Any) -> float:
    """Return the dot product of two vectors."""
    x1, x2 = _pair("linearKernel", x1, x2)
    return float(x1.dot(x2))


def _pair(function: str, x1: Any, x2: Any) -> tuple[Array, Array]:
    x1, x2 = as_vector(function, "x1", x1), as_vector(function, "x2", x2)
    if x1.size != x2.size:
        raise mismatch(function, "x1", x1, "x2", x2)
    return x1, x2
