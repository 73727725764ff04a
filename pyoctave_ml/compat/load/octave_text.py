"""Octave's own text format, which plain `save` writes."""

import math
import re
from typing import Any

import numpy as np

from pyoctave_ml.compat.load import values
from pyoctave_ml.compat.load.limits import CUT_OFF, Allowance, Unreadable, deeper, require
from pyoctave_ml.compat.load.values import Array, Shape

SIGNATURE = re.compile(rb"(?:\s*+[#%](?! name: )[^\n]*+\n)*+\s*+[#%] name: [^\n]*+\n[#%] type: ")
_KEYWORD = re.compile(rb"\s*+[#%] (\w+): ([^\n]*+)\n")
_COMMENTS = re.compile(rb"(?:\s*+[#%](?! \w+: )[^\n]*+\n)*+\s*+")
_BEFORE_VARIABLE = re.compile(rb"(?:\s*+[#%](?! (?:name|type): )[^\n]*+\n)*+\s*+")
_NUMBERS = re.compile(rb"[^#%]*+")
_NO_BRACKETS = bytes.maketrans(b"(,)", b"   ")


def read(data: bytes, allowance: Allowance) -> dict[str, Any]:
    """Return the file's variables."""
    if data[: data.find(b"\n")].endswith(b"\r"):
        data = data.replace(b"\r\n", b"\n")
    reader = _Reader(data, allowance)
    variables = []
    try:
        # A number that lost its last digits is still a number.
        require(data.endswith(b"\n"), "its last line is unfinished")
        while reader.skip(_BEFORE_VARIABLE) < len(data):
            variables.append(reader.variable(0))
    except (ValueError, OverflowError) as error:
        line = data.count(b"\n", 0, reader.position) + 1
        cause = error if isinstance(error, Unreadable) else f"{CUT_OFF} ({error})"
        raise Unreadable(f"near line {line}: {cause}" if reader.position else cause) from error
    return dict(variables)


class _Reader:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        self.data = data
        self.position = 0
        self.allowance = allowance
        self.outermost = ""

    def variable(self, depth: int) -> tuple[str, Any]:
        name = self.keyword("name")
        if depth == 0:
            self.outermost = name
        type_name = self.keyword("type").removeprefix("global ")
        return name, self.value(*values.parse_type(self.outermost, type_name), depth)

    def value(self, form: str, dtype: np.dtype[Any], depth: int) -> Any:
        match form:
            case "scalar":
                return self.numbers(dtype, 1).reshape(1, 1)
            case "matrix":
                by_row = self.comes("rows")
                shape = self.shape()
                flat = self.numbers(dtype, math.prod(shape))
                return flat.reshape(shape, order="C" if by_row else "F")
            case "string":
                return values.chars(self.codes())
            case "range":
                self.skip(_COMMENTS)
                base, limit, step = self.numbers(dtype, 3).tolist()
                return values.range_row(base, limit, step, self.allowance)
            case "diagonal matrix":
                shape = self.shape()
                return values.diagonal(self.numbers(dtype, min(shape)), shape, self.allowance)
            case "permutation matrix":
                size, by_column = self.count("size"), self.keyword("orient") == "c"
                order = self.numbers(np.dtype(np.int64), size) - 1
                return values.permutation(order, by_column, self.allowance)
            case "sparse":
                return self.sparse(dtype)
            case "cell":
                shape = self.shape()
                return values.cell([v for _, v in self.inner(math.prod(shape), depth)], shape)
            case "struct" | "scalar struct":
                shape = self.shape()
                fields = dict(self.inner(self.count("length"), depth))
                return values.struct(fields, shape, self.allowance) if form == "struct" else fields
            case _:  # A lazy index wraps the matrix that `find` returned.
                return self.variable(deeper(depth))[1]

    def inner(self, count: int, depth: int) -> list[tuple[str, Any]]:
        return [self.variable(deeper(depth)) for _ in range(count)]

    def sparse(self, dtype: np.dtype[Any]) -> Any:
        count, shape = self.count("nnz"), self.shape()
        width = 4 if dtype.kind == "c" else 3
        rows, columns, *parts = self.numbers(np.dtype(float), count * width).reshape(-1, width).T
        entries = values.complex_from(*parts) if dtype.kind == "c" else parts[0].astype(dtype)
        return values.sparse_from_triplets(entries, rows, columns, shape, self.allowance)

    def codes(self) -> Array:
        if self.comes("ndims"):
            shape = self.shape()
            return np.frombuffer(self.string(math.prod(shape)), np.uint8).reshape(shape, order="F")
        rows = [self.string(self.count("length")) for _ in range(self.count("elements"))]
        require(len(set(map(len, rows))) <= 1, "a string's rows differ in length")
        shape = (len(rows), len(rows[0]) if rows else 0)
        return np.frombuffer(b"".join(rows), np.uint8).reshape(shape)

    def string(self, length: int) -> bytes:
        """Strings are read by length, since they may hold anything, even lines like a header."""
        start, end = self.position, self.position + length
        require(self.data[end : end + 1] == b"\n", "a string is not of its stated length")
        self.position = end + 1
        return self.data[start:end]

    def numbers(self, dtype: np.dtype[Any], count: int) -> Array:
        """Read all numbers up to the next header, which must be `count` of them."""
        block = self.data[self.position : self.skip(_NUMBERS)].strip()
        if dtype.kind in "iu" or not block:  # Through floats, a long integer would lose digits.
            flat = np.array([int(word) for word in block.split()], dtype)
        else:
            block = block.replace(b"NA", b"NaN").translate(_NO_BRACKETS)
            flat = np.fromstring(block, sep=" ")
            flat = (flat.view(complex) if dtype.kind == "c" else flat).astype(dtype, copy=False)
        require(flat.size == count, f"{flat.size} numbers where {count} should be")
        return flat

    def shape(self) -> Shape:
        if self.comes("rows"):
            return self.count("rows"), self.count("columns")
        count = self.count("ndims")
        start, self.position = self.position, self.data.index(b"\n", self.position) + 1
        shape = values.shape_of(self.data[start : self.position].split())
        require(len(shape) == count, "impossible dimensions")
        return shape

    def count(self, keyword: str) -> int:
        count = int(self.keyword(keyword))
        require(count >= 0, f"negative {keyword}")
        return count

    def comes(self, keyword: str) -> bool:
        match = _KEYWORD.match(self.data, self.position)
        return match is not None and match[1] == keyword.encode()

    def keyword(self, keyword: str) -> str:
        match = _KEYWORD.match(self.data, self.position)
        if match is None or match[1] != keyword.encode():
            raise Unreadable(f"{CUT_OFF} ('# {keyword}:' is missing)")
        self.position = match.end()
        return values.text(match[2])

    def skip(self, pattern: re.Pattern[bytes]) -> int:
        if match := pattern.match(self.data, self.position):
            self.position = match.end()
        return self.position
