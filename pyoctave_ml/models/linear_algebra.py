"""Octave's pinv."""

import sys

import numpy as np

from pyoctave_ml.compat.arguments import Array


def pinv(A: Array) -> Array:
    """The pseudo-inverse with Octave's cutoff, which is not NumPy's. NaN or Inf gives all NaN."""
    if not np.isfinite(A).all():
        return np.full(A.T.shape, np.nan)
    if not A.size:
        return A.T.copy()
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    cutoff = max(A.shape) * float(s[0]) * sys.float_info.epsilon or sys.float_info.min
    rank = np.count_nonzero(s >= cutoff)
    inverse: Array = (Vt[:rank].T / s[:rank]) @ U[:, :rank].T
    return inverse
