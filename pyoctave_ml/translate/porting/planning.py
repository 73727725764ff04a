"""Which scripts are run, and where each function's cases come from.

Functions are grouped by the options that `check` would be given for them. A group is planned once,
and that plan serves for watching it and for recording it.
"""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyoctave_ml.harness.calling.binding import Candidate
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.discovery.pairing import selected
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.inputs.given import Given
from pyoctave_ml.harness.reasons import NotChecked, Undecided
from pyoctave_ml.harness.reference.planning import Planner
from pyoctave_ml.harness.scripts.reading.octave import has_work
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.suites import CATALOGUE
from pyoctave_ml.runtime.capture import Capture
from pyoctave_ml.runtime.octave.layout import PRIVATE
from pyoctave_ml.runtime.octave.signatures import inner_signatures
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.translate.porting.sources import Source, Sources


class Group(Planner):
    """The functions in `homes`, each with its file. A script is run once for all its groups."""

    def __init__(self, side: Side, settings: Settings, captures: dict[Path, Capture]) -> None:
        super().__init__(side, settings, CATALOGUE, records=True)
        self.homes: dict[str, Source] = {}
        self._captures, self._is_prepared = captures, False
        self._made: dict[str, list[Check] | NotChecked | Undecided] = {}

    def prepare(self, names: Sequence[str]) -> None:
        if not self._is_prepared:
            self._is_prepared = True
            super().prepare(names)

    def _capture(
        self, script: Path | Mapping[str, Sequence[str]], functions: Sequence[Signature]
    ) -> Capture:
        if not isinstance(script, Path):
            return super()._capture(script, functions)
        if script not in self._captures:
            self._captures[script] = super()._capture(script, functions)
        return self._captures[script]

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        if name not in self._made:
            self.prepare(list(self.homes))
            try:
                self._made[name] = super().checks_of(name)
            except (NotChecked, Undecided) as why:
                self._made[name] = why
        if isinstance(made := self._made[name], Exception):
            raise made
        return made


@dataclass
class Plan:
    """`scripts` are those to run, and `stopped` says why any of them ended early in Octave.

    `refused` has the functions and scripts that should be checked, but must not be run.
    """

    groups: list[Group] = field(default_factory=list)
    scripts: list[Source] = field(default_factory=list)
    stopped: dict[Source, str] = field(default_factory=dict)
    refused: dict[Source, str] = field(default_factory=dict)


def plan_for(
    sources: Sources, files: Sequence[Source], settings: Settings, stack: contextlib.ExitStack
) -> Plan:
    """A function takes the calls of the first script that makes any."""
    named = sources.of(Path(settings.script).resolve()) if settings.script else None
    scripts = [each for each in files if each is named or _is_runnable(each, sources.folder)]
    scripts.sort(key=lambda each: each is not named)
    functions = {s.name: (s, each) for each in files for s in _offered(each, sources.folder)}
    everything = [*functions, *(each.file.stem for each in scripts)]
    wanted = selected(list(dict.fromkeys(everything)), settings, None)
    given = Given(settings.inputs)
    if given:
        given.assign([signature for signature, _ in functions.values()])
    plan, captures = Plan(), dict[Path, Capture]()
    for source in scripts:
        if source.hazard and source is not named and source.file.stem in wanted:
            plan.refused[source] = source.hazard.value
        elif source.file.stem in wanted or source is named:
            plan.scripts.append(source)
    for name, (_, source) in list(functions.items()):
        if name in wanted and source.hazard and source.signature:
            plan.refused[source] = source.hazard.value
        if name not in wanted or source.hazard:
            del functions[name]
    plain = replace(settings, script=None, only=(), skip=())
    suite = CATALOGUE.named(settings.suite)

    def add(script: Source | None, own: Mapping[str, Source]) -> None:
        groups: dict[tuple[bool, bool], Group] = {}
        for name, source in own.items():
            key = bool(suite and suite.contracts_of(name)), bool(given.inputs_of(name))
            if key not in groups:
                chosen = replace(
                    plain,
                    script=script.file if script else None,
                    suite=settings.suite if key[0] else None,
                    inputs=settings.inputs if key[1] else None,
                )
                groups[key] = Group(stack.enter_context(_side(sources, chosen)), chosen, captures)
            if name in groups[key].names():
                groups[key].homes[name] = source
            functions.pop(name, None)
        plan.groups += [group for group in groups.values() if group.homes]

    for script in plan.scripts:
        inner = [each for each in _offered(script, sources.folder) if each.name in wanted]
        reached = {n: s for n, (_, s) in functions.items() if s.signature and s is not script}
        callees = {n: s for n, s in reached.items() if s.file in script.reached}
        callees |= {each.name: script for each in inner}
        if callees and not script.fault:
            settings.progress(script.file.name, 0, 1)
            found = _calls_of(script, list(callees), sources, plain, captures)
            if found.stopped:
                plan.stopped[script] = found.stopped
            add(script, {name: s for name, s in callees.items() if name in found.calls})
    add(None, {n: s for n, (_, s) in functions.items() if s.signature or s not in plan.scripts})
    return plan


def _is_runnable(source: Source, folder: Path) -> bool:
    """A script in a folder below is a part of whichever calls it."""
    if not source.is_script or source.fault or source.file.parent != folder:
        return False
    return bool(source.signature) or has_work(source.file)


def _offered(source: Source, folder: Path) -> list[Signature]:
    """The functions that `check` would ask for. The rest are checked through their callers."""
    home = source.file.parent
    if home != folder and (home.name == PRIVATE or not home.name.startswith("+")):
        return []
    if source.signature:
        return [source.signature] if source.signature.returns else []
    inner = inner_signatures(source.file) if source.is_script and not source.fault else []
    return [each for each in inner if each.returns]


def _side(sources: Sources, settings: Settings) -> Side:
    return Side(sources.folder, settings, is_port=False)


def _calls_of(
    script: Source,
    names: Sequence[str],
    sources: Sources,
    settings: Settings,
    captures: dict[Path, Capture],
) -> Capture:
    settings = replace(settings, script=script.file, suite=None, inputs=None)
    with _side(sources, settings) as side:
        group = Group(side, settings, captures)
        group.prepare([name for name in names if name in group.names()])
        return group.capture
