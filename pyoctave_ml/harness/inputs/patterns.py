"""Structure across an array's elements, which drawing and shrinking must keep."""

from collections.abc import Callable

import numpy as np

from pyoctave_ml.runtime.protocol.values import Array


def _with_ones(array: Array) -> Array:
    array = array.copy()
    array[:, 0] = 1
    return array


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


def _orthonormal(array: Array) -> Array:
    left, _, right = np.linalg.svd(array, full_matrices=False)
    return np.asarray(left @ right)


# Each leaves an array that already has the pattern as it is.
PATTERNS: dict[str, Callable[[Array], Array]] = {
    "with ones": _with_ones,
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
    "diagonally dominant": _dominant,
    "positive definite": _positive_definite,
    "one-hot": lambda array: np.eye(array.shape[1])[array.argmax(axis=1)],
    "sums to one": _sum_to_one(None),
    "rows sum to one": _sum_to_one(1),
    "columns sum to one": _sum_to_one(0),
    "orthonormal": _orthonormal,
}
NEED_SQUARE = {"symmetric", "zero diagonal", "diagonally dominant", "positive definite"}


def has_pattern(array: Array, name: str) -> bool:
    if array.ndim != 2 or not array.size or not np.isfinite(array).all():
        return False
    if name in NEED_SQUARE and len(array) != array.shape[1]:
        return False
    scale = np.abs(array).max()
    return bool(np.abs(PATTERNS[name](array) - array).max() <= 1e-12 * scale)
