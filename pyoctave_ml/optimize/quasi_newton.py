"""The quadratic model behind fminunc: a damped BFGS Hessian, and the dogleg step on it."""

from math import inf, sqrt

import numpy as np

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.compat.extrema import larger
from pyoctave_ml.optimize.line_search import divide

DAMPING = 0.8  # An update may remove at most this share of the curvature along its step.
BLOCK = 1 << 15  # Elements updated at once, so that the temporary stays in the cache.


def norm(v: Array) -> float:
    """The length of a vector, even where its square leaves the range of floats."""
    square = float(v.dot(v))
    return sqrt(square) if 1e-280 < square < inf else float(np.hypot.reduce(v, initial=0.0))


class Hessian:
    """An estimate B = R'R, kept as the square matrix R and its inverse.

    A BFGS update changes each by a matrix of rank one. So all the work of an iteration is O(n^2),
    nothing is solved or factorised, and rounding cannot make B indefinite.
    """

    def __init__(self, n: int) -> None:
        self._root = np.eye(n)
        self._inverse_root = np.eye(n)

    def matrix(self) -> Array:
        return self._root.T @ self._root

    def root_diagonal(self) -> Array:
        """The square roots of B's diagonal."""
        squares: Array = np.einsum("ij,ij->j", self._root, self._root)
        return np.sqrt(squares)

    def curvature(self, p: Array) -> float:
        """p'Bp."""
        Rp = self._root.dot(p)
        return float(Rp.dot(Rp))

    def newton_step(self, gradient: Array) -> Array:
        step: Array = self._inverse_root.dot(gradient.dot(self._inverse_root))
        return -step

    def update(self, p: Array, y: Array) -> None:
        """Learn that the step `p` changed the gradient by `y`."""
        Rp = self._root.dot(p)
        Bp, pBp = Rp.dot(self._root), float(Rp.dot(Rp))
        weight = DAMPING / larger(1 - divide(float(y.dot(p)), pBp), DAMPING)
        r = weight * y + (1 - weight) * Bp
        pr = float(p.dot(r))
        if not (0 < pr < inf and 0 < pBp < inf):
            return  # A step of nothing, or a gradient that is not finite, teaches nothing.
        v = r / sqrt(pr) - Bp / sqrt(pBp)
        _add_outer(self._root, Rp / sqrt(pBp), v)
        _add_outer(self._inverse_root, p / -sqrt(pr), v.dot(self._inverse_root))


def dogleg(hessian: Hessian, gradient: Array, newton: Array, scale: Array, radius: float) -> Array:
    """Go down the gradient to the model's minimum, then towards `newton`, as far as `radius`.

    Lengths and the steepest direction are those of `scale * step`.
    """
    if not norm(scale * newton) > radius:
        return newton
    slope = norm(gradient / scale)
    downhill = gradient / scale / -slope / scale
    distance = divide(slope, hessian.curvature(downhill))
    if not distance < radius:
        return radius * downhill
    cauchy = distance * downhill
    onwards = newton - cauchy
    onwards /= norm(scale * onwards)
    along = float((scale * cauchy).dot(scale * onwards))
    room = (radius - distance) * (radius + distance)
    return cauchy + divide(room, along + sqrt(along * along + room)) * onwards


def _add_outer(matrix: Array, u: Array, v: Array) -> None:
    rows = max(BLOCK // v.size, 1)
    for start in range(0, u.size, rows):
        matrix[start : start + rows] += u[start : start + rows, None] * v
