"""Exercise 1: linear regression."""

import numpy as np

from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.harness.suites.course import Waived, exercise, with_ones
from pyoctave_ml.runtime.protocol.values import Arguments, Value

_MODEL = "X: m x n with ones, y: m x 1, theta: n x 1"
_DESCENT = f"{_MODEL}, alpha: in (0, 0.25], num_iters: in 1..12"
# Long enough to show a port that stops early.
_LONG_DESCENT = f"{_MODEL}, alpha: in [0.125, 0.25], num_iters: in 100..200, m in 10..20, n = 2"


def _one_variable(text: str) -> list[Spec]:
    return [*[spec(f"{text}, n = 2")] * 4, spec(text, edge="any number of features")]


def _waive_more_variables(arguments: Arguments) -> Waived | None:
    """The course lets these two serve one feature alone: that is what their twins are for."""
    return None if arguments[0].shape[1] == 2 else Waived.MORE_VARIABLES


def _waive_one_row(arguments: Arguments) -> Waived | None:
    """Octave's `std` gives 0 there and NumPy's NaN, and the normalised row is NaN either way."""
    return Waived.ONE_ROW if len(arguments[0]) == 1 else None


def _has_a_clear_rank(values: list[Value]) -> bool:
    """No singular value lies near the cutoff of `pinv`, where rounding decides the answer."""
    X = with_ones(values[0])
    sizes = np.linalg.svd(X.T @ X, compute_uv=False)
    return bool(((sizes > 1e-7 * sizes[0]) | (sizes < 1e-16 * sizes[0])).all())


def _with_twin_features(values: list[Value], rng: Rng) -> list[Value]:
    values[0][:, -1] = values[0][:, -2]
    return values


def _unscaled(values: list[Value], rng: Rng) -> list[Value]:
    return [(values[0] + 2) * 2.0 ** rng.arrays.integers(0, 8, values[0].shape[1]), *values[1:]]


def _equations(sizes: str, **hooks: object) -> Spec:
    return spec(f"X: m x n with ones, y: m x 1, {sizes}", accepts=_has_a_clear_rank, **hooks)


EX1 = exercise(
    "ex1",
    Contract("warmUpExercise"),
    Contract("computeCost", _one_variable(_MODEL), waiver=_waive_more_variables),
    Contract(
        "gradientDescent",
        [*_one_variable(_DESCENT) * 6, spec(_LONG_DESCENT)],
        waiver=_waive_more_variables,
    ),
    Contract(
        "featureNormalize",
        [*[spec("X: m x n")] * 3, spec("X: m x n", adjust=_unscaled)],
        waiver=_waive_one_row,
    ),
    Contract("computeCostMulti", [spec(_MODEL)]),
    Contract("gradientDescentMulti", [*[spec(_DESCENT)] * 30, spec(_LONG_DESCENT)]),
    Contract(
        "normalEqn",
        [
            *[_equations("m in n..n+12")] * 7,
            _equations("m in n..n+12", adjust=_unscaled),
            _equations("m in n..n+12, n in 3..8", adjust=_with_twin_features, edge="twin features"),
            _equations("m in 1..n-1, n in 3..8", edge="fewer rows than columns"),
        ],
    ),
)
