"""MATLAB's version 5 format: `save -v6`, and `save -v7`, which compresses each variable.

`scipy.io.loadmat` does not serve. It either gives doubles back as integers or drops imaginary
parts, it fails on Octave's sparse logicals, and it allocates whatever size a file claims.
"""

import math
import zlib
from typing import Any

import numpy as np

from pyoctave_ml.compat.load import values
from pyoctave_ml.compat.load.cursor import ByteOrder, Cursor
from pyoctave_ml.compat.load.limits import Allowance, deeper, not_data, require
from pyoctave_ml.compat.load.values import Array, Shape

# By the last four bytes of the header.
BYTE_ORDERS: dict[bytes, ByteOrder] = {b"\0\1IM": "<", b"\1\0MI": ">"}
HEADER_SIZE = 128

# The tags of elements.
_INT32, _MATRIX, _COMPRESSED, _UTF8 = 5, 14, 15, 16
_STORED_AS = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 9: "f8"}
_STORED_AS |= {12: "i8", 13: "u8", _UTF8: "u1", 17: "u2", 18: "u4"}
# The classes and flags of arrays.
_CELL, _STRUCT, _CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 4, 5, 16, 17
_DTYPES = dict(enumerate(("f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"), start=6))
_LOGICAL, _COMPLEX = 0x200, 0x800


def read(data: bytes, allowance: Allowance) -> dict[str, Any]:
    """Return the file's variables."""
    order = BYTE_ORDERS[data[HEADER_SIZE - 4 : HEADER_SIZE]]
    file = _Reader(data, order, allowance)
    file.take(HEADER_SIZE)
    variables = []
    while not file.at_end:
        reader = file
        if file.next_tag() == _COMPRESSED:
            file.integer()
            reader = _Reader(_inflate(file.take(file.integer()), allowance), order, allowance)
        variables.append(reader.variable(0))
    return dict(variables)


def _inflate(packed: memoryview, allowance: Allowance) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(packed, allowance.left + 1)
    allowance.spend(len(data))
    require(inflater.eof, "it ends inside a value")
    return data


class _Reader(Cursor):
    def __init__(self, data: bytes, order: ByteOrder, allowance: Allowance) -> None:
        super().__init__(data, order)
        self.allowance = allowance
        self.outermost = ""

    def variable(self, depth: int) -> tuple[str, Any]:
        require(self.integer() == _MATRIX, "a variable has no type")
        if self.integer() == 0:  # Octave miscounts some sizes, so only "empty" is believed.
            return "", np.empty((0, 0))
        flags = int(self.element()[0])
        kind = flags & 0xFF
        shape = () if kind == _OPAQUE else values.shape_of(self.element())
        name = values.text(self.element().tobytes())
        if depth == 0:
            self.outermost = name
        # Octave gives a sparse logical the class uint8. Its row indices give it away.
        if kind == _SPARSE or (flags & _LOGICAL and self.next_tag() == _INT32):
            return name, self.sparse(flags, shape)
        if kind in _DTYPES:
            return name, self.numbers(flags, _DTYPES[kind]).reshape(shape, order="F")
        if kind == _CHAR:
            return name, self.chars(shape)
        if kind == _CELL:
            return name, values.cell(self.inner(math.prod(shape), depth), shape)
        if kind == _STRUCT:
            return name, self.struct(shape, depth)
        raise not_data(self.outermost, "function handle" if kind == _FUNCTION else "object")

    def inner(self, count: int, depth: int) -> list[Any]:
        return [self.variable(deeper(depth))[1] for _ in range(count)]

    def numbers(self, flags: int, dtype: str) -> Array:
        real = self.element().astype(bool if flags & _LOGICAL else dtype)
        if not flags & _COMPLEX:
            return real
        return values.complex_from(real, self.element().reshape(real.shape))

    def sparse(self, flags: int, shape: Shape) -> Any:
        rows, starts = self.element().astype(np.int64), self.element().astype(np.int64)
        rows = rows[: starts[-1]]  # There may be room for more entries than there are.
        if flags & _LOGICAL:
            self.payload()  # All true, and MATLAB mislabels them as doubles.
            return values.sparse(np.ones(len(rows), bool), rows, starts, shape)
        return values.sparse(self.numbers(flags, "f8")[: len(rows)], rows, starts, shape)

    def chars(self, shape: Shape) -> str | Array:
        is_utf8 = self.next_tag() == _UTF8
        codes = self.element()
        if is_utf8 and codes.size != math.prod(shape):  # The shape counts characters, not bytes.
            codes = np.array([ord(letter) for letter in codes.tobytes().decode()], np.uint32)
        return values.wide_chars(codes.reshape(shape, order="F"))

    def struct(self, shape: Shape, depth: int) -> Any:
        width, packed = int(self.element()[0]), self.element().tobytes()
        names = [packed[k : k + width].split(b"\0")[0] for k in range(0, len(packed), width or 1)]
        items = self.inner(math.prod(shape) * len(names), depth)
        fields = {
            values.text(name): values.cell(items[k :: len(names)], shape)
            for k, name in enumerate(names)
        }
        return values.struct(fields, shape, self.allowance)

    def element(self) -> Array:
        tag, payload = self.payload()
        require(tag in _STORED_AS, "an unknown kind of number")
        return np.frombuffer(payload, self.order + _STORED_AS[tag])

    def payload(self) -> tuple[int, memoryview]:
        size, tag = divmod(self.integer(), 1 << 16)
        if size:  # Up to four bytes share eight with their tag.
            return tag, self.take(4)[:size]
        size = self.integer()
        return tag, self.take(size + -size % 8)[:size]

    def next_tag(self) -> int:
        return Cursor(self.data, self.order, self.position).integer() & 0xFFFF
