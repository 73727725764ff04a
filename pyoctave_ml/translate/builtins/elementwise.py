"""Functions of each element, and the operators by their names."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from pyoctave_ml.runtime.protocol import arithmetic
from pyoctave_ml.runtime.protocol.elementwise import EXTENDED, PLAIN, RECIPROCALS
from pyoctave_ml.translate import operators
from pyoctave_ml.translate.builtins.numbers import computed, gave_complex, inexact, numbers, real
from pyoctave_ml.translate.builtins.table import RULES, Call, rule
from pyoctave_ml.translate.code import Code, Level, Outputs, Result, called, infix, number
from pyoctave_ml.translate.conversions import counted, dense, floating, mask, whole
from pyoctave_ml.translate.kinds import COUNT, Kind, Of, Shape

_TESTS = ("isnan", "isinf", "isfinite")
_ROUNDING = ("floor", "ceil", "fix", "round")
_KEEP_CLASS = ("abs", "sign", "real", "imag", "conj")
_RECIPROCALS = RECIPROCALS | {"csch": "sinh", "coth": "tanh"}
_SPECIAL = {
    **{name: name for name in ("erf", "erfc", "erfcx", "erfinv", "erfcinv", "gamma", "gammaln")},
    "factorial": "factorial",
    "lgamma": "gammaln",
}
_OF_TWO = {
    "atan2": "np.arctan2",
    "hypot": "np.hypot",
    "nthroot": "oc.nthroot",
    "beta": "scipy.special.beta",
    "betaln": "scipy.special.betaln",
    **{f"bessel{letter}": f"scipy.special.{letter}v" for letter in "ijky"},
}
_OF_INTEGERS = {
    "gcd": "np.gcd",
    "lcm": "np.lcm",
    **{f"bit{name}": f"np.bitwise_{name}" for name in ("and", "or", "xor")},
}
_SYMBOLS = {
    "plus": "+",
    "minus": "-",
    "times": ".*",
    "rdivide": "./",
    "ldivide": ".\\",
    "power": ".^",
    "mtimes": "*",
    "mrdivide": "/",
    "mldivide": "\\",
    "mpower": "^",
    "and": "&",
    "or": "|",
    "eq": "==",
    "ne": "!=",
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
}


def _written(function: Callable[..., Any]) -> str:
    """How a translation names a function of the shared table."""
    name = function.__name__
    if getattr(arithmetic, name, None) is function:
        return f"oc.{name}"
    module = "np.emath" if function in EXTENDED.values() else "np"
    return f"{module}.{'conj' if name == 'conjugate' else name}"


def _like(x: Code) -> Kind:
    return replace(computed(x.shape, x), may_be_empty=x.kind.may_be_empty)


@rule(" ".join(name for name in PLAIN if name not in (*_TESTS, *_ROUNDING, *_KEEP_CLASS)))
def function_of_one(call: Call, x: Code) -> Result:
    x = inexact(call, x)
    function, kind = PLAIN[call.name], _like(x)
    if call.name == "log2" and call.outputs == 2:
        return Outputs(f"np.frexp({x})", (kind, kind.made_of(Of.WHOLE)))
    is_positive = isinstance(x.constant, float) and x.constant >= 0 and call.name[0] != "a"
    is_real = x.of is not Of.COMPLEX and not is_positive
    if call.name in EXTENDED and is_real and operators.may_be_complex(call.seen):
        function, kind = EXTENDED[call.name], kind.made_of(Of.COMPLEX) if call.seen else kind
    return called(_written(function), real(kind) if call.name == "angle" else kind, x)


@rule(" ".join(_TESTS))
def test_of_each(call: Call, x: Code) -> Code:
    return called(f"np.{call.name}", _like(x := numbers(call, x)).made_of(Of.LOGICAL), x)


@rule(" ".join(_ROUNDING))
def rounding(call: Call, x: Code) -> Code:
    x = numbers(call, x)
    if "int" in x.kind.dtype:
        return x
    if x.of is Of.COMPLEX and call.name != "round":
        return called("oc.by_parts", _like(x), _written(PLAIN[call.name]), x)
    # Python's own give an integer, but refuse Inf and NaN.
    is_finite = call.seen and all(kind.of is Of.WHOLE for kind in call.seen)
    if is_finite and x.kind.is_scalar and call.name != "round":
        return called("math.trunc" if call.name == "fix" else f"math.{call.name}", COUNT, x)
    x = x if x.kind.is_scalar and x.of is Of.WHOLE else floating(x)
    return called(_written(PLAIN[call.name]), _like(x), x)


@rule(" ".join(_KEEP_CLASS), sparse=True)
def part(call: Call, x: Code) -> Code:
    x = counted(numbers(call, x if call.name == "abs" else dense(x)))
    kind = x.kind.made_of(Of.DOUBLE) if x.of is Of.UNKNOWN else x.kind
    kind = real(kind) if call.name in ("abs", "real", "imag") else kind
    if call.name == "abs" and kind.dtype.startswith("int"):
        return operators.with_class(called("abs", kind, floating(x)), kind.dtype)
    function = "abs" if call.name == "abs" else _written(PLAIN[call.name])
    result = called(function, kind, x)
    return x.view(str(result), kind) if call.name in ("real", "imag") else result


@rule(" ".join(_RECIPROCALS))
def reciprocal(call: Call, x: Code) -> Code:
    x = inexact(call, x)
    return infix(number(1), "/", called(f"np.{_RECIPROCALS[call.name]}", x.kind, x), _like(x))


@rule("tand")
def tand(call: Call, x: Code) -> Code:
    return called("oc.tand", _like(x := inexact(call, x)), x)


@rule("asind acosd atand atan2d")
def in_degrees(call: Call, *arguments: Code) -> Code:
    if len(arguments) != 1 + (call.name == "atan2d") or gave_complex(call):
        raise call.unsupported()
    radians = RULES[call.name[:-1]](replace(call, name=call.name[:-1]), *arguments)
    assert isinstance(radians, Code)
    return called("np.rad2deg", radians.kind, radians)


@rule("sinc pow2")
def sinc(call: Call, x: Code) -> Code:
    return called("np.sinc" if call.name == "sinc" else "np.exp2", _like(x := inexact(call, x)), x)


@rule("gammainc betainc")
def incomplete(call: Call, x: Code, *parameters: Code) -> Code:
    """SciPy takes x last."""
    if len(parameters) != 1 + (call.name == "betainc") or not all(
        p.kind.is_scalar for p in parameters
    ):
        raise call.unsupported()
    return called(f"scipy.special.{call.name}", _like(x := inexact(call, x)), *parameters, x)


@rule("merge ifelse")
def merge(call: Call, test: Code, yes: Code, no: Code) -> Code:
    if test.kind.is_scalar and yes.shape is no.shape:
        text = f"{yes.at(Level.OR)} if {test.at(Level.OR)} else {no}"
        return Code(text, yes.kind | no.kind, Level.CONDITIONAL, shares=yes.shares | no.shares)
    if not {yes.shape, no.shape} <= {Shape.SCALAR, test.shape}:
        raise call.unsupported()
    yes, no, kind = paired(call, floating(yes), no)
    return called("np.where", kind.shaped(test.shape), test, yes, no)


@rule(" ".join(_SPECIAL))
def special(call: Call, x: Code) -> Code:
    if gave_complex(call):
        raise call.unsupported()
    x, name = inexact(call, x), _SPECIAL[call.name]
    return called("oc.gamma" if name == "gamma" else f"scipy.special.{name}", _like(x), x)


@rule("psi")
def psi(call: Call, first: Code, second: Code | None = None) -> Code:
    """With two arguments, the first is the order of the derivative."""
    x = inexact(call, second or first)
    if second and first.constant != 0:
        return Code(f"scipy.special.polygamma({whole(first)}, {x})[()]", _like(x))
    return called("scipy.special.psi", _like(x), x)


def paired(call: Call, a: Code, b: Code, least: Of = Of.DOUBLE) -> tuple[Code, Code, Kind]:
    """Two arguments that broadcast, and the kind of arithmetic on them."""
    a, b, shape = operators.aligned(numbers(call, a), numbers(call, b))
    may_be_empty = a.kind.may_be_empty or b.kind.may_be_empty
    return a, b, replace(computed(shape, a, b, least=least), may_be_empty=may_be_empty)


def in_class_of(result: Code, *inputs: Code) -> Code:
    """An integer class wins over single, and single over double."""
    dtype = max((x.kind.dtype for x in inputs), key=lambda name: ("int" in name, name))
    return operators.with_class(result, dtype) if dtype != result.kind.dtype else result


@rule(" ".join(_OF_TWO))
def function_of_two(call: Call, a: Code, b: Code) -> Code:
    is_complex = Of.COMPLEX in (a.of, b.of)
    if is_complex != gave_complex(call) and call.seen:
        raise call.unsupported()
    a, b, kind = paired(call, inexact(call, a), inexact(call, b))
    return called(_OF_TWO[call.name], kind, a, b)


@rule(" ".join(_OF_INTEGERS))
def function_of_integers(call: Call, first: Code, second: Code, *others: Code) -> Code:
    def applied(a: Code, b: Code) -> Code:
        left, right, kind = paired(call, whole(a), whole(b), Of.WHOLE)
        return in_class_of(called(_OF_INTEGERS[call.name], kind, left, right), a, b)

    return reduce(applied, others, applied(first, second))


@rule("bitshift")
def bitshift(call: Call, x: Code, places: Code) -> Code:
    if x.kind.dtype:
        raise call.unsupported()
    x, places, kind = paired(call, floating(x), whole(places))
    return Code(f"np.floor(np.ldexp({x}, {places}))", kind)


@rule("mod rem")
def remainder(call: Call, x: Code, y: Code) -> Code:
    left, right, kind = paired(call, inexact(call, x), inexact(call, y), Of.WHOLE)
    if not isinstance(y.constant, float) or not y.constant or y.constant % 1:
        kind = kind if call.name == "mod" else kind.made_of(Of.DOUBLE)
        result = called(f"oc.{call.name}", kind, left, right)
    elif call.name == "mod":
        result = infix(left, "%", right, kind)
    else:
        result = called("np.fmod", kind, left, right)
    return in_class_of(result, x, y)


@rule("complex")
def complex_of(call: Call, x: Code, y: Code | None = None) -> Code:
    x, y, kind = paired(call, x, y or number(0), Of.COMPLEX)
    if kind.is_scalar:
        return called("complex", kind, x, y)
    return Code(f"{x.at(Level.SUM)} + 1j * {y.at(Level.UNARY)}", kind, Level.SUM)


@rule("nchoosek")
def nchoosek(call: Call, n: Code, k: Code) -> Code:
    if n.kind.is_scalar:
        return Code(f"float(math.comb({whole(n)}, {whole(k)}))", computed(Shape.SCALAR))
    return called("oc.combinations", computed(Shape.MATRIX, n), floating(n), whole(k))


@rule("nextpow2")
def nextpow2(call: Call, x: Code) -> Code:
    return called("oc.nextpow2", _like(x := inexact(call, x)), x)


@rule("isprime")
def isprime(call: Call, x: Code) -> Code:
    return called("oc.isprime", Kind(x.shape, Of.LOGICAL), whole(numbers(call, x)))


@rule("primes factor")
def primes(call: Call, n: Code) -> Code:
    return called(f"oc.{call.name}", computed(Shape.ROW), whole(numbers(call, n)))


@rule(" ".join(_SYMBOLS), sparse=True)
def operator(call: Call, first: Code, second: Code, *others: Code) -> Code:
    def applied(left: Code, right: Code) -> Code:
        return operators.binary(left, _SYMBOLS[call.name], right, call.seen)

    return reduce(applied, others, applied(first, second))


@rule("not uminus", sparse=True)
def prefix(call: Call, x: Code) -> Code:
    return operators.unary("!" if call.name == "not" else "-", numbers(call, x))


@rule("transpose ctranspose", sparse=True)
def transpose(call: Call, x: Code) -> Code:
    return operators.transposed(x, conjugate=call.name == "ctranspose")


@rule("xor")
def xor(call: Call, a: Code, b: Code) -> Code:
    a, b, kind = paired(call, mask(a), mask(b))
    return infix(a, "!=", b, kind.made_of(Of.LOGICAL))


@rule("colon")
def colon(call: Call, first: Code, second: Code, third: Code | None = None) -> Code:
    return operators.colon(first, *((second, third) if third else (number(1), second)))


@rule("bsxfun")
def bsxfun(call: Call, function: Code, a: Code, b: Code) -> Code:
    """Octave broadcasts by itself. A handle of the user's is taken to work on each element."""
    if isinstance(function.constant, str):
        return call.apply(function, [a, b])
    a, b, kind = paired(call, a, b)
    return Code(
        f"{function.atom}(*np.broadcast_arrays({a}, {b}))",
        (function.kind.items or kind).shaped(kind.shape),
    )
