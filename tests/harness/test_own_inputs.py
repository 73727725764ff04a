"""Inputs for a function that is given none, and the share of cases that Hypothesis draws."""

import shlex
import subprocess
import sys

import numpy as np
import pytest

from pyoctave_ml.harness import CannotRun, Settings, check, record, recording_of
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.spec import Drawn


def test_tests_and_help_give_calls_and_nothing_else_is_run(write, tmp_path):
    mark = tmp_path / "ran"
    touch = f"fclose (fopen ('{mark}', 'w'))"
    write("m/test.m", f"{touch}; scaled (1, 2);")
    write(
        "m/scaled.m",
        f"""function y = scaled (x, i)
          % y = scaled (x, i) is a product.
          %   y = scaled (x, i)
          % {touch}
          % Example: x = [1.5, 2, ...
          %              -3];
          %   >> scaled (x, 2.5)
          y = i * x;
        end""",
    )
    tests = "%!shared a\n%! a = [0.5; -7];\n%!assert (twice (a), 2 * a)\n%!error twice ()\n"
    file = write("m/twice.m", f"function y = twice (x)\n  y = scaled (x, 2);\nend\n{tests}")
    recording = record(file.parent, cases=30)
    own = {
        (each.signature.name, each.inputs): [
            e.case.arguments[0].tolist() for e in each.all_cases() if e.case.captured
        ]
        for each in recording.checks
    }
    assert own == {
        ("scaled", "help, varied"): [[[1.5, 2, -3]]],
        ("twice", "tests, varied"): [[[0.5], [-7]]],
    }
    assert recording.notes == ["test.m calls scaled: give it as --script to use its calls"]
    assert not mark.exists()
    report = check({"scaled": lambda x, i: i * x, "twice": lambda x: x + abs(x)}, recording)
    assert [result.verdict for result in report.results] == ["agree", "differ"]


def test_shapes_are_inferred_and_printed_as_a_spec_that_works(m_file):
    m_file("r = misfit (a, b, c)", "r = sum ((a * c - b) .^ 2) / numel (b);")
    m_file("r = root (a, b)", "switch (b), case 'sum', r = sum (sqrt (a)); case 'top', r = 1; end")
    m_file("r = apply (a, b)", "r = a (b);")
    folder = m_file("r = remove (a)", "r = a; if (false), delete (a); end").parent
    port = {
        "misfit": lambda a, b, c: np.mean((a @ c - b) ** 2),
        "root": lambda a, b: np.sqrt(a).sum() if b == "sum" else 2,
        "apply": lambda a, b: a(b),
        "remove": lambda a: a,
    }
    report = check(port, folder, cases=30)
    assert {r.function: (r.inputs, r.verdict) for r in report.results} == {
        "misfit": ("inferred", "agree"),
        "root": ("inferred", "differ"),
    }
    specs = [shlex.split(note)[-1] for note in report.notes if "--inputs" in note]
    assert specs == [
        "misfit(a: m x n, b: m x 1, c: n x 1, m in 2..12, n in 2..12)",
        "root(a: n x 1 > 0, b: in {'sum', 'top'}, n in 2..12)",
    ]
    again = check(port, folder, inputs=specs, cases=30)
    assert [result.verdict for result in again.results] == ["agree", "differ"]
    with pytest.raises(CannotRun, match="no inputs are known"):
        recording_of(folder, Settings())


def test_a_script_that_needs_a_missing_package_only_stops_early(m_file, write):
    m_file("y = twice (x)", "y = 2 * x;")
    script = write("matlab/main.m", "twice (1.5); butter (2, 0.5);")
    report = check({"twice": lambda x: 2 * x}, script.parent, script=script, cases=12)
    assert report, report
    assert "stopped early" in report.notes[0]


def test_hypothesis_draws_a_share_whole_and_shrinks_it():
    inputs = Drawn([parse_spec("X: m x n, y: m x 1 in 1..k")])
    cases = [case for batch in inputs.batches(3, 200) for case in batch]
    chosen = [case for case in cases if case.run]
    assert (len(cases), len(chosen)) == (200, 10)
    assert all(len(X) == len(y) for X, y in (case.arguments for case in chosen))
    failing = [next(case for case in chosen if case.arguments[0].size > 3 and fails(case))]

    def first_failing(smaller):
        failing.extend(filter(fails, smaller))
        return next(filter(fails, smaller), None)

    inputs.shrink(failing[0], first_failing)
    assert failing[-1].arguments[0].tolist() == [[-1]]


def fails(case):
    return (case.arguments[0] < 0).any()


def test_the_cases_do_not_depend_on_what_is_imported(write, tmp_path):
    write("constants.py", f"NUMBERS = {[*range(-300, 300), 0.37, 1.25]}")
    code = (
        "from pyoctave_ml.harness.inputs.language import parse_spec\n"
        "from pyoctave_ml.harness.inputs.spec import Drawn\n"
        "inputs = Drawn([parse_spec('X: m x n, k: in 1..400')])\n"
        "print([case.arguments for case in next(inputs.batches(1, 600)) if case.run])"
    )
    plain, loaded = (
        subprocess.check_output([sys.executable, "-c", start + code], cwd=tmp_path)
        for start in ("", "import constants\n")
    )
    assert plain == loaded
    assert plain.count(b"array") == 24
