"""Causes that show when one of NumPy's ways is put into the reference, which then agrees."""

from collections.abc import Sequence

from pyoctave_ml import syntax
from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.compare import Rounding
from pyoctave_ml.harness.explain.remedies import Finding, Usual
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reference.altering import INDEXING, STEPPED_RANGE, Alterable
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.runtime.protocol.outcomes import CallStatus, Failure, Outcome
from pyoctave_ml.runtime.protocol.wire import pack

# The operations that each trap alters. pyoctave_as_numpy.m has a function of the trap's name.
_REDUCTIONS = ("sum", "prod", "mean", "median", "std", "var", "max", "min", "any", "all")
_TRAPS = {
    Usual.FIRST_AXIS: (*_REDUCTIONS, "cumsum", "cumprod", "sumsq"),
    Usual.ROW_FOR_ELEMENT: (INDEXING,),
    Usual.ROW_MAJOR: (INDEXING, "reshape"),
    Usual.MASK_BY_ROWS: (INDEXING,),
    Usual.PAIRED_SUBSCRIPTS: (INDEXING,),
    Usual.LEN: ("length",),
    Usual.LOGICAL_ARITHMETIC: ("plus", "mtimes"),
    Usual.NEGATED_LOGICAL: ("uminus",),
    Usual.INVERTED_BITS: ("not",),
    Usual.NOT_COMPLEX: ("sqrt", "log", "log2", "log10", "acos", "asin", "power", "mpower"),
    Usual.ZERO_DIVISION: ("rdivide", "mrdivide"),
    Usual.FLOOR_DIVISION: ("rdivide", "mrdivide"),
    Usual.OVERFLOW: ("plus", "minus", "times", "mtimes", "power"),
    Usual.HALVES_TO_EVEN: ("round",),
    Usual.NAN_WINS: ("max", "min"),
    Usual.N_FOR_N_MINUS_ONE: ("std", "var"),
    Usual.ARANGE: (STEPPED_RANGE,),
    Usual.EMPTY_REVERSAL: (STEPPED_RANGE,),
    Usual.NO_BROADCAST: ("plus", "minus", "times", "rdivide", "power"),
    Usual.INNER_FOR_OUTER: ("mtimes",),
    Usual.FROBENIUS: ("norm",),
    Usual.NO_CONJUGATE: ("ctranspose",),
    Usual.LOWER_CHOLESKY: ("chol",),
    Usual.MODULO_ZERO: ("mod",),
}
_SITES_ALONE, _PASSING = 8, 20


def by_trap(
    judge: Judge,
    live: Live,
    port: Binding,
    failing: Sequence[CaseResult],
    passing: Sequence[CaseResult],
) -> Finding | None:
    """The only trap with which the reference does as the port does, where that passes too."""
    if not isinstance(live.agreement, Rounding):
        return None
    traps = {usual: names for usual, names in _TRAPS.items() if usual.can_befall(port.language)}
    reference = Alterable(live.reference, {name for names in traps.values() for name in names})
    suspects = []
    for usual, names in traps.items():
        sites = [site for site in reference.sites if site.operation in names]
        # A port may fall in at one place, or wherever it can.
        for chosen in dict.fromkeys([*((site,) for site in sites[:_SITES_ALONE]), tuple(sites)]):
            if chosen:
                suspects.append((usual, (usual.name.lower(), dict.fromkeys(chosen, 1.0))))
    answered = [each for each in failing if each.outcome.status is CallStatus.RETURNED]
    if not answered and all(each.outcome.flag == Failure.NEGATION for each in failing):
        suspects = [each for each in suspects if each[0] is Usual.NEGATED_LOGICAL]
    elif not answered:
        # Any two errors look alike, so only one that comes and goes with the input says anything.
        suspects = [each for each in suspects if each[0] is Usual.ZERO_DIVISION and passing]
    first = min(answered or failing, key=lambda each: bulk(each.expected.case.arguments))
    for results in ([first], [*failing, *passing[:_PASSING]]):
        if not suspects:
            return None
        cases = [each.expected.case for each in results]
        runs = reference.run([change for _, change in suspects], cases)
        suspects = [
            suspect
            for suspect, run in zip(suspects, runs, strict=True)
            if all(_is_like(judge, suspect[0], *pair) for pair in zip(results, run, strict=True))
        ]
    if len({usual for usual, _ in suspects}) != 1:
        return None
    usual, (_, (site, *others)) = suspects[0]
    name, line = syntax.located(site.file, site.node.line)
    return Finding(usual, "" if others else f"at line {line} of {name}")


def _is_like(judge: Judge, usual: Usual, result: CaseResult, trapped: Outcome) -> bool:
    port = result.outcome
    if port.status is CallStatus.RAISED and port.flag == Failure.NEGATION:
        # NumPy refuses `-mask`, and the trap changes the result only if a mask is negated.
        return usual is Usual.NEGATED_LOGICAL and (
            pack(trapped.outputs) != pack(result.expected.outputs)
        )
    if port.status is CallStatus.RAISED:
        return trapped.status is CallStatus.RAISED and port.flag == Failure.ERROR
    if len(trapped.outputs) != len(port.outputs):
        return False
    values = result.expected.case.arguments, trapped.outputs, port.outputs
    return not judge.check.agreement.judge(*values, None, judge.tolerance).mismatches
