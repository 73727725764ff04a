"""What the rules for numbers share: reading their arguments, and naming the kinds of results."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.table import Call
from pyoctave_ml.translate.code import Code, Level, called
from pyoctave_ml.translate.conversions import flat, floating, matrix, numeric, scalar
from pyoctave_ml.translate.kinds import Kind, Of, Shape, joined

_BY_COLUMNS = '.ravel(order="F")'


def numbers(call: Call, x: Code) -> Code:
    """Text as its codes. What is no number at all is refused."""
    x = numeric(x)
    if not x.kind.is_number:
        raise call.unsupported()
    return x


def inexact(call: Call, x: Code) -> Code:
    """What NumPy computes with in full precision, which logicals and small integers are not."""
    x = numbers(call, x)
    return floating(x) if x.of is Of.LOGICAL or "int" in x.kind.dtype else x


def computed(shape: Shape, *inputs: Code, least: Of = Of.DOUBLE) -> Kind:
    """The kind of a result of arithmetic on these."""
    ofs = (Of.DOUBLE if x.of is Of.UNKNOWN else x.of for x in inputs)
    is_single = any(x.kind.dtype == "float32" for x in inputs)
    return Kind(shape, max([least, *ofs]), "float32" if is_single else "")


def real(kind: Kind) -> Kind:
    return kind.made_of(min(kind.of, Of.DOUBLE))


def places(shape: Shape) -> Kind:
    return Kind(shape, Of.WHOLE)


def from_one(text: str, shape: Shape) -> Code:
    """NumPy's indices as Octave's. As a subscript, they lose the 1 again."""
    return Code(text, places(shape), offset=1)


def is_blank(x: Code | None) -> bool:
    """Whether an argument is left out, or is `[]`."""
    return x is None or (x.elements == () and x.kind.is_number)


def whole_constant(call: Call, x: Code) -> int:
    if not isinstance(x.constant, float) or x.constant % 1:
        raise call.unsupported()
    return int(x.constant)


def option(call: Call, x: Code, allowed: str) -> str:
    """A word that is written out, and is one of these."""
    if str(x.constant).lower() not in allowed.split():
        raise call.unsupported()
    return str(x.constant).lower()


def shown_shape(call: Call) -> Shape:
    """The least shape that holds every result that Octave showed."""
    return (joined(call.seen) or Kind()).shape


def gave(call: Call, *shapes: Shape) -> bool:
    return any(kind.shape in shapes for kind in call.seen)


def gave_complex(call: Call) -> bool:
    return any(kind.of is Of.COMPLEX for kind in call.seen)


def as_seen(x: Code) -> Code:
    """A matrix as a vector, if Octave only ever had it with one row, or only with one column."""
    for way in (Shape.COLUMN, Shape.ROW):
        is_that = x.was_seen_as(way) and x.was_only(way, Shape.SCALAR, Shape.EMPTY)
        if is_that and x.shape is Shape.MATRIX and x.kind.is_number and not x.kind.is_sparse:
            return replace(x.view(f"{x.atom}.ravel()", x.kind.shaped(way)), seen=x.seen)
    return x


def is_selection(x: Code) -> bool:
    """Whether it is picked by a mask or by indices, so may have one row or none another time."""
    return (
        x.level is Level.ATOM
        and x.base.endswith("]")
        and not x.shares
        and not x.base.startswith("np.r_[")
    )


def in_any_order(x: Code) -> Code:
    """`x(:)` as x, for a NumPy function that takes all its elements whatever their order."""
    is_flattened = x.level is Level.ATOM and x.base.endswith(_BY_COLUMNS) and not x.offset
    return replace(x, base=x.base.removesuffix(_BY_COLUMNS)) if is_flattened else x


def vector(call: Call, x: Code) -> Code:
    """What Octave takes as a list of numbers, whatever its shape."""
    return flat(inexact(call, as_seen(x)))


def way_of(x: Code) -> Shape:
    """A row's results are a row, and others a column."""
    return Shape.ROW if as_seen(x).shape in (Shape.ROW, Shape.SCALAR) else Shape.COLUMN


def reheld(result: Code, shape: Shape) -> Code:
    """A 2-D result, which is known to have that shape, as that shape is held."""
    if shape is Shape.SCALAR:
        return scalar(result)
    if shape.is_vector:
        return result.view(f"{result.atom}.ravel()", result.kind.shaped(shape))
    return result


def of_matrix(call: Call, function: str, x: Code, *others: object) -> Code:
    """A function from a matrix to a matrix, which gives a number for a number."""
    x = inexact(call, x)
    result = called(function, computed(Shape.MATRIX, x), matrix(x), *others)
    return scalar(result) if x.kind.is_scalar else result


def narrowed_to_real(call: Call, result: Code) -> Code:
    """NumPy's result is complex. Octave's is real wherever no imaginary part is left."""
    if call.seen and not gave_complex(call):
        return Code(f"{result.atom}.real", real(result.kind))
    return replace(result, kind=result.kind.made_of(Of.COMPLEX))
