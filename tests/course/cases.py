"""Calls of the course's functions: ordinary ones, edges, and sizes that take the faster paths."""

import numpy as np

SHAPES = [(9, 3), (1, 3), (6, 1), (4, 4), (1, 1)]
NAN, INF = np.nan, np.inf


def ex1(rng):
    yield ("warmUpExercise",)
    for m, n in [*SHAPES, (2000, 4)]:
        X, y, theta = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=n)
        for twin in ("", "Multi"):
            yield "computeCost" + twin, X, y, theta
            yield "gradientDescent" + twin, X, y, theta, 0.05, 40
        yield "featureNormalize", X
        yield "normalEqn", X, y
    yield "gradientDescent", X, y, theta[None], 0.05, 0
    yield "gradientDescent", X, X @ theta + 1e-4 * y, theta, 0.05, 40  # X'X would lose J's digits.
    yield "gradientDescent", np.where(X > 3, NAN, X), y, theta, 0.05, 40
    yield "gradientDescent", X, np.where(y > 2, INF, y), theta, 0.05, 40
    yield "featureNormalize", X + 1e3
    yield "featureNormalize", np.tile([1, 0.1, 0, 0.7], (30, 1))
    yield "featureNormalize", [[1, NAN, INF], [2, 3, 4]]
    yield "normalEqn", [[1, 2, 3], [1, 4, 5], [1, 0, 1], [1, 7, 8]], [1, 2, 3, 5]
    # Singular values on either side of Octave's cutoff, where NumPy's falls elsewhere.
    yield "normalEqn", np.diag([1, 2.5e-8]), [1, 1]
    yield "normalEqn", np.diag([1] * 9 + [4e-8]), np.ones(10)
    yield "normalEqn", np.zeros((2, 2)), [1, 1]
    yield "normalEqn", [[1, NAN], [1, 2]], [1, 1]


def ex2(rng):
    for m, n in SHAPES:
        X, y, theta = rng.normal(size=(m, n)), rng.integers(0, 2, m), rng.normal(size=n)
        yield "sigmoid", X
        yield "costFunction", theta, X, y
        yield "costFunctionReg", theta, X, y, 2
        yield "predict", theta, X
        yield "mapFeature", X[:, 0], rng.normal(size=m)
    yield "costFunction", [0, 50], [[1, 1], [1, -1]], [1, 0]
    yield "predict", [1], [[0], [-1e-17], [-1e-9], [NAN]]
    yield "mapFeature", [0, -2, NAN], [0, 0, 1]


def ex3(rng):
    for m, n in SHAPES:
        X, y = rng.normal(size=(m, n)), rng.choice([1, 3], m)
        yield "lrCostFunction", rng.normal(size=n), X, y == 1, 2
        # Every class has examples on both sides, so that each training converges.
        yield "oneVsAll", np.vstack([X, -X, X / 2]), np.repeat([1, 2, 3], m), 3, 5
        for labels, hidden in [(4, 3), (1, 2), (3, 1)]:
            yield "predictOneVsAll", rng.normal(size=(labels, n + 1)), X
            Theta1 = rng.normal(size=(hidden, n + 1))
            yield "predict", Theta1, rng.normal(size=(labels, hidden + 1)), X
    yield "predict", [[0, 1]], [[40, 0], [50, 0], [45, 0]], [[1], [2]]
    yield "predict", [[0, 1]], [[NAN, 0], [1, 0], [1, 0]], [[1], [NAN]]


def ex4(rng):
    for m, n in [*SHAPES, (3000, 400)]:
        X = rng.normal(size=(m, n))
        for labels, hidden in [(4, 3), (1, 2), (3, 1)]:
            params = rng.normal(size=hidden * (n + 1) + labels * (hidden + 1))
            y = rng.integers(1, max(labels, 2), m)  # The last label is absent.
            if m < 100 or labels == 4:
                yield "nnCostFunction", params, n, hidden, labels, X, y, 1.5
        yield "sigmoidGradient", X[:9]
        yield "debugInitializeWeights", min(m, 90), n
    yield "nnCostFunction", [[0, 1, 99, 0]], 1, 1, 1, [[1]], [1.0], 0
    yield "sigmoidGradient", [[-800, 40, NAN]]
    yield "predict", [[0, 1]], [[1, -2], [-1, 2]], [[-1], [0], [1]]


def ex5(rng):
    for m, n in [*SHAPES, (2000, 4)]:
        X, y, Xval = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=(3, n))
        yield "linearRegCostFunction", X, y, rng.normal(size=n), 2
        yield "trainLinearReg", X, y, 3
        yield "polyFeatures", y, n
        if m >= n:
            yield "validationCurve", X, y, Xval, [1, 2, 3]
        yield "learningCurve", X[:5], y[:5], Xval, [1, 2, 3], 3
    yield "trainLinearReg", X, 0 * y, 0
    yield "trainLinearReg", X, np.where(y > 2, INF, y), 0
    yield "polyFeatures", [0, -2, INF], 5


def ex6(rng):
    for n in (1, 5):
        x1, x2 = rng.normal(size=(2, n))
        yield "gaussianKernel", x1[None], x2, 0.7
        yield "linearKernel", x1, x2[None]
    yield "gaussianKernel", x1, x1, 0
    yield "gaussianKernel", x1, x2, 0
    for words in ([], [1899], [3, 1, 3]):
        yield "emailFeatures", words


def ex7(rng):
    for m, n in [*SHAPES, (20_000, 3)]:
        X, grid = rng.normal(size=(m, n)), rng.integers(0, 3, (m, n))
        for K in (1, 4):
            centroids = rng.normal(size=(K, n))
            yield "findClosestCentroids", X, centroids
            yield "findClosestCentroids", grid + 1e9, rng.integers(0, 3, (K, n)) + 1e9
            yield "computeCentroids", X, rng.integers(1, K + 1, m), K + 1
            yield "runkMeans", X, centroids, 6, False
        yield "runkMeans", grid, np.vstack([grid[:2], grid[:1]]), 3, False
        yield "pca", X
        U = rng.normal(size=(n, n))
        for K in {1, n}:
            yield "projectData", X, U, K
            yield "recoverData", X[:, :K], U, K
    yield "runkMeans", X[:5], centroids, 0, False
    yield "findClosestCentroids", [[1, 1], [NAN, 0]], [[NAN, NAN], [9, 9], [INF, 0]]
    yield "computeCentroids", np.where(X > 4, NAN, X), rng.integers(1, 30, m), 30


def ex8(rng):
    for m, n in [*SHAPES, (20_000, 3), (3, 20_000)]:
        X, R = rng.normal(size=(m, n)), rng.random((m, n)) < 0.6
        yield "estimateGaussian", X
        for mask in (R, 1.0 * R):
            yield "cofiCostFunc", rng.normal(size=(m + n) * 2), X, mask, n, m, 2, 1.5
            yield "normalizeRatings", X, mask
        if n < 100:
            A = rng.normal(size=(n + 3, n))
            for Sigma2 in (rng.random(n) + 0.5, A.T @ A):
                yield "multivariateGaussian", X, rng.normal(size=n), Sigma2
    yield "normalizeRatings", [[NAN, 2, 4], [1, 2, 3]], [[0, 1, 1], [0, 0, 0]]
    yield "multivariateGaussian", [[1e-10, 1]], [0, 0], [1e-20, 1]
    yield "multivariateGaussian", [[1e-10, 1]], [0, 0], np.diag([1e-20, 1])
    yield "multivariateGaussian", [[1, 1]], [0, 0], [0, 1]
    for m in (1, 2, 5, 8, 40):
        yield "selectThreshold", rng.integers(0, 2, m), rng.random(m) ** 4
        yield "selectThreshold", rng.integers(0, 2, m), rng.integers(0, 5, m) / 10
    yield "selectThreshold", [0, 0], [1, 2]
    yield "selectThreshold", [0, 1], [1, 2]
    yield "selectThreshold", [1, 0], [2, 2]
    yield "selectThreshold", [1, 0, 1], [1, 2, NAN]
    yield "selectThreshold", [1, 0, 0], [1, 2, INF]
    # Here the last step overshoots the greatest density, which must stay unflagged.
    overshooting = next(p for p in np.sort(rng.random((9999, 2))) if _last_step(*p) > p[1])
    yield "selectThreshold", [1, 1], overshooting


def _last_step(low, high):
    return low + 1000 * ((high - low) / 1000)
