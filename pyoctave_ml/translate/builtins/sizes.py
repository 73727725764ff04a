"""Sizes, and arrays of a given size."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, Result, called, listed
from pyoctave_ml.translate.conversions import count, element_count, length_along
from pyoctave_ml.translate.kinds import COUNT, Kind, Of, Shape


@rule("size", sparse=True)
def size(call: Call, x: Code, dimension: Code | None = None) -> Result:
    if dimension and isinstance(dimension.constant, float):
        return length_along(x, int(dimension.constant) - 1)
    if dimension:
        raise call.unsupported()
    lengths = tuple(length_along(x, axis) for axis in range(max(call.outputs, 2)))
    if call.outputs == 2 and x.shape is Shape.MATRIX and x.kind.is_number:
        return Outputs(f"{x.atom}.shape", (COUNT, COUNT))
    if call.outputs > 1:
        return lengths
    row = Code(f"np.array([{listed(lengths)}])", Kind(Shape.ROW, Of.WHOLE))
    return replace(row, elements=lengths, size_of=x)


@rule("numel", sparse=True)
def numel(call: Call, x: Code) -> Code:
    return element_count(x)


@rule("length", sparse=True)
def length(call: Call, x: Code) -> Code:
    if x.shape in (Shape.MATRIX, Shape.ARRAY):
        return Code(f"max({x.atom}.shape)", COUNT)
    return element_count(x)


@rule("zeros ones")
def filled(call: Call, *sizes: Code) -> Code:
    if len(sizes) == 1 and (like := sizes[0].size_of):
        return called(f"np.{call.name}", Kind(like.shape, Of.DOUBLE), f"np.shape({like})")
    lengths = list(map(count, sizes * 2 if len(sizes) == 1 else sizes))
    if len(lengths) != 2:
        raise call.unsupported()
    rows, columns = lengths
    if columns.constant == 1 or rows.constant == 1:
        shape, length = (Shape.COLUMN, rows) if columns.constant == 1 else (Shape.ROW, columns)
        return called(f"np.{call.name}", Kind(shape, Of.DOUBLE), length)
    return called(f"np.{call.name}", Kind(Shape.MATRIX, Of.DOUBLE), f"({rows}, {columns})")
