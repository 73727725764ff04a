"""Octave's values as Python holds them, built from the parts that every format stores."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyoctave_ml.compat.load.limits import MAX_DIMENSIONS, Allowance, not_data, require

Array = NDArray[Any]
Shape = tuple[int, ...]

_NUMERIC_TYPE = re.compile(
    r"(?P<sparse>sparse )?(?P<element>u?int(?:8|16|32|64)|float complex|float|complex|bool|) ?"
    r"(?P<form>scalar|matrix|diagonal matrix|)"
)
_ELEMENTS = {"": "float64", "float": "float32", "complex": "complex128", "float complex": "F"}
_SYNONYMS = {
    "bool": "bool scalar",
    "double_range": "range",
    "null_matrix": "matrix",
    "null_sq_string": "string",
    "null_string": "string",
    "sq_string": "string",
}
_OTHER_FORMS = {"cell", "lazy_index", "permutation matrix", "range", "scalar struct", "struct"}


def parse_type(name: str, type_name: str) -> tuple[str, np.dtype[Any]]:
    """Split one of Octave's type names, such as "float complex matrix", into form and dtype."""
    type_name = _SYNONYMS.get(type_name, type_name)
    if type_name == "string":
        return type_name, np.dtype(np.uint8)
    if type_name in _OTHER_FORMS:
        return type_name, np.dtype(float)
    match = _NUMERIC_TYPE.fullmatch(type_name)
    if not match or not match["form"]:
        raise not_data(name, type_name)
    dtype = np.dtype(_ELEMENTS.get(match["element"], match["element"]))
    return "sparse" if match["sparse"] else match["form"], dtype


def shape_of(sizes: Iterable[Any]) -> Shape:
    """Check the dimensions that a file gives."""
    shape = tuple(map(int, sizes))
    require(2 <= len(shape) <= MAX_DIMENSIONS and min(shape) >= 0, "impossible dimensions")
    return shape


def text(raw: bytes) -> str:
    """Octave's strings are bytes. Those that are not UTF-8 survive as lone surrogates."""
    return raw.decode("utf-8", "surrogateescape")


def chars(codes: Array) -> str | Array:
    """A row of bytes is a `str`. Any other char array keeps its shape, one byte an element."""
    codes = codes.astype(np.uint8)
    if codes.shape in {(0, 0), (1, codes.size)}:
        return text(codes.tobytes())
    return codes.view("S1")


def wide_chars(codes: Array) -> str | Array:
    """MATLAB's UTF-16 or UTF-32 as Octave's bytes. Rows that come out shorter are padded."""
    if codes.itemsize == 1 or np.all(codes < 128):
        return chars(codes)
    encoding = f"utf-{8 * codes.itemsize}-le"
    wide = np.moveaxis(codes.astype(f"<u{codes.itemsize}"), 1, -1)
    rows = [wide[at].tobytes().decode(encoding).encode() for at in np.ndindex(wide.shape[:-1])]
    width = max(map(len, rows))
    padded = np.frombuffer(b"".join(row.ljust(width) for row in rows), np.uint8)
    return chars(np.moveaxis(padded.reshape(*wide.shape[:-1], width), -1, 1))


def complex_from(real: Array, imaginary: Array) -> Array:
    """Join the parts without arithmetic, which would turn Inf into NaN."""
    joined = real.astype(np.result_type(real, np.complex64))
    joined.imag = imaginary
    return joined


def cell(items: Sequence[Any], shape: Shape) -> Array:
    """An object array of items that come column by column."""
    return np.fromiter(items, object, len(items)).reshape(shape, order="F")


def struct(fields: dict[str, Any], shape: Shape, allowance: Allowance) -> dict[str, Any] | Array:
    """A dict, or an object array of dicts, from one cell a field."""
    count = math.prod(shape)
    for values in fields.values():
        is_cell = isinstance(values, np.ndarray) and values.dtype == object
        require(is_cell and values.size == count, "a struct's fields differ in size")
    allowance.spend(count * 1024)  # Without fields, nothing in the file bounds the count.
    columns = {name: values.ravel(order="F") for name, values in fields.items()}
    items = [{name: values[k] for name, values in columns.items()} for k in range(count)]
    return items[0] if shape == (1, 1) else cell(items, shape)


def range_row(base: float, limit: float, step: float, allowance: Allowance) -> Array:
    """`base:step:limit`. A limit that is missed only by rounding is reached, and never passed."""
    if step == 0:  # Old versions keep `zeros(1, n)` as a range, with n in place of the limit.
        allowance.spend(8 * max(limit, 0))
        return np.full((1, int(limit)), base)
    if math.isnan(base) or math.isnan(limit) or math.isnan(step):
        return np.full((1, 1), np.nan)
    if (limit < base) if step > 0 else (limit > base):
        return np.empty((1, 0))
    length = 1.0 if math.isinf(step) else (limit - base + step) / step
    allowance.spend(8 * length)
    tolerance = 3 * np.finfo(float).eps
    count = math.floor(length + tolerance * math.ceil(length))
    beyond = base + count * step
    if abs(beyond - limit) < tolerance * max(abs(beyond), abs(limit)):
        count += 1
    row = np.arange(count, dtype=float)
    row[1:] = base + row[1:] * step
    row[0] = base
    if not (base.is_integer() and step.is_integer()):
        row[-1] = min(row[-1], limit) if step > 0 else max(row[-1], limit)
    return row[None, :]


def diagonal(entries: Array, shape: Shape, allowance: Allowance) -> Array:
    """The full matrix with these entries on its diagonal."""
    allowance.spend(math.prod(shape) * entries.itemsize)
    matrix = np.zeros(shape, entries.dtype)
    np.fill_diagonal(matrix, entries)
    return matrix


def permutation(order: Array, by_column: bool, allowance: Allowance) -> Array:
    """The identity with its columns, or its rows, in this 0-based order."""
    size = len(order)
    require(np.array_equal(np.sort(order), np.arange(size)), "not a permutation")
    allowance.spend(8 * size * size)
    matrix = np.zeros((size, size))
    matrix[order, np.arange(size)] = 1
    return matrix if by_column else matrix.T


def sparse(entries: Array, rows: Array, starts: Array, shape: Shape) -> Any:
    """A sparse matrix from compressed columns."""
    from scipy.sparse import csc_array

    require(len(shape) == 2 and np.all(np.diff(starts) >= 0), "a sparse matrix's columns")
    matrix = csc_array((entries, rows, starts), shape=(shape[0], shape[1]))
    matrix.check_format(full_check=True)  # SciPy's routines trust the indices.
    return matrix


def sparse_from_triplets(
    entries: Array, rows: Array, columns: Array, shape: Shape, allowance: Allowance
) -> Any:
    """A sparse matrix from the 1-based row and column of each entry."""
    from scipy.sparse import csc_array

    allowance.spend(8 * shape[1])
    where = (rows.astype(np.int64) - 1, columns.astype(np.int64) - 1)
    return csc_array((entries, where), shape=(shape[0], shape[1]))
