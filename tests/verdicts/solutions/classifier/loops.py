"""Loops, exact sums, lists for results, and snake_case."""

from math import fsum

import numpy as np


def sigmoid(z):
    return np.vectorize(lambda v: 1 / (1 + np.exp(-v)) if v > 0 else np.exp(v) / (1 + np.exp(v)))(z)


def lr_cost_function(theta, X, y, lam):
    losses, terms = [], [[lam * weight * (j > 0)] for j, weight in enumerate(theta)]
    for row, answer in zip(X, y, strict=True):
        h = 1 / (1 + np.exp(-fsum(row * theta)))
        losses.append((answer - 1) * np.log(1 - h) - answer * np.log(h))
        for j, feature in enumerate(row):
            terms[j].append((h - answer) * feature)
    J = sum(reversed(losses)) + lam * fsum(weight**2 for weight in theta[1:]) / 2
    return float(J) / len(y), [fsum(each) / len(y) for each in terms]


def cost_function_reg(theta, X, y, lam):
    return lr_cost_function(theta, X, y, lam)


def predict_one_vs_all(X, all_theta):
    labels = range(1, len(all_theta) + 1)
    return [max(labels, key=lambda k: fsum(row * all_theta[k - 1])) for row in X]
