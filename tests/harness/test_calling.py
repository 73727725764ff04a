"""The search for how a port wants to be called: what agrees, what agrees if, and what differs."""

import json

import pytest
from typer.testing import CliRunner

from pyoctave_ml.cli import app
from pyoctave_ml.harness import CannotRun, Recording, check, record
from pyoctave_ml.harness.discovery.pairing import mere_helpers

COST = "theta: n x 1, X: m x n, y: m x 1"
SQUARES = "[J, grad] = f (theta, X, y)", "r = X * theta - y; J = r' * r; grad = 2 * X' * r;"


def cost(theta, X, y):
    return ((X @ theta - y) ** 2).sum()


def gradient(theta, X, y):
    return 2 * X.T @ (X @ theta - y)


def mixed(theta, X, y):
    (rows, _), (_,) = y.shape, theta.shape
    return cost(theta, X, y.reshape(rows)), gradient(theta, X, y.reshape(rows))


def with_matrices(theta, X, y):
    r = X * theta - y
    return r.T * r, 2 * X.T * r


def reordered(X, y, weights):
    return cost(weights, X, y), gradient(weights, X, y)


@pytest.mark.parametrize(
    ("port", "mention"),
    [
        ({"f": mixed}, "it takes y as a column"),
        ({"f": with_matrices}, "it takes matrices as np.matrix"),
        ({"f": reordered}, "paired by name"),
        ({"f": cost, "gradient": gradient}, "grad comes from a second function, gradient"),
    ],
)
def test_what_cannot_change_the_meaning_agrees_with_a_mention(m_file, port, mention):
    options = {"inputs": COST, "cases": 20}
    report = check(port, m_file(*SQUARES), **options)
    assert report and mention in str(report)
    assert check(port, m_file(*SQUARES), strict=True, **options).verdict == "differ"
    other = m_file(SQUARES[0], SQUARES[1].replace("2 *", "3 *"), "other")
    assert check(port, other, **options).verdict == "differ"


def test_a_right_gradient_nearby_does_not_excuse_a_wrong_one(m_file):
    port = {"f": lambda theta, X, y: (cost(theta, X, y), theta), "gradient": gradient}
    assert check(port, m_file(*SQUARES), inputs=COST, cases=20).verdict == "differ"


def test_a_star_is_a_slip_in_a_file_that_multiplies_arrays(m_file, write):
    port = write("port.py", "def f(A, B):\n    return (A * B) @ B\n")
    file = m_file("C = f (A, B)", "C = A * B * B;")
    assert check(port, file, inputs="A: n x n, B: n x n", cases=20).verdict == "differ"


def test_a_diagonal_may_be_a_vector_but_a_matrix_of_zeros_may_not(m_file):
    options = {"inputs": "x: n x 1", "cases": 20}
    report = check(lambda x: 2 * x, m_file("D = f (x)", "D = full (diag (2 * x));"), **options)
    assert report and "a diagonal matrix as a vector" in str(report)
    assert not check(lambda x: 0 * x, m_file("D = g (x)", "D = zeros (numel (x));"), **options)


def test_what_a_script_shows_holds_for_its_recording_too(m_file, write):
    m_file("y = twice (x)", "y = 2 * x;")
    m_file("y = product (A, B)", "y = A * B;")
    body = "s.outSize = twice (c.inputSize); n = 1; rest = 2;"
    folder = m_file("[s, n, rest] = f (c)", body).parent
    calls = "[s, n] = f (struct ('inputSize', 4)); product (sprand (4, 4, .9), sprand (4, 4, .9));"
    made = record(folder, script=write("demo.m", calls), cases=20)
    recording = Recording.from_bytes(made.to_bytes())
    port = {"f": lambda c: ({"out_size": 2 * c["input_size"]}, 1), "product": lambda A, B: A * B}
    report = check(port, recording)
    assert report and report.unchecked == []
    for mention in ("snake_case", "spells its fields", "never asks for", "csr_matrix", "a helper"):
        assert mention in str(report)
    for wrong in (lambda c: port["f"](c)[0], lambda c: (*port["f"](c), 3)):
        assert check(port | {"f": wrong}, recording).verdict == "differ"


def test_a_helper_is_excused_only_if_all_its_callers_are():
    calls = {"f": ["a", "b"], "a": ["c"], "g": ["b"], "b": ["d"], "the script": ["f"]}
    assert mere_helpers(calls, ["f"]) == {"a", "c"}
    assert mere_helpers(calls | {"the script": ["a"]}, ["f", "g"]) == {"b", "d"}


@pytest.mark.parametrize(
    ("header", "body", "inputs", "port", "cause"),
    [
        (
            "y = f (x, k)", "y = x(k);", "x: n x 1, k: m x 1 in 1..n",
            "f = lambda x, k: x[k]", "off by one",
        ),
        (
            "y = f (w, r, c)", "y = sum (reshape (w, r, c), 2);", "w: r*c x 1, r: count, c: count",
            "f = lambda w, r, c: w.reshape(r, c).sum(1)", "row-major",
        ),
        (
            "W = f (r, c)", "W = reshape (1:r*(c+1), r, c+1);", "r: count, c: count",
            "import numpy\ndef f(r, c): return 1 + numpy.arange(r * c + r).reshape(r, -1)",
            "row-major",
        ),
        (
            "y = f (a, b)", "y = a - b;", "a: real, b: real",
            "f = lambda q, p: p - q", "another argument order",
        ),
        (
            "[top, k] = f (W, X)", "[top, k] = max ([ones(rows (X), 1), X] * W, [], 2);",
            "W: n+1 x c, X: m x n",
            "f = lambda X, W: ((X @ W).argmax(1), (X @ W).max(1))",
            "ones added by the caller and another output order and off by one",
        ),
        (
            "[s, P] = f (x)", "s = cumsum (x); P = x .^ (1:2);", "x: n x 1",
            "import numpy as np\ndef f(x): return np.r_[0, x].cumsum(), np.vander(x, 3, True)",
            "an unused element and a column of ones",
        ),
        (*SQUARES, COST, "def loss(X, y, w): r = X @ w - y; return r @ r, 2 * X.T @ r", None),
    ],
)  # fmt: skip
def test_the_options_printed_make_the_command_agree(
    m_file, write, header, body, inputs, port, cause
):
    def run(*words):
        done = CliRunner().invoke(app, [*map(str, command), *words])
        return done.exit_code, json.loads(done.stdout)["results"][0]

    command = ["check", write("port.py", port), "--against", m_file(header, body), "--json"]
    command += ["--inputs", inputs, "--cases", "20"]
    code, result = run()
    if cause:
        assert (code, result["difference"]["cause"]["name"]) == (1, cause)
    else:
        assert (code, result["agrees_with"]) == (2, ["--map", "f=loss(X, y, theta)"])
    assert result["agrees_if"] and run(*result["agrees_with"])[0] == 0


def test_only_a_0_or_ones_may_stand_in_front_of_an_output(m_file):
    def verdict(first):
        port = {"f": lambda x: [first, *x]}
        return check(port, file, inputs="x: n x 1", cases=20, mapping="f=f -> [0 y]").verdict

    file = m_file("y = f (x)", "y = x;")
    assert (verdict(0.0), verdict(7.0)) == ("agree", "differ")


def test_a_spare_function_is_taken_as_a_wrong_port_only_if_it_comes_near(m_file):
    file, options = m_file("y = addThem (a, b)", "y = a + b;"), {"inputs": "a: real, b: real"}
    for port, verdict in [
        ({"add": lambda a, b: a * b}, "differ"),
        ({"total": lambda a, b: a + b + (a == b)}, "differ"),
        ({"total": lambda a, b: a * b}, "undecided"),
    ]:
        assert check(port, file, cases=100, **options).verdict == verdict


def test_nothing_is_promised_for_a_port_that_has_a_bug_too(m_file):
    def f(x, k):
        return x[k] + (len(k) == 3)

    file = m_file("y = f (x, k)", "y = x(k);")
    (result,) = check(f, file, inputs="x: n x 1, k: m x 1 in 1..n", cases=60).results
    assert (result.verdict, result.agrees_with) == ("differ", [])


def test_the_search_is_free_for_a_right_port_and_bounded_for_a_wrong_one(m_file):
    def count_calls(error):
        calls = []

        def f(theta, X, y):
            calls.append(1)
            return cost(theta, X, y) + error, gradient(theta, X, y)

        assert bool(check(f, recording)) is not error
        return len(calls)

    recording = record(m_file(*SQUARES), inputs=COST, cases=50)
    assert count_calls(False) <= 2 * 50 + 15
    assert count_calls(True) <= 600


def test_a_layout_that_does_not_fit_is_not_skipped_in_silence(m_file):
    file = m_file("y = f (w, r, c)", "y = sum (reshape (w(1:r*c), r, c), 2);")

    def f(w, r, c):
        return w[: r * c].reshape(r, c).sum(axis=1)

    options = {"inputs": "w: r*c+2 x 1, r: in 2..4, c: in 2..4", "cases": 20}
    assert check(f, file, row_major="w=r x c", **options)
    (result,) = check(f, file, row_major="w=r+3 x c", **options).results
    assert result.verdict == "undecided" and "too short for the matrices" in result.reason


@pytest.mark.parametrize("port", [lambda a: a, lambda a, b, c: a, lambda g, a, b=0: g(a, b)])
def test_an_impossible_signature_is_undecided(m_file, port):
    file = m_file("y = f (a, b)", "y = a - b;")
    (result,) = check(port, file, inputs="a: real, b: real", cases=20).results
    assert (result.verdict, result.problem) == ("undecided", "signature")


def test_a_blank_template_is_called_that_and_loses_to_its_rivals(m_file, write):
    file, options = m_file("y = f (x)", "y = x + 1;"), {"inputs": "x: real", "cases": 20}
    blank = write("port/template.py", "def f(x):\n    y = 0\n    return y\n")
    assert check(blank, file, **options).results[0].difference.cause.name == "a blank template"
    write("port/mine.py", "def f(x):\n    return x + 1\n")
    assert check(blank.parent, file, **options)
    write("port/f.py", "def f(x):\n    return x + 2\n")
    assert check(blank.parent, file, **options).verdict == "differ"


@pytest.mark.parametrize(
    ("mapping", "complaint"),
    [("f=f -> J", "each of J, grad once"), ("f=f -> J, z", "names z"), ("f=f->J+f", "cannot read")],
)
def test_a_mistake_in_the_order_of_outputs_is_named(m_file, mapping, complaint):
    with pytest.raises(CannotRun, match=complaint):
        check(mixed, m_file(*SQUARES), inputs=COST, mapping=mapping)


def test_the_command_check_and_the_fixture_share_pyproject(m_file, write, monkeypatch, parity):
    m_file("k = top (x)", "[~, k] = max (x);")
    folder = m_file("y = third (x)", "y = x / 3;").parent
    port = write("port.py", "best = lambda x: x.argmax()\nthird = lambda x: x * 0.33333\n")
    options = """
        [tool.pyoctave-ml]
        cases = 12
        [tool.pyoctave-ml.functions]
        top = { map = "best", zero-based = "k", inputs = "x: n x 1", cases = 15 }
        third = { rtol = 1e-3, inputs = "x: real" }
        elsewhere = { map = "other", inputs = "z: real" }
    """
    monkeypatch.chdir(write("pyproject.toml", options).parent)
    report = check(port, folder)
    assert report and [result.cases for result in report.results] == [12, 15]
    assert "third: tolerance replaced by rtol 0.001" in str(report)
    assert check(port, folder, rtol=1e-9, only="third").verdict == "differ"
    assert check(port, record(folder))
    assert CliRunner().invoke(app, ["check", str(port), "--against", str(folder)]).exit_code == 0
    monkeypatch.setattr(parity, "_home", port.parent)
    assert parity("port.py", folder)
