"""Memory and growth of `oneVsAll`."""

import tempfile
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmarks._data import fashion
from benchmarks._timing import Row, in_python
from pyoctave_ml import oneVsAll
from pyoctave_ml.compat.arguments import Array, size_of


def measure() -> Iterator[Row]:
    X, y = fashion(60000)
    tenth, labels = X[:6000], y[:6000]
    work, beside = f"{size_of(X)}, 10 classes", "10 times a tenth of the rows"
    yield Row(f"Time, {work}", _seconds(X, y), beside, 10 * _seconds(tenth, labels))
    peak = _peak(X, y)
    yield Row(f"Memory, {work}", peak, beside, 10 * _peak(tenth, labels), unit="B")
    yield Row(f"Memory, {work}", peak, "X", X.nbytes, unit="B")
    yield Row("Memory, Fortran order", _peak(np.asfortranarray(X), y), "X", X.nbytes, unit="B")
    with tempfile.TemporaryDirectory() as scratch:
        np.save(path := Path(scratch, "X.npy"), X)
        peak = _peak(np.load(path, mmap_mode="r"), y)
    yield Row("Memory, memory-mapped", peak, "X", X.nbytes, unit="B")
    yield Row("Memory, sparse", _peak(sparse.csr_array(X), y), "a dense X", X.nbytes, unit="B")


def _seconds(X: Array, y: Array) -> float:
    return in_python(lambda: oneVsAll(X, y, 10, 0.1))[0]


def _peak(X: Any, y: Array) -> int:
    """The most that training allocates. Every iteration allocates alike, so three are enough."""
    tracemalloc.start()
    try:
        oneVsAll(X, y, 10, 0.1, options={"MaxIter": 3})
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
