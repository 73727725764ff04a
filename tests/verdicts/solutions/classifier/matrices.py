"""np.matrix, with the gradient as a row."""

import numpy as np


def sigmoid(z):
    return 1.0 / (1.0 + np.power(np.e, -z))


def costFunctionReg(theta, X, y, lam):
    theta, X, y = np.matrix(theta), np.matrix(X), np.matrix(y).T
    h = sigmoid(X * theta.T)
    first, second = np.multiply(-y, np.log(h)), np.multiply(1 - y, np.log(1 - h))
    J = np.sum(first - second) / len(X) + lam / (2 * len(X)) * np.sum(np.power(theta[:, 1:], 2))
    grad = (h - y).T * X / len(X)
    grad[:, 1:] += lam / len(X) * theta[:, 1:]
    return J, grad


def predictOneVsAll(X, all_theta):
    return np.argmax(sigmoid(np.matrix(X) * np.matrix(all_theta).T), axis=1) + 1
