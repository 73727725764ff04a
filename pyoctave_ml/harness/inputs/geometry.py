"""Patterns of rotations, rigid motions and directions.

Each leaves a degenerate value as it is, such as the identity or a zero axis, since code has
branches for those.
"""

from collections.abc import Callable

import numpy as np

from pyoctave_ml.runtime.protocol.values import Array

Pattern = Callable[[Array], Array]


def orthonormal(array: Array) -> Array:
    left, _, right = np.linalg.svd(array, full_matrices=False)
    return np.asarray(left @ right)


def rotation(array: Array) -> Array:
    """The nearest one. A half turn or none is made exact, as rounding decides its branch."""
    left, stretches, right = np.linalg.svd(array)
    left[:, -1] *= np.sign(np.linalg.det(left @ right).real)
    nearest: Array = left @ right
    distance = np.abs(nearest - array).max()
    if distance < 1e-3:
        return array if distance < 1e-14 else nearest
    is_open = stretches[-2:].max() <= 1e-9 * stretches[0]  # Many rotations are as near.
    if is_open or np.abs(nearest - nearest.T).max() < 0.02:
        signs = np.where(np.diag(array).real < 0, -1.0, 1.0)
        signs[np.abs(np.diag(array)).argmin()] *= signs.prod()
        return np.diag(signs)
    return nearest


def skew(array: Array) -> Array:
    return np.asarray(np.triu(array, 1) - np.triu(array, 1).T)


def in_block(pattern: Pattern) -> Pattern:
    """For all but the last row and column, as in homogeneous coordinates."""

    def apply(array: Array) -> Array:
        array = array.copy()
        if min(array.shape) > 1:
            array[:-1, :-1] = pattern(array[:-1, :-1])
        return array

    return apply


def affine(array: Array) -> Array:
    return np.vstack([array[:-1], np.eye(1, array.shape[1], array.shape[1] - 1)])


def unit_columns(array: Array) -> Array:
    """A column of zeros has no direction, and becomes the first axis."""
    array = array.copy()
    array[0, ~array.any(axis=0)] = 1
    return np.asarray(array / np.linalg.norm(array, axis=0))


def unit_part(part: slice) -> Pattern:
    """For a part of a vector, or of each column. If the part is zero, the rest is the direction,
    as for a screw that only slides."""

    def apply(array: Array) -> Array:
        columns = (array.T if len(array) == 1 else array).copy()
        norms = np.linalg.norm(columns[part], axis=0)
        columns[part] /= np.where(norms > 0, norms, 1)
        columns[:, norms == 0] = unit_columns(columns[:, norms == 0])
        return columns.T if len(array) == 1 else columns

    return apply
