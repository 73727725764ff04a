"""When a check agrees, differs, or cannot decide."""

import numpy as np
import pytest

from pyoctave_ml.harness import CannotRun, Settings, assert_agrees, check, load_python, run_check


@pytest.fixture
def versus(m_file):
    """Check a callable against a .m body, and return the one result."""

    def versus(port, body, inputs="x: n x 1", head="y = f (x)", **options):
        (result,) = check(port, m_file(head, body), inputs=inputs, **options).results
        return result

    return versus


def test_another_order_of_summation_agrees(versus):
    assert versus(lambda x: sum(reversed(x)), "y = sum (x);").verdict == "agree"


def test_one_part_in_a_million_differs(versus):
    assert versus(lambda x: x.sum() * (1 + 1e-6), "y = sum (x);").verdict == "differ"


def test_a_tolerance_replaces_the_default_and_is_reported(m_file):
    file, port = m_file("y = f (x)", "y = exp (x);"), lambda x: np.exp(x) * (1 + 1e-11)
    assert check(port, file, inputs="x: n x 1")
    assert check(port, file, inputs="x: n x 1", rtol=1e-13).verdict == "differ"
    loose = check(lambda x: np.exp(x) + 1e-4, file, inputs="x: n x 1", atol=1e-3)
    assert loose
    assert "atol 0.001" in str(loose)
    assert "atol 0.001" in loose.to_dict()["tolerance"]


def test_the_tolerance_follows_the_size_of_the_terms():
    assert_agrees([1.0, 0.0], [1.0, 3.7e-133])
    assert_agrees([np.nan, np.inf], [np.nan, np.inf])
    for got, expected in [
        (1e-18, 1e-30),
        ([0.3, 1e-18], [0.3, 1e-30]),
        (np.inf, -np.inf),
        (1e300, np.inf),
        (np.inf, 1e300),
        (np.nan, 1.0),
        (np.ones((3, 3)), np.ones((3, 1))),
        (1.0, np.ones((3, 1))),
        (np.float32(1), 1.0),
        ("ab", "ac"),
        ({"a": 1}, {"b": 1}),
        ((1, 2), (1, 2, 3)),
    ]:
        with pytest.raises(AssertionError):
            assert_agrees(got, expected)


def test_ill_conditioning_is_no_fault(versus):
    def by_qr(x, b):
        Q, R = np.linalg.qr(np.vander(x))
        return np.linalg.solve(R, Q.T @ b)

    inputs, head = "x: 6 x 1 in [1, 2], b: 6 x 1", "y = f (x, b)"
    result = versus(by_qr, "y = vander (x) \\ b;", inputs, head)
    assert result.verdict == "agree"
    assert result.no_evidence["the case is ill-conditioned"]


@pytest.mark.parametrize(
    ("port", "body"),
    [(np.round, "y = round (x);"), (lambda x: x > 0.5, "y = x >= 0.5;")],
)
def test_a_jump_at_an_exact_tie_is_never_excused(versus, port, body):
    result = versus(port, body)
    assert result.verdict == "differ"
    assert not result.ordinary_failed
    assert result.difference.inputs["x"].endswith("0.5")


def test_a_comment_is_not_code(versus):
    assert versus(np.min, "%{\nthe\nglobal minimum\n%}\ny = min (x);").verdict == "agree"


def test_agreeing_on_nan_alone_is_undecided(versus):
    assert versus(lambda x: np.nan, "y = NaN;").verdict == "undecided"


def test_staying_finite_is_said_to_be_the_only_difference():
    def lrCostFunction(theta, X, y, lambda_):
        z, rest = X @ theta, np.r_[0, theta[1:]]
        J = (np.logaddexp(0, z) - y * z).mean() + lambda_ * rest @ rest / (2 * len(y))
        return J, (X.T @ (1 / (1 + np.exp(-z)) - y) + lambda_ * rest) / len(y)

    (result,) = check(lrCostFunction).results
    assert result.difference.cause.name == "only where the reference is NaN or Inf"
    assert run_check(lrCostFunction, None, Settings(lenient=True))


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("error ('not today');", "not today"),
        ("y = x + mod (1e6 * time (), 1000);", "read the clock"),
        ("y = containers.Map ();", "cannot be compared"),
        ("y = (x;", "f.m, line 2"),
    ],
)
def test_a_failing_reference_is_undecided(versus, body, reason):
    result = versus(lambda x: x, body)
    assert result.verdict == "undecided"
    assert reason in result.reason


def test_inputs_on_which_the_reference_raises_are_no_evidence(versus):
    result = versus(lambda x: x[2], "y = x(3);")
    assert result.verdict == "agree"
    assert result.evidence + result.no_evidence["the reference raised"] == result.cases


def test_a_candidate_that_raises_or_hangs_differs(versus):
    def hangs(x):
        while True:
            pass

    assert "ZeroDivisionError" in versus(lambda x: 1 // 0, "y = x;").reason
    assert versus(lambda x: None, "y = x;").verdict == "differ"
    assert versus(hangs, "y = x;", timeout=1).difference.kind == "timed out"


@pytest.mark.parametrize(
    ("port", "body", "mention"),
    [
        (lambda x: x.reshape(1, -1), "y = x;", "a row for a column"),
        (lambda x: x > 0, "y = double (x > 0);", "logical for double"),
    ],
)
def test_a_difference_of_form_is_mentioned_and_strict_refuses_it(versus, port, body, mention):
    result = versus(port, body)
    assert result.verdict == "agree"
    assert any(mention in note for note in result.notes)
    assert versus(port, body, strict=True).verdict == "differ"


def test_strict_refuses_an_extra_output_on_every_case(versus):
    result = versus(lambda x: (x, "more"), "y = x;", "x: real", strict=True)
    assert (result.verdict, len(result.failed)) == ("differ", result.cases)


def test_structs_cells_and_text_are_compared_to_the_bottom(versus):
    body = "y.name = upper (s); y.parts = {numel(s), [1 2; 3 4]};"

    def port(corner):
        return lambda s: {"name": s.upper(), "parts": [len(s), np.array([[1, 2], [3, corner]])]}

    assert versus(port(4), body, "s: text", "y = f (s)").verdict == "agree"
    assert versus(port(5), body, "s: text", "y = f (s)").difference.element == "y.parts{2}(2,2)"


def test_checking_nothing_is_never_a_pass(m_file, write):
    report = check(write("port.py", "def g(): return 1"), m_file("y = f (x)", "y = x;").parent)
    assert (report.verdict, report.exit_code, bool(report)) == ("undecided", 2, False)
    assert set(report.not_checked) == {"f", "g"}
    with pytest.raises(CannotRun, match="never a pass"):
        check(cases=0)


def test_the_same_seed_gives_the_same_report(versus):
    runs = [versus(np.round, "y = round (x);", seed=seed).failed for seed in (3, 3, 4)]
    assert runs[0] == runs[1] != runs[2]


def test_a_slow_import_is_not_taken_for_a_slow_call(m_file, write):
    port = write("port.py", "from slow import two\ndef twice(x):\n    return two * x\n")
    write("slow.py", "import time\ntwo = time.sleep(3) or 2\n")
    reference = m_file("y = twice (x)", "y = 2 * x;")
    assert check(port, reference, inputs="x: real", cases=10, timeout=2)


def test_a_star_import_under_an_if_serves_each_file_that_asks(write):
    write("new.py", "A, B = 2, 3\nC = 5\n")
    write("kinds.py", "import sys\nif sys.version_info > (3,):\n    from new import *\n")
    write("other.py", "from kinds import *\nFACTOR = C\n")
    port = write(
        "port.py",
        "from kinds import *\nfrom other import FACTOR\ndef f():\n    return A * FACTOR\n",
    )
    assert load_python(port, "f")() == 10
