"""`pyoctave-ml grade` as a teacher runs it: the guide, the reports, and grading again."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.grader import grade
from tests.grading.kit import CLASS, SIGMOID, WRONG_SIGMOID, grades, sigmoid_that, write, zipped
from tests.support import ROOT, run_cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_the_guides_commands_give_the_grades_that_it_shows(tmp_path):
    folder = shutil.copytree(CLASS, tmp_path / "class")
    before = contents(folder / "submissions")
    guide = "".join((ROOT / "docs" / page).read_text() for page in ("grading.md", "gradescope.md"))
    commands = re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)
    for command in commands:
        program, *arguments = shlex.split(command.replace("\\\n", ""))
        done = run_cli(*arguments, cwd=folder)
        assert (program, done.returncode) == ("pyoctave-ml", 0), done.stderr
    (shown,) = re.findall(r"```csv\n(.*?)```", guide, re.DOTALL)
    assert (folder / "results/grades.csv").read_text("utf-8-sig") == shown
    assert grades(folder / "small")["octave-sigmoid"]["score"] == "0"
    assert (folder / "autograder.zip").is_file()
    assert contents(folder / "submissions") == before

    results = json.loads((folder / "results/gradescope/octave-bias/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 65
    assert [test["status"] for test in results["tests"]] == ["passed", *["failed"] * 3]
    waiting = json.loads((folder / "results/gradescope/python-package.py/results.json").read_text())
    assert "score" not in waiting and "score" not in waiting["tests"][0]
    for page in (folder / "results/feedback").iterdir():
        others = {path.name for path in before if path.parent.name == "submissions"} - {page.stem}
        assert not any(text in page.read_text() for text in (*others, "sumsq", str(tmp_path)))


def test_only_what_changed_is_graded_again(tmp_path):
    names = {"José.py": SIGMOID, "=1+1.py": WRONG_SIGMOID, "a,b.zip": zipped({"../x.py": ""})}
    folder, out = write(tmp_path / "class", names), tmp_path / "out"
    solution = write(tmp_path, {"solution.py": SIGMOID}) / "solution.py"

    def run(**options):
        return grade(folder, str(solution), out, cases=12, jobs=1, **options).graded

    assert run(seed=7) == 3
    first = (out / "grades.csv").read_bytes()
    assert first.decode() == (
        "\ufeffsubmission,score,max_score,sigmoid\r\n"
        '\'=1+1.py,0,1,0\r\n"a,b.zip",,1,undecided\r\nJosé.py,1,1,1\r\n'
    )
    (folder / "a,b.zip").unlink()
    assert run(points=write(tmp_path, {"p.toml": "sigmoid = 4"}) / "p.toml") == 0
    assert json.loads((out / "run.json").read_text())["seed"] == 7
    assert grades(out)["José.py"]["score"] == "4" and not list(out.rglob("a,b*"))
    write(folder, {"=1+1.py": SIGMOID})
    assert run() == 1 and grades(out)["'=1+1.py"]["score"] == "1"
    assert run(seed=8) == 2
    with pytest.raises(CannotRun, match="among the submissions"):
        grade(folder, str(solution), folder / "out")


def test_the_death_of_a_marking_process_costs_nobody_a_zero(tmp_path):
    # Only --trusted lets a submission reach the process that marks it.
    (killer,) = sigmoid_that("import os; os.kill(os.getppid(), 9); os._exit(0)").values()
    write(tmp_path, {"class/a.py": killer, "class/b.py": SIGMOID, "solution.py": SIGMOID})
    solution, out = str(tmp_path / "solution.py"), tmp_path / "out"
    grade(tmp_path / "class", solution, out, cases=12, jobs=1, trusted=True)
    assert [row["sigmoid"] for row in grades(out).values()] == ["undecided", "1"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_running_and_resumes(tmp_path, how):
    (slow,) = sigmoid_that("import time; time.sleep(60)").values()
    write(
        tmp_path, {"class/a.py": SIGMOID, "class/b.py": slow, "solution.py": SIGMOID, "tmp/.x": ""}
    )
    command = ["grade", "class", "--against", "solution.py", "--cases", "12", "--jobs", "1"]
    grader = psutil.Popen(
        [sys.executable, "-m", "pyoctave_ml", *command],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stderr=subprocess.DEVNULL,
    )
    try:
        while not (tmp_path / "results/marks/a.py.json").exists():
            assert grader.poll() is None
            time.sleep(0.05)
        time.sleep(0.5)
        started = grader.children(recursive=True)
        grader.send_signal(how)
        assert grader.wait(8) != 0
    finally:
        if grader.poll() is None:
            grader.kill()
    deadline = time.monotonic() + 8
    while list(tmp_path.glob("tmp/pyoctave*")) or any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    if how == signal.SIGKILL:
        write(tmp_path, {"class/b.py": SIGMOID})
        assert "Graded 1 of 2" in run_cli(*command, cwd=tmp_path).stdout
        assert [row["score"] for row in grades(tmp_path / "results").values()] == ["1", "1"]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
