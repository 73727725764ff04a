"""Statistics of the columns of a matrix."""

from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    computed,
    inexact,
    is_blank,
    vector,
    whole_constant,
)
from pyoctave_ml.translate.builtins.reductions import along
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, called
from pyoctave_ml.translate.conversions import floating, matrix
from pyoctave_ml.translate.kinds import Of, Shape

_SCALAR, _MATRIX = Shape.SCALAR, Shape.MATRIX
_SUMMARIES = {
    "range": "oc.value_range",
    "skewness": "scipy.stats.skew",
    "kurtosis": "scipy.stats.kurtosis",
}


@rule(" ".join(_SUMMARIES))
def summary(call: Call, x: Code) -> Code:
    x, options = inexact(call, x), ["fisher=False"] * (call.name == "kurtosis")
    text, shape = along(call, _SUMMARIES[call.name], floating(x), None, *options, reduces=True)
    return Code(text, computed(shape, x))


@rule("zscore")
def zscore(call: Call, x: Code, way: Code | None = None, dimension: Code | None = None) -> Outputs:
    x = inexact(call, x)
    options = ["ddof=0"] * bool(way and not is_blank(way) and whole_constant(call, way))
    text, shape = along(call, "oc.zscore", x, dimension, *options, reduces=False)
    summaries = computed(along(call, "", x, dimension, reduces=True)[1], x)
    return Outputs(text, (computed(shape, x), summaries, summaries))


@rule("quantile prctile")
def quantile(call: Call, x: Code, share: Code) -> Code:
    x, share = as_seen(inexact(call, x)), inexact(call, share)
    function = "np.nanquantile" if call.name == "quantile" else "np.nanpercentile"
    if x.shape.is_vector:
        kind = computed(_SCALAR if share.kind.is_scalar else Shape.ROW, x)
        return called(function, kind, x, share, 'method="hazen"')
    if not x.was_only(_MATRIX):
        raise call.unsupported()
    kind = computed(Shape.ROW if share.kind.is_scalar else _MATRIX, x)
    return called(function, kind, x, share, "axis=0", 'method="hazen"')


@rule("cov")
def cov(call: Call, x: Code, flag: Code | None = None) -> Code:
    """Octave's releases differ on `cov (x, y)`."""
    x = as_seen(inexact(call, x))
    if x.of is Of.COMPLEX or (flag and flag.constant not in (0, 1)):
        raise call.unsupported()
    options = ["bias=True"] * bool(flag and flag.constant)
    if x.shape.is_vector:
        return called("np.var" if options else "oc.var", computed(_SCALAR, x), x)
    if x.was_only(_MATRIX):
        return called("np.cov", computed(_MATRIX, x), x, "rowvar=False", *options)
    return called("oc.cov", computed(_MATRIX, x), matrix(x), *options)


@rule("corr corrcoef")
def corr(call: Call, x: Code, y: Code | None = None) -> Code:
    sides = [matrix(inexact(call, side)) for side in (x, y) if side]
    if any(side.of is Of.COMPLEX for side in sides):
        raise call.unsupported()
    kind = computed(_MATRIX, *sides)
    if not y:
        return called("np.corrcoef", kind, sides[0], "rowvar=False")
    if call.name == "corrcoef":
        return called("np.corrcoef", kind, vector(call, x), vector(call, y))
    if x.shape.is_vector and y.shape.is_vector:
        return Code(f"np.corrcoef({x}, {y})[0, 1]", kind.shaped(_SCALAR))
    return called("oc.corr", kind, *sides)
