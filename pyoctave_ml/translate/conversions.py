"""Changing how Python holds a value, without changing what it is to Octave."""

from dataclasses import replace

from pyoctave_ml.translate.code import Code, Level, called, infix, listed, number, without_offset
from pyoctave_ml.translate.kinds import COUNT, EMPTY, FLAG, Kind, Of, Shape
from pyoctave_ml.translate.variables import PARAMETER


def dense(code: Code) -> Code:
    if not code.kind.is_sparse:
        return code
    return Code(f"{code.atom}.toarray()", replace(code.kind, is_sparse=False), seen=code.seen)


def numeric(code: Code) -> Code:
    """Text as its characters' codes. Logicals stay as they are."""
    if code.of is not Of.TEXT:
        return code
    kind = Kind(code.shape, Of.WHOLE)
    return called("ord" if code.kind.is_scalar else "oc.codes", kind, code)


def counted(code: Code) -> Code:
    """Logicals as integers, for where NumPy would take + for "or"."""
    return cast(code, Of.WHOLE) if code.of is Of.LOGICAL else numeric(code)


def floating(code: Code) -> Code:
    """Doubles or complex numbers, for where integers would overflow or be refused."""
    code = numeric(code)
    is_exact = code.of in (Of.LOGICAL, Of.WHOLE) or "int" in code.kind.dtype
    return cast(code, Of.DOUBLE) if is_exact else code


def whole(code: Code) -> Code:
    """Integers, as a subscript or a size must be."""
    code = numeric(code)
    return code if code.of is Of.WHOLE else cast(dense(code), Of.WHOLE)


def count(code: Code) -> Code:
    """One integer."""
    return whole(scalar(code))


def cast(code: Code, of: Of) -> Code:
    name = {Of.LOGICAL: "bool", Of.WHOLE: "int", Of.DOUBLE: "float", Of.COMPLEX: "complex"}[of]
    kind = replace(code.kind, of=of, dtype="")
    if code.of is Of.COMPLEX and of is Of.WHOLE:
        code = replace(called("np.real", code.kind, code), seen=code.seen)
    if isinstance(code.constant, float) and of in (Of.WHOLE, Of.DOUBLE):
        return number(int(code.constant) if of is Of.WHOLE else code.constant, whole=of is Of.WHOLE)
    if code.kind.is_scalar and not code.kind.may_be_empty:
        return replace(called(name, kind, code), seen=code.seen)
    if code.shape in (Shape.SCALAR, Shape.UNKNOWN):
        return Code(f"np.asarray({code}, dtype={name})[()]", kind, seen=code.seen)
    return Code(f"{code.atom}.astype({name})", kind, seen=code.seen)


def mask(code: Code) -> Code:
    """Logicals, element by element."""
    if code.of is Of.LOGICAL:
        return code
    return infix(numeric(code), "!=", number(0), code.kind.made_of(Of.LOGICAL))


def truth(code: Code) -> Code:
    """One logical, as `if` reads a value: it is not empty, and has no zero."""
    code = dense(numeric(code))
    if isinstance(code.constant, float):
        return Code(str(code.constant != 0), FLAG)
    # Such as `strfind` give nothing for "no", whatever Octave happened to show.
    is_never_empty = code.kind.is_scalar or (code.seen and code.of is Of.LOGICAL)
    if code.may_be_empty or not is_never_empty:
        return called("oc.is_true", FLAG, code)
    return mask(code) if code.kind.is_scalar else called("np.all", FLAG, code)


def scalar(code: Code) -> Code:
    """The one element of what must have just one. Of `size (A)`, Octave takes the first."""
    if code.size_of and code.elements:
        return code.elements[0]
    if code.shape in (Shape.SCALAR, Shape.UNKNOWN) or not code.kind.is_number:
        return code
    return Code(f"{dense(code).atom}.item()", code.kind.shaped(Shape.SCALAR), seen=code.seen)


def narrowed(code: Code) -> Code:
    """A scalar, if Octave never had anything else here."""
    return scalar(code) if code.was_only(Shape.SCALAR) else code


def flat(code: Code) -> Code:
    """All the elements, column by column, as `x(:)` has them. A row stays a row."""
    code = dense(numeric(code))
    if code.shape.is_vector:
        return code
    column = code.kind.shaped(Shape.COLUMN)
    if code.shape is Shape.EMPTY:
        return replace(code, kind=column)
    if code.shape in (Shape.SCALAR, Shape.UNKNOWN):
        order = "" if code.kind.is_scalar else ', order="F"'
        return code.view(f"np.ravel({code}{order})", column)
    return code.view(f'{code.atom}.ravel(order="F")', column)


def matrix(code: Code) -> Code:
    """Two dimensions, as Octave holds it."""
    code = numeric(code)
    kind = code.kind.shaped(Shape.MATRIX)
    if code.shape in (Shape.MATRIX, Shape.ARRAY):
        return code
    if code.shape is Shape.EMPTY:
        return Code("np.zeros((0, 0))", replace(kind, may_be_empty=True))
    if code.shape.is_vector:
        text = f"{code.atom}[{':, None' if code.shape is Shape.COLUMN else 'None, :'}]"
    else:
        text = f"{'np.atleast_2d' if code.kind.is_scalar else 'oc.matrix'}({code})"
    return replace(code.view(text, kind), seen=code.seen)


def shaped(code: Code, shape: Shape) -> Code:
    """Hold numbers as that shape is held. It is wider, or else the value is known to fit it."""
    if shape is code.shape or Shape.UNKNOWN in (shape, code.shape) or shape is Shape.EMPTY:
        return code
    if shape is Shape.SCALAR:
        return code if code.shape is Shape.EMPTY else scalar(code)
    if shape.is_vector:
        if code.kind.is_scalar and not code.kind.may_be_empty:
            dtype = ", dtype=float" if code.of is Of.DOUBLE and not code.kind.dtype else ""
            return Code(f"np.array([{code}]{dtype})", code.kind.shaped(shape))
        return replace(flat(code), kind=dense(code).kind.shaped(shape))
    if shape is Shape.MATRIX:
        return matrix(code)
    return code.view(f"{dense(matrix(code)).atom}[:, :, None]", code.kind.shaped(shape))


def taken_out(code: Code) -> Code:
    """A field or an item. Whoever filled it may have put a number for a vector of one."""
    came_as, kind = code.kind.came_as, replace(code.kind, came_as=frozenset())
    is_array = code.shape.is_vector or code.shape is Shape.MATRIX
    if not (came_as and is_array and kind.of <= Of.COMPLEX) or kind.is_sparse or code.is_spread:
        return code
    function = "np.atleast_1d" if code.shape.is_vector else "np.atleast_2d"
    is_a_column = code.shape is Shape.MATRIX and Shape.COLUMN in came_as
    given = f"1.0 * {code.atom}" if kind.of is Of.DOUBLE and Shape.SCALAR in came_as else code
    return code.view(f"{'oc.matrix' if is_a_column else function}({given})", kind)


def as_kind(code: Code, wanted: Kind) -> Code:
    """Hold a value as a variable or a parameter of that kind is held."""
    if code.shape is Shape.EMPTY and code.kind.is_number and not wanted.is_number:
        blank = '""' if wanted.of is Of.TEXT else "[]" if wanted.is_list else "{}"
        return Code("None" if wanted.of is Of.HANDLE else blank, wanted)
    if code.shape is Shape.EMPTY and wanted.of is Of.UNKNOWN and wanted.fields:
        return Code("{}", wanted)  # It is a struct on the paths that fill it in.
    if code.of is Of.STRUCT and code.kind.is_scalar and wanted.is_list:
        return code.view(f"[{code}]", wanted)
    if not (code.kind.is_number and wanted.is_number):
        return code
    code = code if wanted.is_sparse else dense(code)
    if code.kind == FLAG and Of.LOGICAL < wanted.of <= Of.COMPLEX:
        code = counted(code)
    is_array = wanted.shape not in (Shape.SCALAR, Shape.UNKNOWN)
    if is_array and code.of < wanted.of <= Of.COMPLEX:  # It may be written into.
        is_cast_later = code.kind.is_scalar and wanted.shape.is_vector and wanted.of is Of.DOUBLE
        code = (
            replace(code, kind=code.kind.made_of(wanted.of))
            if is_cast_later
            else cast(code, wanted.of)
        )
    elif (
        wanted.of is Of.WHOLE
        and code.of in (Of.DOUBLE, Of.UNKNOWN)
        and code.shape is not Shape.EMPTY
    ):
        code = whole(code)
    elif wanted.of is Of.WHOLE and code.shape is Shape.EMPTY and wanted.shape is Shape.MATRIX:
        return Code("np.zeros((0, 0), dtype=int)", wanted)
    elif wanted.of is Of.WHOLE and code.shape is Shape.EMPTY:
        code = Code("np.array([], dtype=int)", code.kind.made_of(Of.WHOLE))
    return shaped(code, wanted.shape)


def empty(kind: Kind) -> Code:
    """`[]`, held as that kind is."""
    return as_kind(Code("np.array([])", EMPTY), kind)


def copied(code: Code) -> Code:
    if code.kind.of in (Of.CELL, Of.STRUCT):
        return called("copy.deepcopy", code.kind, code)
    if code.shape is Shape.UNKNOWN:
        return called("copy.copy", code.kind, code)
    is_given = any(isinstance(each, tuple) and PARAMETER in each for each in code.shares)
    if is_given and code.of is Of.DOUBLE and not (code.kind.dtype or code.kind.is_sparse):
        return Code(f"np.array({code}, dtype=float)", code.kind)  # A caller may pass integers.
    return Code(f"{code.atom}.copy()", code.kind)


def length_along(code: Code, axis: int) -> Code:
    """`size (x, axis + 1)`."""
    shape, code = code.shape, without_offset(code)
    if code.kind.is_scalar and code.of is not Of.CELL:
        return number(1)
    if shape is Shape.EMPTY:
        return number(0)
    if code.of is Of.CELL and shape is Shape.SCALAR:
        shape = Shape.ROW
    if shape.is_vector:
        is_along = axis == int(shape is Shape.ROW)
        return called("len", COUNT, code) if is_along else number(1)
    if shape is Shape.UNKNOWN:
        return Code(f"oc.matrix({code}).shape[{axis}]", COUNT)
    if axis > 1 and shape is Shape.MATRIX:
        return number(1)
    if not code.kind.is_number:
        return Code(f"len({code.atom}[0])" if axis else f"len({code})", COUNT)
    return Code(f"{code.atom}.shape[{axis}]", COUNT)


def element_count(code: Code) -> Code:
    """`numel (x)`."""
    code = without_offset(code)
    if code.shape in (Shape.MATRIX, Shape.ARRAY):
        if code.kind.is_number and not code.kind.is_sparse:
            return Code(f"{code.atom}.size", COUNT)
        return infix(length_along(code, 0), "*", length_along(code, 1), COUNT)
    if code.shape.is_vector or code.of in (Of.TEXT, Of.CELL):
        return called("len", COUNT, code)
    return called("np.size", COUNT, code)


def as_tuple(*items: object) -> Code:
    return Code(f"({listed(items)}{',' if len(items) == 1 else ''})", level=Level.ATOM)
