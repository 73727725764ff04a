"""A planted bug for each way in which NumPy parts from Octave, and bugs that have no such cause."""

import numpy as np
import pytest

from pyoctave_ml.harness import check, record

MATRIX, VECTOR = "x: m x n, m in 2..4, n in 2..5", "x: n x 1"
PAIR = "x: n x 1, z: n x 1, n in 2..5"


def cause_of(port, against, **options):
    (result,) = check(port, against, **options).results
    assert result.verdict == "differ"
    return result.difference.cause


def reference(m_file, body, inputs):
    return m_file("y = f (x, z)" if "z:" in inputs else "y = f (x)", body)


def outer(x, z):
    return x.ravel() @ z.ravel()


# These show in the numbers, so a recording names them too.
PLAIN_TRAPS = [
    ("arithmetic on booleans", "y = (x > 0) + (x > -1);", VECTOR, lambda x: (x > 0) + (x > -1)),
    ("`~` of a Python number", "y = ~(x > 0);", "x: real", lambda x: -int(x > 0) - 1),
    ("NaN for a complex result", "y = sqrt (x);", VECTOR, np.sqrt),
    ("integers rounded down", "y = x / 4;", "x: n x 1 in 1..99 int32", lambda x: x // 4),
    (
        "halves rounded to even",
        "y = round (x / 2);",
        "x: n x 1 in 1..99",
        lambda x: np.round(x / 2),
    ),
    ("an inner product for an outer one", "y = x * z';", PAIR, outer),
    ("the Frobenius norm", "y = norm (x);", MATRIX, np.linalg.norm),
    ("a transpose without the conjugate", "y = x';", "x: m x n complex", np.transpose),
    (
        "the lower Cholesky factor",
        "y = chol (x);",
        "x: n x n positive definite",
        np.linalg.cholesky,
    ),
    ("integer overflow", "y = x .^ 20;", "x: n x 1 in 9..30", lambda x: x.astype(int) ** 20),
]

# These are buried in other arithmetic, and take an experiment on the reference.
BURIED_TRAPS = [
    ("a reduction of one row", "y = exp (sum (x));", "x: m x n", lambda x: np.exp(x.sum(axis=0))),
    ("a row for an element", "y = 1 + x(2);", MATRIX, lambda x: 1 + x[1]),
    ("row-major", "y = cumsum (x(:));", MATRIX, lambda x: x.ravel().cumsum()),
    ("`len` for `length`", "y = x(1) + length (x);", MATRIX, lambda x: x[0, 0] + len(x)),
    (
        "arithmetic on booleans",
        "y = 0.5 + (x > 0)' * (z > 0);",
        PAIR,
        lambda x, z: 0.5 + (x > 0) @ (z > 0),
    ),
    ("a negated boolean", "y = x + -(x > 0);", VECTOR, lambda x: x + ~(x > 0)),
    ("a negated boolean", "y = x + -(x > 0);", VECTOR, lambda x: x + -(x > 0)),
    ("NaN for a complex result", "y = abs (log (x));", VECTOR, lambda x: abs(np.log(x))),
    ("NaN for a complex result", "y = real (x ^ (1/3));", "x: real", lambda x: x ** (1 / 3)),
    ("division by zero", "y = atan (1 / x);", "x: in 0..5", lambda x: np.arctan(1 / x)),
    (
        "integer overflow",
        "y = double (x + x) / 3;",
        "x: n x 1 in 1..255 uint8",
        lambda x: (x + x) / 3,
    ),
    (
        "NaN not skipped",
        "y = 1 + max (x ./ x .* x);",
        "x: n x 1 in 0..3",
        lambda x: 1 + np.max(x / x * x),
    ),
    ("N for N-1", "y = x(1) + std (x);", VECTOR, lambda x: x[0] + np.std(x)),
    (
        "a range that overshoots",
        "y = sum (1:0.1:x);",
        "x: in [1, 3]",
        lambda x: np.arange(1, x + 0.1, 0.1).sum(),
    ),
    (
        "no broadcast of a column with a row",
        "y = x - z';",
        PAIR,
        lambda x, z: x.ravel() - z.ravel(),
    ),
    ("paired subscripts", "y = x([1 2], [1 2]);", MATRIX, lambda x: x[[0, 1], [0, 1]]),
    ("an empty reversed slice", "y = x(end:-1:1);", VECTOR, lambda x: x[len(x) - 1 : -1 : -1]),
    ("a mask read by rows", "y = cumsum (x(x > 0));", MATRIX, lambda x: x[x > 0].cumsum()),
    ("a modulus of zero", "y = 1 + mod (x, z);", "x: real, z: in 0..3", lambda x, z: 1 + x % z),
]

LOOKALIKES = [
    ("y = cumsum (x);", VECTOR, lambda x: np.sort(x, axis=0).cumsum()),
    ("y = round (x / 4);", "x: n x 1 in 1..99", lambda x: np.floor(x / 4)),
    ("y = double (x >= 0);", "x: n x 1 integer", lambda x: 1.0 * (x > 0)),
    ("y = double (x >= 0);", "x: in -1..1", lambda x: float(x > 0)),
    ("y = norm (x);", MATRIX, lambda x: np.linalg.norm(x, 1)),
    ("y = x(1) + length (x);", MATRIX, lambda x: x[0, 0] + x.size),
    ("y = x(1) + std (x);", VECTOR, lambda x: x[-1] + np.std(x)),
    ("y = -(x > 0) / 2;", VECTOR, lambda x: x.missing),
    ("y = -x;", VECTOR, lambda x: -list(x)),
]


@pytest.mark.parametrize(("name", "body", "inputs", "port"), PLAIN_TRAPS + BURIED_TRAPS)
def test_each_trap_is_named(m_file, name, body, inputs, port):
    cause = cause_of(port, reference(m_file, body, inputs), inputs=inputs, cases=30)
    assert cause and cause.name == name


@pytest.mark.parametrize(("name", "body", "inputs", "port"), PLAIN_TRAPS)
def test_a_recording_names_what_shows_in_the_numbers(m_file, name, body, inputs, port):
    cause = cause_of(port, record(reference(m_file, body, inputs), inputs=inputs, cases=30))
    assert cause and cause.name == name
    assert "f.m" not in cause.remedy


@pytest.mark.parametrize(("body", "inputs", "port"), LOOKALIKES)
def test_another_bug_gets_no_traps_name(m_file, body, inputs, port):
    assert cause_of(port, reference(m_file, body, inputs), inputs=inputs, cases=30) is None


def test_the_line_of_a_trap_is_given_even_in_a_helper(m_file):
    m_file("c = centre (x)", "c = 2 * ... twice\n  sum (x(:));\n  c = c + mean (x);")
    file = m_file("y = f (x)", "y = centre (x);")
    cause = cause_of(lambda x: 2 * x.sum() + x.mean(axis=0), file, inputs="x: m x n", cases=60)
    assert cause.remedy.startswith("at line 4 of centre.m; given one row")


@pytest.mark.parametrize(
    ("body", "inputs", "port"),
    [
        ("y = sum (x, 3);", "x: m x n x k", lambda x: x.sum(axis=0)),
        ("y = cat (3, x, 2 * x);", MATRIX, lambda x: np.stack([x, 2 * x])),
    ],
)
def test_stacking_on_the_first_axis(m_file, body, inputs, port):
    cause = cause_of(port, reference(m_file, body, inputs), inputs=inputs, cases=30)
    assert cause.name == "stacked on the first axis"


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("N-1 for N", "y = var (x, 1);", "y = var (x);"),
        ("a factor of a size", "y = mean (x);", "y = sum (x);"),
        (None, "y = round (x / 2);", "y = round (x / 2) - (mod (x, 4) == 1);"),
    ],
)
def test_a_port_in_octave_gets_no_advice_about_numpy(m_file, name, right, wrong):
    port, inputs = m_file("y = f (x)", wrong, "port"), "x: n x 1 in 1..99"
    cause = cause_of(port, m_file("y = f (x)", right), inputs=inputs, cases=30)
    assert (cause and cause.name) == name
    assert not cause or not any(word in cause.remedy for word in ("NumPy", "np.", "ddof"))


def test_one_odd_case_of_labels_fits_no_pattern(m_file, write):
    file = m_file("y = f (x)", "y = 2 * x;")
    script = write("matlab/demo.m", "f ([4; 2; 7; 1]);")

    def port(x):
        return np.full(4, 8.0) if list(x.flat) == [4, 2, 7, 1] else 2 * x

    assert cause_of(port, file, script=script, cases=10) is None


def test_a_recording_names_a_nan_that_is_not_skipped(m_file, write):
    file = m_file("y = f (x)", "y = max (x);")
    script = write("matlab/demo.m", "f ([1.5; NaN; 3.25; 2]);")
    assert cause_of(np.max, record(file, script=script, cases=30)).name == "NaN not skipped"
