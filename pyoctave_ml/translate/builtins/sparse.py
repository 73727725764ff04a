"""Sparse matrices, which Python holds as `csr_array`."""

from dataclasses import replace

from pyoctave_ml.translate.builtins.constructors import height_and_width
from pyoctave_ml.translate.builtins.numbers import computed, numbers
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, called, listed
from pyoctave_ml.translate.conversions import count, dense, flat, floating, matrix, whole
from pyoctave_ml.translate.kinds import Kind, Of, Shape

_SPARSE = Kind(Shape.MATRIX, Of.DOUBLE, is_sparse=True)


@rule("sparse", sparse=True)
def sparse(call: Call, first: Code, *others: Code) -> Code:
    if not others:
        x = matrix(first if first.of is Of.LOGICAL else floating(numbers(call, first)))
        return called("scipy.sparse.csr_array", replace(x.kind, is_sparse=True), x)
    if len(others) == 1:
        return spalloc(call, first, others[0])
    if len(others) == 3 or others[-1].of is Of.TEXT:
        raise call.unsupported()
    rows, columns, values = (
        flat(numbers(call, x)) if not x.kind.is_scalar else x for x in (first, *others[:2])
    )
    shape = [f"({listed(map(count, others[2:4]))})"] if others[2:] else []
    of = Of.LOGICAL if values.of is Of.LOGICAL else computed(Shape.MATRIX, values).of
    return called("oc.sparse", _SPARSE.made_of(of), whole(rows), whole(columns), values, *shape)


@rule("spalloc")
def spalloc(call: Call, height: Code, width: Code | None = None, room: Code | None = None) -> Code:
    return called("scipy.sparse.csr_array", _SPARSE, f"({count(height)}, {count(width or height)})")


@rule("full", sparse=True)
def full(call: Call, x: Code) -> Code:
    return called("oc.full", x.kind, x) if x.of is Of.UNKNOWN else dense(x)


@rule("speye")
def speye(call: Call, *sizes: Code) -> Code:
    return called("scipy.sparse.eye_array", _SPARSE, height_and_width(call, sizes), 'format="csr"')


@rule("spones", sparse=True)
def spones(call: Call, x: Code) -> Code:
    return Code(
        f"scipy.sparse.csr_array({matrix(numbers(call, x)).atom} != 0, dtype=float)", _SPARSE
    )


@rule("spdiags")
def spdiags(call: Call, columns: Code, offsets: Code, height: Code, width: Code) -> Code:
    columns = matrix(floating(numbers(call, columns)))
    kind = _SPARSE.made_of(computed(Shape.MATRIX, columns).of)
    return called("oc.spdiags", kind, columns, whole(offsets), count(height), count(width))


@rule("spconvert")
def spconvert(call: Call, triples: Code) -> Code:
    """Each row is two subscripts and a real value."""
    return called("oc.spconvert", _SPARSE, matrix(numbers(call, triples)))
