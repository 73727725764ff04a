"""A neural network with one hidden layer.

Theta1 is hidden x (1 + inputs) and Theta2 is labels x (1 + hidden), with the biases in their first
columns. `nn_params` is both, unrolled column by column. Activations here have a row for each unit
and a column for each example.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import (
    Array,
    as_array,
    as_count,
    as_matrix,
    as_scalar,
    as_vector,
    mismatch,
    shaped_like,
    size_of,
)
from pyoctave_ml.compat.extrema import index_of_max
from pyoctave_ml.compat.labels import Labels, as_labels, label_column
from pyoctave_ml.models.logistic import Cost, log_likelihood, penalised_gradient, probabilities
from pyoctave_ml.models.products import products_with
from pyoctave_ml.models.randomness import Seed, uniform_within
from pyoctave_ml.optimize.differences import central_changes, first_output

INITIAL_RANGE = 0.12
STEP = 1e-4


@np.errstate(all="ignore")
def sigmoidGradient(z: Any) -> Any:
    """Return the slope of the sigmoid: a float for a number, else an array like `z`.

    >>> sigmoidGradient(0)
    0.25
    """
    scores = as_array("sigmoidGradient", "z", z)
    h = probabilities(scores if scores.ndim else scores[None])
    h *= 1 - h
    return h if scores.ndim else float(h[0])


@np.errstate(all="ignore")
def predict(Theta1: Any, Theta2: Any, X: Any) -> Labels:
    """Return the network's label for each row of `X`, which has no column of ones.

    The result is m x 1 and 1-based, and `p == y` takes the shape of `y`.
    """
    Theta1 = as_array("predict", "Theta1", Theta1)
    Theta1 = as_matrix("predict", "Theta1", Theta1, columns=Theta1.size)
    Theta2 = as_matrix("predict", "Theta2", Theta2, columns=len(Theta1) + 1)
    X = as_matrix("predict", "X", X, columns=Theta1.shape[1] - 1, sparse=True)
    if Theta1.shape[1] != X.shape[1] + 1:
        remedy = "Theta1 needs a column of biases, and one for each column of X"
        raise mismatch("predict", "X", X, "Theta1", Theta1, remedy)
    if Theta2.shape[1] != len(Theta1) + 1 or not len(Theta2):
        remedy = "Theta2 needs a column of biases, and one for each row of Theta1"
        raise mismatch("predict", "Theta1", Theta1, "Theta2", Theta2, remedy)
    with products_with(X, len(Theta1), add_ones=True) as inputs:
        scores = _output_scores(Theta2, probabilities(inputs.scores(Theta1)))
    return label_column(index_of_max(probabilities(scores).T))


@np.errstate(all="ignore")
def nnCostFunction(
    nn_params: Any,
    input_layer_size: Any,
    hidden_layer_size: Any,
    num_labels: Any,
    X: Any,
    y: Any,
    lambda_: Any,
) -> Cost:
    """Return the network's regularised cost, and its gradient in the shape of `nn_params`.

    `X` is m x input_layer_size, with no column of ones. `y` is m labels from 1 to `num_labels`.
    """
    name = "nnCostFunction"
    params = as_vector(name, "nn_params", nn_params)
    n = as_count(name, "input_layer_size", input_layer_size, least=1)
    units = as_count(name, "hidden_layer_size", hidden_layer_size, least=1)
    classes = as_count(name, "num_labels", num_labels, least=1)
    X = as_matrix(name, "X", X, columns=n, sparse=True)
    labels = as_labels(name, "y", y, classes, "num_labels")
    lambda_ = as_scalar(name, "lambda", lambda_)
    split = units * (n + 1)
    if params.size != split + classes * (units + 1):
        raise ValueError(
            f"{name}: nn_params has {params.size} elements but layers of {n}, {units} and "
            f"{classes} units need {split + classes * (units + 1)}"
        )
    if X.shape[1] != n:
        raise ValueError(f"{name}: X is {size_of(X)} but input_layer_size is {n}")
    if X.shape[0] != labels.size:
        raise mismatch(name, "X", X, "y", labels, "give one label for each row")

    m = np.float64(labels.size)
    Theta1, Theta2 = params[:split].reshape(-1, units).T, params[split:].reshape(-1, classes).T
    Y = (labels == np.arange(1, classes + 1)[:, None]).astype(np.float64)
    with products_with(X, units, add_ones=True) as inputs:
        hidden = probabilities(inputs.scores(Theta1))
        likelihoods, delta2 = log_likelihood(_output_scores(Theta2, hidden), Y, 1 - Y)
        sums2 = np.column_stack([delta2.sum(axis=1), delta2 @ hidden.T])
        delta1 = Theta2[:, 1:].T @ delta2
        delta1 *= hidden
        delta1 *= np.subtract(1, hidden, hidden)
        sums1 = inputs.sums(delta1)

    W1, W2 = params[units:split], params[split + classes :]
    J = -likelihoods.sum() / m + lambda_ / (2 * m) * (W1.dot(W1) + W2.dot(W2))
    layers = (sums1, Theta1), (sums2, Theta2)
    grad = np.concatenate([penalised_gradient(s, t, lambda_, m).ravel("F") for s, t in layers])
    return Cost(float(J), shaped_like(grad, nn_params))


def randInitializeWeights(L_in: Any, L_out: Any, *, rng: Seed = None) -> Array:
    """Return L_out x (1 + L_in) weights, uniform within 0.12 of zero. `rng` seeds the draw."""
    inputs = as_count("randInitializeWeights", "L_in", L_in)
    outputs = as_count("randInitializeWeights", "L_out", L_out)
    weights: Array = uniform_within(INITIAL_RANGE, (outputs, 1 + inputs), rng)
    return weights


def debugInitializeWeights(fan_out: Any, fan_in: Any) -> Array:
    """Return fan_out x (1 + fan_in) weights: sin(1) / 10, sin(2) / 10, ... column by column."""
    rows = as_count("debugInitializeWeights", "fan_out", fan_out)
    columns = as_count("debugInitializeWeights", "fan_in", fan_in) + 1
    # sin(a + b) needs a sine and a cosine for each row and each column, not one for each element.
    down, across = np.arange(1.0, rows + 1), np.arange(columns) * float(rows)
    by_row = np.array([np.sin(down), np.cos(down)]) / 10
    weights: Array = by_row.T @ np.array([np.cos(across), np.sin(across)])
    return weights


def computeNumericalGradient(J: Callable[[Any], Any], theta: Any) -> Array:
    """Return the gradient of `J` by central differences with a step of 1e-4, in `theta`'s shape.

    `J` gets points of that shape, and returns a value, or a value and more.
    """
    name = "computeNumericalGradient"
    if not callable(J):
        raise ValueError(f"{name}: J must be a function, not {type(J).__name__}")
    point = as_array(name, "theta", theta)

    def value(x: Array) -> float:
        return first_output(name, "J", J(x.reshape(point.shape)[()]))

    return (central_changes(value, point.ravel(), STEP) / (2 * STEP)).reshape(point.shape)


def _output_scores(Theta2: Array, hidden: Array) -> Array:
    scores = Theta2[:, 1:] @ hidden
    scores += Theta2[:, :1]
    return scores
