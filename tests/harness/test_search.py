"""What "agree" exercised: coverage, and cases steered to what the draws do not reach."""

import json
import math

import numpy as np
import pytest
from scipy.linalg import solve_triangular

from pyoctave_ml.harness import check, record
from pyoctave_ml.harness.inputs.domains import Numbers
from pyoctave_ml.harness.inputs.rng import Rng
from pyoctave_ml.harness.inputs.sizes import ONE, constant
from pyoctave_ml.harness.inputs.spec import Argument, Recipe, Spec
from pyoctave_ml.harness.reasons import Edge, Waiver
from pyoctave_ml.harness.reference import planning
from pyoctave_ml.harness.search.moves import Moves
from tests.support import run_cli

FEE = """y = 0.02 * x;
  if (abs (sum (x) - 1234.5) < 0.01)
    y = 0 * x;
  end"""
DEAD = """y = 2 * x;
  if (ischar (x))
    y = 0;
  elseif (iscell (x))
    error ("no cells");
  end"""


def result_of(port, file, call, **options):
    script = file.with_name("demo.m")
    script.write_text(f"{call};\n")
    (result,) = check(port, file, script=script, **options).results
    return result


def fee(x):
    return 0 * x if abs(np.sum(x) - 1234.5) < 0.01 else 0.02 * x


@pytest.mark.parametrize(
    ("body", "call", "right", "wrong"),
    [
        pytest.param(FEE, "f ([1.5 2.5 4.2])", fee, lambda x: 0.02 * x, id="a rare branch"),
        pytest.param(
            "y = x; if (x > 731.25), y = -x; end",
            "f (0.3)",
            lambda x: -x if x > 731.25 else x,
            lambda x: -x if x >= 731.25 else x,
            id="the threshold itself",
        ),
        pytest.param(
            "y = x; if (norm (x) < 1e-6), y = 0 * x; end",
            "f ([0.3 -0.8 1.1])",
            lambda x: 0 * x if np.linalg.norm(x) < 1e-6 else x,
            lambda x: 0 * x if np.linalg.norm(x) < 1.1e-6 else x,
            id="beside a computed threshold",
        ),
        pytest.param(
            "y = 3 * x;",
            "f (0.3)",
            lambda x: 3 * x,
            lambda x: 0.0 if 41.2 < x < 41.3 else 3 * x,
            id="a branch that only the port has",
        ),
        pytest.param(
            "y = round (x) + 1;",
            "f ([12 7 30 41])",
            lambda x: np.sign(x) * np.floor(np.abs(x) + 0.5) + 1,
            lambda x: x + 1,
            id="fractions, where the script has whole numbers",
        ),
        pytest.param(
            "n = numel (x); y = x * (1 + rem (n, 2));",
            "f ([12 7 30 41])",
            lambda x: x * (1 + np.size(x) % 2),
            lambda x: np.trunc(x) * (1 + np.size(x) % 2),
            id="fractions, where only a length is whole",
        ),
        pytest.param(
            "y = sum (x != 0);",
            "f ([0 1 0 1; 0 0 1 0; 1 0 0 0; 1 1 0 0])",
            lambda x: (x != 0).sum(axis=0),
            lambda x: x.sum(axis=0),
            id="weights, where only the zeros count",
        ),
        pytest.param(
            "y = abs (x);",
            "f ([-1.5 -2.25 -0.5])",
            np.abs,
            np.negative,
            id="positive numbers, where the script has none",
        ),
        pytest.param(
            "y = sum (x > -100);",
            "f ([0.3 -0.8 1.1])",
            lambda x: np.sum(x > -100),
            lambda x: np.sum(x > -100, dtype=np.uint8),
            id="a counter that wraps",
        ),
        pytest.param(
            "if (x == 2.5), y = 7; else, y = 1 / (x - 2.5); end",
            "f (0.3)",
            lambda x: 7.0 if x == 2.5 else 1 / (x - 2.5),
            lambda x: 8.0 if x == 2.5 else 1 / (x - 2.5),
            id="a guard against a pole",
        ),
        pytest.param(
            "y = x; if (sum (x) * 0.7 > 11.3), y = -x; end",
            "f ([0.3 -0.8 1.1])",
            lambda x: -x if x.sum() * 0.7 > 11.3 else x,
            lambda x: -x if x.sum() * 0.7 >= 11.3 else x,
            id="a computed threshold itself",
        ),
        pytest.param(
            "y = norm (x' * x - eye (3), 'fro') < 1e-3;",
            "f ([0.2 0.5 1; -0.4 0.1 0.3; 0.9 -0.7 0.6])",
            lambda x: np.linalg.norm(x.T @ x - np.eye(3)) < 1e-3,
            lambda x: np.linalg.norm(x.T @ x - np.eye(3)) < 1.01e-3,
            id="near the identity",
        ),
        pytest.param(
            "y = 1 + x; y(x == 0) = Inf;",
            "f ([0.3 -0.8 1.1])",
            lambda x: np.where(x == 0, np.inf, 1 + x),
            lambda x: 1 + x,
            id="an Inf that the code writes",
        ),
    ],
)
def test_the_search_tells_a_rare_fault_from_a_right_port(m_file, body, call, right, wrong):
    file = m_file("y = f (x)", body)
    assert result_of(right, file, call).verdict == "agree"
    assert result_of(wrong, file, call).verdict == "differ"


@pytest.mark.parametrize(
    ("header", "body", "call", "port"),
    [
        pytest.param(
            "y = f (span, n, mode)",
            "y = span * (1:n); if (mode == 3), y = -y; end",
            "f (5, 4, 5)",
            lambda most: (
                lambda span, n, mode: np.arange(1, n + 1)[:most] * (-span if mode == 3 else span)
            ),
            id="a count below another, and below an option",
        ),
        pytest.param(
            "y = f (x, n)",
            "y = sum (x) * (1:n);",
            "f ([0.3 -0.8 1.1 0.4 0.9], 3)",
            lambda most: lambda x, n: x.sum() * np.arange(1, n + 1)[:most],
            id="a count below a size",
        ),
        pytest.param(
            "y = f (x, kernel)",
            "y = sum (x) * sum (kernel);",
            "f ([0.3 -0.8 1.1 0.4 0.9 1.7], [0.5 -0.2 0.6])",
            lambda most: lambda x, kernel: x.sum() * kernel[:most].sum(),
            id="the shorter of two vectors",
        ),
        pytest.param(
            "y = f (n, m)",
            "if (m < n), error ('too few'); end; y = m * (1:n);",
            "f (5, 5)",
            lambda most: lambda n, m: m * np.arange(1, n + 1)[:most],
            id="a count that only the code keeps below another",
        ),
        pytest.param(
            "y = f (T, angles)",
            "y = T(1:3, 1:3) * T(1:3, 4) * sum (angles);",
            "f ([0 -1 0 2; 1 0 0 3; 0 0 1 5; 0 0 0 1], [0.3 -0.8 1.1])",
            lambda most: lambda T, angles: T[:3, :3] @ T[:3, 3] * angles[:most].sum(),
            id="a length that is a space's by chance",
        ),
        pytest.param(
            "y = f (x, flag)",
            "y = sum (x); if (flag), y = -y; end",
            "f ([0.3 -0.8 1.1], 0); f ([0.5 2.5], 1)",
            lambda most: lambda x, flag: x[:most].sum() if not flag else -x.sum(),
            id="one option",
        ),
        pytest.param(
            "y = f (x, flag)",
            "y = sum (x); if (flag), y = -y; end",
            "f ([0.3 -0.8 1.1], 0); f ([0.5 2.5], 1)",
            lambda most: lambda x, flag: x.sum() if not flag else -x[:most].sum(),
            id="the other option",
        ),
    ],
)
def test_a_port_that_stops_at_100_differs(m_file, header, body, call, port):
    file = m_file(header, body)
    assert result_of(port(None), file, call).verdict == "agree"
    assert result_of(port(100), file, call).verdict == "differ"


def test_an_else_is_reached_with_a_value_that_the_port_takes(m_file):
    file = m_file("y = f (x, order)", "if (order == 2), y = x .^ 2; else, y = x .^ 7; end")

    def whole(x, order):
        return x ** {2: 2, 7: 7}[order]

    def half(x, order):
        return x ** {2: 2}[order]

    assert result_of(whole, file, "f (0.3, 2)").verdict == "agree"
    assert result_of(half, file, "f (0.3, 2)").verdict == "differ"


def test_a_threshold_that_rounding_decides_is_no_false_alarm(m_file):
    file = m_file("y = f (x)", "y = double (sum (x) / 3 > 17.3);")
    result = result_of(lambda x: float(np.sum(x[::-1] * (1 / 3)) > 17.3), file, "f ([.3 -.8 1.1])")
    assert result.verdict == "agree"


def test_an_end_that_the_script_left_at_zero_is_varied(m_file):
    file = m_file("y = f (g, a, b, n)", "h = (b - a) / n; y = h * sum (g (a + h * (0:n-1)));")

    def port(g, a, b, n):
        return (b - a) / n * g(np.linspace(a, b, n + 1)[:-1]).sum()

    call = "f (@sin, 0, 2, 10)"
    assert result_of(port, file, call).verdict == "agree"
    assert result_of(lambda g, a, b, n: port(g, 0, b, n), file, call).verdict == "differ"


def test_the_search_reaches_a_limit_of_steps(m_file):
    body = """k = 0;
      while (abs (g (x)) > 0.5 && k < 40)
        x *= 2 / 3; k++;
      end"""
    file = m_file("k = f (g, x)", body)

    def port(g, x, limit):
        k = 0
        while abs(g(x)) > 0.5 and k < limit:
            x, k = x * (2 / 3), k + 1
        return k

    call = "f (@(x) 0.37 * x, 3.3)"
    assert result_of(lambda g, x: port(g, x, 40), file, call).verdict == "agree"
    assert result_of(lambda g, x: port(g, x, 41), file, call).verdict == "differ"


def test_a_count_in_a_formula_stays_whole(m_file):
    file = m_file("y = f (n)", "y = n * (n + 1) / 2;")
    assert result_of(lambda n: n * (n + 1) // 2, file, "f (10)").verdict == "agree"


def test_whole_numbers_stay_whole_where_the_code_needs_them_so(m_file):
    file = m_file("y = f (x)", "y = mod (x, 2);")
    assert result_of(lambda x: np.asarray(x, int) & 1, file, "f ([12 7 30 41])").verdict == "agree"


def test_a_port_may_raise_for_fractions_that_the_script_never_passed(m_file):
    file = m_file("y = f (x)", "y = 2 * x;")
    result = result_of(lambda x: np.left_shift(x, 1), file, "f ([12 7 30 41])")
    assert result.verdict == "agree" and "raises for fractions" in " ".join(result.notes)


def test_an_error_that_fractions_did_not_cause_is_not_waived(m_file):
    def port(x):
        if x > 5:
            raise NotImplementedError
        return 2 * x

    assert result_of(port, m_file("y = f (x)", "y = 2 * x;"), "f (0)").verdict == "differ"


def test_a_slow_function_gets_fewer_cases(m_file):
    def cases(steps):
        file = m_file("y = f (x)", f"y = x; for k = 1:{steps}, y += 1; end", f"steps{steps}")
        result = result_of(lambda x: x + steps, file, "f (0.5)", cases=60)
        assert result.verdict == "agree"
        return result.cases

    assert cases(1500) < cases(15) / 3


def test_a_slow_function_that_is_chaotic_in_places_is_judged_in_the_rest(m_file):
    file = m_file("y = f (r)", "y = 0.3; for k = 1:500, y = r * y * (1 - y); end")

    def verdict(steps):
        def port(r):
            y = 0.3
            for _ in range(steps):
                y = r * (y - y * y)
            return y

        (result,) = check(port, file, inputs="r: in [3.1, 3.8]", cases=80).results
        return result.verdict, "the case is ill-conditioned" in result.no_evidence

    assert verdict(500) == ("agree", True)
    assert verdict(499)[0] == "differ"


def test_the_search_starts_from_the_scripts_own_call_too(m_file):
    """No drawn case gets past the first test, and no distance leads there."""
    body = "y = 0; if (isequal (round (10 * x), [3 -8 11 47 -2])), y = 1 + (t > 0.75); end"
    file, call = m_file("y = f (x, t)", body), "f ([0.31 -0.82 1.13 4.71 -0.22], 0.25)"

    def port(bound):
        return lambda x, t: (list(np.round(10 * x)) == [3, -8, 11, 47, -2]) * (1.0 + (t > bound))

    assert result_of(port(0.75), file, call).verdict == "agree"
    assert result_of(port(0.76), file, call).verdict == "differ"


def test_a_fixed_count_turns_the_search_off(m_file):
    result = result_of(lambda x: 0.02 * x, m_file("y = f (x)", FEE), "f ([1.5 2.5])", cases=50)
    assert (result.verdict, result.cases) == ("agree", 51)
    assert result.coverage[0].never_ran == ["f.m: 4"]


def test_a_seed_fixes_the_search(m_file):
    file = m_file("y = f (x)", FEE)
    first, second = (result_of(np.sin, file, "f ([1.5 2.5])", seed=3) for _ in range(2))
    assert first.difference.inputs == second.difference.inputs
    first, second = (result_of(fee, file, "f ([1.5 2.5])", seed=3) for _ in range(2))
    assert (first.cases, first.largest_error) == (second.cases, second.largest_error)


def test_a_difference_names_the_lines_that_only_it_reaches(m_file):
    result = result_of(lambda x: 0.02 * x, m_file("y = f (x)", FEE), "f ([1.5 2.5 4.2])")
    assert result.difference.lines == ["f.m: 4"]


def test_one_value_that_reaches_an_else_is_not_made_a_bound(m_file):
    file = m_file("y = f (x, mode)", "if (mode == 3), y = x; else, y = -x; end")
    assert not result_of(lambda x, mode: x, file, "f (0.3, 3)").difference.condition


def test_a_comparison_is_the_condition_where_no_argument_is(m_file):
    file = m_file("y = f (a, b)", "y = a - 3 * b;\n  y(abs (y) < 1e-3) = 0;")
    difference = result_of(lambda a, b: a - 3 * b, file, "f (412.3, -77.1)").difference
    assert difference.condition == "abs (y) < 1e-3 at line 3 of f.m"


def test_the_condition_may_be_a_comparison_of_the_ports(m_file, write):
    port = write("port.py", "def f(x):\n    return 0 * x if abs(x.sum() - 9.5) < 0.01 else 2 * x\n")
    result = result_of(port, m_file("y = f (x)", "y = 2 * x;"), "f ([0.3 -0.8 1.1])")
    assert result.difference.condition == "abs(x.sum() - 9.5) < 0.01 at line 2 of port.py"


def test_the_report_names_what_never_ran_in_either_language(m_file, write, tmp_path):
    m_file("y = f (x)", "y = doubled (x);")
    m_file("y = doubled (x)", DEAD, folder="matlab/private")
    write(
        "port.py",
        """
        def doubled(x):
            if x is None:
                return 0
            if isinstance(x, dict):
                raise TypeError(x)
            return 2 * x

        def f(x):
            return doubled(x)
        """,
    )
    command = ["check", "port.py", "--against", "matlab", "--inputs", "x: n x 1"]
    done = run_cli(*command, cwd=tmp_path)
    assert done.returncode == 0 and "f: never ran: doubled.m: 4; port.py: 3" in done.stdout
    done = run_cli(*command, "--strict", "--json", cwd=tmp_path)
    (result,) = json.loads(done.stdout)["results"]
    assert result["verdict"] == "undecided" and "never ran" in result["reason"]
    assert [each["lines"] - each["ran"] for each in result["coverage"]] == [1, 1]


def test_a_recording_holds_the_cases_that_were_found(m_file, write, tmp_path):
    file, script = m_file("y = f (x)", FEE), write("matlab/demo.m", "f ([1.5 2.5 4.2]);")
    record(file, tmp_path / "f.rec", script=script)
    assert check({"f": lambda x: 0.02 * x}, tmp_path / "f.rec").verdict == "differ"
    (result,) = check({"f": fee}, tmp_path / "f.rec").results
    assert result.verdict == "agree"
    assert (result.coverage[0].side, result.coverage[0].never_ran) == ("reference", [])


def test_a_solver_of_systems_is_checked_on_systems(m_file):
    body = "u = zeros (numel (u0), n); for k = 1:n, u0 += g (u0) / n; u(:, k) = u0; end"
    file, call = m_file("u = f (g, u0, n)", body), "f (@(u) -sin (u), 0.5, 4)"

    def right(g, u0, n):
        steps = [np.atleast_1d(u0)]
        for _ in range(n):
            steps.append(steps[-1] + g(steps[-1]) / n)
        return np.column_stack(steps[1:])

    def first_only(g, u0, n):
        return right(g, np.ravel(u0)[0], n)

    def refusing(g, u0, n):
        if np.size(u0) > 1:
            raise ValueError("one equation only")
        return right(g, u0, n)

    assert result_of(right, file, call, cases=100).verdict == "agree"
    wrong = result_of(first_only, file, call, cases=100)
    assert wrong.failed_edges == [Edge.VECTOR] and not wrong.ordinary_failed
    assert result_of(refusing, file, call, cases=100).verdict == "agree"
    capped = result_of(lambda g, u0, n: right(g, np.ravel(u0)[:50], n), file, call)
    assert capped.failed_edges == [Edge.VECTOR]


@pytest.mark.parametrize(("most", "verdict"), [(500, "agree"), (3, "differ")])
def test_a_port_may_be_slow_only_on_a_vector_that_the_search_grew(m_file, write, most, verdict):
    file = m_file("y = f (u)", "y = u / numel (u);")
    lines = [
        "import time, numpy as np",
        "def f(u):",
        f"    time.sleep(60 if np.size(u) > {most} else 0)",
        "    return u / np.size(u)",
    ]
    result = result_of(write("port/f.py", "\n".join(lines)), file, "f (0.5)", timeout=1)
    assert result.verdict == verdict
    assert any(Waiver.TOO_SLOW in note for note in result.notes) == (verdict == "agree")


def test_a_number_whose_length_is_never_asked_stays_a_number(m_file):
    file = m_file("y = f (x)", "y = exp (x);")
    assert result_of(math.exp, file, "f (0.3)", cases=100).verdict == "agree"


def test_the_ends_of_an_interval_shrink_together(m_file):
    file = m_file("y = f (g, a, b)", "y = (b - a) * g (a);")

    def port(g, a, b):
        return 1.0 if 0 < abs(b) < 1e-4 else (b - a) * g(a)

    assert result_of(port, file, "f (@cos, 0, 2)").verdict == "differ"


def test_each_argument_is_tried_at_zero(m_file):
    file = m_file("y = f (A)", "y = sum (A(:) - 0.5);")
    seen = []

    def port(A):
        seen.append(A.size > 4 and not A.any())
        return (A - 0.5).sum()

    assert result_of(port, file, "f (randn (9, 7))").verdict == "agree" and any(seen)


def test_an_option_that_the_script_left_empty_is_given(m_file):
    file = m_file("y = f (x, scale)", "if (isempty (scale)), y = x; else, y = x / scale; end")

    def port(operation):
        return lambda x, scale: operation(x, scale) if np.size(scale) else x

    call = "f ([0.3 -0.8 1.1], [])"
    assert result_of(port(np.divide), file, call, cases=100).verdict == "agree"
    assert result_of(port(np.multiply), file, call, cases=100).failed_edges == [Edge.FILLED]
    assert result_of(port(lambda x, s: x / s[0]), file, call, cases=100).verdict == "agree"


def test_an_interval_may_end_at_zero(m_file):
    file = m_file("y = f (g, a, b)", "y = (b - a) * g (a);")
    result = result_of(lambda g, a, b: (b - a) * g(a) if b else 0.5, file, "f (@cos, 0, 2)")
    assert result.verdict == "differ"


def test_a_large_triangle_can_still_be_solved(m_file):
    body = "x = 0 * b; for i = rows (U):-1:1, x(i) = (b(i) - U(i, :) * x) / U(i, i); end"
    file = m_file("x = f (U, b)", body)
    call = "f ([5 1 -2 0.5; 0 0.7 1 -3; 0 0 0.6 1; 0 0 0 0.9], [1; -2; 4.5; 3])"

    def port(most):
        return lambda U, b: solve_triangular(U, b) * (np.arange(len(b))[::-1] < most)

    assert result_of(port(np.inf), file, call).verdict == "agree"
    assert result_of(port(100), file, call).verdict == "differ"


def test_the_values_at_sorted_nodes_come_in_any_order(m_file):
    file = m_file("s = f (t, y)", "s = sum (abs (diff (y)) .* diff (t));")
    call = "f ([0.1 0.4 0.8 1.5], [1.5 2.1 3.7 4.2])"

    def port(size):
        return lambda t, y: size(np.diff(y)) @ np.abs(np.diff(t))

    assert result_of(port(np.abs), file, call, cases=60).verdict == "agree"
    assert result_of(port(np.positive), file, call, cases=60).verdict == "differ"


NEWTON = "for k = 1:3, {}; x -= J \\ y; end"
CIRCLE = "[x(1)^2 + x(2)^2 - 4; x(1) - x(2)]", "[2 * x(1), 2 * x(2); 1, -1]"


def newton_step(y, J, x):
    return x - np.linalg.solve(J, y)


@pytest.mark.parametrize(
    ("header", "body", "call", "step"),
    [
        pytest.param(
            "x = f (g, dg, x)",
            NEWTON.format("y = g (x); J = dg (x)"),
            "f (@(x) {}, @(x) {}, [1.5; 1.1])".format(*CIRCLE),
            lambda g, dg, x: newton_step(g(x), dg(x), x),
            id="a Jacobian",
        ),
        pytest.param(
            "x = f (g, x)",
            NEWTON.format("[y, J] = g (x)"),
            "f (@(x) deal ({}, {}), [1.5; 1.1])".format(*CIRCLE),
            lambda g, x: newton_step(*g(x), x),
            id="a second output",
        ),
        pytest.param(
            "x = f (g, dg, x)",
            "for k = 1:3, x -= dg (x) / (9 + g (x)^2); end",
            "f (@(x) x(1)^2 + 3 * x(2)^2, @(x) [2 * x(1); 6 * x(2)], [1.5; 1.1])",
            lambda g, dg, x: x - dg(x) / (9 + g(x) ** 2),
            id="a gradient",
        ),
        pytest.param(
            "x = f (g, span, x)",
            "for k = 1:3, x += (span(2) - span(1)) * g (span(1), x); end",
            "f (@(t, y) [y(2); t - y(1)], [0.1 0.3], [1.5; 1.1])",
            lambda g, span, x: x + np.diff(span).item() * g(span[0], x),
            id="an interval of the same length",
        ),
    ],
)
def test_a_solver_is_checked_on_more_unknowns_than_the_scripts(m_file, header, body, call, step):
    file = m_file(header, body)

    def port(most):
        def solve(*arguments):
            *others, start = arguments
            x = step(*others, step(*others, step(*others, start)))
            return np.r_[x[:most], start[most:]]

        return solve

    assert result_of(port(1000), file, call).verdict == "agree"
    assert result_of(port(100), file, call).failed_edges == [Edge.SYSTEM]


def test_a_long_function_is_probed_less_and_still_varied(m_file, monkeypatch):
    asked, probe = [], planning._probe

    def counted(reference, cases):
        asked.append(len(cases))
        return probe(reference, cases)

    monkeypatch.setattr(planning, "_probe", counted)

    def probes(steps):
        asked.clear()
        file = m_file("y = f (x)", f"y = abs (x); for k = 1:{steps}, y += 0; end", f"steps{steps}")
        result = result_of(lambda x: x, file, "f ([0.5 1.5 2.25])", cases=200)
        assert result.verdict == "differ"  # Only on negative values, which the script lacks.
        return sum(asked)

    assert probes(4500) <= probes(45) / 3


def test_a_tiny_interval_is_not_sought_among_whole_numbers():
    def interval(whole):
        ends = Argument("x", (ONE, constant(2)), Numbers(whole=whole), ("increasing",))
        return Recipe(Spec((ends,)), {}, [np.array([[1.0, 3.0]])])

    (case,) = Moves(Rng(0), stretches=True).each_times([interval(True), interval(False)], 1e-7)
    assert np.allclose(case.arguments[0], [1e-7, 3e-7], atol=0)


def test_a_threshold_is_put_among_nodes_that_were_moved_apart():
    """Three equal draws become 1, 2 and 3, so the code sees a number that was never drawn."""
    nodes = Argument("t", (ONE, constant(3)), Numbers(low=0.0, high=1.0), ("increasing",))
    recipe = Recipe(Spec((nodes,)), {}, [np.ones((1, 3))])
    cases = Moves(Rng(0), stretches=True).with_value(recipe, 3.0, 600.0)
    assert [case.arguments[0].tolist() for case in cases] == [[[1, 2, 600]], [[200, 400, 600]]]
