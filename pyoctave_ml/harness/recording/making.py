"""Running a reference once, and keeping all that later checks will need."""

import contextlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.binding import Binding, Part
from pyoctave_ml.harness.calling.conventions import other_vectors, takes_vectors
from pyoctave_ml.harness.checks import Check, ExpectedCase, failures
from pyoctave_ml.harness.compare import Tolerance
from pyoctave_ml.harness.contracts import Catalogue, Suite
from pyoctave_ml.harness.discovery.pairing import selected
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.inputs.cases import bulk
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.reasons import NotChecked, Undecided
from pyoctave_ml.harness.recording.origin import Origin, digest, identity, located, m_files_of
from pyoctave_ml.harness.recording.packing import callees_in
from pyoctave_ml.harness.recording.private_text import idle_places
from pyoctave_ml.harness.recording.recording import Recording
from pyoctave_ml.harness.recording.sources import sources_of
from pyoctave_ml.harness.reference.fitting import facts_of
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.reference.planning import Planner
from pyoctave_ml.harness.search import Exploration
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.lanes import in_lanes

_SAMPLE = 24


def make_recording(side: Side, settings: Settings, catalogue: Catalogue) -> Recording:
    return recording_by(Planner(side, settings, catalogue, records=True), settings, catalogue)


def recording_by(planner: Planner, settings: Settings, catalogue: Catalogue) -> Recording:
    side = planner.side
    names = selected(planner.names(), settings, planner.suite)
    names = [name for name in names if settings.only or name in planner.default_names()]
    planner.prepare(names)
    recording = Recording(side.label, settings.seed, request=settings.request())
    recording.called = planner.calls()

    def recorded(name: str) -> list[Check] | NotChecked | Undecided:
        try:
            checks = planner.checks_of(name)
            return [_recorded(c, catalogue.named(c.suite), settings) for c in checks]
        except (NotChecked, Undecided) as why:
            return why

    with contextlib.closing(in_lanes(recorded, names, side.lanes, planner.slow_names())) as done:
        for name, found in zip(names, done, strict=True):
            if isinstance(found, NotChecked):
                recording.left_out[name] = found.reason
            elif isinstance(found, Undecided):
                recording.undecided[name] = str(found)
            else:
                recording.checks += found
    recording.notes = planner.notes
    if not recording.checks:
        reasons = {**recording.undecided, **recording.left_out}.items()
        raise CannotRun("nothing to record" + "".join(f"\n  {n}: {why}" for n, why in reasons))
    recording.octave_version, recording.origin = side.octave_version, _origin(planner, settings)
    return recording


def _recorded(check: Check, suite: Suite | None, settings: Settings) -> Check:
    live, name = check.oracle, check.signature.name
    assert isinstance(live, Live)
    if live.reference.language == "Python" and not settings.for_function(name).vectors:
        live = _as_it_is_meant(check, live, suite)
    cases: list[ExpectedCase] = []
    settings.progress(name, 0, live.count)
    with Exploration(replace(check, oracle=live)) as exploration:
        for batch in exploration.batches():
            cases += live.measured(live.screened(batch))
            settings.progress(name, len(cases), max(len(cases), live.count))
        coverage = next(iter(exploration.coverage()), None)
    if all(expected.discard for expected in cases):
        raise Undecided(f"no case was evidence: {cases[0].why_discarded}")
    idle_text = idle_places(live.reference, cases, facts_of(live.reference).strings)
    # Python does not name its outputs, but a port in Octave must be asked for each.
    names = check.signature.outputs or (suite.signature(name).outputs if suite else ())
    count = max(len(expected.outputs) for expected in cases) - check.agreement.traced
    signature = replace(check.signature, outputs=tuple(padded(names, count, "output")))
    kept = [_to_keep(expected, live) for expected in cases]
    check = replace(check, signature=signature, idle_text=idle_text, coverage=coverage)
    return replace(check, callees=callees_in(kept)).with_cases(kept)


def _to_keep(expected: ExpectedCase, live: Live) -> ExpectedCase:
    outputs = expected.outputs
    if live.agreement.random:  # The bytes must not vary, so only the shapes are kept.
        outputs = tuple(map(np.zeros_like, outputs))
    waiver = None if expected.discard else live.waiver_for(expected)
    case = expected.case._replace(recipe=None)
    return expected._replace(case=case, outputs=outputs, waiver=waiver)


def _as_it_is_meant(check: Check, live: Live, suite: Suite | None) -> Live:
    """Choose the kind of vector for a Python reference, which has no port to be compared with.

    A broadcast shows in errors or in larger results, and a built-in function has a known answer.
    Otherwise, two answers are never chosen between in silence.
    """
    cases = next(replace(live, drawn=1 + _SAMPLE // check.cost).cases())
    options = [live, replace(live, reference=other_vectors(live.reference))]
    runs = [[each for each in option.ask(cases) if not each.discard] for option in options]
    if abs(len(runs[0]) - len(runs[1])) > len(cases) / 4 or not takes_vectors(runs[0]):
        return options[len(runs[1]) > len(runs[0])]

    def faults(option: int, port: Binding) -> int:
        judge = Judge(replace(check, oracle=options[option]), Tolerance(waives=True))
        return len(failures(judge.run(port, runs[option])))

    if not faults(0, options[1].reference):
        return live
    demerits = [max((bulk(expected.outputs) for expected in run), default=0) for run in runs]
    if suite:
        known = Binding((Part(suite.port(check.signature.name)),), check.signature)
        demerits = [faults(option, known) for option in (0, 1)]
    if demerits[0] == demerits[1]:
        raise Undecided("it answers 1-D vectors and columns differently: choose with --vectors")
    return options[demerits[1] < demerits[0]]


def _origin(planner: Planner, settings: Settings) -> Origin:
    reference, script = identity(planner.side.source), located(settings.script)
    added = [folder for calls in planner.capture.calls.values() for folder in calls.folders]
    files = sources_of(planner.side.functions, added, script)
    origin = Origin(reference, script, {file: digest(file) for file in files})
    if isinstance(reference, Path) and not (settings.only or settings.suite):
        origin.neighbours = m_files_of(reference)
    return origin
