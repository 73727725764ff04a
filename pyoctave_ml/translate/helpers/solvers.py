"""Solvers that must look where Octave's do, to find the same answer."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy


def fzero(function: Callable[[float], Any], start: Any) -> tuple[float, float]:
    """A root, and the value there. `start` is two ends, or one point to look outwards from."""
    low, *others = np.ravel(start).astype(float)
    centre = low if low else 0.1
    reaches = (-0.01, 0.025, -0.05, 0.1, -0.25, 0.5, -1, 2.5, -5, 10, -50, 100, -500, 1000)
    sign = np.sign(function(low))
    for high in others or (centre + centre * reach for reach in reaches):
        if sign * np.sign(function(high)) <= 0:
            root = scipy.optimize.brentq(function, low, high, xtol=1e-300, maxiter=2000)
            return root, function(root)
    raise ValueError("fzero: not a valid initial bracketing")
