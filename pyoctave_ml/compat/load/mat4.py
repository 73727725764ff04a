"""MATLAB's version 4 format: `save -v4`. It knows doubles, strings and sparse matrices."""

import struct
from typing import Any

from pyoctave_ml.compat.load import values
from pyoctave_ml.compat.load.cursor import ByteOrder, Cursor
from pyoctave_ml.compat.load.limits import Allowance, require

_MACHINES: dict[ByteOrder, int] = {"<": 0, ">": 1000}
_STORED_AS = ("f8", "f4", "i4", "i2", "u2", "u1")
_NUMBERS, _STRING, _SPARSE = range(3)


def byte_order(header: bytes | memoryview) -> ByteOrder | None:
    """The byte order of a variable's header, or None if it is none. The format has no signature."""
    for order, machine in _MACHINES.items():
        if len(header) >= 20:
            code, _, _, is_complex, name_length = struct.unpack_from(order + "5i", header)
            stored, form = divmod(code - machine, 10)
            if 0 <= stored < len(_STORED_AS) and form <= _SPARSE and is_complex in {0, 1}:
                return order if name_length > 1 else None
    return None


def read(data: bytes, allowance: Allowance) -> dict[str, Any]:
    """Return the file's variables."""
    cursor = Cursor(data, byte_order(data) or "<")
    variables = {}
    while not cursor.at_end:
        header = cursor.take(20)
        require(byte_order(header) == cursor.order, "-v4 cannot hold integers, cells or structs")
        code, rows, columns, is_complex, name_length = struct.unpack(cursor.order + "5i", header)
        name = values.text(bytes(cursor.take(name_length)).rstrip(b"\0"))
        stored, form = divmod(code % 1000, 10)
        shape = values.shape_of((rows, columns))
        parts = [cursor.array(_STORED_AS[stored], shape, float) for _ in range(1 + is_complex)]
        matrix = values.complex_from(*parts) if is_complex else parts[0]
        if form == _SPARSE:
            variables[name] = _sparse(matrix, allowance)
        else:
            variables[name] = values.chars(matrix) if form == _STRING else matrix
    return variables


def _sparse(table: values.Array, allowance: Allowance) -> Any:
    """Each row is a position and an entry, but the last is the size."""
    rows, columns, *parts = table[:-1].T
    entries = values.complex_from(*parts) if len(parts) == 2 else parts[0]
    shape = values.shape_of(table[-1, :2])
    return values.sparse_from_triplets(entries, rows, columns, shape, allowance)
