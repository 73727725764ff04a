"""How large each element of a function's outputs usually is, beside the largest of its array."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pyoctave_ml.harness.compare.alignment import pair_up
from pyoctave_ml.runtime.protocol.values import Arguments, Array

ENOUGH_CASES = 5


def largest(array: Array) -> float:
    return float(np.abs(array[np.isfinite(array)] * 1.0).max(initial=0))


class Scales:
    """In `[mass, g]`, g is small in every case. A gradient's element is small only by chance."""

    def __init__(self, sample: Sequence[Arguments]) -> None:
        self._sample = sample
        self._known: dict[tuple[int, str, tuple[int, ...]], Array] = {}

    def shares(self, output: int, where: str, shape: tuple[int, ...]) -> Array:
        """The most that each element ever was of the largest, or 1 if too few cases had it.

        Sizes vary, so an element is known by its place from the start and by that from the end.
        """
        key = output, where, shape
        if key not in self._known:
            peers = [p for p in self._arrays.get((output, where), []) if p.ndim == len(shape)]
            from_end = self._most([np.flip(peer) for peer in peers], shape)
            self._known[key] = np.minimum(self._most(peers, shape), np.flip(from_end))
        return self._known[key]

    @cached_property
    def _arrays(self) -> dict[tuple[int, str], list[Array]]:
        arrays: dict[tuple[int, str], list[Array]] = {}
        for outputs in self._sample:
            for output, value in enumerate(outputs):
                for where, array, _ in pair_up(value, value, set()):
                    if top := largest(array):
                        shares = np.nan_to_num(np.abs(array * 1.0).astype(float) / top, posinf=0)
                        arrays.setdefault((output, where), []).append(shares)
        return arrays

    def _most(self, peers: Sequence[Array], shape: tuple[int, ...]) -> Array:
        most, counts = np.zeros(shape), np.zeros(shape)
        for peer in peers:
            common = tuple(map(slice, np.minimum(shape, peer.shape)))
            most[common] = np.maximum(most[common], peer[common])
            counts[common] += 1
        return np.where(counts >= max(min(ENOUGH_CASES, len(self._sample)), 1), most, 1.0)
