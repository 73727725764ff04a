"""Sizes, and tests of shape. They serve text, cells and structs too."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.numbers import is_blank, places, whole_constant
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Level, Outputs, Result, called, infix, listed, number
from pyoctave_ml.translate.conversions import count, element_count, length_along
from pyoctave_ml.translate.kinds import COUNT, FLAG, Of, Shape

_ROW = places(Shape.ROW)


def _is_told_by_kind(x: Code) -> bool:
    """Whether its kind says how to measure it. Otherwise a helper has to look."""
    is_placeholder = x.kind.may_be_empty and x.kind.is_scalar
    is_grid_of_lists = x.kind.may_be_empty and x.shape is Shape.MATRIX and not x.kind.is_number
    return (
        x.of is not Of.UNKNOWN
        and x.shape is not Shape.UNKNOWN
        and not (is_placeholder or is_grid_of_lists)
    )


def _length(x: Code, axis: int) -> Code:
    if not _is_told_by_kind(x) or (x.shape is Shape.ARRAY and axis > 2):
        return called("oc.size", COUNT, x, axis + 1)
    if x.of is Of.TEXT and x.kind.is_scalar and axis == 1:
        return called("len", COUNT, x)
    if x.constant == "":
        return number(0)
    length = length_along(x, axis)
    if x.kind.may_be_empty and x.shape.is_vector and axis < 2 and length.constant == 1:
        return Code(f"min(len({x}), 1)", COUNT)  # `[]` is 0 x 0.
    return length


@rule("size", sparse=True)
def size(call: Call, x: Code, dimension: Code | None = None) -> Result:
    if dimension:
        if isinstance(dimension.constant, float) and not is_blank(dimension):
            return _length(x, whole_constant(call, dimension) - 1)
        if not dimension.kind.is_scalar:
            raise call.unsupported()
        return Code(f"oc.size({_measurable(x)}, {count(dimension)})", COUNT)
    is_loose = x.shape is Shape.ARRAY or not _is_told_by_kind(x)
    if is_loose and call.outputs > 1:
        return Outputs(f"oc.sizes({x}, {call.outputs})", (COUNT,) * call.outputs)
    if is_loose:
        return Code(f"oc.size({x})", _ROW, size_of=x)
    lengths = tuple(_length(x, axis) for axis in range(max(call.outputs, 2)))
    is_array = x.shape is Shape.MATRIX and x.kind.is_number
    if call.outputs > 1:
        return (
            Outputs(f"{x.atom}.shape", (COUNT, COUNT))
            if is_array and call.outputs == 2
            else lengths
        )
    text = f"np.array({x.atom}.shape)" if is_array else f"np.array([{listed(lengths)}])"
    return Code(text, _ROW, elements=lengths, size_of=x)


def _measurable(x: Code) -> str:
    """`oc.size` takes a 1-D array or a list for a column."""
    if x.shape is not Shape.ROW or x.of is Of.TEXT:
        return str(x)
    return f"{x.atom}[None, :]" if x.kind.is_number else f"[{x}]"


@rule("rows columns", sparse=True)
def rows(call: Call, x: Code) -> Code:
    return _length(x, int(call.name == "columns"))


@rule("numel", sparse=True)
def numel(call: Call, x: Code) -> Code:
    is_dict = x.of is Of.STRUCT and x.kind.is_scalar
    if is_dict and x.kind.may_be_empty:
        return Code(f"int(bool({x}))", COUNT)
    is_array = x.of <= Of.COMPLEX and not x.kind.is_sparse
    return element_count(x) if is_array or _is_told_by_kind(x) else called("oc.numel", COUNT, x)


@rule("length", sparse=True)
def length(call: Call, x: Code) -> Code:
    if x.shape not in (Shape.MATRIX, Shape.ARRAY, Shape.UNKNOWN):
        return numel(call, x)
    if x.shape is Shape.UNKNOWN or x.may_be_empty or not x.kind.is_number:
        return called("oc.length", COUNT, x)
    return Code(f"max({x.atom}.shape)", COUNT)


@rule("ndims", sparse=True)
def ndims(call: Call, x: Code) -> Code:
    is_flat = x.shape not in (Shape.ARRAY, Shape.UNKNOWN)
    return number(2) if is_flat else Code(f"len(oc.size({x}))", COUNT)


@rule("isempty isscalar", sparse=True)
def isempty(call: Call, x: Code) -> Code:
    return infix(numel(call, x), "==", number(call.name == "isscalar"), FLAG)


@rule("isrow iscolumn isvector issquare ismatrix", sparse=True)
def has_shape(call: Call, x: Code) -> Code:
    if x.shape in (Shape.ARRAY, Shape.UNKNOWN):
        return called("oc.has_shape", FLAG, x, repr(call.name[2:]))
    height, width = _length(x, 0), _length(x, 1)
    pairs = {
        "isrow": [(height, number(1))],
        "iscolumn": [(width, number(1))],
        "isvector": [(height, number(1)), (width, number(1))],
        "issquare": [(height, width)],
    }.get(call.name, [(height, height)])
    if any(str(left) == str(right) for left, right in pairs):
        return Code("True", FLAG)
    tests = [infix(left, "==", right, FLAG) for left, right in pairs]
    return tests[0] if len(tests) == 1 else Code(f"{tests[0]} or {tests[1]}", FLAG, Level.OR)


@rule("size_equal", sparse=True)
def size_equal(call: Call, a: Code, b: Code) -> Code:
    a, b = (replace(x, base=_measurable(x), offset=0) for x in (a, b))
    return Code(f"np.array_equal(oc.size({a}), oc.size({b}))", FLAG)
