"""The two checks of fmincg: its logic in one dimension, and long runs in several."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pyoctave_ml.harness.compare import History, Logic
from pyoctave_ml.harness.contracts import Contract
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Objective, Value

ROLES = (Role.BY_SHAPE, Role.VECTOR, Role.BY_SHAPE)  # The objective, the start and the options.


def _gain(rng: Rng) -> float:
    """A step's change in value, over the change that the slope predicts."""
    kind, u = rng.random(), rng.random()
    if kind < 0.50:
        return 0.1 + 1.2 * u
    if kind < 0.66:  # On either side of the demand for a sufficient decrease.
        return 0.01 * 4 ** (2 * u - 1) if kind < 0.6 else 0.01 * (0.9 + 0.2 * u)
    if kind < 0.92:
        return -(10 ** (4 * u - 2)) if kind < 0.84 else 10 ** (2 * u)
    return rng.pick((0.0, 0.0, 0.0, np.nan, np.inf, -np.inf))


def _turn(rng: Rng) -> float:
    """The new gradient over the old."""
    kind, u, sign = rng.random(), rng.random(), rng.pick((-1, 1))
    if kind < 0.35:
        return sign * u / 2
    if kind < 0.50:  # On and beside the demand for a flatter slope.
        return sign * (0.5 if kind < 0.40 else 0.45 + 0.1 * u)
    if kind < 0.93:
        return 0.5 + u if kind < 0.78 else sign * 10 ** (4 * u - 2.5)
    return rng.pick((0.0, 0.0, np.nan, np.inf, -np.inf, 1e-160))


def _write_script(values: list[Value], rng: Rng) -> list[Value]:
    script = values[0]
    script[0, 1] = script[0, 1] or rng.pick((0.0, 1.0, 1.0))
    script[1:] = [(_gain(rng), _turn(rng)) for _ in script[1:]]
    if rng.random() < 0.2:  # A run of the same kind of answer uses up a search's budget.
        start, (gain, turn) = rng.between(1, 4), rng.pick(((1.0, 1.0), (-1.0, 0.9), (0.8, -1.0)))
        run = script[start : start + rng.between(17, 23)]
        run[:] = (gain, turn) * rng.arrays.uniform(1, 1.05, run.shape)
    return values


def _scripted(script: Array, x: Array, length: Array, red: Array, *extra: Array) -> Arguments:
    limit = length if red.item() == 1 else np.hstack([length, red])
    return Objective("scripted", (script,)), x, {"MaxIter": limit}, *extra


_drawn = partial(spec, adjust=_write_script, assemble=_scripted, roles=ROLES)
_SCRIPT = "script: k x 2, k in 2..40, X: 1 x 1, length: in -40..12, red: in {1, 1, 0.25, 3}"
_SHORT = _SCRIPT.replace("-40..12", "1..12")


def _with_defaults(script: Array, x: Array) -> Arguments:
    # Each search succeeds at once, so the run ends at the default length and no sooner.
    script = np.vstack([script[:1], np.tanh(script[1:]) * (0.1, 0.05) + (0.6, 0.4)])
    return Objective("scripted", (script,)), x, {}


_FAILURE, _SUCCESS = [(0.93, 1.03)] * 21, [(0.6, 0.3)]

# Answers that lead straight to a rule which drawn ones reach too seldom.
_ROUTES: dict[str, list[tuple[float, float]]] = {
    "just enough decrease": [(0.0103, 0.1)],
    "just too little decrease": [(0.0097, 0.1)],
    "no decrease": [(0.0, -0.7)],
    "a slope of exactly half": [(0.6, 0.5)],
    "a slope of exactly half, uphill": [(0.6, -0.5)],
    "a slope of zero": [(0.6, 0.0)],
    "a value of NaN": [(np.nan, 0.1)],
    "a slope of NaN": [(0.6, np.nan)],
    "a step back of NaN": [(np.nan, -3)],
    "a step back of Inf": [(1e200, -1)],
    "a step back to the near margin": [(7, -0.7)],
    "a value between the first and the previous": [(1.4, 3), (-0.2, -0.3)],
    "a second limit": [(0.6, -3), (0.13, 0.8), (0.9, -7)],
    "a cubic with no minimum": [(0.7, 3), (0.75, 0.53)],
    "a failed extrapolation within a limit": [(-0.7, -3), (0.9, -30)],
    "an extrapolation past the limit": [(1.1, -7), (0.75, -0.7)],
    "an extrapolation just past the greatest growth": [(1.1, 1.1), (0.9, 0.8)],
    "a long extrapolation within a limit": [(-9, -10), (1.01, -0.079)],
    "a short extrapolation within a limit": [(0.9, -30), (3, -1.3)],
    "two failures in a row": [*_FAILURE, *_FAILURE, *_SUCCESS],
    "failures with a success between": [*_FAILURE, *_SUCCESS, *_FAILURE, *_SUCCESS],
}


def _route(answers: Sequence[tuple[float, float]], scale: float = 1) -> Spec:
    def assemble(first: Array, x: Array, red: Array) -> Arguments:
        length = np.array([[-2.0 - len(answers)]])
        return _scripted(np.vstack([first * scale, answers, _SUCCESS]), x * scale, length, red)

    text = "first: 1 x 2 in [2.5, 4], X: 1 x 1, red: in {0.25, 3}"
    return spec(text, assemble=assemble, roles=ROLES)


LOGIC = Contract(
    "fmincg",
    [
        *[
            *[_drawn(_SCRIPT)] * 3,
            *[_drawn(_SHORT)] * 5,
            _drawn(f"{_SHORT}, P1: real", roles=(*ROLES, Role.SCALAR)),
            _drawn(
                _SHORT + "".join(f", P{k}: > 0" for k in range(1, 6)),
                roles=(*ROLES, *[Role.SCALAR] * 5),
            ),
            spec("script: 3 x 2 > 0, X: 1 x 1", assemble=_with_defaults, roles=ROLES),
        ]
        * 10,
        *map(_route, _ROUTES.values()),
        _route(_SUCCESS, scale=2**-24),  # Slopes that are near eps, yet far above realmin.
    ],
    Logic(),
)


def _inexact(values: list[Value], rng: Rng) -> list[Value]:
    """Noise is measured by nudging, which leaves whole numbers alone."""
    values[0] = values[0] + rng.arrays.normal(0, 0.1, values[0].shape)
    return values


def _smooth(kind: str, A: Array, b: Array, x: Array, length: Array) -> Arguments:
    return Objective(kind, (A, b)), x, {"MaxIter": length}


_SMOOTH = "A: n+k x n, n in 2..8, {}, X: n x 1 in [-1, 1], length: in 5..30"

LONG_RUN = Contract(
    "fmincg",
    [
        spec(
            _SMOOTH.format(b),
            adjust=_inexact,
            assemble=partial(_smooth, kind),
            roles=ROLES,
        )
        for kind, b in (("softplus", "b: n x 1 in [0.02, 1]"), ("quartic", "b: n+k x 1"))
    ],
    History(),
    cost=16,
)
