"""What is particular to calling fminunc from Python."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyoctave_ml import fminunc, optimset

pytestmark = pytest.mark.filterwarnings("error")

ON = {"GradObj": "on"}


def square(x):
    return np.sum((x - 1) ** 2), 2 * (x - 1)


@pytest.mark.parametrize("options", [None, ON, optimset("fminunc"), optimset(), {"grad": "On"}])
@pytest.mark.parametrize("shape", [(), (3,), (3, 1), (1, 3), (2, 2)])
def test_points_have_the_shape_of_x0(shape, options):
    def objective(x):
        assert np.shape(x) == shape
        return square(x)

    x, fval, info, output, grad, hess = fminunc(objective, np.full(shape, 3), options)
    n = np.size(x)
    assert_allclose(x, np.ones(shape), atol=1e-6, strict=True)
    assert (type(fval), info, hess.shape) == (float, 1, (n, n))
    assert np.shape(grad) == shape
    assert list(output) == ["iterations", "successful", "funcCount"]


def test_callers_may_write_to_what_they_are_given_and_reuse_what_they_return():
    gradient, x0 = np.empty(2), np.array([3.0, -4.0])

    def objective(x):
        value, gradient[:] = square(x)
        x[:] = 0
        return value, gradient

    def watch(x, values, state):
        x[:] = values["searchdirection"][:] = 0

    solution = fminunc(objective, x0, ON | {"OutputFcn": watch})
    assert_array_equal(solution.x, fminunc(square, [3, -4], ON).x)
    assert x0.tolist() == [3, -4]


def test_the_objective_is_called_once_at_each_point():
    points = []
    output = fminunc(lambda x: points.append(x) or square(x), [3, -4], ON).output
    assert len(points) == output["iterations"] < output["funcCount"]


def test_forward_differences_step_away_from_zero():
    points = []
    fminunc(lambda x: points.append(x) or 0, [0, -4, 0.25], {"TypicalX": [8, 1, 1]})
    assert_array_equal(points[1:] - points[0], np.diag([8, -4, 1]) * 2.0**-26)


def test_the_objective_warns_as_its_author_set_it_to():
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        fminunc(lambda x: np.log(x), 0, {"MaxIter": 1})


@pytest.mark.parametrize("options", [{"MaxIter": 1}, {"OutputFcn": lambda *_: True}])
def test_a_run_that_never_starts_has_every_output(options):
    x, fval, info, output, grad, hess = fminunc(square, [3, 1], options)
    assert (x.tolist(), fval, info) == ([3, 1], 4, -1 if "OutputFcn" in options else 0)
    assert (output["funcCount"], grad.shape, hess.tolist()) == (0, (0, 0), [[1, 0], [0, 1]])


@pytest.mark.parametrize("options", [{}, ON, ON | {"TolFun": 0, "MaxFunEvals": 10_000}])
def test_a_hessian_that_becomes_singular_raises_nothing(options):
    solution = fminunc(lambda x: (x.sum(), np.ones(3)), [1, 2, 3], options)
    assert -np.inf < solution.fval < -1e6


@pytest.mark.parametrize(
    ("fcn", "x0", "options", "message"),
    [
        ("square", [1], {}, "fcn must be a function, not str"),
        (square, ["a"], {}, "x0 must be real numbers"),
        (square, np.zeros(20_001), {}, "use fmincg"),
        (square, [1], 400, "options must be a dict"),
        (square, [1], {"GradObj": True}, "GradObj must be 'off' or 'on', not True"),
        (square, [1], {"FinDiffType": "backward"}, "must be 'forward' or 'central'"),
        (square, [1], {"MaxIter": "many"}, "MaxIter must be real numbers"),
        (square, [1], {"OutputFcn": "plot"}, "OutputFcn must be a function"),
        (square, [1, 2], {"TypicalX": [1, 2, 3]}, "x0 has 2 elements but TypicalX has 3"),
        (square, [1, 2], {"TypicalX": [1, 0]}, "finite and not 0"),
        (np.sum, [1, 2], ON, "must return the value and the gradient"),
        (np.square, [1, 2], {}, "the value from fcn must be one number"),
        (lambda x: (1, [1]), [1, 2], ON, "the gradient from fcn has 1 element"),
        (lambda x: 1j, [1], {}, "must be real numbers"),
        (lambda x: None, [1], {}, "must be real numbers"),
        (lambda x: np.nan, [1], {"FunValCheck": "on"}, "NaN value encountered"),
        (lambda x: x if x > 0.5 else -np.inf, 1, {"FunValCheck": "on"}, "Inf value encountered"),
    ],
)
def test_errors_name_the_cause(fcn, x0, options, message):
    with pytest.raises(ValueError, match=f"^fminunc: .*{re.escape(message)}"):
        fminunc(fcn, x0, options)
