"""The search for how a port wants to be called. No one way suits every port, so each is tried."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import CaseResult, ExpectedCase
from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.protocol.roles import (
    LABELS,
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
_NO_ANSWER = 8
_GRAVITY = dict.fromkeys(Fault, 1) | {Fault.SHAPE: 2}
_GRAVITY |= dict.fromkeys((Fault.RAISED, Fault.TIMED_OUT, Fault.CRASHED, Fault.OUTPUTS), _NO_ANSWER)


def ways_to_call(
    port: Binding, cases: Sequence[ExpectedCase], settings: Settings
) -> Iterator[Binding]:
    """The ways that make a difference to these cases, the most usual first."""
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
    """Return the first of the ways that do the port most justice, and how it fared."""
    tried = []
    for way in ways:
        results = attempt(way, cases)
        cases = [result.expected for result in results]  # With whatever noise has been measured.
        tried.append((demerits := sum(map(_demerits, results)), way, results))
        if not demerits or any(Fault.TIMED_OUT in result.faults for result in results):
            break
    return min(tried, key=lambda each: each[0])[1:]


def _demerits(result: CaseResult) -> int:
    if result.comparison.discard is Discard.NOT_RUN:
        return _NO_ANSWER
    return sum(_GRAVITY[fault] for fault in result.faults) - len(result.comparison.right_outputs)


def takes_vectors(cases: Sequence[ExpectedCase]) -> bool:
    return any(
        role in VECTORS or (role is Role.BY_SHAPE and not isinstance(value, str))
        for expected in cases
        for role, value in zip(expected.case.roles, expected.case.arguments, strict=True)
    )


def other_vectors(binding: Binding) -> Binding:
    other: Vectors = "column" if binding.convention.vectors == "1d" else "1d"
    return replace(binding, convention=binding.convention._replace(vectors=other))
