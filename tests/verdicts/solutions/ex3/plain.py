import numpy as np

from pyoctave_ml import fmincg


def _sigmoid(z):
    return 1 / (1 + np.exp(-z))


def _with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def lrCostFunction(theta, X, y, lam):
    h, rest = _sigmoid(X @ theta), np.r_[0, theta[1:]]
    J = lam * (rest @ rest) / 2 - y @ np.log(h) - (1 - y) @ np.log(1 - h)
    return J / len(y), (X.T @ (h - y) + lam * rest) / len(y)


def oneVsAll(X, y, num_labels, lam):
    X = _with_ones(X)
    start, options = np.zeros(X.shape[1]), {"MaxIter": 50}
    problems = [(X, (y == label) * 1.0, lam) for label in range(1, num_labels + 1)]
    return np.array([fmincg(lrCostFunction, start, options, *each).X for each in problems])


def predictOneVsAll(all_theta, X):
    return np.argmax(_with_ones(X) @ all_theta.T, axis=1) + 1


def predict(Theta1, Theta2, X):
    hidden = _sigmoid(_with_ones(X) @ Theta1.T)
    return np.argmax(_sigmoid(_with_ones(hidden) @ Theta2.T), axis=1) + 1
