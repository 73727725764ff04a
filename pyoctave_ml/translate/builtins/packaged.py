"""What pyoctave_ml itself computes as Octave does: random numbers, options and two minimisers."""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import word
from pyoctave_ml.translate.code import Code, Effect, Outputs, Result, called, listed
from pyoctave_ml.translate.conversions import length_along
from pyoctave_ml.translate.kinds import COUNT, NUMBER, STRUCT, UNKNOWN, Kind, Of, Shape

_MATRIX = NUMBER.shaped(Shape.MATRIX)
_REPORT = replace(
    STRUCT, fields=(("iterations", COUNT), ("successful", COUNT), ("funcCount", COUNT))
)


def _drawn(call: Call, first: Sequence[Code], sizes: Sequence[Code], of: Of) -> Code:
    """The package gives Octave's shapes, and a number for 1 x 1."""
    if any(each.of is Of.TEXT for each in sizes):
        raise call.unsupported()
    if len(sizes) == 1 and (like := sizes[0].size_of):
        is_flat = like.shape not in (Shape.ARRAY, Shape.UNKNOWN)
        sizes = [length_along(like, axis) for axis in (0, 1)] if is_flat else sizes
    elif len(sizes) == 1:
        sizes = sizes[0].elements or sizes
    if not all(each.kind.is_scalar for each in sizes):
        shape = Shape.ARRAY if any(k.shape is Shape.ARRAY for k in call.seen) else Shape.MATRIX
    elif all(each.constant == 1 for each in sizes):
        shape, sizes = Shape.SCALAR, []
    elif len(sizes) == 2 and 1 in (sizes[0].constant, sizes[1].constant):
        shape = Shape.ROW if sizes[0].constant == 1 else Shape.COLUMN
    else:
        shape = Shape.ARRAY if len(sizes) > 2 else Shape.MATRIX
    drawn = called(f"pyoctave_ml.{call.name}", Kind(shape, of), *first, *sizes)
    if shape.is_vector:
        return called("np.ravel", drawn.kind, drawn)
    may_be_one = shape is Shape.MATRIX and any(kind.is_scalar for kind in call.seen)
    return called("np.atleast_2d", drawn.kind, drawn) if may_be_one else drawn


@rule("rand randn")
def rand(call: Call, *sizes: Code) -> Result:
    if len(sizes) == 2 and (generator := word(sizes[0])):
        if generator not in ("state", "twister", "seed"):
            raise call.unsupported()
        line = f'pyoctave_ml.{call.name}("state", {sizes[1]})'
        remark = '# Octave\'s "seed" picks an older generator, whose numbers these are not.'
        return Effect((remark, line) if generator == "seed" else (line,))
    return _drawn(call, [], sizes, Of.DOUBLE)


@rule("randi")
def randi(call: Call, bounds: Code, *sizes: Code) -> Code:
    written = Code(f"[{listed(bounds.elements)}]") if bounds.elements else bounds
    return _drawn(call, [written], sizes, Of.WHOLE)


@rule("randperm")
def randperm(call: Call, n: Code, m: Code | None = None) -> Code:
    return Code(f"pyoctave_ml.randperm({listed(call.arguments)})[0]", Kind(Shape.ROW, Of.WHOLE))


@rule("rng")
def rng(call: Call, *arguments: Code) -> Result:
    state = called("pyoctave_ml.rng", STRUCT, *arguments)
    return state if call.outputs else Effect((str(state),))


@rule("optimset")
def optimset(call: Call, *arguments: Code) -> Code:
    kind = arguments[0].kind if arguments and arguments[0].of is Of.STRUCT else STRUCT
    return called("pyoctave_ml.optimset", kind, *arguments)


@rule("optimget")
def optimget(call: Call, options: Code, name: Code, default: Code | None = None) -> Code:
    return called("pyoctave_ml.optimget", UNKNOWN, options, name, default or "np.array([])")


def _minimum(call: Call, first: str, kinds: Sequence[Kind]) -> Result:
    if call.arguments[0].of is Of.TEXT:
        raise call.unsupported()
    text = f"pyoctave_ml.{call.name}({listed(call.arguments)})"
    if call.outputs <= 1:
        return Code(f"{text}.{first}", kinds[0])
    taken = "" if call.outputs >= len(kinds) else f"[:{call.outputs}]"
    return Outputs(text + taken, tuple(kinds[: call.outputs]))


@rule("fminunc")
def fminunc(call: Call, function: Code, start: Code, options: Code | None = None) -> Result:
    point = NUMBER.shaped(start.shape)
    return _minimum(call, "x", [point, NUMBER, COUNT, _REPORT, point, _MATRIX])


@rule("fmincg")
def fmincg(call: Call, function: Code, start: Code, *others: Code) -> Result:
    return _minimum(call, "X", [NUMBER.shaped(start.shape), _MATRIX, COUNT])
