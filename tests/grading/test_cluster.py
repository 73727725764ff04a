"""A real Dask scheduler and two workers, on loopback."""

import contextlib
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from pyoctave_ml.bridge.find import find_bubblewrap
from pyoctave_ml.grading.grader import grade
from tests.grading.kit import RIGHT_M, SIGMOID, WRONG_SIGMOID, grades, sigmoid_that, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def dask(*arguments, wrapper=()):
    command = [*wrapper, sys.executable, "-m", "dask", *arguments, *LOOPBACK]
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def until(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def is_marking(worker):
    with contextlib.suppress(psutil.Error):
        lines = [" ".join(child.cmdline()) for child in worker.children(recursive=True)]
        return any("stage/Python" in line for line in lines)
    return False


def test_the_grades_are_the_same_when_a_worker_is_killed(tmp_path):
    from distributed import Client

    teacher, secret = tmp_path / "teacher", write(tmp_path, {"secret": "x"}) / "secret"
    (slow,) = sigmoid_that("import time; time.sleep(0.03)").values()
    (snoop,) = sigmoid_that(f"open({str(secret)!r})").values()
    files = {"a.py": slow, "b.py": slow, "c.py": slow + "\n", "d.py": WRONG_SIGMOID, "e.py": snoop}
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
        dask(*join, wrapper=blind) as doomed,
        dask(*join, wrapper=blind),
        ThreadPoolExecutor(1) as thread,
    ):
        local = run("local", jobs=1)
        until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=90)
        remote = thread.submit(run, "remote", scheduler=address)
        until(lambda: remote.done() or is_marking(doomed))
        assert not remote.done(), remote.result()
        doomed.kill()
        assert remote.result(120) == local
    assert [row["score"] for row in local.values()] == ["1", "1", "1", "0", "0", "1"]
