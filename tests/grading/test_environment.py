"""The Python and the Octave that run submissions."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

from pyoctave_ml.grading.grader import grade
from pyoctave_ml.grading.isolation import environment
from pyoctave_ml.grading.isolation.runtimes import runtime
from pyoctave_ml.runtime.octave.find import find_octave
from tests.grading.kit import SIGMOID, grades, sigmoid_that, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


@pytest.mark.parametrize("trusted", [False, True])
def test_the_students_python_is_used_alone_and_a_change_is_graded_again(tmp_path, trusted):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    for folder in Path(numpy.__file__).parents[1].glob("numpy*"):
        shutil.copytree(folder, site / folder.name, ignore=shutil.ignore_patterns("tests"))
    write(site, {"course/__init__.py": "scale = 2"})
    bodies = {
        "course.py": "import course; z = course.scale * z",
        "own_numpy.py": f"assert np.__file__.startswith({str(site)!r})",
        "graders.py": "import typer",
    }
    for name, body in bodies.items():
        write(tmp_path / "class" / name.removesuffix(".py"), sigmoid_that(body))
    solution, out = write(tmp_path / "teacher", {"a.py": SIGMOID}), tmp_path / "out"

    def run():
        options = {"python": str(tmp_path / "env"), "trusted": trusted, "cases": 12, "jobs": 1}
        graded = grade(tmp_path / "class", str(solution), out, **options).graded
        return graded, {name: row["sigmoid"] for name, row in grades(out).items()}

    assert run() == (3, {"course": "0", "graders": "undecided", "own_numpy": "1"})
    assert run()[0] == 1  # An absent package is always looked for again.
    write(site, {"course/__init__.py": "scale = 1"})
    assert run() == (3, {"course": "1", "graders": "undecided", "own_numpy": "1"})


def test_another_octave_or_another_package_is_a_change(tmp_path, monkeypatch):
    octave = find_octave()
    for name, value in octave.environment.items():
        monkeypatch.setenv(name, value)
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(environment, "runtime", runtime.__wrapped__)
    digests = [environment.environment_digest(None)]

    write(tmp_path, {"octave-cli": f'#!/bin/sh\nexec {shlex.quote(str(octave.executable))} "$@"'})
    (tmp_path / "octave-cli").chmod(0o755)
    monkeypatch.setenv("OCTAVE_EXECUTABLE", str(tmp_path / "octave-cli"))
    digests.append(environment.environment_digest(None))

    fields = ("Name", "Date", "Author", "Maintainer", "Title", "Description", "Categories")
    description = "Version: 1.0.0\n" + "".join(f"{field}: tiny\n" for field in fields)
    files = {"DESCRIPTION": description, "COPYING": "", "inst/tiny.m": "function tiny()\nend\n"}
    write(tmp_path / "tiny", files)
    archive = shutil.make_archive(str(tmp_path / "tiny"), "gztar", tmp_path, "tiny")
    install = f"pkg('prefix', pwd, pwd); pkg('install', '-local', '{archive}')"
    subprocess.run([*octave.command, "--eval", install], cwd=tmp_path, check=True)
    digests.append(environment.environment_digest(None))
    assert len(set(digests)) == 3 and environment.environment_digest(None) == digests[-1]
