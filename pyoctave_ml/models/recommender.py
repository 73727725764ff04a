"""Collaborative filtering. The ratings Y are movies x users, and R is 1 where there is one."""

from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import (
    Array,
    as_count,
    as_matrix,
    as_scalar,
    as_vector,
    mismatch,
    shaped_like,
    size_of,
)
from pyoctave_ml.models.blocks import row_blocks
from pyoctave_ml.models.logistic import Cost


class Ratings(NamedTuple):
    Ynorm: Array
    Ymean: Array


@np.errstate(all="ignore")
def cofiCostFunc(
    params: Any, Y: Any, R: Any, num_users: Any, num_movies: Any, num_features: Any, lambda_: Any
) -> Cost:
    """Return the cost of predicting the ratings as X Theta', and its gradient in `params`' shape.

    `params` is X (movies x features) and then Theta (users x features), column by column.
    """
    name = "cofiCostFunc"
    weights = as_vector(name, "params", params)
    users = as_count(name, "num_users", num_users, least=1)
    movies = as_count(name, "num_movies", num_movies, least=1)
    features = as_count(name, "num_features", num_features, least=1)
    lambda_ = as_scalar(name, "lambda", lambda_)
    Y, R = _ratings(name, Y, R, users)
    if Y.shape != (movies, users):
        raise ValueError(
            f"{name}: Y is {size_of(Y)} but num_movies x num_users is {movies}x{users}"
        )
    if weights.size != (movies + users) * features:
        raise ValueError(
            f"{name}: params has {weights.size} elements but {movies} movies and {users} users "
            f"with {features} features need {(movies + users) * features}"
        )

    def unrolled(flat: Array) -> tuple[Array, Array]:
        split = movies * features
        return flat[:split].reshape(features, -1).T, flat[split:].reshape(features, -1).T

    grad = lambda_ * weights
    (X, Theta), (X_grad, Theta_grad) = unrolled(weights), unrolled(grad)
    if Y.flags.c_contiguous:
        squares = _add_gradients(Y, R, X, Theta, X_grad, Theta_grad)
    else:  # Movies and users can swap roles, so that Y is read in the order of its memory.
        squares = _add_gradients(Y.T, R.T, Theta, X, Theta_grad, X_grad)
    return Cost((squares + lambda_ * float(weights.dot(weights))) / 2, shaped_like(grad, params))


def _add_gradients(Y: Array, R: Array, A: Array, B: Array, A_grad: Array, B_grad: Array) -> float:
    """Return the squared error of A B' against Y, and add its share to the two gradients."""
    squares = 0.0
    for block in row_blocks(Y.shape, least=2 * B.shape[1]):
        errors = A[block] @ B.T
        errors -= Y[block]
        errors *= R[block]
        squares += float(np.vdot(errors, errors))
        A_grad[block] += errors @ B
        B_grad += errors.T @ A[block]
    return squares


@np.errstate(all="ignore")
def normalizeRatings(Y: Any, R: Any) -> Ratings:
    """Subtract each movie's mean rating from its ratings. `Ynorm` is 0 where `R` is not 1.

    `Ymean` is a column, with NaN for a movie that nobody rated.
    """
    Y, R = _ratings("normalizeRatings", Y, R)
    rated = R if R.dtype == bool else R == 1
    Ynorm = np.where(rated, Y, 0)
    Ymean = Ynorm.sum(axis=1, keepdims=True) / rated.sum(axis=1, keepdims=True)
    np.subtract(Ynorm, Ymean, out=Ynorm, where=rated)
    return Ratings(Ynorm, Ymean)


def _ratings(function: str, Y: Any, R: Any, users: int | None = None) -> tuple[Array, Any]:
    Y = as_matrix(function, "Y", Y, columns=users)
    # A mask stays as it is: making floats of it would take as long as the cost.
    if not (type(R) is np.ndarray and R.dtype == bool and R.ndim == 2):
        R = as_matrix(function, "R", R, columns=users)
    if Y.shape != R.shape:
        raise mismatch(function, "Y", Y, "R", R)
    return Y, R
