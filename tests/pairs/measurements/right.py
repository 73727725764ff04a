"""Faithful ports of the statistics and signal-processing functions in matlab/."""

import numpy as np
from scipy.interpolate import make_interp_spline


def weighted_median(x, w):
    x, w = np.atleast_1d(x, w)
    order = np.argsort(x, kind="stable")
    running = np.cumsum(w[order])
    return x[order[np.argmax(running >= running[-1] / 2)]]


def rank_agreement(a, b):
    a, b = np.atleast_1d(a, b)
    signs = np.sign(np.subtract.outer(a, a)) * np.sign(np.subtract.outer(b, b))
    return signs.sum() / max(len(a) * (len(a) - 1), 1)


def mean_deviation(X):
    # A single row is a vector, and is reduced along its length.
    X = np.atleast_1d(np.squeeze(X))
    centre = X.mean(axis=0)
    return np.abs(X - centre).mean(axis=0), centre


def score_classifier(actual, predicted):
    rows, cols = (np.ravel(labels).astype(int) - 1 for labels in (actual, predicted))
    k = max(rows.max(), cols.max()) + 1
    table = np.zeros((k, k))
    np.add.at(table, (rows, cols), 1)
    return {"table": table, "accuracy": np.mean(rows == cols)}


def adc_codes(volts, adc):
    raw = np.trunc(volts / adc["lsb"])
    limit = adc["maxCode"]
    return np.clip(raw, -limit, limit), np.abs(raw) > limit


def add_echo(x, delay, gain):
    x = np.atleast_1d(x)
    return x + gain * np.pad(x, (int(delay), 0))[: len(x)]


def frame_energy(x, frame_len, hop):
    power = np.square(np.atleast_1d(x))
    if frame_len > len(power):
        return np.zeros(0)
    frames = np.lib.stride_tricks.sliding_window_view(power, int(frame_len))
    return frames[:: int(hop)].sum(axis=1)


def sample_at(x, fs, times):
    return make_interp_spline(np.arange(len(x)), x, k=1)(times * fs)
