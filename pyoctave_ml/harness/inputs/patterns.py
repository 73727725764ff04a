"""Structure across an array's elements, which drawing and shrinking must keep."""

from collections.abc import Callable

import numpy as np

from pyoctave_ml.harness.inputs import geometry
from pyoctave_ml.runtime.protocol.values import Array


def _constant(value: float, line: tuple[int | slice, int | slice]) -> geometry.Pattern:
    def fill(array: Array) -> Array:
        array = array.copy()
        array[line] = value
        return array

    return fill


def _along(array: Array) -> int:
    return 1 if len(array) == 1 else 0


def _increasing(array: Array) -> Array:
    flat = np.sort(array, axis=None)
    gaps = np.diff(flat, prepend=flat[0] - max(1, abs(flat[0])))
    step = gaps[gaps > 0].min()
    return np.reshape(flat + step * np.cumsum(gaps == 0), array.shape)


def _evenly_spaced(array: Array) -> Array:
    first = array.flat[0]
    step = next((value - first for value in array.flat if value != first), 1.0)
    return np.asarray(first + abs(step) * np.arange(array.size).reshape(array.shape))


def _permutation(array: Array) -> Array:
    return np.argsort(np.argsort(array, axis=None, kind="stable")).reshape(array.shape) + 1.0


def _symmetric(array: Array) -> Array:
    return np.asarray(np.triu(array) + np.triu(array, 1).T.conj())


def _dominant(array: Array) -> Array:
    diagonal = np.abs(np.diag(array))
    others = np.abs(array).sum(axis=1) - diagonal
    return array if (diagonal > others).all() else array + np.diag(others + diagonal + 1)


def _positive_definite(array: Array) -> Array:
    array = _symmetric(array)
    lowest = np.linalg.eigvalsh(array)[0]
    return array if lowest > 1e-6 else array + np.eye(len(array)) * np.ceil(0.5 - lowest)


def _sum_to_one(axis: int | None) -> Callable[[Array], Array]:
    def scale(array: Array) -> Array:
        weights = np.abs(array) + (np.abs(array).sum(axis, keepdims=True) == 0)
        return np.asarray(weights / weights.sum(axis, keepdims=True))

    return scale


UNIT_PARTS = {
    "unit first three": slice(3),
    "unit last three": slice(-3, None),
    "unit first four": slice(4),
    "unit last four": slice(-4, None),
}
# People type these to four decimals, so they are recognised to four.
GEOMETRIC: dict[str, geometry.Pattern] = {
    "rotation": geometry.rotation,
    "rotation block": geometry.in_block(geometry.rotation),
    "orthonormal": geometry.orthonormal,
    "orthonormal block": geometry.in_block(geometry.orthonormal),
    "unit columns": geometry.unit_columns,
    "unit rows": lambda array: geometry.unit_columns(array.T).T,
    **{name: geometry.unit_part(part) for name, part in UNIT_PARTS.items()},
}
# Each leaves an array that already has the pattern as it is.
PATTERNS: dict[str, Callable[[Array], Array]] = {
    "with ones": _constant(1, np.s_[:, 0]),
    "last column ones": _constant(1, np.s_[:, -1]),
    "first row ones": _constant(1, np.s_[0, :]),
    "last row ones": _constant(1, np.s_[-1, :]),
    "last row zeros": _constant(0, np.s_[-1, :]),
    "affine": geometry.affine,
    "permutation": _permutation,
    "evenly spaced": _evenly_spaced,
    "increasing": _increasing,
    "sorted": lambda array: np.sort(array, axis=_along(array)),
    "descending": lambda array: -np.sort(-array, axis=_along(array)),
    "upper": np.triu,
    "lower": np.tril,
    "tridiagonal": lambda array: np.triu(np.tril(array, 1), -1),
    "symmetric": _symmetric,
    "zero diagonal": lambda array: array - np.diag(np.diag(array)),
    "unit diagonal": lambda array: array - np.diag(np.diag(array)) + np.eye(len(array)),
    "diagonally dominant": _dominant,
    "positive definite": _positive_definite,
    "one-hot": lambda array: np.eye(array.shape[1])[array.argmax(axis=1)],
    "sums to one": _sum_to_one(None),
    "rows sum to one": _sum_to_one(1),
    "columns sum to one": _sum_to_one(0),
    "skew": geometry.skew,
    "skew block": geometry.in_block(geometry.skew),
    **GEOMETRIC,
}
NEED_SQUARE = {
    *("symmetric", "zero diagonal", "unit diagonal", "diagonally dominant", "positive definite"),
    *("rotation", "rotation block", "skew", "skew block"),
}


def with_pattern(array: Array, name: str) -> Array:
    """A stack of matrices gets the pattern in each."""
    if name in GEOMETRIC and not np.isfinite(array).all():  # LAPACK would raise.
        return array
    if array.ndim == 2:
        return PATTERNS[name](array)
    pages = np.moveaxis(array.reshape(*array.shape[:2], -1), 2, 0)
    return np.dstack([PATTERNS[name](page) for page in pages]).reshape(array.shape)


def has_pattern(array: Array, name: str) -> bool:
    if array.ndim < 2 or not array.size or not np.isfinite(array).all():
        return False
    if name in NEED_SQUARE and len(array) != array.shape[1]:
        return False
    allowed = 1e-4 if name in GEOMETRIC else 1e-12 * np.abs(array).max()
    return bool(np.abs(with_pattern(array, name) - array).max() <= allowed)
