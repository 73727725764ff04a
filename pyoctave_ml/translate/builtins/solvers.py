"""Roots, minima and integrals of a function, where SciPy converges to what Octave does."""

import functools
from collections.abc import Sequence

from pyoctave_ml.runtime.octave.find import Octave, find_octave
from pyoctave_ml.translate.builtins.numbers import computed, gave_complex, is_blank, numbers, vector
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, listed
from pyoctave_ml.translate.conversions import floating, scalar
from pyoctave_ml.translate.kinds import NUMBER, STRUCT, Of, Shape

_ODE_OPTIONS = {
    name.lower(): name for name in ("RelTol", "AbsTol", "MaxStep", "InitialStep", "Refine")
}


def _as_python(call: Call, function: Code, parameters: Sequence[Code], *fixed: Code) -> str:
    """A handle or a function's name as a Python function of these, which gives one output."""
    body = str(call.apply(function, [*parameters, *fixed]))
    head, _, rest = body.rpartition("(")
    if rest == f"{listed(parameters)})" and head == function.atom:
        return str(function)
    is_named = rest == f"{listed(parameters)})" and head.replace(".", "").isidentifier()
    return head if is_named else f"lambda {listed(parameters)}: {body}"


def _of_numbers(call: Call, function: Code, *names: str) -> str:
    return _as_python(call, function, [Code(name, NUMBER) for name in names])


@rule("fzero")
def fzero(call: Call, function: Code, start: Code, options: Code | None = None) -> Outputs:
    """It converges fully, so a looser tolerance in the options is passed over."""
    return Outputs(
        f"oc.fzero({_of_numbers(call, function, '_x')}, {numbers(call, start)})", (NUMBER, NUMBER)
    )


@rule("fminbnd")
def fminbnd(call: Call, function: Code, low: Code, high: Code) -> Outputs:
    given = listed([_of_numbers(call, function, "_x"), scalar(low), scalar(high)])
    return Outputs(
        f"scipy.optimize.fminbound({given}, xtol=1e-4, full_output=True)[:2]", (NUMBER, NUMBER)
    )


@rule("integral quad quadgk quadl quadv quadcc")
def integral(call: Call, function: Code, low: Code, high: Code, *tolerances: Code) -> Code:
    words = [str(each.constant).lower() for each in tolerances if each.of is Of.TEXT]
    if (
        gave_complex(call)
        or not {*words} <= {"abstol", "reltol"}
        or Of.COMPLEX in (low.of, high.of)
    ):
        raise call.unsupported()
    given = listed([_of_numbers(call, function, "_x"), scalar(low), scalar(high)])
    return Code(
        f"scipy.integrate.quad({given}, epsabs=1e-12, epsrel=1e-12, limit=500)[0]",
        computed(Shape.SCALAR),
    )


@rule("integral2 dblquad")
def integral2(call: Call, function: Code, *ends: Code) -> Code:
    if len(ends) != 4 or gave_complex(call) or not all(end.kind.is_number for end in ends):
        raise call.unsupported()
    left, right, bottom, top = map(scalar, ends)
    given = listed([_of_numbers(call, function, "_x", "_y"), bottom, top, left, right])
    return Code(f"scipy.integrate.dblquad({given})[0]", NUMBER)


@rule("fminsearch")
def fminsearch(call: Call, function: Code, start: Code, options: Code | None = None) -> Outputs:
    start = floating(numbers(call, start))
    given = [_as_python(call, function, [Code("_x", start.kind)]), start]
    given += [options] if options and not is_blank(options) else []
    return Outputs(f"oc.fminsearch({listed(given)})", (start.kind, NUMBER))


@rule("odeset")
def odeset(call: Call, *pairs: Code) -> Code:
    names = [_ODE_OPTIONS.get(str(name.constant).lower()) for name in pairs[::2]]
    if None in names or len(pairs) % 2:
        raise call.unsupported()
    items = (f"{name!r}: {value}" for name, value in zip(names, pairs[1::2], strict=True))
    return Code(f"{{{listed(items)}}}", STRUCT)


@functools.cache
def _release(octave: Octave) -> int:
    return int(octave.version().partition(".")[0])


@rule("ode45")
def ode45(
    call: Call, function: Code, times: Code, start: Code, options: Code | None = None, *fixed: Code
) -> Outputs:
    """With one output, Octave gives a struct. Before release 8 it reports only each step's end."""
    if call.outputs != 2:
        raise call.unsupported()
    start = start if start.kind.is_scalar else vector(call, start)
    state = Code("_y", computed(Shape.SCALAR if start.kind.is_scalar else Shape.COLUMN, start))
    given = [
        _as_python(call, function, [Code("_t", NUMBER), state], *fixed),
        vector(call, times),
        start,
    ]
    given += [options] if options and not is_blank(options) else []
    given += ["refine=1"] if _release(find_octave()) < 8 else []
    return Outputs(
        f"oc.ode45({listed(given)})", (computed(Shape.COLUMN), computed(Shape.MATRIX, start))
    )
