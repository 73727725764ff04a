"""One logistic classifier for each class, and the choice between them."""

import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from pyoctave_ml.compat.arguments import (
    Array,
    as_array,
    as_count,
    as_matrix,
    as_scalar,
    mismatch,
    size_of,
)
from pyoctave_ml.compat.extrema import index_of_max
from pyoctave_ml.compat.labels import Labels, as_labels, label_column
from pyoctave_ml.compat.options import as_options
from pyoctave_ml.models.joint_descent import JointDescent
from pyoctave_ml.models.logistic import ADD_ONES, probabilities
from pyoctave_ml.models.products import products_with
from pyoctave_ml.optimize.conjugate_gradients import as_length
from pyoctave_ml.optimize.fmincg import print_progress, shows_progress

ITERATIONS = 50


class Training(NamedTuple):
    """The weights, and for each class its cost after each successful line search."""

    all_theta: Array
    histories: list[list[float]]


def oneVsAll(
    X: Any, y: Any, num_of_classes: Any, lambda_: Any, *, options: Mapping[str, Any] | None = None
) -> Array:
    """Train one classifier for each class, and return their weights as num_of_classes x n.

    `X` is m x n, dense or sparse, and holds its column of ones. `y` is m labels from 1 to
    `num_of_classes`. Row k is what `fmincg` makes of `lrCostFunction` on `y == k`, from zeros.
    `options` may set `MaxIter` (default 50) and `Display`.

    >>> X, y = [[1, -2], [1, -1], [1, 1], [1, 2]], [1, 1, 2, 2]
    >>> float(np.mean(predictOneVsAll(X, oneVsAll(X, y, 2, 0.1)) == y))
    1.0
    """
    return train_one_vs_all(X, y, num_of_classes, lambda_, options=options).all_theta


def predictOneVsAll(X: Any, all_theta: Any) -> Labels:
    """Return the most probable class of each row of `X`, as an m x 1 column of 1-based labels.

    The first of equal probabilities wins, and NaN is skipped. `p == y` takes the shape of `y`.
    """
    return predict_one_vs_all(X, all_theta)


def train_one_vs_all(
    X: Any,
    y: Any,
    num_of_classes: Any,
    lambda_: Any,
    *,
    iterations: int = ITERATIONS,
    options: Mapping[str, Any] | None = None,
    progress: Callable[[int, list[float]], None] | None = None,
    add_ones: bool = False,
    count_name: str = "num_of_classes",
) -> Training:
    """`oneVsAll`, with the cost histories. `MaxIter` in `options` overrides `iterations`.

    `progress` is given each iteration's number and the cost of every class. With `add_ones`, the
    column of ones is implied. `count_name` is what errors call `num_of_classes`.
    """
    X = as_matrix("oneVsAll", "X", X, sparse=True)
    classes = as_count("oneVsAll", count_name, num_of_classes, least=1)
    labels = as_labels("oneVsAll", "y", y, classes, count_name)
    lambda_ = as_scalar("oneVsAll", "lambda", lambda_)
    settings = as_options("oneVsAll", options)
    length, reduction = as_length("oneVsAll", settings.get("MaxIter", iterations))
    progress = progress or (print_progress if shows_progress(settings) else None)
    if X.shape[0] != labels.size:
        raise mismatch("oneVsAll", "X", X, "y", labels, "give one label for each row")
    if not labels.size:
        raise ValueError(f"oneVsAll: X is {size_of(X)}; give at least one example")
    if not add_ones and (X[:, :1] == 1).sum() != labels.size:
        raise ValueError(
            f"oneVsAll: X is {size_of(X)} and its first column is not all ones; {ADD_ONES}"
        )

    in_class = (labels == np.arange(1, classes + 1)[:, None]).astype(np.float64)
    with np.errstate(all="ignore"), products_with(X, classes, add_ones=add_ones) as products:
        training = JointDescent(products, in_class, lambda_, length, reduction)
        if not np.isfinite(training.descents[0].direction).all():
            warnings.warn(
                "oneVsAll: X or lambda holds NaN or Inf, so the weights stay zero, as in Octave; "
                "drop or fill the missing values",
                stacklevel=3,
            )
        iteration = 0
        while training.active:
            training.iterate()
            iteration += 1
            if progress:
                progress(iteration, [descent.value for descent in training.descents])
    return Training(training.all_theta, [descent.history for descent in training.descents])


@np.errstate(all="ignore")
def predict_one_vs_all(X: Any, all_theta: Any, *, add_ones: bool = False) -> Labels:
    """`predictOneVsAll`. With `add_ones`, the column of ones is implied."""
    all_theta = np.atleast_1d(as_array("predictOneVsAll", "all_theta", all_theta))
    X = as_matrix("predictOneVsAll", "X", X, columns=all_theta.shape[-1] - add_ones, sparse=True)
    all_theta = as_matrix("predictOneVsAll", "all_theta", all_theta, columns=X.shape[1] + add_ones)
    features = all_theta.shape[1] - add_ones
    if X.shape[1] != features:
        lacks_ones = X.shape[1] + 1 == features and not add_ones
        remedy = ADD_ONES if lacks_ones else f"these weights need {features} columns in X"
        raise mismatch("predictOneVsAll", "X", X, "all_theta", all_theta, remedy)
    if not len(all_theta):
        raise ValueError(f"predictOneVsAll: all_theta is {size_of(all_theta)}; give it a class")
    with products_with(X, len(all_theta), add_ones=add_ones) as products:
        scores = products.scores(all_theta)
    return label_column(index_of_max(probabilities(scores).T))
