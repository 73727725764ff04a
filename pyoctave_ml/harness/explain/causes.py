"""The usual causes of a difference. One is named only if it explains every failing case."""

from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.compare import Steps
from pyoctave_ml.harness.explain.experiments import by_experiment, stacked_first
from pyoctave_ml.harness.explain.patterns import by_pattern
from pyoctave_ml.harness.explain.remedies import Finding, Usual
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.reference.live import Live


def likely_cause(
    judge: Judge, port: Binding, failing: Sequence[CaseResult], passing: Sequence[CaseResult]
) -> Finding | None:
    faults = [set(each.faults) for each in failing]
    if all(Fault.MODIFIED in own for own in faults):
        return Finding(Usual.MODIFIED)
    if all(own == {Fault.FINITE} for own in faults):
        return Finding(Usual.ONLY_NOT_FINITE)
    seen = {fault for own in faults for fault in own}
    if any(fault.ends_the_run for fault in seen) or judge.check.agreement.reach_unit:
        return None
    finding, live = None, judge.check.oracle
    # These faults are not in the numbers, so any trap that changed nothing would seem to fit.
    if isinstance(live, Live) and not seen & {Fault.MODIFIED, Fault.STRICT}:
        # Not at the top: a check against a recording has no need of the parser.
        from pyoctave_ml.harness.explain.traps import by_trap

        finding = by_trap(judge, live, port, failing, passing)
    if port.language != "Python":
        finding = finding or by_pattern(failing, port.language)
    else:
        finding = (
            finding
            or stacked_first(judge, port, failing)
            or by_pattern(failing, port.language)
            or by_experiment(judge, port, failing)
        )
    is_history = isinstance(judge.check.agreement, Steps) and Fault.SHAPE in seen
    if finding and finding.usual is Usual.OFF_BY_ONE and is_history:
        return finding._replace(usual=Usual.ONE_STEP)
    return finding
