"""`check`, the one runner behind the command line, the pytest plugin and the grader."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.agreement import Rounding, Tolerance
from pyoctave_ml.harness.binding import Binding, Part, declared
from pyoctave_ml.harness.contracts import CLASSIFIER, SUITES
from pyoctave_ml.harness.contracts.recognition import Candidate, suites_with
from pyoctave_ml.harness.conventions import other_vectors
from pyoctave_ml.harness.examining import examine
from pyoctave_ml.harness.functions import LiveFunction
from pyoctave_ml.harness.inputs.clues import Clues
from pyoctave_ml.harness.matching import match
from pyoctave_ml.harness.oracle import Live, NotChecked, Subject, Undecided
from pyoctave_ml.harness.planning import Planner
from pyoctave_ml.harness.recording import Recording
from pyoctave_ml.harness.report import Interrupted, Report, Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.sides import SOURCE_SUFFIXES, Ambiguous, Side

_SOLVER = "the reference calls a solver, which stops short of the exact answer; see --rtol"
_UNCOPIED = "it ran on a copy of its folder, which was too large to copy whole"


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
    with contextlib.ExitStack() as stack, np.errstate(all="ignore"):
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
        self.sides = (
            [candidate, reference.reference] if isinstance(reference, Planner) else [candidate]
        )
        seed = reference.seed if isinstance(reference, Recording) else settings.seed
        self.report = Report(candidate.label, reference.label, seed)
        given = [f"{k} {v:g}" for k in ("rtol", "atol") if (v := getattr(settings, k)) is not None]
        self.report.tolerance = f"replaced by {', '.join(given)}" if given else "default"
        self.used_declarations: set[str] = set()
        suite = settings.suite or reference.suite_name
        # The course's waivers describe the course's functions, not all that share their names.
        self.waives = bool(suite) or reference.is_builtin
        is_open = not suite and (reference.is_builtin or candidate.source is None)
        self.asks_all = bool(settings.only) or not (is_open or callable(candidate.source))
        self.paired = match(
            candidate,
            reference.names(),
            settings,
            self.report,
            is_builtin=self.is_builtin,
            asks_all=self.asks_all,
        )

        if not settings.only:
            self.report.asked = [
                name
                for name in self.report.asked
                if not reference.returns_nothing(name) and (name in self.paired or name[0] != "_")
            ]

    def run(self) -> Report:
        try:
            self.check_each()
        except KeyboardInterrupt:
            self.report.notes.append("the run was interrupted")
            raise Interrupted(self.report) from None
        finally:
            self.report.octave_version = (
                self.reference.octave_version or self.candidate.octave_version
            )
        return self.report

    def check_each(self) -> None:
        report, reference = self.report, self.reference
        names = list(self.paired)
        if isinstance(reference, Planner):
            reference.prepare(names)
        elif self.settings.script or self.settings.inputs:
            raise CannotRun("a recording holds its own inputs: leave out --script and --inputs")
        for name in names:
            try:
                report.results += self.results(name)
            except NotChecked as why:
                report.not_checked[name] = str(why)
                if self.candidate.source is None and not self.asks_all and name in report.asked:
                    report.asked.remove(name)  # It only shares its name with one of ours.
            except Undecided as why:
                report.results.append(Result(name, reason=str(why)))
            except Ambiguous as why:
                report.results.append(Result(name, reason=str(why), problem="ambiguous"))
        for declaration in (*self.settings.zero_based, *self.settings.row_major):
            if declaration not in self.used_declarations:
                report.notes.append(f"{declaration!r} was declared, but nothing has that name")
        report.notes += [*reference.notes, *map(str, self.candidate.problems)]

    def results(self, name: str) -> list[Result]:
        if isinstance(self.reference, Recording) and self.reference.stale:
            raise Undecided(self.reference.stale)
        own = None
        if self.candidate.source is not None:
            own = [(self.candidate.find(mapped.name), mapped) for mapped in self.paired[name]]
        results: list[Result] = []
        for subject in self.reference.subjects(name, own):
            candidate = self.bound(subject, own)
            result = self.examine_both_ways(subject, candidate)
            is_variant = len(suites_with(name)) > 1 and subject.suite not in ("", CLASSIFIER.name)
            if is_variant and not self.settings.suite:
                result.notes.append(f"taken as suite {subject.suite}'s")
            if result.verdict == "differ":
                result.notes += self.advice(subject, result)
            result.notes += [f"{name} is taken as 0-based" for name in sorted(candidate.zero_based)]
            result.notes += [f"{name} is taken as row-major" for name in candidate.row_major]
            results.append(result)
            if result.verdict != "agree" and any(side.has_uncopied_files for side in self.sides):
                result.notes.append(_UNCOPIED)
            if result.problem or (result.verdict == "differ" and not self.settings.exhaustive):
                break
        return results

    def advice(self, subject: Subject, result: Result) -> list[str]:
        """What may bear on a difference."""
        notes = []
        if isinstance(subject.agreement, Rounding) and Clues(subject.signature).calls_a_solver:
            notes.append(_SOLVER)
        is_plain_fault = result.ordinary_failed and isinstance(subject.agreement, Rounding)
        if subject.suite and not (self.waives or is_plain_fault):
            notes.append(
                f"--suite {subject.suite} waives what right solutions of the course part on"
            )
        return notes

    def examine_both_ways(self, subject: Subject, candidate: Binding) -> Result:
        """A live reference in Python has a convention to settle too."""
        oracle, settings = subject.oracle, self.settings
        exact = self.is_builtin and self.candidate.source is None
        tolerance = Tolerance(settings.rtol, settings.atol, settings.strict, exact, self.waives)
        result = examine(subject, candidate, settings, tolerance)
        if result.verdict == "agree" or settings.vectors or not isinstance(oracle, Live):
            return result
        if oracle.reference.language != "Python":
            return result
        columns = replace(
            subject, oracle=replace(oracle, reference=other_vectors(oracle.reference))
        )
        other = examine(columns, candidate, settings, tolerance)
        return other if other.verdict == "agree" or result.verdict == "undecided" else result

    def bound(self, subject: Subject, own: Candidate | None) -> Binding:
        signature, settings = subject.signature, self.settings
        if own is None:
            suite = SUITES.get(subject.suite)
            if suite is None:
                raise NotChecked("it is not the built-in function of that name")
            port = LiveFunction.of(suite.port(signature.name), signature.name, 600, suite.module)
            return Binding((Part(port),), signature)
        parts = [Part.of(function, mapped, signature, subject.optional) for function, mapped in own]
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
