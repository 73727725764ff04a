"""Library calls, other names and orders, cost and gradient apart, and labels from 0."""

import numpy as np
from scipy.special import expit

from pyoctave_ml import fmincg


def logistic(z):
    return expit(z)


def cost(X, y, w, strength):
    h = expit(np.einsum("ij,j->i", X, w))
    likelihoods = np.log(h) * y + np.log1p(-h) * (1 - y)
    return strength * np.linalg.norm(w[1:]) ** 2 / (2 * y.size) - np.average(likelihoods)


def gradient(X, y, w, strength):
    errors = expit(np.einsum("ij,j->i", X, w)) - y
    return np.average(X.T * errors, axis=1) + np.r_[0, w[1:]] * (strength / y.size)


def fit(X, y, strength, classes):
    def objective(w, answers):
        return cost(X, answers, w, strength), gradient(X, answers, w, strength)

    start = np.zeros(X.shape[1])
    return [fmincg(objective, start, {"MaxIter": 50}, row).X for row in np.eye(classes)[:, y]]


def classify(weights, X):
    return np.inner(X, weights).argmax(axis=1)
