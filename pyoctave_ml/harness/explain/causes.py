"""The usual causes of a difference. One is named only if it explains every failing case."""

from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.explain.experiments import by_experiment
from pyoctave_ml.harness.explain.patterns import by_pattern
from pyoctave_ml.harness.explain.remedies import Usual
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.report.results import Cause


def likely_cause(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> Cause | None:
    faults = [set(each.faults) for each in failing]
    if all(Fault.MODIFIED in own for own in faults):
        return Usual.MODIFIED.cause()
    if all(own == {Fault.FINITE} for own in faults):
        return Usual.ONLY_NOT_FINITE.cause()
    if (
        any(fault.ends_the_run for own in faults for fault in own)
        or judge.check.agreement.reach_unit
    ):
        return None
    if cause := by_pattern(failing):
        return cause
    return by_experiment(judge, port, failing) if port.language == "Python" else None
