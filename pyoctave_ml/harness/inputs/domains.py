"""The values that an argument's elements may take."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from pyoctave_ml.harness.inputs.rng import Rng, ValueEdge
from pyoctave_ml.harness.inputs.sizes import Formula, Sizes
from pyoctave_ml.runtime.protocol.values import Array

Shape = tuple[int, ...]
Choose = Callable[[int], int]  # One of so many places, of which 0 is the simplest.

_MOST_CHOSEN = 37  # A prime, so that the rows or columns of a larger array still differ.
_STEPS = (0, 1, -1, 2, -2, 0.5, -0.5, 3, -3, 1.5, -1.5, 0.25, -0.25, 0.75, 1.25, 4)


def _chosen(choose: Choose, shape: Shape, options: Sequence[float]) -> Array:
    """A large array repeats its first elements, since each choice takes time."""
    count = min(math.prod(shape), _MOST_CHOSEN)
    return np.resize([float(options[choose(len(options))]) for _ in range(count)], shape)


class Domain(Protocol):
    def draw(self, rng: Rng, shape: Shape, sizes: Sizes) -> Array: ...

    def choose(self, choose: Choose, shape: Shape, sizes: Sizes) -> Array: ...

    def admits(self, array: Array, sizes: Sizes) -> bool: ...


@dataclass(frozen=True)
class Numbers:
    """Numbers about `centre`, within the bounds. An open bound is never reached.

    `landmarks` are values worth hitting exactly, and `oddities` the NaN or Inf to sprinkle in.
    In half of the cases, a share of the elements are `zeros`, as in the weights of a network.
    """

    low: float = -math.inf
    high: float = math.inf
    open_low: bool = False
    open_high: bool = False
    centre: float = 0.0
    spread: float = 1.0
    whole: bool = False
    landmarks: tuple[float, ...] = ()
    oddities: tuple[float, ...] = ()
    zeros: float = 0.0

    def draw(self, rng: Rng, shape: Shape, sizes: Sizes) -> Array:
        values = self._ordinary(rng, shape)
        if rng.value_edge:
            edge = self._edge(rng, values)
            values = np.where(self._inside(edge), edge, values) if self._bounded else edge
            rng.seen += values.ravel()[:4].tolist()
        if self.zeros and rng.random() < 0.5:
            values[rng.arrays.random(shape) < self.zeros] = 0.0
        if self.oddities and values.size and rng.random() < 0.7:
            chances = rng.arrays.random(shape)
            values[(chances < 0.2) & (chances < chances.max())] = rng.pick(self.oddities)
        return values

    def choose(self, choose: Choose, shape: Shape, sizes: Sizes) -> Array:
        return _chosen(choose, shape, self._round_values)

    @cached_property
    def _round_values(self) -> list[float]:
        """A few, the simplest first. They have few binary digits, so that a tie stays a tie."""
        grain = 2.0 ** math.floor(math.log2(self.spread))
        values = grain * (np.rint(self.centre / grain) + np.array(_STEPS)) + 0.0
        values = np.concatenate([values, [self.low, self.high], self.landmarks])
        values = values[np.isfinite(values)]
        allowed = [*values[self._inside(values)].tolist(), *self.oddities]
        return list(dict.fromkeys(allowed)) or self._ordinary(Rng(0), (2,)).tolist()

    def admits(self, array: Array, sizes: Sizes) -> bool:
        finite = np.isfinite(array)
        return bool(self._inside(array[finite]).all() and (self.oddities or finite.all()))

    @property
    def _bounded(self) -> bool:
        return self.whole or self.low > -math.inf or self.high < math.inf

    def _inside(self, values: Array) -> Array:
        above = values > self.low if self.open_low else values >= self.low
        inside = above & (values < self.high if self.open_high else values <= self.high)
        return inside & (values % 1 == 0) if self.whole else inside

    def _ordinary(self, rng: Rng, shape: Shape) -> Array:
        if math.isfinite(self.high - self.low) and self.high - self.low <= 8 * self.spread:
            values = rng.arrays.uniform(self.low, self.high, shape)
        else:
            values = rng.arrays.normal(self.centre, self.spread, shape)
            if self.low > -math.inf:
                values = self.low + np.abs(values - self.low)
            if self.high < math.inf:
                values = np.maximum(self.high - np.abs(self.high - values), self.low)
        if self.whole:
            low, high = np.floor(self.low) + 1, np.ceil(self.high) - 1
            low = low if self.open_low else np.ceil(self.low)
            values = np.rint(values).clip(low, high if self.open_high else np.floor(self.high)) + 0
        return values

    def _edge(self, rng: Rng, values: Array) -> Array:
        grain = 2.0 ** math.floor(math.log2(self.spread))
        if rng.value_edge is ValueEdge.WHOLE:
            grain = 1.0 if self.spread > 0.4 else grain
        elif rng.value_edge is ValueEdge.HALVES:
            grain = min(rng.pick((0.5, 0.5, 0.25, 0.125)), grain / 2)
        elif rng.value_edge is not ValueEdge.TIES:
            grain /= 8
        grain = max(grain, 1.0) if self.whole else grain
        edge: Array = np.rint(values / grain) * grain + 0.0  # Adding zero turns -0 into 0.
        if rng.value_edge is ValueEdge.NEGATIVE:
            return 0.0 - np.abs(edge)
        if rng.value_edge is ValueEdge.TIES and edge.size > 2 and rng.random() < 0.4:
            return rng.arrays.choice(edge.ravel()[: rng.between(2, 3)], edge.shape)
        if rng.value_edge is ValueEdge.ZEROS and edge.size > 1 and rng.random() < 0.4:
            lines = edge.swapaxes(0, rng.between(0, 1))
            lines[rng.between(0, len(lines) - 1)] = 0
        special = self._special(rng)
        if special:
            for _ in range(2):
                edge[rng.arrays.random(edge.shape) < (0.2 if edge.size > 1 else 0.5)] = rng.pick(
                    special
                )
        return edge

    def _special(self, rng: Rng) -> list[float]:
        if rng.value_edge is ValueEdge.ZEROS:
            return [0.0]
        if rng.value_edge is ValueEdge.BOUNDS:
            return [*filter(math.isfinite, (self.low, self.high)), *self.landmarks]
        if rng.value_edge is ValueEdge.TIES:
            return [value for value in rng.seen if abs(value - self.centre) <= 4 * self.spread]
        return []


@dataclass(frozen=True)
class Range:
    """Whole numbers between bounds that may depend on sizes: labels, indices and counts."""

    low: Formula
    high: Formula

    def draw(self, rng: Rng, shape: Shape, sizes: Sizes) -> Array:
        low = self.low(sizes)
        high = max(low, self.high(sizes))
        if low == high or shape == (1, 1):
            return np.full(shape, float(rng.between(low, high)))
        if rng.value_edge is ValueEdge.BOUNDS:  # Leave a label out.
            low, high = rng.pick(((low + 1, high), (low, high - 1)))
        values = np.floor(rng.arrays.uniform(low, high + 1, shape))
        if not rng.value_edge and values.size > high - low:  # Ordinarily, every label is present.
            values.ravel()[: high - low + 1] = np.arange(low, high + 1)
            rng.arrays.shuffle(values.ravel())
        return values

    def choose(self, choose: Choose, shape: Shape, sizes: Sizes) -> Array:
        low = self.low(sizes)
        return _chosen(choose, shape, range(low, max(low, self.high(sizes)) + 1))

    def admits(self, array: Array, sizes: Sizes) -> bool:
        inside = (array >= self.low(sizes)) & (array <= self.high(sizes)) & (array % 1 == 0)
        return bool(inside.all())


@dataclass(frozen=True)
class OneOf:
    """Any of a few listed numbers."""

    options: tuple[float, ...]

    def draw(self, rng: Rng, shape: Shape, sizes: Sizes) -> Array:
        if rng.value_edge is ValueEdge.BOUNDS:
            return np.full(shape, rng.pick(self.options))
        picks = (rng.arrays.random(shape) * len(self.options)).astype(int)
        return np.asarray(np.array(self.options)[picks])

    def choose(self, choose: Choose, shape: Shape, sizes: Sizes) -> Array:
        return _chosen(choose, shape, self.options)

    def admits(self, array: Array, sizes: Sizes) -> bool:
        return bool(np.isin(array, self.options).all())


@dataclass(frozen=True)
class Columns:
    """A table whose columns are of different kinds."""

    domains: tuple[Domain, ...]

    def draw(self, rng: Rng, shape: Shape, sizes: Sizes) -> Array:
        return np.hstack([domain.draw(rng, (shape[0], 1), sizes) for domain in self.domains])

    def choose(self, choose: Choose, shape: Shape, sizes: Sizes) -> Array:
        return np.hstack([domain.choose(choose, (shape[0], 1), sizes) for domain in self.domains])

    def admits(self, array: Array, sizes: Sizes) -> bool:
        return all(domain.admits(array[:, k], sizes) for k, domain in enumerate(self.domains))
