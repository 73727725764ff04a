"""Each usual cause: its name in a report, and what to do about it."""

from enum import Enum

from pyoctave_ml.harness.report.results import Cause


class Usual(Enum):
    MODIFIED = "an argument modified in place", "Octave passes copies; change `x.copy()`, not `x`."
    ONLY_NOT_FINITE = (
        "only where the reference is NaN or Inf",
        "that is the only difference; guard the same cases, or none.",
    )
    SINGLE = "single precision", "keep to float64; look for `float32`."
    OVERFLOW = (
        "integer overflow",
        "NumPy's integers wrap, Octave's saturate; compute in floats and clip.",
    )
    TRANSPOSED = "transposed", "return the transpose, `.T`."
    ROW_MAJOR = (
        "row-major",
        "pass `order='F'` to `reshape` and `ravel`, or declare it with --row-major.",
    )
    BROADCAST = (
        "a broadcast to m x m",
        "an (m,1) array met an (m,) one; `ravel()` both, or keep both columns.",
    )
    OFF_BY_ONE = (
        "off by one",
        "Octave counts from 1 and includes a range's end; for labels, see --zero-based.",
    )
    N_FOR_N_MINUS_ONE = (
        "N for N-1",
        "Octave's `std`, `var` and `cov` divide by N-1, NumPy's by N; check `ddof`.",
    )
    FACTOR = "a constant factor", "look for a missing or doubled factor."
    FIRST_ONLY = (
        "only the first element",
        "check how the first element, often the bias, is treated.",
    )
    ORDER = "another argument order", "reorder its parameters, or give their order with --map."

    def cause(self, detail: str = "") -> Cause:
        name, remedy = self.value
        return Cause(name, f"{detail}; {remedy}" if detail else remedy)
