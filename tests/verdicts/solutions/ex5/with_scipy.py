"""SciPy's optimiser, with its default tolerances."""

import numpy as np
from scipy.optimize import minimize


def linear_reg_cost_function(X, y, theta, lambda_=0.0):
    rest = np.concatenate([[0], theta[1:]])
    J = np.mean(np.square(y - X.dot(theta))) / 2 + lambda_ / 2 / y.size * rest.dot(rest)
    return J, (X.T.dot(X).dot(theta) - y.dot(X) + lambda_ * rest) / y.size


def train_linear_reg(X, y, lambda_):
    def cost(theta):
        return linear_reg_cost_function(X, y, theta, lambda_)

    return minimize(cost, np.zeros(X.shape[1]), jac=True, method="TNC").x


def _errors(X, y, Xval, yval, lambda_):
    theta = train_linear_reg(X, y, lambda_)
    return np.mean((X @ theta - y) ** 2) / 2, np.mean((Xval @ theta - yval) ** 2) / 2


def learning_curve(X, y, Xval, yval, lambda_=0):
    errors = [_errors(X[: k + 1], y[: k + 1], Xval, yval, lambda_) for k in range(y.size)]
    return tuple(np.transpose(errors))


def poly_features(X, p):
    return np.cumprod(np.tile(X.reshape(-1, 1), p), axis=1)


def validation_curve(X, y, Xval, yval):
    lambdas = np.r_[0, np.outer(np.logspace(-3, 0, 4), [1, 3]).ravel(), 10]
    return lambdas, *np.transpose([_errors(X, y, Xval, yval, lam) for lam in lambdas])
