"""Functions along one dimension: the one named, or else the first whose length is not 1."""

from dataclasses import dataclass, replace

from pyoctave_ml.translate import operators
from pyoctave_ml.translate.builtins.elementwise import in_class_of, paired
from pyoctave_ml.translate.builtins.numbers import (
    computed,
    gave,
    in_any_order,
    inexact,
    is_blank,
    is_selection,
    numbers,
    option,
    places,
    real,
    whole_constant,
)
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, Result, called, listed, number, plus
from pyoctave_ml.translate.conversions import (
    count,
    counted,
    dense,
    flat,
    floating,
    matrix,
    narrowed,
    shaped,
)
from pyoctave_ml.translate.kinds import COUNT, FLAG, Kind, Of, Shape

_EXTREMES = {"max": "largest", "min": "smallest"}


@dataclass(frozen=True)
class _Reduced(Code):
    """`function` along one axis of a matrix, so that `sum (sum (x))` can become `np.sum(x)`."""

    function: str = ""
    of_matrix: Code | None = None


def _axis(call: Call, x: Code, dimension: Code | None) -> Code | None:
    """NumPy's axis. None if only the value can tell."""
    if dimension and not is_blank(dimension):
        if dimension.of is Of.TEXT or narrowed(dimension).shape.is_vector:
            raise call.unsupported()
        return plus(count(dimension), -1)
    if x.shape is Shape.MATRIX:
        is_tall = x.was_only(Shape.MATRIX, Shape.COLUMN, Shape.SCALAR)
        return number(0) if is_tall and not is_selection(x) else None
    return None if x.shape in (Shape.ARRAY, Shape.UNKNOWN) else number(x.shape is Shape.ROW)


def along(
    call: Call, function: str, x: Code, dimension: Code | None, *options: str, reduces: bool
) -> tuple[str, Shape]:
    """The call of a function that has NumPy's `axis`, and the shape of what it gives."""
    axis = _axis(call, x, dimension)
    fixed = axis.constant if axis else None
    if x.shape in (Shape.SCALAR, Shape.EMPTY) or (
        x.shape.is_vector and fixed == (x.shape is Shape.ROW)
    ):
        if reduces:
            return f"{function}({listed([x, *options])})", Shape.SCALAR
        return (
            f"{function}({listed([flat(x), *options])})",
            x.shape | Shape.ROW if not x.shape.is_vector else x.shape,
        )
    held = x if x.shape is Shape.UNKNOWN and not axis else matrix(x)
    if fixed in (0, 1) and held.shape is Shape.MATRIX:
        text = f"{function}({listed([held, f'axis={axis}', *options])})"
        return text, (Shape.COLUMN if fixed else Shape.ROW) if reduces else Shape.MATRIX
    if (
        fixed == 2
        and x.shape is Shape.ARRAY
        and call.seen
        and not gave(call, Shape.ARRAY)
        and reduces
    ):
        return f"{function}({listed([x, 'axis=2', *options])})", Shape.MATRIX
    text = f"oc.along({listed([function, held, *([f'axis={axis}'] if axis else []), *options])})"
    return text, Shape.ROW if reduces and not axis and held.shape is Shape.MATRIX else held.shape


def _reduced(
    call: Call, function: str, x: Code, dimension: Code | None, kind: Kind, *options: str
) -> Code:
    if dimension and dimension.of is Of.TEXT and option(call, dimension, "all"):
        x, dimension = flat(x), None
    if isinstance(x, _Reduced) and x.function == function and x.of_matrix and not dimension:
        return called(function, kind.shaped(Shape.SCALAR), x.of_matrix)
    is_whole = not dimension and x.shape is Shape.COLUMN
    text, shape = along(
        call, function, in_any_order(x) if is_whole else x, dimension, *options, reduces=True
    )
    is_of_matrix = (
        x.shape is Shape.MATRIX and shape.is_vector and not options and function != "np.median"
    )
    return _Reduced(
        text,
        kind.shaped(shape),
        is_numpy=True,
        function=function,
        of_matrix=x if is_of_matrix else None,
    )


@rule("sum", sparse=True)
def total(call: Call, x: Code, dimension: Code | None = None) -> Code:
    terms = numbers(call, x)
    if terms.kind.is_sparse and dimension and dimension.constant not in (1, 2):
        terms = dense(terms)
    terms = floating(terms) if "int" in x.kind.dtype else terms
    return _reduced(call, "np.sum", terms, dimension, computed(x.shape, terms, least=Of.WHOLE))


@rule("prod")
def prod(call: Call, x: Code, dimension: Code | None = None) -> Code:
    factors = floating(numbers(call, x))
    return _reduced(call, "np.prod", factors, dimension, computed(x.shape, factors))


@rule("sumsq meansq")
def squares(call: Call, x: Code, dimension: Code | None = None) -> Code:
    sizes = inexact(call, x)
    sizes = called("abs", real(sizes.kind), sizes) if x.of is Of.COMPLEX else sizes
    squared = replace(operators.power(sizes, number(2)), seen=x.seen)
    return _reduced(
        call, f"np.{call.name[:-2]}", squared, dimension, real(computed(x.shape, sizes))
    )


@rule("mean median mode")
def average(call: Call, x: Code, dimension: Code | None = None) -> Code:
    if call.name != "mean" and (x.of is Of.COMPLEX or x.kind.dtype or x.of is Of.LOGICAL):
        raise call.unsupported()
    x = floating(numbers(call, x)) if call.name == "mode" else numbers(call, x)
    function = "oc.mode" if call.name == "mode" else f"np.{call.name}"
    result = _reduced(call, function, x, dimension, computed(x.shape, x))
    return Code(result.base, result.kind) if call.name == "mode" else result


@rule("std var")
def spread(call: Call, x: Code, way: Code | None = None, dimension: Code | None = None) -> Code:
    """One value has no spread, where NumPy's N - 1 gives NaN."""
    x, kind = numbers(call, x), real(computed(x.shape, x))
    if way and not is_blank(way) and whole_constant(call, way):
        return Code((each := _reduced(call, f"np.{call.name}", x, dimension, kind)).base, each.kind)
    axis = _axis(call, x, dimension)
    lone = (
        Shape.SCALAR,
        Shape.EMPTY,
        *([Shape.COLUMN if axis.constant else Shape.ROW] if dimension and axis else []),
    )
    if (
        x.seen
        and not x.was_seen_as(*lone)
        and x.shape is not Shape.ARRAY
        and (not axis or axis.constant in (0, 1))
    ):
        return _reduced(call, f"np.{call.name}", x, dimension, kind, "ddof=1")
    return Code((each := _reduced(call, f"oc.{call.name}", x, dimension, kind)).base, each.kind)


@rule("any all")
def logic(call: Call, x: Code, dimension: Code | None = None) -> Code:
    x = numbers(call, x)
    if call.name == "any" and x.of > Of.WHOLE:  # NaN is not true to it.
        x = replace(operators.binary(called("abs", real(x.kind), x), ">", number(0)), seen=x.seen)
    return _reduced(call, f"np.{call.name}", x, dimension, FLAG)


@rule("nnz", sparse=True)
def nnz(call: Call, x: Code) -> Code:
    if x.kind.is_sparse:
        return Code(f"{x.atom}.count_nonzero()", COUNT)
    return called("np.count_nonzero", COUNT, in_any_order(numbers(call, x)))


@rule("max min")
def extreme(
    call: Call, x: Code, other: Code | None = None, dimension: Code | None = None
) -> Result:
    """NaN is passed over, and nothing has no extreme."""
    x = numbers(call, x)
    if other and not is_blank(other):
        if dimension:
            raise call.unsupported()
        return _extreme_of_two(call, x, numbers(call, other))
    kind = replace(x.kind, of=Of.DOUBLE if x.of is Of.UNKNOWN else x.of, may_be_empty=False)
    if call.outputs > 1 or x.may_be_empty or x.of is Of.COMPLEX or is_selection(x):
        function = f"{call.name}_and_index" if call.outputs > 1 else _EXTREMES[call.name]
        text, shape = along(call, f"oc.{function}", x, dimension, reduces=True)
        may_be_empty = x.may_be_empty and shape is Shape.SCALAR
        value, index = (
            replace(k, may_be_empty=may_be_empty) for k in (kind.shaped(shape), places(shape))
        )
        return Outputs(text, (value, index)) if call.outputs > 1 else Code(text, value)
    has_no_nan = x.of <= Of.WHOLE or "int" in x.kind.dtype
    return _reduced(call, f"np.{'' if has_no_nan else 'nan'}{call.name}", x, dimension, kind)


def _extreme_of_two(call: Call, a: Code, b: Code) -> Code:
    if Of.COMPLEX in (a.of, b.of):
        raise call.unsupported()
    left, right, kind = paired(call, a, b, Of.LOGICAL)
    if kind.is_scalar and kind.of <= Of.WHOLE and not kind.may_be_empty:
        return called(call.name, kind, *((left, right) if a.of is b.of else map(counted, (a, b))))
    return in_class_of(called(f"np.f{call.name}", kind, left, right), a, b)


@rule("cumsum cumprod cummax cummin")
def running(call: Call, x: Code, dimension: Code | None = None) -> Code:
    terms = numbers(call, x)
    if call.name in ("cummax", "cummin"):
        if x.of is Of.COMPLEX:
            raise call.unsupported()
        text, shape = along(
            call, f"np.f{call.name[3:]}.accumulate", terms, dimension, reduces=False
        )
        return Code(text, terms.kind.shaped(shape))
    terms = floating(terms) if call.name == "cumprod" or "int" in x.kind.dtype else terms
    text, shape = along(call, f"np.{call.name}", terms, dimension, reduces=False)
    return Code(text, computed(shape, terms, least=Of.WHOLE))


@rule("diff")
def diff(call: Call, x: Code, order: Code | None = None, dimension: Code | None = None) -> Code:
    terms = floating(x) if "int" in x.kind.dtype else counted(numbers(call, x))
    options = [f"n={count(order)}"] if order and not is_blank(order) and order.constant != 1 else []
    text, shape = along(call, "np.diff", terms, dimension, *options, reduces=False)
    return in_class_of(Code(text, computed(shape, terms, least=Of.WHOLE)), x)


@rule("trapz cumtrapz")
def trapezoids(
    call: Call, first: Code, second: Code | None = None, dimension: Code | None = None
) -> Code:
    if second and second.kind.is_scalar and not (first.kind.is_scalar or dimension):
        second, dimension = None, second
    y, options = inexact(call, second or first), []
    if second:
        x = inexact(call, first)
        is_step = x.kind.is_scalar
        options = [f"dx={x}" if is_step else f"x={x if x.shape is Shape.MATRIX else flat(x)}"]
    is_total = call.name == "trapz"
    function = "np.trapezoid" if is_total else "scipy.integrate.cumulative_trapezoid"
    options += [] if is_total else ["initial=0"]
    text, shape = along(
        call,
        function,
        y if not y.kind.is_scalar else shaped(y, Shape.ROW),
        dimension,
        *options,
        reduces=is_total,
    )
    return Code(text, computed(shape, y))


@rule("vecnorm")
def vecnorm(call: Call, x: Code, order: Code | None = None, dimension: Code | None = None) -> Code:
    x = inexact(call, x)
    options = [f"ord={order}"] if order and not is_blank(order) and order.constant != 2 else []
    text, shape = along(call, "np.linalg.norm", x, dimension, *options, reduces=True)
    return Code(text, real(computed(shape, x)))
