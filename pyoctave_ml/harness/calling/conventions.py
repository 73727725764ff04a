"""The search for how a port wants to be called. No one way suits every port, so each is tried."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, product

import numpy as np

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.calling.ways import Harmless, with_scalars_wrapped
from pyoctave_ml.harness.checks import CaseResult, ExpectedCase
from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.roles import (
    LABELS,
    MATRICES,
    VECTORS,
    WHOLES,
    Convention,
    Integers,
    Role,
    Vectors,
)

Attempt = Callable[[Binding, Sequence[ExpectedCase]], list[CaseResult]]

VECTOR_WORDS = {"1d": "1-D", "column": "columns"}

# A way that gives wrong numbers is nearer the port's own than one under which it fails to answer.
_NO_ANSWER = 16
_GRAVITY = dict.fromkeys(Fault, 2) | {Fault.STRICT: 1, Fault.SHAPE: 4}
_GRAVITY |= dict.fromkeys((Fault.RAISED, Fault.TIMED_OUT, Fault.CRASHED, Fault.OUTPUTS), _NO_ANSWER)

# These bound the search on a port that is simply wrong.
_VARIANTS, _PROBES, _WHOLE_RUNS = 96, 4, 6


def ways_to_call(
    port: Binding, cases: Sequence[ExpectedCase], settings: Settings
) -> Iterator[Binding]:
    """The ways that make a difference to these cases, the most usual first."""
    plain_ways = list(_plain_ways(port, cases, settings))
    yield from plain_ways
    yield from Harmless(port, cases, mixes=not settings.vectors).variants(plain_ways)[:_VARIANTS]


def _plain_ways(
    port: Binding, cases: Sequence[ExpectedCase], settings: Settings
) -> Iterator[Binding]:
    """Those that need no mention."""
    roles = {role for expected in cases for role in expected.case.roles}
    vectors: list[Vectors] = [settings.vectors or "1d"]
    integers: list[Integers] = ["labels"]
    if port.language == "Python":
        if takes_vectors(cases) and not settings.vectors:
            vectors.append("column")
        if roles.intersection(LABELS):
            integers.append("none")
        if roles.intersection(WHOLES):
            integers.append("all")
    zero_based, row_major = [port.zero_based], [port.row_major]
    if settings.declarations_are_optional and port.zero_based:
        zero_based.insert(0, frozenset())
    if settings.declarations_are_optional and port.row_major:
        row_major.insert(0, {})
    for unrolled, labels, whole, shape in product(row_major, zero_based, integers, vectors):
        convention = Convention(shape, whole)
        yield replace(port, convention=convention, zero_based=labels, row_major=unrolled)


def best_way(
    ways: Iterable[Binding], cases: Sequence[ExpectedCase], attempt: Attempt
) -> tuple[Binding, list[CaseResult]]:
    """Return the first of the ways that do the port most justice, and how it fared.

    A later way meets all the cases only if it does better on a few that the best so far fails.
    """
    rest = iter(ways)
    best = next(rest)
    results, whole_runs = attempt(best, cases), 1
    if not _demerits(results) or _has_hung(results):
        return best, results

    def last_resorts() -> Iterator[Binding]:
        """A vector of one would also hide a fault of Python's own numbers, such as 1 / 0."""
        has_raised = any(Fault.RAISED in result.faults for result in results)
        telling = [result for result in results if result.expected.case.captured] or results
        if has_raised and not any(map(_right_outputs, telling)):
            yield from with_scalars_wrapped(best, cases)

    for way in chain(rest, last_resorts()):
        probes = sorted((r for r in results if _demerits([r])), key=lambda r: oddity(r.expected))
        stages = [probes[:_PROBES], results]
        for before in [probes[:1], *stages] if way.mentions else stages:
            try:  # With whatever noise has been measured.
                after = attempt(way, [result.expected for result in before])
            except LoadError:  # It took in a second function, which is no fault of the first.
                if not way.is_split:
                    raise
                after = before
            whole_runs += before is results
            if not _is_better(way, after, before):
                break
        else:
            best, results = way, after
        if not _demerits(results) or _has_hung(after) or whole_runs == _WHOLE_RUNS:
            break
    return best, results


def oddity(expected: ExpectedCase) -> tuple[bool, bool, bool]:
    """An edge may fail under any way, a script's call may be vast, and one row hides a mix-up."""
    case = expected.case
    given = zip(case.arguments, case.roles, strict=True)
    is_thin = any(role in MATRICES and 1 in np.shape(value) for value, role in given)
    return bool(case.edge), case.captured, is_thin


def _is_better(way: Binding, after: Sequence[CaseResult], before: Sequence[CaseResult]) -> bool:
    # Some shape or class will often turn a plain error into a wrong number, and so only hide it.
    is_far_fetched = way.two_dimensional or way.wrapped or way.convention.matrices == "matrix"
    if is_far_fetched and sum(map(_right_outputs, after)) <= sum(map(_right_outputs, before)):
        return False
    return _demerits(after) < _demerits(before)


def _right_outputs(result: CaseResult) -> int:
    comparison = result.comparison
    wrong = {each.output for each in comparison.mismatches if each.fault is not Fault.STRICT}
    if None in wrong or comparison.waiver or comparison.discard:
        return len(comparison.right_outputs)
    return len(result.expected.outputs) - len(wrong)


def _demerits(results: Sequence[CaseResult]) -> int:
    return sum(
        _NO_ANSWER
        if result.comparison.discard is Discard.NOT_RUN
        else sum(_GRAVITY[fault] for fault in result.faults)
        - 2 * len(result.comparison.right_outputs)
        for result in results
    )


def _has_hung(results: Sequence[CaseResult]) -> bool:
    return any(Fault.TIMED_OUT in result.faults for result in results)


def takes_vectors(cases: Sequence[ExpectedCase]) -> bool:
    return any(
        role in VECTORS or (role is Role.BY_SHAPE and not isinstance(value, str))
        for expected in cases
        for role, value in zip(expected.case.roles, expected.case.arguments, strict=True)
    )


def other_vectors(binding: Binding) -> Binding:
    other: Vectors = "column" if binding.convention.vectors == "1d" else "1d"
    return replace(binding, convention=binding.convention._replace(vectors=other))
