"""What the comparison with the .m files cannot show: chance, callbacks, shapes and errors."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pyoctave_ml.course import ex1, ex2, ex3, ex4, ex5, ex6, ex7, ex8

X = np.array([[1.0, 2], [1, 3], [1, 7]])
Y = [1, 2, 2]


def test_random_weights_fill_their_range_and_vary():
    W = ex4.randInitializeWeights(40, 25)
    assert W.shape == (25, 41)
    assert -0.12 <= W.min() < -0.11 and 0.11 < W.max() <= 0.12
    assert (ex4.randInitializeWeights(40, 25) != W).all()
    assert_array_equal(*(ex4.randInitializeWeights(2, 3, rng=1) for _ in range(2)))


def test_initial_centroids_are_distinct_rows_and_vary():
    rows = np.arange(12).reshape(6, 2)
    assert sorted(ex7.kMeansInitCentroids(rows, 6).tolist()) == rows.tolist()
    assert len({ex7.kMeansInitCentroids(rows, 1).item(0) for _ in range(300)}) == 6
    assert_array_equal(*(ex7.kMeansInitCentroids(rows, 4, rng=1) for _ in range(2)))


@pytest.mark.parametrize("shape", [(4,), (4, 1), (1, 4), (2, 2)])
def test_numerical_gradient_is_central_with_a_step_of_1e_4(shape):
    def cubes(t):
        assert t.shape == shape
        return np.sum(t**3)

    theta = np.array([0.1, 0.2, -0.3, 0]).reshape(shape)
    numgrad = ex4.computeNumericalGradient(cubes, theta)
    assert_allclose(numgrad, 3 * theta**2 + 1e-8, rtol=0, atol=1e-12, strict=True)


def test_numerical_gradient_checks_backpropagation():
    def cost(params):
        return ex4.nnCostFunction(params, 2, 3, 2, X, Y, 3)

    params = np.sin(np.arange(17))
    assert_allclose(ex4.computeNumericalGradient(cost, params), cost(params).grad, atol=1e-8)


@pytest.mark.parametrize("shape", [(4,), (4, 1), (1, 4)])
def test_outputs_that_mirror_an_argument_have_its_shape(shape):
    theta, wide = np.ones(shape), np.hstack([X, X])
    assert ex1.gradientDescent(wide, Y, theta, 0.01, 2).theta.shape == shape
    assert ex4.nnCostFunction(theta, 1, 1, 1, X[:, 1], [1, 1, 1], 0).grad.shape == shape
    assert ex5.linearRegCostFunction(wide, Y, theta, 1).grad.shape == shape
    assert ex8.cofiCostFunc(theta, Y, [1, 0, 1], 1, 3, 1, 0).grad.shape == shape


@pytest.mark.parametrize(
    "labels",
    [
        lambda: ex2.predict([-2.5, 1], X) + 1,
        lambda: ex3.predictOneVsAll([[2.5, -1], [-2.5, 1]], X[:, 1]),
        lambda: ex3.predict([-2.5, 1], [[1, -2], [-1, 2]], X[:, 1]),
        lambda: ex7.findClosestCentroids(X, X[:2]),
        lambda: ex7.runkMeans(X, X[:2], 1).idx,
    ],
)
def test_accuracy_does_not_broadcast(labels):
    assert labels().shape == (3, 1)
    assert np.mean(labels() == np.array(Y)) == 1


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (ex1.computeCost, (X, Y, [1, 2, 3]), "X is 3x2 but theta has 3 elements; add the column"),
        (ex1.computeCostMulti, (X, [1], [1, 2]), "X is 3x2 but y has 1 element"),
        (ex1.gradientDescent, (X, Y, [0, 0], 1, 2.5), "num_iters must be a whole number"),
        (ex1.gradientDescentMulti, (X, X, [0, 0], 1, 2), "y must be a vector"),
        (ex1.featureNormalize, (X[:0],), "X is 0x2; give at least one example"),
        (ex1.normalEqn, (X, ["a"] * 3), "y must be real numbers"),
        (ex2.costFunction, ([0], X, Y), "X is 3x2 but theta has 1 element"),
        (ex2.predict, (Y, X), "X is 3x2 but theta has 3 elements; add the column"),
        (ex2.mapFeature, (Y, [1]), "X1 has 3 elements but X2 has 1 element"),
        (ex3.oneVsAll, (X, Y, 1, 0), "num_labels is 1"),
        (ex3.predict, (X, X, X), "X is 3x2 but Theta1 is 3x2"),
        (ex3.predict, (X, X, Y), "Theta1 is 3x2 but Theta2 is 3x2"),
        (ex4.nnCostFunction, (Y, 2, 1, 2, X, Y, 0), "layers of 2, 1 and 2 units need 7"),
        (ex4.nnCostFunction, ([0] * 7, 2, 1, 2, X, [0, 1, 1], 0), "pass y + 1"),
        (ex4.nnCostFunction, ([0] * 7, 2, 1, 2, X, [1], 0), "X is 3x2 but y has 1 element"),
        (ex4.nnCostFunction, ([0] * 6, 1, 1, 2, X, Y, 0), "X is 3x2 but input_layer_size is 1"),
        (ex4.computeNumericalGradient, (1, Y), "J must be a function"),
        (ex4.computeNumericalGradient, (np.sin, Y), "the value from J must be one number"),
        (ex5.learningCurve, (X, Y, X[:, :1], Y, 0), "X is 3x2 but Xval is 3x1"),
        (ex5.validationCurve, (X, Y, X, [1]), "Xval is 3x2 but yval has 1 element"),
        (ex5.polyFeatures, (X, 2), "X must be a vector"),
        (ex6.linearKernel, (Y, [1]), "x1 has 3 elements but x2 has 1 element"),
        (ex6.emailFeatures, ([0],), "pass word_indices + 1"),
        (ex6.emailFeatures, ([1900],), "from 1 to 1899"),
        (ex7.findClosestCentroids, (X, X.T), "X is 3x2 but centroids is 2x3"),
        (ex7.computeCentroids, (X, [0, 1, 1], 2), "pass idx + 1"),
        (ex7.computeCentroids, (X, [1], 2), "X is 3x2 but idx has 1 element"),
        (ex7.kMeansInitCentroids, (X, 4), "too few rows for K = 4"),
        (ex7.pca, (ex1.featureNormalize(X).X_norm,), "constant columns"),
        (ex7.projectData, (X, np.eye(2), 3), "too few columns for K = 3"),
        (ex7.projectData, (X, np.eye(3), 1), "X is 3x2 but U(:, 1:K) is 3x1"),
        (ex7.recoverData, (X, np.eye(3), 1), "Z is 3x2 but U(:, 1:K) is 3x1"),
        (ex8.multivariateGaussian, (X, Y, Y), "X is 3x2 but mu has 3 elements"),
        (ex8.multivariateGaussian, (X, [0, 0], Y), "give 2 variances"),
        (ex8.multivariateGaussian, (X, [0, 0], [1, -1]), "determinant of Sigma2 is negative"),
        (ex8.selectThreshold, (Y, Y), "yval must be 1 for an anomaly and 0"),
        (ex8.selectThreshold, ([1], Y), "yval has 1 element but pval has 3"),
        (ex8.cofiCostFunc, ([0] * 5, X, X, 3, 2, 1, 0), "num_movies x num_users is 2x3"),
        (ex8.cofiCostFunc, (Y, X, X, 2, 3, 1, 0), "need 5"),
        (ex8.normalizeRatings, (X, X.T), "Y is 3x2 but R is 2x3"),
    ],
)
def test_errors_name_the_function_and_the_cause(function, arguments, message):
    with pytest.raises(ValueError, match=f"^{function.__name__}: .*{re.escape(message)}"):
        function(*arguments)
