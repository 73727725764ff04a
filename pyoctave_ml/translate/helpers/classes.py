"""Octave's classes, and the equality of whole values."""

from typing import Any

import numpy as np

from pyoctave_ml.translate.helpers.language import issparse, matrix
from pyoctave_ml.translate.helpers.sequences import codes


def class_of(x: Any) -> str:
    """`class (x)`. NumPy's default integers stand for doubles that are whole."""
    for held_as, name in ((str, "char"), (list, "cell"), (dict, "struct")):
        if isinstance(x, held_as):
            return name
    if callable(x):
        return "function_handle"
    dtype = str(getattr(x, "dtype", type(x).__name__))
    if "int" in dtype and dtype not in ("int", "int64"):
        return dtype
    return {"bool": "logical", "float32": "single", "complex64": "single"}.get(dtype, "double")


def isa(x: Any, name: str) -> bool:
    """Whether x is of that class, or is "numeric", "float" or "integer"."""
    own = class_of(x)
    if own in ("double", "single"):
        return name in (own, "numeric", "float")
    return name == own or ("int" in own and name in ("numeric", "integer"))


def isequal(a: Any, b: Any) -> bool:
    """Whether two values have the same size and elements, whatever their classes."""
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(isequal(a[name], b[name]) for name in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(isequal, a, b))
    if any(isinstance(x, dict | list) or callable(x) or x is None for x in (a, b)):
        return a is b
    a, b = (codes(x) if isinstance(x, str) else x.toarray() if issparse(x) else x for x in (a, b))
    a, b = np.atleast_3d(matrix(a), matrix(b))
    return bool(np.array_equal(a, b))


def issymmetric(A: Any) -> bool:
    """Whether a matrix is exactly its own transpose."""
    return bool(np.array_equal(A, A.T))


def luminance(image: Any) -> Any:
    """The gray of each pixel of an RGB image: the Y of YIQ."""
    return image @ np.array([0.298936, 0.587043, 0.114021])
