"""Ports of the signal-processing functions in matlab/, each with one mistake."""

import numpy as np
from scipy import signal


def box_smooth(x, width):
    # SciPy's "same" centres an even window one sample away from Octave's.
    return signal.convolve(x, np.ones(int(width)) / width, mode="same")


def amplitude_spectrum(x, fs):
    # The last bin is never doubled, though an odd length has no Nyquist bin.
    amp = np.abs(np.fft.rfft(x)) / len(x)
    amp[1:-1] *= 2
    return amp, np.fft.rfftfreq(len(x)) * fs


def count_crossings(x):
    # Stepping onto or off an exact zero counts as a crossing.
    return np.count_nonzero(np.diff(np.sign(x)))


def mix_tracks(a, b):
    # NumPy's int16 wraps around where Octave's saturates.
    out = np.zeros(max(len(a), len(b)), dtype=np.int16)
    out[: len(a)] = a
    out[: len(b)] += b
    return out


def mark_peaks(x, min_height):
    # argrelmax is strict on both sides, so a flat top is missed.
    is_peak = np.zeros(len(x), dtype=bool)
    is_peak[signal.argrelmax(x)] = True
    return is_peak & (x >= min_height)


def channel_gain(tx, rx):
    # Octave's ' conjugates; .T does not.
    gain = (tx.T @ rx) / np.sum(np.abs(tx) ** 2)
    return gain, np.mean(np.abs(rx - gain * tx) ** 2)


def exp_smooth(x, alpha):
    # The filter starts from rest instead of from the first sample.
    return signal.lfilter([alpha], [1, alpha - 1], x)
