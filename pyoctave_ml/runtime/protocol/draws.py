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


STREAMS = 3
NO_STREAMS = (np.zeros(0),) * STREAMS


class Draws(NamedTuple):
    """A call that is given `streams` takes its numbers from them, and fresh ones when they run out.
    It fills a matrix by columns, unless `by_rows`. Any other call draws from `seed`, and its
    outcome has the streams.

    An outcome's `counts` say how many numbers it took by each `Method`, `pattern` is a checksum of
    the arrays that it took them in, and `restarts` counts the seeds that it set a second time.
    """

    seed: int
    streams: tuple[Array, ...] | None = None
    by_rows: bool = False
    counts: tuple[int, ...] = (0,) * len(Method)
    pattern: int = 0
    restarts: int = 0

    @property
    def total(self) -> int:
        return sum(self.counts)

    def to_value(self) -> Value:
        head = [self.seed, self.by_rows, self.pattern, self.restarts, *self.counts]
        return cell([np.array(head, float), *(self.streams or ())])

    @classmethod
    def from_value(cls, value: Value) -> Draws:
        """Undo `to_value`, or raise `ValueError`."""
        head, *streams = (np.asarray(part, float).ravel() for part in value.ravel())
        is_whole = head.size == 4 + len(Method) and len(streams) in (0, STREAMS)
        if not (is_whole and ((head >= 0) & (head < 2**53)).all()):
            raise ValueError("these are no draws")
        seed, by_rows, pattern, restarts, *counts = map(int, head)
        return cls(seed, tuple(streams) or None, bool(by_rows), tuple(counts), pattern, restarts)
