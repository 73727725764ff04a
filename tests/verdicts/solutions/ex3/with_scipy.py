"""SciPy's optimiser, labels from 0, and extra parameters with defaults."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def lr_cost_function(theta, X, y, lam):
    h = expit(np.dot(X, theta))
    grad = np.dot(h - y, X) / y.size
    grad[1:] += lam / y.size * theta[1:]
    loss = np.mean(-y * np.log(h) - (1 - y) * np.log(1 - h))
    return loss + lam / (2 * y.size) * np.sum(np.square(theta[1:])), grad


def one_vs_all(X, y, num_labels, lam, steps=50):
    X = np.insert(X, 0, 1, axis=1)
    all_theta = np.zeros((num_labels, X.shape[1]))
    for c, start in enumerate(all_theta):
        options = {"jac": True, "method": "CG", "options": {"maxiter": steps}}
        all_theta[c] = minimize(lr_cost_function, start, (X, 1 * (y == c), lam), **options).x
    return all_theta


def predict_one_vs_all(all_theta, X):
    return expit(all_theta[:, :1] + all_theta[:, 1:] @ X.T).argmax(axis=0)


def predict(Theta1, Theta2, X):
    return [np.argmax(Theta2 @ np.r_[1, expit(Theta1 @ np.r_[1, x])]) for x in X]
