"""The same elements in another shape or order."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.constructors import lengths_of, shape_of
from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    gave,
    is_blank,
    numbers,
    places,
    shown_shape,
    whole_constant,
)
from pyoctave_ml.translate.builtins.reductions import along
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import (
    Code,
    Level,
    Outputs,
    Result,
    called,
    infix,
    listed,
    number,
    plus,
)
from pyoctave_ml.translate.concatenation import concatenated
from pyoctave_ml.translate.conversions import count, flat, matrix, scalar, shaped, whole
from pyoctave_ml.translate.kinds import EMPTY, Kind, Of, Shape, joined


def _array(call: Call, x: Code) -> Code:
    if not x.kind.is_number:
        raise call.unsupported()
    return x


def _shape_in(call: Call, sizes: Code) -> tuple[Shape, str]:
    """For lengths that are in a variable."""
    return Shape.ARRAY if gave(call, Shape.ARRAY) else Shape.MATRIX, f"oc.shape_from({sizes})"


@rule("reshape")
def reshape(call: Call, x: Code, *sizes: Code) -> Code:
    like = sizes[0].size_of if len(sizes) == 1 else None
    lengths = lengths_of(call, [number(-1) if is_blank(size) else size for size in sizes])
    shape: Shape
    if like and like.shape in (Shape.MATRIX, Shape.ARRAY) and like.kind.is_number:
        shape, text = like.shape, f"{like.atom}.shape"
    else:
        shape, text = shape_of(lengths) if lengths else _shape_in(call, sizes[0])
    if not x.kind.is_number:
        if shape.is_vector and x.shape.is_vector and (x.of is not Of.TEXT or shape is x.shape):
            return replace(x, kind=x.kind.shaped(shape))
        raise call.unsupported()
    kind = x.kind.shaped(shape)
    if shape is Shape.SCALAR:
        return scalar(x)
    order = ', order="F"' if not (shape.is_vector and x.shape.is_vector) else ""
    if x.shape in (Shape.SCALAR, Shape.UNKNOWN):
        return x.view(f"np.reshape({x}, {text}{order})", kind)
    return x.view(f"{x.atom}.reshape({text}{order})", kind)


@rule("vec")
def vec(call: Call, x: Code) -> Code:
    x = flat(_array(call, x))
    return x.view(x.atom, x.kind.shaped(Shape.COLUMN))


@rule("repmat")
def repmat(call: Call, x: Code, *counts: Code) -> Code:
    lengths = lengths_of(call, counts) if counts else None
    if not x.kind.is_number:
        return _repeated_list(call, x, lengths or [])
    if lengths is None or len(lengths) > 2 or x.shape is Shape.ARRAY:
        is_deep = x.shape is Shape.ARRAY or gave(call, Shape.ARRAY) or len(lengths or ()) > 2
        times = f"({listed(lengths)})" if lengths else f"oc.shape_from({counts[0]})"
        return called(
            "oc.repmat", x.kind.shaped(Shape.ARRAY if is_deep else Shape.MATRIX), matrix(x), times
        )
    if gave(call, Shape.EMPTY):
        lengths = [called("max", n.kind, n, 0) if "-" in str(n) else n for n in lengths]
    shape, times = shape_of(lengths)
    if shape is Shape.SCALAR:
        return x
    if x.kind.is_scalar:
        dtype = ["dtype=float"] * (x.of in (Of.WHOLE, Of.DOUBLE) and not x.kind.dtype)
        kind = x.kind.made_of(Of.DOUBLE) if dtype else x.kind
        return called("np.full", kind.shaped(shape), times, x, *dtype)
    if shape is x.shape and shape.is_vector:
        return called("np.tile", x.kind, x, times)
    block = x if x.shape is Shape.ROW else matrix(x)
    return called("np.tile", x.kind.shaped(Shape.MATRIX), block, f"({listed(lengths)})")


def _repeated_list(call: Call, x: Code, lengths: list[Code]) -> Code:
    shape = shape_of(lengths)[0] if len(lengths) == 2 else Shape.UNKNOWN
    if shape is Shape.SCALAR:
        return x
    if x.elements and len(x.elements) == 1:
        x = replace(x, kind=x.kind.shaped(Shape.SCALAR))
    if not shape.is_vector or x.shape not in (Shape.SCALAR, Shape.EMPTY, shape):
        if x.of is Of.TEXT and len(lengths) == 2 and x.shape is not Shape.MATRIX:
            text = f"[{x.atom} * {lengths[1].atom}] * {lengths[0].atom}"
            return Code(text, x.kind.shaped(Shape.MATRIX), Level.PRODUCT)
        raise call.unsupported()
    times, kind = lengths[shape is Shape.ROW], x.kind.shaped(shape)
    if x.of is Of.TEXT:
        return infix(
            x if shape is Shape.ROW else Code(f"[{x}]"),
            "*",
            times,
            kind.shaped(shape if shape is Shape.ROW else Shape.MATRIX),
        )
    items = x if x.kind.is_list else Code(f"[{x}]")
    return Code(f"[copy.deepcopy(_item) for _item in {infix(items, '*', times, kind)}]", kind)


@rule("repelem")
def repelem(call: Call, x: Code, first: Code, second: Code | None = None) -> Code:
    x = as_seen(_array(call, x))
    if second:
        text = f"{matrix(x).atom}.repeat({whole(first)}, axis=0).repeat({whole(second)}, axis=1)"
        return Code(text, x.kind.shaped(Shape.MATRIX))
    if not (x.shape.is_vector or x.kind.is_scalar):
        raise call.unsupported()
    return called(
        "np.repeat", x.kind.shaped(Shape.ROW) if x.kind.is_scalar else x.kind, x, whole(first)
    )


@rule("fliplr flipud flip flipdim")
def flip(call: Call, x: Code, dimension: Code | None = None) -> Code:
    if call.name in ("fliplr", "flipud"):
        dimension = number(1 + (call.name == "fliplr"))
    if x.kind.is_scalar and x.kind.is_number:
        return x
    if x.shape.is_vector or x.shape in (Shape.SCALAR, Shape.EMPTY):
        is_along = not dimension or whole_constant(call, dimension) == 1 + (
            x.shape is not Shape.COLUMN
        )
        return x.view(f"{x.atom}[::-1]", x.kind) if is_along else x
    if not x.kind.is_number:
        is_across = dimension and whole_constant(call, dimension) == 2
        return x.view(f"[_row[::-1] for _row in {x}]" if is_across else f"{x.atom}[::-1]", x.kind)
    if call.name in ("fliplr", "flipud"):
        return x.view(f"np.{call.name}({matrix(x)})", matrix(x).kind)
    text, shape = along(call, "np.flip", x, dimension, reduces=False)
    return x.view(text, x.kind.shaped(shape))


@rule("rot90")
def rot90(call: Call, x: Code, turns: Code | None = None) -> Code:
    x = matrix(_array(call, x))
    return x.view(f"np.rot90({listed([x, *([count(turns)] if turns else [])])})", x.kind)


@rule("circshift")
def circshift(call: Call, x: Code, shift: Code, dimension: Code | None = None) -> Code:
    if not shift.kind.is_scalar:
        x, steps = matrix(_array(call, x)), whole(shift)
        axes = tuple(range(len(shift.elements))) if shift.elements else f"range(len({shift}))"
        return called("np.roll", x.kind, x, steps, f"axis={axes}")
    text, shape = along(
        call, "np.roll", _array(call, x), dimension, f"shift={whole(shift)}", reduces=False
    )
    return Code(text, x.kind.shaped(shape))


@rule("permute")
def permute(call: Call, x: Code, order: Code) -> Code:
    axes = tuple(whole_constant(call, each) - 1 for each in order.elements or ())
    if len(axes) < 2:
        raise call.unsupported()
    x = matrix(_array(call, x))
    if x.shape is Shape.MATRIX and set(axes[:2]) == {0, 1}:
        return x.view(f"{x.atom}.T", x.kind) if axes[0] else x
    if x.shape is Shape.MATRIX and len(axes) == 3:  # The new axis has length 1.
        turned = ".T" * (axes.index(0) > axes.index(1))
        text = f"{x.atom}{turned}[{listed('None' if axis == 2 else ':' for axis in axes)}]"
        return x.view(text, x.kind.shaped(Shape.ARRAY))
    text = f"{x.atom}.transpose{axes}" if len(axes) == 3 else f"oc.permute({x}, {axes})"
    if call.seen and not gave(call, Shape.ARRAY) and len(axes) == 3:
        return x.view(f"{text}.squeeze(axis=2)", x.kind.shaped(Shape.MATRIX))
    return x.view(text, x.kind.shaped(Shape.ARRAY))


@rule("squeeze")
def squeeze(call: Call, x: Code) -> Code:
    if x.shape not in (Shape.ARRAY, Shape.UNKNOWN):
        return x
    if gave(call, Shape.ARRAY) or not call.seen:
        return x.view(
            f"oc.squeeze({x})", x.kind.shaped(Shape.UNKNOWN if not call.seen else Shape.ARRAY)
        )
    if shown_shape(call) is Shape.COLUMN:
        return x.view(f"oc.squeeze({x}).squeeze(axis=1)", x.kind.shaped(Shape.COLUMN))
    return x.view(f"oc.squeeze({x})", x.kind.shaped(Shape.MATRIX))


@rule("horzcat vertcat", sparse=True, spread=True)
def side_by_side(call: Call, first: Code, *others: Code) -> Code:
    return concatenated([first, *others], Shape.ROW if call.name == "horzcat" else Shape.COLUMN)


@rule("cat", spread=True)
def cat(call: Call, dimension: Code, first: Code, *others: Code) -> Code:
    parts, axis = [first, *others], whole_constant(call, dimension) - 1
    if axis < 2:
        return concatenated(parts, Shape.ROW if axis else Shape.COLUMN)
    kind = (joined(_array(call, part).kind for part in parts) or EMPTY).shaped(Shape.ARRAY)
    if any(part.is_spread and part.shape not in (Shape.MATRIX, Shape.ARRAY) for part in parts):
        raise call.unsupported()
    return called("oc.concatenated", kind, axis, *map(matrix, parts))


@rule("triu tril", sparse=True)
def triangle(call: Call, x: Code, offset: Code | None = None) -> Code:
    x, k = matrix(numbers(call, x)), [count(offset)] if offset else []
    if x.kind.is_sparse:
        return called(f"scipy.sparse.{call.name}", x.kind, x, *k, 'format="csr"')
    return called(f"np.{call.name}", x.kind, x, *k)


def _lengths(sizes: Code) -> str:
    if sizes.size_of and sizes.size_of.shape in (Shape.MATRIX, Shape.ARRAY):
        return f"{sizes.size_of.atom}.shape"
    return f"({listed(map(count, sizes.elements))})" if sizes.elements else str(whole(sizes))


@rule("sub2ind", spread=True)
def sub2ind(call: Call, sizes: Code, first: Code, *others: Code) -> Code:
    if any(each.is_spread for each in call.arguments):
        if others or sizes.is_spread:
            raise call.unsupported()
        given = f"tuple(np.array({first.base}, dtype=int) - 1), {_lengths(sizes)}"
        return Code(f'np.ravel_multi_index({given}, order="F")', places(first.shape), offset=1)
    subscripts = [whole(numbers(call, each)) for each in (first, *others)]
    shape = (joined(each.kind for each in subscripts) or EMPTY).shape
    if shape is Shape.MATRIX and not any(each.shape is shape for each in subscripts):
        raise call.unsupported()
    given = listed(
        plus(shaped(each, shape) if not each.kind.is_scalar else each, -1) for each in subscripts
    )
    text = f'np.ravel_multi_index([{given}], {_lengths(sizes)}, order="F")'
    return Code(text, places(shape), offset=1)


@rule("ind2sub")
def ind2sub(call: Call, sizes: Code, index: Code) -> Result:
    outputs = max(call.outputs, 1)
    text = f"oc.ind2sub({_lengths(sizes)}, {whole(index)}, {outputs})"
    return Outputs(text, (places(index.shape),) * outputs)


@rule("accumarray")
def accumarray(
    call: Call,
    subscripts: Code,
    values: Code,
    sizes: Code | None = None,
    function: Code | None = None,
    fill: Code | None = None,
) -> Code:
    if not values.kind.is_number or any(kind.of is Of.CELL for kind in call.seen):
        raise call.unsupported()
    subscripts = as_seen(numbers(call, subscripts))
    is_column = subscripts.shape in (Shape.COLUMN, Shape.SCALAR)
    given = [matrix(whole(subscripts)), values if values.kind.is_scalar else flat(values)]
    options = [f"shape={_lengths(sizes)}"] if sizes and not is_blank(sizes) else []
    if function and not is_blank(function) and function.constant != "sum":
        group = Code(
            "_group",
            values.kind.shaped(Shape.COLUMN),
            seen=frozenset([Kind(Shape.COLUMN, Of.DOUBLE)]),
        )
        options.append(f"function=lambda _group: {scalar(call.apply(function, [group]))}")
    options += [f"fill={scalar(fill)}"] if fill else []
    kind = Kind(
        Shape.ARRAY if gave(call, Shape.ARRAY) else Shape.MATRIX,
        Of.COMPLEX if values.of is Of.COMPLEX else Of.DOUBLE,
    )
    result = called("oc.accumarray", kind, *given, *options)
    if is_column and not gave(call, Shape.ROW):
        return Code(f"{result}.ravel()", kind.shaped(Shape.COLUMN))
    return result
