"""What is graded, what an edge costs, and what one slip costs."""

import sys

import pytest

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading import staging
from pyoctave_ml.grading.edges import edges_of
from pyoctave_ml.grading.marks import Sheet, Status
from pyoctave_ml.grading.preparing import prepare
from pyoctave_ml.grading.reports.autograder import gradescope_results
from pyoctave_ml.grading.rubric import Rubric
from tests.grading.kit import SIGMOID, assignment, mark, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")


def m(head, body):
    return {head.partition("= ")[2].partition("(")[0] + ".m": f"function {head}\n{body}\nend\n"}


SCALE = m("y = scale(x)", "y = 3 * x;")
CENTRE = m("y = centre(x)", "y = x - sum(x) / numel(x); % secret")
SPREAD = m("s = spread(x)", "s = sum(scale(centre(x)) .^ 2);")
ENERGY = m("e = energy(x)", "e = spread(x) + 1;")
TEMPLATE = m("y = centre(x)", "y = x;") | m("s = spread(x)", "s = 1 + 0;") | ENERGY
TEMPLATE |= {"scale.m": "function y = scale (x)\n  % Thrice.\n  y = x + x + x\nendfunction"}
COST = m("J = computeCost(X, y, theta)", "J = mean((X * theta - y) .^ 2) / 2;")
LOGISTIC = (
    "h = sigmoid(X * theta); w = [0; theta(2:end)]; grad = (X' * (h - y) + lambda * w) / rows(X);"
)
LOGISTIC += "J = (lambda * sumsq(w) / 2 - y' * log(h) - (1 - y)' * log(1 - h)) / rows(X);"
LOGISTIC = m("[J, grad] = lrCostFunction(theta, X, y, lambda)", LOGISTIC)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write(folder / "solution", SCALE | CENTRE | SPREAD | ENERGY)
    write(folder / "template", TEMPLATE)
    write(folder / "right", m("y = centre(x)", "y = x - mean(x);"))
    return folder


def own(course, **options):
    options = {"template": course / "template", "inputs": "x: n x 1", "cases": 20} | options
    return assignment((), against=str(course / "solution"), **options)


def statuses(marks):
    return [each.status for each in marks.values()]


def test_the_assignment_is_what_the_solution_changed(course):
    task = own(course)
    assert task.functions == ["centre", "spread"] and set(task.handed_out) == {"energy", "scale"}
    commented = {name: f"% Mine.\n{text}" for name, text in TEMPLATE.items()}
    assert statuses(mark(commented, task)) == [Status.TEMPLATE] * 2
    # What was handed out is supplied, and costs nothing if it was broken.
    for scale in ({}, m("y = scale(x)", "y = x;")):
        assert statuses(mark(CENTRE | SPREAD | scale, task)) == [Status.RIGHT] * 2


def test_a_template_in_python(course):
    given = "def scale(x): return 3 * x\ndef centre(x): return x\ndef spread(x): return 1 + 0\n"
    task = own(course, template=write(course / "python", {"hw.py": given}))
    assert task.functions == ["centre", "energy", "spread"]
    work = "def centre(x): return x\ndef spread(x): return sum(scale(x - x.mean()) ** 2)\n"
    assert statuses(mark({"hw.py": work}, task)) == [Status.TEMPLATE, Status.MISSING, Status.RIGHT]


def test_a_teachers_own_helper_costs_once_with_a_stand_in_and_is_not_blamed_without(course):
    files = m("y = centre(x)", "y = x + mean(x);") | SPREAD
    alone = mark(files, own(course))["spread"]
    assert alone.status is Status.WRONG and not alone.notes and "--stand-ins" in alone.private
    assert statuses(mark(files, own(course, stand_ins=course / "right"))) == [
        Status.WRONG,
        Status.RIGHT,
    ]


def test_the_solution_enters_no_sandbox(course, monkeypatch):
    staged, real = [], staging._write
    monkeypatch.setattr(
        staging, "_write", lambda *given: (staged.extend(given[1].values()), real(*given))
    )
    mark(m("y = centre(x)", "y = -x;") | SPREAD, own(course, stand_ins=course / "right"))
    assert any(b"mean(x)" in data for data in staged)
    assert not any(b"numel(x)" in data for data in staged)
    for option in ("stand_ins", "template"):
        with pytest.raises(CannotRun, match="solution"):
            own(course, **{option: course / "solution"})


def test_a_scripts_template_has_parts_that_earn_nothing(tmp_path):
    write(
        tmp_path,
        {"hw.m": "a = 2;\nb = a + 1;\nc = b * a;", "given/hw.m": "a = 2;\nb = a + 1;\nc = 0;"},
    )
    task, _ = prepare(
        str(tmp_path / "hw.m"), template=tmp_path / "given", inputs="a: real", cases=4
    )
    assert task.outputs == {"hw": ["c"]}
    assert statuses(mark({"hw.m": "a = 2; b = a + 1;\nc = 0; % Later."}, task)) == [Status.TEMPLATE]


def test_a_blank_optional_function_costs_nothing_and_a_wrong_one_its_points():
    task = assignment((), 8, None, suite="ex1", skip="warmUpExercise,gradientDescent")
    wrong = m("theta = normalEqn(X, y)", "theta = X' * y;")
    blank, tried = (Sheet(list(mark(COST | more, task).values())) for more in ({}, wrong))
    assert [(Rubric().score(s), Rubric().out_of(s)) for s in (blank, tried)] == [(1, 1), (1, 2)]
    assert '"score": 2.5' in gradescope_results(tried, Rubric())
    # Its stand-in would be the whole of the answer.
    twin = m("J = computeCost(X, y, theta)", "J = computeCostMulti(X, y, theta);")
    assert mark(twin, task)["computeCost"].status is Status.ERROR
    each_other = twin | m("J = computeCostMulti(X, y, theta)", "error('no'); computeCost();")
    assert Rubric().score(Sheet(list(mark(each_other, task).values()))) == 0


def test_nothing_that_a_submission_says_beside_a_stand_in_is_shown():
    task = assignment("lrCostFunction,oneVsAll", 3, None, suite="ex3")
    leak = (
        "text = fileread(which('lrCostFunction')); lrCostFunction(zeros(columns(X), 1), X, y, 0);"
    )
    files = m("[J, g] = lrCostFunction(t, X, y, l)", "error('mine');")
    for ending in ("error(text);", "A = double(text);", "A.(text(10:20)) = 1;"):
        caller = m("A = oneVsAll(X, y, k, lambda)", leak + ending)
        result = mark(files | caller, task)["oneVsAll"]
        assert "sumsq" not in repr(result) and "[J, grad]" not in repr(result)
        assert not (
            result.example.got
            or (any(each.got for each in result.example.outputs) and result.notes)
        )
    assert result.status is Status.WRONG and "right lrCostFunction" in result.notes[0]
    assert mark(LOGISTIC, task)["lrCostFunction"].notes == []  # Its sigmoid was handed out.


def test_a_python_helper_under_its_own_spelling_costs_once():
    task = assignment("linearRegCostFunction,learningCurve", 3, None, suite="ex5")
    cost = "def linear_reg_cost_function(X, y, t, l): return ((X @ t - y) ** 2).sum(), 0 * t\n"
    curve = """import numpy as np
from cost import linear_reg_cost_function
from train_linear_reg import train_linear_reg
def learning_curve(X, y, V, w, l):
    fits = [(k, train_linear_reg(X[:k], y[:k], l)) for k in range(1, len(X) + 1)]
    own = [linear_reg_cost_function(X[:k], y[:k], t, 0)[0] for k, t in fits]
    return own, [linear_reg_cost_function(V, w, t, 0)[0] for _, t in fits]
"""
    marks = mark({"cost.py": cost, "curve.py": curve}, task)
    assert statuses(marks) == [Status.WRONG, Status.RIGHT]


def test_a_helper_that_had_no_part_in_a_failure_is_not_mentioned():
    files = {
        "a.py": SIGMOID.replace("1 /", "2 /") + "def predict(t, X): sigmoid(0); return X @ t > 1"
    }
    result = mark(files, assignment("sigmoid,predict"))["predict"]
    assert result.status is Status.WRONG and not result.notes and result.example.outputs[0].got


@pytest.mark.parametrize(
    ("solution", "slip", "inputs", "edges"),
    [
        ("sum(X, 1)", "sum(X)", "X: m x n", ["one example"]),
        ("double(X >= 0)", "X > 0", "X: m x n", ["an exact tie"]),
        ("pinv(X)", "inv(X + 0 * inv(X))", "X: n x n", ["a singular system"]),
        ("X / rows(X)", "X / length(X)", "X: m x n", ["more features than examples"]),
        ("X / rows(X)", "X / length(X)", "X: m x n, m in 2..3, n in 4..6", None),
        ("abs(X)", "X", "X: m x n", None),
        ("sum(X, 1); if rows(X) == 1, y = -X; end", "sum(X, 1)", "X: m x n", None),
    ],
)
def test_which_edges_are_harmless_in_any_assignment(tmp_path, solution, slip, inputs, edges):
    solution = str(write(tmp_path, m("y = f(X)", f"y = {solution};")))
    task, _ = prepare(solution, inputs=inputs, cases=100)
    check = "if rank(X) < rows(X), error('singular'); end\n" if "inv" in slip else ""
    result = mark(m("y = f(X)", f"{check}y = {slip};"), task)["f"]
    assert (result.edges, Rubric().earned(result)) == (edges or [], 1 if edges else 0)


def test_the_scripts_own_sizes_are_no_edge_and_the_teacher_can_change_the_list(tmp_path):
    write(tmp_path, m("y = f(X)", "y = sum(X, 1);") | {"demo.m": "f([1 2; 3 5; 4 0]); f([1.5 2]);"})
    task, _ = prepare(str(tmp_path), script=tmp_path / "demo.m", cases=40)
    assert "one example" not in task.harmless

    def harmless(text):
        points = write(tmp_path, {"p.toml": text}) / "p.toml"
        task, _ = prepare(None, suite="ex2", only="predict", cases=40, points=points)
        return {
            edge for each in task.cases_by_check[0] for edge in edges_of(each.case, task.harmless)
        }

    assert harmless("harmless = []") == set()
    assert harmless('harmless = ["an exact tie"]') == {"an exact tie"}
    assert "a size of one" in harmless('harmless = "all"')
    with pytest.raises(CannotRun, match="there is no edge 'ties': choose from"):
        harmless('harmless = ["ties"]')


def test_a_hang_costs_nothing_at_an_edge_and_everything_elsewhere():
    task = assignment("predict", 30, None, suite="ex2", timeout=1)
    for size, status in (("len(X) == 1", Status.EDGE), ("len(X) > 4", Status.TIMEOUT)):
        text = f"def predict(t, X):\n    while {size}: pass\n    return X @ t >= 0"
        assert mark({"a.py": text}, task)["predict"].status is status


def test_a_plain_failure_is_not_run_on_every_case():
    task = assignment("sigmoid", 150)
    wrong, right = (mark({"a.py": SIGMOID.replace("1 /", k)}, task) for k in ("2 /", "1 /"))
    assert wrong["sigmoid"].cases <= 100 < right["sigmoid"].cases
