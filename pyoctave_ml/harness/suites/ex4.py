"""Exercise 4: training a neural network."""

from functools import partial

from pyoctave_ml.harness.compare import Rounding
from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.suites.classifier import SIGMOID
from pyoctave_ml.harness.suites.course import exercise
from pyoctave_ml.harness.suites.ex3 import PREDICT
from pyoctave_ml.harness.suites.initial_weights import InitialWeights
from pyoctave_ml.harness.suites.logistic import lost_digits, output_scores, unsaturated
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Objective, Value

_COST = (
    "nn_params: h*(n+1) + k*(h+1) x 1, n: count, h: count, k: count, "
    "X: m x n, y: m x 1 in 1..k, lambda: >= 0"
)
_LAYERS = "hidden_layer_size x input_layer_size+1; num_labels x hidden_layer_size+1"


def _scores(values: list[Value]) -> Array:
    weights, (n, h, k) = values[0].ravel(), (int(size.item()) for size in values[1:4])
    first, second = weights[: h * (n + 1)], weights[h * (n + 1) :]
    return output_scores(first.reshape(-1, h).T, second.reshape(-1, k).T, values[4])


_cost = partial(spec, adjust=unsaturated(0, _scores))


def _steep(kind: str, A: Array, b: Array, theta: Array) -> Arguments:
    """Curved sharply enough for the size of the step to show."""
    return Objective(f"{kind} value", (16 * A, b)), theta / 16


EX4 = exercise(
    "ex4",
    Contract("sigmoidGradient", SIGMOID.specs, SIGMOID.agreement),
    Contract(
        "nnCostFunction",
        [
            *[_cost(f"{_COST}, m in k..k+6")] * 8,
            _cost(f"{_COST}, m in k..k+6, k = 10"),
            _cost(f"{_COST}, m in k..k+6, k in 11..13"),
            _cost(f"{_COST}, m = 1", edge="one row"),
            _cost(f"{_COST}, m in 2..k-1, k in 3..8", edge="an absent label"),
        ],
        waiver=lambda arguments: lost_digits(_scores(list(arguments))),
        labels=("y",),
        unrolled={"nn_params": _LAYERS, "grad": _LAYERS},
    ),
    Contract(
        "randInitializeWeights",
        # It takes many draws to tell one range from another.
        [
            *[spec("L_in: in 40..60, L_out: in 30..50")] * 3,
            spec("L_in: in 1000..1200, L_out: = 1", edge="one unit"),
            spec("L_in: = 1, L_out: in 500..600", edge="one unit"),
        ],
        InitialWeights(0.12),
        cost=10,
    ),
    Contract("debugInitializeWeights", [spec("fan_out: count, fan_in: count")]),
    Contract(
        "computeNumericalGradient",
        [
            spec(
                f"A: m x n, {b}, theta: n x 1",
                assemble=partial(_steep, kind),
                roles=(Role.BY_SHAPE, Role.VECTOR),
            )
            for kind, b in (("softplus", "b: n x 1 >= 0"), ("quartic", "b: m x 1"))
        ],
        Rounding(overall=1e-10, absolute=1e-10),  # Dividing by the step costs four digits.
        cost=4,
    ),
    PREDICT,
    borrows=("ex3",),
)
