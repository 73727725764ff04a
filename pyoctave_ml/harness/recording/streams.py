"""Random numbers in a recording. Those that the seed gives again are not stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.inputs.draws import from_seed, is_from_seed
from pyoctave_ml.runtime.protocol.draws import Draws, Method
from pyoctave_ml.runtime.protocol.values import Value, cell

_BYTES_A_NUMBER = 8


def stored_head(draws: Draws | None) -> list[int]:
    """A case that the reference did not answer has only a seed, which nobody needs."""
    return draws.head if draws and draws.streams else []


def stored_streams(draws: Draws | None) -> list[Value]:
    if not (draws and draws.streams):
        return []
    return [np.zeros(0) if is_from_seed(draws, k) else each for k, each in enumerate(draws.streams)]


def bytes_drawn(checks: Sequence[Check]) -> int:
    """At most what reading adds to the recording's own size."""
    drawn = (expected.case.draws for check in checks for expected in check.all_cases())
    return _BYTES_A_NUMBER * sum(draws.total for draws in drawn if draws)


@dataclass
class Redrawing:
    """Makes the streams that were left out, within so many bytes in all."""

    room: int

    def restored(self, head: Sequence[int], stored: Sequence[Value]) -> Draws:
        draws = Draws.from_value(cell([np.array(head, float), *stored]))
        streams = list(draws.streams or ())
        for k, stream in enumerate(streams):
            count = sum(draws.counts[m] for m in Method if m.stream == k and m is not Method.OTHER)
            if count and not len(stream):
                self.room -= _BYTES_A_NUMBER * count
                if self.room < 0:
                    raise ValueError("it has too many random numbers")
                streams[k] = from_seed(draws.seed, k, count)
        return draws._replace(streams=tuple(streams))
