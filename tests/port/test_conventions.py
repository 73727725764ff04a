"""Shapes, types, labels and errors, as users meet them."""

import doctest
import inspect
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.optimize import minimize

from pyoctave_ml import (
    costFunctionReg,
    fmincg,
    lrCostFunction,
    oneVsAll,
    optimset,
    predictOneVsAll,
    sigmoid,
)
from tests.support import ROOT

pytestmark = pytest.mark.filterwarnings("error")

X = np.column_stack([np.ones(5), np.arange(1, 16).reshape(3, 5).T / 10])
THETA, Y, LABELS = np.array([-2.0, -1, 1, 2]), np.array([1, 0, 1, 0, 1]), np.array([1, 2, 3, 1, 2])
for array in (X, THETA, Y, LABELS):
    array.setflags(write=False)
SHAPES = [(-1,), (-1, 1), (1, -1)]


@pytest.mark.parametrize("cost", [lrCostFunction, costFunctionReg])
@pytest.mark.parametrize("theta_shape", SHAPES)
@pytest.mark.parametrize("y_shape", SHAPES)
def test_a_vector_may_lie_any_way(cost, theta_shape, y_shape):
    J, grad = cost(THETA.reshape(theta_shape), X, Y.reshape(y_shape), 3)
    assert type(J) is float
    assert_allclose(J, 2.534819, atol=1e-6)
    expected = np.reshape([0.146561, -0.548558, 0.724722, 1.398003], theta_shape)
    assert_allclose(grad, expected, atol=1e-6, strict=True)


@pytest.mark.parametrize("kind", [np.ndarray.tolist, sparse.coo_array, lambda X: X.astype(object)])
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32])
def test_anything_array_like_is_computed_in_float64(kind, dtype):
    J, grad = lrCostFunction(THETA.astype(np.int8), kind(X), Y.astype(dtype), np.array([[3]]))
    expected = lrCostFunction(THETA, X, Y, 3)
    assert_allclose([J, *grad], [expected.J, *expected.grad], rtol=1e-14)


def test_only_lr_cost_function_takes_the_first_column_for_ones():
    assert lrCostFunction([0], [[2], [4]], [0, 0], 1).grad == 0.5
    assert costFunctionReg([0], [[2], [4]], [0, 0], 1).grad == 1.5


def test_saturation_is_quiet():
    assert np.isnan(lrCostFunction([0, 50], [[1, 1], [1, -1]], [1, 0], 0).J)
    assert np.isposinf(lrCostFunction([0, 50], [[1, 1], [1, -1]], [0, 0], 0).J)
    assert sigmoid([[-800, 0, 40]]).tolist() == [[0, 0.5, 1]]
    assert (sigmoid(-800), type(sigmoid(np.uint8(1)))) == (0, float)


def test_a_cost_suits_scipy():
    best = minimize(costFunctionReg, np.zeros(4), args=(X, Y, 1), jac=True)
    assert_allclose(best.x, fmincg(costFunctionReg, np.zeros(4), {}, X, Y, 1).X, atol=1e-3)


@pytest.fixture
def p():
    return predictOneVsAll(np.eye(3)[[0, 1, 2, 0, 0]], np.eye(3))


@pytest.mark.parametrize("shape", SHAPES)
def test_accuracy_never_broadcasts(p, shape):
    y = LABELS.reshape(shape)
    assert (p.shape, p.dtype.kind) == ((5, 1), "i")
    for right in (p == y, y == p, p == y.tolist(), p - 1 == y - 1, np.isclose(p, y), ~(p != y)):
        assert right.shape == y.shape
        assert np.mean(right) == 0.8
    assert np.sum((p == 1) & (y == 1)) == 2
    p -= y
    assert p.tolist() == [[0], [0], [0], [0], [-1]]


DERIVED = [
    lambda p: np.where(p == 3, 0, p),
    lambda p: np.where(p == LABELS, p, 0),
    lambda p: np.where(p == 3, LABELS, p),
    lambda p: np.select([p == 1, p == 2], [LABELS, p], LABELS),
    lambda p: np.choose(p - 1, [LABELS, p, 7]),
    lambda p: np.concatenate([p[:2], p[2:]]),
    lambda p: np.vstack([p[:1], p[1:]]),
    lambda p: np.append(p[:2], p[2:]),
    lambda p: np.block([[p[:2, :1]], [p[2:, :1]]]),
    lambda p: np.r_[p[:2], p[2:]],
    lambda p: np.pad(p[1:], [(1, 0), (0, 0)]),
    lambda p: np.insert(np.delete(p, 0, axis=0), 0, 1, axis=0),
    lambda p: np.sort(p, axis=0),
    lambda p: np.roll(p, 1),
    lambda p: np.copy(p),
    lambda p: np.isin(p, [1, 2]),
    lambda p: np.digitize(p, [2]),
    lambda p: np.interp(p, [1, 3], [0, 2]),
    lambda p: np.clip(p, 1, 2),
    lambda p: np.unique(p, return_inverse=True)[1],
    lambda p: p.cumsum(axis=0),
    lambda p: divmod(p, 2)[1],
    lambda p: p.ravel() - 1,
    lambda p: p.T - 1,
]


@pytest.mark.parametrize("derive", DERIVED)
def test_what_is_derived_from_predictions_never_broadcasts(p, derive):
    flat = np.asarray(p).ravel()
    try:
        expected = derive(flat)
    except (IndexError, ValueError):  # It asks for two dimensions.
        expected = derive(flat[:, None])
    for shape in (5,), (5, 1), (1, 5):
        right = derive(p) == LABELS.reshape(shape)
        assert right.shape == shape
        assert right.ravel().tolist() == (expected.ravel() == LABELS).tolist()


def test_what_is_no_prediction_stays_a_plain_array(p):
    matrix = np.where(p == 1, np.ones((5, 2)), [7, 8])
    assert matrix.shape == (5, 2)
    for other in matrix, np.where(p > 0)[0], np.flatnonzero(p), np.hstack([p, p]), p == LABELS:
        assert type(other) is np.ndarray


def test_predictions_refuse_another_length_and_are_otherwise_an_array(p):
    with pytest.raises(ValueError, match="cannot pair 5 predictions with a vector that is 4x1"):
        np.mean(p == LABELS[:4])
    assert (p * np.ones((5, 2))).shape == (5, 2)
    assert (p.max(), (p.T @ p).item(), np.sum(p[0] == LABELS)) == (3, 16, 2)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (sigmoid, ["1"], "z must be real numbers, not text"),
        (sigmoid, [1j], "z must be real numbers, not complex"),
        (sigmoid, [[1, None]], "z must be real numbers"),
        (sigmoid, [[[1], [1, 2]]], "z must be real numbers, in rows of equal length"),
        (sigmoid, [np.ma.masked_equal([1, 2], 2)], "z has masked elements"),
        (lrCostFunction, [THETA[:3], X, Y, 1], "X is 5x4 but theta has 3 elements"),
        (lrCostFunction, [THETA, X[:, 1:], Y, 1], "X is 5x3 .*add the column of ones"),
        (costFunctionReg, [THETA, X, Y[:1], 1], "X is 5x4 but y has 1 element;"),
        (costFunctionReg, [np.eye(2), X, Y, 1], "theta must be a vector, but it is 2x2"),
        (costFunctionReg, [THETA, X[None], Y, 1], "X must be a matrix, but it is 1x5x4"),
        (costFunctionReg, [THETA, X, Y, [1, 2]], "lambda must be one number"),
        (oneVsAll, [X, LABELS - 1, 3, 1], r"y must .* element 1 of 5 is 0; .* pass y \+ 1"),
        (oneVsAll, [X, LABELS + 0.5, 4, 1], "y must .* is 1.5; renumber"),
        (oneVsAll, [X, LABELS * np.nan, 3, 1], "y must .* is nan; renumber"),
        (oneVsAll, [X, LABELS, 2, 1], "y must .* is 3; num_of_classes is 2"),
        (oneVsAll, [X, LABELS, 0.1, 3], "num_of_classes must be a whole number"),
        (oneVsAll, [X, LABELS[:4], 3, 1], "X is 5x4 but y has 4 elements"),
        (oneVsAll, [X[:, 1:], LABELS, 3, 1], "X is 5x3 and its first column is not all ones; add"),
        (oneVsAll, [X[:0], [], 3, 1], "X is 0x4; give at least one example"),
        (predictOneVsAll, [X[:, 1:], X[:2]], "X is 5x3 but all_theta is 2x4; add the column"),
        (predictOneVsAll, [X, X[:0]], "all_theta is 0x4"),
        (fmincg, ["cost", THETA], "f must be a function, not str"),
        (fmincg, [np.sum, THETA], "f must return two outputs"),
        (fmincg, [lambda x: (x, x), THETA], "the value from f must be one number"),
        (fmincg, [lambda x: (0, x[1:]), THETA], "X has 4 elements but the gradient from f has 3"),
        (fmincg, [np.sum, THETA, 50], "options must be a dict"),
        (fmincg, [np.sum, THETA, {"MaxIter": [1, 2, 3]}], "MaxIter must be a number or a pair"),
    ],
)
def test_bad_input_names_the_function_and_the_cause(function, arguments, message):
    with pytest.raises(ValueError, match=f"^{function.__name__}: {message}"):
        function(*arguments)


@pytest.mark.parametrize("function", [sigmoid, fmincg, oneVsAll, optimset])
def test_the_examples_in_docstrings(function):
    failed, attempted = doctest.testmod(inspect.getmodule(function))
    assert attempted and not failed


def test_importing_starts_nothing_and_needs_only_numpy():
    code = """
import sys, threading, numpy.random
before, started = set(sys.modules), []
starts = ("subprocess", "os.fork", "os.exec", "os.posix_spawn", "os.system", "socket")
sys.addaudithook(lambda event, _: event.startswith(starts) and started.append(event))
from pyoctave_ml import *
new = {name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
print(sorted(new - {"numpy"}), started, threading.active_count())
"""
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert printed.strip() == "['pyoctave_ml'] [] 1"
