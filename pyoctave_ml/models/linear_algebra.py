"""Octave's pinv."""

import sys

import numpy as np

from pyoctave_ml.compat.arguments import Array


def pinv(A: Array) -> Array:
    """The pseudo-inverse of a square matrix, with Octave's cutoff. NaN or Inf gives all NaN."""
    if np.count_nonzero(np.isfinite(A)) < A.size:
        return np.full(A.shape, np.nan)
    if not A.size:
        return A
    U, s, Vt = np.linalg.svd(A)
    cutoff = len(A) * float(s[0]) * sys.float_info.epsilon or sys.float_info.min
    if s[-1] < cutoff:
        s[s < cutoff] = np.inf
    inverse: Array = (U / s).dot(Vt).T
    return inverse
