"""Causes that show when the port is called in another way."""

from collections.abc import Callable, Sequence

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.calling.conventions import VECTOR_WORDS, other_vectors, takes_vectors
from pyoctave_ml.harness.checks import CaseResult, failures
from pyoctave_ml.harness.explain.patterns import is_close
from pyoctave_ml.harness.explain.remedies import Finding, Usual
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.reasons import Fault
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.runtime.protocol.roles import MATRICES, VECTORS
from pyoctave_ml.runtime.protocol.values import Arguments, Array, is_numeric

_SILENT = (Fault.VALUE, Fault.SHAPE)


def by_experiment(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> Finding | None:
    cases = [each.expected for each in failing]

    def is_cured(way: Binding) -> bool:
        return not (failures(judge.run(way, cases[:1])) or failures(judge.run(way, cases[1:])))

    may_broadcast = takes_vectors(cases) and all(each.faults[0] in _SILENT for each in failing)
    if may_broadcast and (is_cured(other_vectors(port)) or _ignores_pairing(judge, port, failing)):
        return Finding(Usual.BROADCAST)
    return None


def stacked_first(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> Finding | None:
    """Whether it is right once the stacks that it takes or gives have their last axis first."""
    cases = [each.expected for each in failing]
    taken = _stacks([each.case.arguments for each in cases])
    given = _stacks([each.outputs for each in cases])
    for inputs, outputs in dict.fromkeys([(taken, given), (taken, ()), ((), given)]):
        if not (inputs or outputs):
            continue
        moved = [
            each._replace(
                case=each.case._replace(arguments=_last_axis_first(each.case.arguments, inputs)),
                outputs=_last_axis_first(each.outputs, outputs),
            )
            for each in cases
        ]
        if not any(failures(judge.first_look(port, some)) for some in (moved[:1], moved[1:])):
            signature = judge.check.signature
            names = [padded(signature.inputs, k + 1, "input")[k] for k in inputs]
            names += [padded(signature.outputs, k + 1, "output")[k] for k in outputs]
            return Finding(Usual.STACKED_FIRST, f"that holds for {' and '.join(names)}")
    return None


def _stacks(calls: Sequence[Arguments]) -> tuple[int, ...]:
    places = {k for call in calls for k, v in enumerate(call) if is_numeric(v) and v.ndim > 2}
    return tuple(sorted(places))


def _last_axis_first(values: Arguments, places: Sequence[int]) -> Arguments:
    """Octave drops the third axis of a stack of one."""
    return tuple(
        np.moveaxis(np.atleast_3d(value), -1, 0) if k in places and is_numeric(value) else value
        for k, value in enumerate(values)
    )


def silent_trap(judge: Judge, port: Binding, results: Sequence[CaseResult]) -> list[str]:
    """Warn if cases that agree get a wrong answer, and no error, with the other kind of vector."""
    sound = [r.expected for r in results if not (r.comparison.discard or r.comparison.waiver)]
    sample = sorted(sound, key=lambda each: bool(each.case.edge))[: 1 + 12 // judge.check.cost]
    other = other_vectors(port)
    if any(each.faults[0] in _SILENT for each in failures(judge.run(other, sample))):
        how = VECTOR_WORDS[other.convention.vectors]
        return [f"given vectors as {how}, it raises no error but its answer is wrong"]
    return []


def _ignores_pairing(judge: Judge, port: Binding, failing: Sequence[CaseResult]) -> bool:
    """A sum over an m x m broadcast depends on a vector's values, but not on their order."""
    live, cases = judge.check.oracle, [each.expected.case for each in failing]
    if not isinstance(live, Live) or len({case.roles for case in cases}) > 1:
        return False

    def changed(place: int, change: Callable[[Array], Array]) -> list[Case]:
        return [
            case._replace(arguments=(*args[:place], change(args[place]), *args[place + 1 :]))
            for case in cases
            for args in [case.arguments]
        ]

    def same(before: Sequence[Arguments], after: Sequence[Arguments]) -> bool:
        firsts = [(a[0], b[0]) for a, b in zip(before, after, strict=True) if a and b]
        return all(is_numeric(a) and is_numeric(b) and is_close(a, b) for a, b in firsts)

    got, wanted = [f.outcome.outputs for f in failing], [f.expected.outputs for f in failing]
    arrays = [k for k, role in enumerate(cases[0].roles) if role in (*VECTORS, *MATRICES)]
    if len(arrays) < 2 or any(np.size(outputs[0]) > 1 for outputs in wanted):
        return False  # Sorting also ignores the order, but this takes a sum over two arrays.
    for place in (k for k in arrays if cases[0].roles[k] in VECTORS):
        rolled, filled = changed(place, lambda v: np.roll(v, 1)), changed(place, np.ones_like)
        if (
            same(got, [outcome.outputs for outcome in port.run(rolled)])
            and not same(got, [outcome.outputs for outcome in port.run(filled)])
            and not same(wanted, [expected.outputs for expected in live.ask(rolled)])
        ):
            return True
    return False
