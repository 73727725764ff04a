"""Loading files."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks._timing import Row, ask_octave, in_octave, in_python
from pyoctave_ml import load

# Rows, columns, the format of a number, and the separator.
TABLES = {
    "small table": (100, 3, "%.6f", ","),
    "table of decimals": (500_000, 21, "%.6f", ","),
    "narrow table": (5_300_000, 2, "%.6f", " "),
    "table of pixels": (36_000, 784, "%d", ","),
}


def _beside_octave(name: str, file: Path, target: float | None = None) -> Row:
    ours, _ = in_python(lambda: load(file))
    path = str(file).replace("'", "''")
    theirs, _ = in_octave(f"loaded = load('{path}')", {"unused": 0})
    return Row(f"{name}, {file.stat().st_size / 1e6:.3g} MB", ours, "Octave's load", theirs, target)


def measure() -> Iterator[Row]:
    generator = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "data.txt")
        for name, (rows, columns, number, separator) in TABLES.items():
            shape = (rows // 100, columns)  # A hundredth, repeated, is as hard and quick to write.
            part = (
                generator.integers(0, 256, shape)
                if number == "%d"
                else generator.normal(size=shape)
            )
            np.savetxt(file, part, number, separator)
            file.write_bytes(file.read_bytes() * 100)
            yield _beside_octave(name, file, target=1 if rows > 100 else None)
        for option in ("-text", "-binary", "-v7", "-hdf5"):
            ask_octave(f"X = randn(5000, 400); save {option} {file.name} X", scratch)
            yield _beside_octave(f"`save {option}`", file)
