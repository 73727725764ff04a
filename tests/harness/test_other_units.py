"""Cases that restate a script's problem, so that tolerances and far values are reached."""

import numpy as np
import pytest

from pyoctave_ml.harness import check, record
from pyoctave_ml.harness.reasons import Waiver

TOLERANCE = 100 * np.finfo(float).eps
NEWTON = """step = Inf; y = f (x);
  while (abs (step) > 100 * eps && abs (y) > 100 * eps && numel (x) < 30)
    step = y / df (x(end)); x(end + 1) = x(end) - step; y = f (x(end));
  end"""
EULER = """h = (span(2) - span(1)) / 8;
  for k = 0:7, u += h * f (span(1) + k * h, u); end"""


def newton(for_step=TOLERANCE, for_residual=TOLERANCE, stops_at_tie=True, flattest=0.0):
    def port(f, df, x):
        path, step = [x], np.inf
        while abs(step) > for_step and abs(f(x)) >= for_residual and len(path) < 30:
            if stops_at_tie and abs(f(x)) == for_residual:
                break
            if abs(df(x)) < flattest:
                raise ValueError("the function is flat here")
            step = f(x) / df(x)
            path.append(x := x - step)
        return np.array(path)

    return {"newton": port}


def euler(f, span, u):
    h = (span[1] - span[0]) / 8
    for k in range(8):
        u = u + h * f(span[0] + k * h, u)
    return u


@pytest.fixture
def root_finder(m_file, write):
    file = m_file("x = newton (f, df, x)", NEWTON)
    return file, write("demo.m", "newton (@(x) x ^ 3 + 2 * x - 5, @(x) 3 * x ^ 2 + 2, 1.6);")


@pytest.fixture
def integrated(m_file, write):
    file = m_file("u = euler (f, span, u)", EULER)
    script = write("demo.m", "euler (@(t, u) t - u ^ 3, [0 1], 0.7);")
    return lambda port: check({"euler": port}, file, script=script).results[0]


def test_a_recording_holds_each_tolerance_of_an_iteration(root_finder):
    file, script = root_finder
    recording = record(file, script=script)
    assert check(newton(), recording).verdict == "agree"
    for slip in ("for_step", "for_residual"):
        assert check(newton(**{slip: 1.01 * TOLERANCE}), recording).verdict == "differ"
    assert check(newton(for_step=0), recording).verdict == "differ"
    (guarded,) = check(newton(flattest=1e-9), recording).results
    assert guarded.verdict == "agree" and Waiver.UNITS in guarded.no_evidence


def test_a_tie_with_a_tolerance_counts_where_both_sides_reach_it(root_finder):
    file, script = root_finder
    assert check(newton(), file, script=script).verdict == "agree"
    assert check(newton(stops_at_tie=False), file, script=script).verdict == "differ"


def test_a_start_that_would_overflow_is_tried_in_other_units(integrated):
    assert integrated(euler).verdict == "agree"
    assert integrated(lambda f, span, u: euler(f, span, np.minimum(u, 900))).verdict == "differ"


def test_an_interval_may_be_empty_and_a_port_may_refuse_that(integrated):
    def guarded(answer):
        return lambda f, span, u: answer() if np.array_equal(*span) else euler(f, span, u)

    assert integrated(guarded(lambda: 0.0)).verdict == "differ"
    refusing = integrated(guarded(lambda: 1 / 0))
    assert refusing.verdict == "agree" and Waiver.EMPTY_INTERVAL in refusing.no_evidence


def test_a_rule_with_nodes_of_its_own_keeps_its_handle(m_file, write):
    """In other units, the terms would cancel and leave only the order of the sum to compare."""
    file = m_file("s = rule (f, n)", "s = sum (f (cos (pi * (0:n) / n)));")
    script = write("demo.m", "rule (@(x) x .^ 3 + 2, 9);")

    def rule(f, n):
        return f(np.sin(np.pi * (np.arange(n + 1) / n - 0.5))).sum()

    assert check({"rule": rule}, file, script=script).verdict == "agree"
