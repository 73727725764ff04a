"""Copies of a case that differ from it by rounding alone."""

from dataclasses import replace

import numpy as np

from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Array,
    Handle,
    Objective,
    Value,
    cell,
    is_sparse,
)


@np.errstate(invalid="ignore")
def nudge(arguments: Arguments, seed: int, ulps: float, *, whole: bool = False) -> Arguments:
    """Move each element by about `ulps`, in directions that the seed fixes.

    Whole numbers may be labels or counts, so they move only if `whole` is set, and never a scalar.
    """
    rng = np.random.default_rng(seed)

    def moved(array: Array) -> Array:
        steps = (2 * rng.integers(2, size=array.shape) - 1) * rng.uniform(0.6, 1, array.shape)
        if array.ndim == 2 and len(array) == array.shape[1] > 1 and (array == array.T).all():
            steps = np.triu(steps) + np.triu(steps, 1).T
        movable = np.isfinite(array)
        if not (whole and array.size > 1):
            movable &= array.real % 1 != 0
        shifted = array + array * (steps * ulps * np.finfo(array.dtype).eps)
        return np.where(movable, shifted, array).astype(array.dtype, copy=False)

    def visit(value: Value) -> Value:
        if isinstance(value, Objective):
            return Objective(value.kind, tuple(map(visit, value.parameters)))
        if isinstance(value, Handle):
            return replace(value, captured=visit(dict(value.captured)))
        if isinstance(value, dict):
            return {name: visit(item) for name, item in value.items()}
        if is_sparse(value) and value.dtype.kind in "fc":
            value = value.copy()
            value.data = moved(value.data)
        if not isinstance(value, np.ndarray):
            return value
        if value.dtype == object:
            return cell(map(visit, value.ravel("F")), value.shape).view(type(value))
        return moved(value) if value.dtype.kind in "fc" else value

    return tuple(map(visit, arguments))


def has_tied_directions(array: Array, *, at_zero: bool = False) -> bool:
    """Whether two singular values are equal, so that rounding picks their vectors."""
    if array.ndim != 2 or not np.isfinite(array).all():
        return False
    values = np.linalg.svd(array * 1.0, compute_uv=False)
    allowed = 1e-9 * values.max(initial=0)
    return bool(((-np.diff(values) <= allowed) & (at_zero | (values[1:] > allowed))).any())


def coarse(noise: Array) -> Array:
    """Round up to powers of two: that is all the digits noise has, and it stores well."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.exp2(np.ceil(np.log2(noise))))
