"""Exit 0 means that everything asked for was checked, and agrees."""

import numpy as np
import pytest

from pyoctave_ml.harness import CannotRun, OctaveFunction, check, record
from pyoctave_ml.runtime import capture


@pytest.fixture
def folder(m_file):
    m_file("draw (x)", "plot (x);")
    m_file("y = negated (x)", "y = -x;")
    m_file("y = power2 (z)", "y = z ^ 2;")
    return m_file("y = twice (x)", "y = 2 * x;").parent


def twice(x):
    return 2 * x


def last_line(report):
    return str(report).splitlines()[-1]


def test_a_function_that_is_unpaired_or_has_no_inputs_leaves_the_run_undecided(folder):
    port, options = {"twice": twice, "power2": np.square}, {"inputs": "x: real", "cases": 20}
    report = check(port, folder, **options)
    assert (report.exit_code, report.unchecked) == (2, ["negated", "power2"])
    assert last_line(report).endswith("1 of 3 functions checked. To accept that, use --only twice")
    assert check(port, folder, only="twice", **options)
    report = check(port | {"negated": np.negative}, folder, **options)
    assert last_line(report).endswith("2 of 3 functions checked. To accept that, use --skip power2")
    assert check(port | {"negated": np.negative}, folder, skip="power2", **options)


def test_a_recording_asks_for_the_same(folder):
    recording = record(folder, inputs="x: real", cases=20)
    port = {"twice": twice, "negated": np.negative}
    assert check(port, recording).unchecked == ["power2"]
    assert check(port, recording, skip="power2")


def test_a_python_reference_asks_for_its_public_functions_that_return(folder, write, tmp_path):
    write("factor.py", "K = 2")
    text = (
        "from factor import K\ndef twice(x): return K * x\ndef _own(x): return x\ndef show(x): pass"
    )
    record(write("solution.py", text), tmp_path / "a.rec", inputs="x: real", cases=20)
    assert check({"twice": twice}, tmp_path / "a.rec").asked == ["twice"]
    write("factor.py", "K = 3")
    assert check({"twice": twice}, tmp_path / "a.rec").verdict == "undecided"


def test_a_single_callable_asks_only_for_its_own(folder):
    report = check(twice, folder, inputs="x: real", cases=20)
    assert (report.verdict, report.asked) == ("agree", ["twice"])


def test_the_built_in_reference_asks_for_all_only_under_a_suite():
    port = {"sigmoid": lambda z: 1 / (1 + np.exp(-z))}
    assert check(port, cases=20)
    assert "costFunction" in check(port, suite="ex2", cases=20).unchecked


def test_inputs_for_a_skipped_function_are_no_mistake(folder):
    inputs = ["x: real", "power2(z: real)"]
    assert check({"twice": twice}, folder, inputs=inputs, skip="negated,power2", cases=20)
    with pytest.raises(CannotRun, match="no function thrice"):
        check({"twice": twice}, folder, inputs=inputs, skip="thrice")
    with pytest.raises(CannotRun, match="suite ex2 has no twice"):
        check({"twice": twice}, folder, suite="ex2", only="twice")


def test_every_output_of_a_varargout_is_asked_for(m_file):
    file, options = m_file("varargout = two (x)", "varargout = {x, 2 * x};"), {"inputs": "x: real"}
    assert check(lambda x: (x, 2 * x), file, strict=True, **options)
    assert check(lambda x: (x, 9 * x), file, **options).verdict == "differ"
    sized = m_file("varargout = sized (x)", "[varargout{1:nargout}] = size (x);")
    assert check(lambda x: np.array(x.shape), sized, inputs="x: m x n")


def test_every_call_of_the_script_is_compared(m_file, write):
    m_file("r = fee (x)", "r = x; if (x > 2 ^ 12), r = x / 2; end")
    script = write("matlab/main.m", "for x = [10 + rand(1, 300), 5000.5, 10.5], fee (x); end")
    for reference, options in [
        (script.parent, {"script": script, "cases": 20}),
        (record(script.parent, script=script, cases=20), {}),
    ]:
        (result,) = check({"fee": lambda x: x}, reference, **options).results
        assert result.difference.inputs == {"x": "5000.5"}


def test_calls_of_every_shape_reach_the_port_whole(m_file, write):
    m_file("s = total (x)", "s = sum (x(:));")
    script = write("matlab/main.m", "for n = 1:40, total (rand (n, 1)); end; total (rand (50, 3));")
    assert check({"total": np.sum}, script.parent, script=script, cases=20)


def test_large_calls_crowd_out_no_small_one_and_a_call_may_have_no_argument(
    m_file, write, monkeypatch
):
    monkeypatch.setattr(capture, "MAX_BYTES", 200_000)
    m_file("s = total (x)", "s = sum (x) + (x(1) == 77.25);"), m_file("y = one ()", "y = 1;")
    script = write(
        "matlab/main.m", "for k = 1:9, total (rand (20000, 1)); end; total (77.25); one;"
    )
    report = check({"total": np.sum, "one": lambda: 1}, script.parent, script=script, cases=10)
    assert [result.verdict for result in report.results] == ["agree", "differ"]
    assert report.results[1].left_out


def test_calls_past_the_limit_are_counted(m_file, write, monkeypatch):
    monkeypatch.setattr(capture, "MAX_BYTES", 10_000)
    m_file("y = twice (x)", "y = 2 * x;")
    script = write("matlab/main.m", "for k = 1:500, twice (k + 0.5); end")
    recording = record(script.parent, script=script, cases=20)
    (result,) = check({"twice": twice}, recording).results
    assert (result.verdict, result.left_out) == ("agree", 520 - result.cases)
    assert f"{result.left_out} of the script's calls were left out" in result.notes[0]
    assert check({"twice": twice}, recording, strict=True).verdict == "undecided"


@pytest.mark.parametrize(
    "body", ["y = fir1 (4, 0.3) * x;", "y = arrayfun (@fir1, x);", "pkg load absent; y = x;"]
)
def test_an_absent_package_is_undecided_at_once_and_by_name(m_file, body):
    needy, package = m_file("y = f (x)", body), "signal" if "fir1" in body else "absent"
    (result,) = check(twice, needy, inputs="x: real").results
    assert (result.verdict, result.cases) == ("undecided", 0)
    assert f"package {package}" in result.reason
    (result,) = check(needy, {"f": twice}, inputs="x: real").results
    assert (result.verdict, result.package) == ("undecided", package)


def test_a_function_with_no_output_can_be_called(m_file):
    with OctaveFunction(m_file("draw (x)", "plot (x);")) as draw:
        assert draw(1) is draw(1, nout=0) is None


def test_a_port_that_an_import_would_not_give_is_mentioned(folder, write):
    port = write("port.py", "def twice(x): return K * x\nif __name__ == '__main__':\n    K = 2")
    options = {"inputs": "x: real", "only": "twice", "cases": 20}
    (result,) = check(port, folder, **options).results
    assert result.verdict == "agree"
    assert "K" in result.notes[0]
    assert check(port, folder, strict=True, **options).verdict == "differ"


def test_an_interrupted_check_keeps_the_verdicts_so_far(folder):
    def interrupted(x):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as caught:
        check({"negated": np.negative, "twice": interrupted}, folder, inputs="x: real", cases=20)
    assert (caught.value.report.checked, caught.value.report.verdict) == (["negated"], "undecided")
