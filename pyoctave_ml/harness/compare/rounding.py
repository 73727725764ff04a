"""Plain functions: equal but for rounding."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from pyoctave_ml.harness.compare.agreement import (
    Agreement,
    Comparison,
    Mismatch,
    Noise,
    Tolerance,
)
from pyoctave_ml.harness.compare.alignment import Unlike, pair_up
from pyoctave_ml.harness.compare.nudging import coarse, has_tied_directions, nudge
from pyoctave_ml.harness.compare.scales import Scales, largest
from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.runtime.literals import number
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value, is_numeric, leaves
from pyoctave_ml.runtime.protocol.wire import pack

EPS = float(np.finfo(float).eps)
SINGLE_TOLERANCE = 1e-5
NOISE_BOUND = 1000
_ULPS, _DIRECTIONS = 32, 3
NEAR_RUNS = 4 * _DIRECTIONS
_STRIDE, _STRIDES = 3e-3, 7
_TRACE_ULPS, _STEADY = 8, 1e-12
_TERM_ULPS = 8
_POLE, _CHAOS = 1e9, 1e-4


@dataclass(frozen=True)
class Rounding(Agreement):
    """An element may be off by `relative` times itself, plus `overall` times the largest of its
    array, plus `absolute`. One that `scales` shows to be small in every case gets no allowance
    from larger ones. The columns of the `signless` outputs may have either sign, and
    the rows of the `signless_rows`.
    If the reference is `rough`, its noise is also measured over a wider stretch. If it
    `decomposes` a matrix, rounding picks among the vectors of a repeated eigenvalue.

    Noise has an array for each output. If the reference cancels large terms, one more for each
    follows, with the `slopes` for an ulp of those."""

    kind = "rounding"

    relative: float = 1e-9
    overall: float = 1e-12
    absolute: float = 0.0
    signless: tuple[int, ...] = ()
    label: str = "to rounding"
    rough: bool = False
    signless_rows: tuple[int, ...] = ()
    decomposes: bool = field(default=False, compare=False)
    scales: Scales = field(default=Scales(()), compare=False)

    def for_outputs(self, sample: Sequence[Arguments]) -> Self:
        return replace(self, scales=Scales(sample))

    def describe(self, largest_error: float) -> str:
        return self.label

    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison:
        comparison = Comparison()
        for output, (want, have) in enumerate(zip(expected, got, strict=True)):
            error = None if tolerance.replaced else self._plainly_close(want, have)
            if error is not None:
                comparison.error = max(comparison.error, error)
                continue
            have = self._signs_aligned(output, want, have)
            own_noise = noise[output :: len(expected)] if noise else ()
            mismatch = self._compare(
                arguments, output, want, have, own_noise, tolerance, comparison
            )
            if mismatch:
                comparison.mismatches.append(mismatch._replace(output=output))
        return comparison

    def _plainly_close(self, want: Value, have: Value) -> float | None:
        """A short cut for nearly every case: finite doubles, each close to its twin."""
        if not (type(want) is type(have) is np.ndarray and want.dtype == have.dtype == float):
            return None
        if want.shape != have.shape:
            if have.shape != (want.size,) or want.size not in want.shape:
                return None
            want = want.ravel()
        if want.size == 1:
            gap, size = abs(want.item() - have.item()), abs(want.item())
            return gap / size if gap < self.relative * size < math.inf else None
        gaps, sizes = np.abs(want - have), np.abs(want)
        if not (want.size and (gaps < self.relative * sizes).all()):
            return None
        return float(gaps.max() / sizes.max())

    def _compare(
        self,
        arguments: Arguments,
        output: int,
        want: Value,
        have: Value,
        noise: Noise,
        tolerance: Tolerance,
        comparison: Comparison,
    ) -> Mismatch | None:
        try:
            pairs = list(pair_up(want, have, comparison.mentions))
        except Unlike as unlike:
            return unlike.in_output(None)
        finite = [np.isfinite(e).any() for _, e, _ in pairs if e.size]
        if finite and not any(finite):
            comparison.discard = Discard.NOT_FINITE
        start, mismatch = 0, None
        for where, e, g in pairs:
            parts = (each[start : start + e.size].reshape(e.shape) for each in noise)
            own_noise, term_ulp = next(parts, None), next(parts, None)
            start += e.size
            gap = _gap(e, g)
            if not gap.any():
                continue
            comparison.error = max(
                comparison.error, largest(gap) / self._size_of_terms(arguments, e)
            )
            if term_ulp is not None and not tolerance.replaced:
                gap = np.where(gap <= _TERM_ULPS * term_ulp, 0.0, gap)
            wrong = ~self._close(arguments, e, g, gap, tolerance, 1.0)
            if wrong.any() and own_noise is not None and not tolerance.replaced:
                wrong &= ~_within_noise(e, g, gap, own_noise)
                comparison.discard = comparison.discard or Discard.ILL_CONDITIONED
            elif not wrong.any() and not self._close(arguments, e, g, gap, tolerance, 0.0).all():
                shares = self.scales.shares(output, where, e.shape)
                wrong = ~self._close(arguments, e, g, gap, tolerance, shares)
                # What is 0 in every case has no scale of its own, and may come out as a trace.
                if (wrong & (shares == 0) & (gap > _TRACE_ULPS * _eps(e) * largest(e))).any():
                    comparison.discard = comparison.discard or Discard.TOO_FAINT
                wrong &= shares > 0
                if own_noise is not None:
                    wrong = _wrong_though_small(e, g, gap, wrong, shares, own_noise, comparison)
            if wrong.any() and (mismatch is None or mismatch.fault is Fault.FINITE):
                mismatch = _mismatch(where, e, g, wrong, gap)
        return mismatch

    def _close(
        self,
        arguments: Arguments,
        e: Array,
        g: Array,
        gap: Array,
        tolerance: Tolerance,
        shares: Array | float,
    ) -> Array:
        """Each element has its share of the allowance that comes from the largest."""
        if e.dtype.kind in "iub" and g.dtype.kind in "iub" and not tolerance.replaced:
            return np.asarray(gap == 0)
        relative, overall = self.relative, self.overall
        if e.dtype.char in "fF":
            relative = overall = max(relative, SINGLE_TOLERANCE)
        e, g = _as_double(e), _as_double(g)
        if tolerance.replaced:
            relative = relative if tolerance.rtol is None else tolerance.rtol
            least = min(overall, relative) * largest(e) * shares
            close = gap <= relative * np.abs(e) + (
                least if tolerance.atol is None else tolerance.atol
            )
        else:
            close = gap <= relative * np.abs(e) + overall * largest(e) * shares
            if e.dtype == g.dtype == float and (e > 0).all() and (g > 0).all():
                close &= gap <= np.minimum(e, g) + relative * e  # 1e-18 is not 1e-30.
            close |= gap <= self.absolute
            if not close.all():  # What cancels exactly in one order leaves a trace in another.
                close |= (e == 0) & (gap <= 1e-14 * magnitude(arguments))
        return np.asarray((gap == 0) | (close & np.isfinite(gap)))

    def _size_of_terms(self, arguments: Arguments, e: Array) -> float:
        """What an error is measured against: a result that cancelled is smaller than its terms."""
        return max(largest(e), min(self.absolute / EPS, 1)) or max(magnitude(arguments), 1)

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        is_all_whole = pack(nudge(arguments, 0, _ULPS)) == pack(arguments)
        near = [
            nudge(arguments, seed, ulps, whole=whole)
            for whole in (is_all_whole, True)
            for seed in rng.integers(2**32, size=_DIRECTIONS).tolist()
            for ulps in (_ULPS, 2 * _ULPS)
        ]
        strides = range(1, _STRIDES + 1) if self.rough else ()
        return near + [nudge(arguments, 0, k * _STRIDE / EPS, whole=True) for k in strides]

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        """How far each element moves for one ulp in the input.

        Each direction is run at two distances, and the two are compared with each other. A jump at
        an exact tie is the same in both, so it cancels and explains nothing. Lost digits make a
        staircase that no small nudge climbs; along a wider stretch, a high difference shows them.
        """
        noise, given = [], (leaf for value in arguments for leaf in leaves(value))
        is_open = self.decomposes and any(
            has_tied_directions(each, at_zero=True) for each in given if is_numeric(each)
        )
        for output, want in enumerate(expected):
            base = self._flat(output, want, want)
            runs = np.array([self._flat(output, want, run and run[output]) for run in reruns])
            runs, stretch = runs[:NEAR_RUNS], runs[NEAR_RUNS:]
            stairs = np.abs(np.diff(stretch, _STRIDES - 1, axis=0)).sum(axis=0)
            moves = np.nan_to_num(np.abs(runs[::2] - runs[1::2]), posinf=0)
            smooth = np.median(moves.reshape(2, _DIRECTIONS, base.size), axis=1).max(axis=0)
            traces = np.abs(runs - base)
            # A move this small is no jump, in however few directions it shows.
            small = np.maximum(1e-12 * magnitude(arguments), 1e-6 * np.abs(base))
            traces = np.where(traces <= (np.inf if is_open else small), traces, 0).max(axis=0)
            noise.append(coarse(np.maximum.reduce([smooth, traces, np.nan_to_num(stairs)]) / _ULPS))
        return tuple(noise)

    def chaos(self, expected: Arguments, near: Arguments, far: Arguments) -> Noise | None:
        """Noise that explains anything, if the first two nudged runs part so far that the case can
        be no evidence. A count that moves by one shows no such thing."""
        flats = [
            [self._flat(output, want, run[output]) for run in (expected, near, far)]
            for output, want in enumerate(expected)
        ]
        measured = [(base, a - b) for base, a, b in flats if (base.real % 1).any()]
        if not any(largest(gap) > _CHAOS * largest(base) for base, gap in measured):
            return None
        return tuple(coarse(np.full(base.size, max(largest(base), 1))) for base, *_ in flats)

    def slopes(self, expected: Arguments, reruns: Sequence[Arguments], ulps: int) -> Noise:
        """How far each element moves for one ulp, from pairs of runs at `ulps` and twice that.

        Only a move in proportion counts, so a jump at a tie allows nothing.
        """
        slopes = []
        for output, want in enumerate(expected):
            base = self._flat(output, want, want).astype(complex)
            runs = [self._flat(output, want, run[output]) if run else base for run in reruns]
            near, far = np.array(runs[::2]) - base, np.array(runs[1::2]) - base
            is_straight = np.abs(far - 2 * near) < np.abs(near) / 4
            slopes.append(coarse(np.where(is_straight, np.abs(near), 0).max(axis=0) / ulps))
        return tuple(slopes)

    def moves(self, expected: Arguments, reruns: Sequence[Arguments]) -> Noise:
        """The furthest that each element moves in these runs."""
        moves = []
        for output, want in enumerate(expected):
            base = self._flat(output, want, want) * 1.0
            runs = np.array(
                [self._flat(output, want, run[output]) if run else base for run in reruns]
            )
            moves.append(np.nan_to_num(np.abs(runs - base), posinf=0).max(axis=0))
        return tuple(moves)

    def _signs_aligned(self, output: int, want: Value, have: Value) -> Value:
        """A complex vector's sign is any phase."""
        if output not in (*self.signless, *self.signless_rows):
            return have
        if not (
            is_numeric(want) and is_numeric(have) and want.ndim == 2 and have.dtype.kind in "fc"
        ):
            return have
        if have.shape != want.shape and not (have.size == want.size and want.size in want.shape):
            return have
        lined = have.reshape(want.shape)
        overlap = (lined.conj() * want).sum(axis=int(output in self.signless_rows), keepdims=True)
        phases = np.where(np.abs(overlap) > 0, overlap / np.abs(overlap), 1)
        return (lined * phases).reshape(have.shape)

    def _flat(self, output: int, want: Value, have: Value) -> Array:
        """The numbers of `have` in the order of `want`'s; NaN if they do not line up."""
        try:
            have = self._signs_aligned(output, want, have)
            parts = [g.ravel() for _, _, g in pair_up(want, have, set())]
        except Unlike:
            return self._flat(output, want, want) * np.nan
        return np.concatenate([np.zeros(0), *parts])


def is_steady(outputs: Arguments, nudged: Arguments) -> bool:
    """Whether a nudge moves every element so little that its noise could explain no mismatch."""
    return len(outputs) == len(nudged) > 0 and all(
        is_numeric(a)
        and is_numeric(b)
        and a.shape == b.shape
        and np.allclose(b, a, _STEADY, 0)
        and not _has_a_trace(a)
        for a, b in zip(outputs, nudged, strict=True)
    )


def _has_a_trace(output: Array) -> bool:
    """What rounding left of a zero may not move at all, and yet be another in the port."""
    sizes = np.abs(output * 1.0)
    return bool(((sizes > 0) & (sizes <= _TRACE_ULPS * _eps(output) * largest(output))).any())


def nudged_once(arguments: Arguments) -> Arguments:
    return nudge(arguments, 0, _ULPS, whole=True)


def _as_double(array: Array) -> Array:
    return array.astype(np.result_type(array, float))


def _eps(array: Array) -> float:
    return float(np.finfo(array.dtype).eps) if array.dtype.kind in "fc" else EPS


def _gap(e: Array, g: Array) -> Array:
    """Zero just where the two are equal, even for integers too large for a double."""
    unequal = (e != g) & ~(np.isnan(e) & np.isnan(g))
    gap = np.abs(_as_double(e) - _as_double(g))
    return np.where(unequal, np.where(gap == 0, 1.0, gap), 0.0)


def _wrong_though_small(
    e: Array,
    g: Array,
    gap: Array,
    suspect: Array,
    shares: Array,
    noise: Array,
    comparison: Comparison,
) -> Array:
    """Tell a small quantity from what rounding left of a zero, as off the diagonal of Q' * Q.

    Nudging moves such a trace by its own size. It cannot move one such as `sin (pi)`, so a gap of a
    few ulps of the largest element is no evidence either way, unless one side has the exact zero.
    """
    eps = _eps(e)
    is_steady = np.minimum(gap, np.where(e == 0, np.inf, np.abs(e))) > NOISE_BOUND * noise
    may_be_trace = (eps / 1000 <= shares) & (shares <= 1000 * eps)
    is_faint = may_be_trace & (gap <= _TRACE_ULPS * eps * largest(e))
    suspect = suspect & is_steady & ~(may_be_trace & (e == 0))
    if (suspect & is_faint & (g != 0)).any():
        comparison.discard = comparison.discard or Discard.TOO_FAINT
    return np.asarray(suspect & ~is_faint)


def _within_noise(e: Array, g: Array, gap: Array, noise: Array) -> Array:
    """If the problem amplifies rounding k times, a sound method may amplify it k squared times.

    A pole beside two modest results explains nothing: both sides have guarded against it.
    """
    eps = _eps(e)
    noise = np.where(noise > _POLE * max(largest(e), largest(g), 1), 0.0, noise)
    amplification = noise / (eps * max(largest(e), largest(g), 1e-300))
    within = gap <= noise * np.maximum(NOISE_BOUND, 10 * amplification)
    # What moves by its own size is a trace of a zero, and another method may leave a larger one.
    within |= (4 * _ULPS * noise > np.abs(e)) & (gap <= _TRACE_ULPS * eps * largest(e))
    return np.asarray(np.isfinite(e) & (within | (amplification * eps > 1e-6 + 1000 * eps)))


def _mismatch(where: str, e: Array, g: Array, wrong: Array, gap: Array) -> Mismatch:
    plainly_wrong = wrong & np.isfinite(e)
    ranked = np.nan_to_num(gap, nan=np.inf) + 1 if plainly_wrong.any() else wrong
    worst = np.where(plainly_wrong if plainly_wrong.any() else wrong, ranked, 0).argmax()
    index = np.unravel_index(worst, e.shape)
    if e.size > 1:
        shown = [worst] if e.size in e.shape else index
        where += f"({','.join(str(k + 1) for k in shown)})"
    fault = Fault.VALUE if plainly_wrong.any() else Fault.FINITE
    return Mismatch(fault, "", None, where, number(e[index]), number(g[index]))


def magnitude(arguments: Arguments) -> float:
    arrays = [leaf for value in arguments for leaf in leaves(value) if is_numeric(leaf)]
    return max(map(largest, arrays), default=0.0)
