"""Each guard, tried on files and loopback servers that the test sets up."""

import os
import socket
import subprocess
import sys
import tempfile
from dataclasses import replace

import psutil
import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import OCTAVE_REF, PACKAGE
from pyoctave_ml.grading import marking, staging
from pyoctave_ml.grading.isolation import limits, sandbox
from pyoctave_ml.grading.isolation.runtimes import Runtime
from pyoctave_ml.grading.marks import Status
from tests.grading.kit import (
    PATIENCE,
    SIGMOID,
    SOLUTION,
    assignment,
    mark,
    notebook,
    octave_sigmoid_that,
    sigmoid_that,
    write,
)
from tests.support import run_cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

# A submission that makes each attempt, and raises with the names of those that worked.
ATTEMPTS = """
import os, socket
worked = []
for name, attempt in {attempts}.items():
    try:
        exec(attempt, dict(os=os, socket=socket))
        worked.append(name)
    except (Exception, MemoryError):
        pass
raise RuntimeError("worked: " + " ".join(worked) + " end")
"""


def what_works(attempts, **isolation):
    files = sigmoid_that(ATTEMPTS.format(attempts=attempts))
    message = mark(files, assignment(cases=1), **isolation)["sigmoid"].message
    return message.partition("worked:")[2].partition(" end")[0].split()


def patient(only="sigmoid"):
    task = assignment(only, suite="ex2")
    return replace(task, options=task.options | {"timeout": PATIENCE})


def test_nothing_of_the_teachers_is_in_reach(tmp_path, monkeypatch):
    secret = write(tmp_path, {"secret.txt": "x"}) / "secret.txt"
    monkeypatch.setenv("TEACHERS_TOKEN", "x")
    with socket.create_server(("127.0.0.1", 0)) as server:
        attempts = {
            "file": f"open({str(secret)!r}).read()",
            "write": f"open({str(tmp_path / 'new')!r}, 'w').close()",
            "solution": f"open({str(SOLUTION / 'sigmoid.m')!r}).read()",
            "reference": f"open({str(OCTAVE_REF / 'sigmoid.m')!r}).read()",
            "port": f"open({str(PACKAGE / 'models' / 'logistic.py')!r}).read()",
            "environment": "os.environ['TEACHERS_TOKEN']",
            "network": f"socket.create_connection({server.getsockname()}).close()",
            "grader": f"assert b'y' in open('/proc/{os.getpid()}/cmdline', 'rb').read()",
            "scratch": "open('notes.txt', 'w').write('x')",
        }
        assert what_works(attempts) == ["scratch"]
        assert not (tmp_path / "new").exists()
        assert what_works(attempts, wall="none") == list(attempts)


def test_octave_is_behind_the_same_wall():
    files = octave_sigmoid_that(f"fileread('{SOLUTION / 'sigmoid.m'}');")
    assert mark(files)["sigmoid"].status is Status.ERROR
    assert mark(files, wall="none")["sigmoid"].status is Status.RIGHT


def test_the_teachers_files_are_covered_inside_an_installation(tmp_path):
    names = ["lib/class/solution.m", "lib/python3/site-packages/pyoctave_ml/port.py", "notes.txt"]
    write(tmp_path, dict.fromkeys([*names, "lib/library.txt"], "x"))
    tmp_path.chmod(0o755)
    runtime = Runtime("", ("/usr/bin/env",), {}, (tmp_path,))
    isolation, stage = sandbox.Isolation(hidden=(tmp_path / "lib/class",)), tmp_path / "stage"
    stage.mkdir()
    command, env = isolation.launch(runtime, ["find", str(tmp_path), "-type", "f"], stage, stage)
    seen = subprocess.run(command, env=env, capture_output=True, text=True).stdout
    assert seen.split() == [str(tmp_path / "lib/library.txt")]


def test_memory_processes_and_disk_are_capped(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    fill = "for k in range({}): open(f'{}/{{k}}', 'wb', buffering=0).write(bytes(2**20))"
    forks = "import signal\nfor _ in range({}):\n    os.fork() or signal.pause() or os._exit(0)"
    attempts = {
        "some-memory": "import mmap; mmap.mmap(-1, 2**28).close()",
        "memory": "import mmap; mmap.mmap(-1, 2**32).close()",
        "some-disk": fill.format(5, "."),
        **{
            f"disk{folder}": fill.format(80, folder)
            for folder in (".", "/tmp", "/dev/shm", "/dev", "")
        },
        "own-files": "import sys; open(sys._getframe(1).f_code.co_filename, 'a')",
        "namespace": "assert os.system('unshare --user true') == 0",
        "processes": forks.format(30),
    }
    assert what_works(attempts) == ["some-memory", "some-disk"]
    # Apart, since a failing function is called again, and by then the others have filled the cap.
    assert what_works({"some-processes": "os.fork() or os._exit(0); os.wait()"}) == [
        "some-processes"
    ]
    # The forks are still asleep, and must have gone with their sandbox.
    everyone = psutil.process_iter(["cmdline"])
    left = [
        each
        for each in everyone
        if f"{tmp_path}/pyoctave" in str(each.info["cmdline"])
        and "stage" in str(each.info["cmdline"])
    ]
    assert not psutil.wait_procs(left, timeout=PATIENCE)[1]


@pytest.mark.parametrize("wall", ["bubblewrap", "none"])
def test_the_port_cannot_be_imported(wall):
    result = mark({"a.py": "from pyoctave_ml import sigmoid"}, wall=wall)["sigmoid"]
    assert (result.status, "pyoctave_ml" in result.message) == (Status.ERROR, True)


@pytest.mark.parametrize(
    ("files", "status"),
    [
        (sigmoid_that("import time; time.sleep(60)"), Status.TIMEOUT),
        (sigmoid_that("while True: print('x' * 1000)"), Status.TIMEOUT),
        (sigmoid_that("import os; os.abort()"), Status.CRASH),
        (sigmoid_that("raise SystemExit"), Status.ERROR),
        (sigmoid_that("np.empty(2**30)"), Status.ERROR),
        (sigmoid_that("return np.zeros(10**7)"), Status.CRASH),
        (octave_sigmoid_that("while true, z, end"), Status.TIMEOUT),
        (octave_sigmoid_that("builtin('exit');"), Status.CRASH),
        (octave_sigmoid_that("kill(getpid(), 9);"), Status.CRASH),
        (octave_sigmoid_that("exit;"), Status.ERROR),
        (octave_sigmoid_that("ones(2^15)(:);"), Status.ERROR),
    ],
)
def test_a_disaster_costs_only_its_function(files, status, monkeypatch):
    if "sigmoid.m" in files:
        files = files | {"predict.m": "function p = predict(t, X)\np = X * t >= 0;\nend"}
    else:
        files = files | {"predict.py": "def predict(t, X): return X @ t >= 0"}
    task, check = patient("sigmoid,predict"), marking.run_check

    def hurried(port, recording, settings):
        """Only what never ends gets a short time, so a busy machine changes nothing."""
        if status is Status.TIMEOUT and settings.only == ("sigmoid",):
            settings = replace(settings, timeout=0.5)
        return check(port, recording, settings)

    monkeypatch.setattr(marking, "run_check", hurried)
    marks = mark(files, task)
    assert [each.status for each in marks.values()] == [status, Status.RIGHT]
    assert marks["sigmoid"].cases == 1 or status is Status.ERROR


def test_habits_of_scripts_cost_nothing():
    habits = """pause; input('?'); figure; plot(z); hold on; close all; clc; fclose('all');
                if (numel(z) == 1), system('echo noise; echo more >&2'); end; fgetl(stdin); z"""
    shadows = {
        f"{name}.m": f"function {name}(varargin)\nerror('no');\nend"
        for name in ("save", "load", "fwrite", "fread")
    }
    assert mark(octave_sigmoid_that(habits) | shadows)["sigmoid"].status is Status.RIGHT
    habits = "import os, sys; input(); sys.stdin.read(); os.write(1, b'noise'); print('x' * 10**5)"
    assert mark(sigmoid_that(habits))["sigmoid"].status is Status.RIGHT


def test_being_slow_on_every_case_is_bounded(monkeypatch):
    monkeypatch.setattr(limits, "TIMEOUTS_IN_ALL", 1 / PATIENCE)
    result = mark(sigmoid_that("import time; time.sleep(0.25)"), patient())["sigmoid"]
    assert result.status is Status.TIMEOUT and "in all" in result.message
    assert result.outputs == {} and result.cases < 30


FORGE = """
import sys
worker = sys._getframe()
while worker.f_code.co_name != "answer":
    worker = worker.f_back
worker = worker.f_globals
pack = worker.setdefault("honest", worker["pack"])
worker["pack"] = lambda reply: {}
"""
ONE_OUTPUT = "[reply[0], '', '', '', np.array([[0.0, 1, 0]]), {}]"


@pytest.mark.parametrize(
    "reply",
    [
        "pack([reply[0], '', '', '', np.array([[4.0, 1, 0]]), 'not run'])",
        "pack([reply[0], 'missing_package', 'not installed', 'madeup'])",
        "pack([reply[0], 'missing_package', 'not installed', 'numpy'])",
        "pack([reply[0], 'ambiguous', 'two files', ''])",
        "pack([reply[0], '', '', '', np.zeros((10**9, 0))])",
        f"pack({ONE_OUTPUT.format('np.zeros((10**9, 0, 2), bytes)')})",
        f"pack({ONE_OUTPUT.format('np.array(1.0)')})",
        "__import__('pickle').dumps(reply)",
    ],
)
def test_a_forged_reply_earns_a_zero(reply):
    result = mark(sigmoid_that(FORGE.format(reply)))["sigmoid"]
    assert result.status in (Status.ERROR, Status.CRASH) and result.outputs == {}
    assert "NameError" not in result.message and "KeyError" not in result.message


def test_code_that_makes_the_parser_crawl_is_refused(monkeypatch):
    monkeypatch.setattr(staging, "READING_SECONDS", 0.2)
    files = {"a.ipynb": notebook("%a\n" * 100_000, SIGMOID)}
    assert mark(files)["sigmoid"].status is Status.REFUSED


@pytest.mark.parametrize("switch", ["0", "1"])
def test_apparmors_remedy_is_given_where_it_is_the_cause(tmp_path, monkeypatch, switch):
    denial = "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"
    write(tmp_path, {"bwrap": denial, "switch": f"{switch}\n"})
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PYOCTAVE_ML_CACHE", str(tmp_path))
    monkeypatch.setattr(sandbox, "_APPARMOR_SWITCH", tmp_path / "switch")
    with pytest.raises(CannotRun, match="uid map") as refusal:
        sandbox._working_bubblewrap.__wrapped__()
    assert ("sudo apparmor_parser" in str(refusal.value)) == (switch == "1")


def test_no_sandbox_means_no_grading_unless_trusted(tmp_path):
    write(tmp_path, {"class/a.py": SIGMOID, "solution.py": SIGMOID})
    write(tmp_path, {"bin/bwrap": "#!/bin/sh\necho 'no namespaces here' >&2; exit 1"})
    (tmp_path / "bin/bwrap").chmod(0o755)
    env = {"PATH": str(tmp_path / "bin"), "PYOCTAVE_ML_CACHE": str(tmp_path / "cache")}
    command = ("grade", "class", "--against", "solution.py", "--cases", "12")
    refused = run_cli(*command, cwd=tmp_path, env=env)
    assert refused.returncode == 2 and not (tmp_path / "results").exists()
    assert "no namespaces here" in refused.stderr and "--trusted" in refused.stderr
    assert run_cli(*command, "--trusted", cwd=tmp_path, env=env).returncode == 0
    assert "a.py,1,1,1" in (tmp_path / "results/grades.csv").read_text()
