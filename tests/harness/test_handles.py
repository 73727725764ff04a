"""Functions that take or return a function handle, live, from a recording, and in the grader."""

import textwrap
import zlib
from dataclasses import replace

import numpy as np
import pytest

from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.harness import CannotRun, Discard, Recording, check, load_handle, record
from pyoctave_ml.harness.inputs.language import parse_spec
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.runtime.protocol.values import Handle, all_handles
from pyoctave_ml.runtime.python.handles import computed
from tests.grading import kit

M_FILES = {
    "midpoint.m": """
        function y = midpoint (f, y, h, n)
          for k = 0:n - 1
            y = y + h * f ((k + 0.5) * h, y + h / 2 * f (k * h, y));
          end
        end""",
    "total.m": """
        function s = total (f, t)
          s = 0;
          for x = t, s = s + f (x); end
        end""",
    "across.m": "function y = across (f, row)\n  y = 2 * f (row);\nend",
    "descend.m": """
        function [x, J] = descend (f, x)
          for k = 1:3, [J, g] = f (x); x = x - 0.1 * g; end
        end""",
    "cost.m": """
        function [J, g] = cost (x, A)
          secret = A * x; J = secret' * secret / 2; g = A' * secret;
        end""",
    "through.m": """
        function p = through (t, y)
          hidden = (y(end) - y(1)) / (t(end) - t(1));
          p = @(x) y(1) + hidden * (x - t(1));
        end""",
    "outer.m": "function s = outer (t)\n  s = total (@(x) 7.125 * x, t);\nend",
}
DRIVER = """
k = 0.7; A = [2 1; 0.5 3; 1 -1]; c = [1.5 -2 0.25];
midpoint (@(t, y) [y(2); -k * y(1) + t], [1.2; 0.3], 0.1, 5);
total (@sin, [0.1 0.7 1.3]); total (@(x) 1 / (1 + x^2), [0.1 0.7 1.3]);
across (@(r) r - c, [0.2 0.4 0.9]);
descend (@(x) cost (x, A), [0.5; -1.5]);
p = through ([0.5 1.5 2.25], [1.5 0.25 3.5]); p (40.5);
outer ([0.5 1.5]);
"""
PORT = """
import numpy as np
def midpoint(f, y, h, n):
    for k in range(n):
        y = y + h * f((k + 0.5) * h, y + h / 2 * f(k * h, y))
    return y
def total(f, t):
    return np.sum(f(t))
def across(f, row):
    return 2 * f(row)
def descend(f, x):
    for _ in range(3):
        J, g = f(x)
        x = x - 0.1 * g
    return x, J
def cost(x, A):
    return np.sum((A @ x) ** 2) / 2, A.T @ (A @ x)
def through(t, y):
    return lambda x: y[0] + (y[-1] - y[0]) / (t[-1] - t[0]) * (x - t[0])
def outer(t):
    return 7.125 * np.sum(t)
"""
SLIPS = {
    "midpoint": ("(k + 0.5) * h", "k * h"),
    "total": ("np.sum(f(t))", "f(np.sum(t))"),
    "across": ("2 * f(row)", "f(2 * row)"),
    "descend": ("x - 0.1 * g", "x + 0.1 * g"),
    "through": ("(x - t[0])", "(min(x, 30) - t[0])"),  # Only the script's point shows it.
}


def functions(code):
    names = {}
    exec(code, names)
    return {name: value for name, value in names.items() if f"{name}.m" in M_FILES}


def verdicts(report):
    return {result.function: result.verdict for result in report.results}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    files = {f"m/{name}": textwrap.dedent(text) for name, text in M_FILES.items()}
    wrong = PORT
    for right, slip in SLIPS.values():
        wrong = wrong.replace(right, slip)
    files |= {"m/driver.m": DRIVER, "port.py": PORT, "wrong.py": wrong}
    folder = kit.write(tmp_path_factory.mktemp("handles"), files)
    record(folder / "m", folder / "all.rec", script=folder / "m" / "driver.m", cases=20)
    return folder


def test_live_a_right_port_agrees(course):
    report = check(course / "port.py", course / "m", script=course / "m/driver.m", cases=20)
    assert report, report


@pytest.mark.parametrize("as_file", [True, False])
def test_a_recording_needs_no_octave_and_catches_each_slip(course, monkeypatch, as_file):
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "absent")
    right, wrong = (
        course / name if as_file else functions((course / name).read_text())
        for name in ("port.py", "wrong.py")
    )
    assert (report := check(right, course / "all.rec")), report
    found = verdicts(check(wrong, course / "all.rec"))
    assert {name for name, verdict in found.items() if verdict == "differ"} == set(SLIPS)


def test_captured_values_are_varied(course):
    (own,) = Recording.read(course / "all.rec").checks_of("midpoint")
    handles = all_handles(each.case.arguments[0] for each in own.all_cases())
    assert len({f.captured["k"].item() for f in handles if "k" in f.captured}) > 5


def test_a_recording_holds_nothing_of_how_the_solution_works(course):
    body = zlib.decompress((course / "all.rec").read_bytes().partition(b"\n")[2])

    def holds(text):
        return np.frombuffer(text.encode(), np.uint8).astype(float).tobytes() in body

    assert holds("cost(x, A)")
    assert not any(map(holds, ["secret", "hidden", "7.125"]))


def test_a_recorded_handle_calls_the_ports_own_function(course):
    port = functions(PORT)
    report = check({"descend": port["descend"]}, course / "all.rec", only="descend")
    assert report.verdict == "undecided"
    assert "calls cost" in report.results[0].reason
    cost = port.pop("cost")
    port["loss"] = lambda A, x: cost(x, A)
    assert check(port, course / "all.rec", only="descend", mapping="cost=loss(A, x)")
    port["cost"] = lambda x, A: (0.0, x)
    assert check(port, course / "all.rec", only="descend").verdict == "differ"


def test_a_recording_with_text_for_a_handle_is_refused(course):
    recording = Recording.read(course / "all.rec").narrowed(["total"])
    first = recording.checks[0].all_cases()[0]
    case = first.case._replace(arguments=(Handle("@(x) disp (1)"), first.case.arguments[1]))
    forged = replace(
        recording, checks=[recording.checks[0].with_cases([first._replace(case=case)])]
    )
    with pytest.raises(CannotRun, match="not a formula"):
        Recording.from_bytes(forged.to_bytes())


def test_a_case_whose_handle_cannot_be_called_is_recorded_as_that(m_file):
    folder = m_file("p = picky (k)", "p = @(x) [1, 2](k);").parent
    recording = record(folder, inputs="k: in 1..3", cases=30)
    report = check({"picky": lambda k: lambda x: k}, Recording.from_bytes(recording.to_bytes()))
    assert report, report
    assert Discard.UNCALLED in report.results[0].no_evidence


def test_students_in_either_language_are_graded(course):
    task = prepare(str(course / "all.rec"))[0]
    in_octave = {name: textwrap.dedent(text) for name, text in M_FILES.items()}
    in_octave["midpoint.m"] = in_octave["midpoint.m"].replace("h / 2", "h")
    for files, failed in [
        ({"a.py": (course / "wrong.py").read_text()}, SLIPS),
        (in_octave, ["midpoint"]),
    ]:
        marks = kit.mark(files, task)
        assert {name for name, mark in marks.items() if mark.status != "right"} == set(failed)


def test_what_no_formula_holds_is_checked_live_only(course, write):
    script = write("special.m", "total (@(x) besselj (0, x), [0.1 0.7 1.3]);")
    options = {"script": script, "only": "total", "cases": 30}
    assert check(functions(PORT), course / "m", **options)
    assert check(course / "wrong.py", course / "m", **options).verdict == "differ"
    with pytest.raises(CannotRun, match=r"only Octave can compute .* besselj"):
        record(course / "m", **options)


def test_a_port_may_want_its_start_as_a_vector_though_some_cases_never_use_it(m_file, write):
    body = "while (t < last), y = y + f (y) / 4; t = t + 1; end"
    folder = m_file("y = march (f, y, t, last)", body).parent
    script = write("main.m", "march (@sin, 0.5, 2.5, 2.75); march (@sin, 0.5, 0.5, 0.75);")

    def march(f, y, t, last):
        while t < last:
            y, t = y + f(y[0]) / 4, t + 1
        return y

    assert (report := check({"march": march}, folder, script=script, cases=30)), report


def test_a_constant_handle_does_not_hide_a_slip(m_file, write):
    folder = m_file("y = mix (f, g, x)", "y = f (x) + 2 * g (x);").parent
    script = write("main.m", "one = @(x) 1 + 0 * x; mix (one, one, 0.5);")
    swapped = {"mix": lambda f, g, x: g(x) + 2 * f(x)}
    assert check(swapped, folder, script=script, cases=30).verdict == "differ"


def test_a_number_for_a_handle_differs_and_is_explained(m_file):
    folder = m_file("p = line (t)", "n = length (t); p = @(x) x + sum (t) / n;").parent
    report = check({"line": lambda t: 0.5}, folder, inputs="t: n x 1", cases=10)
    assert report.results[0].difference.kind == "class"


def test_a_returned_handle_of_a_vector_is_not_called_on_a_number(m_file):
    folder = m_file("s = model (A)", "s.apply = @(x) A * x; s.rate = @(t, y) -t * y;").parent

    def model(A, sign=-1):
        return {"rate": lambda t, y: sign * t * y, "apply": lambda x: A @ x}

    options = {"inputs": "A: 4 x 4", "cases": 20}
    assert check({"model": model}, folder, **options)
    (result,) = check({"model": lambda A: model(A, 1)}, folder, **options).results
    assert result.difference.element.startswith("s.rate(")


NEWTON = """
  steps = 0; x = x0;
  while (abs (f (x(end))) > 2 * eps && steps < 12)
    x(end + 1) = x(end) - f (x(end)) / df (x(end)); steps++;
  end"""


def newton(tolerance=2.0**-51, weight=1, rounding=0.0):
    def run(f, df, x0):
        x = [x0]
        while abs(f(x[-1]) + rounding) > tolerance and len(x) <= 12:
            x.append(x[-1] - weight * f(x[-1]) / df(x[-1]))
        return np.array(x), len(x) - 1

    return {"newton": run}


def test_rounding_may_change_the_last_step_but_a_wrong_rule_differs(m_file, write):
    folder = m_file("[x, steps] = newton (f, df, x0)", NEWTON).parent
    script = write("main.m", "a = 2.3; newton (@(x) exp (x) - a, @(x) exp (x), 1.1);")
    recording = record(folder, script=script, cases=60)
    report = check(newton(rounding=2e-16), recording)
    assert report, report
    assert "rounding decides at which step it stops" in report.results[0].no_evidence
    for wrong in (newton(tolerance=1e-6), newton(weight=0.999)):
        assert check(wrong, recording).verdict == "differ"


def test_a_spec_draws_functions(m_file):
    folder = m_file("[x, steps] = newton (f, df, x0)", NEWTON.replace("2 * eps", "1e-9")).parent
    options = {"inputs": "f: function of x, df: derivative of f, x0: in [-2, 2]", "cases": 30}
    assert check(newton(1e-9), folder, **options)
    assert check(newton(1e-9, weight=0.9), folder, **options).verdict == "differ"


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("function of x", [(1, 1)]),
        ("convex function of (t, x)", [(1, 1), (1, 1)]),
        ("function of x: 3 x 1", [(3, 1)]),
        ("convex function of x: 1 x 3", [(1, 3)]),
        ("2 x 1 function of (t, y: 3 x 1)", [(1, 1), (3, 1)]),
        ("1 x 2 function of t", [(1, 1)]),
    ],
)
def test_a_drawn_derivative_is_the_derivative(text, shapes):
    f, df = parse_spec(f"f: {text}, df: derivative of f").draw(Rng(0)).arguments
    *rest, x = (np.full(shape, 0.3) for shape in shapes)
    steps = 1e-6 * np.eye(x.size).reshape(x.size, *x.shape)
    slopes = [
        (computed(f, {}, (*rest, x + h))[0] - computed(f, {}, (*rest, x - h))[0]).ravel() / 2e-6
        for h in steps
    ]
    assert np.allclose(computed(df, {}, (*rest, x))[0].ravel(), np.transpose(slopes).ravel())


@pytest.mark.parametrize(
    "text", ["f: function", "f: derivative of g", "f: 2 x 2 function of x", "f: function of (x, x)"]
)
def test_a_mistake_in_a_function_is_pointed_at(text):
    with pytest.raises(CannotRun, match="mistake in the spec"):
        parse_spec(text)


def test_the_lines_to_paste_make_the_handle_again(course):
    report = check(course / "wrong.py", course / "all.rec", only="midpoint")
    (lines,) = report.results[0].difference.paste.values()
    names = {}
    exec("\n".join(lines), names)
    assert names["f"](0.0, np.array([0.0, 3.0])).tolist() == [3, 0]
    with pytest.raises(CannotRun, match="besselj"):
        load_handle("@(x) besselj (0, x)")
