import numpy as np


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def costFunction(theta, X, y):
    h = sigmoid(X @ theta)
    return -np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)), (h - y) @ X / len(y)


def costFunctionReg(theta, X, y, lam):
    J, grad = costFunction(theta, X, y)
    rest = theta.copy()
    rest[0] = 0
    return J + lam * (rest @ rest) / (2 * len(y)), grad + lam * rest / len(y)


def predict(theta, X):
    return sigmoid(X @ theta) >= 0.5


def mapFeature(X1, X2):
    return np.column_stack([X1 ** (i - j) * X2**j for i in range(7) for j in range(i + 1)])
