"""The autograder's scripts, run in Gradescope's layout."""

import json
import os
import shutil
import stat
import sys
import zipfile
from pathlib import Path

import psutil
import pytest

from pyoctave_ml.cli.grade import GRADESCOPE_MEMORY
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.gradescope.building import build_autograder, require_room
from pyoctave_ml.grading.isolation import sandbox
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.marking import mark_submission
from pyoctave_ml.grading.marks import Status
from pyoctave_ml.grading.rubric import Rubric
from pyoctave_ml.grading.submissions import Submission
from pyoctave_ml.runtime.octave.find import find_bubblewrap
from tests.grading.kit import (
    COST,
    PATIENCE,
    PREDICT,
    RIGHT_M,
    SIGMOID,
    WRONG_SIGMOID,
    assignment,
    mark,
    sigmoid_that,
    until,
    write,
    zipped,
)
from tests.support import run_cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

SNOOP = """
def costFunctionReg(theta, X, y, lambda_):
    import os
    worked = []
    for path, mode in [("source/assignment.json", "r"), ("results/results.json", "w")]:
        try:
            worked.append(open(os.path.join({root!r}, path), mode).name)
        except OSError:
            pass
    raise RuntimeError(f"opened {{worked}}, root is {{os.getuid() == 0}}")
"""


def container(folder):
    """For root, a machine like Gradescope's: no bubblewrap, no Octave, and no checkout."""
    python, bwrap = runtime("Python"), find_bubblewrap()
    command = [bwrap, "--unshare-pid", "--unshare-net", "--proc", "/proc", "--dev", "/dev"]
    command += ["--perms", "1777", "--tmpfs", "/tmp", "--bind", folder, "/autograder"]
    command += sandbox._view(Path(sys.executable), python.prefixes, python.sites, ())
    for program in filter(None, map(shutil.which, ("bwrap", "octave-cli", "octave"))):
        if program.startswith(("/usr/", "/bin/")):
            command += ["--ro-bind", os.devnull, os.path.realpath(program)]
    return command


def installed(tmp_path, task, code):
    """Build the zip and set it up. Return its folder, and a function that starts a marking."""
    rubric, folder = Rubric({"sigmoid": 5, "predict": 10}), tmp_path / "autograder"
    limits = {"memory": GRADESCOPE_MEMORY, "minutes": 10}
    build_autograder(tmp_path / "a.zip", task, rubric, packages=[], octave=False, **limits)
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert not any(b"sumsq (weights)" in archive.read(name) for name in archive.namelist())
        archive.extractall(folder / "source")
        for name in ("setup.sh", "run_autograder"):
            (folder / "source" / name).chmod(
                stat.S_IMODE(archive.getinfo(name).external_attr >> 16)
            )
    shutil.copy(folder / "source/run_autograder", folder)
    prefix, root = (container(folder), "/autograder") if os.geteuid() == 0 else ([], str(folder))
    write(folder, {"submission/ex2.py": code.format(root=root), "results/.keep": ""})
    folder.chmod(0o755)
    environment = {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "OCTAVE_EXECUTABLE": "none",
        "HOME": root,
    }
    if os.geteuid() != 0:
        environment["PATH"] += f":{find_bubblewrap().parent}"

    def start(script="run_autograder"):
        return psutil.Popen([*prefix, f"{root}/{script}"], env=environment, cwd="/")

    assert start("source/setup.sh").wait() == 0
    return folder, start


def results_in(folder):
    """The results, which must have a score where Gradescope's specification wants one."""
    results = json.loads((folder / "results/results.json").read_text())
    assert results["score"] == sum(test.get("score", 0) for test in results["tests"])
    assert results["stdout_visibility"] == "hidden"
    return results


def test_the_zip_grades_python_and_keeps_its_secrets(tmp_path):
    code = WRONG_SIGMOID + COST + PREDICT + SNOOP
    folder, start = installed(tmp_path, assignment("", suite="ex2"), code)
    assert start().wait() == 0
    results = results_in(folder)
    tests = {test["name"]: test for test in results["tests"]}
    scores = {name: test.get("score") for name, test in tests.items()}
    assert scores == {"sigmoid": 0, "costFunction": 1, "costFunctionReg": 0, "predict": 10}
    assert results["score"] == 11 and "should be" in tests["sigmoid"]["output"]
    assert "opened [], root is False" in tests["costFunctionReg"]["output"]


def test_results_are_there_when_time_or_memory_runs_out(tmp_path):
    task = assignment("sigmoid,costFunction,predict", suite="ex2", timeout=3600)
    stuck = "def predict(theta, X):\n    import signal; signal.pause()\n"
    folder, start = installed(tmp_path, task, SIGMOID + COST + stuck)

    # The kernel's answer to a lack of memory is SIGKILL.
    runner, file = start(), folder / "results/results.json"
    try:
        until(lambda: file.exists() and '"score": 6' in file.read_text())
    finally:
        (timer,) = [each for each in runner.children(recursive=True) if each.name() == "timeout"]
        timer.children()[0].kill()
    assert runner.wait(PATIENCE) == 0
    results = results_in(folder)
    assert [test.get("score") for test in results["tests"]] == [5, 1, None]
    assert "waits for your teacher: predict." in results["output"]

    assert int((folder / "source/seconds.txt").read_text()) < 600
    write(folder, {"source/seconds.txt": "0.01"})
    assert start().wait(PATIENCE) == 0
    assert "waits for your teacher: sigmoid" in results_in(folder)["output"]


def test_a_caller_gets_no_zero_before_its_second_try():
    submission, sheets = Submission({"a.py": (WRONG_SIGMOID + PREDICT).encode()}), []
    task = assignment("sigmoid,predict")
    mark_submission(task, Rubric(), sandbox.Isolation(), submission, sheets.append)
    statuses = {each.function: each.status for each in sheets[-1].marks}
    assert statuses == {"sigmoid": Status.WRONG, "predict": Status.FAILURE}


@pytest.mark.parametrize("files", [RIGHT_M, sigmoid_that("import scipy.io, scipy.optimize")])
def test_right_work_fits_the_default_memory(files):
    assert GRADESCOPE_MEMORY < 768
    assert mark(files, memory=GRADESCOPE_MEMORY)["sigmoid"].status is Status.RIGHT


def test_only_an_autograder_of_ours_is_replaced(tmp_path):
    theirs = {"text.zip": b"mine", "other.zip": zipped({"setup.sh": "", "run_autograder": ""})}
    write(tmp_path, theirs | {"solution.py": SIGMOID})
    command = ("gradescope", "--against", "solution.py", "--cases", "12", "-o")
    for name, data in theirs.items():
        done = run_cli(*command, name, cwd=tmp_path)
        assert done.returncode == 2 and "not an autograder" in done.stderr
        assert (tmp_path / name).read_bytes() == data
    assert run_cli(*command, "ours.zip", cwd=tmp_path).returncode == 0
    require_room(tmp_path / "ours.zip", [])
    with pytest.raises(CannotRun, match="students can read"):
        require_room(tmp_path / "ours.zip", [tmp_path])
