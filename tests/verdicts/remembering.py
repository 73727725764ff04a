"""A reference that is run once for many solutions.

`record` would do, but it measures the noise of every case, which takes thirteen more runs of each.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pyoctave_ml.harness import Recording
from pyoctave_ml.harness.oracle import NotChecked, Oracle, Trial
from pyoctave_ml.harness.planning import Planner, selected
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.sides import Side


@dataclass(frozen=True)
class _Remembered:
    """Measures noise only when asked, and for `most` cases at a time. The others are excused."""

    live: Oracle
    trials: list[list[Trial]]
    most: int | None = None
    known: dict[int, Trial] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return self.live.count

    def batches(self) -> Iterator[list[Trial]]:
        return iter(self.trials)

    def measured(self, trials: Sequence[Trial]) -> list[Trial]:
        new = [trial for trial in trials[: self.most] if id(trial) not in self.known]
        self.known.update(zip(map(id, new), self.live.measured(new), strict=True))
        return [
            self.known.get(id(trial), trial._replace(noise=(), excuse="its noise is unmeasured"))
            for trial in trials
        ]


@contextlib.contextmanager
def remembered(reference: Path | None, **options: Any) -> Iterator[tuple[Recording, Recording]]:
    """Yield two recordings. The first judges as the live reference would.

    The second is hasty: it has the first few cases only and looks into few mismatches, so it may
    let a bug pass, but what differs from it differs from the first.
    """
    settings = Settings(**options)
    with Side(reference, settings, is_candidate=False) as side:
        planner, thorough, hasty = Planner(side, settings), [], []
        planner.prepare(names := selected(planner.names(), settings))
        for name in names:
            with contextlib.suppress(NotChecked):
                for subject in planner.subjects(name):
                    oracle = _Remembered(subject.oracle, list(subject.oracle.batches()))
                    thorough.append(replace(subject, oracle=oracle))
                    few = replace(oracle, trials=[oracle.trials[0][:30]], most=3)
                    hasty.append(replace(subject, oracle=few))
        recording = Recording(side.label, settings.seed, side.octave_version, thorough)
        recording.origin.reference, recording.request = reference, settings.request()
        yield recording, replace(recording, checks=hasty)
