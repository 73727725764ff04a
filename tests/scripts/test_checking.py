"""Whole scripts, live and from a recording."""

import pytest

from pyoctave_ml.harness import CannotRun, Fault, check, record
from tests.scripts.kit import MARKS_PY, PORT, SOLUTION, changed, folder_of, notebook

# With no plot, a run does not wait for Matplotlib.
QUIET = MARKS_PY.partition("fig, ax")[0].replace("import matplotlib.pyplot as plt", "")


@pytest.fixture(scope="module")
def solution(tmp_path_factory):
    return folder_of(tmp_path_factory.mktemp("solution"), SOLUTION) / "hw1.m"


@pytest.fixture(scope="module")
def recording(solution):
    record(solution, solution.with_suffix(".rec"))
    return solution.with_suffix(".rec")


@pytest.fixture
def port(tmp_path):
    def port(text, name="hw1.py"):
        return folder_of(tmp_path / "port", PORT | {name: text}) / name

    return port


@pytest.fixture
def pair(write):
    def pair(octave, python, **options):
        python = f"import numpy as np\n{python}"
        return check(write("port.py", python), write("m/task.m", octave), **options)

    return pair


def test_a_right_port_agrees_and_the_report_says_what_was_compared(port, solution):
    file = port(MARKS_PY)
    report = check(file, solution)
    assert report, report
    assert set(report.results[0].notes) == {
        "compared: marks, bonus, n, total, meanMark, spread, the printed numbers, the plots",
        "not compared, being counters or temporaries: i, term",
        "not compared, being functions, objects or too large: grade",
        "other kinds of plot, not compared: hist",
    }
    assert "1 of 1 script checked" in str(report)
    assert {each.name for each in file.parent.iterdir()} == set(PORT)
    assert {each.name for each in solution.parent.iterdir()} - {"hw1.rec"} == set(SOLUTION)


def test_the_first_point_at_which_they_part_has_the_line_of_each_side(port, solution):
    report = check(port(changed(QUIET, "range(n)", "range(1, n)")), solution)
    difference = report.results[0].difference
    assert difference.element == "total"
    assert difference.places == {
        "reference": "hw1.m, line 8: total = total + term;",
        "candidate": "hw1.py, line 10: total += marks[i] + bonus",
    }
    assert "hw1.py, line 10" in str(report)


@pytest.mark.parametrize(
    ("old", "new", "element", "lines"),
    [
        ("deviation(marks)", "marks.std()", "spread", (11, 12)),
        ("marks[2:4] / 7", "marks[2:4] // 7", "a printed number", (12, 13)),
        ('mean:", mean_mark', 'mean:", round(mean_mark + 0.01, 2)', "a printed number", (13, 14)),
    ],
)
def test_a_recording_finds_each_fault(port, recording, old, new, element, lines):
    difference = check(port(changed(QUIET, old, new)), recording).results[0].difference
    assert difference.element == element
    assert difference.places["reference"] == f"hw1.m, line {lines[0]}"
    assert difference.places["candidate"].startswith(f"hw1.py, line {lines[1]}:")


def test_a_wrong_plot_differs(port, recording):
    wrong = port(changed(MARKS_PY, "np.sqrt(marks)", "np.log(marks)"))
    difference = check(wrong, recording).results[0].difference
    assert difference.element.startswith("a plot's point")
    assert difference.places["reference"] == "hw1.m, line 16"
    assert difference.places["candidate"].startswith("hw1.py, line 17")


def test_only_names_what_matters(port, recording):
    wrong = port(changed(QUIET, "deviation(marks)", "0"))
    assert check(wrong, recording, only="mean_mark,printed")
    assert check(wrong, recording, only="i").results[0].difference.element == "i"
    with pytest.raises(CannotRun, match=r"hw1\.m has no variable nope"):
        check(wrong, recording, only="nope")


def test_a_result_that_the_port_lacks_is_undecided_until_it_is_mapped(port, recording):
    renamed = port(changed(QUIET, "spread = deviation(marks)", "sd = marks.std()"))
    report = check(renamed, recording, skip="plots")
    assert report.verdict == "undecided"
    assert "nothing for spread" in report.results[0].reason
    assert check(renamed, recording, skip="plots", mapping="spread=sd").verdict == "differ"


def test_a_notebook_is_a_script_and_an_error_names_its_cell(port, recording):
    first, _, rest = QUIET.partition("mean_mark =")
    cells = "%time 1\n" + first, "total", "mean_mark =" + rest
    assert check(port(notebook(*cells), "hw1.ipynb"), recording, skip="plots")
    report = check(port(notebook(*cells[:2], "\n1 / 0", cells[2]), "hw1.ipynb"), recording)
    difference = report.results[0].difference
    assert (difference.kind, difference.error[:17]) == (Fault.RAISED, "ZeroDivisionError")
    assert difference.places["candidate"] == "hw1.ipynb, cell 3, line 2: 1 / 0"


def test_inputs_replace_the_first_assignment_so_that_a_fixed_answer_fails(write):
    task = write("task.m", "n = input('n? ');\n[x, k] = deal([1 2 3], 0);\ns = n * sum(x)\n")
    recording = record(task, inputs="n: integer in 1..9, x: 1 x m", cases=6)
    right = "def main():\n    n = int(input())\n    x = [1]\n    s = n * sum(x + [0])\n"
    assert check(write("right.py", f"{right}    print(s)\nmain()"), recording)
    report = check(write("fixed.py", "n = 2\nx = [1, 2, 3]\ns = 12\nprint(s)"), recording)
    assert set(report.results[0].difference.inputs) == {"n", "x"}
    report = check(write("none.py", "s = 12\nprint(s)"), recording)
    assert report.verdict == "undecided"
    assert "never assigns n" in report.results[0].reason


def test_comparing_nothing_is_undecided(pair):
    assert "nothing was compared" in pair("disp('hello')", "print('hello')").results[0].reason
    assert pair("n = [3 4]; fplot(@sin, n)", "n = [3, 4]").verdict == "undecided"
    assert pair("n = 3; f = @(x) n * x;", "n = 3; f = 0").verdict == "undecided"


def test_other_temporaries_and_subscripts_raise_no_false_alarm(pair):
    octave = """
        v = [0.3 2.9 1.4]; k = 1;
        while k <= 3, w(k) = v(k) / 3; k = k + 1; end
        [top, at] = max(w); d = v(at) ^ 2 - 1; root = sqrt(d);
        [U, S, V] = svd([1.5 2; 3 4.25]); first = -U(:, 1) * S(1);
        tic; took = toc; fprintf('%f s\\n', took);
    """
    python = """v = [0.3, 2.9, 1.4]; k = 0; w = []
while k < 3: w.append(v[k] / 3); k += 1
at = np.argmax(w); d = np.sqrt(v[at] ** 2 - 1); root = +d
U, S, V = np.linalg.svd([[1.5, 2], [3, 4.25]]); U = -U; first = -U[:, 0] * S[0]
V = V.T; took = 0.004; print(took)"""
    report = pair(octave, python)
    assert report, report
    assert "not compared, being timings or all noise: the printed numbers, took" in str(report)


def test_a_wrong_step_is_not_excused_by_a_count_or_a_norm_that_hides_it(pair):
    octave = "t = [0.5 -1.5]; p = t > 0; v = t * 3; speed = norm(v);"
    python = "t = np.array([0.5, -1.5]); p = t > 0; v = -t * 3; speed = np.hypot(*v)"
    assert pair(octave, python).results[0].difference.element == "v(2)"


def test_noise_excuses_rounding_but_not_a_fault(write):
    write(
        "solved.m",
        "function [x, r] = solved(n)\nA = hilb(n); x = A \\ ones(n, 1);\nr = norm(A * x - 1);",
    )
    task = "[x, r] = solved(9); fprintf('%.12e\\n', r, x(9));"
    recording = record(write("task.m", task))
    python = """import numpy as np
A = 1 / (np.arange(9)[:, None] + np.arange(1, 10))
Q, R = np.linalg.qr(A); x = np.linalg.solve(R, Q.T @ np.ones(9)) * {}
r = np.linalg.norm(A @ x - 1); print(r, x[8])"""
    report = check(write("right.py", python.format(1)), recording)
    assert report, report
    assert "within the reference's own noise" in str(report)
    assert check(write("wrong.py", python.format(1.2)), recording).verdict == "differ"


def test_lost_digits_are_noise_but_an_exact_tie_is_not(pair):
    octave = "v = exp(0.3 + [0 1e-12]); slope = diff(v) / 1e-12; x = [0.5 2.5]; r = round(x);"
    python = "slope = np.exp(0.3); r = np.round([0.5, 2.5])"
    result = pair(octave, python).results[0]
    assert result.wrong_outputs == ["r"]


def test_a_reference_that_stops_is_undecided_and_leaves_nothing_behind(pair):
    report = pair("format long; global g; g = 1;\nx = nowhere(1);", "x = 1")
    assert report.verdict == "undecided"
    assert "(task.m, line 2)" in report.results[0].reason
    assert pair("global g; disp(isempty(g)); disp(pi)", "print(True, '3.1416')")


def test_a_script_that_draws_is_given_the_same_numbers(write):
    task = write("task.m", "s = 2; clear all; rng(1); s = 2;\nx = s * randn(1, 5); m = mean(x)")
    recording = record(task, cases=2)
    python = "import numpy as np\ns = {}\nx = s * np.random.{}(5)\nm = x.mean()"

    def verdict(*parts):
        return check(
            write("port.py", f"import numpy; numpy.random.seed(1)\n{python.format(*parts)}"),
            recording,
        ).verdict

    assert (verdict(2, "randn"), verdict(3, "randn")) == ("agree", "differ")


def test_a_driver_that_is_written_as_a_function_is_a_script(pair):
    octave = "function task\n  z = twice(3);\nend\nfunction y = twice(x)\n  y = 2 * x;\nend"
    difference = pair(octave, "z = 7").results[0].difference
    assert (difference.expected, difference.places["reference"][:14]) == ("6", "task.m, line 2")


def test_the_fixture_records_a_script_and_checks_against_that(port, solution, request, monkeypatch):
    parity, file = request.getfixturevalue("parity"), port(QUIET)
    options = {"recording": file.with_suffix(".rec"), "skip": "plots"}
    monkeypatch.setattr(request.config.option, "parity_record", True)
    assert parity(file, solution, **options)
    monkeypatch.setattr(request.config.option, "parity_record", False)
    with pytest.raises(pytest.fail.Exception, match="meanMark differs"):
        parity(port(changed(QUIET, "total / n", "total // n")), solution, **options)


def test_functions_in_a_script_are_still_checked_as_functions(pair):
    octave, python = "1;\nfunction y = sq(x)\n  y = x.^2;\nend\nz = sq(3);", "def sq(x): return x*x"
    assert pair(octave, python, inputs="sq(x: scalar)", cases=10).results[0].function == "sq"
    assert pair(octave, f"{python}\nz = sq(3)").results[0].check == "as a script"
