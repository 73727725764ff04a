"""What the teacher's solution and script decide, and what of them students see."""

import csv

import pytest

from pyoctave_ml.harness import record
from tests.support import run_cli


def graded(tmp_path, *options):
    done = run_cli("grade", "class", "--cases", 40, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    with (tmp_path / "results" / "grades.csv").open(encoding="utf-8-sig") as stream:
        return {row["submission"]: row["score"] for row in csv.DictReader(stream)}


def test_without_a_suite_the_solution_is_right(m_file, write, tmp_path):
    m_file("p = predict (theta, X)", "p = double (X * theta >= 0.4);")
    write("class/usual.py", "def predict(theta, X): return X @ theta >= 0")
    write("class/asked.py", "def predict(theta, X): return X @ theta >= 0.4")
    assert graded(tmp_path, "--against", "matlab") == {"asked.py": "1", "usual.py": "0"}


def test_an_absent_octave_package_is_undecided(m_file, tmp_path):
    m_file("y = twice (x)", "y = 2 * x;")
    m_file("y = twice (x)", "y = 2 * x + 0 * normpdf (1);", "class/needy")
    m_file("y = twice (x)", "error ('package statistics is not installed');", "class/pretends")
    scores = graded(tmp_path, "--against", "matlab", "--inputs", "x: real")
    assert scores == {"needy": "", "pretends": "0"}
    assert "package statistics" in (tmp_path / "results" / "feedback" / "needy.html").read_text()


@pytest.mark.parametrize("is_recorded", [False, True])
def test_text_that_no_answer_depends_on_reaches_no_student(m_file, write, tmp_path, is_recorded):
    m_file("y = total (p, how)", "y = sum (p.marks); if (strcmp (how, 'mean')), y /= 3; end")
    script = write(
        "matlab/main.m",
        "p.name = 'SECRET'; p.friends = {'SECRET-2', 'SECRET-3'}; p.marks = [71.5 38.25 64];\n"
        "p.rows = ['SECRET-4'; 'SECRET-5']; total (p, 'sum');",
    )
    write("class/tells.py", "def total(p, how): raise ValueError(str(p))")
    write("class/right.py", "def total(p, how): return {'sum': sum(p.marks)}[how]")
    options = "--against", "matlab", "--script", script
    if is_recorded:
        record(script.parent, tmp_path / "total.rec", script=script, cases=40)
        options = "--against", "total.rec"
    assert graded(tmp_path, *options) == {"right.py": "1", "tells.py": "0"}
    written = [path.read_text() for path in (tmp_path / "results").rglob("*.*") if path.is_file()]
    assert any("text1" in text for text in written)
    assert not any("SECRET" in text for text in written)
