"""Two answers that depend on random numbers, set beside others that show what is usual."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.compare.alignment import MAX_DENSE, stacked
from pyoctave_ml.harness.names import plain
from pyoctave_ml.runtime.protocol.values import Array, Sampled, Value, is_numeric, is_sparse

_TIE, _FAR, _ENOUGH_FOR_A_LINE = 1e-7, 100, 8


def numbers_in(value: Value) -> Array:
    """All of a value's numbers as one real array, the same whichever language gave them."""
    value = stacked(value)
    if is_sparse(value):
        value = value.toarray() if math.prod(value.shape) <= MAX_DENSE else np.sort(value.data)
    if isinstance(value, str):
        return np.array(list(map(ord, value)), float)
    if is_numeric(value):
        reals = np.clip(np.nan_to_num(value.real + 0.618 * value.imag), -1e100, 1e100)
        return np.atleast_1d(reals.squeeze()) if value.size else np.zeros(0)
    parts: Sequence[Value] = ()
    if isinstance(value, dict):
        parts = [value[name] for name in sorted(value, key=plain)]
    elif isinstance(value, Sampled):
        parts = value.results
    elif isinstance(value, np.ndarray):
        parts = (
            [row.tobytes().decode("latin-1") for row in value]
            if value.dtype.kind == "S"
            else list(value.ravel("F"))
        )
    return np.concatenate([np.zeros(0), *(numbers_in(part).ravel("F") for part in parts)])


class Samples(NamedTuple):
    """The reference's and the port's under the same draws, and the port's under `fresh` ones."""

    expected: Array
    got: Array
    fresh: Sequence[Array]

    def differ(self) -> bool:
        if self.expected.shape != self.got.shape:
            return True
        return not np.allclose(self.expected, self.got, rtol=1e-9, atol=0)

    def signs(self) -> list[int]:
        """For each trait, which of the two has more of it. Nothing here tells the two apart."""
        pairs = zip(self._traits(self.expected), self._traits(self.got), strict=True)
        return [0 if math.isclose(a, b, rel_tol=_TIE) else 1 if a < b else -1 for a, b in pairs]

    def slack(self) -> float:
        """How much of their variance the two do not share: 0 if they are equal, 1 if unrelated."""
        if not (self._are_alike() and (variance := np.var(self.fresh, axis=0, ddof=1).sum())):
            return 1.0
        return float(np.sum((self.got - self.expected) ** 2) / (2 * variance))

    def slack_from_a_line(self) -> float | None:
        """The same once the port's is scaled and shifted, if there are the elements to tell."""
        if not self._are_alike() or len(np.unique(self.expected)) < _ENOUGH_FOR_A_LINE:
            return None
        usual = np.column_stack([np.ones(self.got.size), np.mean(self.fresh, axis=0).ravel()])
        both = np.column_stack([self.expected.ravel(), self.got.ravel()])
        a, b = (both - usual @ np.linalg.lstsq(usual, both)[0]).T
        is_random = np.abs(a).max() > _TIE * np.abs(self.expected).max() and b.any()
        return float(1 - a @ b / np.linalg.norm(a) / np.linalg.norm(b)) if is_random else None

    def is_far(self) -> bool:
        """Whether the reference's answer is out of all proportion to how the port's varies."""
        own = [self.got, *self.fresh]
        if len({each.shape for each in own}) > 1:
            return False
        if self.expected.shape != self.got.shape:
            return True
        gap = np.abs(self.expected - np.mean(own, axis=0))
        return bool(gap.max() > _FAR * np.ptp(own, axis=0).max())

    def _are_alike(self) -> bool:
        return len({each.shape for each in (self.expected, self.got, *self.fresh)}) == 1

    def _traits(self, x: Array) -> list[float]:
        is_unusual = all(x.shape != other.shape for other in self.fresh)
        if self._are_alike():
            centre, is_fixed = np.mean(self.fresh, axis=0), np.ptp(self.fresh, axis=0) == 0
            moved = np.sum(is_fixed & ~np.isclose(x, centre, rtol=_TIE, atol=0))
        else:
            every = np.concatenate([other.ravel() for other in self.fresh])
            centre, moved = every.mean() if every.size else 0.0, 0
        flat, off = (np.append(each.ravel("F"), [] if x.size else [0]) for each in (x, x - centre))
        spread, roughness = np.mean(off**2), np.sum(np.diff(off) ** 2)
        ends = flat[0], flat[-1], flat.min(), flat.max()
        return list(map(float, (is_unusual, x.size, moved, flat.mean(), spread, roughness, *ends)))
