"""The patterns that a captured array had in every call."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from pyoctave_ml.harness.inputs.captured.flatten import Group, Leaf, group_calls
from pyoctave_ml.harness.inputs.patterns import UNIT_PARTS, has_pattern
from pyoctave_ml.runtime.protocol.values import Arguments, Array

DOMINANT = "diagonally dominant"
UNIT_DIAGONAL = "unit diagonal"
ORDERS = ("increasing", "sorted", "descending")

_OF_VECTORS = (*ORDERS, "permutation", "sums to one")
_OF_MATRICES = (
    *("upper", "lower", "tridiagonal", "symmetric", "zero diagonal", DOMINANT),
    *("positive definite", "rows sum to one", "columns sum to one", "sums to one", "one-hot"),
    "with ones",
)
_CONSTANT_LINES = (
    "last column ones",
    "first row ones",
    "last row ones",
    "last row zeros",
    "affine",
)
# The first that fits is taken, and no other pattern with it: a rigid motion that only slides is
# triangular by chance.
_GEOMETRIES = (
    ("rotation block", "affine"),
    ("skew block", "last row zeros"),
    *(("rotation",), ("orthonormal",), ("skew",)),
    *(("rotation block",), ("orthonormal block",), ("skew block",)),
    *((name,) for name in ("unit columns", "unit rows", *UNIT_PARTS)),
)
_TOO_LARGE_TO_FACTOR = 2000


def is_geometric(patterns: Collection[str]) -> bool:
    return tuple(patterns) in _GEOMETRIES


def spatial_axes(leaf: Leaf, patterns: Collection[str]) -> tuple[int, ...]:
    """The axes whose length is that of a space, and so is part of the meaning."""
    if not is_geometric(patterns):
        return ()
    if any(name in UNIT_PARTS for name in patterns):
        return (0, 1) if leaf.is_vector else (0,)
    is_motion = any(name == "rotation" or name.endswith("block") for name in patterns)
    return (0, 1) if is_motion and len(leaf.arrays[0]) <= 4 else ()


def is_singular(array: Array) -> bool:
    """Then each factor of a decomposition has a vector of either sign, whatever the other's is."""
    if array.ndim != 2 or len(array) != array.shape[1] or not np.isfinite(array).all():
        return False
    return bool(np.linalg.matrix_rank(array) < len(array))


def is_singular_by_rounding(array: Array) -> bool:
    """Whether a determinant that should be zero may come out with either sign."""
    return is_singular(array) and bool(array.any(axis=0).all() and array.any(axis=1).all())


def look_like_labels(numbers: Array) -> bool:
    """Few values, repeated, counted without a gap from 0 or 1."""
    if (numbers[:1000] % 1).any():  # Most data shows at once that it is not.
        return False
    values = np.unique(numbers).tolist()
    counted = values in ([-1, 1], list(range(len(values))), list(range(1, len(values) + 1)))
    return counted and len(values) > 1 and (len(values) == 2 or 1.5 * len(values) <= numbers.size)


def _geometry(leaf: Leaf) -> tuple[str, ...]:
    """The patterns of a rotation, a direction or the like, whose elements are any real numbers."""
    if leaf.samples[0].dtype.kind != "f":
        return ()
    if min(leaf.arrays[0].shape[:2]) > _TOO_LARGE_TO_FACTOR:
        return ()
    # The identity stands for a covariance or a weight as often as for a rotation.
    if all(np.array_equal(array, np.eye(*array.shape[:2])) for array in leaf.arrays):
        return ()
    fitting = (names for names in _GEOMETRIES if _is_telling(leaf, names[0]))
    return next((names for names in fitting if all(_always(leaf, name) for name in names)), ())


def by_geometry(group: Group, names: Sequence[str]) -> list[Group]:
    """Part the calls if an argument has one geometry in some and another in the rest, as when a
    function takes a rotation in one call and a rigid transform in the next."""
    for leaf in filter(_may_have_patterns, group.leaves):
        own = [_geometry(replace(leaf, samples=(sample,))) for sample in leaf.samples]
        if all(own) and len(set(own)) > 1:
            parts: dict[tuple[str, ...], list[Arguments]] = {}
            for geometry, call in zip(own, group.calls, strict=True):
                parts.setdefault(geometry, []).append(call)
            return [part for calls in parts.values() for part in group_calls(calls, names)]
    return [group]


def patterns_of(leaf: Leaf) -> list[str]:
    if not _may_have_patterns(leaf) or (leaf.is_vector and look_like_labels(leaf.numbers)):
        return []
    shape = leaf.arrays[0].shape
    if geometry := _geometry(leaf):
        return list(geometry)
    options = list(_OF_VECTORS if leaf.is_vector else _OF_MATRICES)
    if leaf.arrays[0].dtype.kind == "c":
        options = [] if leaf.is_vector else ["symmetric"]
    found = [
        name
        for name in options
        if name != "positive definite" or max(shape) <= _TOO_LARGE_TO_FACTOR
        if name != "tridiagonal" or min(shape[:2]) > 2
        if _always(leaf, name)
    ]
    if "one-hot" in found:
        return ["one-hot"]
    if ("upper" in found) != ("lower" in found) and _always(leaf, UNIT_DIAGONAL):
        found.append(UNIT_DIAGONAL)
    if not found and min(shape[:2]) > 2 and not look_like_labels(leaf.numbers):
        return [name for name in _CONSTANT_LINES if _always(leaf, name)]
    return found[:1] if found and found[0] in ORDERS else found


def _may_have_patterns(leaf: Leaf) -> bool:
    return not leaf.is_scalar and 0 < leaf.numbers.size <= 10**7 and np.ptp(leaf.numbers) != 0


def _always(leaf: Leaf, name: str) -> bool:
    return all(has_pattern(array, name) for array in leaf.arrays)


def _starts_with_a_unit(array: Array) -> bool:
    page = array.reshape(*array.shape[:2], -1)[:, :, 0]
    return any(abs(np.linalg.norm(line) - 1) < 0.01 for line in (page[0], page[:, 0]))


def _is_telling(leaf: Leaf, name: str) -> bool:
    """Whether a pattern would be more than chance. Zeros and ones alone have many."""
    rows, columns = leaf.arrays[0].shape[:2]
    if name.endswith("block"):
        return rows == columns in (3, 4) and any(array[:-1, :-1].any() for array in leaf.arrays)
    if name in ("rotation", "orthonormal") and not any(map(_starts_with_a_unit, leaf.arrays)):
        return False  # A large matrix is spared its decomposition.
    if name in ("rotation", "skew"):
        return not leaf.is_whole or leaf.numbers.min() < 0 or rows == 3
    if name in UNIT_PARTS:
        parts = [(array.T if rows == 1 else array)[UNIT_PARTS[name]] for array in leaf.arrays]
        length = columns if rows == 1 else rows
        is_screw = length == 6 and name == "unit first three" and not look_like_labels(leaf.numbers)
        is_slanted = any((np.abs(part - part.round()) > 0.01).any() for part in parts)
        return length > len(parts[0]) and (is_screw or is_slanted)
    return bool((np.abs(leaf.numbers - leaf.numbers.round()) > 0.01).any())
