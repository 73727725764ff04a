"""A case's random numbers: choosing its seed, and making its streams again from that."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import count

import numpy as np

from pyoctave_ml.compat.random.streams import Streams
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.runtime.protocol.draws import SEEDS, STREAMS, Draws, Method
from pyoctave_ml.runtime.protocol.values import Arguments, Array
from pyoctave_ml.runtime.protocol.wire import pack

# The streams that Octave's seed alone may give, and the port's function for each.
FROM_SEED: dict[int, str] = {Method.UNIFORM: "rand", Method.NORMAL: "randn"}


def numbered_seed(seed: int, number: int) -> int:
    return zlib.crc32(f"{seed} {number}".encode()) % SEEDS


def with_seeds(batches: Iterable[list[Case]], seed: int) -> Iterator[list[Case]]:
    """Give each case its own. Code that sets a seed keeps that where its user knows the answer:
    in the first case, and in the script's calls."""
    numbers = count()
    for batch in batches:
        yield [
            case._replace(
                draws=Draws(numbered_seed(seed, k), keeps_own_seed=case.captured or not k)
            )
            for case, k in zip(batch, numbers, strict=False)
        ]


def draws_of(case: Case, seed: int) -> Draws:
    """A case that has none yet takes a seed from its arguments, so it is the same each time."""
    return case.draws or Draws(numbered_seed(seed, zlib.crc32(pack(case.arguments))))


def undrawn(cases: Iterable[Case]) -> list[Case]:
    """The cases with their seeds alone, for a reference to draw from."""
    return [c._replace(draws=c.draws._replace(streams=None)) if c.draws else c for c in cases]


def varied(case: Case, vary: Callable[[Arguments], list[Arguments]]) -> list[Case]:
    """Vary a case's arguments, and its random numbers as though they were more of them."""
    if not (case.draws and case.draws.streams):
        return [case._replace(arguments=each) for each in vary(case.arguments)]
    return [
        case._replace(arguments=each[STREAMS:], draws=case.draws._replace(streams=each[:STREAMS]))
        for each in vary((*case.draws.streams, *case.arguments))
    ]


def from_seed(seed: int, stream: int, length: int) -> Array:
    """The first numbers of a stream after `rng(seed)`."""
    streams = Streams()
    streams.twisters[FROM_SEED[stream]].restart(np.array([float(seed)]))
    drawn: Array = (streams.normal if stream == Method.NORMAL else streams.uniform)((length,))
    return drawn


def is_from_seed(draws: Draws, stream: int) -> bool:
    """Found by trial, since the code may have set a seed of its own, and Octaves may differ."""
    if not (draws.streams and stream in FROM_SEED and (length := len(draws.streams[stream]))):
        return False
    return np.array_equal(draws.streams[stream], from_seed(draws.seed, stream, length))
