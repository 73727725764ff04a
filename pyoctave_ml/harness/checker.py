"""Examining any of a reference's functions against any of a port's, under any settings."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Protocol

from pyoctave_ml.harness.calling.binding import Binding, Candidate, Part, declared
from pyoctave_ml.harness.calling.conventions import other_vectors
from pyoctave_ml.harness.calling.forms import forms_for, note_on_others
from pyoctave_ml.harness.calling.signatures import could_be_gradient
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.compare import Tolerance
from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.discovery.mappings import Mapped, parse_mapping
from pyoctave_ml.harness.discovery.products import is_for_arrays
from pyoctave_ml.harness.discovery.sides import Side
from pyoctave_ml.harness.examining import examine
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import Fault, NotChecked, Omission, Undecided
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.report.results import Result
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.functions import FileFunction, Function


class Reference(Protocol):
    """A live reference with its plan, or a recording."""

    label: str
    seed: int
    is_live: ClassVar[bool]

    @property
    def notes(self) -> list[str]: ...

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

    def slow_names(self) -> list[str]:
        """The functions that are known to be slow to check, the slowest first."""

    def calls(self) -> Mapping[str, Sequence[str]]:
        """Which of its functions each of them, and its script, may call."""

    def prepare(self, names: Sequence[str]) -> None:
        """Get ready to give the checks of these functions."""

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        """The port tells which suite's function is meant, if the name is not enough."""


@dataclass(frozen=True)
class Checker:
    """`spares` are the port's functions that pair with none."""

    port: Side
    reference: Reference
    catalogue: Catalogue
    has_suite: bool
    spares: list[Function] = field(default_factory=list)
    used_declarations: set[str] = field(default_factory=set)

    def tolerance(self, settings: Settings) -> Tolerance:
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

    def examined(
        self, name: str, parts: Sequence[Mapped], settings: Settings
    ) -> Iterator[tuple[Check, Binding, Result]]:
        own = [(self.port.find(m.name), m) for m in parts if not self.port.is_builtin]
        checks = self.reference.checks_of(name, own or None)
        needed = forms_for(checks, own, exhaustive=settings.exhaustive)
        for forms in needed:
            for check in forms:
                port = self.bound(check, own, settings)
                result = self._examine(check, port, settings)
                if not (result.difference and result.difference.kind is Fault.OUTPUTS):
                    break
            if len(needed) < len(checks):
                result.notes.append(note_on_others(check, checks))
            if forms is needed[0]:
                result.notes += self.port.remarks_on([function for function, _ in own])
            yield check, port, result

    def _examine(self, check: Check, port: Binding, settings: Settings) -> Result:
        """A live reference in Python may be meant for either kind of vector too."""
        oracle, tolerance = check.oracle, self.tolerance(settings)
        result = examine(check, port, settings, tolerance)
        if result.verdict == "agree" or settings.vectors:
            return result
        if not (isinstance(oracle, Live) and oracle.reference.language == "Python"):
            return result
        columns = replace(check, oracle=replace(oracle, reference=other_vectors(oracle.reference)))
        other = examine(columns, port, settings, tolerance)
        return other if other.verdict == "agree" or result.verdict == "undecided" else result

    def bound(self, check: Check, own: Candidate, settings: Settings) -> Binding:
        signature, suite = check.signature, self.catalogue.named(check.suite)
        if self.port.is_builtin:
            if suite is None:
                raise NotChecked(Omission.NOT_BUILT_IN)
            return Binding((Part(suite.port(signature.name)),), signature)
        optional = suite.contracts_of(signature.name)[0].optional if suite else ()
        if check.extra_seconds:
            own = [(_given_longer(f, check.extra_seconds), mapped) for f, mapped in own]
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
            callees={name: self._callee(name, settings) for name in check.callees},
        )

    def _callee(self, name: str, settings: Settings) -> tuple[Function, tuple[int, ...] | None]:
        """A recording may name only what the port has, so it can call nothing else."""
        mappings = (parse_mapping(text) for text in settings.mapping)
        mapped = next(
            (parts[0] for own, parts in mappings if plain(own) == plain(name)), Mapped(name)
        )
        self.port.look_inside([mapped.name])
        function = self.port.find(mapped.name) if self.port.has(mapped.name) else None
        if not function or (
            function.signature.language == "Octave" and function.signature.name != name
        ):
            raise Undecided(
                f"it is passed a handle that calls {name}, which {self.port.label} lacks"
            )
        if mapped.arguments is None:
            return function, None
        return function, mapped.order(self.reference.checks_of(name)[0].signature)

    def _declared(
        self, texts: Sequence[str], check: Check, known: dict[str, str]
    ) -> dict[str, str]:
        chosen: dict[str, str] = {}
        for text in texts:
            if found := declared(text, check.signature, known):
                self.used_declarations.add(text)
                chosen |= found
        return chosen


def _given_longer(function: Function, seconds: float) -> Function:
    if isinstance(function, FileFunction):
        return replace(function, extra_seconds=seconds)
    return function
