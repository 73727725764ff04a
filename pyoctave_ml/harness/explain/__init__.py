"""From the cases that differ to one small example, with its condition and likely cause."""

from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.explain.causes import likely_cause
from pyoctave_ml.harness.explain.differences import describe
from pyoctave_ml.harness.explain.shrinking import smallest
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
    """Unless it is to explain `fully`, it only finds a small example."""
    cause = likely_cause(judge, port, failing) if fully else None
    return describe(judge.check, port, smallest(judge, port, failing), cause)
