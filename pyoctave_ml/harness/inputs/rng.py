"""Randomness for the bulk of the cases, which NumPy draws."""

import random
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import TypeVar

import numpy as np

T = TypeVar("T")

FIRST_BATCH, LARGEST_BATCH = 100, 800


class ValueEdge(StrEnum):
    """How a case's values are drawn. All but the first are edges, and use few binary digits so
    that a tie stays a tie in any order of summation."""

    ORDINARY = ""
    WHOLE = "whole numbers"
    HALVES = "exact fractions"
    TIES = "ties"
    ZEROS = "zeros"
    NEGATIVE = "negative values"
    BOUNDS = "values at a bound"


class Rng:
    """Python's generator is the quicker for one choice, and NumPy's for an array."""

    def __init__(self, *entropy: int) -> None:
        self.arrays = np.random.default_rng(entropy)
        self.random = random.Random(int(self.arrays.integers(2**63))).random
        self.value_edge = ValueEdge.ORDINARY
        self.seen: list[float] = []  # Values already in this case, for others to tie with.

    def between(self, low: int, high: int) -> int:
        return low + int(self.random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]


def batch_sizes(count: int) -> list[int]:
    """Sizes double, so that a difference shows early and a long run pays for few round trips."""
    sizes: list[int] = []
    while count > 0:
        sizes.append(min(count, 2 * sizes[-1] if sizes else FIRST_BATCH, LARGEST_BATCH))
        count -= sizes[-1]
    return sizes


def batch_rngs(seed: int, count: int) -> Iterator[tuple[Rng, int]]:
    """Yield rng and a size for each batch."""
    for index, size in enumerate(batch_sizes(count)):
        yield Rng(seed, index), size
