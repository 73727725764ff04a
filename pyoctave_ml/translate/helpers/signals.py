"""Convolution and filters."""

from typing import Any

import numpy as np
import scipy

from pyoctave_ml.translate.helpers.rearranging import with_dimensions


def _full_convolution(small: Any, large: Any) -> Any:
    """A sum of shifted copies, which BLAS adds several times as fast as `convolve2d` does."""
    shape = tuple(max(a + b - 1, 0) for a, b in zip(small.shape, large.shape, strict=True))
    padded, whole = np.zeros((2, *shape), np.result_type(small, large))
    if small.size:
        padded[tuple(map(slice, large.shape))] = large
        shifts = np.ravel_multi_index(tuple(np.indices(small.shape)), shape).ravel()
        add = scipy.linalg.get_blas_funcs("axpy", [whole])
        for shift, weight in zip(shifts, small.flat, strict=True):
            add(padded.ravel(), whole.ravel(), whole.size - shifts[-1], weight, offy=shift)
    return whole


def convn(x: Any, kernel: Any, part: str = "full") -> Any:
    """The "full" convolution, its middle of the "same" size as x, or the "valid" part of it.

    For a kernel of even length, Octave's middle starts one later than SciPy's.
    """
    x, kernel = with_dimensions(1.0 * x, kernel.ndim), with_dimensions(1.0 * kernel, x.ndim)
    whole = _full_convolution(*sorted([x, kernel], key=np.size))
    lengths = list(zip(x.shape, kernel.shape, strict=True))
    if part == "same":
        return whole[tuple(slice(k // 2, k // 2 + n) for n, k in lengths)]
    return whole[tuple(slice(k - 1, n) for n, k in lengths)] if part == "valid" else whole


def filtered(x: Any, b: Any, a: Any, axis: int = 0) -> Any:
    """`filter (b, a, x)`."""
    return scipy.signal.lfilter(b, a, x, axis)
