"""Neither a name nor the text of an error changes how a function is judged."""

import numpy as np
import pytest

from pyoctave_ml.harness import check, record

COST = "J = sumsq (X * theta - y) / (2 * numel (y));"


def one_feature(X, y, theta):
    return ((theta[0] + theta[1] * X[:, 1] - y) ** 2).sum() / (2 * len(y))


def test_the_courses_waivers_need_a_suite_or_our_own_reference(m_file):
    file = m_file("J = computeCost (X, y, theta)", COST)
    port, recording = {"computeCost": one_feature}, record(file, cases=60)
    for reference in (file, recording):
        report = check(port, reference, cases=60)
        assert report.verdict == "differ"
        assert "--suite ex1" in str(report)
        assert check(port, reference, suite="ex1", cases=60)
    assert check(port, cases=60)


def test_input_that_is_drawn_only_to_be_waived_needs_a_suite(m_file):
    file = m_file("p = predictOneVsAll (X, all_theta)", "[~, p] = max (X * all_theta', [], 2);")
    assert check(lambda X, all_theta: (X @ all_theta.T).argmax(axis=1) + 1, file)


def test_no_waiver_covers_a_call_that_the_script_made(m_file, write):
    m_file("J = computeCost (X, y, theta)", COST)
    script = write(
        "matlab/main.m", "computeCost ([ones(6, 1), rand(6, 2)], rand (6, 1), [1; 2; 3])"
    )
    for suite in (None, "ex1"):
        report = check({"computeCost": one_feature}, script.parent, script=script, suite=suite)
        assert report.verdict == "differ"


def test_another_optimiser_needs_a_suite_too(m_file):
    body = "theta = fminunc (@(t) sumsq (X * t - y) + lambda * sumsq (t(2:end)), X \\ y, o);"
    options = "o = optimset ('TolFun', 1e-15, 'TolX', 1e-15);"
    file = m_file("theta = trainLinearReg (X, y, lambda)", options + body)

    def roughly(X, y, lambda_):
        penalty = lambda_ * np.diag(np.arange(X.shape[1]) > 0)
        return np.linalg.solve(X.T @ X + penalty, X.T @ y) * (1 + 1e-3)

    assert check(roughly, file, suite="ex5", cases=20)
    assert check(roughly, file, cases=20).verdict == "differ"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("W = zeros (L_out, L_in + 1);", "differ"),
        ("W = rand (L_out, L_in + 1) - 0.5;", "differ"),
        ("W = 0.24 * rand (L_out, L_in + 1) - 0.12;", "agree"),
    ],
)
def test_a_reference_is_taken_as_random_only_if_it_is(m_file, body, verdict):
    file = m_file("W = randInitializeWeights (L_in, L_out)", body)
    assert check(against=file, cases=20).verdict == verdict


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("return A @ np.ones(len(A))  # square", "differ"),
        (
            "return A.sum(axis=1) + np.zeros(len(A)) @ getattr(A, 'T' if ok else 'square')[0]",
            "differ",
        ),
        ("assert ok; return A.sum(axis=1)", "agree"),
    ],
)
def test_a_refusal_is_told_by_where_it_arises(m_file, write, line, verdict):
    m_file("t = rowTotals (A)", "t = sum (A, 2);")
    script = write("matlab/main.m", "rowTotals (randn (4));")
    head = "import numpy as np\ndef rowTotals(A):\n    ok = len(A) == A.shape[1]\n    "
    port = write("least_squares.py", head + line)
    assert check(port, script.parent, script=script, cases=100).verdict == verdict


def test_a_port_may_lack_only_an_argument_that_its_contract_makes_optional(m_file):
    file = m_file("y = f (x, plot_progress)", "y = x;")
    assert check(lambda x: x, file, inputs="x: real, plot_progress: = 0").verdict == "undecided"
