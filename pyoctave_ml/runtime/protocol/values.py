"""Octave's values as Python holds them.

Numbers and logicals are arrays of two or more dimensions, a char row is a `str`, a char matrix an
`S1` array, a 1x1 struct a `dict`, a cell an object array, and a sparse matrix a `csc_array`. A
one-dimensional array is a vector from Python, which is neither a row nor a column.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Value = Any
Array = NDArray[Any]
Arguments = tuple[Value, ...]

MAX_DEPTH = 32


class StructArray(np.ndarray):
    """An object array of dicts that is a struct array, not a cell."""


@dataclass(frozen=True)
class Objective:
    """A function handle as data. Each side builds its own function from it."""

    kind: str
    parameters: tuple[Array, ...]


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that cannot cross between the languages."""

    what: str


def is_sparse(value: Value) -> bool:
    """Tell without importing SciPy."""
    return type(value).__module__.startswith("scipy.sparse")


def is_numeric(value: Value) -> bool:
    """Whether this is a dense array of numbers or logicals."""
    return isinstance(value, np.ndarray) and value.dtype.kind in "fciub"


def cell(items: Iterable[Value], shape: tuple[int, ...] = (-1,)) -> Array:
    """Make an object array, filled column by column."""
    return np.fromiter(items, dtype=object).reshape(shape, order="F")


def from_python(value: Any, depth: int = 0) -> Value:
    """Copy what a Python function returned into the forms above."""
    if isinstance(value, float):
        return np.array(value, ndmin=2)
    if type(value) is np.ndarray and value.dtype.kind in "fciub":
        if value.dtype.char in "egG":
            return Opaque(f"an array of {value.dtype}")
        return np.array(value, dtype=value.dtype.newbyteorder("="), ndmin=1 if value.ndim else 2)
    if depth > MAX_DEPTH:
        return Opaque(f"a value nested more than {MAX_DEPTH} deep")
    if isinstance(value, str):
        return str(value)
    if isinstance(value, (Objective, Opaque)):
        return value
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, int) and abs(value) >= 2**63:
        return from_python(float(value))
    if is_sparse(value):
        from scipy.sparse import csc_array

        return csc_array(value.reshape(1, -1) if value.ndim == 1 else value, copy=True)
    fields = _fields(value)
    if fields is not None:
        return {str(name): from_python(item, depth + 1) for name, item in fields.items()}
    if isinstance(value, (list, tuple, range)):
        return cell(from_python(item, depth + 1) for item in value)
    if isinstance(value, (int, complex)) or hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "fciub":
            return from_python(array)
        if array.dtype.kind in "OU":
            items = (from_python(item, depth + 1) for item in array.ravel("F").tolist())
            return cell(items, array.shape) if array.ndim else next(items)
    return Opaque(f"a Python {type(value).__name__}")


def _fields(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, Mapping):
        return value
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value))
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    return vars(value) if type(value).__name__ == "SimpleNamespace" else None


def first_opaque(values: Iterable[Value]) -> Opaque | None:
    """Find, at any depth, something that cannot cross between the languages."""
    return next((x for value in values for x in leaves(value) if isinstance(x, Opaque)), None)


def leaves(value: Value) -> list[Value]:
    """List the values at the bottom of cells and structs."""
    if isinstance(value, dict):
        return [leaf for item in value.values() for leaf in leaves(item)]
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [leaf for item in value.ravel("F") for leaf in leaves(item)]
    return [value]
