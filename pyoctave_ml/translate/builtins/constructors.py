"""Constants, arrays of a given size, and well-known matrices."""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.runtime.protocol.elementwise import CONSTANTS
from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    computed,
    gave,
    inexact,
    numbers,
    option,
    vector,
)
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Level, Outputs, Result, called, listed, number, plus
from pyoctave_ml.translate.conversions import count, flat, floating, matrix, scalar, whole
from pyoctave_ml.translate.indexing import selected
from pyoctave_ml.translate.kinds import NUMBER, Kind, Of, Shape

INTEGERS = "int8 int16 int32 int64 uint8 uint16 uint32 uint64"
DOUBLES = Kind(Shape.MATRIX, Of.DOUBLE)
_SQUARES = {
    "hilb": "scipy.linalg.hilbert({})",
    "invhilb": "scipy.linalg.invhilbert({})",
    "pascal": "scipy.linalg.pascal({}).astype(float)",
    "magic": "oc.magic({})",
}
_CONSTANTS = CONSTANTS | {"flintmax": ("2.0**53", 2.0**53)}


def lengths_of(call: Call, sizes: Sequence[Code]) -> list[Code] | None:
    """Each length in `(n)`, `(m, n, ...)` or `([m, n, ...])`. None if they are in a variable."""
    if len(sizes) == 1 and not (sizes[0].kind.is_scalar or sizes[0].was_only(Shape.SCALAR)):
        if not sizes[0].elements:
            return None
        sizes = sizes[0].elements
    lengths = [count(numbers(call, each)) for each in sizes]
    while len(lengths) > 2 and lengths[-1].constant == 1:
        lengths.pop()
    return lengths * 2 if len(lengths) == 1 else lengths


def shape_of(lengths: Sequence[Code]) -> tuple[Shape, str]:
    """The shape that has these lengths, and NumPy's for it."""
    if len(lengths) > 2:
        return Shape.ARRAY, f"({listed(lengths)})"
    height, width = lengths
    if height.constant == width.constant == 1:
        return Shape.SCALAR, "()"
    if 1 in (height.constant, width.constant):
        return (Shape.COLUMN, str(height)) if width.constant == 1 else (Shape.ROW, str(width))
    return Shape.MATRIX, f"({height}, {width})"


def dimensions(call: Call, sizes: Sequence[Code]) -> tuple[Shape, str]:
    """The shape that the arguments of `zeros` ask for, and NumPy's for it."""
    if not sizes:
        return Shape.SCALAR, "()"
    if len(sizes) == 1 and (like := sizes[0].size_of) and like.kind.is_number:
        return like.shape, f"np.shape({like})"  # It reads the same for every shape.
    if (lengths := lengths_of(call, sizes)) is None:
        shape = Shape.ARRAY if gave(call, Shape.ARRAY) else Shape.MATRIX
        return shape, f"oc.shape_from({sizes[0]})"
    if gave(call, Shape.EMPTY):  # A negative length counts as 0.
        lengths = [called("max", n.kind, n, 0) if "-" in str(n) else n for n in lengths]
    return shape_of(lengths)


def _with_class(call: Call, arguments: Sequence[Code]) -> tuple[Sequence[Code], Kind, list[str]]:
    """The arguments before a last one such as "single", the kind it names, and its `dtype=`."""
    if not arguments or arguments[-1].of is not Of.TEXT:
        return arguments, NUMBER, []
    name = option(call, arguments[-1], f"double single logical {INTEGERS}")
    if name == "logical":
        return arguments[:-1], NUMBER.made_of(Of.LOGICAL), ["dtype=bool"]
    dtype = {"double": "", "single": "float32"}.get(name, name)
    return arguments[:-1], replace(NUMBER, dtype=dtype), [f"dtype=np.{dtype}"] * bool(dtype)


@rule("zeros ones")
def filled(call: Call, *arguments: Code) -> Code:
    sizes, kind, dtype = _with_class(call, arguments)
    shape, lengths = dimensions(call, sizes)
    if lengths == "()" and not dtype:
        return number(call.name == "ones", whole=False)
    return called(f"np.{call.name}", kind.shaped(shape), lengths, *dtype)


@rule("pyoctave_filled")
def filled_as_of_old(call: Call, function: Code, *sizes: Code) -> Code:
    """`syntax.modernized` writes this for `zeros (size (y), k)`: each length is a first element."""
    firsts = (
        each if each.of is Of.TEXT or each.elements else selected(each, [number(1)])
        for each in sizes
    )
    return call.apply(function, list(map(scalar, firsts)))


@rule(" ".join(_CONSTANTS))
def constant(call: Call, *sizes: Code) -> Code:
    text, value = _CONSTANTS[call.name]
    of = {bool: Of.LOGICAL, complex: Of.COMPLEX}.get(type(value), Of.DOUBLE)
    if call.name == "eps" and len(sizes) == 1:
        x = floating(numbers(call, sizes[0])) if sizes[0].of is not Of.TEXT else None
        if x is None:
            raise call.unsupported()
        return Code(f"np.spacing(abs({x}))", computed(x.shape, x))
    if any(size.of is Of.TEXT for size in sizes):
        raise call.unsupported()
    shape, lengths = dimensions(call, sizes)
    if lengths == "()":
        return Code(text, Kind(shape, of), Level.POWER if "**" in text else Level.ATOM)
    if of is Of.LOGICAL:
        return called("np.ones" if value else "np.zeros", Kind(shape, of), lengths, "dtype=bool")
    return called("np.full", Kind(shape, of), lengths, text)


@rule("intmax intmin")
def limit(call: Call, name: Code | None = None) -> Code:
    dtype = option(call, name, INTEGERS) if name else "int32"
    return Code(f"np.{dtype}(np.iinfo(np.{dtype}).{call.name[3:]})", replace(NUMBER, dtype=dtype))


def height_and_width(call: Call, sizes: Sequence[Code]) -> str:
    """The arguments of `np.eye`."""
    lengths = lengths_of(call, sizes)
    if lengths is None:
        return f"*oc.shape_from({sizes[0]})"
    if len(lengths) != 2:
        raise call.unsupported()
    return listed(dict.fromkeys(map(str, lengths)))


@rule("eye")
def eye(call: Call, *arguments: Code) -> Code:
    sizes, kind, dtype = _with_class(call, arguments)
    return called("np.eye", kind.shaped(Shape.MATRIX), height_and_width(call, sizes), *dtype)


@rule("linspace logspace")
def spaced(call: Call, first: Code, last: Code, length: Code | None = None) -> Code:
    if any(end.was_seen_as(Shape.ROW, Shape.COLUMN) for end in (first, last)):
        raise call.unsupported()
    first, last = (scalar(inexact(call, end)) for end in (first, last))
    kind, is_log = computed(Shape.ROW, first, last), call.name == "logspace"
    n = count(length) if length else number(50 if is_log else 100)
    if is_log and str(last) == "np.pi":  # To Octave it means pi itself, and not 10 ^ pi.
        last = Code("np.log10(np.pi)")
    if n.constant == 1 or gave(call, Shape.SCALAR):
        values = called("oc.linspace", kind, first, last, n)
        return Code(f"10 ** {values}", kind, Level.POWER) if is_log else values
    return called(f"np.{call.name}", kind, first, last, n)


@rule("meshgrid ndgrid")
def grid(call: Call, first: Code, *others: Code) -> Result:
    axes = [floating(flat(numbers(call, x))) for x in (first, *others)]
    if not others:
        axes *= max(call.outputs, 1 + (call.name == "meshgrid"))
    if len(axes) == 1:
        return replace(axes[0], kind=axes[0].kind.shaped(Shape.COLUMN))
    shape = Shape.MATRIX if len(axes) == 2 else Shape.ARRAY
    indexing = ['indexing="ij"'] * (call.name == "ndgrid")
    text = f"np.meshgrid({listed([*axes, *indexing])})"
    return Outputs(text, tuple(computed(shape, x) for x in axes))


@rule("diag", sparse=True)
def diag(call: Call, x: Code, offset: Code | None = None) -> Code:
    x, k = as_seen(numbers(call, x)), [count(offset)] if offset else []
    if x.kind.is_sparse:
        if x.was_seen_as(Shape.ROW, Shape.COLUMN):
            raise call.unsupported()
        return called(f"{x.atom}.diagonal", x.kind.shaped(Shape.COLUMN), *k)
    if x.shape.is_vector or x.kind.is_scalar:
        return called("np.diag", x.kind.shaped(Shape.MATRIX), flat(x), *k)
    is_grid = x.was_only(Shape.MATRIX, Shape.SCALAR, Shape.EMPTY) or (k and not x.seen)
    if x.shape is Shape.MATRIX and is_grid:
        # NumPy's is a view that cannot be written into, so it is said to share with something.
        text, kind = f"np.diag({listed([x, *k])})", x.kind.shaped(Shape.COLUMN)
        return Code(text, kind, shares=x.shares | {"read-only"})
    if k:
        raise call.unsupported()
    return called("oc.diag", x.kind.shaped(Shape.MATRIX), matrix(x))


@rule("blkdiag")
def blkdiag(call: Call, *blocks: Code) -> Code:
    parts = [matrix(floating(numbers(call, block))) for block in blocks]
    return called("scipy.linalg.block_diag", computed(Shape.MATRIX, *parts), *parts)


@rule("toeplitz hankel")
def toeplitz(call: Call, column: Code, row: Code | None = None) -> Code:
    sides = [floating(vector(call, side)) for side in (column, row) if side]
    if call.name == "toeplitz" and not row and column.of is Of.COMPLEX:
        return Code(f"scipy.linalg.toeplitz({sides[0]}).T", computed(Shape.MATRIX, *sides))
    return called(f"scipy.linalg.{call.name}", computed(Shape.MATRIX, *sides), *sides)


@rule("vander")
def vander(call: Call, x: Code, width: Code | None = None) -> Code:
    x = floating(vector(call, x))
    return called("np.vander", computed(Shape.MATRIX, x), x, *([whole(width)] if width else []))


@rule(" ".join(_SQUARES))
def square(call: Call, n: Code) -> Code:
    return Code(_SQUARES[call.name].format(count(n)), DOUBLES)


@rule("compan")
def compan(call: Call, p: Code) -> Code:
    return called("scipy.linalg.companion", computed(Shape.MATRIX, p), vector(call, p))


@rule("sphere")
def sphere(call: Call, faces: Code | None = None) -> Outputs:
    """With no outputs, it draws."""
    if not call.outputs:
        raise call.unsupported()
    return Outputs(f"oc.sphere({count(faces) if faces else 20})", (DOUBLES,) * 3)


@rule("hamming hanning blackman")
def window(call: Call, n: Code, word: Code | None = None) -> Code:
    if word and option(call, word, "periodic symmetric") == "periodic":
        return Code(f"np.{call.name}({plus(count(n), 1)})[:-1]", DOUBLES.shaped(Shape.COLUMN))
    return called(f"np.{call.name}", DOUBLES.shaped(Shape.COLUMN), count(n))


@rule("peaks")
def peaks(call: Call, n: Code | None = None) -> Result:
    """With no outputs, it draws."""
    if not call.outputs or (n and not n.kind.is_scalar):
        raise call.unsupported()
    text = f"oc.peaks({count(n) if n else 49})"
    return Outputs(text, (DOUBLES,) * 3) if call.outputs > 1 else Code(f"{text}[2]", DOUBLES)
