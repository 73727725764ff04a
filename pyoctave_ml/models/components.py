"""Principal components."""

from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_count, as_matrix, mismatch, size_of


class Components(NamedTuple):
    U: Array
    S: Array


@np.errstate(all="ignore")
def pca(X: Any) -> Components:
    """Return the SVD of X'X / m: directions as the columns of `U`, and the diagonal matrix `S`.

    `X` is already centred. The sign of a direction is arbitrary, as it is in Octave.
    """
    X = as_matrix("pca", "X", X)
    covariance = X.T.dot(X) / len(X)
    if np.count_nonzero(np.isfinite(covariance)) < covariance.size:
        raise ValueError(
            f"pca: X is {size_of(X)} and X'X / m holds NaN or Inf; drop missing values, "
            "and constant columns, which featureNormalize turns into NaN"
        )
    U, variances, _ = np.linalg.svd(covariance)
    return Components(U, np.diag(variances))


@np.errstate(all="ignore")
def projectData(X: Any, U: Any, K: Any) -> Array:
    """Return the m x K coordinates of the rows of `X` along the first `K` columns of `U`."""
    directions = _directions("projectData", U, K)
    X = as_matrix("projectData", "X", X, columns=len(directions))
    if X.shape[1] != len(directions):
        raise mismatch("projectData", "X", X, "U(:, 1:K)", directions)
    Z: Array = X @ directions
    return Z


@np.errstate(all="ignore")
def recoverData(Z: Any, U: Any, K: Any) -> Array:
    """Return the points with the coordinates `Z` along the first `K` columns of `U`."""
    directions = _directions("recoverData", U, K)
    Z = as_matrix("recoverData", "Z", Z, columns=directions.shape[1])
    if Z.shape[1] != directions.shape[1]:
        raise mismatch("recoverData", "Z", Z, "U(:, 1:K)", directions)
    X_rec: Array = Z @ directions.T
    return X_rec


def _directions(function: str, U: Any, K: Any) -> Array:
    matrix = as_matrix(function, "U", U)
    count = as_count(function, "K", K)
    if count > matrix.shape[1]:
        raise ValueError(f"{function}: U is {size_of(matrix)}, too few columns for K = {count}")
    return matrix[:, :count]
