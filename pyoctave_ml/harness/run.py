"""A whole run: pair the two sides' functions, examine each pair, and account for the rest."""

import contextlib
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from pyoctave_ml.harness.checker import Checker, Reference
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.compare import Rounding
from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.diagnosing import diagnose, find_match
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.discovery.pairing import Pairs, mere_helpers, pair, selected
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import NotChecked, Undecided
from pyoctave_ml.harness.report import Interrupted, Report
from pyoctave_ml.harness.report.results import Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.lanes import in_lanes
from pyoctave_ml.runtime.protocol.problems import LoadError


class _Checked(NamedTuple):
    """One function's results, and why it was not checked, if it was not."""

    name: str
    results: list[Result]
    omission: str = ""


class Run:
    def __init__(
        self, port: Side, reference: Reference, settings: Settings, catalogue: Catalogue
    ) -> None:
        self.port, self.reference, self.settings = port, reference, settings
        self.catalogue, self.suite = catalogue, catalogue.named(settings.suite)
        self.report = Report(port.label, reference.label, reference.seed)
        has_suite = bool(settings.suite or reference.suite_name)
        self.checker = Checker(port, reference, catalogue, has_suite)
        # A side that is built in has a whole course to offer, of which few want all.
        is_open = not has_suite and (reference.is_builtin or port.is_builtin)
        self.asks_all = bool(settings.only) or not (is_open or callable(port.source))

    def finish(self, lanes: int = 1) -> Report:
        """So many functions may be checked at once."""
        report, pairs = self.report, self._pairs()
        report.tolerance = self.checker.tolerance(self.settings).description
        unpaired = [name for name in report.asked if name not in pairs and self.checker.spares]
        try:
            self.reference.prepare([*pairs, *unpaired])
            self._check_all(pairs, lanes)
            for name in unpaired:
                with contextlib.suppress(NotChecked, Undecided):
                    self._match(name)
        except KeyboardInterrupt:
            report.was_interrupted = True
            raise Interrupted(report) from None
        finally:
            report.octave_version = self.reference.octave_version or self.port.octave_version
        declared = [self.settings, *map(self.settings.for_function, pairs)]
        for text in dict.fromkeys(t for s in declared for t in (*s.zero_based, *s.row_major)):
            if text not in self.checker.used_declarations:
                report.notes.append(f"{text!r} was declared, but nothing has that name")
        report.notes += self.settings.misspelt_functions(self.reference.names())
        report.notes += [*self.reference.notes, *map(str, self.port.problems)]
        if self.port.has_uncopied_files and not report:
            report.notes.append(
                "the port ran on a copy of its folder, which was too large to copy whole"
            )
        return report

    def _pairs(self) -> Pairs:
        """Pair the functions, and note in the report which are asked for and which are alone."""
        port, reference, settings, report = self.port, self.reference, self.settings, self.report
        offered, usual = reference.names(), reference.default_names()
        wanted = selected(offered, settings, self.suite)
        if port.is_builtin:
            wanted = [name for name in wanted if settings.only or name in usual]
            pairs: Pairs = {name: [Mapped(name)] for name in wanted if self.catalogue.having(name)}
            own = (self.suite or self.catalogue.default).names
        else:
            pairs, own = pair(port, wanted, offered, settings), port.names()
        may_lack_helpers = self.asks_all and not settings.only and len(pairs) < len(wanted)
        helpers = mere_helpers(reference.calls(), pairs) if may_lack_helpers else set()
        for name in wanted:
            is_expected = self.asks_all and not name.startswith("_") and name not in helpers
            if settings.only or (
                (name in pairs or is_expected) and not reference.returns_nothing(name)
            ):
                report.asked.append(name)
            if name in helpers:
                report.not_checked[name] = "a helper, which is checked through its callers"
            elif name not in pairs and (settings.only or name in usual):
                report.not_checked[name] = f"not in {port.label}"
        known = {*map(plain, offered), *(plain(m.name) for parts in pairs.values() for m in parts)}
        for name in (name for name in own if plain(name) not in known):
            if not settings.only:
                report.not_checked[name] = f"not in {reference.label}"
            with contextlib.suppress(LoadError):
                if not port.is_builtin and (spare := port.find(name)).signature.returns:
                    self.checker.spares.append(spare)
        return pairs

    def _check_all(self, pairs: Pairs, lanes: int) -> None:
        def checked(name: str) -> _Checked:
            return self._check(name, pairs[name], self.settings.for_function(name))

        slow = self.reference.slow_names()
        with contextlib.closing(in_lanes(checked, list(pairs), lanes, slow)) as done:
            for each in done:
                self._enter(each)

    def _enter(self, checked: _Checked) -> None:
        report, (name, results, omission) = self.report, checked
        report.results += results
        for result in results:
            for used in set(result.port) - set(self.reference.names()):  # A second function.
                report.not_checked.pop(used, None)
            self.settings.on_result(result)
        if omission:
            report.not_checked[name] = omission
            if self.port.is_builtin and not self.asks_all and name in report.asked:
                report.asked.remove(name)  # It only shares its name with one of ours.

    def _check(self, name: str, parts: Sequence[Mapped], settings: Settings) -> _Checked:
        """It changes nothing in the report, since other lanes may be at work."""
        results: list[Result] = []
        try:
            for check, port, result in self.checker.examined(name, parts, settings):
                results.append(result)
                if result.difference and not self.port.is_builtin:
                    diagnose(self.checker, check, port, result, settings)
                result.notes += self._remarks(check, result)
                if self.checker.tolerance(settings).description != self.report.tolerance:
                    result.notes.append(f"tolerance {self.checker.tolerance(settings).description}")
                if result.problem or (result.difference and not settings.exhaustive):
                    break
        except NotChecked as why:
            return _Checked(name, results, str(why.reason))
        except Undecided as why:
            results.append(Result(name, reason=str(why)))
        except LoadError as error:
            results.append(Result(name))
            results[-1].cannot_load(error)
        return _Checked(name, results)

    def _match(self, name: str) -> None:
        """Try a function that has no pair against the port's that have none."""
        report, settings = self.report, self.settings.for_function(name)
        match = find_match(self.checker, name, settings)
        if not match.proposal:
            if match.tried:
                report.not_checked[name] += f", and it is not {' or '.join(match.tried)}"
            return
        del report.not_checked[name]
        for mapped in match.proposal.parts:
            report.not_checked.pop(mapped.name, None)
        if match.agrees:
            report.results.append(Result(name, reason=f"{self.port.label} has no such name"))
            match.proposal.note_in(report.results[-1])
        else:
            self._enter(self._check(name, match.proposal.parts, match.proposal.added_to(settings)))
            for result in (result for result in report.results if result.function == name):
                result.notes.append(f"checked as with {shlex.join(match.proposal.words)}")

    def _remarks(self, check: Check, result: Result) -> list[str]:
        """What the user should know of a suite that they did not name."""
        if self.suite or not check.suite:
            return []
        remarks = []
        is_variant = len(self.catalogue.having(check.signature.name)) > 1
        if is_variant and check.suite != self.catalogue.default.name:
            remarks.append(f"taken as suite {check.suite}'s")
        is_plain_fault = result.ordinary_failed and isinstance(check.agreement, Rounding)
        if result.difference and not (
            self.checker.tolerance(self.settings).waives or is_plain_fault
        ):
            remarks.append(f"--suite {check.suite} waives what right solutions part on")
        return remarks
