"""A ported starter file is filled in and graded, with what it needs of `pyoctave_ml`."""

import shutil

from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.grading.isolation.tools import write_tools
from pyoctave_ml.grading.marks import Status
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.harness import Settings
from pyoctave_ml.translate.porting import port, run_port
from tests.grading.kit import mark
from tests.porting.kit import contents, folder_of, function, run_python, status

MARKER = "% ====================== YOUR CODE HERE ======================"
RULER = "% ============================================================"
SPEC = "x: n x 1"


def spread(*answer):
    given = ["n = size (x, 1);", "options = optimset ('MaxIter', 3);", "s = 0;"]
    ending = "s = s * optimget (options, 'MaxIter');"
    return {"spread.m": function("s = spread (x)", *given, MARKER, *answer, RULER, ending)}


def test_a_starter_is_filled_in_and_graded(tmp_path):
    ported = port(folder_of(tmp_path, spread()), tmp_path / "python", inputs=SPEC, cases=10)
    assert ported.starters == ["spread.py"] and "spread.py" in ported.summary
    assert "A starter file" in status(tmp_path / "python" / "spread.py")
    files = {n: t.decode() for n, t in contents(ported.output).items() if n.endswith(".py")}
    starter, marker = files["spread.py"], MARKER.replace("%", "#")
    assert "pyoctave_ml" in starter and marker in starter
    solution = folder_of(tmp_path / "solution", spread("s = x' * x / n;"))
    task = prepare(str(solution), inputs=SPEC, cases=10)[0]
    assert mark(files, task)["spread"].status is not Status.RIGHT
    filled = {"spread.py": starter.replace(marker, f"{marker}\n    s = x @ x / n")}
    assert mark(files | filled, task)["spread"].status is Status.RIGHT


def test_the_tools_work_alone_and_hold_no_solution(tmp_path):
    write_tools(tmp_path, ["sigmoid"])
    assert {name.split("/")[1] for name in contents(tmp_path)} == {
        *("__init__.py", "compat", "optimize")
    }
    (tmp_path / "x.txt").write_text("1 2\n")
    code = """from pyoctave_ml import *
import pyoctave_ml, sys
x = load("x.txt").ravel() + rand() + randn()
print(fmincg(lambda t: (t @ t, 2 * t), x, optimset("MaxIter", 5))[0].shape)
print(fminunc(lambda t: t @ t, x)[0].shape, pyoctave_ml.__file__)
from pyoctave_ml import sigmoid"""
    done = run_python("-c", code, cwd=tmp_path)
    assert done.stdout.count("(2,)") == 2 and str(tmp_path) in done.stdout, done.stderr
    assert "may not use pyoctave_ml.sigmoid" in done.stderr


def test_a_tool_that_is_the_assignment_is_left_out(tmp_path):
    write_tools(tmp_path, ["fmincg"])
    names = {name.rpartition("/")[2] for name in contents(tmp_path)}
    assert "fminunc.py" in names and not names & {"fmincg.py", "conjugate_gradients.py"}


def test_the_users_fmincg_gives_way_only_if_it_agrees(tmp_path):
    caller = function("x = fit (f, x)", "x = fmincg (f, x, optimset ('MaxIter', 3));")
    folder = folder_of(tmp_path, {"fit.m": caller})
    shutil.copy(next(OCTAVE_REF.rglob("fmincg.m")), folder)
    settings = Settings(only="fit", cases=10)
    ported = run_port(folder, tmp_path / "same", settings, checks=False)
    assert list(ported.files) == ["fit.m"] and "takes its place" in ported.summary
    other = function("[x, costs, count] = fmincg (f, x, options)", "costs = f (x); count = 1;")
    (folder / "fmincg.m").write_text(other)
    ported = run_port(folder, tmp_path / "other", settings, checks=False)
    assert "from fmincg import fmincg" in (ported.output / "fit.py").read_text()
