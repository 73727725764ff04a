"""Each usual cause: its name in a report, and what to do about it in the port's language."""

from enum import Enum
from typing import NamedTuple

from pyoctave_ml.harness.report.results import Cause
from pyoctave_ml.runtime.protocol.signature import Language


class Wording(NamedTuple):
    """A cause with no remedy in Octave cannot befall a port in Octave.

    `condition` is when it bites, if that may not show in the arguments.
    """

    name: str
    python: str
    octave: str = ""
    condition: str = ""


def _in_both(name: str, remedy: str) -> Wording:
    return Wording(name, remedy, remedy)


class Usual(Enum):
    MODIFIED = Wording(
        "an argument modified in place", "Octave passes copies; change `x.copy()`, not `x`."
    )
    ONLY_NOT_FINITE = _in_both(
        "only where the reference is NaN or Inf",
        "that is the only difference; guard the same cases, or none.",
    )
    SINGLE = Wording(
        "single precision",
        "keep to float64; look for `float32`.",
        "keep to double; look for `single`.",
    )
    OVERFLOW = Wording(
        "integer overflow",
        "NumPy's integers wrap, where Octave's saturate and its doubles grow; compute in floats.",
    )
    TRANSPOSED = Wording("transposed", "return the transpose, `.T`.", "return the transpose, `.'`.")
    ROW_MAJOR = Wording(
        "row-major",
        "pass `order='F'` to `reshape` and `ravel`, or declare it with --row-major.",
        "the elements come row by row, not column by column; look for a stray transpose.",
    )
    BROADCAST = Wording(
        "a broadcast to m x m",
        "an (m,1) array met an (m,) one; `ravel()` both, or keep both columns.",
        "a column met a row; make both columns with `(:)`.",
    )
    OFF_BY_ONE = Wording(
        "off by one",
        "Octave counts from 1 and includes a range's end; for labels, see --zero-based.",
        "check where each index and range starts and ends.",
    )
    ONE_STEP = _in_both("a step more or fewer", "look at the stopping rule.")
    N_FOR_N_MINUS_ONE = Wording(
        "N for N-1",
        "Octave's `std`, `var` and `cov` divide by N-1, NumPy's by N; check `ddof`.",
        "it divides by N where N-1 is wanted, as `std (x, 1)` and `var (x, 1)` do.",
    )
    N_MINUS_ONE_FOR_N = Wording(
        "N-1 for N",
        "it divides by N-1 where N is wanted, as `np.cov`, pandas and `ddof=1` do.",
        "it divides by N-1 where N is wanted, as `std (x)` and `var (x)` do; try `var (x, 1)`.",
    )
    FACTOR = _in_both("a constant factor", "look for a missing or doubled factor.")
    COUNT_FACTOR = _in_both(
        "a factor of a size", "look for a sum in place of a mean, or the reverse."
    )
    FIRST_ONLY = _in_both(
        "only the first element", "check how the first element, often the bias, is treated."
    )
    ORDER = _in_both(
        "another argument order", "reorder its parameters, or give their order with --map."
    )
    STACKED_FIRST = Wording(
        "stacked on the first axis",
        "Octave's `A(:, :, k)` is the port's `A[k]`; wrap it with `np.moveaxis(A, -1, 0)`.",
    )
    FIRST_AXIS = Wording(
        "a reduction of one row",
        "given one row and no dimension, Octave's `sum`, `mean` and their kin run along the row, "
        "where `axis=0` keeps it. The reference may be the one at fault: give it a dimension.",
        "given one row and no dimension, `sum`, `mean` and their kin run along the row, "
        "which the port keeps. The reference may be the one at fault: give it a dimension.",
        "a reduction is given one row",
    )
    ROW_FOR_ELEMENT = Wording(
        "a row for an element",
        "`A(k)` is one element, counted down the columns, but `A[k]` is a row; "
        "use `A.ravel(order='F')[k]`.",
    )
    MASK_BY_ROWS = Wording(
        "a mask read by rows", "`A(mask)` goes down the columns; use `A.T[mask.T]`."
    )
    PAIRED_SUBSCRIPTS = Wording(
        "paired subscripts",
        "`A(i, j)` takes each row with each column, but `A[i, j]` pairs them; use `np.ix_(i, j)`.",
    )
    LEN = Wording(
        "`len` for `length`", "`length` is the longest side, `len` the first; use `max(x.shape)`."
    )
    LOGICAL_ARITHMETIC = Wording(
        "arithmetic on booleans",
        "NumPy's `+` and `@` of booleans stay boolean, where Octave counts; use `astype(float)`.",
    )
    NEGATED_LOGICAL = Wording(
        "a negated boolean",
        "Octave's `-mask` is -1 or 0, but NumPy refuses it, and `~mask` is another thing; "
        "use `-1.0 * mask`.",
    )
    INVERTED_BITS = Wording(
        "`~` of a Python number", "`~True` is -2; use `not` or `np.logical_not`."
    )
    NOT_COMPLEX = Wording(
        "NaN for a complex result",
        "Octave's `sqrt`, `log` and `^` turn complex, where NumPy's give NaN; use `np.emath`.",
        condition="a result is complex",
    )
    ZERO_DIVISION = Wording(
        "division by zero",
        "Octave gives Inf or NaN, where Python's own numbers raise; use `np.divide`.",
        condition="a divisor is zero",
    )
    FLOOR_DIVISION = Wording(
        "integers rounded down",
        "Octave rounds an integer result to the nearest, which `//` and `astype` do not.",
    )
    HALVES_TO_EVEN = Wording(
        "halves rounded to even",
        "Octave rounds them away from zero; use `np.sign(x) * np.floor(np.abs(x) + 0.5)`.",
        condition="a value that is rounded ends in .5",
    )
    NAN_WINS = Wording(
        "NaN not skipped",
        "Octave's `max` and `min` skip NaN; use `np.nanmax`, `np.nanargmax` or `np.fmax`.",
    )
    ARANGE = Wording(
        "a range that overshoots",
        "`np.arange(a, b + step, step)` may pass b; count the steps, and scale `np.arange(n)`.",
    )
    EMPTY_REVERSAL = Wording(
        "an empty reversed slice", "`x[k:-1:-1]` is empty, as -1 is the end; use `x[k::-1]`."
    )
    NO_BROADCAST = Wording(
        "no broadcast of a column with a row",
        "Octave makes a table of them, but 1-D arrays pair up; give the column as `x[:, None]`.",
    )
    INNER_FOR_OUTER = Wording(
        "an inner product for an outer one", "`@` of 1-D arrays is a number; use `np.outer`."
    )
    FROBENIUS = Wording(
        "the Frobenius norm",
        "Octave's `norm` of a matrix is its largest singular value; use `np.linalg.norm(A, 2)`.",
    )
    NO_CONJUGATE = Wording(
        "a transpose without the conjugate",
        "Octave's `'` also conjugates; use `.conj().T`.",
        "`'` conjugates, and `.'` does not.",
    )
    LOWER_CHOLESKY = Wording(
        "the lower Cholesky factor",
        "Octave's `chol` gives the upper one; use `scipy.linalg.cholesky`.",
    )
    MODULO_ZERO = Wording(
        "a modulus of zero",
        "Octave's `mod(x, 0)` is x, and NumPy's is NaN; use `np.where(m == 0, x, x % m)`.",
        condition="a modulus is zero",
    )

    def can_befall(self, language: Language) -> bool:
        return language == "Python" or bool(self.value.octave)

    def cause(self, detail: str = "", language: Language = "Python") -> Cause:
        remedy = self.value.python if language == "Python" else self.value.octave
        return Cause(self.value.name, f"{detail}; {remedy}" if detail else remedy)


class Finding(NamedTuple):
    usual: Usual
    detail: str = ""
