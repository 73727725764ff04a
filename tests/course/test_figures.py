"""Figures that Octave gives on the course's own data."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from pyoctave_ml import fminunc, load, optimset
from pyoctave_ml.course import ex1, ex2, ex4, ex5, ex6, ex7, ex8


def assert_figures(ours, expected):
    """The figures have ten digits."""
    assert_allclose(np.ravel(ours), expected, rtol=5e-10)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def table(path):
    data = load(path)
    return with_ones(data[:, :-1]), data[:, -1]


def test_ex1(course_data):
    X, y = table(course_data / "ex1data1.txt")
    assert_figures(ex1.computeCost(X, y, [0, 0]), 32.07273388)
    assert_figures(ex1.computeCost(X, y, [-1, 2]), 54.24245508)
    assert_figures(ex1.gradientDescent(X, y, [0, 0], 0.01, 1500).theta, [-3.630291439, 1.16636235])
    theta = ex1.normalEqn(*table(course_data / "ex1data2.txt"))
    assert_figures(theta, [89597.90954, 139.210674, -8738.019112])


@pytest.mark.parametrize(
    ("file", "lambda_", "accuracy"),
    [("ex2data1.txt", 0, 89.0), ("ex2data2.txt", 1, 83.0508), ("ex2data2.txt", 0, 86.4407)],
)
def test_ex2(course_data, file, lambda_, accuracy):
    X, y = table(course_data / file)
    if file == "ex2data2.txt":
        X = ex2.mapFeature(X[:, 1], X[:, 2])
    options = optimset("GradObj", "on", "MaxIter", 400)
    theta = fminunc(lambda t: ex2.costFunctionReg(t, X, y, lambda_), 0 * X[0], options).x
    assert round(100 * np.mean(ex2.predict(theta, X) == y), 4) == accuracy


def test_ex4():
    J, _ = ex4.nnCostFunction(np.arange(1, 13) / 10, 2, 2, 2, [[1, 2], [3, 4]], [1, 2], 1)
    assert_figures(J, 4.10299022209)


def test_ex5(course_data):
    data = load(course_data / "ex5data1.mat")
    J, grad = ex5.linearRegCostFunction(with_ones(data["X"]), data["y"], [1, 1], 1)
    assert_figures([J, *grad], [303.9931922, -15.30301567, 598.2507442])


def test_ex6():
    assert_figures(ex6.gaussianKernel([1, 2, 1], [0, 4, -1], 2), 0.3246524674)


def test_ex7(course_data):
    X = load(course_data / "ex7data2.mat")["X"]
    idx = ex7.findClosestCentroids(X, [[3, 3], [6, 2], [8, 5]])
    assert idx[:3].tolist() == [[1], [3], [2]]
    assert_figures(ex7.computeCentroids(X, idx, 3)[0], [2.428301112, 3.157924177])
    X = ex1.featureNormalize(load(course_data / "ex7data1.mat")["X"]).X_norm
    U, _ = ex7.pca(X)
    assert_figures(U[:, 0], [-0.7071067812, -0.7071067812])
    assert_figures(ex7.projectData(X, U, 1)[0], 1.481273909)


def test_ex8_anomalies(course_data):
    data = load(course_data / "ex8data1.mat")
    pval = ex8.multivariateGaussian(data["Xval"], *ex8.estimateGaussian(data["X"]))
    assert_figures(ex8.selectThreshold(data["yval"], pval), [8.990852779e-05, 0.875])


@pytest.mark.parametrize(("lambda_", "J"), [(0, 22.22460373), (1.5, 31.34405624)])
def test_ex8_movies(course_data, lambda_, J):
    data = load(course_data / "ex8_movies.mat") | load(course_data / "ex8_movieParams.mat")
    params = np.concatenate([data["X"][:5, :3].ravel("F"), data["Theta"][:4, :3].ravel("F")])
    cost = ex8.cofiCostFunc(params, data["Y"][:5, :4], data["R"][:5, :4], 4, 5, 3, lambda_)
    assert_figures(cost.J, J)
