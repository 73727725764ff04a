"""How one answer fared on each case, as the harness judged it."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyoctave_ml.grading.assignment import Assignment
from pyoctave_ml.grading.edges import edges_of
from pyoctave_ml.grading.marks import Standing
from pyoctave_ml.harness import Binding, CaseResult, Judge, Result
from pyoctave_ml.runtime.protocol.values import Value, is_numeric, leaves
from pyoctave_ml.runtime.protocol.wire import pack

_FINGERPRINTED, _DIGITS = 12, 6


class Judged(NamedTuple):
    """One case that was evidence. `wrong` names outputs, and `edges` are harmless."""

    result: CaseResult
    judge: Judge
    port: Binding
    wrong: Sequence[str]
    edges: Sequence[str]

    @property
    def outputs(self) -> list[str]:
        return self.judge.check.output_names(len(self.result.expected.outputs))


class Attempt:
    """The harness's observer. It stops a function that has plainly failed: one whose every output
    is wrong on an ordinary case. Those come first, so it is then never run at an edge."""

    def __init__(self, assignment: Assignment, function: str) -> None:
        self._harmless, self._outputs = assignment.harmless, assignment.outputs[function]
        self._seen: list[tuple[Result, Judged]] = []
        self.cases: list[Judged] = []

    def __call__(
        self, result: Result, judge: Judge, port: Binding, batch: Sequence[CaseResult]
    ) -> bool:
        for each in batch:
            comparison = each.comparison
            if comparison.mismatches or not (comparison.discard or comparison.waiver):
                edges = edges_of(each.expected.case, self._harmless)
                self._seen.append((result, Judged(each, judge, port, _wrong(judge, each), edges)))
        own = (each for owner, each in self._seen if owner is result and not each.edges)
        return {name for each in own for name in each.wrong} >= set(self._outputs)

    def keep(self, results: Sequence[Result]) -> None:
        """The harness also tries other conventions, whose cases are not the verdict's."""
        for result in results:
            own = [each for owner, each in self._seen if owner is result]
            self.cases += [each for each in own if result.difference or not each.wrong]

    @property
    def failures(self) -> list[Judged]:
        return [each for each in self.cases if each.wrong]

    @property
    def telling(self) -> list[Judged]:
        """The failures that decide the mark."""
        return [each for each in self.failures if not each.edges] or self.failures

    def standings(self) -> dict[str, Standing]:
        ever = {name for each in self.failures for name in each.wrong}
        has_passed = any(not each.edges for each in self.cases)
        ordinary = {
            n for each in self.failures if not (each.edges and has_passed) for n in each.wrong
        }
        return {
            name: "wrong" if name in ordinary else "edge" if name in ever else "right"
            for name in self._outputs
        }

    def edges(self) -> list[str]:
        """As few as cover its failures at an edge, taking first those at which it fails most."""
        left = [each.edges for each in self.failures if each.edges]
        tried, chosen = Counter(edge for each in self.cases for edge in each.edges), []
        while left:
            failed = Counter(edge for edges in left for edge in edges)
            chosen.append(max(failed, key=lambda edge: (failed[edge], -tried[edge])))
            left = [edges for edges in left if chosen[-1] not in edges]
        return chosen

    def constant_outputs(self) -> set[str]:
        """Those that the solution gives whatever it is passed, as a template may well do too."""
        return {
            name
            for name in self._outputs
            if len(self.cases) > 1 and len({pack([want]) for _, want, _ in self._values(name)}) == 1
        }

    def is_idle(self, name: str) -> bool:
        """Whether this output is always zeros, or an argument, as a template leaves it."""
        values = list(self._values(name))
        return bool(values) and all(
            is_numeric(have)
            and (not have.any() or any(_is_same(have, v) for v in each.expected.case.arguments))
            for each, _, have in values
        )

    def fingerprint(self) -> str:
        """The same for two answers whose first wrong values are. Empty if they give none."""
        shown = self.telling[:_FINGERPRINTED]
        if not any(each.result.outcome.outputs for each in shown):
            return ""
        digest = hashlib.sha256()
        for each in shown:
            digest.update(pack(each.result.expected.case.arguments))
            given = zip(each.outputs, each.result.outcome.outputs, strict=False)
            for value in (value for name, value in given if name in each.wrong):
                digest.update(ascii([_rounded(leaf) for leaf in leaves(value)]).encode())
        return digest.hexdigest()[:16]

    def _values(self, name: str) -> Iterator[tuple[CaseResult, Value, Value]]:
        for each in self.cases:
            both = each.result.expected.outputs, each.result.outcome.outputs
            for own, want, have in zip(each.outputs, *both, strict=False):
                if own == name and not each.judge.check.agreement.parts():
                    yield each.result, want, have


def _wrong(judge: Judge, result: CaseResult) -> list[str]:
    comparison = result.comparison
    if not comparison.mismatches:
        return []
    names = judge.check.output_names(len(result.expected.outputs))
    places = {mismatch.output for mismatch in comparison.mismatches}
    if None in places or not judge.check.agreement.separable:
        places = {k for k in range(len(names)) if k not in comparison.right_outputs}
    return [name for place, name in enumerate(names) if place in places] or names


def _is_same(have: Value, given: Value) -> bool:
    return is_numeric(given) and np.array_equal(have.ravel(), given.ravel())


def _rounded(leaf: Value) -> object:
    if not is_numeric(leaf):
        return leaf if isinstance(leaf, str) else None
    # Round inputs give round answers, which would lie just where rounding parts two of them.
    with np.errstate(all="ignore"):
        numbers = leaf.ravel().astype(complex) * np.pi
        size = np.abs(numbers[np.isfinite(numbers)]).max(initial=0) or 1
        return f"{size:.{_DIGITS}g}", (np.round(numbers / size / np.e, _DIGITS) + 0).tolist()
