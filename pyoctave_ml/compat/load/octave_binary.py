"""Octave's own binary format: `save -binary` and `save -float-binary`."""

import math
from typing import Any

import numpy as np

from pyoctave_ml.compat.load import values
from pyoctave_ml.compat.load.cursor import ByteOrder, Cursor
from pyoctave_ml.compat.load.limits import Allowance, deeper, require
from pyoctave_ml.compat.load.values import Array, Shape

BYTE_ORDERS: dict[bytes, ByteOrder] = {b"Octave-1-L": "<", b"Octave-1-B": ">"}
# Floats are stored in the narrowest of these that holds them, after a byte that says which.
_STORED_AS = ("u1", "u2", "u4", "i1", "i2", "i4", "f4", "f8", "u8", "i8")
_TYPE_BY_NAME = 255


def read(data: bytes, allowance: Allowance) -> dict[str, Any]:
    """Return the file's variables."""
    reader = _Reader(data, allowance)
    variables = []
    while not reader.at_end:
        variables.append(reader.variable(0))
    return dict(variables)


class _Reader(Cursor):
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        super().__init__(data, BYTE_ORDERS[data[:10]])
        self.take(11)
        self.allowance = allowance
        self.outermost = ""

    def variable(self, depth: int) -> tuple[str, Any]:
        name = self.string()
        if depth == 0:
            self.outermost = name
        self.string()  # Its doc string.
        self.byte()  # Whether it is global.
        require(self.byte() == _TYPE_BY_NAME, "a variable has no type")
        return name, self.value(*values.parse_type(self.outermost, self.string()), depth)

    def value(self, form: str, dtype: np.dtype[Any], depth: int) -> Any:
        match form:
            case "scalar":
                return self.numbers(dtype, (1, 1))
            case "matrix":
                return self.numbers(dtype, self.shape())
            case "string":
                return values.chars(self.numbers(dtype, self.shape()))
            case "range":
                base, limit, step = self.numbers(dtype, (3,)).tolist()
                return values.range_row(base, limit, step, self.allowance)
            case "diagonal matrix":
                shape = values.shape_of(self.array("i4", (2,)))
                return values.diagonal(self.numbers(dtype, (min(shape),)), shape, self.allowance)
            case "permutation matrix":
                size, by_column = self.integer(), bool(self.byte())
                return values.permutation(self.array("i8", (size,)), by_column, self.allowance)
            case "sparse":
                shape, count = self.shape(), self.integer()
                starts, rows = self.array("i4", (shape[1] + 1,)), self.array("i4", (count,))
                return values.sparse(self.numbers(dtype, (count,)), rows, starts, shape)
            case "cell":
                shape = self.shape()
                return values.cell([v for _, v in self.inner(math.prod(shape), depth)], shape)
            case "struct":
                shape = self.shape()
                return values.struct(dict(self.inner(self.integer(), depth)), shape, self.allowance)
            case "scalar struct":
                return dict(self.inner(self.integer(), depth))
            case _:  # A lazy index wraps the matrix that `find` returned.
                return self.variable(deeper(depth))[1]

    def inner(self, count: int, depth: int) -> list[tuple[str, Any]]:
        require(count >= 0, "a negative count")
        return [self.variable(deeper(depth)) for _ in range(count)]

    def string(self) -> str:
        return values.text(bytes(self.take(self.integer())))

    def shape(self) -> Shape:
        return values.shape_of(self.array("i4", (-self.integer(),)))

    def numbers(self, dtype: np.dtype[Any], shape: Shape) -> Array:
        if dtype.kind not in "fc":
            return self.array("u1" if dtype.kind == "b" else dtype, shape, dtype)
        # Octave 7's -float-binary omits the next byte before no numbers. The file then ends, or
        # goes on with the length of a name, whose middle bytes are zero.
        if 0 in shape and (self.at_end or self.data[self.position :][1:3] == bytes(2)):
            return np.empty(shape, dtype)
        code = self.byte()
        require(code < len(_STORED_AS), "an unknown kind of number")
        part = np.finfo(dtype).dtype
        count = math.prod(shape) * dtype.itemsize // part.itemsize
        return self.array(_STORED_AS[code], (count,), part).view(dtype).reshape(shape, order="F")
