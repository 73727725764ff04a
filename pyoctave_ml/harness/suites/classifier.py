"""The one-vs-all classifier's six functions."""

import numpy as np

from pyoctave_ml.files import DATA, OCTAVE_REF
from pyoctave_ml.harness.compare import History, Rounding
from pyoctave_ml.harness.contracts import Contract, Suite
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.suites import fmincg
from pyoctave_ml.harness.suites.course import with_ones
from pyoctave_ml.harness.suites.logistic import (
    TRAINING_ROLES,
    cost_specs,
    prediction,
    training_specs,
    waive_cost,
)
from pyoctave_ml.harness.suites.trained_classifier import Classifier
from pyoctave_ml.runtime.protocol.values import Array, Objective

SIGMOID = Contract(
    "sigmoid",
    [
        *[spec("z: m x n")] * 3,
        spec("z: real"),
        spec("z: m x 1 in [-10, 10]"),
        spec("z: 1 x n in [-50, 50]"),
        spec("z: m x n in [-1000, 1000]", edge="saturation"),
    ],
    Rounding(absolute=1e-15),  # The terms are of size 1, however small the result.
)


_REGULARISED = cost_specs(", lambda: >= 0")
COST_FUNCTION_REG = Contract("costFunctionReg", _REGULARISED, waiver=waive_cost)
LR_COST_FUNCTION = Contract("lrCostFunction", _REGULARISED, waiver=waive_cost)


def iris() -> tuple[Array, Array]:
    """The measurements with their column of ones, and the labels."""
    table = np.loadtxt(DATA / "iris.csv", str, delimiter=",", skiprows=1)
    labels = np.unique(table[:, 4], return_inverse=True)[1] + 1.0
    return np.column_stack([np.ones(len(table)), table[:, :4].astype(float)]), labels[:, None]


def _iris_training() -> list[Case]:
    return [Case((*iris(), np.array([[3.0]]), np.array([[0.1]])), TRAINING_ROLES)]


def _iris_classes() -> list[Case]:
    X, y = iris()
    penalty, start = np.array([[0.0, 1, 1, 1, 1]]).T * 0.1 / len(X), np.zeros((5, 1))
    objectives = [Objective("softplus", (np.where(y == k, -X, X), penalty)) for k in (1, 2, 3)]
    return [Case((f, start, {"MaxIter": np.array([[50.0]])}), fmincg.ROLES) for f in objectives]


CLASSIFIER = Suite(
    "classifier",
    "pyoctave_ml",
    [OCTAVE_REF],
    [
        SIGMOID,
        LR_COST_FUNCTION,
        COST_FUNCTION_REG,
        fmincg.LOGIC,
        fmincg.LONG_RUN,
        Contract("fmincg", agreement=History(), data=("iris", _iris_classes), cost=64),
        Contract(
            "oneVsAll", training_specs("m x n+1 with ones"), Classifier(), cost=25, labels=("y",)
        ),
        Contract(
            "oneVsAll",
            agreement=Classifier(),
            data=("iris", _iris_training),
            cost=64,
            labels=("y",),
        ),
        prediction("X: m x n with ones, all_theta: k x n", 1, lambda v: with_ones(v[0]) @ v[1].T),
    ],
)
