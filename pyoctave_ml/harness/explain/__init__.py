"""From the cases that differ to one example, with its condition and likely cause."""

from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.explain.causes import likely_cause
from pyoctave_ml.harness.explain.differences import MAX_SHOWN_OF_SCRIPT, describe
from pyoctave_ml.harness.explain.separating import Separation
from pyoctave_ml.harness.explain.shrinking import smallest
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.report.results import Difference


def explain(
    judge: Judge,
    port: Binding,
    failing: Sequence[CaseResult],
    passing: Sequence[CaseResult],
    *,
    fully: bool,
) -> Difference:
    """Unless it is to explain `fully`, it only finds an example."""
    if not fully:
        return _example(judge, port, failing)
    separation = Separation(judge, port, failing, passing)
    finding = likely_cause(judge, port, separation.failing, separation.passing)
    difference = _example(judge, port, failing)
    if finding:
        # An experiment knows of conditions deep in the code, which the arguments may not show.
        condition = finding.usual.value.condition if passing else ""
        cause = finding.usual.cause(finding.detail, port.language)
        difference = replace(difference, cause=cause, condition=condition)
    if separation.condition:
        text, spec = separation.condition.text, separation.ruled_out_by()
        difference = replace(difference, condition=text, ruled_out_by=spec)
    return difference


def _example(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> Difference:
    """The script's own call comes first, but not for a student, who does not have the script."""
    scripts = [each for each in failing if each.expected.case.captured]
    shown = None
    if scripts and not judge.credits_outputs:
        shown = min(scripts, key=lambda each: bulk(each.expected.case.arguments))
        if bulk(shown.expected.case.arguments) <= MAX_SHOWN_OF_SCRIPT:
            return describe(judge.check, port, shown, shown.expected.case)
    small = smallest(judge, port, failing)
    return describe(judge.check, port, shown or small, small.expected.case)
