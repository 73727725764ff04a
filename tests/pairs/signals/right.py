"""Faithful ports of the signal-processing functions in matlab/."""

import numpy as np
from scipy import signal


def box_smooth(x, width):
    width = int(width)
    full = np.convolve(x, np.full(width, 1 / width))
    return full[width // 2 :][: len(x)]


def amplitude_spectrum(x, fs):
    n = len(x)
    amp = np.abs(np.fft.rfft(x, norm="forward"))
    amp[1 : (n + 1) // 2] *= 2
    return amp, np.fft.rfftfreq(n) * fs


def count_crossings(x):
    return np.count_nonzero(np.diff(x[x != 0] > 0))


def mix_tracks(a, b):
    total = np.zeros(max(len(a), len(b)), dtype=np.int32)
    for track in (a, b):
        total[: len(track)] += track
    limits = np.iinfo(np.int16)
    return total.clip(limits.min, limits.max).astype(np.int16)


def mark_peaks(x, min_height):
    slope = np.diff(x)
    is_peak = np.zeros(len(x), dtype=bool)
    is_peak[1:-1] = (slope[:-1] > 0) & (slope[1:] <= 0)
    return is_peak & (x >= min_height)


def channel_gain(tx, rx):
    gain = np.vdot(tx, rx) / np.vdot(tx, tx).real
    return gain, np.linalg.norm(rx - gain * tx) ** 2 / len(rx)


def exp_smooth(x, alpha):
    return signal.lfilter([alpha], [1, alpha - 1], x, zi=[(1 - alpha) * x[0]])[0]
