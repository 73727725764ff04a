"""Converting between classes, asking for a value's class, and comparing whole values."""

from dataclasses import replace

from pyoctave_ml.translate import operators
from pyoctave_ml.translate.builtins.constructors import INTEGERS
from pyoctave_ml.translate.builtins.numbers import numbers, option
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Level, called, infix, text_of
from pyoctave_ml.translate.conversions import cast, dense, floating, mask, matrix
from pyoctave_ml.translate.kinds import FLAG, TEXT, Of, Shape

_TYPES = {"iscell": "list", "isstruct": "dict"}
_CATEGORIES = {"isnumeric": "numeric", "isfloat": "float", "isinteger": "integer"} | dict.fromkeys(
    ("islogical", "isbool"), "logical"
)


def _converted(call: Call, x: Code, name: str) -> Code:
    x = numbers(call, x)
    if name == "logical":
        return mask(x)
    if name != "double":
        return operators.with_class(dense(x), "float32" if name == "single" else name)
    if x.kind.dtype or x.of is Of.UNKNOWN:
        return cast(x, Of.COMPLEX if x.of is Of.COMPLEX else Of.DOUBLE)
    return floating(x) if x.of is Of.LOGICAL else x


@rule(f"double single logical {INTEGERS}", sparse=True)
def conversion(call: Call, x: Code) -> Code:
    return _converted(call, x, call.name)


@rule("cast")
def cast_to(call: Call, x: Code, name: Code) -> Code:
    return _converted(call, x, option(call, name, f"double single logical {INTEGERS}"))


@rule("im2double")
def im2double(call: Call, image: Code) -> Code:
    if image.kind.dtype not in ("", "float32", "uint8", "uint16") or image.of is Of.UNKNOWN:
        raise call.unsupported()
    if "int" not in image.kind.dtype:
        return _converted(call, image, "double")
    top = Code("255" if image.kind.dtype == "uint8" else "65535")
    return infix(image, "/", top, replace(image.kind, dtype=""))


@rule("rgb2gray")
def rgb2gray(call: Call, image: Code) -> Code:
    if image.shape is not Shape.ARRAY:
        raise call.unsupported()
    gray = called("oc.luminance", replace(image.kind, dtype="").shaped(Shape.MATRIX), image)
    return operators.with_class(gray, image.kind.dtype) if image.kind.dtype else gray


def _class_name(x: Code) -> Code:
    """A list may be a cell, a struct array or a char matrix, so only its kind can say."""
    name = {Of.CELL: "cell", Of.STRUCT: "struct", Of.TEXT: "char"}.get(x.of)
    return text_of(name) if name else called("oc.class_of", TEXT, x)


@rule("class", sparse=True)
def class_of(call: Call, x: Code) -> Code:
    return _class_name(x)


@rule("isa", sparse=True)
def isa(call: Call, x: Code, name: Code) -> Code:
    if x.kind.is_list:
        return infix(_class_name(x), "==", name, FLAG)
    return called("oc.isa", FLAG, x, name)


@rule(" ".join(_CATEGORIES), sparse=True)
def is_of_category(call: Call, x: Code) -> Code:
    return called("oc.isa", FLAG, x, repr(_CATEGORIES[call.name]))


@rule("ischar isstr", sparse=True)
def ischar(call: Call, x: Code) -> Code:
    """It is asked as the code runs, since `fgetl` gives text or -1."""
    if x.of is Of.TEXT and x.shape in (Shape.MATRIX, Shape.COLUMN):
        return Code("True", FLAG)
    return called("isinstance", FLAG, x, "str")


@rule(" ".join(_TYPES), sparse=True)
def is_container(call: Call, x: Code) -> Code:
    if x.of is Of.TEXT or (x.of is Of.STRUCT and x.kind.is_list):
        return Code(str(x.of is Of.STRUCT and call.name == "isstruct"), FLAG)
    return called("isinstance", FLAG, x, _TYPES[call.name])


@rule("is_function_handle", sparse=True)
def is_function_handle(call: Call, x: Code) -> Code:
    return called("callable", FLAG, x)


@rule("issparse", sparse=True)
def issparse(call: Call, x: Code) -> Code:
    return called("scipy.sparse.issparse", FLAG, x)


@rule("isreal iscomplex")
def isreal(call: Call, x: Code) -> Code:
    """Octave drops an imaginary part that is all zero."""
    if not x.kind.is_number:
        return Code(str(call.name == "isreal" and x.of is Of.TEXT), FLAG)
    text = f"np.any(np.imag({x}))"
    return Code(f"not {text}", FLAG, Level.NOT) if call.name == "isreal" else Code(text, FLAG)


@rule("isequal")
def isequal(call: Call, first: Code, second: Code, *others: Code) -> Code:
    tests = [_equal(first, other) for other in (second, *others)]
    return Code(" and ".join(map(str, tests)), FLAG, Level.AND) if others else tests[0]


def _equal(a: Code, b: Code) -> Code:
    if a.of is b.of is Of.TEXT:
        return infix(a, "==", b, FLAG)
    if max(a.of, b.of) > Of.COMPLEX or Shape.UNKNOWN in (a.shape, b.shape):
        return called("oc.isequal", FLAG, a, b)
    if a.kind.is_scalar and b.kind.is_scalar and not (a.may_be_empty or b.may_be_empty):
        return infix(a, "==", b, FLAG)
    if a.shape is b.shape is not Shape.ARRAY or (
        Shape.EMPTY in (a.shape, b.shape) and Shape.MATRIX not in (a.shape, b.shape)
    ):
        return called("np.array_equal", FLAG, a, b)
    return called("oc.isequal", FLAG, matrix(a), matrix(b))


@rule("issymmetric")
def issymmetric(call: Call, x: Code) -> Code:
    return called("oc.issymmetric", FLAG, matrix(numbers(call, x)))


@rule("idivide")
def idivide(call: Call, a: Code, b: Code, rounding: Code | None = None) -> Code:
    way = option(call, rounding, "fix floor ceil") if rounding else "fix"
    quotient = operators.binary(floating(a), "./", floating(b))
    rounded = called(f"np.{'trunc' if way == 'fix' else way}", quotient.kind, quotient)
    return operators.with_class(rounded, max(a.kind.dtype, b.kind.dtype))
