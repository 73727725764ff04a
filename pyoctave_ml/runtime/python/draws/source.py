"""Where one call's random numbers come from; the twin of octave/m/pyoctave_drawn.m."""

from __future__ import annotations

import math
import zlib
from typing import Any

import numpy as np
from numpy.random import PCG64, Generator

from ...protocol.draws import MAX_DRAWS, NO_STREAMS, PATTERNS, STREAMS, Draws, Method, Seeding
from ...protocol.values import Array

Shape = tuple[int, ...]

_FRESH = (Generator.random, Generator.standard_normal, Generator.standard_exponential)
_LARGEST_POPULATION = 10**6


class Source:
    """Each method gives a plain number for the shape `None`, and otherwise an array."""

    def __init__(self, draws: Draws) -> None:
        self._draws, self._is_fed = draws, draws.streams is not None
        self._given = draws.streams or NO_STREAMS
        self._logs: list[list[Any]] = [[] for _ in range(STREAMS)]
        self._used, self._counts = [0] * STREAMS, [0] * len(Method)
        self._pattern = self._requests = 0
        self._seeds: set[tuple[str, int]] = set()  # Each with how many had been drawn.
        self.fresh = Generator(PCG64([draws.seed, self._is_fed]))
        # For real generators, which serve the methods that have no stream.
        self.spare_seed = draws.seed
        self.spares: dict[type, object] = {}

    def uniform(self, shape: Shape | None = None) -> Any:
        return self._take(Method.UNIFORM, shape)

    def normal(self, shape: Shape | None = None) -> Any:
        return self._take(Method.NORMAL, shape)

    def exponential(self, shape: Shape | None = None) -> Any:
        return self._take(Method.EXPONENTIAL, shape)

    def integers(self, span: Any, shape: Shape | None = None) -> Any:
        """From 0 to `span - 1`."""
        scaled = self._take(Method.INTEGER, shape) * span
        return int(scaled) if shape is None else scaled.astype(np.int64)

    def permutation(self, count: int, taken: int) -> Array:
        """The first so many of 0 to `count - 1`, shuffled."""
        if count > _LARGEST_POPULATION and taken < count / 10:
            self.note_other()
            return self.fresh.choice(count, taken, replace=False)
        return np.argsort(self._take(Method.PERMUTATION, (count,)), kind="stable")[:taken]

    def note_other(self) -> None:
        self._counts[Method.OTHER] += 1

    def seed(self, key: object, library: str = "") -> None:
        """Code that is given the other side's draws gets them whatever seed it sets."""
        if key is not None:
            self._seeds.add((library + repr(key), sum(self._counts)))
            if not self._is_fed:
                self.fresh = Generator(PCG64([self._draws.seed, zlib.crc32(repr(key).encode())]))

    def taken(self) -> Draws:
        streams = None
        if not self._is_fed and sum(self._used) <= MAX_DRAWS:
            streams = tuple(np.hstack(log) if log else np.zeros(0) for log in self._logs)
        keys = [key for key, drawn in self._seeds if drawn < sum(self._counts)]
        seeding = Seeding(bool(self._seeds) + (len(set(keys)) < len(keys)))
        manner = self._pattern, self._requests, seeding
        return Draws(self._draws.seed, streams, False, False, tuple(self._counts), *manner)

    def _take(self, method: Method, shape: Shape | None) -> Any:
        stream, count = method.stream, 1 if shape is None else math.prod(shape)
        given, start = self._given[stream], self._used[stream]
        values: Any
        if shape is None:
            values = given.item(start) if start < len(given) else _FRESH[stream](self.fresh)
        else:
            if min(shape, default=0) < 0:
                raise ValueError("negative dimensions are not allowed")
            values = given[start : start + count]
            values = np.concatenate([values, _FRESH[stream](self.fresh, count - len(values))])
        self._used[stream] += count
        self._counts[method] += count
        self._requests += 1
        if not self._is_fed and start + count <= MAX_DRAWS:
            self._logs[stream].append(values)
        if shape is None:
            return values
        if count > 1:
            lead = next(n for n in (shape[::-1] if self._draws.by_rows else shape) if n > 1)
            term = (start + 1) * (count + 31 * lead + stream + 1)
            self._pattern = (self._pattern + term) % PATTERNS
        return values.reshape(shape, order="C" if self._draws.by_rows else "F").copy()
