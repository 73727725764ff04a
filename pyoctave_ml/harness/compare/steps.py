"""Iterations that stop at a tolerance, where rounding may decide how many steps they take."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.compare.agreement import Comparison, Noise, Tolerance
from pyoctave_ml.harness.compare.alignment import stacked
from pyoctave_ml.harness.compare.nudging import coarse
from pyoctave_ml.harness.compare.rounding import EPS, Rounding
from pyoctave_ml.harness.reasons import Discard
from pyoctave_ml.runtime.protocol.formulas import Node, handle_of, parameters_for
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Array,
    Handle,
    Value,
    handles_in,
    is_numeric,
    with_handles,
)

_ULPS, _JITTERS = 4, 4


@dataclass(frozen=True)
class Steps(Rounding):
    """Nudged inputs change nothing near a root, so each handle is also made to round otherwise.

    Where that changes the reference's own number of steps, a port may be one step outside the
    numbers seen, if the steps that both took agree. Such a case is no evidence. Each output's noise
    ends with the least and the most by which its length, or the count that it is, moved.
    """

    kind = "steps"

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        phases = rng.uniform(1, 2, _JITTERS if handles_in(arguments) else 0).tolist()
        return super().nudged(arguments, rng) + [
            with_handles(arguments, lambda handle: _jittered(handle, phase, ulps))  # noqa: B023
            for phase in phases
            for ulps in (_ULPS, 2 * _ULPS)
        ]

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        count = len(reruns) - (2 * _JITTERS if handles_in(arguments) else 0)
        noise = []
        for output, near in enumerate(super().measure(arguments, expected, reruns[:count])):
            want = expected[output]
            values = [run[output] if run else want for run in reruns]
            flats = np.array([self._flat(output, want, value) for value in values[count:]])
            moves = np.nan_to_num(np.abs(flats[::2] - flats[1::2]), posinf=0)
            jitter = np.median(moves, axis=0) / _ULPS if len(moves) else 0 * near
            noise.append(np.append(np.maximum(near, coarse(jitter)), _leeway(want, values)))
        return tuple(noise)

    def _flat(self, output: int, want: Value, have: Value) -> Array:
        return super()._flat(output, want, _as_long_as(want, have))

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        comparison = super().judge(arguments, expected, got, noise, tolerance)
        if not (comparison.mismatches and noise) or tolerance.strict:
            return comparison
        aligned = []
        for want, have, own in zip(expected, got, noise, strict=False):
            apart, (least, most) = _apart(want, have), own[-2:]
            is_excused = apart and least < most and least - 1 <= apart <= most + 1
            aligned.append(
                (want if _is_count(want, have) else _as_long_as(want, have)) if is_excused else have
            )
        if super().judge(arguments, expected, tuple(aligned), noise, tolerance).mismatches:
            return comparison
        return Comparison(discard=Discard.STEPS)


def _jittered(handle: Handle, phase: float, ulps: int) -> Handle:
    def moved(node: Node, by: Node) -> Node:
        return [
            ".*",
            node,
            ["+", 1.0, ["*", ulps * EPS, ["sin", ["*", phase / EPS, ["real", by]]]]],
        ]

    if not (names := parameters_for(handle.usage)):
        return handle
    shapes = handle.usage.shapes
    given = (n if shape == "o" else moved(n, n) for n, shape in zip(names, shapes, strict=True))
    return handle_of(names, ["apply", "f", *given], {"f": handle}, handle.usage)


def _leeway(want: Value, values: Sequence[Value]) -> tuple[int, int]:
    """Runs come in pairs, at two distances in one direction. At an exact tie a pair agrees."""
    aparts = [_apart(want, value) for value in values]
    is_unsteady = any(a != b for a, b in zip(aparts[::2], aparts[1::2], strict=False))
    return (min(0, *aparts), max(0, *aparts)) if is_unsteady else (0, 0)


def _is_count(want: Value, have: Value) -> bool:
    return all(is_numeric(v) and v.size == 1 and v.real.item() % 1 == 0 for v in (want, have))


def _lined_up(want: Value, have: Value) -> Array | None:
    """A history, turned like `want`, if it differs from that in one length at most."""
    have = stacked(have)
    if not (is_numeric(want) and is_numeric(have) and want.ndim == 2 and have.ndim <= 2):
        return None
    if 1 in want.shape and have.size in have.shape:
        return np.asarray(have.reshape((1, -1) if want.shape[0] == 1 else (-1, 1)))
    return have if have.ndim == 2 and np.equal(have.shape, want.shape).any() else None


def _apart(want: Value, have: Value) -> int:
    """How many more steps `have` took."""
    if _is_count(want, have):
        return int(have.real.item() - want.real.item())
    lined = _lined_up(want, have)
    return 0 if lined is None else sum(lined.shape) - int(sum(want.shape))


def _as_long_as(want: Value, have: Value) -> Value:
    """Cut a history short, or complete it from `want`."""
    lined = _lined_up(want, have)
    if lined is None or lined.shape == want.shape:
        return have
    whole = want.astype(np.result_type(want, lined))
    common = tuple(map(slice, np.minimum(want.shape, lined.shape)))
    whole[common] = lined[common]
    return whole
