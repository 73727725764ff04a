"""Linear algebra."""

from dataclasses import replace

from pyoctave_ml.translate import operators
from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    computed,
    gave_complex,
    in_any_order,
    inexact,
    narrowed_to_real,
    numbers,
    of_matrix,
    option,
    places,
    real,
    reheld,
    vector,
    whole_constant,
)
from pyoctave_ml.translate.builtins.reductions import total
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, Result, called, infix, listed
from pyoctave_ml.translate.conversions import count, flat, floating, matrix, scalar
from pyoctave_ml.translate.kinds import COUNT, NUMBER, Kind, Of, Shape

_SCALAR, _COLUMN, _MATRIX = Shape.SCALAR, Shape.COLUMN, Shape.MATRIX
_ORDERS = {"fro": '"fro"', "inf": "np.inf", "-inf": "-np.inf"}


def _square(call: Call, x: Code) -> tuple[Code, Kind]:
    """A matrix to factor, and the kind of its factors."""
    if x.shape is Shape.ARRAY:
        raise call.unsupported()
    x = matrix(floating(numbers(call, x)))
    return x, computed(_MATRIX, x)


@rule("norm")
def norm(call: Call, x: Code, order: Code | None = None) -> Code:
    x = inexact(call, x)
    kind, given = real(computed(_SCALAR, x)), str(order or 2)
    if order and order.of is Of.TEXT:
        word = option(call, order, "fro inf -inf rows columns cols")
        if word not in _ORDERS:
            shape = _COLUMN if word == "rows" else Shape.ROW
            return called(
                "np.linalg.norm", kind.shaped(shape), matrix(x), f"axis={int(word == 'rows')}"
            )
        given = _ORDERS[word]
    is_vector = x.shape.is_vector or x.shape in (_SCALAR, Shape.EMPTY)
    if given == '"fro"' or (is_vector and given == "2"):
        return called("np.linalg.norm", kind, in_any_order(x))
    if is_vector and not x.may_be_empty:
        return called("np.linalg.norm", kind, flat(x), given)
    return called("oc.norm", kind, x, given)


@rule("dot")
def dot(call: Call, a: Code, b: Code, dimension: Code | None = None) -> Code:
    a, b = floating(as_seen(numbers(call, a))), as_seen(inexact(call, b))
    if dimension and (dimension.constant not in (1, 2) or Shape.ARRAY in (a.shape, b.shape)):
        a = called("np.conj", a.kind, a) if a.of is Of.COMPLEX else a
        return total(call, operators.binary(a, ".*", b), dimension)
    if dimension:
        axis = whole_constant(call, dimension) - 1
        kind = computed(_COLUMN if axis else Shape.ROW, a, b)
        return called("np.vecdot", kind, matrix(a), matrix(b), f"axis={axis}")
    if not all(x.shape.is_vector or x.kind.is_scalar for x in (a, b)):
        return called("oc.dot", computed(Shape.ROW, a, b), matrix(a), matrix(b))
    kind = computed(_SCALAR, a, b)
    if a.of is Of.COMPLEX or a.kind.is_scalar or b.kind.is_scalar:
        return called("np.vdot", kind, a, b)
    return infix(a, "@", b, kind)


@rule("cross")
def cross(call: Call, a: Code, b: Code, dimension: Code | None = None) -> Code:
    a, b = (as_seen(inexact(call, x)) for x in (floating(a), b))
    if a.shape.is_vector and b.shape.is_vector:
        return called(
            "np.cross", computed(a.shape if a.shape is b.shape else Shape.ROW, a, b), a, b
        )
    a, b = matrix(a), matrix(b)
    axis = f"{count(dimension)} - 1" if dimension else f"{a.atom}.shape.index(3)"
    axis = str(whole_constant(call, dimension) - 1) if dimension else axis
    return called("np.cross", computed(a.shape, a, b), a, b, f"axis={axis}")


@rule("kron", sparse=True)
def kron(call: Call, first: Code, second: Code, *others: Code) -> Code:
    a, b = floating(numbers(call, first)), inexact(call, second)
    if Shape.ARRAY in (a.shape, b.shape):
        raise call.unsupported()
    if a.kind.is_sparse or b.kind.is_sparse:
        kind = replace(computed(_MATRIX, a, b), is_sparse=True)
        text = f"scipy.sparse.csr_array(scipy.sparse.kron({matrix(a)}, {matrix(b)}))"
        result = Code(text, kind)
    elif a.shape is b.shape and a.shape.is_vector:
        result = called("np.kron", computed(a.shape, a, b), a, b)
    else:
        result = called("np.kron", computed(_MATRIX, a, b), matrix(a), matrix(b))
    return kron(call, result, *others) if others else result


@rule("det trace")
def number_of_matrix(call: Call, x: Code) -> Code:
    x, kind = _square(call, x)
    return called("np.linalg.det" if call.name == "det" else "np.trace", kind.shaped(_SCALAR), x)


@rule("rank")
def rank(call: Call, x: Code, tolerance: Code | None = None) -> Code:
    return called(
        "np.linalg.matrix_rank",
        COUNT,
        _square(call, x)[0],
        *([f"tol={scalar(tolerance)}"] if tolerance else []),
    )


@rule("cond")
def cond(call: Call, x: Code, order: Code | None = None) -> Code:
    given = (
        [_ORDERS[option(call, order, "fro inf")] if order.of is Of.TEXT else order] if order else []
    )
    return called("np.linalg.cond", NUMBER, _square(call, x)[0], *given)


@rule("inv inverse")
def inv(call: Call, x: Code) -> Code:
    return of_matrix(call, "oc.inv", x)


@rule("pinv")
def pinv(call: Call, x: Code, tolerance: Code | None = None) -> Code:
    options = [f"atol={scalar(tolerance)}", "rtol=0"] if tolerance else []
    result = of_matrix(call, "scipy.linalg.pinv", floating(x), *options)
    return reheld(result, x.shape.transposed) if x.shape.is_vector else result


@rule("expm sqrtm logm")
def function_of_matrix(call: Call, x: Code) -> Code:
    result = of_matrix(call, f"scipy.linalg.{call.name}", floating(x))
    return result if call.name == "expm" or x.of is Of.COMPLEX else narrowed_to_real(call, result)


@rule("null orth")
def basis(call: Call, x: Code) -> Code:
    x, kind = _square(call, x)
    return called(f"oc.{call.name}", kind, x)


@rule("chol")
def chol(call: Call, x: Code, word: Code | None = None) -> Result:
    x, kind = _square(call, x)
    is_lower = bool(word and option(call, word, "lower upper") == "lower")
    if call.outputs > 1 and not is_lower:
        return Outputs(f"oc.chol({x})", (kind, COUNT))
    return called("scipy.linalg.cholesky", kind, x, *["lower=True"] * is_lower)


def _is_economical(call: Call, flag: Code | None) -> bool:
    return bool(flag and (flag.constant == 0 or option(call, flag, "0 econ")))


@rule("svd")
def svd(call: Call, x: Code, flag: Code | None = None) -> Result:
    x, kind = _square(call, x)
    if call.outputs < 2:
        return called("np.linalg.svdvals", real(kind).shaped(_COLUMN), x)
    options = ["economy=True"] * _is_economical(call, flag)
    return Outputs(f"oc.svd({listed([x, *options])})", (kind, real(kind), kind))


@rule("eig")
def eig(call: Call, a: Code, b: Code | None = None, method: Code | None = None) -> Result:
    if (b and b.of is Of.TEXT) or (method and method.constant != "chol"):
        raise call.unsupported()
    given = [_square(call, x)[0] for x in (a, b) if x]
    # With several outputs, Octave shows nothing of them here.
    is_complex = gave_complex(call) or (call.outputs > 1 and a.of is Of.COMPLEX)
    kind = Kind(_MATRIX, Of.COMPLEX if is_complex else Of.DOUBLE if call.seen else Of.UNKNOWN)
    if call.outputs < 2:
        return called("oc.eigenvalues", kind.shaped(_COLUMN), *given)
    return Outputs(f"oc.eig({listed(given)})", (kind, kind))


@rule("qr")
def qr(call: Call, x: Code, flag: Code | None = None) -> Result:
    x, kind = _square(call, x)
    is_vector = bool(flag and flag.constant == "vector")
    options = ['mode="economic"'] * (not is_vector and _is_economical(call, flag))
    if call.outputs == 3:
        if is_vector or (flag and flag.constant == 0):
            return Outputs(
                f"oc.ordered_qr({listed([x, *options])})", (kind, kind, places(Shape.ROW))
            )
        return Outputs(f"oc.pivoted_qr({listed([x, *options])})", (kind, kind, real(kind)))
    if call.outputs < 2:  # Octave then leaves its reflections under the diagonal.
        raise call.unsupported()
    return Outputs(f"scipy.linalg.qr({listed([x, *options])})", (kind, kind))


@rule("lu")
def lu(call: Call, x: Code) -> Outputs:
    x, kind = _square(call, x)
    if call.outputs == 2:
        return Outputs(f"scipy.linalg.lu({x}, permute_l=True)", (kind, kind))
    if call.outputs != 3:
        raise call.unsupported()
    return Outputs(f"oc.lu({x})", (kind, kind, real(kind)))


@rule("hess")
def hess(call: Call, x: Code) -> Result:
    x, kind = _square(call, x)
    if call.outputs < 2:
        return called("scipy.linalg.hessenberg", kind, x)
    return Outputs(f"scipy.linalg.hessenberg({x}, calc_q=True)[::-1]", (kind, kind))


@rule("linsolve")
def linsolve(call: Call, a: Code, b: Code) -> Code:
    return operators.binary(a, "\\", b)


@rule("lsqnonneg")
def lsqnonneg(call: Call, a: Code, b: Code) -> Code:
    return Code(
        f"scipy.optimize.nnls({_square(call, a)[0]}, {vector(call, b)})[0]", computed(_COLUMN)
    )


@rule("rref")
def rref(call: Call, x: Code) -> Outputs:
    x, kind = _square(call, x)
    return Outputs(f"oc.rref({x})", (kind, places(Shape.ROW)))


@rule("schur")
def schur(call: Call, x: Code) -> Outputs:
    x, kind = _square(call, x)
    return Outputs(f"scipy.linalg.schur({x}){'[::-1]' * (call.outputs > 1)}", (kind, kind))


@rule("sylvester")
def sylvester(call: Call, a: Code, b: Code, c: Code) -> Code:
    given = [_square(call, x)[0] for x in (a, b, c)]
    return called("scipy.linalg.solve_sylvester", computed(_MATRIX, *given), *given)
