"""fmincg's interface, and the rules that the recordings do not reach."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import rosen, rosen_der

from pyoctave_ml import fmincg
from pyoctave_ml.compat.extrema import larger, smaller
from tests.port.recorded import in_octave


def valley(x):
    return rosen(np.ravel(x)), rosen_der(np.ravel(x))


@pytest.mark.parametrize("shape", [(2,), (2, 1), (1, 2)])
def test_points_keep_the_shape_of_the_start(shape):
    seen = set()
    X, fX, i = fmincg(lambda x: seen.add(x.shape) or valley(x), np.zeros(shape))
    assert seen == {shape}
    assert_allclose(X, np.ones(shape), strict=True)
    assert fX.shape[1] == 1
    assert type(i) is int


def test_a_number_stays_a_number_and_a_value_may_be_an_array():
    X = fmincg(lambda x: (np.array([[(x - 3) ** 2]]), [2 * (x - 3)]), 0).X
    assert isinstance(X, float)
    assert_allclose(X, 3)


def test_extra_parameters_are_passed_on_even_if_none():
    seen = []
    fmincg(lambda x, *rest: seen.append(rest) or valley(x), [0, 0], [], 1, None, 3, 4, 5)
    assert set(seen) == {(1, None, 3, 4, 5)}


def test_an_objective_may_overwrite_its_argument_and_reuse_its_gradient():
    start, gradient = np.zeros(2), np.empty(2)

    def careless(x):
        value, gradient[:] = valley(x)
        x[:] = np.nan
        return value, gradient

    assert_array_equal(fmincg(careless, start).fX, fmincg(valley, start).fX)
    assert not start.any()


def test_only_the_objectives_own_arithmetic_warns():
    with np.errstate(all="raise"):
        assert fmincg(lambda x: (1.0, [1e200, np.inf]), [0, 0]).fX.shape == (0, 0)
        with pytest.raises(FloatingPointError):
            fmincg(lambda x: (np.log(x), x), 0)


def test_it_is_quiet_unless_asked(capsys):
    fmincg(valley, [0, 0], {"MaxIter": 2})
    assert capsys.readouterr().out == ""
    fX = fmincg(valley, [0, 0], {"maxiter": 2, "display": "iter"}).fX[:, 0]
    lines = [f"Iteration    {i} | Cost: {cost:.6e}" for i, cost in enumerate(fX, 1)]
    assert capsys.readouterr().out.splitlines() == lines


def test_lengths_agree_with_octave_in_two_dimensions(tmp_path):
    lengths = [0, 1, 8, -1, -2, -7, -20, -6.5, [5, 0.1], np.array([-15, 4])]
    body = """f = @(x) deal(100 * (x(2) - x(1)^2)^2 + (1 - x(1))^2, ...
            [-400 * x(1) * (x(2) - x(1)^2) - 2 * (1 - x(1)); 200 * (x(2) - x(1)^2)]);
        out = cell(1, 3); [out{:}] = fmincg(f, [-1.2; 1], c)"""
    options = [{"MaxIter": length} for length in lengths]
    for each, (X, fX, i) in zip(options, in_octave(body, options, tmp_path), strict=True):
        ours = fmincg(valley, [[-1.2], [1]], each)
        assert_allclose(ours.X, X, rtol=1e-9, strict=True)
        assert_allclose(ours.fX, fX, rtol=1e-9, strict=True)
        assert ours.i == i


@pytest.mark.parametrize("extreme", [larger, smaller])
def test_max_and_min_skip_nan(extreme):
    assert extreme(np.nan, 2.0) == extreme(2.0, np.nan) == 2
