"""Iterations that stop at a tolerance, where rounding may decide how many steps they take."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from pyoctave_ml.harness.compare.agreement import Comparison, Noise, Tolerance
from pyoctave_ml.harness.compare.alignment import stacked
from pyoctave_ml.harness.compare.nudging import coarse
from pyoctave_ml.harness.compare.rounding import EPS, NEAR_RUNS, Rounding
from pyoctave_ml.harness.compare.scales import largest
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

_JITTERS, _LEANINGS = (1, 2, 2, 4, 4, 8), (-1.0, 1.0)
_LOST = 1e-6


@dataclass(frozen=True)
class Steps(Rounding):
    """Nudged inputs change nothing near a root, so each handle is also made to round otherwise.

    Where that changes the reference's own number of steps, a port may be one step outside the
    numbers seen, if the steps that both took agree. Such a case is no evidence. Each output's noise
    ends with the least and the most by which its length, or the count that it is, moved.
    """

    kind = "steps"

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        nudged = super().nudged(arguments, rng)
        if handles_in(arguments):
            changes = [partial(_jittered, ulps, rng.uniform(1, 2)) for ulps in _JITTERS]
            changes += [partial(_leaning, way) for way in _LEANINGS]
            nudged += [with_handles(arguments, change) for change in changes]
        return nudged

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        count = len(reruns) - (len(_JITTERS + _LEANINGS) if handles_in(arguments) else 0)
        noise = []
        for output, near in enumerate(super().measure(arguments, expected, reruns[:count])):
            want = expected[output]
            values = [run[output] if run else want for run in reruns]
            moves = [
                np.abs(self._flat(output, want, value) - self._flat(output, want, want)) / ulps
                for value, ulps in zip(values[count:], _JITTERS, strict=False)
            ]
            jitter = np.median(np.nan_to_num(moves or [0 * near], posinf=0), axis=0)
            aparts = [_apart(want, value) for value in values]
            # Nudges come in pairs, at two distances in one direction. At a tie a pair agrees.
            is_unsteady = aparts[:NEAR_RUNS:2] != aparts[1:NEAR_RUNS:2] or any(aparts[count:])
            leeway = (min(0, *aparts), max(0, *aparts)) if is_unsteady else (0, 0)
            own = np.maximum(near, coarse(jitter))
            if largest(own) > _LOST * largest(self._flat(output, want, want)):
                own[:] = largest(own)  # A path that wandered may end at any root.
            elif is_unsteady:  # A step that some runs never took is no steadier than any other.
                own[_not_always_taken(want, values, own.size)] = own.max(initial=0)
            noise.append(np.append(own, leeway))
        return tuple(noise)

    def chaos(self, expected: Arguments, near: Arguments, far: Arguments) -> Noise | None:
        noise = super().chaos(expected, near, far)
        return noise and tuple(np.append(own, (0, 0)) for own in noise)

    def without_leeway(self, noise: Noise, outputs: int) -> Noise:
        """For a case whose number of steps is known not to rest on rounding."""
        return (*(np.append(own[:-2], (0, 0)) for own in noise[:outputs]), *noise[outputs:])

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


def _is_ragged(x: Node) -> Node:
    """Round numbers stay as they are, so that a tie is still a tie."""
    return ["!=", ["rem", ["*", 1024.0, ["real", x]], 1.0], 0.0]


def _called(handle: Handle, move: Callable[[str], Node]) -> Node:
    """A call of the handle, as `f`, with each numeric argument moved so far."""
    typed = zip(parameters_for(handle.usage), handle.usage.shapes, strict=True)
    moved = (x if kind == "o" else ["+", x, [".*", move(x), _is_ragged(x)]] for x, kind in typed)
    return ["apply", "f", *moved]


def _wrapped(handle: Handle, body: Node) -> Handle:
    names = parameters_for(handle.usage)
    return handle_of(names, body, {"f": handle}, handle.usage) if names else handle


def _jittered(ulps: int, phase: float, handle: Handle) -> Handle:
    def move(x: str) -> Node:
        return [".*", ["*", ulps * EPS, x], ["sin", ["*", phase / EPS, ["real", x]]]]

    return _wrapped(handle, _called(handle, move))


def _leaning(way: float, handle: Handle) -> Handle:
    """Its values lean towards zero, or away, by what a few ulps of its arguments make."""
    if handle.usage.most > 1:
        return handle
    value = _called(handle, lambda x: 0.0)
    beside = _called(handle, lambda x: ["*", 4 * EPS, ["max", ["abs", x], 1.0]])
    size = ["+", ["abs", value], ["*", way, ["abs", ["-", beside, value]]]]
    return _wrapped(handle, [".*", ["sign", value], ["max", size, 0.0]])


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


def _not_always_taken(want: Value, histories: Sequence[Value], size: int) -> Array:
    """A mask of the `size` numbers in `want`."""
    missed = np.zeros(size, bool)
    for history in histories:
        if _apart(want, history) < 0 and not _is_count(want, history):
            missed |= np.isnan(_as_long_as(np.full(want.shape, np.nan), history)).ravel()
    return missed


def _as_long_as(want: Value, have: Value) -> Value:
    """Cut a history short, or complete it from `want`."""
    lined = _lined_up(want, have)
    if lined is None or lined.shape == want.shape:
        return have
    whole = want.astype(np.result_type(want, lined))
    common = tuple(map(slice, np.minimum(want.shape, lined.shape)))
    whole[common] = lined[common]
    return whole
