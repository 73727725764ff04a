"""Which scripts are run, and where each function's cases come from.

Functions are grouped by the options that `check` would be given for them. A group is planned once,
and that plan serves for watching it and for recording it.
"""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from pyoctave_ml.harness.calling.binding import Candidate
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.discovery.pairing import selected
from pyoctave_ml.harness.discovery.sides import Side, existing
from pyoctave_ml.harness.inputs.given import Given
from pyoctave_ml.harness.reasons import NotChecked, Undecided
from pyoctave_ml.harness.reference.planning import Planner
from pyoctave_ml.harness.scripts.reading.octave import has_work
from pyoctave_ml.harness.scripts.running import MOST_TIMEOUTS
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.suites import CATALOGUE
from pyoctave_ml.runtime.capture import Calls, Capture, capture
from pyoctave_ml.runtime.octave.layout import PRIVATE, home_of
from pyoctave_ml.runtime.octave.signatures import inner_signatures
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.scratch import ScratchCopy
from pyoctave_ml.runtime.session import Session
from pyoctave_ml.translate.porting.sources import Source, Sources

# A function or a script: its file, and its name.
Item = tuple[Source, str]


def script_session(settings: Settings, copies: ScratchCopy) -> Session:
    """With as long as a script has when it is checked, and no second try."""
    timeout = MOST_TIMEOUTS * settings.timeout
    return Session("Octave", timeout=timeout, patience=1, packages=settings.pkg, copies=copies)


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
        if isinstance(script, Path):
            return self._captures[script]
        return super()._capture(script, functions)

    @cached_property
    def _from_examples(self) -> dict[str, tuple[Calls, str]]:
        """Without the advice to name a script, since each has had its turn."""
        notes, found = list(self._notes), super()._from_examples
        self._notes[:] = notes
        return found

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        if name not in self._made:
            try:
                self._made[name] = super().checks_of(name)
            except (NotChecked, Undecided) as why:
                self._made[name] = why
        if isinstance(made := self._made[name], Exception):
            raise made
        return made

    def possible_checks(self, name: str) -> list[Check]:
        """None, where recording will say why."""
        with contextlib.suppress(NotChecked, Undecided):
            return self.checks_of(name)
        return []


class Plan:
    """`scripts` are those to run, and `left_out` says why an item that is wanted gets no check."""

    def __init__(self, sources: Sources, files: Sequence[Source], settings: Settings) -> None:
        self.groups: list[Group] = []
        self.scripts: list[Source] = []
        self.notes: list[str] = []
        self.left_out: dict[Item, str] = {}
        self.folder, self._settings, self._captures = (
            sources.folder,
            settings,
            dict[Path, Capture](),
        )
        self._suite, self._given = CATALOGUE.named(settings.suite), Given(settings.inputs)
        named = sources.of(Path(settings.script).resolve()) if settings.script else None
        scripts = [each for each in files if each is named or _is_a_driver(each, self.folder)]
        offered = [(each, own) for each in files for own in self._offered(each, files)]
        self._signatures = {(each, own.name): own for each, own in offered}
        self._homes = list(dict.fromkeys(self._home_of(each) for each, _ in offered))
        names = [*(own.name for _, own in offered), *(each.file.stem for each in scripts)]
        wanted = selected(list(dict.fromkeys(names)), settings, None)
        self._given.assign([own for _, own in offered])
        self._waiting = [(each, own.name) for each, own in offered if own.name in wanted]
        for item in [(source, name) for source, name in self._waiting if source.hazard]:
            self._waiting.remove(item)
            self.left_out[item] = _not_run(item[0])
        for source in sorted(scripts, key=lambda each: each is not named):
            if not source.fault and (source is named or not source.hazard):
                self.scripts += [source] if source is named or source.file.stem in wanted else []
            elif source.file.stem in wanted:
                self.left_out[source, source.file.stem] = _not_run(source)
        self.checked_scripts = [each for each in self.scripts if each.file.stem in wanted]

    def make_groups(self, stack: contextlib.ExitStack) -> None:
        """A function takes the calls of the first script that makes any."""
        for script in self.scripts:
            own = {name: source for source, name in self._waiting if source is script}
            callees = {n: s for s, n in self._waiting if s.signature and s.file in script.reached}
            if callees := callees | own:
                self._settings.progress(script.file.name, 0, 1)
                found = self._calls_of(script, callees)
                if found.stopped and script in self.checked_scripts:
                    self.checked_scripts.remove(script)
                    self.left_out[script, script.file.stem] = stopped(found.stopped)
                elif found.stopped:
                    self.notes.append(f"{script.label} stopped early: {found.stopped}")
                for name in (name for name in callees if name in found.calls):
                    home = self.folder if name in own else self._home_of(callees[name])
                    self._place((callees[name], name), home, script.file, stack)
        for source, name in list(self._waiting):
            reference = self._home_of(source) if source.signature else source.file
            self._place((source, name), reference, None, stack)
        for group in self.groups:
            group.prepare(list(group.homes))

    def _home_of(self, source: Source) -> Path:
        """The folder that `check` would be given for its functions."""
        return home_of(source.file) if source.signature else self.folder

    def _offered(self, source: Source, files: Sequence[Source]) -> list[Signature]:
        """The functions to check. Private ones, and those in `--path`, have only their callers."""
        home, own = source.file.parent, source.signature
        if home == self.folder and not own:
            inner = inner_signatures(source.file) if source.is_script and not source.fault else []
            return [each for each in inner if each.returns]
        if not (own and own.returns and home.is_relative_to(self.folder)) or home.name == PRIVATE:
            return []
        is_helper = any(home == Path(each).resolve() for each in self._settings.path)
        has_rival = sum(each.file.name == source.file.name for each in files) > 1
        return [own] if home_of(source.file) == self.folder or not (is_helper or has_rival) else []

    def _calls_of(self, script: Source, callees: Mapping[str, Source]) -> Capture:
        """One run serves the functions of every folder."""
        settings = self._settings
        functions = [self._signatures[source, name] for name, source in callees.items()]
        self._captures[script.file] = found = capture(
            script.file,
            [function for function in functions if function.file != script.file],
            list(map(existing, settings.path)),
            settings.seed,
            partial(script_session, settings),
        )
        return found

    def _own_settings(self, name: str, script: Path | None) -> Settings:
        """A function that is not the suite's, or that no spec names, goes without those options."""
        settings = self._settings
        return replace(
            settings,
            script=script,
            suite=settings.suite if self._suite and self._suite.contracts_of(name) else None,
            inputs=settings.inputs if self._given.inputs_of(name) else None,
            only=(),
            skip=(),
        )

    def _place(
        self, item: Item, reference: Path, script: Path | None, stack: contextlib.ExitStack
    ) -> None:
        (source, name), settings = item, self._own_settings(item[1], script)
        if reference in self._homes and reference != self.folder:
            others = (home for home in self._homes if home != reference)
            settings = replace(settings, path=[*settings.path, *others])
        alike = (g for g in self.groups if (g.side.path, g.settings) == (reference, settings))
        if not (group := next(alike, None)):
            side = stack.enter_context(Side(reference, settings, is_port=False))
            self.groups.append(group := Group(side, settings, self._captures))
        self._waiting.remove(item)
        if name in group.names() and name not in group.homes:
            group.homes[name] = source
        else:
            self.left_out[item] = "Octave would run another file of that name"


def stopped(why: str) -> str:
    return f"it does not run to its end in Octave: {why}"


def _not_run(source: Source) -> str:
    return f"not run, since {source.hazard.value if source.hazard else 'it cannot be read'}"


def _is_a_driver(source: Source, folder: Path) -> bool:
    """A script in a folder below is a part of whichever calls it."""
    if not source.is_script or source.file.parent != folder:
        return False
    return bool(source.signature or source.fault) or has_work(source.file)
