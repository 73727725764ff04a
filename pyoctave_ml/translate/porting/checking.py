"""Recording the Octave, and checking the new folder against those recordings."""

import contextlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness import Recording, Report, Result, Settings, run_check, verdict_of
from pyoctave_ml.harness.recording.making import recording_by
from pyoctave_ml.harness.suites import CATALOGUE
from pyoctave_ml.translate.porting.planning import Group, Item, Plan, stopped
from pyoctave_ml.translate.porting.scripts import record_script
from pyoctave_ml.translate.porting.sources import Source


@dataclass
class Recorded:
    """A recording, its file's stem, and how it was made.

    `homes` has the file of each function in it, or of the script that it is.
    """

    name: str
    recording: Recording
    reference: Path
    settings: Settings
    homes: Mapping[str, Source]
    is_script: bool = False


@dataclass
class Findings:
    """`results` are by file. `unchecked` has the reason for each name that was never compared."""

    recorded: list[Recorded] = field(default_factory=list)
    results: dict[Source, list[Result]] = field(default_factory=dict)
    unchecked: dict[Item, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def results_of(self, source: Source, name: str) -> list[Result]:
        return [result for result in self.results.get(source, ()) if result.function == name]

    def agrees(self, source: Source, name: str) -> bool:
        return verdict_of(self.results_of(source, name)) == "agree"


def record(plan: Plan, settings: Settings, stack: contextlib.ExitStack) -> Findings:
    findings = Findings(unchecked=dict(plan.left_out))
    for group in (group for group in plan.groups if group.homes):
        _record_group(group, findings)
    own = replace(settings, script=None, inputs=None, suite=None, cases=None, only=(), skip=())
    for script in plan.checked_scripts:
        name, is_outside = script.file.stem, script.file.parent != plan.folder
        own = replace(own, path=[*settings.path, *[plan.folder] * is_outside])
        try:
            recording = record_script(script.file, own, stack)
        except CannotRun as error:
            findings.unchecked[script, name] = stopped(_reason_for(name, error))
        else:
            homes = {name: script}
            _add(findings, Recorded(script.python, recording, script.file, own, homes, True))
    return findings


def _reason_for(name: str, error: CannotRun) -> str:
    """An error of `record` has a line for each function."""
    return str(error).rpartition(f"\n  {name}: ")[2].partition("\n")[0]


def _record_group(group: Group, findings: Findings) -> None:
    settings, reasons = replace(group.settings, only=tuple(group.homes)), dict[str, str]()
    try:
        recording = recording_by(group, settings, CATALOGUE)
        reasons |= {**recording.left_out, **recording.undecided}
        homes = {name: source for name, source in group.homes.items() if name not in reasons}
        stem = f"{Path(settings.script).stem}_calls" if settings.script else "functions"
        assert group.side.path
        _add(findings, Recorded(stem, recording, group.side.path, group.settings, homes))
    except CannotRun as error:
        reasons = {name: _reason_for(name, error) for name in group.homes}
    findings.unchecked |= {(group.homes[name], name): str(why) for name, why in reasons.items()}


def _add(findings: Findings, recorded: Recorded) -> None:
    while recorded.name.lower() in (each.name.lower() for each in findings.recorded):
        recorded.name += "_"
    findings.recorded.append(recorded)


def candidates(recorded: Recorded, paths: Mapping[Source, str]) -> dict[str, list[str]]:
    """The names to check, by what holds them: the whole folder, or a script's own file."""
    found: dict[str, list[str]] = {}
    for name, source in recorded.homes.items():
        is_in_a_script = recorded.is_script or not source.signature
        found.setdefault(paths[source] if is_in_a_script else ".", []).append(name)
    return found


def check(
    findings: Findings, output: Path, paths: Mapping[Source, str], settings: Settings
) -> None:
    """Just as the parity test will."""
    for recorded in findings.recorded:
        for candidate, names in candidates(recorded, paths).items():
            only = () if recorded.is_script else names
            own = replace(
                recorded.settings, script=None, inputs=None, only=only, progress=settings.progress
            )
            try:
                report = run_check(output / candidate, recorded.recording, own)
            except CannotRun as error:
                findings.unchecked |= {(recorded.homes[n], n): str(error) for n in names}
                continue
            for result in report.results:
                findings.results.setdefault(recorded.homes[result.function], []).append(result)
            for name in report.not_checked.keys() & names:
                findings.unchecked[recorded.homes[name], name] = report.not_checked[name]
            findings.notes += report.notes


def report_of(
    findings: Findings, files: Sequence[Source], labels: Sequence[str], seed: int
) -> Report:
    """One report for all of it, functions first."""
    report = Report(labels[0], labels[1], seed, notes=list(dict.fromkeys(findings.notes)))
    items = {(s, r.function) for s, results in findings.results.items() for r in results}
    items |= findings.unchecked.keys()
    counts = Counter(name for _, name in items)

    def shown(source: Source, name: str) -> str:
        return name if counts[name] == 1 else f"{name} in {source.label}"

    for source in sorted(files, key=lambda source: source.is_script):
        results = findings.results.get(source, ())
        report.results += [replace(r, function=shown(source, r.function)) for r in results]
    report.not_checked = {shown(*item): why for item, why in findings.unchecked.items()}
    report.asked = list(dict.fromkeys([*(r.function for r in report.results), *report.not_checked]))
    versions = (recorded.recording.octave_version for recorded in findings.recorded)
    report.octave_version = next(versions, "")
    report.noun = "item" if any(source.is_script for source, _ in items) else report.noun
    return report
