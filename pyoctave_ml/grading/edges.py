"""Which cases lie at a harmless edge. Each is labelled with its edges, and put after the others."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.trying import Trial
from pyoctave_ml.harness import (
    Binding,
    Case,
    CaseResult,
    Check,
    CommonEdge,
    ExpectedCase,
    Fault,
    Judge,
    Recording,
    blocks_run,
    lesson_of,
)
from pyoctave_ml.runtime.protocol.roles import Role
from pyoctave_ml.runtime.protocol.values import Array, Value, is_numeric

ALL = "all"

_BETWEEN = "; "
# An edge is unusual. Past these shares of the cases, it is the assignment's own ground.
_MOST_HARMLESS, _MOST_JUMPING = 0.8, 0.1
_NUDGE, _JUMP, _SINGULAR = 1e-9, 1e-4, 1e-12
_REAL = (Role.SCALAR, Role.VECTOR, Role.MATRIX, Role.BY_SHAPE)


def edges_of(case: Case, harmless: Collection[str]) -> list[str]:
    """Those of a case that has been labelled. An ordinary one has none."""
    return [edge for edge in case.edge.split(_BETWEEN) if edge in harmless]


def label_edges(
    recording: Recording, wanted: Sequence[str] | None, solution: Trial | None
) -> list[str]:
    """Label the cases in place, and return the edges that any of them has.

    `wanted` is the teacher's list, if there is one. A `solution` that can be run shows its ties
    and its branches.
    """
    known = dict.fromkeys(map(str, CommonEdge))
    for check in (check for check in recording.checks if check.suite):
        known |= dict.fromkeys(map(str, lesson_of(check.suite).edges(check.signature.name)))
    for edge in (edge for edge in wanted or () if edge not in (*known, ALL)):
        raise CannotRun(f"there is no edge {edge!r}: choose from {', '.join(map(repr, known))}")
    used: set[str] = set()
    for place, check in enumerate(recording.checks):
        cases = check.all_cases()
        if ALL in (wanted or ()):
            found = [[each.case.edge] if each.case.edge else [] for each in cases]
        else:
            found = _harmless(check, cases, list(known) if wanted is None else wanted, solution)
        used.update(edge for edges in found for edge in edges)
        labelled = sorted(zip(cases, found, strict=True), key=lambda pair: bool(pair[1]))
        recording.checks[place] = check.with_cases([_labelled(*pair, known) for pair in labelled])
    return [*(edge for edge in known if edge in used), *sorted(used - known.keys())]


def _labelled(expected: ExpectedCase, edges: Sequence[str], known: Collection[str]) -> ExpectedCase:
    """Another case keeps the engine's label, on which a waiver may depend."""
    own = "" if expected.case.edge in known else expected.case.edge
    return expected._replace(case=expected.case._replace(edge=_BETWEEN.join(edges) or own))


def _harmless(
    check: Check, cases: Sequence[ExpectedCase], wanted: Sequence[str], solution: Trial | None
) -> list[list[str]]:
    if not wanted:
        return [[] for _ in cases]
    found = _by_suite(check, cases) if check.suite else _by_shape([each.case for each in cases])
    seen = _Experiment(cases, seeks_ties=not check.suite and CommonEdge.TIE in wanted)
    if solution:
        solution.observe(check, seen.run, rtol=_JUMP, atol=_JUMP * _NUDGE**0.5)
    for place in seen.ties:
        found[place].append(CommonEdge.TIE)
    own = {edge for k, each in enumerate(cases) if each.case.captured for edge in found[k]}
    found = [[str(e) for e in edges if e in wanted and e not in own] for edges in found]
    usable = [edges for edges, each in zip(found, cases, strict=True) if not each.discard]
    while sum(map(bool, usable)) > _MOST_HARMLESS * len(usable):
        ((commonest, _),) = Counter(edge for edges in usable for edge in edges).most_common(1)
        for edges in (edges for edges in found if commonest in edges):
            edges.remove(commonest)
    return _without_branches(found, seen.blocks or {})


def _without_branches(
    found: Sequence[list[str]], blocks: dict[int, frozenset[int]]
) -> list[list[str]]:
    """A case for which the solution has lines of its own is part of the assignment."""
    usual = frozenset[int]().union(*(ran for place, ran in blocks.items() if not found[place]))
    written = {place for place, ran in blocks.items() if usual and ran - usual}
    doubted = {
        edge for place in written for edge in found[place]
    }  # In a case that was not watched.
    return [
        [] if place in written or (place not in blocks and doubted.intersection(edges)) else edges
        for place, edges in enumerate(found)
    ]


def _by_suite(check: Check, cases: Sequence[ExpectedCase]) -> list[list[str]]:
    def holds(test: Callable[..., object], case: Case) -> bool:
        # The teacher's own inputs need not have the contract's form.
        with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
            return bool(test(*case.arguments))
        return False

    tests = lesson_of(check.suite).edges(check.signature.name).items()
    with np.errstate(all="ignore"):
        return [[edge for edge, test in tests if holds(test, each.case)] for each in cases]


def _by_shape(cases: Sequence[Case]) -> list[list[str]]:
    """The examples are the first argument that is usually a matrix, or else a vector."""
    widened = (CommonEdge.VECTOR, CommonEdge.SYSTEM, CommonEdge.UNITS, CommonEdge.EMPTY_INTERVAL)
    found: list[list[str]] = [[c.edge] if c.edge in widened else [] for c in cases]
    columns = zip(*(case.arguments for case in cases), strict=False)
    arrays = [column for column in columns if all(is_numeric(v) and v.ndim == 2 for v in column)]
    matrices = [own for own in arrays if np.median([min(value.shape) for value in own]) > 1]
    vectors = [own for own in arrays if np.median([value.size for value in own]) > 1]
    for place, edges in enumerate(found):
        if matrices:
            edges += _edges_of_matrix(matrices[0][place])
        elif vectors and vectors[0][place].size == 1:
            edges.append(CommonEdge.ONE_EXAMPLE)
    return found


def _edges_of_matrix(X: Array) -> list[str]:
    rows, columns = X.shape
    has_no_features = columns < 2 <= rows and bool((X == 1).all())
    holds = {
        CommonEdge.ONE_EXAMPLE: rows == 1,
        CommonEdge.NO_FEATURES: has_no_features,
        CommonEdge.ONE_FEATURE: columns == 1 < rows and not has_no_features,
        CommonEdge.WIDE: rows < columns,
        CommonEdge.SINGULAR: 0 < columns <= rows and _is_singular(X),
    }
    return [edge for edge, is_so in holds.items() if is_so]


def _is_singular(X: Array) -> bool:
    if not np.isfinite(X).all():
        return False
    sizes = np.linalg.svd(X.astype(complex), compute_uv=False)
    return bool(sizes[-1] <= _SINGULAR * sizes[0])


@dataclass
class _Experiment:
    """On the solution itself. A tie is a case at which its answer jumps."""

    cases: Sequence[ExpectedCase]
    seeks_ties: bool
    blocks: dict[int, frozenset[int]] | None = None
    ties: Sequence[int] = ()

    def run(self, judge: Judge, solution: Binding, results: Sequence[CaseResult]) -> bool:
        usable = {place: each for place, each in enumerate(self.cases) if not each.discard}
        ran = blocks_run(solution, [each.case for each in usable.values()])
        self.blocks = dict(zip(usable, ran, strict=False))
        if self.seeks_ties:
            jumps = set[int]()
            for step in (_NUDGE, -_NUDGE):
                nudged = [_nudged(each, step) for each in usable.values()]
                answers = zip(usable, judge.first_look(solution, nudged), strict=True)
                jumps.update(
                    k for k, each in answers if {Fault.VALUE, Fault.SHAPE} & {*each.faults}
                )
            plain = {place for place, each in usable.items() if not each.case.edge}
            if len(jumps & plain) <= _MOST_JUMPING * len(plain):
                self.ties = sorted(jumps - plain)
        return True


def _nudged(expected: ExpectedCase, step: float) -> ExpectedCase:
    """Each real number moves by an amount of its own. Counts and labels stay."""
    rng = np.random.default_rng(0)

    def moved(value: Value, role: Role) -> Value:
        if not (role in _REAL and is_numeric(value) and value.dtype == float):
            return value
        size = np.abs(value[np.isfinite(value)]).max(initial=0) or 1
        return value + step * size * rng.uniform(0.5, 1, value.shape)

    case = expected.case
    arguments = tuple(map(moved, case.arguments, case.roles))
    return expected._replace(case=case._replace(arguments=arguments), noise=())
