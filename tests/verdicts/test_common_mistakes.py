"""Small inputs on which mistakes that people really make show. Each mistake is a planted bug, so
the harness is known to catch it; here it gives its wrong value, and the port and Octave the right.
"""

import numpy as np
import pytest

from pyoctave_ml import load
from pyoctave_ml.course.ex2 import mapFeature
from pyoctave_ml.harness import OctaveFunction
from pyoctave_ml.harness.suites import CATALOGUE
from tests.verdicts.proof import groups_named

X, Y, THETA = np.array([[1.0, 1], [1, 2]]), np.array([1.0, 3]), np.array([0.0, 1])
NETWORK = (np.arange(1, 13) / 10, 2, 2, 2, np.array([[1.0, 2], [3, 4]]), np.array([1, 2]), 1)


def planted(suite, function, what):
    (group,) = groups_named(suite)
    bug = next(s for s in group.solutions if (s.function, s.what) == (function, what))
    return bug.functions()[function]


def output(result, place):
    return np.ravel(result[place] if isinstance(result, tuple) else result)


def assert_right(suite, function, arguments, place, right):
    suite = CATALOGUE.named(suite)
    with OctaveFunction(suite.signature(function).file, path=suite.folders) as octave:
        for implementation in octave, suite.port(function).function:
            values = output(implementation(*arguments), place)[: np.size(right)]
            assert values == pytest.approx(right, rel=1e-11)


@pytest.mark.parametrize(
    ("suite", "function", "what", "arguments", "place", "wrong", "right"),
    [
        ("ex1", "computeCost", "(m,1) minus (m,)", (X, Y, THETA), 0, 1.5, 0.25),
        ("ex1", "computeCost", "* for @", (X, Y, THETA), 0, [0.25, 0.5, 0.5, 0.25], 0.25),
        (
            "ex1", "featureNormalize", "std divides by N",
            (np.array([[1.0], [3], [4], [6]]),), 2, 1.80278, 2.08166599947,
        ),
        (
            "classifier", "predictOneVsAll", "0-based labels",
            (np.ones((1, 1)), np.array([[0.1], [0.2], [0.7]])), 0, 2, 3,
        ),
        ("ex4", "nnCostFunction", "row-major", NETWORK, 0, 3.93465, 4.10299022209),
        (
            "ex5", "linearRegCostFunction", "the penalty not squared",
            (X, Y, np.array([0.0, 2]), 1), 0, 1.0, 1.5,
        ),
        (
            "classifier", "lrCostFunction", "an epsilon in the log",
            (np.array([-6.0]), np.ones((1, 1)), np.ones(1), 0), 0, 6.002435, 6.00247568514,
        ),
    ],
)  # fmt: skip
def test_small_input(suite, function, what, arguments, place, wrong, right):
    result = planted(suite, function, what)(*arguments)
    assert output(result, place) == pytest.approx(wrong, abs=5e-6)
    assert_right(suite, function, arguments, place, right)


@pytest.fixture
def chips(course_data):
    table = load(course_data / "ex2data2.txt")
    return np.ones(28), mapFeature(table[:, 0], table[:, 1]), table[:, 2], 10


def test_the_second_weight_spared(chips):
    _, grad = planted("ex2", "costFunctionReg", "the second weight spared")(*chips)
    assert grad[:2] == pytest.approx([0.43079, 0.07661], abs=5e-6)
    assert_right("ex2", "costFunctionReg", chips, 1, [0.346045073679, 0.161351919281])


def test_the_callers_theta_edited(chips):
    for _ in range(2):
        assert_right("ex2", "costFunctionReg", chips, 0, 3.16450933162)
    wrong = planted("ex2", "costFunctionReg", "the caller's theta edited")
    assert [wrong(*chips)[0] for _ in range(2)] == pytest.approx([3.16451, 2.88514], abs=5e-6)


def test_labels_do_not_load_as_uint8(course_data):
    assert -load(course_data / "ex6data1.mat")["y"][0, 0] == -1
