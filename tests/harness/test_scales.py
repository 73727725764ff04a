"""Small elements beside large ones."""

import numpy as np
import pytest

from pyoctave_ml.course import ex5
from pyoctave_ml.harness import check, record


@pytest.mark.parametrize("factor", [1e13, 1e15, 1e18, 1e24])
def test_an_element_that_is_always_small_is_judged_at_its_own_scale(m_file, factor):
    file, inputs = m_file("r = f (x)", f"r = [{factor} * x, x / 3];"), "x: in [1, 2]"
    assert check(lambda x: [factor * x, x * (1 / 3)], file, inputs=inputs, cases=30)
    (result,) = check(lambda x: [factor * x, -3 * x], file, inputs=inputs, cases=30).results
    assert result.verdict == ("undecided" if factor == 1e18 else "differ")
    assert not (result.difference and result.difference.cause)


def test_so_is_a_column_a_last_element_and_a_single(m_file):
    for body, port in [
        ("r = [1e24 * (1 + x .^ 2), x];", lambda x: np.c_[1e24 * (1 + x**2), 1.001 * x]),
        ("r = [1e24 * (1 + x .^ 2); sum(x)];", lambda x: np.r_[1e24 * (1 + x**2), x.mean()]),
        ("r = single ([1e6, 1] * exp (x(1)));", lambda x: np.float32([1e6, -1] * np.exp(x[:1]))),
    ]:
        recording = record(m_file("r = f (x)", body), inputs="x: n x 1", cases=60)
        assert check(port, recording).verdict == "differ"
        assert check(port, recording, rtol=1e-6).verdict == "differ"


def test_more_than_a_trace_in_place_of_a_zero_is_no_pass(m_file):
    file = m_file("r = f (x)", "r = [1e13 * x, 0];")
    assert check(lambda x: [1e13 * x, x], file, inputs="x: in [1, 2]").verdict == "undecided"


def test_what_rounding_left_of_a_zero_is_still_no_fault(m_file):
    def gram(A):
        Q = np.linalg.svd(A)[0]
        return Q.T @ Q

    (result,) = check(
        gram, m_file("G = f (A)", "[Q, ~] = qr (A); G = Q' * Q;"), inputs="A: n x n"
    ).results
    assert result.verdict == "agree"
    assert result.evidence > 0.9 * result.cases
    quarter_turn = m_file("r = f (x)", "r = x * [cos(pi / 2), sin(pi / 2)];")
    assert check(lambda x: [0.0, x], quarter_turn, inputs="x: real")
    wave = m_file("y = f (n)", "y = sin (pi * (0:n) / n);")
    assert check(lambda n: np.sin(np.linspace(0, np.pi, n + 1)), wave, inputs="n: in 2..30")


def test_the_largest_error_is_against_the_size_of_the_terms():
    def sigmoidGradient(z):
        return 1 / (1 + np.exp(-z)) / (1 + np.exp(z))

    (result,) = check(sigmoidGradient).results
    assert result.verdict == "agree"
    assert result.largest_error < 1e-9


def test_each_output_of_a_long_run_is_judged_and_no_waiver_is_told_beside_a_fault():
    def learningCurve(X, y, Xval, yval, lambda_):
        train, val = ex5.learningCurve(X, y, Xval, yval, lambda_)
        return (train + 1, val + 1) if len(X) > 4 else (train, val * 1.001)

    (result,) = check(learningCurve, cases=20).results
    assert result.wrong_outputs == ["error_train", "error_val"]
    assert not any("minimum" in note or "rtol" in note for note in result.notes)
