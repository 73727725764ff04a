"""Which of a submission's own conventions earn points."""

import sys

import pytest

from pyoctave_ml.grading.marks import Status
from tests.grading.kit import SIGMOID, assignment, mark, write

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
