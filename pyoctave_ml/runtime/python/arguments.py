"""Octave's values in the forms that a port expects."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from ..protocol.roles import LABELS, SCALARS, VECTORS, WHOLES, Convention, Role
from ..protocol.values import Handle, Objective, Value, is_sparse
from .handles import HandleCallable
from .objectives import build

_AS_INTEGERS = {"none": (), "labels": LABELS, "all": LABELS + WHOLES}
_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class Struct(dict[str, Any]):
    """Ports read a struct as `s["a"]` or as `s.a`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def in_snake_case(names: Collection[str]) -> list[str]:
    """A name in capitals, such as X, is kept. All are, if two would become one."""
    spelt = [name if name.isupper() else _WORD_START.sub("_", name).lower() for name in names]
    return spelt if len(set(spelt)) == len(names) else list(names)


def to_python(value: Value, role: Role, convention: Convention) -> Any:
    """Copy a value into the form that a port expects."""
    if not isinstance(value, np.ndarray):
        if isinstance(value, dict):
            names = in_snake_case(value) if convention.fields == "snake_case" else list(value)
            fields = (to_python(item, Role.BY_SHAPE, convention) for item in value.values())
            return Struct(zip(names, fields))
        if isinstance(value, Handle):
            return HandleCallable(value, convention, to_python)
        if isinstance(value, Objective):
            return build(value)
        if is_sparse(value) and convention.matrices == "matrix":
            from scipy.sparse import csr_matrix

            return csr_matrix(value, copy=True)
        return value.tocsr(copy=True) if is_sparse(value) else value
    if value.dtype.kind == "S":
        return [row.tobytes().decode("utf-8", "replace") for row in value]
    is_vector = value.ndim == 2 and 1 in value.shape
    if value.dtype.kind == "O":
        items = value.ravel() if is_vector or value.ndim == 1 or not value.size else value
        return [to_python(item, Role.BY_SHAPE, convention) for item in items]
    if role is Role.BY_SHAPE:
        role = Role.COUNT if value.size == 1 else Role.VECTOR if is_vector else Role.MATRIX
    is_double = value.dtype.char == "d"
    if role in SCALARS:
        number = value.flat[0]
        return int(number) if role is Role.COUNT and is_double and number.is_integer() else number
    if is_double and role in _AS_INTEGERS[convention.integers] and not (value % 1).any():
        value = value.astype(np.int64)
    if role in VECTORS and convention.vectors == "1d":
        return value.flatten()
    if convention.matrices == "matrix" and value.ndim == 2:
        return value.copy().view(np.matrix)
    return value.copy()
