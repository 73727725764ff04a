"""Exercise 3: one-vs-all classification, and a trained network's predictions.

Unlike the top-level functions of the same names, `oneVsAll` and `predictOneVsAll` add the column
of ones themselves, and `predictOneVsAll` takes the weights first.
"""

from collections.abc import Mapping
from typing import Any

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.compat.labels import Labels
from pyoctave_ml.models.logistic import Cost, logistic_cost, sigmoid
from pyoctave_ml.models.network import predict
from pyoctave_ml.models.one_vs_all import predict_one_vs_all, train_one_vs_all
from pyoctave_ml.optimize.fmincg import fmincg

__all__ = ["fmincg", "lrCostFunction", "oneVsAll", "predict", "predictOneVsAll", "sigmoid"]


def lrCostFunction(theta: Any, X: Any, y: Any, lambda_: Any) -> Cost:
    """The same as `costFunctionReg`: `grad[0]` comes from the real first column of `X`."""
    return logistic_cost("lrCostFunction", theta, X, y, lambda_)


def oneVsAll(
    X: Any, y: Any, num_labels: Any, lambda_: Any, *, options: Mapping[str, Any] | None = None
) -> Array:
    """Train a classifier for each label, and return their weights as num_labels x (n + 1).

    `X` is m x n, with no column of ones. `options` may set `MaxIter` (default 50) and `Display`.
    """
    return train_one_vs_all(
        X, y, num_labels, lambda_, options=options, add_ones=True, count_name="num_labels"
    ).all_theta


def predictOneVsAll(all_theta: Any, X: Any) -> Labels:
    """Return the most probable label of each row of `X`, which has no column of ones."""
    return predict_one_vs_all(X, all_theta, add_ones=True)
