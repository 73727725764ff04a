"""Exercise 6: kernels and features for support vector machines."""

from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.suites.course import exercise
from pyoctave_ml.runtime.protocol.values import Value

_WORDS = 1899
_EMAIL = f"word_indices: k x 1 in 1..{_WORDS}"
_PAIRS = ["x1: n x 1, x2: n x 1"] * 3 + ["x1: 1 x n, x2: 1 x n"]


def _repeating(values: list[Value], rng: Rng) -> list[Value]:
    values[0][-1] = values[0][0]
    return values


def _first_and_last(values: list[Value], rng: Rng) -> list[Value]:
    values[0][:2, 0] = _WORDS, 1
    return values


EX6 = exercise(
    "ex6",
    Contract("gaussianKernel", [spec(f"{pair}, sigma: in [0.25, 4]") for pair in _PAIRS]),
    Contract("linearKernel", [spec(pair) for pair in _PAIRS]),
    Contract(
        "emailFeatures",
        [
            *[spec(f"{_EMAIL}, k in 1..60", adjust=_repeating)] * 6,
            spec(f"{_EMAIL}, k in 2..8", adjust=_first_and_last, edge="the first and last words"),
            spec(f"{_EMAIL}, k = 0", edge="no words"),
        ],
        cost=5,
        labels=("word_indices",),
    ),
)
