"""A script's own noise: the runs that show it, and how far they move each number."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from pyoctave_ml.harness.compare import Noise
from pyoctave_ml.harness.compare.alignment import pair_up
from pyoctave_ml.harness.compare.nudging import coarse
from pyoctave_ml.harness.compare.scales import largest
from pyoctave_ml.harness.scripts.transcript import Transcript
from pyoctave_ml.runtime.protocol.values import Array

_ULPS, _DIRECTIONS = 32, 3
# Past this, a script has amplified rounding so far that its comparisons may fall either way.
_CHAOS = 1e-5

Key = tuple[str, str | int] | tuple[str, int, int]


class Source(Enum):
    ROUNDING = auto()
    WHOLE_MATRICES = auto()
    SOLVERS = auto()
    SIGNS = auto()
    CLOCK = auto()


class Trial(NamedTuple):
    """A run that is just as right as the plain one. m/pyoctave_run_script.m reads its numbers."""

    source: Source | None = None
    direction: int = 0
    ulps: int = 0
    tolerances: float = 1.0
    turns: int = 0
    pace: float = 1.0


def trials(sources: Sequence[Source]) -> list[Trial]:
    """Each direction is run at two distances, so that a jump at an exact tie can be told apart."""
    distances = (_ULPS, 2 * _ULPS)
    every = [
        *(Trial(Source.ROUNDING, k, ulps) for k in range(_DIRECTIONS) for ulps in distances),
        *(Trial(Source.WHOLE_MATRICES, _DIRECTIONS, ulps) for ulps in distances),
        *(Trial(Source.SOLVERS, tolerances=factor) for factor in (10, 1e-3)),
        *(Trial(Source.SIGNS, turns=turns) for turns in (0, 1)),
        Trial(Source.CLOCK, pace=98765.4321),
    ]
    return [trial for trial in every if trial.source in sources]


class Spread(NamedTuple):
    """How far each number of one part moves, and whether its sign is free. Inf allows anything."""

    moves: Array
    is_signless: Array

    def at(self, places: slice | Sequence[int], shape: tuple[int, ...]) -> "Spread":
        return Spread(self.moves[places].reshape(shape), self.is_signless[places].reshape(shape))


def series_keys(run: Transcript) -> Iterator[Key]:
    counts = Counter[int]()
    for series in run.series:
        counts[series.line] += 1
        yield "series", series.line, counts[series.line]


def _parts(run: Transcript) -> dict[Key, Array]:
    """The numbers of each variable, of each line that prints, and of each series."""
    parts: dict[Key, Array] = {}
    for name, value in run.variables.items():
        arrays = [array.ravel() for _, array, _ in pair_up(value, value, set())]
        parts["variable", name] = np.concatenate([np.zeros(0), *arrays])
    by_line: dict[int, list[complex]] = {}
    for number in run.printed:
        by_line.setdefault(number.line, []).append(number.value)
    parts |= {("printed", line): np.array(values) for line, values in by_line.items()}
    return parts | {k: s.points.ravel() for k, s in zip(series_keys(run), run.series, strict=True)}


def spreads(run: Transcript, noise: Noise | None) -> dict[Key, Spread]:
    """Undo `measure`."""
    if not noise:
        return {}
    stored = zip(_parts(run).items(), noise[::2], noise[1::2], strict=True)
    return {
        key: Spread(*(a if a.size else np.zeros(part.size, a.dtype) for a in (moves, signs)))
        for (key, part), moves, signs in stored
    }


def measure(run: Transcript, reruns: Sequence[tuple[Trial, Transcript | None]]) -> Noise:
    """Two arrays for each part, each empty where it would be all zero."""
    others = [(trial, _parts(rerun) if rerun else None) for trial, rerun in reruns]
    units: dict[int, list[float]] = {}
    for number in run.printed:
        units.setdefault(number.line, []).append(number.unit)
    parts = {
        key: _Part(
            base,
            [(t, None if other is None else other.get(key, np.zeros(0))) for t, other in others],
            np.array(units[int(key[1])]) if key[0] == "printed" else None,
        )
        for key, base in _parts(run).items()
    }
    is_chaotic = any(part.is_chaotic() for part in parts.values())
    arrays = (array for part in parts.values() for array in part.spread(is_chaotic))
    return tuple(array if array.any() else array[:0] for array in arrays)


class _Part:
    """Its numbers in each trial that ran to the end. Printed ones have `units`."""

    def __init__(
        self, base: Array, runs: Sequence[tuple[Trial, Array | None]], units: Array | None
    ) -> None:
        self._base, self._runs, self._units = base, runs, units
        self._sizes = np.nan_to_num(np.abs(base), posinf=0)

    def _of(self, source: Source) -> list[Array]:
        return [run for trial, run in self._runs if trial.source is source and run is not None]

    def _pairs(self, source: Source) -> list[tuple[Array, Array]]:
        runs = [run for trial, run in self._runs if trial.source is source]
        pairs = zip(runs[::2], runs[1::2], strict=True)
        return [(near, far) for near, far in pairs if near is not None and far is not None]

    def _gap(self, one: Array, other: Array) -> Array:
        """A line that prints more or less often is compared as far as it goes."""
        gap = np.zeros(self._base.size)
        count = min(one.size, other.size, gap.size)
        if self._units is not None or one.size == other.size == gap.size:
            gap[:count] = np.nan_to_num(np.abs(one[:count] - other[:count]), posinf=0)
        if one.size != other.size:
            gap[0 if self._units is None else max(count - 1, 0) :] = np.inf
        return gap

    def _most(self, pairs: Sequence[tuple[Array, Array]]) -> Array:
        gaps = (self._gap(*pair) for pair in pairs)
        return functools.reduce(np.maximum, gaps, np.zeros(self._base.size))

    def is_chaotic(self) -> bool:
        gaps = np.nan_to_num(self._most(self._pairs(Source.ROUNDING)), posinf=0)
        least = _CHAOS if self._units is None else np.maximum(_CHAOS, 1.5 * self._units)
        return bool((gaps > np.maximum(_CHAOS * largest(self._base), least)).any())

    def spread(self, is_chaotic: bool) -> Spread:
        base, sizes = self._base, self._sizes
        slopes = self._most(self._pairs(Source.ROUNDING))
        moves = self._most([(base, run) for run in self._of(Source.ROUNDING)])
        if not is_chaotic:  # A jump at a tie is the same at both distances, and allows nothing.
            small = np.maximum(20 * slopes, 1e-12 * largest(base) + 1e-6 * sizes)
            small = small if self._units is None else np.maximum(small, 1.5 * self._units)
            moves = np.where(moves <= small, moves, 0)
        flipped, is_signless = self._of(Source.SIGNS), np.zeros(base.size, bool)
        for run in (run for run in flipped if run.size == base.size):
            is_signless |= np.abs(run + base) < np.abs(run - base)
        timed = self._most([(base, run) for run in self._of(Source.CLOCK)])
        moves = np.maximum.reduce(
            [
                moves,
                slopes,
                self._most(self._pairs(Source.WHOLE_MATRICES)),
                self._most([(base, run) for run in self._of(Source.SOLVERS)]),
                self._most([(np.abs(base), np.abs(run)) for run in flipped]),
                np.where(timed > 0, np.inf, 0),
            ]
        )
        # Of many numbers, some move little in so few runs by chance alone.
        finite = moves[np.isfinite(moves)]
        usual = np.sqrt(np.mean(finite**2)) if finite.size else 0
        moves = np.maximum(moves, np.minimum(usual, 10 * moves))
        return Spread(coarse(np.where(moves > 1e-11 * sizes, moves, 0)), is_signless)
