"""A reference that is run once for many solutions.

`record` would do, but it measures the noise of every case, which takes thirteen more runs of each.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyoctave_ml.harness import ExpectedCase, Recording, Settings
from pyoctave_ml.harness.checks import Oracle
from pyoctave_ml.harness.discovery.pairing import selected
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.reasons import NotChecked
from pyoctave_ml.harness.reference.planning import Planner
from pyoctave_ml.harness.suites import CATALOGUE


@dataclass(frozen=True)
class _Remembered:
    """Measures noise only when asked, and for `most` cases at a time. The others are waived."""

    live: Oracle
    cases: list[list[ExpectedCase]]
    most: int | None = None
    known: dict[int, ExpectedCase] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return self.live.count

    def batches(self) -> Iterator[list[ExpectedCase]]:
        return iter(self.cases)

    def measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        new = [each for each in cases[: self.most] if id(each) not in self.known]
        self.known.update(zip(map(id, new), self.live.measured(new), strict=True))
        return [
            self.known.get(id(each), each._replace(noise=(), waiver="its noise is unmeasured"))
            for each in cases
        ]

    def waiver_for(self, expected: ExpectedCase) -> str | None:
        return expected.waiver or self.live.waiver_for(expected)


@contextlib.contextmanager
def remembered(reference: Path | None, **options: Any) -> Iterator[tuple[Recording, Recording]]:
    """Yield two recordings. The first judges as the live reference would.

    The second is hasty: it has the first few cases only and looks into few mismatches, so it may
    let a bug pass, but what differs from it differs from the first.
    """
    settings = Settings(**options)
    with Side(reference, settings, is_port=False) as side:
        planner, thorough, hasty = Planner(side, settings, CATALOGUE), [], []
        planner.prepare(names := selected(planner.names(), settings, planner.suite))
        for name in names:
            with contextlib.suppress(NotChecked):
                for check in planner.checks_of(name):
                    oracle = _Remembered(check.oracle, list(check.oracle.batches()))
                    thorough.append(replace(check, oracle=oracle))
                    few = replace(oracle, cases=[oracle.cases[0][:30]], most=3)
                    hasty.append(replace(check, oracle=few))
        recording = Recording(side.label, settings.seed, side.octave_version, thorough)
        recording.origin.reference, recording.request = reference, settings.request()
        yield recording, replace(recording, checks=hasty)
