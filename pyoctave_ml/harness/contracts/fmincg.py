"""The two checks of fmincg: its logic in one dimension, and long runs in several."""

import numpy as np

from pyoctave_ml.harness.agreement import History, Logic
from pyoctave_ml.harness.contracts.contract import Contract
from pyoctave_ml.harness.inputs.dice import Dice
from pyoctave_ml.harness.inputs.language import spec
from pyoctave_ml.worker.values import Arguments, Array, Objective, Value


def _gain(dice: Dice) -> float:
    """A step's change in value, over the change that the slope predicts."""
    kind, u = dice.random(), dice.random()
    if kind < 0.50:
        return 0.1 + 1.2 * u
    if kind < 0.66:  # On either side of the demand for a sufficient decrease.
        return 0.01 * 4 ** (2 * u - 1) if kind < 0.6 else 0.01 * (0.9 + 0.2 * u)
    if kind < 0.92:
        return -(10 ** (4 * u - 2)) if kind < 0.84 else 10 ** (2 * u)
    return dice.pick((0.0, 0.0, 0.0, np.nan, np.inf, -np.inf))


def _turn(dice: Dice) -> float:
    """The new gradient over the old."""
    kind, u, sign = dice.random(), dice.random(), dice.pick((-1, 1))
    if kind < 0.35:
        return sign * u / 2
    if kind < 0.50:  # On and beside the demand for a flatter slope.
        return sign * (0.5 if kind < 0.40 else 0.45 + 0.1 * u)
    if kind < 0.93:
        return 0.5 + u if kind < 0.78 else sign * 10 ** (4 * u - 2.5)
    return dice.pick((0.0, 0.0, np.nan, np.inf, -np.inf, 1e-160))


def _write_script(values: list[Value], dice: Dice) -> list[Value]:
    script = values[0]
    script[0, 1] = script[0, 1] or dice.pick((0.0, 1.0, 1.0))
    script[1:] = [(_gain(dice), _turn(dice)) for _ in script[1:]]
    if dice.random() < 0.2:  # A run of the same kind of answer uses up a search's budget.
        start, (gain, turn) = dice.between(1, 4), dice.pick(((1.0, 1.0), (-1.0, 0.9), (0.8, -1.0)))
        run = script[start : start + dice.between(17, 23)]
        run[:] = (gain, turn) * dice.arrays.uniform(1, 1.05, run.shape)
    return values


def _scripted(script: Array, x: Array, length: Array, red: Array, *extra: Array) -> Arguments:
    limit = length if red.item() == 1 else np.hstack([length, red])
    return Objective("scripted", (script,)), x, {"MaxIter": limit}, *extra


_SCRIPT = "script: k x 2, k in 2..40, X: 1 x 1, length: in -40..12, red: in {1, 1, 0.25, 3}"
_SHORT = _SCRIPT.replace("-40..12", "1..12")


def _with_defaults(script: Array, x: Array) -> Arguments:
    # Each search succeeds at once, so the run ends at the default length and no sooner.
    script = np.vstack([script[:1], np.tanh(script[1:]) * (0.1, 0.05) + (0.6, 0.4)])
    return Objective("scripted", (script,)), x, {}


LOGIC = Contract(
    "fmincg",
    [
        *[spec(_SCRIPT, adjust=_write_script, assemble=_scripted, roles="?v?")] * 6,
        *[spec(_SHORT, adjust=_write_script, assemble=_scripted, roles="?v?")] * 10,
        spec(f"{_SHORT}, P1: real", adjust=_write_script, assemble=_scripted, roles="?v?s"),
        spec(
            f"{_SHORT}, P1: real, P2: real, P3: real, P4: real, P5: real",
            adjust=_write_script,
            assemble=_scripted,
            roles="?v?sssss",
        ),
        spec("script: 3 x 2 > 0, X: 1 x 1", assemble=_with_defaults, roles="?v?"),
    ],
    Logic(),
)


def _inexact(values: list[Value], dice: Dice) -> list[Value]:
    """Noise is measured by nudging, which leaves whole numbers alone."""
    values[0] = values[0] + dice.arrays.normal(0, 0.1, values[0].shape)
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
            assemble=lambda *values, kind=kind: _smooth(kind, *values),
            roles="?v?",
        )
        for kind, b in (("softplus", "b: n x 1 in [0.02, 1]"), ("quartic", "b: n+k x 1"))
    ],
    History(),
    weight=16,
)
