"""A list of values as one vector of doubles, exact to the bit. Reading it runs no code.

oct2py's own conversions lose classes and shapes, and cost far more for each value than for one long
vector. docs/recordings.md gives the layout; octave/m holds the Octave twin of this file.
"""

from __future__ import annotations

import functools
import json
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from .formulas import in_octave, vetted
from .values import (
    MAX_DEPTH,
    Array,
    Handle,
    Objective,
    Opaque,
    Sampled,
    Server,
    StructArray,
    Usage,
    Value,
    cell,
    is_sparse,
)

MATRIX, VECTOR, ENCODED = range(3)
DENSE = "float64 float32 bool S1 int8 uint8 int16 uint16 int32 uint32 int64 uint64".split()  # noqa: SIM905
CHAR = DENSE.index("S1")
CELL, STRUCT, SPARSE, OBJECTIVE, OPAQUE, HANDLE, SAMPLED = range(len(DENSE), len(DENSE) + 7)
MAX_DIMENSION, MAX_SPARSE_DIMENSION = 10**9, 10**6

_DOUBLE = np.dtype("<f8")

Vet = Callable[[int, tuple[int, ...]], None]


class Malformed(ValueError):
    """These bytes are not packed values."""


def pack(values: Sequence[Value]) -> bytes:
    """Pack values. Real matrices, nearly all of the traffic, go as they are."""
    kinds, rows, columns, data = [], [], [], []
    for value in values:
        if type(value) is np.ndarray and value.dtype == _DOUBLE and 0 < value.ndim <= 2:
            kind = MATRIX if value.ndim == 2 else VECTOR
        else:
            kind, value = ENCODED, np.concatenate(list(_encode(value)), dtype=_DOUBLE)
        kinds.append(kind)
        rows.append(len(value))
        columns.append(value.shape[1] if kind == MATRIX else 1)
        data.append(value.tobytes("F"))
    return b"".join([np.array([len(kinds), *kinds, *rows, *columns], _DOUBLE).tobytes(), *data])


def unpack(packed: bytes, vet: Vet | None = None) -> list[Value]:
    """Read what `pack` wrote, or raise `Malformed`. The arrays are not to be written to.

    `vet` sees the class and shape of each value before it is built, and may raise `ValueError`.
    """
    try:
        with np.errstate(all="ignore"):
            reader = _Reader(np.frombuffer(packed, _DOUBLE))
            (count,) = reader.counts(1)
            table = reader.counts(count), reader.counts(count), reader.counts(count)
            values = []
            for kind, rows, columns in zip(*table):
                data = reader.take(rows * columns)
                if vet:
                    vet(0, (rows, columns))
                if kind == MATRIX:
                    values.append(data.reshape(columns, rows).T)
                else:
                    values.append(data if kind == VECTOR else _Reader(data, vet).value(0))
            return values
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise Malformed(str(error)) from error


def _encode(value: Value) -> Iterator[Any]:
    """Yield the pieces of: class, whether complex, number of dimensions, dimensions, content."""
    if isinstance(value, str):
        text = np.frombuffer(value.encode("utf-8", "surrogateescape"), np.uint8)
        yield [CHAR, 0, 2, min(text.size, 1), text.size]
        yield text
        return
    parts: Sequence[Value] = ()
    if isinstance(value, Opaque):
        yield [OPAQUE, 0, 0]
        parts = [value.what]
    elif isinstance(value, Objective):
        yield [OBJECTIVE, 0, 0]
        parts = [value.kind, cell(value.parameters, (1, -1))]
    elif isinstance(value, Handle):
        yield [HANDLE, 0, 0]
        facts = [value.formula, value.usage, value.server, value.callees]
        parts = [value.text, dict(value.captured), json.dumps(facts, separators=(",", ":"))]
    elif isinstance(value, Sampled):
        yield [SAMPLED, 0, 0]
        counts = np.array([list(map(len, value.points))], float)
        values = [counts, *(each for point in value.points for each in point)]
        parts = [np.frombuffer(pack(own), _DOUBLE)[:, None] for own in (values, value.results)]
    elif isinstance(value, (dict, StructArray)):
        shape = (1, 1) if isinstance(value, dict) else value.shape
        items = [value] if isinstance(value, dict) else list(value.ravel("F"))
        names = list(items[0]) if items else []
        yield [STRUCT, 0, len(shape), *shape]
        parts = [cell(names, (len(names), 1)), *(item[name] for item in items for name in names)]
    elif is_sparse(value):
        entries = value.tocoo()
        yield [SPARSE, 0, 2, *value.shape]
        parts = [part[:, None] for part in (entries.row + 1.0, entries.col + 1.0, entries.data)]
    elif value.dtype == object:
        yield [CELL, 0, value.ndim, *value.shape]
        parts = list(value.ravel("F"))
    else:
        flat, is_complex = value.ravel("F"), value.dtype.kind == "c"
        if is_complex:
            flat = np.concatenate([flat.real, flat.imag])
        code = CHAR if flat.dtype.kind == "S" else DENSE.index(flat.dtype.name)
        yield [code, is_complex, value.ndim, *value.shape]
        yield flat.view(_carrier(flat.dtype))
    for part in parts:
        yield from _encode(part)


def _carrier(dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The type whose values a double holds exactly: a 64-bit integer goes as two halves."""
    if dtype.kind == "S":
        return np.dtype(np.uint8)
    return np.dtype(np.uint32) if dtype.kind in "iu" and dtype.itemsize == 8 else dtype


@functools.lru_cache(256)
def _handle(text: str, captured: tuple[str, ...], facts: str) -> Handle:
    """Where there is a formula, the text that came with it is not trusted."""
    formula, (shapes, results, fewest, most, each, own), server, callees = json.loads(facts)
    text = in_octave(vetted(formula, captured)) if formula else text
    server = server and Server(tuple(server[0]), tuple(map(tuple, server[1])), server[2])
    usage = Usage(
        str(shapes), str(results), int(fewest), int(most), bool(each), tuple(map(tuple, own))
    )
    return Handle(text, {}, formula or None, usage, server or None, dict(callees))


class _Reader:
    def __init__(self, data: Array, vet: Vet | None = None) -> None:
        self.data, self.position, self.vet = data, 0, vet

    def take(self, count: int) -> Array:
        piece = self.data[self.position : self.position + count]
        if piece.size != count:
            raise ValueError("the data ends early")
        self.position += count
        return piece

    def counts(self, count: int) -> list[int]:
        numbers = self.take(count).tolist()
        if not all(0 <= number <= MAX_DIMENSION for number in numbers):
            raise ValueError("a size is out of range")
        return list(map(int, numbers))

    def value(self, depth: int) -> Value:
        if depth > MAX_DEPTH + 4:
            raise ValueError("values are nested too deeply")
        code, is_complex, ndim = self.counts(3)
        shape = tuple(self.counts(min(ndim, 64)))
        size, depth = math.prod(shape), depth + 1
        if self.vet:
            self.vet(code, shape)
        if code == OPAQUE:
            return Opaque(str(self.value(depth)))
        if code == OBJECTIVE:
            return Objective(str(self.value(depth)), tuple(self.value(depth).ravel()))
        if code == HANDLE:
            text, captured, facts = str(self.value(depth)), self.value(depth), self.value(depth)
            bare = _handle(text, tuple(captured), facts) if facts else Handle(text)
            return Handle(bare.text, captured, bare.formula, bare.usage, bare.server, bare.callees)
        if code == SAMPLED:
            (counts, *flat), results = (
                unpack(self.value(depth).tobytes(), self.vet) for _ in range(2)
            )
            rest = iter(flat)
            return Sampled(tuple(tuple(islice(rest, int(n))) for n in counts.flat), tuple(results))
        if code == CELL:
            return cell((self.value(depth) for _ in range(size)), shape)
        if code == STRUCT:
            names = [str(name) for name in self.value(depth).ravel()]
            if size > self.data.size:
                raise ValueError("a struct array is larger than its data")
            items = [{name: self.value(depth) for name in names} for _ in range(size)]
            return items[0] if size == 1 else cell(items, shape).view(StructArray)
        if code == SPARSE:
            from scipy.sparse import csc_array

            if max(shape) > MAX_SPARSE_DIMENSION:
                raise ValueError(
                    f"a sparse matrix has over {MAX_SPARSE_DIMENSION:,} rows or columns"
                )
            rows, columns, entries = (self.value(depth).ravel() for _ in range(3))
            return csc_array(
                (entries, (rows.astype(int) - 1, columns.astype(int) - 1)), (shape[0], shape[1])
            )
        return self.dense(np.dtype(DENSE[code]), shape, bool(is_complex))

    def dense(self, dtype: np.dtype[Any], shape: tuple[int, ...], is_complex: bool) -> Value:
        carrier = _carrier(dtype)
        count = math.prod(shape) * dtype.itemsize // carrier.itemsize
        flat = self.take(count).astype(carrier).view(dtype)
        if is_complex:
            flat = flat.astype(np.result_type(dtype, np.complex64))
            flat.imag = self.take(count)
        if dtype.kind == "S" and len(shape) == 2 and (shape[0] == 1 or not flat.size):
            return flat.tobytes().decode("utf-8", "surrogateescape")
        return flat.reshape(shape, order="F")
