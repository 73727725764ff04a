"""Right ports that look wrong: each agrees, or its report says why it does not."""

import contextlib
import threading

import numpy as np
import pytest

from pyoctave_ml.harness import check, record
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.roles import Convention, by_shape
from pyoctave_ml.runtime.session import Call, Session, Target


def only_result(*sides, **options):
    (result,) = check(*sides, **options).results
    return result


def test_a_number_may_be_wanted_as_a_vector_of_one(m_file):
    file = m_file("y = f (a, n, b)", "y = a * (1:n) + b;")
    options = {"inputs": "a: real, n: count, b: real", "cases": 20}

    def right(a, n, b):
        return a[0] * np.arange(1, n + 1) + b[0] * len(range(n)) / n

    result = only_result(right, file, **options)
    assert result.verdict == "agree" and "it takes a and b as a vector of one" in result.notes
    assert only_result(right, file, strict=True, **options).verdict == "differ"
    assert only_result(lambda a, n, b: right(b, n, a), file, **options).verdict == "differ"


def test_a_vector_that_grows_from_nothing_is_a_vector_of_one_on_its_way(m_file, write):
    file = m_file("y = f (row)", "y = [1, 2 * row];")
    script = write("matlab/demo.m", "c = []; for k = 1:5, c = f (c); end")

    def port(row):
        return [1, *(2 * row[k] for k in range(len(row)))]

    assert only_result(port, file, script=script, cases=40).verdict == "agree"


def test_a_matrix_in_a_struct_stays_a_matrix(m_file, write):
    file = m_file("y = f (model)", "y = model.E(:, 1);")
    script = write("matlab/demo.m", "f (struct ('E', [0.5 1.5 2.5; 3.5 -1.5 0.25]));")
    options = {"script": script, "cases": 100, "vectors": "1d"}  # Columns would stay 2-D anyway.
    result = only_result(lambda model: model["E"][:, 0], file, **options)
    assert result.verdict == "agree"


def test_a_repeated_eigenvalue_leaves_its_vector_open_but_nothing_else(m_file):
    file = m_file(
        "[v, top] = f (A)", "[V, D] = eig (A); [top, k] = max (diag (D)); v = V(:, k).^2;"
    )
    options = {"inputs": "A: n x n in {-1, 2} symmetric, n in 3..4", "cases": 60}

    def last_of_equals(A):
        values, vectors = np.linalg.eigh(A)
        return vectors[:, -1] ** 2, values[-1]

    def wrong_at_a_tie(A):
        values = np.linalg.eigvalsh(A)
        return last_of_equals(A)[0], values[-1] + (values[-2] > values[-1] - 1e-9)

    result = only_result(last_of_equals, file, **options)
    assert result.verdict == "agree" and result.no_evidence["the case is ill-conditioned"]
    assert only_result(wrong_at_a_tie, file, **options).wrong_outputs == ["top"]


def test_what_is_left_under_a_convention_is_explained(m_file):
    file = m_file("c = f (X, idx)", "c = mean (X(idx == idx(1), :)) + idx(1);")

    def zero_based(X, idx):
        return X[idx == idx[0]].mean(axis=0) + idx[0] + 1

    result = only_result(zero_based, file, inputs="X: m x 3, idx: m x 1 in 1..3, m in 6..12")
    (note,) = (note for note in result.notes if note.startswith("with --zero-based f.idx"))
    assert not result.agrees_with
    assert "only when" in note and "a reduction of one row" in note


def test_an_index_from_zero_does_not_hide_which_output_is_wrong(m_file):
    file = m_file("[item, rest] = f (x, k)", "item = x(k); rest = sum (x) - item;")
    options = {"inputs": "x: n x 1, k: in 1..n, n in 3..6", "cases": 30}
    result = only_result(lambda x, k: (x[k], x.sum() + x[k]), file, **options)
    assert "with --zero-based f.k, item came right on 6 cases, but not rest" in result.notes
    assert not only_result(lambda x, k: (-x[k], x.sum()), file, **options).notes


def test_a_blank_reference_is_called_that(m_file):
    file = m_file("y = f (x)", "y = zeros (size (x));\n% ===== YOUR CODE HERE =====\n% =====")
    result = only_result(np.exp, file, inputs="x: n x 1", cases=20)
    assert result.difference.cause.name == "a blank reference"


def test_a_call_from_the_help_is_not_called_the_scripts(m_file):
    file = m_file("y = f (x)", "% Example: f ([1.5 -2])\n  y = 2 * x;")
    text = str(check(lambda x: 3 * x, file, cases=20))
    assert "on a call from its help" in text and "script" not in text


def test_an_experiment_that_hangs_is_not_repeated(m_file):
    file = m_file("y = f (x)", "while (x < 0), end; y = x;")
    target, session = Target("f", file, (file.parent,)), Session("Octave", timeout=10)
    calls = [Call((np.array([[x]]),), by_shape(1)) for x in (1.0, 2.0, -1.0)]
    with contextlib.closing(session), session.hurried(0.2, seeks_hangs=False):
        outcomes = session.run(target, calls, 1, Convention())
    assert [each.status for each in outcomes] == [CallStatus.TIMED_OUT] * 3


def test_a_thread_in_a_hurry_does_not_hurry_another():
    session, seen = Session("Octave", timeout=10), []
    with session.hurried(1):
        other = threading.Thread(target=lambda: seen.append(session.timeout))
        other.start()
        other.join()
        seen.append(session.timeout)
    assert [*seen, session.timeout] == [10, 1, 10]


def test_a_longer_history_points_to_the_stopping_rule(m_file):
    file = m_file("h = f (x)", "h = x; while (abs (h(end)) > 0.01), h(end + 1) = h(end) / 3; end")

    def one_more(x):
        history = [x]
        while abs(history[-1]) > 0.01:
            history.append(history[-1] / 3)
        return np.array([*history, history[-1] / 3])

    result = only_result(one_more, file, inputs="x: in [1, 9]", cases=20)
    assert result.difference.cause.name == "a step more or fewer"


def test_the_lines_to_paste_call_a_handle_that_is_returned(m_file):
    file = m_file("g = f (a)", "g = @(x) a * x;")
    result = only_result(lambda a: lambda x: a + x, file, inputs="a: real", cases=20)
    octave, python = result.difference.paste.values()
    assert "g(0.37)" in octave and python[-1].endswith("(a)(2.6))")


def test_a_tall_matrix_that_is_factorised_keeps_its_rank(m_file, write):
    file = m_file("R = f (A)", "R = chol (A' * A);")
    script = write("matlab/demo.m", "f (randn (9, 3));")
    full = []

    def port(A):
        full.append(np.linalg.matrix_rank(A) == A.shape[1])
        return np.linalg.cholesky(A.T @ A).T

    assert only_result(port, file, script=script).verdict == "agree" and all(full)


def test_a_later_warning_does_not_hide_a_singular_matrix(m_file):
    file = m_file("y = f (k)", "y = [1, 1; 1, k] \\ [1; 2]; warning ('slow going');")

    def port(k):
        return np.linalg.solve([[1, 1], [1, k]], [1, 2])

    result = only_result(port, file, inputs="k: in {1, 2, 3}", cases=60)
    assert result.verdict == "agree"
    assert 0 < result.no_evidence["Octave warns of a singular matrix"] < result.evidence


def test_a_call_that_was_slow_in_the_script_is_not_repeated_and_has_its_time(m_file, write):
    slowly = "if (x(1) == 77.5), began = tic; while (toc (began) < 1.5), end, end"
    file = m_file("y = f (x)", f"{slowly}\n y = 2 * x;")
    script = write("matlab/demo.m", "f ([0.5 1.5]); f ([77.5 1.5]);")
    port = "import time\ndef f(x):\n    time.sleep(1.6 * (x[0] == 77.5))\n    return {} * x\n"
    options = {"script": script, "inputs": "x: 1 x 2", "timeout": 1, "cases": 10}
    right = only_result(write("right.py", port.format(2)), file, **options)
    assert right.verdict == "agree" and right.evidence == right.cases == 12
    wrong = write("wrong.py", port.format("(2 + (x[0] == 77.5))"))
    assert only_result(wrong, file, **options).difference.is_scripts_call


@pytest.mark.parametrize(("shape", "verdict"), [((2, 4), "agree"), ((3, 4), "differ")])
def test_noise_excuses_another_count_of_steps_but_not_another_kind(m_file, shape, verdict):
    file = m_file("y = f (x)", "y = ones (2, 5) * merge (x > 5, sin (1e13 * x), x);")
    port = lambda x: np.ones(shape) if x > 5 else np.full((2, 5), x)  # noqa: E731
    assert only_result(port, file, inputs="x: in [1, 5.9]", cases=60).verdict == verdict


def test_a_recording_allows_another_trace_of_a_zero(m_file):
    """No nudge moves this one, since it does not come from the argument."""
    file = m_file("y = f (x)", "y = [0.1 + 0.2 - 0.3, 1 + x];")
    recording = record(file, inputs="x: in [0, 1]", cases=30)
    assert only_result(lambda x: [0.1 + (0.2 - 0.3), 1 + x], recording).verdict != "differ"
    assert only_result(lambda x: [1e-9, 1 + x], recording).verdict == "differ"
