"""Ports of the statistics functions in matlab/, each with one mistake."""

from collections import Counter

import numpy as np
from scipy import stats


def trimmed_mean(x, percent):
    # Python rounds an exact half to even; Octave rounds it away from zero.
    cut = round(len(x) * percent / 200)
    return np.sort(x)[cut : len(x) - cut].mean()


def average_ranks(x):
    # Equal values get consecutive ranks instead of sharing their mean.
    return np.argsort(np.argsort(x)) + 1


def column_summary(X):
    # np.std divides by N, where Octave divides by N - 1.
    return {
        "count": len(X),
        "mean": X.mean(axis=0),
        "sem": X.std(axis=0) / np.sqrt(len(X)),
        "spread": np.ptp(X, axis=0),
    }


def most_common(votes):
    # A draw goes to the value seen first, not to the smallest.
    return Counter(votes).most_common(1)[0]


def bin_counts(x, edges):
    # np.histogram also counts a value that equals the last edge.
    return np.histogram(x, bins=edges)[0]


def group_means(values, groups):
    # Groups come in order of first appearance, not alphabetically.
    names = list(dict.fromkeys(groups))
    return np.array([values[np.asarray(groups) == name].mean() for name in names]), names


def flag_outliers(x, opts):
    # No absolute value, so outliers below the median are missed.
    scale = max(1.4826 * stats.median_abs_deviation(x), opts["minScale"])
    return x - np.median(x) > opts["threshold"] * scale
