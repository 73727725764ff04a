"""Training on other shapes."""

from collections.abc import Iterator

import numpy as np

from benchmarks._data import Data, bundled, fashion, fashion_pairs, fashion_strips
from benchmarks._timing import Row
from benchmarks._trainers import beside_peers


def _shapes() -> Iterator[tuple[str, Data]]:
    yield "unscaled wine", bundled("wine")
    yield "unscaled digits", bundled("digits")
    X, y = fashion(10000)
    yield "shirts or not", (X, 1.0 + (y == 7))
    yield "pairs", fashion_pairs(2000)
    yield "wide", fashion_strips(300, 10)
    X, y = fashion(5000, 20)
    yield "Fortran order", (np.asfortranarray(X), y)


def measure() -> Iterator[Row]:
    for name, (X, y) in _shapes():
        yield from beside_peers(name, X, y, octave_target=1, peer_target=1)
