"""Its own names and order, with the cost and the gradient apart: right, given a mapping."""

import numpy as np
from scipy.special import expit as sigmoid


def cost(X, y, theta, lam=0):
    h = sigmoid(X @ theta)
    penalty = lam / 2 * theta[1:] @ theta[1:]
    return (penalty - y @ np.log(h) - (1 - y) @ np.log(1 - h)) / len(y)


def gradient(X, y, theta, lam=0):
    return (X.T @ (sigmoid(X @ theta) - y) + lam * np.r_[0, theta[1:]]) / len(y)


def cost_function_reg(theta, X, y, lam):
    return cost(X, y, theta, lam), gradient(X, y, theta, lam)


def predict(theta, X):
    return sigmoid(X @ theta) >= 0.5
