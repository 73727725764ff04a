"""What there is to reach: each block, each side of a comparison, near and far, and its tie."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.watching import Trace
from pyoctave_ml.runtime.protocol.traces import ABOVE, BELOW, TIE, remoteness
from pyoctave_ml.runtime.protocol.values import Array, is_numeric, leaves

# Shares of a comparison's scale: how near counts as beside its threshold, and as within rounding.
# An iteration compares what little is left of an error, whose later digits are all rounding.
_BESIDE, _BESIDE_A_TOLERANCE, WITHIN_ROUNDING = 1e-5, 8e-3, 1e-9


class Watched(NamedTuple):
    """A case, with the traces of all watched sides as one, and the `parent` that it came from.

    The comparisons from `split` on are the second side's.
    """

    case: Case
    ran: Array
    near: Array
    has_port_failed: bool
    steps: int
    split: int
    parent: "Watched | None" = None

    @classmethod
    def of(cls, case: Case, traces: Sequence[Trace], parent: "Watched | None" = None) -> "Watched":
        ran, near = (np.concatenate(parts) for parts in zip(*(t[:2] for t in traces), strict=True))
        steps = max(trace.steps for trace in traces)
        return cls(case, ran, near, not traces[-1].returned, steps, len(traces[0].near), parent)

    def gaps(self) -> Array:
        """For each comparison, how far below and how far above it came, or NaN."""
        return np.asarray(np.abs(self.near[:, 0:4:2] - self.near[:, 1:4:2]))

    def nearest(self, k: int) -> tuple[float, float]:
        """The two sides of comparison k where they were nearest."""
        row = self.near[k].tolist()
        if not math.isnan(row[TIE]):
            return row[TIE], row[TIE]
        is_below = math.isnan(row[ABOVE][0]) or remoteness(*row[BELOW]) < remoteness(*row[ABOVE])
        left, right = row[BELOW if is_below else ABOVE]
        return left, right


class Goals:
    """`hits` counts the cases of the check that reached each goal."""

    def __init__(self, first: Sequence[Watched], *, is_iteration: bool) -> None:
        self.beside = _BESIDE_A_TOLERANCE if is_iteration else _BESIDE
        gaps = np.nan_to_num([np.fmin(*each.gaps().T) for each in first]).T
        # A comparison with 0 has no scale of its own, so its usual gap gives one.
        self._usual = np.array([np.median(own[own > 0]) if own.any() else 1.0 for own in gaps])
        self.blocks = len(first[0].ran)
        self.hits = np.sum([self.reached(each) for each in first], axis=0)

    def scales(self, watched: Watched) -> Array:
        sizes = np.abs(watched.near[:, :TIE].reshape(-1, 2, 2))
        return np.where(sizes.min(axis=2) > 0, sizes.max(axis=2), self._usual[:, None])

    def scale(self, k: int, left: float, right: float) -> float:
        return max(abs(left), abs(right)) if left and right else float(self._usual[k])

    def reached(self, watched: Watched) -> Array:
        """The blocks, five goals for each comparison, and a failure of the port."""
        gaps, pairs = watched.gaps(), watched.near[:, :TIE].reshape(-1, 2, 2)
        is_whole = (pairs % 1 == 0).all(axis=2)
        is_beside = (gaps <= self.beside * self.scales(watched)) | (is_whole & (gaps == 1))
        by_comparison = np.column_stack([gaps > 0, is_beside, ~np.isnan(watched.near[:, TIE])])
        return np.concatenate([watched.ran, by_comparison.ravel(), [watched.has_port_failed]])

    def open_comparisons(self) -> list[int]:
        hits = self.hits[self.blocks : -1].reshape(-1, 5)
        return list(np.flatnonzero(hits.any(axis=1) & ~hits.all(axis=1)).tolist())

    def is_fair(self, watched: Watched) -> bool:
        """Whether right code must fall on the same side of each comparison as this code did.

        It need not where two sides have come within rounding of each other, or tie by luck. A tie
        is no luck if it is of a number that was put there or of a count, or if all the numbers are
        short. Luck does no harm where both sides have come to the very same tie.
        """
        parent = watched.parent
        if parent is None:
            return True

        def is_close(each: Watched) -> Array:
            return np.asarray((each.gaps() <= WITHIN_ROUNDING * self.scales(each)).any(axis=1))

        if (is_close(watched) & ~is_close(parent)).any():
            return False
        sides = parent.near[:, :TIE]
        is_count = ~np.isnan(sides).all(axis=1) & (np.nan_to_num(sides) % 1 == 0).all(axis=1)
        is_count &= (_numbers(parent.case) % 1).any()  # Whole inputs would make any sum whole.
        is_new = np.isnan(parent.near[:, TIE]) & ~is_count
        ties = np.where(is_new, np.abs(watched.near[:, TIE]), np.nan)
        shared = np.intersect1d(ties[: watched.split], ties[watched.split :])
        ties, numbers = np.setdiff1d(ties[~np.isnan(ties)], shared), _numbers(watched.case)
        if (numbers * 1024 % 1 == 0).all() and (ties * 1024 % 1 == 0).all():
            return True
        sizes = getattr(watched.case.recipe, "sizes", {}).values()
        put = [*np.setdiff1d(numbers, _numbers(parent.case)), *sizes, *numbers[numbers == 0][:1]]
        return bool(np.isin(ties, put).all())


def _numbers(case: Case) -> Array:
    arrays = [leaf for value in case.arguments for leaf in leaves(value) if is_numeric(leaf)]
    return np.concatenate([np.zeros(0), *(np.abs(array * 1.0).ravel() for array in arrays)])
