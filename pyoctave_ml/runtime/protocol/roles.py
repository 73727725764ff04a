"""What an argument is for, and the ways in which Python may be given it."""

from __future__ import annotations

import functools
from enum import Enum
from typing import Literal, NamedTuple


class Role(str, Enum):
    """A shape cannot tell a matrix of one row from a vector, nor a count from a whole real."""

    SCALAR = "s"
    COUNT = "n"
    VECTOR = "v"
    MATRIX = "m"
    LABEL_VECTOR = "l"
    LABEL_MATRIX = "L"
    WHOLE_VECTOR = "w"
    WHOLE_MATRIX = "W"
    BY_SHAPE = "?"


Roles = tuple[Role, ...]
Vectors = Literal["1d", "column"]
Integers = Literal["none", "labels", "all"]

SCALARS = (Role.SCALAR, Role.COUNT)
VECTORS = (Role.VECTOR, Role.LABEL_VECTOR, Role.WHOLE_VECTOR)
MATRICES = (Role.MATRIX, Role.LABEL_MATRIX, Role.WHOLE_MATRIX)
LABELS = (Role.LABEL_VECTOR, Role.LABEL_MATRIX)
WHOLES = (Role.WHOLE_VECTOR, Role.WHOLE_MATRIX)


class Convention(NamedTuple):
    """How vectors are passed, which arrays of whole numbers go as integers, whether matrices are
    of the classes in which `*` is their product, and how a struct's fields are spelt."""

    vectors: Vectors = "1d"
    integers: Integers = "labels"
    matrices: Literal["array", "matrix"] = "array"
    fields: Literal["own", "snake_case"] = "own"


def by_shape(count: int) -> Roles:
    return (Role.BY_SHAPE,) * count


@functools.cache
def from_letters(letters: str) -> Roles:
    """Undo `"".join(roles)`, which is how roles are sent and stored."""
    return tuple(map(Role, letters))
