"""The suites' functions in plain NumPy, to stand in for a student's failed helper.

Nothing imports this file. The grader cuts one function out of it, with what that calls, and puts it
in a sandbox. The port would not do: its modules hold the callers too, which a student could then
import. A vector comes back in the form in which the caller passed its own. A name that means
another function in one suite ends with that suite's.
"""

from __future__ import annotations

from typing import Any

import numpy as np


def _flat(vector: Any) -> Any:
    return np.asarray(vector, float).ravel()


def _like(vector: Any, given: Any) -> Any:
    return np.reshape(vector, (-1, 1)) if np.ndim(given) == 2 else np.ravel(vector)


def _with_ones(X: Any) -> Any:
    return np.insert(np.asarray(X, float), 0, 1, axis=1)


def _cost(J: Any, errors: Any, theta: Any, X: Any, lambda_: Any) -> Any:
    weights, m = np.append(0, _flat(theta)[1:]), len(errors)
    grad = (np.asarray(X).T @ errors + lambda_ * weights) / m
    return J + lambda_ * (weights @ weights) / (2 * m), grad.reshape(np.shape(theta))


def fmincg(*arguments: Any, **options: Any) -> Any:
    from pyoctave_ml import fmincg

    return fmincg(*arguments, **options)


def warmUpExercise() -> Any:
    return np.eye(5)


def computeCost(X: Any, y: Any, theta: Any) -> Any:
    return np.mean((np.asarray(X) @ _flat(theta) - _flat(y)) ** 2) / 2


def computeCostMulti(X: Any, y: Any, theta: Any) -> Any:
    return computeCost(X, y, theta)


def gradientDescent(X: Any, y: Any, theta: Any, alpha: Any, num_iters: Any) -> Any:
    history = []
    for _ in range(int(num_iters)):
        theta = theta - alpha * linearRegCostFunction(X, y, theta, 0)[1]
        history.append(computeCost(X, y, theta))
    return theta, _like(history, theta)


def gradientDescentMulti(*arguments: Any) -> Any:
    return gradientDescent(*arguments)


def featureNormalize(X: Any) -> Any:
    mu, sigma = np.mean(X, axis=0), np.std(X, axis=0, ddof=1)
    return (X - mu) / sigma, mu, sigma


def normalEqn(X: Any, y: Any) -> Any:
    return np.linalg.pinv(X.T @ X) @ X.T @ y


def sigmoid(z: Any) -> Any:
    return 1 / (1 + np.exp(-1.0 * np.asanyarray(z)))


def _logistic(theta: Any, X: Any, y: Any) -> Any:
    h, y = sigmoid(np.asarray(X) @ _flat(theta)), _flat(y)
    return np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h)), h - y


def costFunction(theta: Any, X: Any, y: Any) -> Any:
    J, errors = _logistic(theta, X, y)
    return J, (np.asarray(X).T @ errors / len(errors)).reshape(np.shape(theta))


def costFunctionReg(theta: Any, X: Any, y: Any, lambda_: Any) -> Any:
    J, errors = _logistic(theta, X, y)
    return _cost(J, errors, theta, X, lambda_)


def lrCostFunction(theta: Any, X: Any, y: Any, lambda_: Any) -> Any:
    return costFunctionReg(theta, X, y, lambda_)


def predict_ex2(theta: Any, X: Any) -> Any:
    return 1.0 * (sigmoid(X @ theta) >= 0.5)


def mapFeature(X1: Any, X2: Any) -> Any:
    powers = ((i - j, j) for i in range(7) for j in range(i + 1))
    return np.column_stack([_flat(X1) ** a * _flat(X2) ** b for a, b in powers])


def oneVsAll_classifier(X: Any, y: Any, num_labels: Any, lambda_: Any) -> Any:
    def trained(label: int) -> Any:
        def cost(theta: Any) -> Any:
            return lrCostFunction(theta, X, _flat(y) == label, lambda_)

        return fmincg(cost, np.zeros(X.shape[1]), {"MaxIter": 50})[0]

    return np.array([trained(label + 1) for label in range(int(num_labels))])


def oneVsAll(X: Any, *rest: Any) -> Any:
    return oneVsAll_classifier(_with_ones(X), *rest)


def predictOneVsAll_classifier(X: Any, all_theta: Any) -> Any:
    return sigmoid(X @ all_theta.T).argmax(axis=1) + 1


def predictOneVsAll(all_theta: Any, X: Any) -> Any:
    return predictOneVsAll_classifier(_with_ones(X), all_theta)


def predict(Theta1: Any, Theta2: Any, X: Any) -> Any:
    return sigmoid(_with_ones(sigmoid(_with_ones(X) @ Theta1.T)) @ Theta2.T).argmax(axis=1) + 1


def sigmoidGradient(z: Any) -> Any:
    return np.multiply(sigmoid(z), 1 - sigmoid(z))


def nnCostFunction(params: Any, n: Any, h: Any, k: Any, X: Any, y: Any, lambda_: Any) -> Any:
    first, second = np.split(_flat(params), [int(h * (n + 1))])
    thetas = first.reshape(-1, int(h)).T, second.reshape(-1, int(k)).T
    X, Y = _with_ones(X), _flat(y)[:, None] == np.arange(1, k + 1)
    hidden = _with_ones(sigmoid(X @ thetas[0].T))
    out = sigmoid(hidden @ thetas[1].T)
    back = ((out - Y) @ thetas[1] * hidden * (1 - hidden))[:, 1:]
    weights = np.concatenate([(t * (np.arange(t.shape[1]) > 0)).ravel("F") for t in thetas])
    loss = -(Y * np.log(out) + (1 - Y) * np.log(1 - out)).sum() + lambda_ * (weights @ weights) / 2
    grad = np.append(X.T @ back, hidden.T @ (out - Y)) + lambda_ * weights
    return loss / len(X), _like(grad / len(X), params)


def randInitializeWeights(L_in: Any, L_out: Any) -> Any:
    return np.random.default_rng().uniform(-0.12, 0.12, (int(L_out), int(L_in) + 1))


def debugInitializeWeights(fan_out: Any, fan_in: Any) -> Any:
    return np.sin(np.arange(fan_out * (fan_in + 1)) + 1).reshape(-1, int(fan_out)).T / 10


def computeNumericalGradient(J: Any, theta: Any) -> Any:
    steps = (1e-4 * row.reshape(np.shape(theta)) for row in np.eye(np.size(theta)))
    return _like([(J(theta + step) - J(theta - step)) / 2e-4 for step in steps], theta)


def linearRegCostFunction(X: Any, y: Any, theta: Any, lambda_: Any = 0) -> Any:
    errors = np.asarray(X) @ _flat(theta) - _flat(y)
    return _cost(np.mean(errors**2) / 2, errors, theta, X, lambda_)


def trainLinearReg(X: Any, y: Any, lambda_: Any = 0) -> Any:
    penalties = np.diag(lambda_ * (np.arange(X.shape[1]) > 0))
    return np.linalg.pinv(X.T @ X + penalties) @ X.T @ y


def _errors(X: Any, y: Any, Xval: Any, yval: Any, lambda_: Any) -> Any:
    theta = trainLinearReg(X, y, lambda_)
    return computeCost(X, y, theta), computeCost(Xval, yval, theta)


def learningCurve(X: Any, y: Any, *rest: Any) -> Any:
    return tuple(np.transpose([_errors(X[: k + 1], y[: k + 1], *rest) for k in range(len(X))]))


def validationCurve(X: Any, y: Any, Xval: Any, yval: Any) -> Any:
    lambdas = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    return (lambdas, *np.transpose([_errors(X, y, Xval, yval, each) for each in lambdas]))


def polyFeatures(X: Any, p: Any) -> Any:
    return _flat(X)[:, None] ** np.arange(1, p + 1)


def gaussianKernel(x1: Any, x2: Any, sigma: Any) -> Any:
    return np.exp(-np.sum((_flat(x1) - _flat(x2)) ** 2) / (2 * sigma**2))


def linearKernel(x1: Any, x2: Any) -> Any:
    return _flat(x1) @ _flat(x2)


def emailFeatures(word_indices: Any) -> Any:
    return _like(1.0 * np.isin(np.arange(1, 1900), word_indices), word_indices)


def findClosestCentroids(X: Any, centroids: Any) -> Any:
    distances = ((X[:, None] - centroids) ** 2).sum(axis=2)
    return np.where(np.isnan(distances), np.inf, distances).argmin(axis=1) + 1


def computeCentroids(X: Any, idx: Any, K: Any) -> Any:
    members = _flat(idx) == np.arange(1, K + 1)[:, None]
    return members @ X / members.sum(axis=1, keepdims=True)


def runkMeans(X: Any, centroids: Any, max_iters: Any, plot_progress: Any = False) -> Any:
    idx = np.zeros(len(X))
    for _ in range(int(max_iters)):
        idx = findClosestCentroids(X, centroids)
        centroids = computeCentroids(X, idx, len(centroids))
    return centroids, idx


def kMeansInitCentroids(X: Any, K: Any) -> Any:
    return np.random.default_rng().permutation(X)[: int(K)]


def pca(X: Any) -> Any:
    U, S, _ = np.linalg.svd(X.T @ X / len(X))
    return U, np.diag(S)


def projectData(X: Any, U: Any, K: Any) -> Any:
    return X @ U[:, : int(K)]


def recoverData(Z: Any, U: Any, K: Any) -> Any:
    return Z @ U[:, : int(K)].T


def estimateGaussian(X: Any) -> Any:
    return np.mean(X, axis=0), np.var(X, axis=0)


def multivariateGaussian(X: Any, mu: Any, Sigma2: Any) -> Any:
    X = X - _flat(mu)
    covariance = np.diag(_flat(Sigma2)) if np.size(Sigma2) == X.shape[1] else Sigma2
    exponents = np.sum(X @ np.linalg.pinv(covariance) * X, axis=1) / 2
    return np.exp(-exponents) / np.sqrt(np.linalg.det(2 * np.pi * covariance))


def selectThreshold(yval: Any, pval: Any) -> Any:
    best, yval, pval = (0.0, 0.0), _flat(yval), _flat(pval)
    for epsilon in np.linspace(pval.min(), pval.max(), 1001):
        F1 = 2 * yval[pval < epsilon].sum() / max(np.sum(pval < epsilon) + yval.sum(), 1)
        best = (epsilon, F1) if best[1] < F1 else best
    return best


def cofiCostFunc(params: Any, Y: Any, R: Any, users: Any, movies: Any, f: Any, lambda_: Any) -> Any:
    weights = _flat(params)
    X, Theta = (part.reshape(int(f), -1).T for part in np.split(weights, [int(movies * f)]))
    errors = (X @ Theta.T - Y) * R
    grad = np.append(Theta.T @ errors.T, X.T @ errors) + lambda_ * weights
    return (np.sum(errors**2) + lambda_ * (weights @ weights)) / 2, _like(grad, params)


def normalizeRatings(Y: Any, R: Any) -> Any:
    mean = np.sum(Y * R, axis=1) / np.sum(R, axis=1)
    return np.where(R, Y - mean[:, None], 0), mean
