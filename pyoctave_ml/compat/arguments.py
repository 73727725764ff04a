"""Turn what callers pass into float64 arrays, or say what is wrong with it.

Each function takes the names of the public function and of its argument, for the message. None
copies a float64 array, so a result must never be written to.
"""

import sys
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[np.float64]"


def size_of(array: Any) -> str:
    """Spell a size as Octave does: 5x4. A 1-D array reads as a column."""
    return "x".join(map(str, (*array.shape, 1, 1)[: max(array.ndim, 2)]))


def is_sparse(value: object) -> bool:
    """Tell a SciPy sparse matrix without importing SciPy: whoever made one has imported it."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and bool(sparse.issparse(value))


def as_array(function: str, name: str, value: Any) -> Array:
    """Return real numbers of any shape as a plain float64 array."""
    if type(value) is np.ndarray and value.dtype == np.float64:
        return value
    try:
        array = np.asarray(value.toarray() if is_sparse(value) else value)
        if array.dtype == object:  # NumPy's own conversion would turn None into NaN.
            return np.array([float(item) for item in array.flat]).reshape(array.shape)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{function}: {name} must be real numbers, in rows of equal length ({error})"
        ) from None
    if array.dtype.kind not in "biuf":
        found = "text" if array.dtype.kind in "SUT" else array.dtype.name
        raise ValueError(f"{function}: {name} must be real numbers, not {found}")
    if hasattr(value, "recordmask") and np.ma.is_masked(value):  # np.ma is slow to load.
        raise ValueError(f"{function}: {name} has masked elements; fill them or drop them")
    return array.astype(np.float64, copy=False)


def as_scalar(function: str, name: str, value: Any) -> float:
    """Return one number as a float."""
    if isinstance(value, (float, int)):
        return float(value)
    array = as_array(function, name, value)
    if array.size != 1:
        raise ValueError(f"{function}: {name} must be one number, but it is {size_of(array)}")
    return array.item()


def as_count(function: str, name: str, value: Any, *, least: int = 0) -> int:
    """Return a whole number of at least `least` as an int."""
    number = as_scalar(function, name, value)
    if not (number >= least and number.is_integer()):
        raise ValueError(
            f"{function}: {name} must be a whole number of at least {least}, not {number:g}"
        )
    return int(number)


def as_vector(function: str, name: str, value: Any) -> Array:
    """Return a scalar, a 1-D array, a row or a column as a 1-D array."""
    array = as_array(function, name, value)
    if array.ndim == 1:
        return array
    if array.size and array.size not in (1, *array.shape):
        raise ValueError(f"{function}: {name} must be a vector, but it is {size_of(array)}")
    return array.reshape(-1)


def as_matrix(
    function: str, name: str, value: Any, *, columns: int | None = None, sparse: bool = False
) -> Array:
    """Return a 2-D array. A 1-D one is a row if it has `columns` elements, and else a column.

    With `sparse`, a SciPy sparse matrix stays sparse, for callers that only multiply by it.
    """
    if sparse and is_sparse(value) and value.ndim == 2 and value.dtype.kind != "c":
        compressed = value if value.format in ("csr", "csc") else value.tocsr()
        return cast(Array, compressed.astype(np.float64, copy=False))
    array = as_array(function, name, value)
    if array.ndim > 2:
        raise ValueError(f"{function}: {name} must be a matrix, but it is {size_of(array)}")
    if array.ndim == 2:
        return array
    return array.reshape(1, -1) if array.size == columns else array.reshape(-1, 1)


def mismatch(
    function: str, name: str, array: Any, other_name: str, other: Any, remedy: str = ""
) -> ValueError:
    """The error for two arguments whose sizes do not fit: `X is 5x4 but theta has 3 elements`."""

    def described(array: Any) -> str:
        if array.ndim == 1:
            return f"has {array.size} element{'' if array.size == 1 else 's'}"
        return f"is {size_of(array)}"

    sizes = f"{name} {described(array)} but {other_name} {described(other)}"
    return ValueError(f"{function}: {sizes}; {remedy}" if remedy else f"{function}: {sizes}")


def shaped_like(result: Array, argument: Any) -> Array:
    """Give an output the shape in which the caller passed the argument that it mirrors."""
    return result.reshape(np.shape(argument))
