"""The autograder's scripts, run in Gradescope's layout."""

import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pyoctave_ml.bridge.find import find_bubblewrap
from pyoctave_ml.grading.gradescope.building import build_autograder
from pyoctave_ml.grading.isolation import walls
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.grading.rubric import Rubric
from tests.grading.kit import COST, PREDICT, WRONG_SIGMOID, assignment, write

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
    command += walls._view(Path(sys.executable), python.prefixes, python.sites, ())
    for program in filter(None, map(shutil.which, ("bwrap", "octave-cli", "octave"))):
        if program.startswith(("/usr/", "/bin/")):
            command += ["--ro-bind", os.devnull, os.path.realpath(program)]
    return command


def test_the_zip_grades_python_and_keeps_its_secrets(tmp_path):
    task = assignment("", suite="ex2")
    rubric = Rubric({"sigmoid": 5, "predict": 10})
    build_autograder(tmp_path / "a.zip", task, rubric, memory=2048, packages=[], octave=False)
    folder = tmp_path / "autograder"
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert not any(b"sumsq (weights)" in archive.read(name) for name in archive.namelist())
        archive.extractall(folder / "source")
        for name in ("setup.sh", "run_autograder"):
            (folder / "source" / name).chmod(
                stat.S_IMODE(archive.getinfo(name).external_attr >> 16)
            )
    shutil.copy(folder / "source/run_autograder", folder)
    prefix, root = (container(folder), "/autograder") if os.geteuid() == 0 else ([], str(folder))
    code = WRONG_SIGMOID + COST + PREDICT + SNOOP.format(root=root)
    write(folder, {"submission/ex2.py": code, "results/.keep": ""})
    folder.chmod(0o755)
    environment = {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "OCTAVE_EXECUTABLE": "none",
        "HOME": root,
    }
    if os.geteuid() != 0:
        environment["PATH"] += f":{find_bubblewrap().parent}"
    for script in ("source/setup.sh", "run_autograder"):
        done = subprocess.run(
            [*prefix, f"{root}/{script}"], env=environment, cwd="/", capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
    results = json.loads((folder / "results/results.json").read_text())
    tests = {test["name"]: test for test in results["tests"]}
    scores = {name: test.get("score") for name, test in tests.items()}
    assert scores == {"sigmoid": 0, "costFunction": 1, "costFunctionReg": 0, "predict": 10}, (
        done.stdout
    )
    assert results["score"] == 11 and "should be" in tests["sigmoid"]["output"]
    assert "opened [], root is False" in tests["costFunctionReg"]["output"]
