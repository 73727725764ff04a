"""From the runs that differ to the first point at which one of them parts, on each side."""

from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.compare import Mismatch
from pyoctave_ml.harness.explain.shrinking import smallest
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report.results import Difference
from pyoctave_ml.harness.scripts.comparing.agreement import WholeScript
from pyoctave_ml.harness.scripts.running import ScriptFunction
from pyoctave_ml.runtime.literals import octave_literal, summary

_MAX_SHOWN, _MAX_CODE = 1000, 160


def explain(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> Difference:
    check, failure = judge.check, smallest(judge, port, failing)
    agreement, mismatch = check.agreement, failure.comparison.mismatches[0]
    assert isinstance(agreement, WholeScript)
    places, (ours, theirs) = {}, mismatch.lines
    if ours and isinstance(check.oracle, Live):
        places["reference"] = _place(check.oracle.reference, ours)
    elif ours:  # A recording holds no code.
        places["reference"] = agreement.places.get(str(ours), f"{agreement.file}, line {ours}")
    if theirs:
        places["candidate"] = _place(port, theirs)
    given = zip(agreement.inputs, failure.expected.case.arguments, strict=True)
    has_failed = mismatch.fault is Fault.RAISED or mismatch.fault.ends_the_run
    return Difference(
        mismatch.fault,
        f"the candidate {mismatch.fault}: {mismatch.text}" if has_failed else _summary(mismatch),
        {n: octave_literal(v) if bulk(v) <= _MAX_SHOWN else f"({summary(v)})" for n, v in given},
        "" if has_failed else mismatch.where,
        mismatch.expected,
        mismatch.got,
        mismatch.text if has_failed else "",
        places=places,
    )


def _summary(mismatch: Mismatch) -> str:
    """A script's mismatch has the whole name of what differs in `where`."""
    verb = f" has another {mismatch.fault}" if mismatch.fault is not Fault.VALUE else " differs"
    return ": ".join(filter(None, (mismatch.where + verb * bool(mismatch.expected), mismatch.text)))


def _place(side: Binding, line: int) -> str:
    function = side.parts[0].function
    assert isinstance(function, ScriptFunction)
    script = function.side.script
    code = script.code(line)
    return f"{script.place(line)}: {code[:_MAX_CODE]}{'...' if len(code) > _MAX_CODE else ''}"
