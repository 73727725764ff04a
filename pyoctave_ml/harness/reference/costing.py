"""How many plain cases one case of a reference is worth. The dearer it is, the fewer are drawn.

Nothing here is timed, since the number of cases would then vary from run to run.
"""

import contextlib
from collections.abc import Callable, Sequence

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.reference.fitting import facts_of, searches_with_a_handle
from pyoctave_ml.harness.watching import Watch

_ELEMENTS_A_COST, _STEPS_A_COST = 10_000, 400
_LONG = 4000  # Past so many steps the cost rises slowly, so that enough cases are left.
_SOLVER_COST = 6
_SEARCH_COST = 3  # Its noise takes twenty runs to measure.
_WATCHED = 8


def cost_of_size(reference: Binding, inputs: Inputs) -> int:
    """A solver's own steps cannot be watched, so it has a flat rate."""
    size = inputs.typical_bulk() if isinstance(inputs, Drawn) else 0
    solving = _SOLVER_COST if facts_of(reference).calls_a_solver else 1
    return max(1 + size // _ELEMENTS_A_COST, solving)


def cost_of_noise(reference: Binding, sample: Callable[[], Sequence[Case]]) -> int:
    return _SEARCH_COST if searches_with_a_handle(reference, sample) else 1


def cost_of_work(reference: Binding, sample: Callable[[], Sequence[Case]]) -> int:
    """From the steps that its loops take on a few drawn cases."""
    if not facts_of(reference).loops:
        return 1
    drawn = [case for case in sample() if not case.captured][:_WATCHED]
    with contextlib.ExitStack() as stack:
        steps = [trace.steps for trace in Watch(reference, "reference", stack).traces(drawn)]
    usual = sum(steps) // max(len(steps), 1)
    return min(1 + usual // _STEPS_A_COST, _LONG // _STEPS_A_COST + usual // _LONG)


def is_long(reference: Binding, case: Case) -> bool:
    """Whether its loops take thousands of steps on this case."""
    if not facts_of(reference).loops:
        return False
    with contextlib.ExitStack() as stack:
        watch = Watch(reference, "reference", stack)
        watch.limit_steps(_LONG)
        return any(trace.steps >= _LONG for trace in watch.traces([case]))
