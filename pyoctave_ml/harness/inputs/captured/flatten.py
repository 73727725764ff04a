"""Captured calls, taken apart into arrays and strings and grouped by their form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pyoctave_ml.harness.names import padded
from pyoctave_ml.runtime.protocol.values import (
    Arguments,
    Array,
    Handle,
    Value,
    cell,
    is_numeric,
    is_sparse,
)

MAX_ITEMS = 24  # A larger cell or struct array is passed as it was captured.
_LARGE = 100_000  # Elements that are not worth a copy in another order.


@dataclass(frozen=True)
class Leaf:
    """One array or string, as it was in each call of a group. `place` is its argument's."""

    name: str
    place: int
    samples: tuple[Value, ...]
    is_nested: bool = False

    @cached_property
    def arrays(self) -> list[Array]:
        """The samples as dense doubles, or nothing if they are not numbers that can be varied."""
        dense = [v.toarray() if is_sparse(v) and max(v.shape) <= 2000 else v for v in self.samples]
        if not all(is_numeric(value) and value.size for value in dense):
            return []
        return [value.astype(np.result_type(value, float), copy=False) for value in dense]

    @cached_property
    def numbers(self) -> Array:
        parts = [array.ravel("K" if array.size > _LARGE else "C") for array in self.arrays]
        flat = parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0), *parts])
        return np.concatenate([flat.real, flat.imag]) if flat.dtype.kind == "c" else flat

    @property
    def is_scalar(self) -> bool:
        return bool(self.arrays) and self.arrays[0].size == 1

    @property
    def is_vector(self) -> bool:
        return bool(self.arrays) and self.arrays[0].ndim == 2 and self.arrays[0].shape.count(1) == 1

    @cached_property
    def is_whole(self) -> bool:
        return bool(self.arrays) and bool((self.numbers % 1 == 0).all())


@dataclass(frozen=True)
class Group:
    """Calls whose arguments have the same classes, nesting and orientation."""

    calls: Sequence[Arguments]
    leaves: Sequence[Leaf]

    @property
    def is_flat(self) -> bool:
        """Whether each argument is one leaf."""
        return all(map(is_leaf, self.calls[0]))

    def assemble(self, *values: Value) -> Arguments:
        rest = iter(values)
        return tuple(_rebuild(value, rest) for value in self.calls[0])


def group_calls(calls: Sequence[Arguments], names: Sequence[str]) -> list[Group]:
    forms: dict[object, list[Arguments]] = {}
    for call in calls:
        forms.setdefault(tuple(map(_form, call)), []).append(call)
    groups = []
    for alike in forms.values():
        leaves = []
        for place, name in enumerate(padded(names, len(alike[0]), "input")):
            for named in zip(*(_split(name, call[place]) for call in alike), strict=True):
                samples, is_nested = tuple(v for _, v in named), not is_leaf(alike[0][place])
                leaves.append(Leaf(named[0][0], place, samples, is_nested))
        groups.append(Group(alike, leaves))
    return groups


def is_leaf(value: Value) -> bool:
    return _items("", value) is None


def _items(name: str, value: Value) -> list[tuple[str, Value]] | None:
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, Handle):
        return list(value.captured.items())
    if isinstance(value, np.ndarray) and value.dtype == object and 0 < value.size <= MAX_ITEMS:
        return [(name, item) for item in value.ravel("F")]
    return None


def _split(name: str, value: Value) -> list[tuple[str, Value]]:
    items = _items(name, value)
    return [(name, value)] if items is None else [x for item in items for x in _split(*item)]


def _form(value: Value) -> object:
    items = _items("", value)
    if items is not None:
        kind = (value.text, value.usage) if isinstance(value, Handle) else type(value)
        return np.shape(value), kind, tuple((name, _form(item)) for name, item in items)
    if isinstance(value, str):
        return str
    return type(value), value.dtype, tuple(min(length, 2) for length in value.shape)


def _rebuild(model: Value, leaves: Iterator[Value]) -> Value:
    items = _items("", model)
    if items is None:
        return next(leaves)
    if isinstance(model, dict | Handle):
        named = {name: _rebuild(item, leaves) for name, item in items}
        return replace(model, captured=named) if isinstance(model, Handle) else named
    return cell([_rebuild(item, leaves) for _, item in items], model.shape).view(type(model))
