"""`pyoctave-ml grade` as a teacher runs it: the guide, the reports, and grading again."""

import contextlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from pyoctave_ml.grading.grader import grade
from tests.docs.test_tutorials import commands, shows
from tests.docs.test_tutorials import run as run_in_shell
from tests.grading.kit import (
    CLASS,
    PATIENCE,
    SIGMOID,
    WRONG_SIGMOID,
    contents,
    grades,
    octave_sigmoid_that,
    sigmoid_that,
    until,
    write,
    zipped,
)
from tests.support import ROOT, run_cli

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def test_the_guides_commands_give_the_grades_that_it_shows(tmp_path):
    folder = shutil.copytree(CLASS, tmp_path / "class")
    before = contents(folder / "submissions")
    guide = (ROOT / "docs" / "tutorials" / "grading.md").read_text(encoding="utf-8")
    for command in re.findall(r"```sh\n(.*?)```", guide, re.DOTALL):
        program, *arguments = shlex.split(command.replace("\\\n", ""))
        done = run_cli(*arguments, cwd=folder)
        assert (program, done.returncode) == ("pyoctave-ml", 0), done.stderr
    (shown,) = re.findall(r"```csv\n(.*?)```", guide, re.DOTALL)
    assert (folder / "results/grades.csv").read_text("utf-8-sig") == shown
    assert grades(folder / "small")["octave-sigmoid"]["score"] == "0"
    assert (folder / "autograder.zip").is_file()
    assert contents(folder / "submissions") == before

    results = json.loads((folder / "results/gradescope/octave-bias/results.json").read_text())
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 80
    assert [test["status"] for test in results["tests"]] == ["passed", "passed", "failed", "passed"]
    waiting = json.loads((folder / "results/gradescope/python-package.py/results.json").read_text())
    assert waiting["score"] == 0 and "waits for your teacher: sigmoid" in waiting["output"]
    assert "score" not in waiting["tests"][0]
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
    assert grades(out)["José.py"]["score"] == "4" and not list(out.glob("*/a,b*"))
    write(folder, {"=1+1.py": SIGMOID})
    assert run() == 1 and grades(out)["'=1+1.py"]["score"] == "1"
    assert run(seed=8) == 2


def test_the_teachers_points_choose_the_reading_and_new_points_choose_again(tmp_path):
    right = "def two(x): return x + 1, 2 * x\n"
    torn = "def two(x): return x + 1, 3 * x + 7\ndef other(x): return x + 9, 2 * x\n"
    write(tmp_path / "class", {"half.py": torn.splitlines()[0], "right.py": right, "torn.py": torn})
    write(tmp_path, {"solution/two.m": "function [a, b] = two(x)\na = x + 1; b = 2 * x;\nend"})

    def run(a, b):
        points = write(tmp_path, {"p.toml": f"two = {{ a = {a}, b = {b} }}"}) / "p.toml"
        options = {"inputs": "x:real", "mapping": "two=other(x)", "cases": 12, "jobs": 1}
        solution, out = str(tmp_path / "solution"), tmp_path / "out"
        graded = grade(tmp_path / "class", solution, out, points=points, **options).graded
        return graded, [row["score"] for row in grades(out).values()]

    assert run(1, 9) == (3, ["1", "10", "9"])
    assert run(1, 9)[0] == 0
    assert run(8, 2) == (1, ["8", "10", "8"])
    assert run(0, 0) == (1, ["0", "0", "0"])


def test_trusted_code_writes_only_in_copies(tmp_path):
    python = """
        import os
        here = os.path.dirname(os.path.realpath(__file__))
        for folder in (".", "..", here, here + "/..", os.environ["PWD"]):
            open(folder + "/data.txt", "w").close()
        os.chdir(here)
        os.remove("data.txt")
        open(__file__, "a").write("# changed\\n")"""
    octave = """
        here = fileparts(canonicalize_file_name([mfilename('fullpath') '.m']));
        for folder = {'.', '..', here, [here '/..'], getenv('PWD')}
          save([folder{1} '/data.txt'], 'z');
        end
        cd(here); delete('data.txt');"""
    course = write(tmp_path / "course", {"solution.py": SIGMOID, "data.txt": "mine"})
    write(course / "class/python", sigmoid_that(python) | {"data.txt": "mine"})
    write(course / "class/octave", octave_sigmoid_that(octave) | {"data.txt": "mine"})
    before = contents(course)
    command = ["class", "--against", "solution.py", "--cases", "12", "--out", tmp_path / "out"]
    done = run_cli("grade", *command, "--trusted", cwd=course, env={"PWD": str(course)})
    assert done.returncode == 0, done.stderr
    assert [row["score"] for row in grades(tmp_path / "out").values()] == ["1", "1"]
    assert contents(course) == before


def test_the_death_of_a_marking_process_costs_nobody_a_zero(tmp_path):
    # Only --trusted lets a submission reach the process that marks it.
    (killer,) = sigmoid_that("import os; os.kill(os.getppid(), 9); os._exit(0)").values()
    write(tmp_path, {"class/a.py": killer, "class/b.py": SIGMOID, "solution.py": SIGMOID})
    solution, out = str(tmp_path / "solution.py"), tmp_path / "out"
    grade(tmp_path / "class", solution, out, cases=12, jobs=1, trusted=True)
    assert [row["sigmoid"] for row in grades(out).values()] == ["undecided", "1"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_running_and_resumes(tmp_path, how):
    (stuck,) = sigmoid_that("import signal; signal.pause()").values()
    write(
        tmp_path, {"class/a.py": SIGMOID, "class/b.py": stuck, "solution.py": SIGMOID, "tmp/.x": ""}
    )
    command = ["grade", "class", "--against", "solution.py", "--cases", "12", "--jobs", "1"]
    command += ["--timeout", "3600"]
    grader = psutil.Popen(
        [sys.executable, "-m", "pyoctave_ml", *command],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "tmp")},
        stderr=subprocess.PIPE,
        text=True,
        # A job that a shell starts in the background inherits a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )

    def is_at_the_second():
        assert grader.poll() is None
        with contextlib.suppress(psutil.Error):
            started = (" ".join(child.cmdline()) for child in grader.children(recursive=True))
            is_saved = (tmp_path / "results/marks/a.py.json").exists()
            return is_saved and any("stage/Python" in line for line in started)

    try:
        until(is_at_the_second)
        started = grader.children(recursive=True)
        grader.send_signal(how)
        _, said = grader.communicate(timeout=PATIENCE)
    finally:
        if grader.poll() is None:
            grader.kill()
    assert grader.returncode != 0
    if how == signal.SIGINT:
        assert "with 1 of 2 submissions graded. Run the same command again to resume" in said
    until(lambda: not (list(tmp_path.glob("tmp/pyoctave*")) or any(map(is_running, started))))
    write(tmp_path, {"class/b.py": SIGMOID})
    assert "Graded 1 of 2" in run_cli(*command, cwd=tmp_path).stdout
    assert [row["score"] for row in grades(tmp_path / "results").values()] == ["1", "1"]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_tutorial_from_canvas_and_back(tmp_path):
    folder = shutil.copytree(ROOT / "examples" / "elimination", tmp_path / "course")
    for command, shown in commands("docs/tutorials/canvas.md"):
        done = run_in_shell(command, folder)
        assert shows(shown, done.stdout) and not done.returncode, done.stdout + done.stderr
    assert shown.removeprefix("...") in done.stdout
    assert "1004,s4,four,A,16.00," in (folder / "results/filled-gradebook.csv").read_text()
    page = (folder / "results/feedback/studenttwo_1002.html").read_text()
    assert "Likely cause: a signed pivot." in page
