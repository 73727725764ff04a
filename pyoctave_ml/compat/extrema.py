"""Octave's max and min: NaN is skipped, and the first of equals wins."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyoctave_ml.compat.arguments import Array


def larger(a: float, b: float) -> float:
    """Octave's `max(a, b)`."""
    return a if a >= b or b != b else b


def smaller(a: float, b: float) -> float:
    """Octave's `min(a, b)`."""
    return a if a <= b or b != b else b


def index_of_max(values: Array) -> "np.ndarray[Any, np.dtype[np.intp]]":
    """The 1-based `index` of `[~, index] = max(values, [], 2)`. A row of NaN gives 1."""
    return _index_of(values, values.argmax(axis=1), np.fmax.reduce)


def index_of_min(values: Array) -> "np.ndarray[Any, np.dtype[np.intp]]":
    """The 1-based `index` of `[~, index] = min(values, [], 2)`. A row of NaN gives 1."""
    return _index_of(values, values.argmin(axis=1), np.fmin.reduce)


def _index_of(
    values: Array, index: "np.ndarray[Any, np.dtype[np.intp]]", extreme: Callable[..., Array]
) -> "np.ndarray[Any, np.dtype[np.intp]]":
    # NumPy's choice is Octave's, except that NumPy picks a NaN wherever there is one.
    if np.isnan(values).any():
        index = (values == extreme(values, axis=1, keepdims=True)).argmax(axis=1)
    return index + 1
