"""Octave's values as Python holds them.

Numbers and logicals are arrays of two or more dimensions, a char row is a `str`, a char matrix an
`S1` array, a 1x1 struct a `dict`, a cell an object array, and a sparse matrix a `csc_array`. A
one-dimensional array is a vector from Python, which is neither a row nor a column.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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


class Usage(NamedTuple):
    """How the reference calls a handle, which tells how to read a port's 1-D arrays.

    `shapes` has a letter for each argument: always a (s)calar, (e)ach number on its own, a (r)ow,
    a (c)olumn or a matrix, or (o)ther than numbers. `results` has one for each output: a (s)calar
    even for a vector, a (m)atrix for a vector, or (v)arious. It asks for `fewest` outputs at least,
    and a port is given the `most`. `own_roles` has those of each user's function that it calls.
    """

    shapes: str = ""
    results: str = ""
    fewest: int = 1
    most: int = 1
    is_elementwise: bool = False
    own_roles: tuple[tuple[str, str], ...] = ()


class Server(NamedTuple):
    """How to start an Octave that can call a handle."""

    command: tuple[str, ...]
    environment: tuple[tuple[str, str], ...]
    folder: str


@dataclass(frozen=True, eq=False)
class Handle:
    """A function handle: its Octave `text`, and the variables that it captured.

    Python computes its `formula`, or else asks its `server`. `callees` has the port's own function
    for each that the formula calls, with the order of its arguments. The text is empty if the
    handle cannot be made again from it, as that of a nested function cannot.
    """

    text: str
    captured: Mapping[str, Value] = field(default_factory=dict)
    formula: list[Any] | None = None
    usage: Usage = Usage()  # noqa: RUF009
    server: Server | None = None
    callees: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Sampled:
    """A returned handle, as its values. A point is a count of outputs and then the arguments, and
    a result is `Opaque` where there is none. With no results, it asks for them, as the last
    argument of a call. The answer to that has no points."""

    points: tuple[Arguments, ...]
    results: tuple[Value, ...] = ()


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


def from_python(value: Any, depth: int = 0, sample: Callable[[Any], Value] | None = None) -> Value:
    """Copy what a Python function returned into the forms above. `sample` reads a callable."""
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
    if isinstance(value, (Objective, Opaque, Handle, Sampled)):
        return value
    if callable(value):
        return sample(value) if sample else Handle("")
    if value is None:
        return np.zeros((0, 0))
    if isinstance(value, int) and abs(value) >= 2**63:
        return from_python(float(value))
    if is_sparse(value):
        from scipy.sparse import csc_array

        return csc_array(value.reshape(1, -1) if value.ndim == 1 else value, copy=True)
    fields = _fields(value)
    if fields is not None:
        return {str(name): from_python(item, depth + 1, sample) for name, item in fields.items()}
    if isinstance(value, (list, tuple, range)):
        return cell(from_python(item, depth + 1, sample) for item in value)
    if isinstance(value, (int, complex)) or hasattr(value, "__array__"):
        array = np.asarray(value)
        if array.dtype.kind in "fciub":
            return from_python(array)
        if array.dtype.kind in "OU":
            items = (from_python(item, depth + 1, sample) for item in array.ravel("F").tolist())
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
    """Find, at any depth, something that cannot cross between the languages as it is."""
    for leaf in (leaf for value in values for leaf in leaves(value)):
        if isinstance(leaf, Opaque):
            return leaf
        if isinstance(leaf, Handle) and not (leaf.formula or leaf.server):
            return Opaque("a function handle")
    return None


def handles_in(values: Iterable[Value]) -> list[Handle]:
    others = (value for value in values if not is_numeric(value))
    return [leaf for value in others for leaf in leaves(value) if isinstance(leaf, Handle)]


def all_handles(values: Iterable[Value]) -> list[Handle]:
    """With those that they captured."""
    return [x for h in handles_in(values) for x in (h, *all_handles(h.captured.values()))]


def sampled_in(values: Iterable[Value]) -> list[Sampled]:
    found: list[Sampled] = []
    for value in (value for value in values if not is_numeric(value)):
        mapped(value, lambda leaf: found.append(leaf) if isinstance(leaf, Sampled) else None)
    return found


def mapped(value: Value, change: Callable[[Value], Value]) -> Value:
    """Change each value at the bottom of cells and structs."""
    if isinstance(value, dict):
        return {name: mapped(item, change) for name, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype == object:
        items = (mapped(item, change) for item in value.ravel("F"))
        return cell(items, value.shape).view(type(value))
    return change(value)


def with_handles(values: Iterable[Value], change: Callable[[Handle], Value]) -> Arguments:
    """Change each handle, at any depth but inside another."""

    def changed(leaf: Value) -> Value:
        return change(leaf) if isinstance(leaf, Handle) else leaf

    return tuple(mapped(value, changed) for value in values)


def leaves(value: Value) -> list[Value]:
    """List the values at the bottom of cells and structs."""
    if isinstance(value, dict):
        return [leaf for item in value.values() for leaf in leaves(item)]
    if isinstance(value, np.ndarray) and value.dtype == object:
        return [leaf for item in value.ravel("F") for leaf in leaves(item)]
    if isinstance(value, Sampled):
        return [x for item in value.results if not isinstance(item, Opaque) for x in leaves(item)]
    return [value]
