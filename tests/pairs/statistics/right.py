"""Faithful ports of the statistics functions in matlab/."""

import math

import numpy as np
from scipy import stats


def trimmed_mean(x, percent):
    cut = math.floor(len(x) * percent / 200 + 0.5)
    return np.sort(x)[cut : len(x) - cut].mean()


def average_ranks(x):
    return stats.rankdata(x)


def column_summary(X):
    count, width = X.shape
    return {
        "count": count,
        "mean": X.mean(axis=0),
        "sem": stats.sem(X, axis=0) if count > 1 else np.zeros(width),
        "spread": np.ptp(X, axis=0),
    }


def most_common(votes):
    result = stats.mode(votes)
    return result.mode, result.count


def bin_counts(x, edges):
    return np.diff(np.searchsorted(np.sort(x), edges))


def group_means(values, groups):
    names, slot = np.unique(groups, return_inverse=True)
    return np.bincount(slot, weights=values) / np.bincount(slot), names.tolist()


def flag_outliers(x, opts):
    scale = max(1.4826 * stats.median_abs_deviation(x), opts["minScale"])
    return np.abs(x - np.median(x)) > opts["threshold"] * scale
