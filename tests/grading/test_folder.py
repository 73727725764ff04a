"""Nothing in the folder of results is lost, and a class can be graded into it again."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading import grader
from tests.grading.kit import contents, grades, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

RIGHT = "def twice(x):\n    return 2 * x\n"
WRONG = RIGHT.replace("2", "3")
STUDENTS = {"one.py": RIGHT, "two.py": WRONG, "three.py": "def twice(x):\n    import absent\n"}
# What version 0.1.0 wrote for STUDENTS, with the options of `grade` below and the seed 7.
RELEASED = Path(__file__).parent / "results-0.1.0"
OUT = Path("results")


def grade(submissions="class", against="solution/twice.py", out=OUT, **options):
    return grader.grade(
        Path(submissions), against, Path(out), inputs="x:real", cases=12, jobs=1, **options
    )


def scores():
    return {name: row["score"] for name, row in grades(OUT).items()}


def files(folder):
    found = contents(folder).items()
    return {path.relative_to(folder): data for path, data in found if data}


def assert_refused(why, *arguments, **options):
    before = files(Path())
    with pytest.raises(CannotRun, match=why):
        grade(*arguments, **options)
    assert files(Path()) == before


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("first"), {"solution/twice.py": RIGHT})
    write(folder / "class", STUDENTS)
    grade(folder / "class", str(folder / "solution/twice.py"), folder / OUT)
    return folder


@pytest.fixture(autouse=True)
def graded(first_run, tmp_path, monkeypatch):
    """The working folder has a class, its solution and its results."""
    monkeypatch.chdir(shutil.copytree(first_run, tmp_path / "course"))


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(grader, "prepare", lambda *_, **__: pytest.fail("the solution was run"))


@pytest.mark.parametrize(
    "name",
    [
        "grades.csv",
        "report.html",
        "run.json",
        "marks/one.py.json",
        "feedback/one.py.html",
        "gradescope/one.py/results.json",
    ],
)
def test_a_users_own_or_edited_file_is_never_replaced(no_work, name):
    write(Path("mine"), {name: '{"seed": 1}'})
    assert_refused(f"{name} was not written.*rename or move it", out="mine")
    write(OUT, {name: (OUT / name).read_bytes() + b" "})
    assert_refused(f"{name} .* edited since")


def test_an_edit_during_grading_is_kept():
    def edit(stage, done, total):
        if stage == "grading":
            write(OUT, {"grades.csv": "mine"})

    with pytest.raises(CannotRun, match="edited since"):
        grade(progress=edit)
    assert (OUT / "grades.csv").read_text() == "mine"
    (OUT / "grades.csv").rename(OUT / "final.csv")
    grade()
    assert scores()["one.py"] == "1"


def test_a_class_may_change_and_move_and_other_files_stay():
    mine = {"marks/midterm.json": "mine", "feedback/midterm.html": "mine"}
    mine["marks/backup.json"] = (OUT / "marks/one.py.json").read_text()
    write(OUT, mine)
    withdrawn = {path: data for path, data in files(OUT).items() if "three.py" in str(path)}
    Path("class/three.py").unlink()
    write(Path("class"), {"two.py": RIGHT, "four.py": WRONG})
    Path("class").rename("moved")
    results = grade("moved")
    assert results.graded == 2 and scores() == {"four.py": "0", "one.py": "1", "two.py": "1"}
    assert files(OUT / "earlier/1") == withdrawn and "earlier/1" in results.notes[0]
    assert not list(OUT.glob("*/three*"))
    assert {name: (OUT / name).read_text() for name in mine} == mine
    assert grade(shutil.copytree("moved", "downloaded again")).graded == 0


def test_another_class_is_refused(no_work):
    write(Path("late"), {"one.py": RIGHT})
    assert_refused("another class.*--out", "late")
    write(Path("same names"), dict.fromkeys(STUDENTS, RIGHT))
    assert_refused("another class", "same names")
    shutil.rmtree("class")
    assert_refused("another class", "late")
    write(Path("class"), dict.fromkeys(["one.py", "ann.py", "bo.py"], RIGHT))
    assert_refused("another class")


def test_the_classes_next_assignment_is_refused():
    thrice = WRONG.replace("twice", "thrice")
    write(Path("class"), dict.fromkeys(STUDENTS, thrice))
    write(Path(), {"thrice.py": thrice})
    assert_refused("another assignment, on twice", against="thrice.py")


@pytest.mark.parametrize("out", ["class", "class/out", "solution/out", "helpers/out"])
def test_results_stay_out_of_the_folders_that_were_given(no_work, out):
    helpers = write(Path("helpers"), {"helper.py": "pass"})
    assert_refused("would write among", against="solution", out=out, provide=[helpers])


def test_the_released_versions_results_are_taken_over_whole():
    shutil.rmtree(OUT)
    shutil.copytree(RELEASED, OUT)
    write(OUT, {"grades.csv": (OUT / "grades.csv").read_bytes().replace(b"two.py,0", b"two.py,1")})
    before = files(OUT)
    write(Path("late"), {"four.py": RIGHT})
    assert_refused("another class", "late")
    assert "earlier/1" in grade().notes[0] and files(OUT / "earlier/1") == before
    assert scores() == {"one.py": "1", "three.py": "", "two.py": "0"}
    assert json.loads((OUT / "run.json").read_text())["seed"] == 7
    assert grade().notes == []
