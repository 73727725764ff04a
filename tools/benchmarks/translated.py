"""What `port` writes, on large inputs."""

import contextlib
import importlib
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks._exercises import EXERCISES, Call, calls
from benchmarks._timing import Row
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.translate.porting import port

# Loops, growth, text and built-ins, which the course's vectorised files do not have.
METHODS = Path(__file__).parent / "methods"


def measure() -> Iterator[Row]:
    rows = []
    with np.errstate(all="ignore"):  # Octave does not warn of log (0).
        for row in _rows():
            rows.append(row)
            yield row
    middle = sorted(rows, key=lambda row: row.ratio)[(len(rows) - 1) // 2]
    yield Row("the median of these", middle.ours, middle.beside, middle.theirs, 1, middle.work)


def _rows() -> Iterator[Row]:
    for exercise in EXERCISES:
        folder, own = OCTAVE_REF / exercise, list(calls(exercise, large=True))
        names = [call.function.__name__ for call in own]
        with _ported(folder, suite=exercise, only=names, path=OCTAVE_REF) as find:
            for call, name in zip(own, names, strict=True):
                yield call._replace(function=find(name)).timed(folder)
    with _ported(METHODS) as find:
        for name, size, arguments in _methods():
            yield Call("methods", size, find(name), tuple(arguments)).timed(METHODS)


def _methods() -> Iterator[tuple[str, str, Sequence[Any]]]:
    rng = np.random.default_rng(0)
    A, x = rng.normal(size=(1000, 1000)), rng.normal(size=1_000_000)
    yield "blur", "1000x1000", [A, rng.random((5, 5))]
    yield "ranked", "200000x5", [rng.integers(50, size=(200_000, 5)).astype(float)]
    yield "tally", "1000000 values", [np.round(1000 * x)]
    yield "spectrum", "1000000 values", [x]
    yield "records", "20000 values", [x[:20_000] + np.arange(20_000)]
    yield "insertionSort", "500 values", [x[:500]]
    yield "eliminate", "200x200", [A[:200, :200], x[:200]]
    yield "solved", "1000x1000", [A, x[:1000]]
    yield "pendulum", "10000 steps", [1.0, 10_000]
    yield "heat", "300x300, 50 steps", [A[:300, :300], 50]
    yield "poisson", "40000 unknowns", [200]
    yield "labelled", "5000 values", [x[:5000]]


@contextlib.contextmanager
def _ported(folder: Path, **options: Any) -> Iterator[Callable[[str], Callable[..., Any]]]:
    """Give a way to find the functions of a port that agrees."""
    with tempfile.TemporaryDirectory() as output:
        ported = port(folder, output, cases=20, **options)
        assert ported, ported
        sys.path.insert(0, output)
        try:
            yield lambda name: getattr(importlib.import_module(name), name)
        finally:
            sys.path.remove(output)
            for file in Path(output).glob("*.py"):
                sys.modules.pop(file.stem, None)
