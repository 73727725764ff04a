"""When a difference shows, and on which call it is shown."""

import numpy as np
import pytest

from pyoctave_ml.harness import check
from pyoctave_ml.harness.explain.conditions import best_condition
from pyoctave_ml.harness.explain.traits import Traits
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.runtime.protocol.roles import Role
from tests.support import ROOT


def drawn(spec, count=300):
    return [case for batch in Drawn([parse_spec(spec)]).batches(0, count) for case in batch]


def condition(cases, names, fails):
    failing, passing = [], []
    for case in cases:
        (failing if fails(*case.arguments) else passing).append(Traits(case, names))
    assert failing
    found = best_condition(failing, passing, [])
    return found and found.text


@pytest.mark.parametrize(
    ("text", "spec", "fails"),
    [
        ("x has one row", "x: m x n", lambda x: len(x) == 1),
        ("x is not square", "x: m x n", lambda x: x.shape[0] != x.shape[1]),
        ("x(1:3) is zero", "x: 6 x 1 in {0, 7}", lambda x: not x[:3].any()),
        ("an element of x is 1", "x: n x 1 in 1..30", lambda x: (x == 1).any()),
        ("x is negative", "x: real", lambda x: x < 0),
        ("x has more than 255 elements", "x: n x 1, n in 245..260", lambda x: x.size > 255),
        ("x is 'mean'", "x: in {'sum', 'mean', 'max'}", lambda x: x == "mean"),
        ("the largest element of x is tied", "x: 5 x 1 in 1..6", lambda x: sum(x == x.max()) > 1),
        ("a group in x has one member", "x: 9 x 1 in 1..3", lambda x: 1 in np.unique_counts(x)[1]),
        ("an element of x is more than 1.5", "x: n x 1", lambda x: (x > 1.5).any()),
        (None, "x: n x 1", lambda x: True),
        (None, "x: n x 1", lambda x: int(abs(x.sum()) * 1e6) % 7 == 3),
    ],
)
def test_the_condition_is_the_one_that_was_planted(text, spec, fails):
    assert condition(drawn(spec), ["x"], fails) == text


def test_a_band_has_round_bounds():
    cases = [Case((np.array([[x]]),), (Role.SCALAR,)) for x in 10 ** np.arange(-8.01, 0, 0.05)]
    assert condition(cases, ["x"], lambda x: 1e-6 < x < 1e-5) == "x is between 1e-06 and 1e-05"


def test_one_failing_case_is_too_thin():
    cases = drawn("x: m x n, m in 2..5", 100) + drawn("x: 1 x n", 1)
    assert condition(cases, ["x"], lambda x: len(x) == 1) is None


def test_what_the_script_never_does_can_be_ruled_out(m_file, write):
    file = m_file("R = f (M)", "R = M; if (det (M) < 0), R(:, end) *= -1; end")
    script = write("matlab/demo.m", "f ([0.6 0.1 0.7; 0.3 0.7 -0.5; -0.6 0.6 0.4]);")

    def port(M):
        return M * np.where((np.arange(len(M)) == 2) & (np.linalg.det(M) < 0), -1, 1)

    difference = check(port, file, script=script).results[0].difference
    assert difference.condition == "M is not 3 x 3" and not difference.is_scripts_call
    (result,) = check(port, file, script=script, inputs=difference.ruled_out_by, cases=50).results
    assert (result.verdict, result.cases) == ("agree", 51)


def test_a_large_call_of_the_script_is_glimpsed_and_a_small_one_pasted(m_file, write):
    file = m_file("y = f (X)", "y = sum (X(:));")
    script = write("matlab/demo.m", "f (reshape (1:5000, 1000, 5));")
    difference = check(np.max, file, script=script, cases=20).results[0].difference
    assert difference.is_scripts_call and not difference.ruled_out_by
    assert difference.inputs == {
        "X": "[1 1001 2001 3001 ...; 2 1002 2002 3002 ...; ...] (1000x5 double)"
    }
    assert len("".join(difference.paste["Octave (reference, on a smaller input)"][1:])) < 80


def test_a_rare_tie_is_described_and_shrunk():
    folder = ROOT / "examples/scores"
    options = {"script": folder / "matlab/report.m", "only": "finalMarks"}
    (result,) = check(folder / "first_try.py", folder / "matlab", **options).results
    assert result.difference.condition == "a value that is rounded ends in .5"
    assert ";" not in result.difference.inputs["X"]
