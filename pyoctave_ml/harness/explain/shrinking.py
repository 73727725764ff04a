"""From the failing cases to one small one."""

import time
from collections.abc import Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult
from pyoctave_ml.harness.inputs.cases import Case, Inputs, bulk
from pyoctave_ml.harness.inputs.spec import Drawn, Recipe, Spec
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.reasons import Edge, Fault
from pyoctave_ml.harness.reference.live import Live

SECONDS = 4


def _rank(failure: CaseResult) -> tuple[bool, bool, bool, int]:
    """A plain wrong number on an ordinary case explains a fault best."""
    case, is_only_finite = failure.expected.case, set(failure.faults) == {Fault.FINITE}
    return is_only_finite, case.edge == Edge.NEW_SIGNS, bool(case.edge), bulk(case.arguments)


def smallest(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> CaseResult:
    """Shrink a failure to a case that is wrong in the same way. A recording can only pick."""
    live = judge.check.oracle
    best = min([f for f in failing if f.expected.case.recipe is not None] or failing, key=_rank)
    wanted = best.comparison.mismatches[0]
    if not isinstance(live, Live) or wanted.fault.ends_the_run or best.expected.case.recipe is None:
        return best
    deadline, most = time.monotonic() + SECONDS, max(1, 48 // judge.check.cost)

    def is_alike(result: CaseResult) -> bool:
        return any(
            (mismatch.fault, mismatch.output) == (wanted.fault, wanted.output)
            for mismatch in result.comparison.mismatches[:1]
        )

    def first_failing(cases: Sequence[Case]) -> Case | None:
        nonlocal best
        start, step = (
            0,
            min(4, most),
        )  # One of the first few usually fails.
        while start < len(cases) and time.monotonic() < deadline:
            some = [c._replace(draws=best.expected.case.draws) for c in cases[start : start + step]]
            start, step = start + step, min(4 * step, most)
            usable = [each for each in live.ask(some) if not each.discard]
            for suspect in filter(is_alike, judge.first_look(port, usable)):
                (confirmed,) = judge.confirmed([suspect])
                if is_alike(confirmed):
                    best = confirmed
                    return best.expected.case
        return None

    live.inputs.shrink(_freest(best.expected.case, live.inputs), first_failing)
    return best


def _freest(case: Case, inputs: Inputs) -> Case:
    """The case in the family that lets it shrink furthest: its own may hold the sizes fixed."""
    if not (isinstance(inputs, Drawn) and isinstance(case.recipe, Recipe)):
        return case
    own, sizes, values = case.recipe

    def is_home(spec: Spec) -> bool:
        if [size.name for size in spec.sizes] != [size.name for size in own.sizes]:
            return False
        return (spec.assemble, spec.arguments) == (own.assemble, own.arguments) and all(
            size.low(sizes) <= sizes[size.name] for size in spec.sizes
        )

    homes = [own, *filter(is_home, inputs.specs)]
    spec = min(homes, key=lambda home: sum(size.low(sizes) for size in home.sizes))
    return case._replace(recipe=Recipe(spec, sizes, values))
