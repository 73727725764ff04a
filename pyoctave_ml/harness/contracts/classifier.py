"""The one-vs-all classifier's six functions."""

import numpy as np

from pyoctave_ml.files import DATA
from pyoctave_ml.harness.agreement import Classifier, History, Rounding
from pyoctave_ml.harness.contracts import fmincg
from pyoctave_ml.harness.contracts.contract import Contract, Suite
from pyoctave_ml.harness.contracts.logistic import lost_digits, saturated, tied_scores, unsaturated
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.dice import Dice
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.worker.values import Arguments, Array, Objective, Value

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


def _cost_scores(values: list[Value]) -> Array:
    return np.asarray(values[1] @ values[0])


def cost_specs(rest: str) -> list[Spec]:
    """Specs for `(theta, X, y, ...)`."""
    text = "theta: n x 1, X: m x n with ones, y: m x 1 in {0,1}" + rest
    return [
        *[spec(text, adjust=unsaturated(0, _cost_scores))] * 12,
        spec(
            text.replace(" with ones", ""),
            adjust=unsaturated(0, _cost_scores),
            edge="no column of ones",
        ),
        spec(text, adjust=saturated(0, _cost_scores), edge="saturation"),
    ]


def excuse_cost(arguments: Arguments) -> str:
    theta, X = arguments[:2]
    return lost_digits(X @ theta) if (X[:, 0] == 1).all() else "X lacks its column of ones"


_REGULARISED = cost_specs(", lambda: >= 0")
COST_FUNCTION_REG = Contract("costFunctionReg", _REGULARISED, excuse=excuse_cost)
LR_COST_FUNCTION = Contract("lrCostFunction", _REGULARISED, excuse=excuse_cost)


def _clustered(values: list[Value], dice: Dice) -> list[Value]:
    """Give each class a centre, and the features unequal scales so that training takes a while."""
    X, y, classes, _ = values
    centres = dice.arrays.normal(0, 0.7, (int(classes.item()) + 1, X.shape[1]))
    X = dice.arrays.normal(size=X.shape) + centres[y.ravel().astype(int)]
    return [X * 2 ** dice.arrays.uniform(-1, dice.pick((0, 1, 3)), X.shape[1]), *values[1:]]


def training_specs(features: str) -> list[Spec]:
    """Specs for `(X, y, classes, lambda)`, given the shape of X."""
    return [
        spec(
            f"X: {features}, y: m x 1 in 1..k, k: in 2..4, lambda: in {penalty}, m in 12..40",
            adjust=_clustered,
        )
        for penalty in ("[0.05, 0.5]", "[1, 8]")
    ]


def iris() -> tuple[Array, Array]:
    """The measurements with their column of ones, and the labels."""
    table = np.loadtxt(DATA / "iris.csv", str, delimiter=",", skiprows=1)
    labels = np.unique(table[:, 4], return_inverse=True)[1] + 1.0
    return np.column_stack([np.ones(len(table)), table[:, :4].astype(float)]), labels[:, None]


def _iris_training() -> list[Case]:
    return [Case((*iris(), np.array([[3.0]]), np.array([[0.1]])), "mlns")]


def _iris_classes() -> list[Case]:
    X, y = iris()
    penalty, start = np.array([[0.0, 1, 1, 1, 1]]).T * 0.1 / len(X), np.zeros((5, 1))
    objectives = [Objective("softplus", (np.where(y == k, -X, X), penalty)) for k in (1, 2, 3)]
    return [Case((f, start, {"MaxIter": np.array([[50.0]])}), "?v?") for f in objectives]


def _class_scores(values: list[Value]) -> Array:
    return np.asarray(values[0] @ values[1].T)


def with_twin_classes(weights: Array, dice: Dice) -> Array:
    """Where values are exact, make two classes equal, so that the first of equals must win."""
    if dice.flavour and not (weights * 8 % 1).any() and dice.random() < 0.5:
        weights[dice.between(0, len(weights) - 1)] = weights[0]
    return weights


def _moderate_classes(values: list[Value], dice: Dice) -> list[Value]:
    return unsaturated(1, _class_scores)([values[0], with_twin_classes(values[1], dice)], dice)


_PREDICTION = "X: m x n with ones, all_theta: k x n"

CLASSIFIER = Suite(
    "classifier",
    "pyoctave_ml",
    (),
    [
        SIGMOID,
        LR_COST_FUNCTION,
        COST_FUNCTION_REG,
        fmincg.LOGIC,
        fmincg.LONG_RUN,
        Contract("fmincg", agreement=History(), data=("iris", _iris_classes), weight=64),
        Contract(
            "oneVsAll", training_specs("m x n+1 with ones"), Classifier(), weight=20, labels=("y",)
        ),
        Contract(
            "oneVsAll",
            agreement=Classifier(),
            data=("iris", _iris_training),
            weight=64,
            labels=("y",),
        ),
        Contract(
            "predictOneVsAll",
            [
                *[spec(_PREDICTION, adjust=_moderate_classes)] * 12,
                spec(_PREDICTION, adjust=saturated(1, _class_scores), edge="saturation"),
            ],
            excuse=lambda arguments: tied_scores(_class_scores(list(arguments))),
            labels=("p",),
        ),
    ],
)
