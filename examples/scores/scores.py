"""The port of matlab/."""

import numpy as np


def standard_scores(X):
    mu = X.mean(axis=0)
    sigma = X.std(axis=0, ddof=1) if len(X) > 1 else np.zeros(X.shape[1])
    sigma[sigma == 0] = 1
    return (X - mu) / sigma, mu, sigma


def final_marks(X, weights):
    means = X @ weights / weights.sum()
    return np.sign(means) * np.floor(np.abs(means) + 0.5)  # Octave rounds halves away from zero.


def top_students(marks, k):
    return np.argsort(-marks, kind="stable")[:k] + 1
