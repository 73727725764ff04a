"""Octave's ways to rearrange and gather elements, where dimensions of length 1 come and go."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np


def with_dimensions(x: Any, count: int) -> Any:
    """x with axes of length 1 added at the end, where Octave always has them."""
    return x.reshape(x.shape + (1,) * (count - x.ndim))


def repmat(x: Any, times: Sequence[int]) -> Any:
    """Copies of x, so many along each dimension from the first."""
    return np.tile(with_dimensions(x, len(times)), (*times, *[1] * (x.ndim - len(times))))


def permute(x: Any, axes: Sequence[int]) -> Any:
    """x with its axes in that order. There may be more of them than x has."""
    moved = with_dimensions(x, len(axes)).transpose(axes)
    while moved.ndim > 3 and moved.shape[-1] == 1:
        moved = moved[..., 0]
    return moved


def squeeze(x: Any) -> Any:
    """x less its axes of length 1. A matrix stays as it is, and what is left 1-D is a column."""
    if np.ndim(x) < 3:
        return x
    if math.prod(x.shape[2:]) == 1:
        return x.reshape(x.shape[:2])
    return with_dimensions(x.squeeze(), 2)


def ind2sub(shape: Sequence[int], index: Any, outputs: int) -> tuple[Any, ...]:
    """The subscripts of elements that are counted by columns. Both count from 1."""
    lengths = [*shape, *[1] * outputs]
    folded = (*lengths[: outputs - 1], math.prod(lengths[outputs - 1 :]))
    return tuple(each + 1 for each in np.unravel_index(index - 1, folded, order="F"))


def accumarray(
    subscripts: Any,
    values: Any,
    shape: Sequence[int] | None = None,
    function: Callable[[Any], Any] | None = None,
    fill: float = 0,
) -> Any:
    """Add up, or give to the function, the values that have one row of subscripts (from 1)."""
    own = [*subscripts.max(axis=0, initial=0), 1][: max(subscripts.shape[1], 2)]
    shape = own if shape is None else shape
    lengths = shape if subscripts.shape[1] > 1 else [math.prod(shape)]
    places = np.ravel_multi_index(tuple(subscripts.T - 1), lengths)
    values = np.broadcast_to(1.0 * values, np.shape(places))
    result = np.full(math.prod(shape), fill, values.dtype)
    result[places] = 0
    if function is None:
        np.add.at(result, places, values)
    elif values.size:
        order = np.argsort(places, kind="stable")
        used, starts = np.unique(np.take(places, order), return_index=True)
        result[used] = [function(group) for group in np.split(values[order], starts[1:])]
    return result.reshape(shape)
