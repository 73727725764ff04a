"""Watching what a check's cases exercise, and steering new ones towards what they do not."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import cached_property

from pyoctave_ml.harness.calling.binding import Binding
from pyoctave_ml.harness.checks import Check, ExpectedCase
from pyoctave_ml.harness.compare import Rounding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report.results import Coverage
from pyoctave_ml.harness.search.steering import Search
from pyoctave_ml.harness.watching import Peculiar, Watch

_KEPT_CASES, _COMPARED_CASES, _FEWEST_PASSING = 2000, 100, 50


class Exploration(contextlib.ExitStack):
    """A check's cases: its oracle's, and then those that the search finds.

    Only a plain function is watched, since a long run of an optimiser would take too many steps.
    Set `port` once it is known how the port is called, and it is watched too.
    """

    def __init__(self, check: Check) -> None:
        super().__init__()
        self.port: Binding | None = None
        self._check, self._answered = check, list[Case]()
        self._live = check.oracle if isinstance(check.oracle, Live) else None

    def batches(self) -> Iterator[list[ExpectedCase]]:
        for batch in self._check.oracle.batches():
            if len(self._answered) < _KEPT_CASES:
                self._answered += [expected.case for expected in batch if not expected.discard]
            yield batch
        if self._live and self._live.budget and isinstance(self._check.agreement, Rounding):
            yield from filter(None, Search(self._live, self._watches).batches(self._answered))

    def coverage(self) -> list[Coverage]:
        for watch in self._watches:
            watch.cover(self._answered)
        return list(filter(None, [self._check.coverage, *map(Watch.coverage, self._watches)]))

    def peculiar_to(self, failing: Sequence[Case], passing: Sequence[Case]) -> Peculiar:
        """What the reference does in the failing cases, and not in the others. If none of its
        comparisons tells them apart, one of the port's may."""
        if not (self._live and isinstance(self._check.agreement, Rounding)):
            return Peculiar([], "")
        cases = failing[:_COMPARED_CASES], passing[-2 * _COMPARED_CASES :]
        found = Watch(self._live.reference, "reference", self).peculiar_to(*cases)
        if len(failing) > _COMPARED_CASES or len(passing) < _FEWEST_PASSING:
            return found._replace(comparison="")
        if found.comparison or not self.port:
            return found
        own = Watch(self.port, "candidate", self).peculiar_to(*cases)
        return found._replace(comparison=own.comparison)

    @cached_property
    def _watches(self) -> list[Watch]:
        sides = {"reference": self._live and self._live.reference, "candidate": self.port}
        if not isinstance(self._check.agreement, Rounding):
            return []
        return [Watch(binding, side, self) for side, binding in sides.items() if binding]
