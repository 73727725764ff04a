"""Linear regression.

With X of m x n, holding its column of ones, and the first weight spared the penalty:

    J    = (|X theta - y|^2 + lambda |theta(2:end)|^2) / (2m)
    grad = (X'(X theta - y) + lambda [0; theta(2:end)]) / m
"""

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
)
from pyoctave_ml.models.blocks import row_blocks
from pyoctave_ml.models.linear_algebra import pinv
from pyoctave_ml.models.logistic import ADD_ONES, Cost
from pyoctave_ml.optimize.fmincg import fmincg

ITERATIONS = 200
LAMBDAS = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
LARGE = 5000  # Elements of X. Below this, a product costs little more than its call.
NARROW = 32  # Columns of X.


class Descended(NamedTuple):
    theta: Array
    J_history: Array


class LearningCurve(NamedTuple):
    error_train: Array
    error_val: Array


class ValidationCurve(NamedTuple):
    lambda_vec: Array
    error_train: Array
    error_val: Array


class Examples(NamedTuple):
    """Rows whose squared residuals add up to those of `m` examples."""

    X: Array
    y: Array
    m: float

    def error(self, theta: Array) -> float:
        """The cost without the penalty."""
        residuals = self.X.dot(theta) - self.y
        return float(residuals.dot(residuals) / (2 * self.m))

    def cost(self, theta: Array, lambda_: float) -> tuple[float, Array]:
        residuals = self.X.dot(theta) - self.y
        penalised = theta.copy()
        penalised[:1] = 0
        J = (residuals.dot(residuals) + lambda_ * penalised.dot(penalised)) / (2 * self.m)
        return float(J), (residuals.dot(self.X) + lambda_ * penalised) / self.m

    def trained(self, lambda_: float) -> Array:
        start = np.zeros(self.X.shape[1])
        return fmincg(self.cost, start, {"MaxIter": ITERATIONS}, lambda_).X

    def first(self, count: int) -> "Examples":
        return Examples(self.X[:count], self.y[:count], count)

    def condensed(self, passes: int) -> "Examples":
        """The same cost in n + 1 rows, if finding them takes less than so many passes over X.

        They are the R of [X y] = QR. Unlike X'X, it keeps the digits of a small residual.
        """
        rows, n = self.X.shape
        if self.X.size < LARGE or rows < 4 * n or passes < 20 + n:
            return self
        R = np.empty((0, n + 1))
        for block in row_blocks((rows, 4 * n), least=8 * n):
            more = np.column_stack([self.X[block], self.y[block]])
            R = np.asarray(np.linalg.qr(np.vstack([R, more]), mode="r"))
        return Examples(R[:, :n].copy(), R[:, n].copy(), self.m)


def computeCost(X: Any, y: Any, theta: Any) -> float:
    """Return half the mean squared error of `X @ theta`.

    >>> computeCost([[1, 1], [1, 2]], [1, 3], [0, 1])
    0.25
    """
    return _error("computeCost", X, y, theta)


def computeCostMulti(X: Any, y: Any, theta: Any) -> float:
    """The same as `computeCost`, which takes any number of features."""
    return _error("computeCostMulti", X, y, theta)


def gradientDescent(X: Any, y: Any, theta: Any, alpha: Any, num_iters: Any) -> Descended:
    """Take `num_iters` steps of rate `alpha`. `J_history` is the column of costs after each."""
    return _descend("gradientDescent", X, y, theta, alpha, num_iters)


def gradientDescentMulti(X: Any, y: Any, theta: Any, alpha: Any, num_iters: Any) -> Descended:
    """The same as `gradientDescent`, which takes any number of features."""
    return _descend("gradientDescentMulti", X, y, theta, alpha, num_iters)


@np.errstate(all="ignore")
def normalEqn(X: Any, y: Any) -> Array:
    """Return the column of least-squares weights, `pinv(X'X) X'y`."""
    X, y, _ = _examples("normalEqn", X, y)
    if X.size < LARGE or X.shape[1] > NARROW:
        XX, Xy = X.T.dot(X), y.dot(X)
    else:
        # BLAS's routine for X'X is slow on a narrow X. With a copy, NumPy calls the general one.
        XX = Xy = 0
        for block in row_blocks(X.shape):
            XX, Xy = XX + X[block].T @ X[block].copy("K"), Xy + y[block] @ X[block]
    theta: Array = pinv(XX).dot(Xy)
    return theta[:, None]


@np.errstate(all="ignore")
def linearRegCostFunction(X: Any, y: Any, theta: Any, lambda_: Any) -> Cost:
    """Return the regularised cost of `theta`, and its gradient in the shape of `theta`."""
    examples, weights = _model("linearRegCostFunction", X, y, theta)
    J, grad = examples.cost(weights, as_scalar("linearRegCostFunction", "lambda", lambda_))
    return Cost(J, shaped_like(grad, theta))


@np.errstate(all="ignore")
def trainLinearReg(X: Any, y: Any, lambda_: Any) -> Array:
    """Return the column of weights that 200 iterations of `fmincg` reach from zeros."""
    examples = _examples("trainLinearReg", X, y)
    lambda_ = as_scalar("trainLinearReg", "lambda", lambda_)
    return examples.condensed(ITERATIONS).trained(lambda_)[:, None]


@np.errstate(all="ignore")
def learningCurve(X: Any, y: Any, Xval: Any, yval: Any, lambda_: Any) -> LearningCurve:
    """Train on the first 1, 2, ... m rows. Return the errors on those, and on all of `Xval`."""
    training, validation = _split("learningCurve", X, y, Xval, yval)
    lambda_ = as_scalar("learningCurve", "lambda", lambda_)
    errors = np.empty((2, len(training.y), 1))
    for last in range(len(training.y)):
        seen = training.first(last + 1).condensed(ITERATIONS)
        theta = seen.trained(lambda_)
        errors[:, last, 0] = seen.error(theta), validation.error(theta)
    return LearningCurve(*errors)


@np.errstate(all="ignore")
def validationCurve(X: Any, y: Any, Xval: Any, yval: Any) -> ValidationCurve:
    """Train with ten lambdas from 0 to 10. Return them, and the errors on `X` and on `Xval`."""
    training, validation = _split("validationCurve", X, y, Xval, yval)
    training = training.condensed(ITERATIONS * len(LAMBDAS))
    thetas = [training.trained(lambda_) for lambda_ in LAMBDAS]
    columns = [LAMBDAS, [*map(training.error, thetas)], [*map(validation.error, thetas)]]
    return ValidationCurve(*np.array(columns)[:, :, None])


@np.errstate(all="ignore")
def _error(function: str, X: Any, y: Any, theta: Any) -> float:
    examples, weights = _model(function, X, y, theta)
    return examples.error(weights)


@np.errstate(all="ignore")
def _descend(function: str, X: Any, y: Any, theta: Any, alpha: Any, num_iters: Any) -> Descended:
    examples, weights = _model(function, X, y, theta)
    steps = as_count(function, "num_iters", num_iters)
    rate = as_scalar(function, "alpha", alpha) / examples.m
    X, y, m = examples.condensed(steps)
    weights, squares = weights.copy(), np.empty(steps)
    residuals = X.dot(weights) - y
    for step in range(steps):
        weights -= rate * residuals.dot(X)
        residuals = X.dot(weights) - y
        squares[step] = residuals.dot(residuals)
    return Descended(shaped_like(weights, theta), squares[:, None] / (2 * m))


def _examples(
    function: str, X: Any, y: Any, columns: int | None = None, suffix: str = ""
) -> Examples:
    X = as_matrix(function, "X" + suffix, X, columns=columns)
    y = as_vector(function, "y" + suffix, y)
    if len(X) != y.size:
        raise mismatch(function, "X" + suffix, X, "y" + suffix, y, "give one answer for each row")
    return Examples(X, y, np.float64(y.size))  # With none, a cost is NaN, not ZeroDivisionError.


def _model(function: str, X: Any, y: Any, theta: Any) -> tuple[Examples, Array]:
    weights = as_vector(function, "theta", theta)
    examples = _examples(function, X, y, weights.size)
    n = examples.X.shape[1]
    if n != weights.size:
        remedy = ADD_ONES if n + 1 == weights.size else "give one weight for each column"
        raise mismatch(function, "X", examples.X, "theta", weights, remedy)
    return examples, weights


def _split(function: str, X: Any, y: Any, Xval: Any, yval: Any) -> tuple[Examples, Examples]:
    training = _examples(function, X, y)
    validation = _examples(function, Xval, yval, training.X.shape[1], "val")
    if training.X.shape[1] != validation.X.shape[1]:
        raise mismatch(function, "X", training.X, "Xval", validation.X, "give the same columns")
    return training, validation
