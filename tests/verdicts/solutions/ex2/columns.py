"""Columns, an extra parameter with a default, and powers built by multiplying."""

import numpy as np
from scipy.special import expit


def sigmoid(z):
    return expit(z)


def cost_function(theta, X, y):
    return cost_function_reg(theta, X, y, 0)


def cost_function_reg(theta, X, y, lam):
    h, m = expit(X.dot(theta)), len(X)
    J = lam / 2 * theta[1:].T.dot(theta[1:]) - np.log(h).T.dot(y) - np.log(1 - h).T.dot(1 - y)
    return J / m, np.vstack([np.sum(h - y), X[:, 1:].T.dot(h - y) + lam * theta[1:]]) / m


def predict(theta, X, threshold=0.0):
    return [1 if score >= threshold else 0 for score in X.dot(theta).ravel()]


def map_feature(X1, X2, degree=6):
    blocks = [np.ones((len(X1), 1))]
    for _ in range(degree):
        blocks.append(np.hstack([blocks[-1] * X1, blocks[-1][:, -1:] * X2]))
    return np.hstack(blocks)
