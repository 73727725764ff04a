"""A Wolfe-Powell line search by polynomial interpolation, after Carl Edward Rasmussen.

It sees the objective only as a value and a slope along the line. The order of operations in each
formula is part of the algorithm: it makes one-dimensional runs equal to Octave's bit for bit.
So is the sense of each comparison, since one with NaN is false.
"""

from collections.abc import Generator
from math import copysign, inf, isfinite, nan, sqrt

from pyoctave_ml.compat.extrema import larger, smaller

SUFFICIENT_DECREASE = 0.01  # The value must fall by this share of what the first slope promises,
FLATTENING = 0.5  # and the slope must shrink to this share of the first.
MARGIN = 0.1  # A new point keeps this share of the bracket away from its ends.
MAX_GROWTH = 3.0  # An extrapolation multiplies the step by no more than this.


def line_search(
    f0: float, d0: float, t: float, budget: float
) -> Generator[float, tuple[float, float], tuple[bool, float, float, int]]:
    """Search from value `f0` and slope `d0`, with a first step `t` and `budget` further moves.

    Yields each move along the line, and is sent the value and slope where it ends. Returns
    whether it succeeded, the whole step, the last value, and the number of further moves.
    """
    f, d = yield t
    fp, dp, b = f0, d0, -t  # The previous point: its value, slope and offset from the current one.
    limit = None
    moves = 0
    while True:
        too_far = f > f0 + t * SUFFICIENT_DECREASE * d0 or d > -FLATTENING * d0
        if not too_far and d > FLATTENING * d0:
            return True, t, f, moves
        if moves >= budget:
            return False, t, f, moves
        if too_far:
            limit = t
            u = _step_back(f, d, fp, dp, b, overshot=f > f0)
            b -= u
        else:
            u = _step_on(f, d, fp, dp, b, t, limit)
            fp, dp, b = f, d, -u
        t += u
        f, d = yield u
        moves += 1


def _step_back(f: float, d: float, fp: float, dp: float, b: float, overshot: bool) -> float:
    """Move towards the previous point, to the minimum of a quadratic or a cubic."""
    if overshot:
        u = b - divide(0.5 * dp * b * b, dp * b + f - fp)
    else:
        A, B, R = _cubic(f, d, fp, dp, b)
        u = divide(R - B, A)
    if not isfinite(u):
        u = b / 2
    return larger(smaller(u, MARGIN * b), (1 - MARGIN) * b)


def _step_on(
    f: float, d: float, fp: float, dp: float, b: float, t: float, limit: float | None
) -> float:
    """Move onwards to the minimum of a cubic, but not too little, too much or past the limit."""
    _, B, R = _cubic(f, d, fp, dp, b)
    u = divide(-d * b * b, B + R)
    unusable = not isfinite(u) or u < 0
    if limit is None:
        if unusable or u + t > t * MAX_GROWTH:
            return t * (MAX_GROWTH - 1)
    elif unusable or u + t > limit:
        return (limit - t) / 2
    if u < -b * MARGIN:
        return -b * MARGIN
    if limit is not None and u < (limit - t) * (1 - MARGIN):
        return (limit - t) * (1 - MARGIN)
    return u


def _cubic(f: float, d: float, fp: float, dp: float, b: float) -> tuple[float, float, float]:
    """Fit the cubic whose slope at offset u is d + (2 B u + A u u) / (b b)."""
    A = divide(6 * (f - fp), b) + 3 * (d + dp)
    B = 3 * (fp - f) - b * (dp + 2 * d)
    discriminant = B * B - A * d * b * b
    return A, B, sqrt(discriminant) if discriminant >= 0 else nan


def divide(a: float, b: float) -> float:
    """IEEE division: Python's own raises on zero."""
    return a / b if b else a * copysign(inf, b)
