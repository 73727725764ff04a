"""From the failing cases to one small one."""

import time
from collections.abc import Sequence

from pyoctave_ml.harness.binding import Binding
from pyoctave_ml.harness.inputs.cases import NEW_SIGNS, Case, bulk
from pyoctave_ml.harness.judging import Judge, Judged, failures
from pyoctave_ml.harness.oracle import Live

SECONDS = 4


def _rank(failure: Judged) -> tuple[bool, bool, bool, int]:
    """A plain wrong number on an ordinary case explains a fault best."""
    kinds = {mismatch.kind for mismatch in failure.finding.mismatches}
    case = failure.trial.case
    return kinds == {"finite"}, case.edge == NEW_SIGNS, bool(case.edge), bulk(case.arguments)


def smallest(judge: Judge, candidate: Binding, failing: Sequence[Judged]) -> Judged:
    """Shrink a failure to a case that is wrong in the same way. A recording can only pick."""
    oracle = judge.subject.oracle
    best = min([f for f in failing if f.trial.case.recipe is not None] or failing, key=_rank)
    wanted = best.finding.mismatches[0]
    if not isinstance(oracle, Live) or wanted.kind in ("timed out", "crashed"):
        return best
    deadline, step = time.monotonic() + SECONDS, max(1, 48 // judge.subject.weight)

    def is_alike(judged: Judged) -> bool:
        return any(
            (mismatch.kind, mismatch.output) == (wanted.kind, wanted.output)
            for mismatch in judged.finding.mismatches[:1]
        )

    def first_failing(cases: Sequence[Case]) -> Case | None:
        nonlocal best
        for start in range(0, len(cases), step):
            if time.monotonic() > deadline:
                break
            trials = [trial for trial in oracle.ask(cases[start : start + step]) if not trial.moot]
            for suspect in filter(is_alike, failures(judge.run(candidate, trials, confirm=False))):
                (confirmed,) = judge.confirmed([suspect])
                if is_alike(confirmed):
                    best = confirmed
                    return best.trial.case
        return None

    oracle.shrink(best.trial.case, first_failing)
    return best
