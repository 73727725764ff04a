"""The forms that a candidate and a reference may take."""

import json
import types

import numpy as np
import pytest

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness import CannotRun, check

COST = "theta: n x 1, X: m x n, y: m x 1"


@pytest.fixture
def squares(m_file):
    body = "r = X * theta - y; J = r' * r; grad = 2 * X' * r;"
    return m_file("[J, grad] = sumOfSquares (theta, X, y)", body)


def sum_of_squares(theta, X, y):
    r = X @ theta - y
    return r @ r, 2 * X.T @ r


def test_a_callable_a_module_and_a_dict(squares):
    module = types.ModuleType("port")
    module.sum_of_squares = sum_of_squares
    for candidate in (sum_of_squares, module, {"SumOfSquares": sum_of_squares}):
        assert check(candidate, squares, inputs=COST)


def test_a_notebook_whose_top_level_cannot_run(squares, write):
    cells = [
        "%matplotlib inline\nimport numpy as np\ndata = np.loadtxt('absent.txt')\nTWO = 2",
        "def sumOfSquares(t, X, y):\n    r = X @ t - y\n    return r @ r, TWO * X.T @ r",
    ]
    cells = [{"cell_type": "code", "source": source} for source in cells]
    notebook = write("port.ipynb", json.dumps({"cells": cells, "nbformat": 4}))
    assert check(notebook, squares, inputs=COST)


def test_octave_against_python_and_python_against_python(squares, write):
    columns = write(
        "columns.py",
        """
        def sumOfSquares(theta, X, y):
            r = X @ theta.reshape(-1, 1) - y
            return (r * r).sum(), 2 * X.T @ r
        """,
    )
    assert check(squares, columns, inputs=COST)
    assert check(sum_of_squares, columns, inputs=COST)
    assert check(lambda theta, X, y: (0, theta), columns, inputs=COST).verdict == "differ"


def test_the_convention_is_settled_and_the_silent_trap_is_told(m_file):
    file = m_file("J = f (theta, X, y)", "J = sumsq (X * theta - y);")

    def f(theta, X, y):
        return ((X @ theta.reshape(-1, 1) - y) ** 2).sum()

    (result,) = check(f, file, inputs=COST).results
    assert (result.verdict, result.vectors) == ("agree", "columns")
    assert "as 1-D, it raises no error but its answer is wrong" in result.notes[0]
    (pinned,) = check(f, file, inputs=COST, vectors="1d").results
    assert pinned.difference.cause.name == "a broadcast to m x m"


def test_every_case_is_judged_under_one_convention(m_file):
    def fickle(x):
        return x.sum() + (x.ndim == 1 + len(x) % 2)

    assert check(fickle, m_file("y = f (x)", "y = sum (x);"), inputs="x: n x 1").verdict == "differ"


def test_a_mapping_renames_reorders_and_joins(squares):
    port = {
        "cost": lambda X, y, theta: sum_of_squares(theta, X, y)[0],
        "slope": lambda theta, X, y: sum_of_squares(theta, X, y)[1],
    }
    assert check(port, squares, inputs=COST, mapping="sumOfSquares=cost(X, y, theta)+slope")
    assert not check(port, squares, inputs=COST, mapping={"sumOfSquares": "slope+cost"})
    for mapping, complaint in [
        ("sumOfSquares=cost(X, z)", "names z"),
        ("sumOfSquares=absent", "lacks absent"),
        ("absent=cost", "does not have"),
        ("sumOfSquares", "cannot read"),
    ]:
        with pytest.raises(CannotRun, match=complaint):
            check(port, squares, inputs=COST, mapping=mapping)


def test_zero_based_labels_differ_unless_declared(m_file):
    def predictOneVsAll(X, all_theta):
        return (X @ all_theta.T).argmax(axis=1)

    assert check(predictOneVsAll).results[0].difference.cause.name == "off by one"
    assert check(predictOneVsAll, zero_based="p")
    assert check(predictOneVsAll, zero_based="all")
    pick, inputs = m_file("y = f (x, k)", "y = x(k);"), "x: n x 1, k: m x 1 in 1..n"
    assert "k as 0-based" in str(check(lambda x, k: x[k], pick, inputs=inputs))
    assert check(lambda x, k: x[k], pick, inputs=inputs, zero_based="f.k")


def test_row_major_unrolling_differs_unless_declared(m_file):
    file = m_file("y = f (w, r, c)", "y = sum (reshape (w, r, c), 2);")
    options = {"inputs": "w: r*c x 1, r: count, c: count"}

    def f(w, r, c):
        return w.reshape(r, c).sum(axis=1)

    assert check(f, file, **options).verdict == "differ"
    assert check(f, file, row_major="w=r x c", **options)
    with pytest.raises(CannotRun, match="needs the matrices in w"):
        check(f, file, row_major="w", **options)


def test_helpers_come_from_the_path_and_packages_must_exist(m_file):
    file, helper = (
        m_file("y = f (x)", "y = twice (x);"),
        m_file("y = twice (x)", "y = 2 * x;", "lib"),
    )
    options = {"candidate": lambda x: 2 * x, "against": file, "inputs": "x: real"}
    assert check(**options).verdict == "undecided"
    assert check(**options, path=helper.parent)
    assert "not installed" in check(**options, pkg="absent'); exit; %").results[0].reason


def test_a_folder_is_checked_for_what_it_holds(write):
    folder = write("mine/sigmoid.m", (OCTAVE_REF / "sigmoid.m").read_text()).parent
    write("mine/extra.m", "function y = extra (x)\n y = x;\nend\n")
    report = check(against=folder)
    assert report.exit_code == 0
    assert [result.function for result in report.results] == ["sigmoid"]
    assert check(against=folder, only="sigmoid,extra").verdict == "undecided"
    assert {"extra", "fmincg", "oneVsAll"} <= set(report.not_checked)


def test_a_port_beside_its_m_files_is_not_checked_against_itself(m_file, write):
    m_file("y = g (x)", "y = x;")
    folder = m_file("y = f (x)", "y = x;").parent
    write("matlab/port.py", "def f(x): return -x")
    report = check(folder, folder, inputs="x: real")
    assert (report.verdict, list(report.not_checked)) == ("differ", ["g"])


def test_files_that_cannot_load_or_that_clash_are_named(write):
    with pytest.raises(CannotRun, match=r"old\.py, line 2: this is Python 2"):
        check(write("old.py", "def sigmoid(z):\n    print 'z'\n"))
    needy = write("needy.py", "import absent_package\ndef sigmoid(z): return absent_package.f(z)")
    assert check(needy).results[0].problem == "missing_package"
    write("half/sigmoid.py", "import numpy as np\ndef sigmoid(z): return 1 / (1 + np.exp(-z))")
    assert check(write("half/rest.py", "def oneVsAll(X)").parent).verdict == "undecided"
    write("two/a.py", "def sigmoid(z): return z")
    (result,) = check(write("two/b.py", "def sigmoid(z): return z").parent).results
    assert (result.verdict, result.problem) == ("undecided", "ambiguous")
    assert "a.py and sigmoid in b.py" in result.reason


@pytest.mark.parametrize(
    ("cause", "body", "inputs", "port"),
    [
        (
            "transposed",
            "y = x * x(1, :)' * x(1, :);",
            "x: m x n",
            lambda x: np.outer(x[0], x @ x[0]),
        ),
        ("row-major", "y = x(:);", "x: m x n", np.ravel),
        ("row-major", "y = reshape (x, 2, []);", "x: 2*n x 1", lambda x: x.reshape(2, -1)),
        ("off by one", "[~, y] = max (x);", "x: n x 1", np.argmax),
        ("a constant factor", "y = sumsq (x) / 2;", "x: n x 1", lambda x: (x * x).sum()),
        ("N for N-1", "y = std (x);", "x: n x 1", np.std),
        ("N for N-1", "y = var (x, 0, 1);", "x: m x n", lambda x: x.var(axis=0)),
        ("only the first element", "y = x; y(1) = 0;", "x: n x 1", lambda x: x),
        ("a broadcast to m x m", "y = x + x;", "x: n x 1", lambda x: x.ravel() + x.reshape(-1, 1)),
        ("an argument modified in place", "y = sort (x);", "x: n x 1", lambda x: (x.sort(0), x)[1]),
        ("single precision", "y = exp (x);", "x: n x 1", lambda x: np.exp(x.astype("f"))),
        (
            "single precision",
            "y = exp (x);",
            "x: n x 1",
            lambda x: np.exp(x).astype("f").astype(float),
        ),
        ("integer overflow", "y = x + x;", "x: n x 1 uint8", lambda x: x + x),
        (None, "y = sin (x);", "x: n x 1", np.tanh),
        (None, "y = x;", "x: n x 1", lambda x: x * (2 if len(x) > 3 else 3)),
        (None, "y = log (x);", "x: n x 1 in [0.1, 1]", lambda x: np.log(x + 1e-7)),
    ],
)
def test_a_cause_is_named_only_if_it_explains_every_failure(m_file, cause, body, inputs, port):
    (result,) = check(port, m_file("y = f (x)", body), inputs=inputs).results
    assert result.verdict == "differ"
    assert (result.difference.cause and result.difference.cause.name) == cause


def test_causes_that_take_an_experiment(m_file):
    file = m_file("J = f (theta, X, y)", "J = sumsq (X * theta - y);")

    def broadcasts(theta, X, y):
        return (((X @ theta).reshape(-1, 1) - y.ravel()) ** 2).sum()

    def reordered(A, b, w):
        return ((A @ w - b) ** 2).sum()

    for port, cause in [
        (broadcasts, "a broadcast to m x m"),
        (reordered, "another argument order"),
    ]:
        assert check(port, file, inputs=COST).results[0].difference.cause.name == cause
