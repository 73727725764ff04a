"""Octave's sizes, for values whose kind was not known when they were translated."""

import math
from typing import Any

import numpy as np


def size(x: Any, dimension: int | None = None) -> Any:
    """`size (x)` or `size (x, dimension)`. A 1-D array or a list is taken for a column."""
    if isinstance(x, str):
        lengths = [min(len(x), 1), len(x)]
    elif isinstance(x, list):
        lengths = [len(x), len(x[0]) if x and isinstance(x[0], list) else min(len(x), 1)]
    else:
        lengths = [0] if x is None else list(np.shape(x))
        lengths += [int(lengths != [0])] * (2 - len(lengths))
    while len(lengths) > 2 and lengths[-1] == 1:
        lengths.pop()
    if dimension is None:
        return np.array(lengths)
    return lengths[dimension - 1] if dimension <= len(lengths) else 1


def sizes(x: Any, outputs: int) -> tuple[int, ...]:
    """`[a, b, ...] = size (x)`, where the last output counts all the dimensions that are left."""
    lengths = size(x).tolist() + [1] * outputs
    return (*lengths[: outputs - 1], math.prod(lengths[outputs - 1 :]))


def numel(x: Any) -> int:
    """The number of elements of an array, a text or a list."""
    return int(size(x).prod())


def length(x: Any) -> int:
    """The length of the longest dimension, or 0 if x is empty."""
    return int(size(x).max()) if numel(x) else 0


def has_shape(x: Any, name: str) -> bool:
    """Whether x is a "row", a "column", a "vector", "square", or a "matrix"."""
    height, width, *others = size(x).tolist()
    tests = {"row": height == 1, "column": width == 1, "vector": 1 in (height, width)}
    return not others and bool((tests | {"square": height == width, "matrix": True})[name])


def shape_from(lengths: Any) -> tuple[int, ...]:
    """The shape that `zeros (lengths)` has. One length stands for a square."""
    shape = tuple(max(int(each), 0) for each in np.ravel(lengths))
    return shape * 2 if len(shape) == 1 else shape or (0, 0)
