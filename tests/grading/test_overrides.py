"""The teacher's own points and comments."""

import json
import sys

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.folder import ResultsFolder
from pyoctave_ml.grading.grader import grade
from pyoctave_ml.grading.lms.downloads import HandIn
from pyoctave_ml.grading.overrides import Overrides
from tests.grading.kit import SIGMOID, WRONG_SIGMOID, grades, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

OVERRIDES = """
[1001]
score = 0.5
comment = "=Right <idea>."
["two_1002"]
points = { sigmoid = 0.75 }
[gone]
score = 1
"""
BOOK = "Student,ID,Section,Homework (7)\nPoints Possible,,,10\nOne,1001,A,\nTwo,1002,A,\n"


def test_an_override_shows_everywhere_outlasts_grading_and_is_flagged_after_a_change(tmp_path):
    files = {
        "one_1001_1_a.py": WRONG_SIGMOID,
        "two_1002_2_a.py": "import absent\n" + SIGMOID.replace("np.exp", "absent"),
    }
    write(tmp_path / "class", files)
    write(tmp_path, {"solution.py": SIGMOID, "o.toml": OVERRIDES, "book.csv": BOOK})
    out = tmp_path / "out"

    def run(**options):
        options |= {"cases": 8, "jobs": 1, "gradebook": tmp_path / "book.csv"}
        return grade(tmp_path / "class", str(tmp_path / "solution.py"), out, **options)

    def reports():
        names = (
            "report.html",
            "feedback/one_1001.html",
            "gradescope/one_1001/results.json",
            "grades.csv",
        )
        return [(out / name).read_text().lower() for name in names]

    results = run(overrides=tmp_path / "o.toml")
    assert [(r["score"], r["override"]) for r in grades(out).values()] == [
        ("0.5", "'=Right <idea>."),
        ("0.75", "yes"),
    ]
    assert (out / "filled-gradebook.csv").read_text().endswith("One,1001,A,5.00\nTwo,1002,A,7.50\n")
    assert json.loads(reports()[2])["score"] == 0.5 and not results.summary.waiting
    assert all("=right" in text and "changed since" not in text for text in reports())
    assert "gone matches no submission" in results.findings[0]

    write(tmp_path / "class", {"one_1001_1_a.py": SIGMOID})
    assert run().summary.stale == ["one_1001"] and grades(out)["one_1001"]["score"] == "0.5"
    assert all("changed since" in text for text in reports())
    write(tmp_path, {"o.toml": OVERRIDES.replace("0.5", "0.9")})
    assert not run().summary.stale


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[1001]\nscore = -1", "must be a number"),
        ("[1001]\npoints = { tanh = 1 }", "has no tanh"),
        ("[1001]\nscore = 1\n[one_1001]\nscore = 0", "once"),
        ("[a.py]\nscore = 1", "must be a table"),
        ("[1001", "not TOML"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, text, words):
    file, students = (
        write(tmp_path, {"o.toml": text}) / "o.toml",
        [HandIn("one_1001", [], people=[["1001"]])],
    )
    with pytest.raises(CannotRun, match=words):
        Overrides.read(file, ResultsFolder(tmp_path), students, ["sigmoid"])
