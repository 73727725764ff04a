"""What may be known of a function beforehand. The engine is handed a catalogue of it."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.compare import Agreement, Rounding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import Edge
from pyoctave_ml.runtime.functions import LiveFunction
from pyoctave_ml.runtime.octave.signatures import read_signature
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import Arguments

_PORT_SECONDS = 600


class CommonEdge(StrEnum):
    """The edges that the grader takes to be harmless in any assignment."""

    ONE_EXAMPLE = "one example"
    NO_FEATURES = "no features"
    ONE_FEATURE = "one feature"
    TIE = "an exact tie"
    SINGULAR = "a singular system"
    WIDE = "more features than examples"
    VECTOR = Edge.VECTOR.value
    SYSTEM = Edge.SYSTEM.value
    UNITS = Edge.UNITS.value
    EMPTY_INTERVAL = Edge.EMPTY_INTERVAL.value


@dataclass(frozen=True)
class Contract:
    """One check of one function: its valid inputs, and how outcomes must agree.

    Cases come from `specs`, or else from `data`. A slow case has the `cost` of so many ordinary
    ones. `waiver` says why a difference on a case would be no fault. `labels` names the arguments
    and outputs that are 1-based, and `unrolled` gives the matrices in each unrolled one. A port may
    leave out the `optional` last arguments. `waived_specs` give invalid input, which is worth
    trying only where the waiver applies.
    """

    name: str
    specs: Sequence[Spec] = ()
    agreement: Agreement = field(default_factory=Rounding)
    cost: int = 1
    waiver: Callable[[Arguments], str | None] | None = None
    data: tuple[str, Callable[[], list[Case]]] | None = None
    labels: tuple[str, ...] = ()
    unrolled: Mapping[str, str] = field(default_factory=dict)
    optional: tuple[str, ...] = ()
    waived_specs: Sequence[Spec] = ()


@dataclass(frozen=True)
class Suite:
    """Contracts, the module that ports their functions, and the folders of their .m files."""

    name: str
    module: str
    folders: Sequence[Path]
    contracts: Sequence[Contract]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(contract.name for contract in self.contracts))

    def contracts_of(self, name: str) -> list[Contract]:
        return [contract for contract in self.contracts if plain(contract.name) == plain(name)]

    def signature(self, name: str) -> Signature:
        name = self.contracts_of(name)[0].name
        file = next(file for folder in self.folders if (file := folder / f"{name}.m").exists())
        signature = read_signature(file)
        assert signature
        return signature

    def port(self, name: str) -> LiveFunction:
        name = self.contracts_of(name)[0].name
        function = getattr(importlib.import_module(self.module), name)
        return LiveFunction.of(function, name, _PORT_SECONDS, self.module)


@dataclass(frozen=True)
class Catalogue:
    """The first suite is checked when nothing else is asked for."""

    suites: Sequence[Suite]

    @property
    def default(self) -> Suite:
        return self.suites[0]

    def named(self, name: str | None) -> Suite | None:
        found = next((suite for suite in self.suites if suite.name == name), None)
        if name and found is None:
            names = ", ".join(suite.name for suite in self.suites)
            raise CannotRun(f"there is no suite {name}: choose from {names}")
        return found

    def having(self, function: str) -> list[Suite]:
        """The first suite of each distinct contract of this name."""
        found: dict[int, Suite] = {}
        for suite in self.suites:
            for contract in suite.contracts_of(function)[:1]:
                found.setdefault(id(contract), suite)
        return list(found.values())
