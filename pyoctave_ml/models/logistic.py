"""Logistic regression.

With X of m x n, h = sigmoid(X theta), and the first weight spared the penalty:

    J    = (-y'log(h) - (1-y)'log(1-h)) / m + lambda / (2m) * sum(theta(2:end) .^ 2)
    grad = X'(h-y) / m + lambda / m * [0; theta(2:end)]

The formulas are taken literally. J is NaN or Inf where h rounds to 0 or 1, and that steers
fmincg, so a stabilised cost would train another model than Octave does.
"""

from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import Array, as_array, as_matrix, as_scalar, as_vector, mismatch

ADD_ONES = "add the column of ones with np.column_stack([np.ones(len(X)), X])"

_ONE = np.array(1.0)  # NumPy would convert a Python number anew in each call.


class Cost(NamedTuple):
    """A cost and its gradient."""

    J: float
    grad: Array


@np.errstate(all="ignore")
def sigmoid(z: Any) -> Any:
    """Return 1 / (1 + exp(-z)) for each element: a float for a number, else an array like `z`.

    >>> sigmoid(0), sigmoid([-800, 40])
    (0.5, array([0., 1.]))
    """
    scores = as_array("sigmoid", "z", z)
    return probabilities(scores) if scores.ndim else float(1 / (1 + np.exp(-scores)))


def costFunctionReg(theta: Any, X: Any, y: Any, lambda_: Any) -> Cost:
    """Return the regularised logistic cost of `theta`, and its gradient in the shape of `theta`.

    `X` is m x n and holds its column of ones. `y` is m answers, 0 or 1.
    """
    return logistic_cost("costFunctionReg", theta, X, y, lambda_)


def lrCostFunction(theta: Any, X: Any, y: Any, lambda_: Any) -> Cost:
    """As `costFunctionReg`, but `grad[0]` is the mean error whatever the first column of `X` holds.

    >>> lrCostFunction([0, 0], [[1, 2], [1, 4]], [0, 1], 1)
    Cost(J=0.6931471805599453, grad=array([ 0. , -0.5]))
    """
    return logistic_cost("lrCostFunction", theta, X, y, lambda_, assume_ones=True)


@np.errstate(all="ignore")
def logistic_cost(
    function: str, theta: Any, X: Any, y: Any, lambda_: Any, *, assume_ones: bool = False
) -> Cost:
    """The cost behind the public names. `function` is the one that errors begin with."""
    theta = as_array(function, "theta", theta)
    weights = as_vector(function, "theta", theta)
    X = as_matrix(function, "X", X, columns=weights.size, sparse=True)
    y = as_vector(function, "y", y)
    lambda_ = as_scalar(function, "lambda", lambda_)
    if X.shape[1] != weights.size:
        remedy = ADD_ONES if X.shape[1] + 1 == weights.size else "give one weight for each column"
        raise mismatch(function, "X", X, "theta", weights, remedy)
    if X.shape[0] != y.size:
        raise mismatch(function, "X", X, "y", y, "give one answer for each row")

    m = np.float64(y.size)  # With no examples the answer is NaN, not ZeroDivisionError.
    likelihood, errors = log_likelihood(X @ weights, y, _ONE - y)
    J = -likelihood / m + lambda_ / (2 * m) * weights[1:].dot(weights[1:])
    sums = errors @ X
    if assume_ones:
        sums[:1] = errors.sum()
    return Cost(float(J), penalised_gradient(sums, weights, lambda_, m).reshape(theta.shape))


def probabilities(scores: Array) -> Array:
    """The sigmoid of an array, in one new array. The caller silences overflow."""
    h = np.negative(scores)
    np.exp(h, h)
    np.add(h, _ONE, h)
    np.divide(_ONE, h, h)
    return h


def log_likelihood(scores: Array, y: Array, not_y: Array) -> tuple[Array, Array]:
    """Return y'log(h) + (1-y)'log(1-h) and the errors h - y, for each row of scores."""
    h = probabilities(scores)
    logs = np.log(h)
    total = np.vecdot(y, logs)
    np.log(np.subtract(_ONE, h, logs), logs)
    return total + np.vecdot(not_y, logs), np.subtract(h, y, h)


def penalised_gradient(sums: Array, theta: Array, lambda_: float, m: float) -> Array:
    """Return the gradient for each row of `theta`, given the sums X'(h-y)."""
    penalty = lambda_ / m * theta
    penalty[..., :1] = 0
    return sums / m + penalty
