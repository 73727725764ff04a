"""Polynomials, interpolation and differences."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.elementwise import paired
from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    computed,
    inexact,
    narrowed_to_real,
    option,
    vector,
    way_of,
)
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, Result, called, listed
from pyoctave_ml.translate.conversions import count, floating, matrix, scalar
from pyoctave_ml.translate.kinds import COUNT, NUMBER, STRUCT, TEXT, Shape

_METHODS = "linear nearest previous next spline pchip cubic"
_PIECEWISE = replace(
    STRUCT,
    fields=(
        ("form", TEXT),
        ("breaks", NUMBER.shaped(Shape.ROW)),
        ("coefs", NUMBER.shaped(Shape.MATRIX)),
        *((name, COUNT) for name in ("pieces", "order", "dim")),
    ),
)


def _coefficients(call: Call, p: Code) -> Code:
    return floating(vector(call, p))


@rule("polyval")
def polyval(call: Call, p: Code, x: Code) -> Code:
    p, x = _coefficients(call, p), inexact(call, x)
    return called("np.polyval", computed(x.shape, p, x), p, x)


@rule("polyfit")
def polyfit(call: Call, x: Code, y: Code, degree: Code) -> Code:
    x, y = vector(call, x), vector(call, y)
    return called("np.polyfit", computed(Shape.ROW, x, y), x, y, count(degree))


@rule("polyder polyint")
def calculus(call: Call, p: Code, constant: Code | None = None) -> Code:
    p = _coefficients(call, p)
    if call.name == "polyint":
        return called(
            "np.polyint",
            computed(Shape.ROW, p),
            p,
            *([f"k={scalar(constant)}"] if constant else []),
        )
    if constant:
        raise call.unsupported()
    return called("oc.polyder", computed(Shape.ROW, p), p)


@rule("roots")
def roots(call: Call, p: Code) -> Code:
    p = _coefficients(call, p)
    return narrowed_to_real(call, called("np.roots", computed(Shape.COLUMN, p), p))


@rule("poly")
def poly(call: Call, x: Code) -> Code:
    x = as_seen(inexact(call, x))
    given = x if x.was_only(Shape.MATRIX) else vector(call, x)
    if x.shape is Shape.MATRIX and given is not x:
        raise call.unsupported()
    return narrowed_to_real(call, Code(f"np.atleast_1d(np.poly({given}))", computed(Shape.ROW, x)))


@rule("deconv")
def deconv(call: Call, y: Code, divisor: Code) -> Outputs:
    sides = _coefficients(call, y), _coefficients(call, divisor)
    return Outputs(f"scipy.signal.deconvolve({listed(sides)})", (computed(way_of(y), *sides),) * 2)


def _method_and_fill(call: Call, others: tuple[Code, ...], methods: str) -> list[str]:
    options = []
    for each in others:
        if isinstance(each.constant, str):
            word = option(call, each, f"{methods} extrap")
            options += (
                ["outside=None"] if word == "extrap" else [f"method={word!r}"] * (word != "linear")
            )
        elif each.kind.is_number:
            options.append(f"outside={scalar(each)}")
        else:
            raise call.unsupported()
    return options


@rule("interp1 spline pchip")
def interp1(call: Call, x: Code, y: Code, at: Code | None = None, *others: Code) -> Code:
    if at is None:
        if call.name == "interp1":
            raise call.unsupported()
        return called("oc.piecewise", _PIECEWISE, vector(call, x), vector(call, y), repr(call.name))
    y, at = as_seen(inexact(call, y)), inexact(call, at)
    options = _method_and_fill(call, others, _METHODS)
    if call.name != "interp1":
        options = [f"method={call.name!r}", "outside=None"]
    if y.shape.is_vector:
        return called("oc.interp1", computed(at.shape, y), vector(call, x), y, at, *options)
    if call.name != "interp1" or not (at.shape.is_vector or at.kind.is_scalar):
        raise call.unsupported()
    kind = computed(Shape.ROW if at.kind.is_scalar else Shape.MATRIX, y)
    return called("oc.interp1", kind, vector(call, x), matrix(y), at, *options)


@rule("ppval")
def ppval(call: Call, pieces: Code, at: Code) -> Code:
    return called("oc.ppval", computed(at.shape, at), pieces, inexact(call, at))


@rule("unmkpp")
def unmkpp(call: Call, pieces: Code) -> Result:
    fields = _PIECEWISE.fields[1:]
    return tuple(pieces.view(f"{pieces.atom}[{name!r}]", kind) for name, kind in fields)


@rule("interp2")
def interp2(call: Call, x: Code, y: Code, z: Code, at_x: Code, at_y: Code, *others: Code) -> Code:
    options = _method_and_fill(call, others, "linear")
    shape = at_x.shape | at_y.shape
    if at_x.shape.is_vector and at_y.shape.is_vector and shape is Shape.MATRIX:  # They span a grid.
        at_x, at_y = Code(f"{at_x.atom}[None, :]"), Code(f"{at_y.atom}[:, None]")
    elif at_x.kind.is_scalar != at_y.kind.is_scalar:
        shape = Shape.COLUMN if at_x.kind.is_scalar else Shape.ROW
    return called("oc.interp2", computed(shape, z), x, y, matrix(z), at_x, at_y, *options)


@rule("gradient")
def gradient(call: Call, x: Code, *steps: Code) -> Result:
    x = as_seen(inexact(call, x))
    if not all(step.kind.is_scalar for step in steps):
        raise call.unsupported()
    if x.shape.is_vector:
        return called("np.gradient", computed(x.shape, x), x, *steps)
    if not (x.was_only(Shape.MATRIX) or (call.outputs == 2 and x.shape is not Shape.ARRAY)):
        raise call.unsupported()
    # Octave's first output is along the rows, which is NumPy's second.
    return Outputs(f"np.gradient({listed([x, *steps])}, axis=(1, 0))", (computed(x.shape, x),) * 2)


@rule("cart2pol pol2cart")
def polar(call: Call, a: Code, b: Code) -> Result:
    if call.outputs != 2:
        raise call.unsupported()
    a, b, kind = paired(call, inexact(call, a), inexact(call, b))
    return Outputs(f"oc.{call.name}({a}, {b})", (kind, kind))
