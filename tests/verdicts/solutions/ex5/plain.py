import numpy as np

from pyoctave_ml import fmincg


def linearRegCostFunction(X, y, theta, lam):
    m, errors = len(y), X @ theta - y
    grad = X.T @ errors / m
    grad[1:] += lam / m * theta[1:]
    return (np.sum(errors**2) + lam * np.sum(theta[1:] ** 2)) / (2 * m), grad


def trainLinearReg(X, y, lam):
    start = np.zeros(X.shape[1])
    return fmincg(lambda t: linearRegCostFunction(X, y, t, lam), start, {"MaxIter": 200}).X


def learningCurve(X, y, Xval, yval, lam):
    train, val = [], []
    for k in range(1, len(y) + 1):
        theta = trainLinearReg(X[:k], y[:k], lam)
        train.append(linearRegCostFunction(X[:k], y[:k], theta, 0)[0])
        val.append(linearRegCostFunction(Xval, yval, theta, 0)[0])
    return train, val


def polyFeatures(X, p):
    return X[:, None] ** np.arange(1, p + 1)


def validationCurve(X, y, Xval, yval):
    lambdas, train, val = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10], [], []
    for lam in lambdas:
        theta = trainLinearReg(X, y, lam)
        train.append(linearRegCostFunction(X, y, theta, 0)[0])
        val.append(linearRegCostFunction(Xval, yval, theta, 0)[0])
    return lambdas, train, val
