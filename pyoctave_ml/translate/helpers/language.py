"""What Octave's operators, brackets and assignments do that NumPy's do not."""

import types
import warnings
from typing import Any, NoReturn

import numpy as np
import scipy

from pyoctave_ml.runtime.protocol.arithmetic import dense_solution, rounded

GLOBALS = types.SimpleNamespace()  # Octave's global variables.


def untranslated(what: str) -> NoReturn:
    """Stands where the Octave code had something with no translation."""
    raise NotImplementedError(f"not translated: {what}")


def first(outputs: Any) -> Any:
    """The first output of a function that may give several."""
    return outputs[0] if isinstance(outputs, tuple) else outputs


def is_true(x: Any) -> bool:
    """Whether `if` takes x for true: it is not empty, and has no zero."""
    return bool(np.size(x) and np.all(x))


def subscript(k: Any) -> Any:
    """k as integers. It raises as Octave does, where Python would count from the end."""
    if np.any((np.asarray(k) < 1) | (np.asarray(k) % 1 != 0)):
        raise IndexError(f"index ({k}): subscripts must be positive integers")
    return np.asarray(k).astype(int)[()]


def mask_or_places(k: Any) -> Any:
    """A subscript that is logical in some calls, and counts from 1 in others."""
    return np.flatnonzero(k) if k.dtype == bool else subscript(k) - 1


def first_if_any(x: Any) -> Any:
    """The first element, or x itself if it is empty."""
    return x[0] if len(x) else x


def int_if_whole(x: Any) -> Any:
    """x as an `int`, unless that would change it."""
    return int(x) if x % 1 == 0 else x


def issparse(x: Any) -> bool:
    """Whether x is a sparse matrix. SciPy's own test takes a while to import."""
    return hasattr(x, "toarray")


def matrix(x: Any) -> Any:
    """x with at least two dimensions. A 1-D array is taken for a column, or `[]` if empty."""
    if np.ndim(x) >= 2:
        return x if issparse(x) else np.asarray(x)
    return np.reshape(x, (np.size(x), min(np.size(x), 1)))


def mtimes(a: Any, b: Any) -> Any:
    """`a * b`: the matrix product, unless either is one number."""
    if any(np.prod(np.shape(each)) == 1 for each in (a, b)):
        return a * b
    if np.ndim(a) == 1 and np.ndim(b) == 2 and b.shape[0] == 1:
        return np.outer(a, b)
    return (1.0 * a) @ b


def inner(a: Any, b: Any) -> Any:
    """`a @ b`, but empty if they are: so is Octave's `x(2:end)' * x(2:end)` for one number x."""
    return a @ b if len(a) else a


def mldivide(A: Any, b: Any) -> Any:
    r"""`A \ b`: the x of `A @ x == b`, by least squares if A is singular or not square."""
    if A.shape == (1, 1):
        return b / A[0, 0]
    if not issparse(A):
        return dense_solution(A, b)
    if A.shape[0] == A.shape[1]:
        order: Any = "COLAMD" if (A != A.T).nnz else "MMD_AT_PLUS_A"  # Whichever fills in less.
        with warnings.catch_warnings(action="ignore"):
            x = scipy.sparse.linalg.spsolve(scipy.sparse.csc_array(1.0 * A), b, order)
        if np.isfinite(x).all():
            return np.reshape(x, b.shape)
    return dense_solution(A.toarray(), b)


def concatenated(axis: int, *parts: Any) -> Any:
    """Matrices joined along an axis, without the empty ones that do not fit."""
    kept = [part for part in parts if part.size] or [p for p in parts if any(p.shape)] or parts
    dimensions = max(axis + 1, *(part.ndim for part in kept))
    kept = [part.reshape(part.shape + (1,) * (dimensions - part.ndim)) for part in kept]
    return np.concatenate(kept, axis)


def hstack(*parts: Any) -> Any:
    """`[a, b]` of matrices that may be empty."""
    return concatenated(1, *parts)


def vstack(*parts: Any) -> Any:
    """`[a; b]` of matrices that may be empty."""
    return concatenated(0, *parts)


def grown(x: Any, *lengths: int) -> Any:
    """x, padded with zeros to at least these lengths, as an assignment past its end leaves it."""
    had = np.shape(x) + (int(np.size(x) > 0),) * (len(lengths) - np.ndim(x))
    shape = (*map(max, had, lengths), *had[len(lengths) :])
    if shape == np.shape(x):
        return x
    if issparse(x):
        larger = x.copy()
        larger.resize(shape)
        return larger
    larger = np.zeros(shape, np.asarray(x).dtype)
    larger[tuple(map(slice, had))] = np.reshape(x, had)
    return larger


def saturated(x: Any, dtype: Any) -> Any:
    """x in an integer class: rounded, held within the class's limits, and 0 for NaN."""
    x, limits = np.asarray(x), np.iinfo(dtype)
    if x.dtype.kind not in "iu":
        x = rounded(np.nan_to_num(x.astype(float)))
    low, high = x <= limits.min, x >= limits.max
    inside = np.where(low | high, 0, x).astype(dtype)
    return np.where(low, dtype(limits.min), np.where(high, dtype(limits.max), inside))[()]
