"""Exercise 2: logistic regression."""

import numpy as np

from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.suites.classifier import COST_FUNCTION_REG, SIGMOID
from pyoctave_ml.harness.suites.course import exercise
from pyoctave_ml.harness.suites.logistic import cost_specs, waive_cost
from pyoctave_ml.runtime.protocol.values import Value

_PREDICTION = "theta: n x 1, X: m x n with ones"


def _on_the_boundary(values: list[Value], rng: Rng) -> list[Value]:
    """Give one example a score of exactly zero, in any order of summation."""
    theta, X = (np.rint(4 * value) / 4 + 0.0 for value in values)
    theta[0] = 0.0 - rng.pick(list(X))[1:] @ theta[1:]
    return [theta, X]


EX2 = exercise(
    "ex2",
    SIGMOID,
    Contract("costFunction", cost_specs(""), waiver=waive_cost),
    COST_FUNCTION_REG,
    Contract(
        "predict",
        [
            *[spec(_PREDICTION)] * 4,
            spec(_PREDICTION, adjust=_on_the_boundary, edge="a probability of exactly 0.5"),
        ],
    ),
    Contract("mapFeature", [spec("X1: m x 1, X2: m x 1")]),
)
