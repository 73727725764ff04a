"""Recording a script at no more cost than checking it."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyoctave_ml.harness import Check, ExpectedCase, Recording, Settings
from pyoctave_ml.harness.calling.binding import Candidate
from pyoctave_ml.harness.checks import Recorded
from pyoctave_ml.harness.recording.making import recording_by
from pyoctave_ml.harness.recording.origin import digest
from pyoctave_ml.harness.recording.sources import sources_of
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.scripts.planning import ScriptPlanner
from pyoctave_ml.harness.scripts.running import ScriptSide
from pyoctave_ml.harness.suites import CATALOGUE


def record_script(script: Path, settings: Settings, stack: contextlib.ExitStack) -> Recording:
    """Its noise takes a dozen runs, so the recording gains that only if a check asks for it."""
    side = stack.enter_context(ScriptSide(script, script.name, settings, is_port=False))
    planner = _Planner(side, settings, CATALOGUE)
    recording = recording_by(planner, settings, CATALOGUE)
    recording.origin.sources = {f: digest(f) for f in sources_of([], side.helpers, script)}
    (check,) = recording.checks
    recording.checks = [replace(check, oracle=_OnDemand(check.all_cases(), planner.live))]
    return recording


class _Unmeasured(Live):
    def measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        return list(cases)


class _Planner(ScriptPlanner):
    live: Live

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        (check,) = super().checks_of(name)
        assert isinstance(check.oracle, Live)
        self.live = check.oracle
        return [replace(check, oracle=_Unmeasured(**vars(self.live)))]


@dataclass(frozen=True)
class _OnDemand:
    """Recorded cases, which keep whatever noise is measured later."""

    cases: list[ExpectedCase]
    live: Live

    @property
    def count(self) -> int:
        return len(self.cases)

    def batches(self) -> Iterator[list[ExpectedCase]]:
        return Recorded(list(self.cases)).batches()

    def measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        places = {id(expected.outputs): place for place, expected in enumerate(self.cases)}
        found = []
        for expected in cases:
            place = places.get(id(expected.outputs))
            if place is None:
                found += self.live.measured([expected])
            else:
                (self.cases[place],) = self.live.measured([self.cases[place]])
                found.append(expected._replace(noise=self.cases[place].noise))
        return found

    def waiver_for(self, expected: ExpectedCase) -> str | None:
        return None
