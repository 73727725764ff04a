"""Exercise 2: logistic regression."""

import numpy as np

from pyoctave_ml.harness.contracts.classifier import COST_FUNCTION_REG, SIGMOID
from pyoctave_ml.harness.contracts.contract import Contract, exercise
from pyoctave_ml.harness.contracts.logistic import cost_specs, excuse_cost
from pyoctave_ml.harness.inputs.dice import Dice
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.worker.values import Value

_PREDICTION = "theta: n x 1, X: m x n with ones"


def _on_the_boundary(values: list[Value], dice: Dice) -> list[Value]:
    """Give one example a score of exactly zero, in any order of summation."""
    theta, X = (np.rint(4 * value) / 4 + 0.0 for value in values)
    theta[0] = 0.0 - dice.pick(list(X))[1:] @ theta[1:]
    return [theta, X]


EX2 = exercise(
    "ex2",
    SIGMOID,
    Contract("costFunction", cost_specs(""), excuse=excuse_cost),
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
