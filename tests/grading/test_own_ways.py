"""Which of a submission's own conventions earn points."""

import sys

import pytest

from pyoctave_ml.grading.marks import Status
from pyoctave_ml.grading.python_versions import with_todays_names
from tests.grading.kit import SIGMOID, assignment, mark, notebook, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")

COST = """
def costFunction(X, y, theta):
    h = sigmoid(X @ theta)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h))
"""
GRADIENT = "def gradient(X, y, theta): return X.T @ (sigmoid(X @ theta) - y) / len(y)\n"


def test_harmless_conventions_earn_their_points():
    marks = mark({"a.py": SIGMOID + COST + GRADIENT}, assignment("costFunction"))
    assert marks["costFunction"].status is Status.RIGHT


def test_agrees_if_earns_points_only_where_it_is_declared():
    files = {"a.py": "def predictOneVsAll(T, X): return (X @ T.T).argmax(1) + 1"}
    mapping = "predictOneVsAll=predictOneVsAll(all_theta, [1 X])"
    options = {"against": None, "suite": "ex3"}
    (undeclared,) = mark(files, assignment("predictOneVsAll", **options)).values()
    assert undeclared.status is not Status.RIGHT and not undeclared.outputs
    assert undeclared.cause == "ones added by the caller" and mapping in undeclared.private
    (declared,) = mark(files, assignment("predictOneVsAll", mapping=mapping, **options)).values()
    assert declared.status is Status.RIGHT


def test_a_program_keeps_the_conventions_that_its_own_code_bears_out(tmp_path):
    def status(text, **options):
        task = assignment("predictOneVsAll", against=None, suite="ex3", **options)
        return mark({"a.py": f"import numpy as np\n{text}"}, task)["predictOneVsAll"].status

    bare = "def predictOneVsAll(T, X): return (X @ T.T).argmax(1) + 1\n"
    adding = "def main(T, X): return predictOneVsAll(T, np.insert(X, 0, 1, axis=1))"
    assert status(bare + adding) is Status.RIGHT
    assert status(bare + "def main(T, X): return predictOneVsAll(T, X)") is Status.ERROR
    write(tmp_path, {"points.toml": "own_conventions = false"})
    assert status(bare + adding, points=tmp_path / "points.toml") is Status.ERROR


def test_labels_count_from_0_throughout_or_not_at_all():
    program = """import numpy as np
def findClosestCentroids(X, C): return ((X[:, None] - C) ** 2).sum(2).argmin(1)
def computeCentroids(X, idx, K): return np.array([X[idx == k].mean(0) for k in range(K)])
def step(X, C): return computeCentroids(X, findClosestCentroids(X, C), len(C))
"""
    task = assignment("findClosestCentroids,computeCentroids", against=None, suite="ex7")
    marks = mark({"a.py": program}, task)
    assert {each.status for each in marks.values()} == {Status.RIGHT}
    assert "It counts idx from 0" in marks["computeCentroids"].notes[-1]
    mixed = mark({"a.py": program.replace("== k", "== k + 1")}, task)
    assert [each.status for each in mixed.values()] == [Status.WRONG, Status.RIGHT]


def test_every_output_counts_and_a_wrong_signature_is_a_zero(tmp_path):
    solution = "function [s, n] = f(x)\ns = sum(x); n = numel(x);\nend"
    write(tmp_path, {"f.m": solution, "demo.m": "f([1; 2; 4]);"})
    task = assignment("f", against=str(tmp_path), suite=None, script=tmp_path / "demo.m")
    assert mark({"a.py": "def f(x): return x.sum()"}, task)["f"].status is Status.PARTLY
    assert mark({"a.py": "def f(x, y): return x + y"}, task)["f"].status is Status.ERROR


def test_python_is_found_under_its_own_name_unless_that_hides_a_convention():
    text = SIGMOID + COST.replace("costFunction", "loss") + GRADIENT
    result = mark({"a.py": text}, assignment("costFunction"))["costFunction"]
    assert result.status is Status.RIGHT and "costFunction=loss" in result.notes[0]
    wrong = mark({"a.py": text.replace("-np", "np")}, assignment("costFunction"))["costFunction"]
    assert (wrong.status, wrong.cause) == (Status.PARTLY, "a flipped sign")
    other = mark({"a.py": "def plot(a, b, c): return 1"}, assignment("costFunction"))
    assert other["costFunction"].status is Status.MISSING
    files = {"a.py": "def best(T, X): return (T[:, 0] + X @ T[:, 1:].T).argmax(1)"}
    (result,) = mark(files, assignment("predictOneVsAll", against=None, suite="ex3")).values()
    assert result.status is Status.MISSING
    assert result.accepted_with == ["--map predictOneVsAll=best", "--zero-based predictOneVsAll.p"]


def test_one_hot_labels_are_found_and_earn_points_once_declared(tmp_path):
    solution = "function J = misses(P, y, classes)\nJ = sum(sum(P .* (y != 1:classes)));\nend"
    write(tmp_path, {"misses.m": solution})
    spec = "P: m x k, y: m x 1 in 1..k, classes: in k..k"
    options = {"against": str(tmp_path), "inputs": spec}
    files = {"a.py": "def loss(P, Y, classes): return (P * (1 - Y[:, :classes])).sum()"}
    mapping = "misses=loss(P, y == 1:classes, classes)"
    undeclared = mark(files, assignment("misses", **options))["misses"]
    assert undeclared.status is Status.MISSING and mapping in undeclared.private
    task = assignment("misses", mapping=mapping, **options)
    assert mark(files, task)["misses"].status is Status.RIGHT
    wrong = {"a.py": files["a.py"].replace("1 - ", "")}
    assert mark(wrong, task)["misses"].status is Status.WRONG


def test_a_gradient_is_found_beside_the_cost_that_is_called():
    files = {
        "old/both.py": SIGMOID + COST.replace("costFunction", "loss") + GRADIENT,
        "new/a.py": "from old.both import loss\n"
        "def costFunction(X, y, theta): return loss(X, y, theta)",
        "new/fit.py": "from old.both import gradient",
    }
    assert mark(files, assignment("costFunction"))["costFunction"].status is Status.RIGHT


def test_another_gradient_that_cannot_load_costs_nothing():
    other = "DATA = np.loadtxt('absent.txt')\ndef costGrad(X, y, theta): return DATA @ theta\n"
    marks = mark({"a.py": SIGMOID + COST + other + GRADIENT}, assignment("costFunction"))
    assert marks["costFunction"].status is Status.RIGHT


def test_a_function_is_told_of_the_notebooks_data_that_it_reads():
    cells = "import numpy as np", "Z = np.ones(77)", "def sigmoid(z): return 1 / (Z + np.exp(-z))"
    result = mark({"a.ipynb": notebook(*cells)})["sigmoid"]
    assert result.status is Status.ERROR and "It reads Z from outside" in result.notes[-1]


def test_names_that_numpy_dropped_run_as_todays():
    old = SIGMOID.replace("np.exp(-z)", "np.exp(-np.array(z, np.float)) + 1 / np.Inf")
    assert mark({"a.py": old})["sigmoid"].status is Status.RIGHT
    text = "a = np.mat(b.as_matrix())  # np.float\nc = 'np.int', my.float\n"
    assert with_todays_names(text, has_rotations=False) == text.replace(
        "np.mat(b.as_matrix", "np.asmatrix(b.to_numpy"
    )
    assert "as_matrix" in with_todays_names(text, has_rotations=True)
