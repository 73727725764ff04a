"""Training with `oneVsAll`."""

from collections.abc import Iterator

from benchmarks._data import bundled, fashion
from benchmarks._timing import Row
from benchmarks._trainers import beside_peers


def measure() -> Iterator[Row]:
    yield from beside_peers("iris", *bundled("iris"), octave_target=5, peer_target=2)
    yield from beside_peers("fashion", *fashion(5000, 20), octave_target=10, peer_target=2)
    yield from beside_peers("fashion", *fashion(60000), octave_target=10, peer_target=2)
