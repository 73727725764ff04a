"""The random numbers of one call, as one side drew them and the other is given them.

Whole numbers and permutations are made from uniform numbers, in the same way on both sides: one of
`s` values is `floor(u * s)`, and a permutation is the order that sorts `n` of them. So whatever a
side asks for, it gets a fair draw, and where both ask for the same they get the same.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .values import Array, Value, cell

# The most numbers that are kept of one call. octave/m/pyoctave_drawn.m has the same limit.
MAX_DRAWS = 5_000_000
SEEDS = 2**31
PATTERNS = 2**31 - 1


class Method(IntEnum):
    """How numbers are asked for. The first three have a stream each."""

    UNIFORM = 0
    NORMAL = 1
    EXPONENTIAL = 2
    INTEGER = 3
    PERMUTATION = 4
    OTHER = 5  # Counted by the call, and never passed on.

    @property
    def stream(self) -> int:
        return int(self if self < STREAMS else Method.UNIFORM)


class Seeding(IntEnum):
    """Whether the code set a seed of its own. `AGAIN`, it went back to one and drew once more."""

    NONE = 0
    ONCE = 1
    AGAIN = 2


STREAMS = 3
NO_STREAMS = (np.zeros(0),) * STREAMS


class Draws(NamedTuple):
    """A call that is given `streams` takes its numbers from them, and fresh ones when they run out.
    It fills a matrix by columns, unless `by_rows`. Any other call draws from `seed`, and its
    outcome has the streams. That takes the place of a seed that the code sets, unless it is Octave
    code that `keeps_own_seed`.

    An outcome's `counts` say how many numbers it took by each `Method`, in so many `requests`.
    `pattern` is a checksum of the arrays that it took them in.
    """

    seed: int
    streams: tuple[Array, ...] | None = None
    by_rows: bool = False
    keeps_own_seed: bool = False
    counts: tuple[int, ...] = (0,) * len(Method)
    pattern: int = 0
    requests: int = 0
    seeding: Seeding = Seeding.NONE

    @property
    def total(self) -> int:
        return sum(self.counts)

    @property
    def head(self) -> list[int]:
        """All but the streams."""
        asked = self.seed, self.by_rows, self.keeps_own_seed
        return list(map(int, (*asked, self.pattern, self.requests, self.seeding, *self.counts)))

    def to_value(self) -> Value:
        return cell([np.array(self.head, float), *(self.streams or ())])

    @classmethod
    def from_value(cls, value: Value) -> Draws:
        """Undo `to_value`, or raise `ValueError`."""
        head, *streams = (np.asarray(part, float).ravel() for part in value.ravel())
        is_whole = head.size == 6 + len(Method) and len(streams) in (0, STREAMS)
        if not (is_whole and ((head >= 0) & (head < 2**53)).all()):
            raise ValueError("these are no draws")
        seed, by_rows, keeps, pattern, requests, seeding, *counts = map(int, head)
        asked = seed, tuple(streams) or None, bool(by_rows), bool(keeps)
        return cls(*asked, tuple(counts), pattern, requests, Seeding(seeding))
