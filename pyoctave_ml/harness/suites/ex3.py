"""Exercise 3: one-vs-all classification, and a trained network's predictions."""

import numpy as np

from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.suites.classifier import LR_COST_FUNCTION
from pyoctave_ml.harness.suites.course import exercise
from pyoctave_ml.harness.suites.logistic import (
    layer,
    output_scores,
    prediction,
    training_specs,
)
from pyoctave_ml.harness.suites.trained_classifier import Classifier
from pyoctave_ml.runtime.protocol.values import Value

_NETWORK = "Theta1: h x n+1, Theta2: k x h+1, X: m x n"


def _has_clear_winners(values: list[Value]) -> bool:
    """Hidden units are inexact, so even equal rows of Theta2 may score an ulp apart."""
    ranked = np.sort(1 / (1 + np.exp(-output_scores(*values))))
    return bool((np.diff(ranked[:, -2:]) > 1e-9).all())


def _tied(values: list[Value], rng: Rng) -> list[Value]:
    """The last class is the first again, and each hidden unit gives exactly a half."""
    Theta1, Theta2, X = values
    return [np.zeros_like(Theta1), np.rint(8 * Theta2[[*range(len(Theta2) - 1), 0]]) / 8, X]


PREDICT = Contract(
    "predict",
    [
        *[spec(_NETWORK, accepts=_has_clear_winners)] * 8,
        spec(f"{_NETWORK}, k = 10, m in 10..20", accepts=_has_clear_winners),
        spec(f"{_NETWORK}, k in 11..14", accepts=_has_clear_winners),
        spec(
            f"{_NETWORK}, k in 2..4, h in 1..4",
            adjust=_tied,
            accepts=lambda values: not values[0].any(),
            edge="ties",
        ),
    ],
    labels=("p",),
)

EX3 = exercise(
    "ex3",
    LR_COST_FUNCTION,
    Contract(
        "oneVsAll",
        training_specs("m x n", any_optimiser=True),
        Classifier(any_optimiser=True),
        cost=25,
        labels=("y",),
    ),
    prediction("all_theta: k x n+1, X: m x n", 0, lambda values: layer(*values)),
    PREDICT,
)
