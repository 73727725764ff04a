"""Exercise 5: regularised linear regression, bias and variance.

Training is judged where it converges, since there every sound optimiser gives the same answer.
"""

from functools import partial

import numpy as np

from pyoctave_ml.harness.compare import Converged
from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.suites.course import Waived, exercise, with_ones
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Value

_EXAMPLES = "X: m x n with ones, y: m x 1"
_VALIDATED = f"{_EXAMPLES}, Xval: v x n with ones, yval: v x 1"
_CURVES = Converged(floor=0.02)


def _is_well_conditioned(values: list[Value]) -> bool:
    X, y = with_ones(values[0]), values[1]
    return bool(np.linalg.eigvalsh(X.T @ X / len(X))[0] > 0.1 and np.abs(X.T @ y).max() > 1)


def _unequally_scaled(values: list[Value], rng: Rng) -> list[Value]:
    """So that it takes many iterations to converge."""
    return [values[0] * 2.0 ** (np.arange(values[0].shape[1]) // 2), *values[1:]]


def _waive_open_fit(arguments: Arguments) -> Waived | None:
    return None if arguments[-1].item() else Waived.OPEN_FIT


_training = partial(spec, accepts=_is_well_conditioned)
_FIT = f"{_EXAMPLES}, m in 2*n..2*n+8"
_LEARNING = f"{_VALIDATED}, m in n+1..n+4, n in 2..3"

EX5 = exercise(
    "ex5",
    Contract("linearRegCostFunction", [spec(f"{_EXAMPLES}, theta: n x 1, lambda: >= 0")]),
    Contract(
        "trainLinearReg",
        [
            *[_training(f"{_FIT}, n in 1..6, lambda: >= 0")] * 3,
            _training(f"{_FIT}, n in 7..9, lambda: >= 0", adjust=_unequally_scaled),
            _training(
                f"{_FIT}, n in 2..4, lambda: = 0",
                roles=(Role.MATRIX, Role.VECTOR, Role.SCALAR),
                edge="no penalty",
            ),
        ],
        Converged(),
        cost=10,
    ),
    Contract(
        "learningCurve",
        [
            *[_training(f"{_LEARNING}, lambda: in [1, 4]")] * 20,
            _training(
                f"{_LEARNING}, lambda: = 0",
                roles=(Role.MATRIX, Role.VECTOR, Role.MATRIX, Role.VECTOR, Role.SCALAR),
                edge="no penalty",
            ),
        ],
        _CURVES,
        cost=25,
        waiver=_waive_open_fit,
    ),
    Contract("polyFeatures", [spec("X: m x 1, p: in 1..10")]),
    Contract(
        "validationCurve", [_training(f"{_VALIDATED}, m in 2*n..8, n in 2..3")], _CURVES, cost=40
    ),
)
