"""`check`, the one runner behind the command line, the pytest plugin and the grader."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.binding import Binding, Mapped, Part, declared, parse_mappings
from pyoctave_ml.harness.contracts import CLASSIFIER, SUITES
from pyoctave_ml.harness.contracts.recognition import suites_with
from pyoctave_ml.harness.examining import examine
from pyoctave_ml.harness.functions import LiveFunction
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.oracle import Live, NotChecked, Subject, Undecided
from pyoctave_ml.harness.planning import Planner, chosen_suite, selected
from pyoctave_ml.harness.recording import Recording
from pyoctave_ml.harness.report import Report, Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.sides import SOURCE_SUFFIXES, Ambiguous, Side
from pyoctave_ml.worker.calls import Convention


def check(candidate: Any = None, against: Any = None, **options: Any) -> Report:
    """Run both sides on generated inputs, and report whether they agree.

    Each side is a .py file, a notebook, a .m file, a folder, a module, a callable, or a dict of
    callables by name; `against` may also be a recording. By default the candidate is this
    package's port and the reference its `octave_ref`. The options are the command line's, as
    `Settings` spells them. Raises `CannotRun` if the check cannot start.

    >>> check("myport.py", against="matlab/", script="matlab/ex2.m").verdict  # doctest: +SKIP
    'agree'
    """
    settings = Settings(**options)
    with contextlib.ExitStack() as stack:
        side = stack.enter_context(Side(candidate, settings, is_candidate=True))
        if is_recording(against):
            against = Recording.read(against)
        if isinstance(against, Recording):
            return _Check(side, against, settings).run()
        reference = stack.enter_context(Side(against, settings, is_candidate=False))
        return _Check(side, Planner(reference, settings), settings).run()


def is_recording(against: Any) -> bool:
    if not isinstance(against, str | os.PathLike):
        return False
    return Path(against).is_file() and Path(against).suffix.lower() not in SOURCE_SUFFIXES


class _Check:
    def __init__(self, candidate: Side, reference: Planner | Recording, settings: Settings) -> None:
        self.candidate, self.reference, self.settings = candidate, reference, settings
        self.is_builtin = isinstance(reference, Planner) and reference.reference.source is None
        self.mappings = {plain(k): v for k, v in parse_mappings(settings.mapping).items()}
        seed = reference.seed if isinstance(reference, Recording) else settings.seed
        self.report = Report(candidate.label, reference.label, seed)
        given = [f"{k} {v:g}" for k in ("rtol", "atol") if (v := getattr(settings, k)) is not None]
        self.report.tolerance = f"replaced by {', '.join(given)}" if given else "default"
        self.used_declarations: set[str] = set()

    def run(self) -> Report:
        report, reference = self.report, self.reference
        names = self.paired_names()
        if isinstance(reference, Planner):
            reference.prepare(names)
        elif self.settings.script or self.settings.inputs:
            raise CannotRun("a recording holds its own inputs: leave out --script and --inputs")
        for name in names:
            try:
                report.results += self.results(name)
            except NotChecked as why:
                report.not_checked[name] = str(why)
            except Undecided as why:
                report.results.append(Result(name, reason=str(why)))
            except Ambiguous as why:
                report.results.append(Result(name, reason=str(why), problem="ambiguous"))
        for declaration in {*self.settings.zero_based, *self.settings.row_major}:
            if declaration not in self.used_declarations:
                report.notes.append(f"{declaration!r} was declared, but nothing has that name")
        report.notes += [*reference.notes, *map(str, self.candidate.problems)]
        report.octave_version = reference.octave_version or self.candidate.octave_version
        return report

    def paired_names(self) -> list[str]:
        """The reference's functions that the candidate has too. The rest go into the report."""
        candidate, not_checked = self.candidate, self.report.not_checked
        offered, suite = self.reference.names(), chosen_suite(self.settings)
        for name in self.mappings:
            if place_of(name, offered) is None:
                raise CannotRun(f"the mapping names {name}, which the reference does not have")
        if self.is_builtin and candidate.source is None and not (suite or self.settings.only):
            offered = CLASSIFIER.names
        names = selected(offered, self.settings)
        targets = {name: [mapped.name for mapped in self.mapped(name)] for name in names}
        candidate.settle_language(target for group in targets.values() for target in group)
        if candidate.source is None:
            paired = [name for name in names if suites_with(name)]
        else:
            if not candidate.functions and candidate.problems:
                raise CannotRun(str(candidate.problems[0]))
            paired = [name for name in names if all(map(candidate.has, targets[name]))]
            if not paired and len(names) == 1 and callable(candidate.source):
                self.mappings[plain(names[0])], paired = [Mapped(candidate.label)], names
        # The built-in reference offers the whole course; only what was asked for can be missed.
        asked = names if not self.is_builtin or suite or self.settings.only else CLASSIFIER.names
        for name in (name for name in asked if name not in paired):
            if plain(name) in self.mappings and candidate.source is not None:
                raise CannotRun(f"{candidate.label} lacks {' or '.join(targets[name])} to map to")
            if problem := candidate.hides(name):
                reason = f"the candidate cannot be loaded: {problem}"
                self.report.results.append(Result(name, reason=reason, problem=problem.kind))
            else:
                not_checked[name] = f"not in {candidate.label}"
        if not self.settings.only:
            own = candidate.names() if candidate.source is not None else (suite or CLASSIFIER).names
            taken = {plain(mapped.name) for name in names for mapped in self.mapped(name)}
            missing = f"not in {self.reference.label}"
            not_checked |= {name: missing for name in own if plain(name) not in taken}
        return paired

    def mapped(self, name: str) -> list[Mapped]:
        return self.mappings.get(plain(name), [Mapped(name)])

    def results(self, name: str) -> list[Result]:
        own = None
        if self.candidate.source is not None:
            own = [(self.candidate.find(mapped.name), mapped) for mapped in self.mapped(name)]
        results: list[Result] = []
        for subject in self.reference.subjects(name, own):
            result = self.examine(subject)
            oracle = subject.oracle
            is_python = isinstance(oracle, Live) and oracle.reference.language == "Python"
            if is_python and result.verdict != "agree" and not self.settings.vectors:
                # A reference in Python has a convention to settle too.
                assert isinstance(oracle, Live)
                columns = replace(oracle.reference, convention=Convention("column"))
                other = self.examine(replace(subject, oracle=replace(oracle, reference=columns)))
                if other.verdict == "agree" or result.verdict == "undecided":
                    result = other
            if len(suites_with(name)) > 1 and subject.suite and not self.settings.suite:
                result.notes += [f"taken as suite {subject.suite}'s"] * (
                    subject.suite != "classifier"
                )
            results.append(result)
            if result.problem or (result.verdict == "differ" and not self.settings.exhaustive):
                break
        return results

    def examine(self, subject: Subject) -> Result:
        exact = self.is_builtin and self.candidate.source is None
        return examine(subject, self.bound(subject), self.settings, exact=exact)

    def bound(self, subject: Subject) -> Binding:
        signature, settings = subject.signature, self.settings
        if self.candidate.source is None:
            suite = SUITES.get(subject.suite)
            if suite is None:
                raise NotChecked("it is not the built-in function of that name")
            port = LiveFunction.of(suite.port(signature.name), signature.name, 600, suite.module)
            return Binding((Part(port),), signature)
        parts = [
            Part.of(self.candidate.find(mapped.name), mapped, signature)
            for mapped in self.mapped(signature.name)
        ]
        zero_based = self.declared(settings.zero_based, subject, dict.fromkeys(subject.labels, ""))
        row_major = self.declared(settings.row_major, subject, dict(subject.unrolled))
        for name in (name for name, shapes in row_major.items() if not shapes):
            raise CannotRun(f"--row-major needs the matrices in {name}, as in '{name}=rows x cols'")
        return Binding(
            tuple(parts), signature, zero_based=frozenset(zero_based), row_major=row_major
        )

    def declared(
        self, texts: Sequence[str], subject: Subject, known: dict[str, str]
    ) -> dict[str, str]:
        chosen: dict[str, str] = {}
        for text in texts:
            if found := declared(text, subject.signature, known):
                self.used_declarations.add(text)
                chosen |= found
        return chosen
