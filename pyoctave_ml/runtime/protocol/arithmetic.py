"""Octave's arithmetic where NumPy's differs, for function handles and translated code alike.

These definitions are copied into users' ports, so they use NumPy and nothing else.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np


def colon(first: float, step: float, last: float) -> Any:
    """`first:step:last`, which reaches `last` in spite of rounding, and never passes it."""
    steps = (last - first) / step if step else -1
    count = math.floor(steps + 3 * np.finfo(float).eps * max(abs(steps), 1)) + 1
    values = first + step * np.arange(count, dtype=float)
    return np.minimum(values, last) if step > 0 else np.maximum(values, last)


def rounded(x: Any) -> Any:
    """`round (x)`: halves go away from zero, where NumPy's go to the even number."""
    if np.iscomplexobj(x):
        return rounded(x.real) + 1j * rounded(x.imag)
    fraction, whole = np.modf(x)
    return whole + np.trunc(2 * fraction)


def dense_solution(A: Any, b: Any) -> Any:
    """The x of `A @ x == b`, or the shortest of least squares if A is singular or not square."""
    if not np.isfinite(A).all():
        return np.full(A.shape[1:] + b.shape[1:], np.nan)
    if A.shape[0] == A.shape[1] and A.size:
        try:
            # One more right side tells cheaply whether the condition is worth computing.
            both = np.linalg.solve(A, np.column_stack([b, np.sin(np.arange(1, len(A) + 1) ** 2)]))
            is_safe = np.abs(both[:, -1]).max() * np.abs(A).max() < 1e8
            is_triangular = not is_safe and not (np.tril(A, -1).any() and np.triu(A, 1).any())
            if is_safe or is_triangular or 1 + 1 / np.linalg.cond(A, 1) > 1:
                return both[:, :-1].reshape(b.shape)
        except np.linalg.LinAlgError:
            pass
    return np.linalg.lstsq(A, b, rcond=-1)[0]
