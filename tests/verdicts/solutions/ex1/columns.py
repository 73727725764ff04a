"""Columns, snake_case, and a first pair of functions that serve one feature alone."""

import numpy as np


def warm_up_exercise():
    return [[int(i == j) for j in range(5)] for i in range(5)]


def compute_cost(X, y, theta):
    return sum((theta[0] + theta[1] * X[i, 1] - y[i]) ** 2 for i in range(len(X))) / len(X) / 2


def gradient_descent(X, y, theta, alpha, num_iters):
    (a, b), x, history = theta, X[:, 1:2], []
    for _ in range(num_iters):
        errors = a + b * x - y
        a, b = a - alpha * errors.mean(), b - alpha * (errors * x).mean()
        history.append(((a + b * x - y) ** 2).mean() / 2)
    return np.array([a, b]), np.array(history)


def feature_normalize(X):
    mu = X.sum(axis=0, keepdims=True) / len(X)
    sigma = np.sqrt(np.diag((X - mu).T @ (X - mu)) / (len(X) - 1))
    return (X - mu) * (1 / sigma), mu, sigma


def compute_cost_multi(X, y, theta):
    errors = np.matrix(X) * np.matrix(theta) - y
    return errors.T * errors / (2 * len(X))


def gradient_descent_multi(X, y, theta, alpha, num_iters):
    history, gram, moments = np.zeros((num_iters, 1)), X.T @ X / len(X), X.T @ y / len(X)
    for k in range(num_iters):
        theta = theta + alpha * (moments - gram @ theta)
        history[k] = np.linalg.norm(X @ theta - y) ** 2 / (2 * len(X))
    return theta, history


def normal_eqn(X, y):
    return np.linalg.lstsq(X, y)[0]
