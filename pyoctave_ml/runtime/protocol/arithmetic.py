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


def _remainder(x: Any, y: Any, exact: Any) -> Any:
    """A multiple of a fraction leaves nothing, though rounding may say otherwise."""
    with np.errstate(all="ignore"):
        left = exact(x, y)
        if np.all(y == np.trunc(y)):
            return left
        nearest = np.rint(np.divide(x, y))
        is_multiple = abs(np.divide(x, y) - nearest) < abs(nearest) * np.finfo(float).eps
        return np.where(is_multiple & (y != np.trunc(y)), 0, left)[()]


def mod(x: Any, y: Any) -> Any:
    """`mod (x, y)`: Python's `x % y`, but x where y is 0."""
    if isinstance(y, (int, float, np.integer)) and y and y % 1 == 0:
        return x % y
    return np.where(np.equal(y, 0), x, _remainder(x, y, np.mod))[()]


def rem(x: Any, y: Any) -> Any:
    """`rem (x, y)`, which has the sign of x."""
    return _remainder(1.0 * x, y, np.fmod)


def sind(degrees: Any) -> Any:
    """The sine, which is exactly 0 at multiples of 180."""
    return np.sin(np.deg2rad(degrees % 360)) * (degrees % 180 != 0)


def cosd(degrees: Any) -> Any:
    """The cosine, which is exactly 0 at odd multiples of 90."""
    return sind(degrees + 90)


def _lower_branch(function: Any, x: Any) -> Any:
    """Past 1, Octave takes the other side of the branch cut."""
    if np.iscomplexobj(x):
        return function(x)
    return np.where(np.greater(x, 1), np.conj(function(x)), function(x))[()]


def asin(x: Any) -> Any:
    """The arcsine, which is complex outside [-1, 1]."""
    return _lower_branch(np.emath.arcsin, x)


def acos(x: Any) -> Any:
    """The arccosine, which is complex outside [-1, 1]."""
    return _lower_branch(np.emath.arccos, x)


def acosh(x: Any) -> Any:
    """The inverse of cosh, which is complex below 1."""
    return np.arccosh(x + 0j if np.any(np.less(x, 1)) else x)


def atanh(x: Any) -> Any:
    """The inverse of tanh, which is complex outside [-1, 1]."""
    return np.arctanh(x + 0j if np.any(abs(x) > 1) else x)


def log1p(x: Any) -> Any:
    """`log (1 + x)`, which is complex below -1."""
    return np.log1p(x + 0j if np.any(np.less(x, -1)) else x)


def first_axis(x: Any) -> int:
    """The axis that Octave works along when none is named: the first whose length is not 1."""
    return next((axis for axis, length in enumerate(np.shape(x)) if length != 1), 0)


def diag(x: Any) -> Any:
    """`diag (x)` of a 2-D array: a matrix from a row or a column, and otherwise a column."""
    return np.diag(x.ravel()) if 1 in x.shape else np.diag(x).reshape(-1, 1).copy()


def norm(x: Any, order: Any = 2) -> Any:
    """`norm (x, order)`: a vector's norm, even if it is held as a matrix of one row or column."""
    if np.size(x) in (0, 1, *np.shape(x)):
        return np.linalg.norm(np.ravel(x), 2 if order == "fro" else order) if np.size(x) else 0.0
    return np.linalg.norm(x, order) if np.isfinite(x).all() else np.abs(x).max()


def dot(a: Any, b: Any) -> Any:
    """`dot (a, b)` of 2-D arrays: one number for two vectors, or else one for each column."""
    if 1 in a.shape and 1 in b.shape:
        a, b = a.reshape(-1, 1), b.reshape(-1, 1)
    return np.sum(np.conj(a) * b, axis=0)


def inv(A: Any) -> Any:
    """The inverse of a matrix, or Inf everywhere if it is singular."""
    if A.shape[0] != A.shape[1]:
        raise ValueError("inverse: the argument must be a square matrix")
    try:
        return np.linalg.inv(A)
    except np.linalg.LinAlgError:
        return np.full(A.shape, np.inf)
