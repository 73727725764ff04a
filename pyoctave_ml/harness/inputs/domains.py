"""The values that an argument's elements may take."""

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pyoctave_ml.harness.inputs.dice import Dice, Flavour
from pyoctave_ml.harness.inputs.sizes import Formula, Sizes
from pyoctave_ml.worker.values import Array

Shape = tuple[int, ...]


class Domain(Protocol):
    def draw(self, dice: Dice, shape: Shape, sizes: Sizes) -> Array: ...

    def admits(self, array: Array, sizes: Sizes) -> bool: ...


@dataclass(frozen=True)
class Numbers:
    """Numbers about `centre`, within the bounds. An open bound is never reached.

    `landmarks` are values worth hitting exactly, and `oddities` the NaN or Inf to sprinkle in.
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

    def draw(self, dice: Dice, shape: Shape, sizes: Sizes) -> Array:
        values = self._ordinary(dice, shape)
        if dice.flavour:
            edge = self._edge(dice, values)
            values = np.where(self._inside(edge), edge, values) if self._bounded else edge
            dice.seen += values.ravel()[:4].tolist()
        if self.oddities and values.size and dice.random() < 0.7:
            chances = dice.arrays.random(shape)
            values[(chances < 0.2) & (chances < chances.max())] = dice.pick(self.oddities)
        return values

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

    def _ordinary(self, dice: Dice, shape: Shape) -> Array:
        if math.isfinite(self.high - self.low) and self.high - self.low <= 8 * self.spread:
            values = dice.arrays.uniform(self.low, self.high, shape)
        else:
            values = dice.arrays.normal(self.centre, self.spread, shape)
            if self.low > -math.inf:
                values = self.low + np.abs(values - self.low)
            if self.high < math.inf:
                values = np.maximum(self.high - np.abs(self.high - values), self.low)
        if self.whole:
            low, high = np.floor(self.low) + 1, np.ceil(self.high) - 1
            low = low if self.open_low else np.ceil(self.low)
            values = np.rint(values).clip(low, high if self.open_high else np.floor(self.high)) + 0
        return values

    def _edge(self, dice: Dice, values: Array) -> Array:
        grain = 2.0 ** math.floor(math.log2(self.spread))
        if dice.flavour is Flavour.WHOLE:
            grain = 1.0 if self.spread > 0.4 else grain
        elif dice.flavour is Flavour.HALVES:
            grain = min(dice.pick((0.5, 0.5, 0.25, 0.125)), grain / 2)
        elif dice.flavour is not Flavour.TIES:
            grain /= 8
        grain = max(grain, 1.0) if self.whole else grain
        edge: Array = np.rint(values / grain) * grain + 0.0  # Adding zero turns -0 into 0.
        if dice.flavour is Flavour.NEGATIVE:
            return 0.0 - np.abs(edge)
        if dice.flavour is Flavour.TIES and edge.size > 2 and dice.random() < 0.4:
            return dice.arrays.choice(edge.ravel()[: dice.between(2, 3)], edge.shape)
        if dice.flavour is Flavour.ZEROS and edge.size > 1 and dice.random() < 0.4:
            lines = edge.swapaxes(0, dice.between(0, 1))
            lines[dice.between(0, len(lines) - 1)] = 0
        special = self._special(dice)
        if special:
            for _ in range(2):
                edge[dice.arrays.random(edge.shape) < (0.2 if edge.size > 1 else 0.5)] = dice.pick(
                    special
                )
        return edge

    def _special(self, dice: Dice) -> list[float]:
        if dice.flavour is Flavour.ZEROS:
            return [0.0]
        if dice.flavour is Flavour.BOUNDS:
            return [*filter(math.isfinite, (self.low, self.high)), *self.landmarks]
        if dice.flavour is Flavour.TIES:
            return [value for value in dice.seen if abs(value - self.centre) <= 4 * self.spread]
        return []


@dataclass(frozen=True)
class Range:
    """Whole numbers between bounds that may depend on sizes: labels, indices and counts."""

    low: Formula
    high: Formula

    def draw(self, dice: Dice, shape: Shape, sizes: Sizes) -> Array:
        low = self.low(sizes)
        high = max(low, self.high(sizes))
        if low == high or shape == (1, 1):
            return np.full(shape, float(dice.between(low, high)))
        if dice.flavour is Flavour.BOUNDS:  # Leave a label out.
            low, high = dice.pick(((low + 1, high), (low, high - 1)))
        values = np.floor(dice.arrays.uniform(low, high + 1, shape))
        if not dice.flavour and values.size > high - low:  # Ordinarily, every label is present.
            values.ravel()[: high - low + 1] = np.arange(low, high + 1)
            dice.arrays.shuffle(values.ravel())
        return values

    def admits(self, array: Array, sizes: Sizes) -> bool:
        inside = (array >= self.low(sizes)) & (array <= self.high(sizes)) & (array % 1 == 0)
        return bool(inside.all())


@dataclass(frozen=True)
class OneOf:
    """Any of a few listed numbers."""

    options: tuple[float, ...]

    def draw(self, dice: Dice, shape: Shape, sizes: Sizes) -> Array:
        if dice.flavour is Flavour.BOUNDS:
            return np.full(shape, dice.pick(self.options))
        picks = (dice.arrays.random(shape) * len(self.options)).astype(int)
        return np.asarray(np.array(self.options)[picks])

    def admits(self, array: Array, sizes: Sizes) -> bool:
        return bool(np.isin(array, self.options).all())


@dataclass(frozen=True)
class Columns:
    """A table whose columns are of different kinds."""

    domains: tuple[Domain, ...]

    def draw(self, dice: Dice, shape: Shape, sizes: Sizes) -> Array:
        return np.hstack([domain.draw(dice, (shape[0], 1), sizes) for domain in self.domains])

    def admits(self, array: Array, sizes: Sizes) -> bool:
        return all(domain.admits(array[:, k], sizes) for k, domain in enumerate(self.domains))
