"""Statistics of the columns of a matrix."""

from typing import Any

import numpy as np


def zscore(x: Any, axis: int = 0, ddof: int = 1) -> tuple[Any, Any, Any]:
    """The standard scores, the mean and the standard deviation. What has no spread scores 0."""
    mean, spread = np.mean(x, axis), np.std(x, axis, ddof=ddof * (x.shape[axis] > 1))
    divisor = np.expand_dims(np.where(spread == 0, 1, spread), axis)
    return (x - np.expand_dims(mean, axis)) / divisor, mean, spread


def cov(X: Any, bias: bool = False) -> Any:
    """The covariances of the columns. A single row is taken for a column."""
    X = X.T if len(X) == 1 else X
    return np.atleast_2d(np.cov(X, rowvar=False, bias=bias or len(X) == 1))


def corr(X: Any, Y: Any) -> Any:
    """The correlation of each column of X with each of Y."""
    return np.corrcoef(X, Y, rowvar=False)[: X.shape[1], X.shape[1] :]
