"""A real Dask scheduler and two workers, on loopback."""

import contextlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.grader import grade
from pyoctave_ml.runtime.octave.find import find_bubblewrap
from tests.grading.kit import (
    PATIENCE,
    RIGHT_M,
    SIGMOID,
    WRONG_SIGMOID,
    grades,
    sigmoid_that,
    until,
    write,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
DIE_AT_A_SUBMISSION = """import os
from pyoctave_ml.grading import workers
workers.mark_apart = lambda *arguments: os.kill(os.getpid(), 9)"""


@contextlib.contextmanager
def dask(*arguments, wrapper=(), first=""):
    """`first` is Python that runs before Dask starts."""
    code = f"{first}\nfrom dask.__main__ import main\nmain()"
    command = [*wrapper, sys.executable, "-c", code, *arguments, *LOOPBACK]
    process = subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def address_in(file):
    until(lambda: file.exists() and file.read_text().endswith("}"))
    return json.loads(file.read_text())["address"]


def test_a_scheduler_without_the_package_is_refused(tmp_path):
    write(tmp_path, {"class/a.py": SIGMOID, "solution.py": SIGMOID})
    file, solution = tmp_path / "scheduler.json", str(tmp_path / "solution.py")
    uninstall = "import sys; sys.modules['pyoctave_ml'] = None"
    with (
        dask("scheduler", "--port", "0", "--scheduler-file", file, first=uninstall),
        pytest.raises(CannotRun, match=r"the scheduler at .*Install this version of pyoctave-ml"),
    ):
        grade(tmp_path / "class", solution, tmp_path / "out", cases=12, scheduler=address_in(file))


def test_the_grades_are_the_same_when_a_worker_is_killed(tmp_path):
    teacher, secret = tmp_path / "teacher", write(tmp_path, {"secret": "x"}) / "secret"
    (snoop,) = sigmoid_that(f"open({str(secret)!r})").values()
    files = {"a.py": SIGMOID, "b.py": SIGMOID, "d.py": WRONG_SIGMOID, "e.py": snoop}
    write(teacher / "class", files | {"f.m": RIGHT_M["sigmoid.m"]})
    write(teacher, {"solution.py": SIGMOID})

    def run(out, **options):
        grade(teacher / "class", str(teacher / "solution.py"), teacher / out, cases=12, **options)
        return grades(teacher / out)

    # The workers cannot see the teacher's folder.
    blind = [find_bubblewrap(), "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", teacher]
    file = tmp_path / "scheduler.json"
    join = ["worker", "--scheduler-file", file, "--nthreads", "1", "--no-nanny"]
    join += ["--local-directory", tmp_path]
    with (
        dask("scheduler", "--port", "0", "--scheduler-file", file),
        dask(*join, wrapper=blind, first=DIE_AT_A_SUBMISSION) as doomed,
        ThreadPoolExecutor(1) as thread,
    ):
        local = run("local", jobs=1)
        remote = thread.submit(run, "remote", scheduler=address_in(file))
        until(lambda: remote.done() or doomed.poll() is not None)
        assert not remote.done(), remote.result()
        with dask(*join, wrapper=blind):
            assert remote.result(PATIENCE) == local
    assert [row["score"] for row in local.values()] == ["1", "1", "0", "0", "1"]
