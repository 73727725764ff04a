"""Whether numbers are close enough, and what one comparison of two runs has found so far."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.compare import Comparison, Mismatch, Rounding, Tolerance
from pyoctave_ml.harness.compare.rounding import EPS, SINGLE_TOLERANCE
from pyoctave_ml.harness.compare.scales import largest
from pyoctave_ml.harness.scripts.comparing.noise import Key, Spread
from pyoctave_ml.harness.scripts.transcript import Transcript
from pyoctave_ml.runtime.protocol.values import Array

TIMES_NOISE = 6
RELATIVE, OVERALL = Rounding.relative, Rounding.overall
# Noise this small explains only a trace, which says as much as a zero does.
TRACE = 1e-6


class Fit(IntEnum):
    """How well a part agrees, from best to worst."""

    CLOSE = 0
    UP_TO_SIGN = 1
    WITHIN_NOISE = 2
    ALL_NOISE = 3  # Nothing that the port gave would have differed.
    WRONG = 4


class Match(NamedTuple):
    """`worst` is the flat place of the element that is most wrong."""

    fit: Fit
    worst: int = 0
    error: float = 0.0


@dataclass
class Findings:
    """`zero` is how far from 0 a number may be where the reference has exactly that.

    `fits` has the parts that were compared, by name, and `faults` what is wrong with each.
    """

    want: Transcript
    have: Transcript
    spreads: dict[Key, Spread]
    tolerance: Tolerance
    zero: float
    comparison: Comparison = field(default_factory=Comparison)
    fits: dict[str, Fit] = field(default_factory=dict)
    faults: dict[str, Mismatch] = field(default_factory=dict)

    def note_fault(self, part: str, mismatch: Mismatch) -> None:
        self.fits[part] = Fit.WRONG
        self.faults[part] = mismatch

    def allowed(self, sizes: Array, top: float, relative: float = RELATIVE) -> Array:
        """For numbers of these sizes, among others of which the largest is `top`."""
        rtol, atol, overall = self.tolerance.rtol, self.tolerance.atol, OVERALL
        if relative > RELATIVE:
            overall = relative
        least = np.where(sizes == 0, max(overall * top, self.zero), overall * top)
        return np.asarray(
            (relative if rtol is None else rtol) * sizes + (least if atol is None else atol)
        )

    def wrong(self, want: Array, have: Array, spread: Spread | None) -> tuple[Fit, Array]:
        """Which elements of two arrays of one shape differ, and how well the rest agree."""
        is_single = "f" in (want.dtype.char.lower(), have.dtype.char.lower())
        want, have = (array.astype(np.result_type(array, float)) for array in (want, have))
        gaps, sizes, top = gaps_of(want, have), np.nan_to_num(np.abs(want), posinf=0), largest(want)
        allowed = self.allowed(sizes, top, SINGLE_TOLERANCE if is_single else RELATIVE)
        if not self.tolerance.replaced:
            # Far below the rounding of its neighbour, a steady number is a quantity of its own.
            is_own = (sizes > 0) & (sizes < EPS / 1000 * top) & (have != 0)
            is_own &= spread.moves <= TRACE * sizes if spread else True
            allowed = np.where(is_own, TRACE * sizes, allowed)
        if not (wrong := gaps > allowed).any() or spread is None:
            return Fit.CLOSE, wrong
        gaps = np.where(spread.is_signless, gaps_of(np.abs(want), np.abs(have)), gaps)
        if not (wrong := gaps > allowed).any():
            return Fit.UP_TO_SIGN, wrong
        noise = TIMES_NOISE * spread.moves
        wrong &= gaps > allowed + noise
        # Where noise changes some labels, it might as well have changed as many others.
        if not (want.real % 1).any() and wrong.sum() <= np.count_nonzero(spread.moves >= 0.5) / 2:
            wrong[...] = False
        is_all_noise = np.mean(noise > max(top, TRACE)) >= 0.5
        return Fit.ALL_NOISE if is_all_noise else Fit.WITHIN_NOISE, wrong

    def match(self, want: Array, have: Array, spread: Spread | None) -> Match:
        if np.array_equal(want, have):
            return Match(Fit.CLOSE)
        fit, wrong = self.wrong(want, have, spread)
        gaps = gaps_of(want * 1.0, have * 1.0)
        if wrong.any():
            return Match(Fit.WRONG, int(np.where(wrong, gaps, -1).argmax()))
        is_told = fit in (Fit.CLOSE, Fit.WITHIN_NOISE) and largest(want) > TRACE
        return Match(fit, 0, largest(gaps) / largest(want) if is_told else 0.0)


def gaps_of(want: Array, have: Array) -> Array:
    """NaN matches NaN, and Inf matches Inf of its sign."""
    is_same = (want == have) | (np.isnan(want) & np.isnan(have))
    return np.where(is_same, 0.0, np.nan_to_num(np.abs(want - have), nan=np.inf, posinf=np.inf))
