"""Jumps in a reference's answer that only rounding can have made.

An argument may lie exactly on a threshold, where a port must still jump the same way. A random
number never does. So if the answer jumps when the draws alone are nudged, it was decided by the
rounding of two equal sums, as when `max` chooses between equal rows of `A * randn (n, 1)`.
"""

from collections.abc import Callable, Sequence

import numpy as np

from pyoctave_ml.harness.checks import ExpectedCase
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.compare.nudging import coarse, nudge
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.values import Arguments

_RUNS, _ULPS = 12, 32
_JUMP = Tolerance(rtol=1e-6)


def with_jumps(
    expected: ExpectedCase,
    nudged: Sequence[Arguments | None],
    agreement: Rounding,
    run: Callable[[Sequence[Case]], list[Outcome]],
) -> ExpectedCase:
    """Add such jumps to a case's noise, if its `nudged` copies show any jump at all."""
    case, outputs, draws = expected.case, expected.outputs, expected.case.draws
    if not (draws and draws.total and draws.streams and expected.noise):
        return expected
    if not any(agreement.judge((), outputs, r, None, _JUMP).mismatches for r in nudged if r):
        return expected
    moved = (draws._replace(streams=nudge(draws.streams, k, _ULPS)) for k in range(_RUNS))
    reruns = [outcome.outputs for outcome in run([case._replace(draws=each) for each in moved])]
    noise = [each.copy() for each in expected.noise]
    for own, jumps in zip(noise, agreement.moves(outputs, reruns), strict=True):
        own[: len(jumps)] = np.maximum(own[: len(jumps)], coarse(jumps / _ULPS))
    return expected._replace(noise=tuple(noise))
