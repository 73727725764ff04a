"""A case with a function handle."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks._timing import Row, in_octave, in_python
from pyoctave_ml.harness import check

FEW, MANY = 200, 2200
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "numerics"

# Each spec fixes the number of steps, so that every case costs what the statement does.
_WORK = {
    "heun": (
        "f: function of (t, y), y: in [-1, 1], T: in [1, 2], n: = 50",
        "heun (@(t, y) 1.2 * (t - 0.3) + 0.9 * (y - 0.4) + 0.2 .* sin (0.7 * (t - 0.3) "
        "+ 1.1 * (y - 0.4)), 0.5, 1.5, 50)",
    ),
    "bisection": (
        "f: function of x, a: = -1.5, b: = 1.5, tol: = 0.000001",
        "bisection (@(x) 1.2 * (x - 0.3) + 0.2 .* sin (0.7 * (x - 0.3)), -1.5, 1.5, 1e-6)",
    ),
}


def _one_more_case(name: str, spec: str) -> float:
    def run(cases: int) -> None:
        port = EXAMPLE / "submissions" / "right" / "methods.py"
        assert check(port, EXAMPLE / "solution" / f"{name}.m", inputs=spec, cases=cases)

    few, many = (in_python(lambda n=n: run(n), 4)[0] for n in (FEW, MANY))  # type: ignore[misc]
    return (many - few) / (MANY - FEW)


def measure() -> Iterator[Row]:
    for name, (spec, statement) in _WORK.items():
        own = in_octave(statement, {}, folders=[EXAMPLE / "solution"])[0]
        ours = _one_more_case(name, spec)
        yield Row(f"one more case of `{name}`, with a handle", ours, "Octave's call", own, 1 / 3)
