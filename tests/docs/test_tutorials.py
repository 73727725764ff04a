"""The README's and the tutorials' commands print what the pages show.

In a page, `...` stands for any text. The cases that are drawn vary with the versions of NumPy and
Hypothesis, so figures may differ, and the difference that is shown is repeated on its own.
tests/grading runs the commands of the tutorial on grading.
"""

import os
import re
import shutil
import subprocess
import sysconfig

import numpy as np
import pytest

from pyoctave_ml.harness import OctaveFunction, load_python
from tests.docs.pages import blocks, read
from tests.support import ROOT

MIGRATING, REGRESSION = "docs/tutorials/migrating.md", "docs/tutorials/regression-tests.md"
SCORES = ROOT / "examples" / "scores"
FIGURE = r"-?\d+(?:\.\d+)*(?:e[-+]\d+)?"
COUNTS = r"\d+ of \d+ functions?|\d+ (?:passed|failed)"
EXIT_CODES = {"agree (": 0, "differ (": 1, "undecided (": 2, "...1 failed": 1}


def commands(page):
    """Each command of the page's sessions, with the output that is shown under it."""
    session = "".join(blocks(page, "console")).replace("\\\n", "")
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)


def without_figures(text):
    text = re.sub(r"\[[-\d][^\]]*\]", "[#]", text)
    text = re.sub(f"({COUNTS})|{FIGURE}", lambda found: found[1] or "#", text)
    return " ".join(text.split())


def shows(shown, printed):
    parts = (re.escape(without_figures(part)) for part in shown.split("..."))
    return re.fullmatch(".*".join(parts), without_figures(printed))


def exit_code(shown):
    last = shown.strip().rpartition("\n")[2]
    return next((code for start, code in EXIT_CODES.items() if last.startswith(start)), 0)


def run(command, folder, **variables):
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=os.environ | {"PATH": path, "COLUMNS": "200"} | variables,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.fixture
def scores(tmp_path):
    return shutil.copytree(ROOT / "examples", tmp_path / "examples") / "scores"


@pytest.mark.parametrize("page", ["README.md", MIGRATING, REGRESSION])
def test_the_commands_print_what_is_shown(page, scores):
    (scores / "tests" / "scores.rec").unlink()
    assert commands(page)
    for command, shown in commands(page):
        done = run(command, scores)
        assert shows(shown, done.stdout), f"{command}\n{done.stdout}{done.stderr}"
        assert done.returncode == exit_code(shown), command
    if page == MIGRATING:  # It ports the folder, of which it and the README show a part.
        for folder, language in (("matlab", "octave"), ("python", "python")):
            files = (file.read_text() for file in (scores / folder).glob("[a-z]*.*"))
            code = " ".join("".join(files).split())
            for name in (page, "README.md"):
                assert " ".join(blocks(name, language)[0].split()) in code


def test_the_numerical_methods_assignment(scores):
    for command, shown in commands("docs/tutorials/numerical-methods.md"):
        done = run(command, scores.parent / "numerics")
        assert shows(shown, done.stdout), f"{command}\n{done.stdout}{done.stderr}"
        assert done.returncode == exit_code(shown), command
    assert "slip,2,3,1,0,1" in done.stdout


def test_only_figures_and_dots_are_free():
    shown = "...\n  X = [1; 77]\nagree (Octave 7.3.0): 3 of 3 functions checked\n"
    printed = "a table\n  X = [2 -5]\nagree (Octave 10.3.0): 3 of 3 functions checked\n"
    assert shows(shown, printed)
    for old, new in [("agree", "differ"), ("3 of", "2 of"), ("X", "y"), ("checked", "checked.")]:
        assert not shows(shown, printed.replace(old, new))


def test_the_difference_that_is_shown_is_real():
    port = load_python(SCORES / "first_try.py", "standard_scores")
    pattern = r"Z\(3,3\) differs\s+reference +(\S+)\.{3}\s+candidate +(\S+)\.{3}\n.*\s+X = \[(.*)\]"
    with OctaveFunction(SCORES / "matlab" / "standardScores.m") as reference:
        for page in ("README.md", MIGRATING):
            expected, got, literal = re.search(pattern, read(page)).groups()
            X = np.array([row.split() for row in literal.split(";")], dtype=float)
            assert str(reference(X)[0][2, 2]).startswith(expected)
            assert str(port(X)[0][2, 2]).startswith(got)


def test_the_examples_own_recording_passes_without_octave(scores):
    done = run("pytest tests", scores, OCTAVE_EXECUTABLE="absent")
    assert done.returncode == 0, done.stdout


def test_the_files_that_are_shown_are_the_examples():
    assert blocks(REGRESSION, "python") == [read("examples/scores/tests/test_scores.py")]
    (points,) = blocks("docs/tutorials/grading.md", "toml")
    assert read("examples/class/points.toml").endswith(points)
