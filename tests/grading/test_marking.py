"""What each kind of submission earns, and what it is told."""

import subprocess
import sys
from pathlib import Path

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading import marking
from pyoctave_ml.grading.marks import Status
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.grading.rubric import Rubric
from tests.grading.kit import (
    COST,
    PREDICT,
    RIGHT_M,
    SIGMOID,
    WRONG_SIGMOID,
    assignment,
    mark,
    notebook,
    octave_sigmoid_that,
    sigmoid_that,
    write,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

WRONG_M = RIGHT_M["sigmoid.m"].replace("-z", "z")
GAP = """function [J, grad] = costFunction(theta, X, y)
J = 0; grad = zeros(size(X, 2) + 0, 1);
% ====== YOUR CODE HERE ======
% Instructions

% ============================
end"""


def statuses(marks):
    return {name: each.status for name, each in marks.items()}


@pytest.mark.parametrize(
    ("files", "status", "words"),
    [
        ({"a.py": "def sigmoid(z): return 0.5"}, Status.WRONG, ""),
        ({"notes.pdf": "x"}, Status.MISSING, "No function called sigmoid"),
        ({"sigmoid.m": "g = 1;"}, Status.MISSING, "does not start with a function"),
        ({"sigmoid.m": "function g = sigmoid(z)\ng = zeros(size(z));\nend"}, Status.TEMPLATE, ""),
        ({"a.py": "def sigmoid(z):\n    raise NotImplementedError()"}, Status.TEMPLATE, ""),
        (octave_sigmoid_that("x = (1;"), Status.SYNTAX, "line 2"),
        ({"a.py": SIGMOID.replace(":", "")}, Status.SYNTAX, "a.py, line 2"),
        ({"a.py": SIGMOID.encode("utf-16-le")}, Status.MISSING, "UTF-8"),
        (sigmoid_that("exec 'z'"), Status.PYTHON_2, "Python 2"),
        ({"a.ipynb": notebook(SIGMOID + "    exec 'z'")}, Status.PYTHON_2, "cell 1"),
        (sigmoid_that("import absent"), Status.PACKAGE, "absent"),
        (sigmoid_that("z = z + 0\nimport absent"), Status.PACKAGE, "absent"),
        (octave_sigmoid_that("pkg load absent"), Status.PACKAGE, "absent"),
        (sigmoid_that("import utils"), Status.ERROR, "utils.py"),
        (octave_sigmoid_that("helper(z);"), Status.ERROR, "(sigmoid.m, line 2)"),
        (sigmoid_that("return z * np.inf"), Status.WRONG, "is wrong"),
    ],
)
def test_each_trouble_has_its_own_message(files, status, words):
    result = mark(files)["sigmoid"]
    said = " ".join([result.message, *result.notes])
    assert result.status is status and words in said and "stage" not in said
    assert Rubric().earned(result) == (None if status is Status.PACKAGE else 0)


def test_the_courses_kind_of_template_is_known_by_its_gap():
    marks = mark({"costFunction.m": GAP}, assignment("costFunction"))
    assert marks["costFunction"].status is Status.TEMPLATE


def test_answers_are_found_in_any_layout_and_encoding():
    files = {
        "deep/er/predict.m": b"% \xb2\xe2\xca\xd4\r\n" + RIGHT_M["predict.m"].encode(),
        "lib/sigmoid.m": RIGHT_M["sigmoid.m"].replace("\n", "\r\n"),
        "ex3/predict.m": "function p = predict(A, B, X)\np = 1;\nend",
        "port/costs.py": "import numpy as np\nfrom scipy.special import expit as sigmoid\n"
        + COST.replace("costFunction", "cost_function"),
    }
    marks = mark(files, assignment("sigmoid,predict,costFunction"))
    assert set(statuses(marks).values()) == {Status.RIGHT}


def test_two_answers_are_reported_and_never_picked():
    rivals = mark({"a/sigmoid.m": WRONG_M, "b.py": SIGMOID})["sigmoid"]
    assert rivals.status is Status.AMBIGUOUS and Rubric().earned(rivals) is None
    assert "a/sigmoid.m (wrong) and b.py (right)" in rivals.message
    named = mark({"demo.py": WRONG_SIGMOID, "sigmoid.py": SIGMOID})["sigmoid"]
    assert named.status is Status.RIGHT and "demo.py (wrong)" in named.notes[0]
    template = "def sigmoid(z):\n    pass"
    twins = mark({"a.py": SIGMOID, "b.py": SIGMOID, "c.py": template})["sigmoid"]
    assert twins.status is Status.RIGHT and "a.py and b.py" in twins.notes[0]


def test_rivals_need_the_teacher_only_if_they_earn_different_points():
    task, right = assignment("costFunction"), SIGMOID + COST
    files = {
        "a.py": right.replace("np.mean", "2 * np.mean"),
        "b.py": right.replace("X.T", "2 * X.T"),
    }
    assert mark(files, task)["costFunction"].status is Status.PARTLY
    uneven = Rubric({"costFunction": {"J": 1, "grad": 9}})
    assert mark(files, task, uneven)["costFunction"].status is Status.AMBIGUOUS


def test_the_suites_own_folder_is_the_answer():
    files = {"course-ex2/sigmoid.m": WRONG_M, "course-ex3/sigmoid.m": RIGHT_M["sigmoid.m"]}
    assert mark(files, assignment(suite="ex2"))["sigmoid"].status is Status.WRONG


@pytest.mark.parametrize(
    "files",
    [
        {"sigmoid.m": WRONG_M, "predict.m": RIGHT_M["predict.m"]},
        {"predict.m": RIGHT_M["predict.m"]},
        {"a.py": WRONG_SIGMOID + PREDICT},
        {"a.py": PREDICT},
        {"a.ipynb": notebook(WRONG_SIGMOID, PREDICT)},
        {"sigmoid.py": "def sigmoid(", "b.py": "from sigmoid import sigmoid\n" + PREDICT},
    ],
)
def test_a_wrong_sigmoid_costs_its_points_once(files):
    marks = mark(files, assignment("sigmoid,predict"))
    assert Rubric().earned(marks["sigmoid"]) == 0
    assert marks["predict"].status is Status.RIGHT and "right sigmoid" in marks["predict"].notes[0]


def test_a_callers_own_fault_stays_and_is_named():
    files = RIGHT_M | {"sigmoid.m": WRONG_M}
    files["costFunction.m"] = files["costFunction.m"].replace("/ rows (X)", "* 2 / rows (X)")
    marks = mark(files, assignment("sigmoid,costFunction,costFunctionReg"))
    cost = marks["costFunction"]
    assert (cost.status, cost.outputs) == (Status.PARTLY, {"J": "right", "grad": "wrong"})
    assert Rubric().earned(cost) == 0.5 and cost.cause == "no 1/2"
    assert marks["costFunctionReg"].status is Status.RIGHT
    assert "right costFunction and sigmoid" in marks["costFunctionReg"].notes[0]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": SIGMOID + COST.replace(", X.T @ (h - y) / len(y)", "")},
        RIGHT_M | {"costFunction.m": RIGHT_M["costFunction.m"].replace("grad =", "slope =")},
    ],
)
def test_a_right_cost_earns_its_share_with_no_gradient(files):
    result = mark(files, assignment("costFunction"))["costFunction"]
    assert result.outputs == {"J": "right", "grad": "wrong"}


def test_an_edge_is_told_from_everywhere():
    task = assignment("predict", 100)
    edge, everywhere = (
        mark({"a.py": f"def predict(t, X): return X @ t > {limit}"}, task)["predict"]
        for limit in (0, 1)
    )
    assert (edge.status, Rubric().earned(edge)) == (Status.EDGE, 1)
    assert Rubric(edge_credit=0.25).earned(edge) == 0.25 and edge.cause == "> for >="
    assert (everywhere.status, Rubric().earned(everywhere)) == (Status.WRONG, 0)


def test_a_mapping_applies_only_where_it_fits():
    mappings = ("costFunction=J(X,y,theta)+dJ(X,y,theta)", "costFunction=costFunction(X,y,theta)")
    task = assignment("costFunction", mapping=mappings)
    swapped = SIGMOID + COST.replace("theta, X, y", "X, y, theta")
    split = swapped.replace("costFunction", "both") + (
        "def J(*a): return both(*a)[0]\ndef dJ(*a): return both(*a)[1]\n"
    )
    for text in (SIGMOID + COST, swapped, split):
        assert mark({"a.py": text}, task)["costFunction"].status is Status.RIGHT
    unmapped = mark({"a.py": swapped}, assignment("costFunction"))["costFunction"]
    assert unmapped.status is Status.RIGHT  # Its arguments pair by name.
    with pytest.raises(CannotRun, match="names Z"):
        assignment("costFunction", mapping="costFunction=f(Z)")


def test_declared_labels_suit_both_kinds_of_student():
    task = assignment("predictOneVsAll", against=None, suite="classifier", zero_based="all")
    for shift, status in ((0, Status.RIGHT), (1, Status.RIGHT), (2, Status.WRONG)):
        text = f"def predictOneVsAll(X, T): return (X @ T.T).argmax(1) + {shift}"
        assert mark({"a.py": text}, task)["predictOneVsAll"].status is status


def test_provided_helpers_can_be_called_but_are_no_answer(tmp_path):
    write(tmp_path, {"sigmoid.m": RIGHT_M["sigmoid.m"]})
    task = assignment("sigmoid,predict", provide=(tmp_path,))
    marks = mark({"predict.m": RIGHT_M["predict.m"]}, task)
    assert statuses(marks) == {"sigmoid": Status.MISSING, "predict": Status.RIGHT}
    assert marks["predict"].notes == []


def test_any_function_can_be_set_with_inputs(tmp_path):
    write(tmp_path, {"spread.m": "function s = spread(x)\ns = std(x);\nend"})
    task = assignment("spread", against=str(tmp_path), inputs="x: m x 1")
    result = mark({"a.py": "def spread(x): return x.std()"}, task)["spread"]
    assert (result.status, result.cause) == (Status.WRONG, "N for N-1")


def test_a_solution_in_python_grades_octave(tmp_path):
    task = assignment("costFunction", against=str(write(tmp_path, {"a.py": SIGMOID + COST})))
    assert mark(RIGHT_M, task)["costFunction"].status is Status.RIGHT
    assert task.outputs == {"costFunction": ["J", "grad"]}


def test_cases_in_dispute_cost_nobody(tmp_path):
    strict = "function p = predict(theta, X)\np = X * theta > 0;\nend"
    solution = str(write(tmp_path, {"predict.m": strict}))
    task, (dispute,) = prepare(solution, cases=60, suite="ex2")
    assert 0 < dispute.count < 60 and (dispute.examples[0].expected, dispute.examples[0].got) == (
        "0",
        "1",
    )
    right = {"a.py": SIGMOID + PREDICT}
    assert mark(right, task)["predict"].status is Status.RIGHT
    assert mark({"predict.m": strict}, task)["predict"].status is Status.RIGHT
    task, disputes = prepare(solution, cases=60, suite="ex2", solution_is_right=True)
    assert not disputes and mark(right, task)["predict"].status is Status.EDGE


def test_a_solution_that_is_wrong_everywhere_gives_no_zero(tmp_path):
    task, _ = prepare(
        str(write(tmp_path, {"a.py": SIGMOID.replace("1 /", "5 + 1 /")})), cases=20, suite="ex2"
    )
    assert mark({"a.py": SIGMOID}, task)["sigmoid"].status is Status.NO_EVIDENCE


def test_a_failure_of_ours_is_no_zero(monkeypatch):
    task = assignment()
    monkeypatch.setattr(marking, "run_check", lambda *arguments, **options: 1 / 0)
    result = mark({"a.py": SIGMOID}, task)["sigmoid"]
    assert Rubric().earned(result) is None and "ZeroDivisionError" in result.private


def test_python_names_the_students_environment(tmp_path):
    import numpy

    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    write(site, {"absent.py": "", "numpy.pth": str(Path(numpy.__file__).parents[1])})
    result = mark(sigmoid_that("import absent"), python=str(tmp_path / "env"))["sigmoid"]
    assert result.status is Status.RIGHT
