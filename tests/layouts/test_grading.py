"""Each layout as a submission, in the sandbox."""

import pytest

from pyoctave_ml.grading.marks import Status
from pyoctave_ml.grading.preparing import prepare
from tests.grading.kit import RIGHT_M, assignment, mark, write
from tests.layouts.kit import function, live_script, notebook

NAMES = ["in_script", "in_notebook", "in_live", "in_package", "in_private", "old", "cased", "bad"]


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    """One submission, with each answer in another layout."""
    solution = {f"{name}.m": function(name, "y = 2 * x;") for name in NAMES}
    solution["go.m"] = "".join(f"{name}(tool(1));\n" for name in NAMES) + function(
        "tool", "y = [1.5; 2; 3];"
    )
    folder = write(tmp_path_factory.mktemp("solution"), solution)
    task, _ = prepare(str(folder), script=folder / "go.m", inputs="x: n x 1", cases=12)
    helped = function("in_script", "y = double_of(x);") + function("double_of", "y = 2 * x;")
    files = {
        "hw/one.m": f"disp(in_script(1))\n{helped}",
        "two.ipynb": notebook("x = 1", function("in_notebook", "y = 2 * x;"), "if oops"),
        "three.mlx": live_script("x = 1", function("in_live", "y = 2 * x;")),
        "lib/+a/+b/in_package.m": function("in_package", "y = c.times(two(x), x);"),
        "lib/+a/+b/private/two.m": function("two", "y = 2;"),
        "more/+c/times.m": "function y = times(a, b)\ny = a * b;\n",
        "private/in_private.m": function("in_private", "y = 2 * x;"),
        "old.m": function("old", "m = size(x);\n  y = ones(m, 1) .* x .+ x;"),
        "cased.m": function("cased", "y = mul(x);"),
        "Mul.m": function("mul", "y = 2 * x;"),
        "bad.ipynb": notebook("x = 1", function("bad", "y = x +* 2;")),
    }
    return mark(files, task)


def test_every_layout_earns_its_marks_and_the_scripts_tool_is_not_asked_for(marks):
    wanted = dict.fromkeys(NAMES, Status.RIGHT) | {"bad": Status.SYNTAX}
    assert {name: each.status for name, each in marks.items()} == wanted


def test_marks_name_the_students_own_files_and_lines(marks):
    files = [marks[name].file for name in NAMES[:3]]
    assert files == ["hw/one.m", "two.ipynb", "three.mlx"]
    assert "bad.ipynb, cell 3, line 2" in marks["bad"].message
    assert [note.partition(", which")[0] for note in marks["old"].notes] == [
        "old.m, line 3, uses size(A) as one dimension",
        "old.m, line 3, uses .+",
    ]


def test_a_wrong_helper_inside_a_script_does_not_cost_its_caller():
    script = "1;\n" + RIGHT_M["predict.m"] + function("sigmoid", "y = -x;")
    marks = mark({"hw.m": script}, assignment("sigmoid,predict", 12, suite="ex2"))
    assert (marks["sigmoid"].status, marks["predict"].status) == (Status.WRONG, Status.RIGHT)
