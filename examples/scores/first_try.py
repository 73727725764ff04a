"""A first port of matlab/. Each function looks right, and none is."""

import numpy as np


def standard_scores(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    sigma[sigma == 0] = 1
    return (X - mu) / sigma, mu, sigma


def final_marks(X, weights):
    return np.round(X @ weights / weights.sum())


def top_students(marks, k):
    return np.argsort(marks, kind="stable")[::-1][:k] + 1
