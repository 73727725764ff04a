"""Ports of the statistics and signal-processing functions in matlab/, each with one mistake."""

import numpy as np
from scipy import stats


def weighted_median(x, w):
    # Searching from the right steps past a value that reaches exactly half of the weight.
    x, w = np.atleast_1d(x, w)
    order = np.argsort(x, kind="stable")
    running = np.cumsum(w[order])
    return x[order[np.searchsorted(running, running[-1] / 2, side="right")]]


def rank_agreement(a, b):
    # SciPy computes tau-b, which leaves tied pairs out of the denominator.
    return stats.kendalltau(a, b).statistic if np.size(a) > 1 else 0.0


def mean_deviation(X):
    # axis=0 always goes down the columns; Octave's mean goes along a single row.
    centre = np.mean(X, axis=0)
    return np.abs(X - centre).mean(axis=0), centre


def score_classifier(actual, predicted):
    # += through an index array counts a repeated pair once; accumarray counts them all.
    rows, cols = (np.ravel(labels).astype(int) - 1 for labels in (actual, predicted))
    k = max(rows.max(), cols.max()) + 1
    table = np.zeros((k, k))
    table[rows, cols] += 1
    return {"table": table, "accuracy": np.mean(rows == cols)}


def adc_codes(volts, adc):
    # floor rounds a negative voltage down; fix rounds it towards zero.
    raw = np.floor(volts / adc["lsb"])
    limit = adc["maxCode"]
    return np.clip(raw, -limit, limit), np.abs(raw) > limit


def add_echo(x, delay, gain):
    # With no delay, x[:-0] is empty instead of the whole signal.
    y = np.array(x, dtype=float, ndmin=1)
    echo = gain * y[: -int(delay)]
    y[len(y) - len(echo) :] += echo
    return y


def frame_energy(x, frame_len, hop):
    # range leaves out its end, so a frame that ends on the last sample is lost.
    x, frame_len = np.atleast_1d(x), int(frame_len)
    starts = range(0, len(x) - frame_len, int(hop))
    return np.array([np.sum(x[start : start + frame_len] ** 2) for start in starts])


def sample_at(x, fs, times):
    # np.interp holds the end values outside the signal instead of extrapolating.
    return np.interp(times, np.arange(len(x)) / fs, x)
