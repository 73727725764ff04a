"""Functions along one dimension of an array."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from pyoctave_ml.runtime.protocol.arithmetic import first_axis


def along(function: Callable[..., Any], x: Any, /, axis: int | None = None, **options: Any) -> Any:
    """Apply a NumPy function along the axis that Octave takes: the first whose length is not 1.

    So the sum of a matrix that has one row is that row's sum. With an `axis`, or with more than two
    dimensions, an axis that is reduced stays, with length 1.
    """
    if np.ndim(x) == 0:
        x = np.reshape(x, 1)
    keeps_axis = axis is not None or x.ndim > 2
    if axis is None and x.shape == (0, 0):
        x = x.reshape(0, 1)
    axis = first_axis(x) if axis is None else axis
    wide = x if axis < x.ndim else x.reshape(x.shape + (1,) * (axis + 1 - x.ndim))

    def restored(y: Any) -> Any:
        y = np.expand_dims(y, axis) if keeps_axis and np.ndim(y) < wide.ndim else y
        return y if wide is x else y.reshape(y.shape[: x.ndim])

    result = function(wide, axis=axis, **options)
    return tuple(map(restored, result)) if isinstance(result, tuple) else restored(result)


def _extreme_and_index(x: Any, axis: int, sign: int) -> tuple[Any, Any]:
    x = np.atleast_1d(x)
    if not x.shape[axis]:
        return np.zeros(0, x.dtype), np.zeros(0, int)
    keys = np.abs(x) if np.iscomplexobj(x) else x
    if x.ndim == 1:  # Loops ask for this often, so it takes a short way.
        place = keys.argmax() if sign > 0 else keys.argmin()
        if keys[place] == keys[place]:
            return x[place], place + 1
    index = keys.argmax(axis, keepdims=True) if sign > 0 else keys.argmin(axis, keepdims=True)
    if np.isnan(np.take_along_axis(keys, index, axis)).any():  # NumPy picks any NaN that there is.
        best = np.fmax.reduce(sign * keys, axis, keepdims=True)
        index = (sign * keys == best).argmax(axis, keepdims=True)
    return np.take_along_axis(x, index, axis).squeeze(axis)[()], index.squeeze(axis)[()] + 1


def max_and_index(x: Any, axis: int = 0) -> tuple[Any, Any]:
    """The largest value but NaN, and its first place, counted from 1. Nothing gives nothing."""
    return _extreme_and_index(x, axis, 1)


def min_and_index(x: Any, axis: int = 0) -> tuple[Any, Any]:
    """The smallest value but NaN, and its first place, counted from 1. Nothing gives nothing."""
    return _extreme_and_index(x, axis, -1)


def largest(x: Any, axis: int = 0) -> Any:
    """As `np.nanmax`, but nothing gives nothing, and complex numbers go by their size."""
    return max_and_index(x, axis)[0]


def smallest(x: Any, axis: int = 0) -> Any:
    """As `np.nanmin`, but nothing gives nothing, and complex numbers go by their size."""
    return min_and_index(x, axis)[0]


def value_range(x: Any, axis: int = 0) -> Any:
    """The largest less the smallest, passing over NaN."""
    return largest(x, axis) - smallest(x, axis)


def var(x: Any, axis: int | None = None) -> Any:
    """The variance over N - 1, which is 0 for one value."""
    return np.var(x, axis, ddof=int(np.size(x, axis) > 1))


def std(x: Any, axis: int | None = None) -> Any:
    """The standard deviation over N - 1, which is 0 for one value."""
    return np.sqrt(var(x, axis))


def mode(x: Any, axis: int | None = None) -> Any:
    """The commonest value but NaN, and the smallest of those."""
    return scipy.stats.mode(x, axis, nan_policy="omit").mode
