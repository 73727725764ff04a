"""Convolution and filters."""

from typing import Any

import scipy

from pyoctave_ml.translate.helpers.rearranging import with_dimensions


def convn(x: Any, kernel: Any, part: str = "full") -> Any:
    """The "full" convolution, its middle of the "same" size as x, or the "valid" part of it.

    For a kernel of even length, Octave's middle starts one later than SciPy's.
    """
    x, kernel = with_dimensions(1.0 * x, kernel.ndim), with_dimensions(1.0 * kernel, x.ndim)
    if x.ndim == 2:
        whole = scipy.signal.convolve2d(x, kernel)
    else:
        whole = scipy.signal.convolve(x, kernel, method="direct")
    lengths = list(zip(x.shape, kernel.shape, strict=True))
    if part == "same":
        return whole[tuple(slice(k // 2, k // 2 + n) for n, k in lengths)]
    return whole[tuple(slice(k - 1, n) for n, k in lengths)] if part == "valid" else whole


def filtered(x: Any, b: Any, a: Any, axis: int = 0) -> Any:
    """`filter (b, a, x)`."""
    return scipy.signal.lfilter(b, a, x, axis)
