"""A whole run: pair the two sides' functions, examine each pair, and account for the rest."""

import contextlib
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import ClassVar, Protocol

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.binding import Binding, Candidate, Part, declared
from pyoctave_ml.harness.calling.conventions import other_vectors
from pyoctave_ml.harness.calling.signatures import could_be_gradient, is_short_for, most_alike
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.discovery.mappings import Mapped, parse_mapping
from pyoctave_ml.harness.discovery.pairing import Pairs, mere_helpers, pair, selected
from pyoctave_ml.harness.discovery.products import is_for_arrays
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.examining import examine
from pyoctave_ml.harness.judging import Judge
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.proposing import (
    Proposal,
    is_template,
    probes_of,
    proposals,
    signature_fault,
)
from pyoctave_ml.harness.reasons import NotChecked, Omission, Undecided
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report import Interrupted, Report
from pyoctave_ml.harness.report.results import Cause, Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.functions import Function
from pyoctave_ml.runtime.protocol.problems import LoadError, Problem

# How many of the port's functions are tried for one that has no pair, and proposals for each.
_SPARES, _PROPOSALS = 4, 3
_BLANK = Cause("a blank template", "it computes nothing yet; fill it in.")


class Reference(Protocol):
    """A live reference with its plan, or a recording."""

    label: str
    seed: int
    notes: list[str]
    is_live: ClassVar[bool]

    @property
    def octave_version(self) -> str: ...

    @property
    def is_builtin(self) -> bool: ...

    @property
    def suite_name(self) -> str | None: ...

    def names(self) -> list[str]: ...

    def default_names(self) -> list[str]:
        """The functions that a user expects to hear of, even if they are not checked."""

    def returns_nothing(self, name: str) -> bool: ...

    def calls(self) -> Mapping[str, Sequence[str]]:
        """Which of its functions each of them, and its script, may call."""

    def prepare(self, names: Sequence[str]) -> None:
        """Get ready to give the checks of these functions."""

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        """The port tells which suite's function is meant, if the name is not enough."""


class Run:
    def __init__(
        self, port: Side, reference: Reference, settings: Settings, catalogue: Catalogue
    ) -> None:
        self.port, self.reference, self.settings = port, reference, settings
        self.catalogue, self.suite = catalogue, catalogue.named(settings.suite)
        self.report = Report(port.label, reference.label, reference.seed)
        self.used_declarations: set[str] = set()
        self.has_suite = bool(settings.suite or reference.suite_name)
        # A side that is built in has a whole course to offer, of which few want all.
        is_open = not self.has_suite and (reference.is_builtin or port.is_builtin)
        self.asks_all = bool(settings.only) or not (is_open or callable(port.source))
        self.spares: list[Function] = []  # The port's functions that pair with none.

    def finish(self) -> Report:
        report, pairs = self.report, self._pairs()
        report.tolerance = self._tolerance(self.settings).description
        unpaired = [name for name in report.asked if name not in pairs and self.spares]
        try:
            self.reference.prepare([*pairs, *unpaired])
            for name, parts in pairs.items():
                self._check(name, parts)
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
            if text not in self.used_declarations:
                report.notes.append(f"{text!r} was declared, but nothing has that name")
        report.notes += self.settings.misspelt_functions(self.reference.names())
        report.notes += [*self.reference.notes, *map(str, self.port.problems)]
        if self.port.has_uncopied_files and not report:
            report.notes.append(
                "the port ran on a copy of its folder, which was too large to copy whole"
            )
        return report

    def _tolerance(self, settings: Settings) -> Tolerance:
        reference = self.reference
        return Tolerance(
            settings.rtol,
            settings.atol,
            settings.strict,
            settings.lenient,
            exact=self.port.is_builtin and reference.is_builtin and reference.is_live,
            # A suite's waivers describe its own functions, not all that share their names.
            waives=self.has_suite or reference.is_builtin,
        )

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
                    self.spares.append(spare)
        return pairs

    def _check(self, name: str, parts: Sequence[Mapped]) -> None:
        report, settings = self.report, self.settings.for_function(name)
        try:
            for check, port, result in self._examined(name, parts, settings):
                report.results.append(result)
                if result.difference and not self.port.is_builtin:
                    self._diagnose(check, port, result, settings)
                result.notes += self._remarks(check, result)
                if self._tolerance(settings).description != report.tolerance:
                    result.notes.append(f"tolerance {self._tolerance(settings).description}")
                if result.problem or (result.difference and not settings.exhaustive):
                    break
        except NotChecked as why:
            report.not_checked[name] = str(why.reason)
            if self.port.is_builtin and not self.asks_all and name in report.asked:
                report.asked.remove(name)  # It only shares its name with one of ours.
        except Undecided as why:
            report.results.append(Result(name, reason=str(why)))
        except LoadError as error:
            report.results.append(Result(name))
            report.results[-1].cannot_load(error)

    def _examined(
        self, name: str, parts: Sequence[Mapped], settings: Settings
    ) -> Iterator[tuple[Check, Binding, Result]]:
        own = [(self.port.find(m.name), m) for m in parts if not self.port.is_builtin]
        for check in self.reference.checks_of(name, own or None):
            port = self._bound(check, own, settings)
            yield check, port, self._examine(check, port, settings)

    def _examine(self, check: Check, port: Binding, settings: Settings) -> Result:
        """A live reference in Python may be meant for either kind of vector too."""
        oracle, tolerance = check.oracle, self._tolerance(settings)
        result = examine(check, port, settings, tolerance)
        if result.verdict == "agree" or settings.vectors:
            return result
        if not (isinstance(oracle, Live) and oracle.reference.language == "Python"):
            return result
        columns = replace(check, oracle=replace(oracle, reference=other_vectors(oracle.reference)))
        other = examine(columns, port, settings, tolerance)
        return other if other.verdict == "agree" or result.verdict == "undecided" else result

    def _diagnose(self, check: Check, port: Binding, result: Result, settings: Settings) -> None:
        """See whether a port that differs is blank, cannot be called, or has its own convention."""
        difference = result.difference
        assert difference
        if difference.kind.ends_the_run or check.agreement.traced or not settings.explain:
            return
        if is_template(difference, [part.function.signature for part in port.parts]):
            if difference.got == "0" or not difference.cause:
                result.difference = replace(difference, cause=_BLANK)
            return
        judge = Judge(check, self._tolerance(settings))
        with contextlib.suppress(Undecided, LoadError):
            if not (probes := probes_of(judge, result.failed)):
                return
            has_no_answer = len(result.failed) == result.evidence
            if has_no_answer and (fault := signature_fault(port, probes)):
                result.difference, result.problem = None, Problem.SIGNATURE
                result.reason = result.error = fault
                return
            found = proposals(judge, port, probes, settings, is_paired=True)
            parts = [part.mapped(port.signature) for part in port.parts]
            if proposal := self._confirm(found, parts, result, settings):
                result.difference = replace(difference, cause=proposal.cause)

    def _match(self, name: str) -> None:
        """Try a function that has no pair against the port's that have none."""
        report, settings = self.report, self.settings.for_function(name)
        check = self.reference.checks_of(name)[0]
        judge, tried = Judge(check, self._tolerance(settings)), []
        spares = most_alike(self.spares, check.signature, _SPARES)
        probes = probes_of(judge) if spares else []
        for spare in spares if probes else ():
            mapped = Mapped(spare.signature.name)
            port, result = self._bound(check, [(spare, mapped)], settings), Result(name)
            with contextlib.suppress(LoadError):
                if signature_fault(port, probes):
                    continue
                found = proposals(judge, port, probes, settings, is_paired=False)
                self._confirm(found, [mapped], result, settings)
                tried.append(spare.signature)
            if result.agrees_with:
                result.reason = f"{self.port.label} has no function of that name"
                report.results.append(result)
                del report.not_checked[name]
                return
        if short := next((own for own in tried if is_short_for(own, check.signature)), None):
            del report.not_checked[name]
            report.not_checked.pop(short.name, None)
            self._check(name, [Mapped(short.name)])
            report.results[-1].notes.append(f"taken to be the port's {short.name}")
        elif tried:
            report.not_checked[name] += f", and it is not {' or '.join(own.name for own in tried)}"

    def _confirm(
        self, found: Iterator[Proposal], parts: Sequence[Mapped], result: Result, settings: Settings
    ) -> Proposal | None:
        """Check the function as the command would with each proposal's options, and note in the
        result the first that agrees. Failing that, one that cures most cases is worth naming."""
        nearest, note = None, ""
        for proposal in islice(found, _PROPOSALS):
            mapped = parse_mapping(proposal.mapping[0])[1] if proposal.mapping else parts
            declared = replace(proposal.added_to(settings), explain=False)
            with contextlib.suppress(CannotRun, NotChecked, Undecided):
                results = (again for *_, again in self._examined(result.function, mapped, declared))
                left = next((again for again in results if again.verdict != "agree"), None)
                if left is None:
                    result.agrees_if, result.agrees_with = proposal.clause, proposal.words
                    return proposal
                if not nearest and 0 < 2 * _share_failed(left) < _share_failed(result):
                    count = f"{len(left.failed)} of {left.cases} cases"
                    nearest, note = proposal, f"with {shlex.join(proposal.words)}, {count} differ"
        if nearest:
            result.notes.append(note)
        return nearest

    def _remarks(self, check: Check, result: Result) -> list[str]:
        """What the user should know of a suite that they did not name."""
        if self.suite or not check.suite:
            return []
        remarks = []
        is_variant = len(self.catalogue.having(check.signature.name)) > 1
        if is_variant and check.suite != self.catalogue.default.name:
            remarks.append(f"taken as suite {check.suite}'s")
        is_plain_fault = result.ordinary_failed and isinstance(check.agreement, Rounding)
        if result.difference and not (self._tolerance(self.settings).waives or is_plain_fault):
            remarks.append(f"--suite {check.suite} waives what right solutions part on")
        return remarks

    def _bound(self, check: Check, own: Candidate, settings: Settings) -> Binding:
        signature, suite = check.signature, self.catalogue.named(check.suite)
        if self.port.is_builtin:
            if suite is None:
                raise NotChecked(Omission.NOT_BUILT_IN)
            return Binding((Part(suite.port(signature.name)),), signature)
        optional = suite.contracts_of(signature.name)[0].optional if suite else ()
        parts = tuple(Part.of(function, mapped, signature, optional) for function, mapped in own)
        labels = self._declared(settings.zero_based, check, dict.fromkeys(check.labels, ""))
        unrolled = self._declared(settings.row_major, check, dict(check.unrolled))
        return Binding(
            parts,
            signature,
            zero_based=frozenset(labels),
            row_major=unrolled,
            gradients=tuple(f for f in self.spares if could_be_gradient(f.signature.name)),
            is_for_arrays=is_for_arrays(parts[0].function, self.port.functions),
            asked_outputs=0 if settings.exhaustive else check.asked_outputs,
        )

    def _declared(
        self, texts: Sequence[str], check: Check, known: dict[str, str]
    ) -> dict[str, str]:
        chosen: dict[str, str] = {}
        for text in texts:
            if found := declared(text, check.signature, known):
                self.used_declarations.add(text)
                chosen |= found
        return chosen


def _share_failed(result: Result) -> float:
    return len(result.failed) / max(result.evidence, 1)
