"""Roots, minima and integrals of a function, where SciPy converges to what Octave does."""

from pyoctave_ml.translate.builtins.numbers import computed, gave_complex, numbers
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Outputs, listed
from pyoctave_ml.translate.conversions import scalar
from pyoctave_ml.translate.kinds import NUMBER, Of, Shape


def of_numbers(call: Call, function: Code, *names: str) -> str:
    """A Python function of numbers that gives one, as SciPy wants."""
    parameters = [Code(name, NUMBER) for name in names]
    body = str(call.apply(function, parameters))
    head, _, rest = body.rpartition("(")
    is_plain = rest == f"{listed(names)})" and (
        head == function.atom or head.replace(".", "").isidentifier()
    )
    return (
        (str(function) if head == function.atom else head)
        if is_plain
        else f"lambda {listed(names)}: {body}"
    )


@rule("fzero")
def fzero(call: Call, function: Code, start: Code, options: Code | None = None) -> Outputs:
    """It converges fully, so a looser tolerance in the options is passed over."""
    return Outputs(
        f"oc.fzero({of_numbers(call, function, '_x')}, {numbers(call, start)})", (NUMBER, NUMBER)
    )


@rule("fminbnd")
def fminbnd(call: Call, function: Code, low: Code, high: Code) -> Outputs:
    given = listed([of_numbers(call, function, "_x"), scalar(low), scalar(high)])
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
    given = listed([of_numbers(call, function, "_x"), scalar(low), scalar(high)])
    return Code(
        f"scipy.integrate.quad({given}, epsabs=1e-12, epsrel=1e-12, limit=500)[0]",
        computed(Shape.SCALAR),
    )


@rule("integral2 dblquad")
def integral2(call: Call, function: Code, *ends: Code) -> Code:
    if len(ends) != 4 or gave_complex(call) or not all(end.kind.is_number for end in ends):
        raise call.unsupported()
    left, right, bottom, top = map(scalar, ends)
    given = listed([of_numbers(call, function, "_x", "_y"), bottom, top, left, right])
    return Code(f"scipy.integrate.dblquad({given})[0]", NUMBER)
