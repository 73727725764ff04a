"""A whole run: pair the two sides' functions, examine each pair, and account for the rest."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, Protocol

from pyoctave_ml.harness.calling.binding import Binding, Candidate, Part, declared
from pyoctave_ml.harness.calling.conventions import other_vectors
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.compare import Rounding, Tolerance
from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.discovery.pairing import Pairs, pair, selected
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.examining import examine
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import NotChecked, Omission, Undecided
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report import Interrupted, Report
from pyoctave_ml.harness.report.results import Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.protocol.problems import LoadError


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
        has_suite = bool(settings.suite or reference.suite_name)
        # A side that is built in has a whole course to offer, of which few want all.
        is_open = not has_suite and (reference.is_builtin or port.is_builtin)
        self.asks_all = bool(settings.only) or not (is_open or callable(port.source))
        self.tolerance = Tolerance(
            settings.rtol,
            settings.atol,
            settings.strict,
            settings.lenient,
            exact=port.is_builtin and reference.is_builtin and reference.is_live,
            # A suite's waivers describe its own functions, not all that share their names.
            waives=has_suite or reference.is_builtin,
        )

    def finish(self) -> Report:
        report, pairs = self.report, self._pairs()
        report.tolerance = self.tolerance.description
        try:
            self.reference.prepare(list(pairs))
            for name, parts in pairs.items():
                self._check(name, parts)
        except KeyboardInterrupt:
            report.was_interrupted = True
            raise Interrupted(report) from None
        finally:
            report.octave_version = self.reference.octave_version or self.port.octave_version
        for declaration in (*self.settings.zero_based, *self.settings.row_major):
            if declaration not in self.used_declarations:
                report.notes.append(f"{declaration!r} was declared, but nothing has that name")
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
            pairs, own = pair(port, wanted, offered, settings.mapping), port.names()
        for name in wanted:
            is_expected = self.asks_all and not name.startswith("_")
            if settings.only or (
                (name in pairs or is_expected) and not reference.returns_nothing(name)
            ):
                report.asked.append(name)
            if name not in pairs and (settings.only or name in usual):
                report.not_checked[name] = f"not in {port.label}"
        known = {*map(plain, offered), *(plain(m.name) for parts in pairs.values() for m in parts)}
        for name in own if not settings.only else ():
            if plain(name) not in known:
                report.not_checked[name] = f"not in {reference.label}"
        return pairs

    def _check(self, name: str, parts: Sequence[Mapped]) -> None:
        report = self.report
        try:
            own = [(self.port.find(m.name), m) for m in parts if not self.port.is_builtin]
            for check in self.reference.checks_of(name, own or None):
                result = self._examine(check, self._bound(check, own))
                result.notes += self._remarks(check, result)
                report.results.append(result)
                if result.problem or (result.difference and not self.settings.exhaustive):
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

    def _examine(self, check: Check, port: Binding) -> Result:
        """A live reference in Python may be meant for either kind of vector too."""
        oracle, settings = check.oracle, self.settings
        result = examine(check, port, settings, self.tolerance)
        if result.verdict == "agree" or settings.vectors:
            return result
        if not (isinstance(oracle, Live) and oracle.reference.language == "Python"):
            return result
        columns = replace(check, oracle=replace(oracle, reference=other_vectors(oracle.reference)))
        other = examine(columns, port, settings, self.tolerance)
        return other if other.verdict == "agree" or result.verdict == "undecided" else result

    def _remarks(self, check: Check, result: Result) -> list[str]:
        """What the user should know of a suite that they did not name."""
        if self.suite or not check.suite:
            return []
        remarks = []
        is_variant = len(self.catalogue.having(check.signature.name)) > 1
        if is_variant and check.suite != self.catalogue.default.name:
            remarks.append(f"taken as suite {check.suite}'s")
        is_plain_fault = result.ordinary_failed and isinstance(check.agreement, Rounding)
        if result.difference and not (self.tolerance.waives or is_plain_fault):
            remarks.append(f"--suite {check.suite} waives what right solutions part on")
        return remarks

    def _bound(self, check: Check, own: Candidate) -> Binding:
        signature, suite = check.signature, self.catalogue.named(check.suite)
        if self.port.is_builtin:
            if suite is None:
                raise NotChecked(Omission.NOT_BUILT_IN)
            return Binding((Part(suite.port(signature.name)),), signature)
        optional = suite.contracts_of(signature.name)[0].optional if suite else ()
        parts = tuple(Part.of(function, mapped, signature, optional) for function, mapped in own)
        labels = self._declared(self.settings.zero_based, check, dict.fromkeys(check.labels, ""))
        unrolled = self._declared(self.settings.row_major, check, dict(check.unrolled))
        return Binding(parts, signature, zero_based=frozenset(labels), row_major=unrolled)

    def _declared(
        self, texts: Sequence[str], check: Check, known: dict[str, str]
    ) -> dict[str, str]:
        chosen: dict[str, str] = {}
        for text in texts:
            if found := declared(text, check.signature, known):
                self.used_declarations.add(text)
                chosen |= found
        return chosen
