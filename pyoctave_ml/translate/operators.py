"""Octave's operators in NumPy."""

import operator
from dataclasses import replace

from pyoctave_ml.translate.code import Code, Level, Untranslatable, called, infix, number, plus
from pyoctave_ml.translate.conversions import (
    cast,
    count,
    counted,
    dense,
    floating,
    mask,
    matrix,
    narrowed,
    numeric,
    scalar,
    shaped,
    truth,
)
from pyoctave_ml.translate.kinds import FLAG, Kind, Oddity, Of, Shape

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_OPPOSITES = {" is not ": " is ", " is ": " is not ", " == ": " != "}
_SMALL = 1000  # An array of integers may be multiplied by this much, and stay far from overflow.
_SCALAR, _ROW, _COLUMN, _MATRIX = Shape.SCALAR, Shape.ROW, Shape.COLUMN, Shape.MATRIX


def aligned(left: Code, right: Code) -> tuple[Code, Code, Shape]:
    """Two operands that NumPy broadcasts as Octave does, and the shape of the result."""
    shape = left.shape | right.shape
    if Shape.EMPTY in (left.shape, right.shape):
        shape = Shape.EMPTY

    def lined_up(code: Code) -> Code:
        if shape is Shape.ARRAY and not code.kind.is_scalar:
            return shaped(code, shape)
        return matrix(code) if shape is _MATRIX and code.shape is _COLUMN else code

    return lined_up(left), lined_up(right), shape


def kind_of(left: Code, right: Code, shape: Shape, least: Of = Of.WHOLE) -> Kind:
    """That of a result of arithmetic."""
    ofs = [Of.DOUBLE if code.of is Of.UNKNOWN else code.of for code in (left, right)]
    may_be_empty = left.kind.may_be_empty or right.kind.may_be_empty
    return Kind(shape, max(least, *ofs), may_be_empty=may_be_empty)


def binary(left: Code, symbol: str, right: Code, seen: frozenset[Kind] = frozenset()) -> Code:
    """`seen` is what Octave showed of the result."""
    if symbol in ("&&", "||", "&", "|"):
        return _logic(left, symbol, right)
    if symbol in COMPARISONS:
        return _comparison(left, symbol, right)
    if not (numeric(left).kind.is_number and numeric(right).kind.is_number):
        raise Untranslatable(f"{symbol} on what is no number")
    if dtype := max(left.kind.dtype, right.kind.dtype, key=lambda name: ("int" in name, name)):
        plain = (
            replace(floating(c), kind=replace(floating(c).kind, dtype="")) for c in (left, right)
        )
        result = binary(next(plain), symbol, next(plain), seen)
        return with_class(result, dtype)
    left, right = numeric(left), numeric(right)
    match symbol:
        case "*" if (left.shape, right.shape) == (_ROW, _COLUMN) and _gave_nothing(seen):
            kind = replace(kind_of(left, right, _SCALAR, Of.DOUBLE), may_be_empty=True)
            return called("oc.inner", kind, floating(left), right)
        case "*":
            return product(left, right)
        case "/" if not (right := narrowed(right)).kind.is_scalar:
            return transposed(solution(transposed(right), transposed(left)))
        case "\\" if not (left := narrowed(left)).kind.is_scalar:
            return solution(left, right)
        case "/" | "./" if _may_divide_by_zero(left, right, seen):
            return called("np.divide", kind_of(left, right, _SCALAR, Of.DOUBLE), left, right)
        case "\\" | ".\\":
            return _elementwise(right, "/", left)
        case "^" if (left := narrowed(left)).shape is _MATRIX:
            return _matrix_power(left, scalar(right))
        case "^":
            return power(scalar(left), scalar(right), seen)
        case ".^":
            return power(left, right, seen)
    return _elementwise(left, symbol.lstrip("."), right)


def with_class(code: Code, dtype: str) -> Code:
    """Convert to single, or to an integer class, which rounds and saturates."""
    kind = replace(code.kind, of=max(code.of, Of.DOUBLE), dtype=dtype)
    if "int" in dtype:
        return called("oc.saturated", kind, code, f"np.{dtype}")
    return called("np.complex64" if code.of is Of.COMPLEX else "np.float32", kind, code)


def _may_divide_by_zero(left: Code, right: Code, seen: frozenset[Kind]) -> bool:
    """Python's own numbers raise where Octave gives Inf or NaN."""
    is_seen = right.was_ever(Oddity.ZERO) or right.of is Of.LOGICAL
    if not (right.seen or right.constant):  # Octave does not show a field, but only the result.
        is_seen |= _overflowed(seen)
    are_plain = all(each.kind.is_scalar and not each.is_numpy for each in (left, right))
    return are_plain and (is_seen or right.constant == 0)


def _overflowed(seen: frozenset[Kind]) -> bool:
    return any(kind.oddity is Oddity.NOT_FINITE for kind in seen)


def _gave_nothing(seen: frozenset[Kind]) -> bool:
    return any(kind.shape is Shape.EMPTY for kind in seen)


def _is_small_count(code: Code) -> bool:
    return code.of is Of.WHOLE and isinstance(code.constant, float) and abs(code.constant) <= _SMALL


def _elementwise(left: Code, symbol: str, right: Code) -> Code:
    if symbol in "+-" and left.of is Of.WHOLE and _is_small_count(right) and left.constant is None:
        return plus(left, int(float(right.constant or 0)) * (1 if symbol == "+" else -1))
    if symbol == "+" and _is_small_count(left) and right.of is Of.WHOLE and right.constant is None:
        return _elementwise(right, symbol, left)
    if symbol in "+-" and left.of is right.of is Of.WHOLE and (left.offset or right.offset):
        offset = left.offset + right.offset * (1 if symbol == "+" else -1)
        if isinstance(left.constant, float):
            bare = plus(right, -right.offset)
            return plus(unary(symbol, bare), int(left.constant) + offset)
        bare = _elementwise(plus(left, -left.offset), symbol, plus(right, -right.offset))
        return plus(bare, offset)
    is_scaled = (symbol in "*/" and right.kind.is_scalar) or (symbol == "*" and left.kind.is_scalar)
    is_sparse = (is_scaled and (left.kind.is_sparse or right.kind.is_sparse)) or (
        left.kind.is_sparse and right.kind.is_sparse and symbol != "/"
    )
    if not is_sparse:
        left, right = dense(left), dense(right)
    if left.of is right.of is Of.LOGICAL and symbol != "/":
        left = counted(left)
    are_arrays = not (left.kind.is_scalar and right.kind.is_scalar)
    may_overflow = left.of is right.of is Of.WHOLE and symbol == "*" and are_arrays
    if may_overflow and not (_is_small_count(left) or _is_small_count(right)):
        left = floating(left)
    left, right, shape = aligned(left, right)
    kind = kind_of(left, right, shape, Of.DOUBLE if symbol == "/" else Of.WHOLE)
    return infix(left, symbol, right, replace(kind, is_sparse=is_sparse))


def product(left: Code, right: Code) -> Code:
    """`left * right`."""
    if not (left.kind.is_scalar or right.kind.is_scalar):  # 1 x 1 fits any other size.
        left = narrowed(left) if right.was_seen_as(_COLUMN, _MATRIX) else left
        right = narrowed(right) if left.was_seen_as(_ROW, _MATRIX) else right
    shapes = left.shape, right.shape
    if _SCALAR in shapes or Shape.EMPTY in shapes or shapes in ((_ROW, _ROW), (_COLUMN, _COLUMN)):
        return _elementwise(left, "*", right)
    if Shape.UNKNOWN in shapes:
        return called("oc.mtimes", kind_of(left, right, Shape.UNKNOWN, Of.DOUBLE), left, right)
    if max(left.of, right.of) <= Of.WHOLE:
        left = floating(left)
    if shapes == (_COLUMN, _ROW):
        return called("np.outer", kind_of(left, right, _MATRIX), left, right)
    left = matrix(left) if left.shape is _COLUMN else left
    right = matrix(right) if right.shape is _ROW else right
    shape = {(_ROW, _COLUMN): _SCALAR, (_ROW, _MATRIX): _ROW, (_MATRIX, _COLUMN): _COLUMN}
    kind = kind_of(left, right, shape.get((left.shape, right.shape), _MATRIX))
    is_sparse = left.kind.is_sparse and right.kind.is_sparse
    return infix(left, "@", right, replace(kind, is_sparse=is_sparse, may_be_empty=False))


def solution(left: Code, right: Code) -> Code:
    """`left \\ right`."""
    right = shaped(right, _COLUMN) if right.kind.is_scalar else dense(right)
    right = matrix(right) if right.shape is _ROW else right
    result = called(
        "oc.mldivide", kind_of(left, right, right.shape, Of.DOUBLE), matrix(left), right
    )
    if left.shape is _COLUMN:  # There is one unknown.
        shape = _SCALAR if right.shape is _COLUMN else _ROW
        return Code(f"{result}[0]", result.kind.shaped(shape))
    return result


def power(base: Code, exponent: Code, seen: frozenset[Kind] = frozenset()) -> Code:
    """`base .^ exponent`."""
    base, exponent, shape = aligned(dense(base), dense(exponent))
    is_square = exponent.constant == 2 and base.of is Of.WHOLE
    kind = kind_of(base, exponent, shape, Of.WHOLE if is_square else Of.DOUBLE)
    base = base if is_square else floating(base)
    is_positive = isinstance(base.constant, float) and base.constant >= 0
    is_real = exponent.of <= Of.WHOLE or is_positive or not may_be_complex(seen)
    if kind.is_scalar and not base.is_numpy and _overflowed(seen):  # Python's own would raise.
        base = called("np.complex128" if base.of is Of.COMPLEX else "np.float64", base.kind, base)
    if is_real or kind.of is Of.COMPLEX:
        return infix(base, "**", exponent, kind)
    return called("np.emath.power", kind.made_of(Of.COMPLEX) if seen else kind, base, exponent)


def may_be_complex(seen: frozenset[Kind]) -> bool:
    """Whether Octave gave a complex result here, or never came here."""
    return not seen or any(kind.of is Of.COMPLEX for kind in seen)


def _matrix_power(base: Code, exponent: Code) -> Code:
    base = floating(dense(base))
    if exponent.of is Of.WHOLE:
        return called("np.linalg.matrix_power", base.kind, base, exponent)
    return called("scipy.linalg.fractional_matrix_power", base.kind, base, exponent)


def _comparison(left: Code, symbol: str, right: Code) -> Code:
    if not all(code.kind.is_scalar and code.of is Of.TEXT for code in (left, right)):
        left, right = dense(numeric(left)), dense(numeric(right))
    if isinstance(left.constant, float) and isinstance(right.constant, float):  # As `nargout > 1`.
        return Code(str(COMPARISONS[symbol](left.constant, right.constant)), FLAG)
    can_cancel = right.constant is not None or right.offset == left.offset
    if left.of is right.of is Of.WHOLE and left.offset and can_cancel:
        left, right = plus(left, -left.offset), plus(right, -left.offset)
    if symbol not in ("==", "!=") and Of.COMPLEX in (left.of, right.of):
        left, right = (called("abs", code.kind.made_of(Of.DOUBLE), code) for code in (left, right))
    left, right, shape = aligned(left, right)
    may_be_empty = left.kind.may_be_empty or right.kind.may_be_empty
    return infix(left, symbol, right, Kind(shape, Of.LOGICAL, may_be_empty=may_be_empty))


def _logic(left: Code, symbol: str, right: Code) -> Code:
    if len(symbol) == 2 or (left.kind.is_scalar and right.kind.is_scalar):
        left, right, idle = truth(left), truth(right), str("&" in symbol)
        if idle in (str(left), str(right)):
            return right if str(left) == idle else left
        return infix(left, "and" if "&" in symbol else "or", right, FLAG)
    left, right, shape = aligned(mask(dense(left)), mask(dense(right)))
    return infix(left, symbol, right, Kind(shape, Of.LOGICAL))


def unary(symbol: str, operand: Code) -> Code:
    if symbol == "!":
        return negation(operand)
    if symbol not in "+-":
        raise Untranslatable(f"{symbol} inside an expression")
    operand = counted(operand)
    if symbol == "+":
        return operand
    if isinstance(operand.constant, float) and operand.constant > 0:
        return Code(f"-{operand}", operand.kind, Level.UNARY, constant=-operand.constant)
    if "int" in operand.kind.dtype:
        return binary(number(0), "-", operand)
    return Code(f"-{operand.at(Level.UNARY)}", operand.kind, Level.UNARY)


def negation(operand: Code) -> Code:
    operand = dense(numeric(operand))
    kind = operand.kind.made_of(Of.LOGICAL)
    if operand.of is not Of.LOGICAL:
        return infix(operand, "==", number(0), kind)
    if operand.shape is Shape.UNKNOWN or (kind.is_scalar and kind.may_be_empty):
        return called("np.logical_not", kind, operand)
    if not kind.is_scalar:
        return Code(f"~{operand.at(Level.UNARY)}", kind, Level.UNARY)
    if operand.level is Level.COMPARISON and not set(operand.base) & set("'\"<>"):
        # Only its own operator can be found, if there is just one.
        found = [old for old in _OPPOSITES if old in operand.base][:1]
        if found and sum(map(operand.base.count, (" is ", " == ", " != ", " in "))) == 1:
            return replace(operand, base=operand.base.replace(found[0], _OPPOSITES[found[0]]))
    return Code(f"not {operand.at(Level.NOT)}", kind, Level.NOT)


def transposed(code: Code, *, conjugate: bool = True) -> Code:
    kind = code.kind.shaped(code.shape.transposed)
    if code.of is Of.COMPLEX and conjugate:
        code = called("np.conj", code.kind, code)
    if code.shape is Shape.UNKNOWN:
        return code.view(f"np.transpose({code})", kind)
    if code.shape is not _MATRIX:
        return replace(code, kind=kind, size_of=None)
    if not code.kind.is_number:
        return Code(f"[list(row) for row in zip(*{code.atom})]", kind, shares=code.shares)
    return code.view(f"{code.atom}.T", kind)


def colon(first: Code, step: Code, last: Code) -> Code:
    """`first:step:last`."""
    first, step, last = (_real(_first(counted(code))) for code in (first, step, last))
    if first.of is step.of is Of.WHOLE and direction(step):
        span = first, step, _rounded_towards(last, down=direction(step) > 0)
        return replace(called("np.arange", Kind(_ROW, Of.WHOLE), *range_arguments(span)), span=span)
    kind = Kind(_ROW, Of.DOUBLE)
    return replace(called("oc.colon", kind, first, step, last), span=(first, step, last))


def direction(step: Code) -> int:
    """The sign of a step, or 0 if it is not known. `n + 1` steps along a diagonal."""
    if isinstance(step.constant, float):
        return (step.constant > 0) - (step.constant < 0)
    was_positive = step.seen and not any(kind.oddity for kind in step.seen)
    return int(bool(was_positive) and step.offset > 0 and step.level is Level.ATOM)


def _first(code: Code) -> Code:
    """Octave takes the first element of a bound, as in `m = size (x); for i = 1:m`."""
    if code.shape.is_vector and not (code.size_of or code.was_only(_SCALAR)):
        return Code(f"{code.atom}[0]", code.kind.shaped(_SCALAR))
    return scalar(code)


def _real(code: Code) -> Code:
    is_complex = code.of is Of.COMPLEX
    return called("np.real", code.kind.made_of(Of.DOUBLE), code) if is_complex else code


def _rounded_towards(code: Code, *, down: bool) -> Code:
    if code.of is Of.WHOLE:
        return code
    if isinstance(code.constant, float) and code.constant % 1 == 0:
        return count(code)
    rounded = called("math.floor" if down else "math.ceil", cast(code, Of.WHOLE).kind, code)
    return replace(rounded, seen=code.seen)


def range_arguments(span: tuple[Code, Code, Code], shift: int = 0) -> list[Code]:
    """For `range` or `np.arange`, of a span of integers whose direction is known, less `shift`."""
    first, step, last = span
    start, stop = plus(first, -shift), plus(last, direction(step) - shift)
    if step.constant != 1:
        return [start, stop, step]
    return [stop] if start.constant == 0 else [start, stop]
