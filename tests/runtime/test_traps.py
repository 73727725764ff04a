"""The ways in which a plain oct2py session gives wrong answers, hangs or dies."""

import os
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from pyoctave_ml.harness import OctaveError, OctaveFunction
from pyoctave_ml.runtime.protocol.outcomes import CallStatus
from pyoctave_ml.runtime.protocol.roles import Convention, Role
from pyoctave_ml.runtime.session import Call, Session, Target


def call(file, *arguments, **options):
    with OctaveFunction(file, **options) as function:
        return function(*arguments)


def run_batch(file, numbers, timeout=10):
    session = Session("Octave" if file.suffix == ".m" else "Python", timeout=timeout)
    calls = [Call((np.array([[float(number)]]),), (Role.SCALAR,)) for number in numbers]
    try:
        return session.run(Target(file.stem, file, (file.parent,)), calls, 1, Convention())
    finally:
        session.close()


def test_one_folder_never_answers_for_another(m_file):
    m_file("y = helper ()", "y = 1;", "first")
    first = m_file("y = f ()", "global g; g = 5; y = helper ();", "first")
    second = m_file("y = f ()", "global g; assert (isempty (g)); y = helper ();", "second")
    assert call(first) == 1
    with pytest.raises(OctaveError, match="'helper' undefined"):
        call(second)


def test_the_working_folder_has_no_say(m_file, monkeypatch):
    monkeypatch.chdir(m_file("y = f ()", "y = 1;", "here").parent)
    assert call(m_file("y = f ()", "y = 2;", "there")) == 2


def test_an_edit_within_the_same_second_is_seen(m_file):
    assert [call(m_file("y = f ()", f"y = {k};")) for k in range(3)] == [0, 1, 2]


@pytest.mark.parametrize(
    "mischief",
    [
        "restoredefaultpath;",
        "printf ('PEXPECT_PROMPT>octave:2> \\ndebug> ');",
        "clear all; x = evalin ('caller', 'call'){1}{1};",
        "cd ..; fclose all;",
        "for k = 1:2000, disp (repmat ('x', 1, 5000)); end",
        "pause; pause (100); keyboard; input ('?'); input ('?', 's'); kbhit ();",
        "h = figure; plot (1:3); hold on; xlabel ('x'); set (gca, 'ytick', 1); hist (1:9);",
    ],
)
def test_each_reply_answers_its_own_request(m_file, mischief):
    with OctaveFunction(m_file("y = f (x)", f"{mischief}\n y = 2 * x;")) as double:
        assert [double(1), double(2), double(3)] == [2, 4, 6]


def test_files_that_shadow_octave_do_not_break_the_bridge(m_file):
    for name in ("save", "load", "length", "feval", "time", "numel", "strcmp", "cellfun", "size"):
        m_file(f"varargout = {name} (varargin)", "error ('shadowed');")
    with OctaveFunction(m_file("y = f (x)", "y = x + 1;")) as function:
        assert [function(1), function(2)] == [2, 3]


def test_threads_get_their_own_answers(m_file):
    with OctaveFunction(m_file("y = f (x)", "y = x;")) as same, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(same, range(24))) == list(range(24))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_starts_its_own_octave(m_file):
    with OctaveFunction(m_file("y = f ()", "y = getpid ();")) as pid:
        parents = pid()
        if (child := os.fork()) == 0:
            os._exit(0 if pid() != parents else 1)
        assert os.waitpid(child, 0)[1] == 0
        assert pid() == parents


def test_the_number_of_outputs_comes_from_the_file(m_file):
    first, second = call(m_file("[a, b] = f ()", "a = [1; 2]; b = 3;"))
    assert (first.tolist(), second) == ([[1], [2]], 3)


def test_an_output_that_was_never_assigned_is_an_error(m_file):
    with pytest.raises(OctaveError, match="undefined"):
        call(m_file("[a, b] = f ()", "a = 1;"))


def test_a_folder_name_is_only_text(m_file):
    assert call(m_file("y = f ()", "y = 7;", "José's \"files\" %d $HOME'); exit; %")) == 7


def test_an_error_names_its_file_and_line(m_file):
    with pytest.raises(OctaveError, match=r"café \(f\.m, line 3\)"):
        call(m_file("y = f ()", "y = 1;\n  error ('café');"))


def test_a_function_that_writes_cannot_touch_the_users_files(m_file, write):
    kept = write("matlab/result.txt", "precious")
    file = m_file("y = f ()", "y = 1; save result.txt y")
    assert call(file) == 1
    assert kept.read_text() == "precious"


def test_a_hang_a_crash_and_an_exit_each_cost_one_case(m_file):
    body = """
      if (x == 2), while (true), x, end, end
      if (x == 4), kill (getpid (), 9); end
      if (x == 6), exit (3); end
      y = x;"""
    outcomes = run_batch(m_file("y = f (x)", body), range(1, 8), timeout=0.5)
    assert [outcome.status for outcome in outcomes[1::2]] == [
        CallStatus.TIMED_OUT,
        CallStatus.CRASHED,
        CallStatus.RAISED,
    ]
    assert [outcome.outputs[0].item() for outcome in outcomes[::2]] == [1, 3, 5, 7]


def test_the_same_holds_for_python(write):
    file = write(
        "f.py",
        """
        import os, sys
        def f(x):
            print("noise", input())
            while x == 2: pass
            if x == 4: os._exit(1)
            if x == 6: sys.exit()
            return x
        """,
    )
    outcomes = run_batch(file, range(1, 8), timeout=0.3)
    assert [o.status for o in outcomes[1::2]] == [
        CallStatus.TIMED_OUT,
        CallStatus.CRASHED,
        CallStatus.RAISED,
    ]
    assert [outcome.outputs[0].item() for outcome in outcomes[::2]] == [1, 3, 5, 7]


def test_the_deadline_is_for_one_call_not_the_batch(write):
    file = write("f.py", "import time\ndef f(x):\n    time.sleep(0.25)\n    return x\n")
    assert {outcome.status for outcome in run_batch(file, range(8), timeout=1)} == {
        CallStatus.RETURNED
    }


def test_an_octave_killed_while_idle_is_replaced(m_file):
    with OctaveFunction(m_file("y = f ()", "y = getpid ();")) as pid:
        first = pid()
        os.kill(int(first), 9)
        time.sleep(0.05)
        assert pid() != first


def test_a_spoilt_octave_leaves_nothing_to_the_next_user_of_its_relay(m_file):
    leaving = m_file("y = leave ()", "setenv ('LEFT', 'yes'); y = getpid (); save left y")
    session = Session("Octave", timeout=10)
    target = Target(leaving.stem, leaving, (leaving.parent,))
    (outcome,) = session.run(target, [Call((), ())], 1, Convention())
    session.close(is_spoilt=True)
    looking = m_file("y = look ()", "y = numel (getenv ('LEFT')) + exist ('./left', 'file');")
    assert call(looking) == 0
    assert not psutil.pid_exists(int(outcome.outputs[0].item()))
