"""What is known of a built-in function: its valid inputs, and how outcomes must agree."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyoctave_ml.bridge.mfiles import read_signature
from pyoctave_ml.files import OCTAVE_REF
from pyoctave_ml.harness.agreement import Agreement, Rounding
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.dice import Dice
from pyoctave_ml.harness.inputs.patterns import PATTERNS
from pyoctave_ml.harness.inputs.spec import Spec
from pyoctave_ml.harness.names import plain
from pyoctave_ml.worker.signature import Signature
from pyoctave_ml.worker.values import Arguments, Value

Adjust = Callable[[list[Value], Dice], list[Value]]

# A spec's hooks see the values before their patterns are applied.
with_ones = PATTERNS["with ones"]


@dataclass(frozen=True)
class Contract:
    """One check of one function.

    Cases come from `specs`, or else from `data`. A slow case counts as `weight` ordinary ones.
    `excuse` says why a difference on a case would be no fault, or returns "". `labels` names the
    arguments and outputs that are 1-based, and `unrolled` gives the matrices in each unrolled one.
    A port may leave out the `optional` last arguments.
    """

    name: str
    specs: Sequence[Spec] = ()
    agreement: Agreement = Rounding()  # noqa: RUF009
    weight: int = 1
    excuse: Callable[[Arguments], str] | None = None
    data: tuple[str, Callable[[], list[Case]]] | None = None
    labels: tuple[str, ...] = ()
    unrolled: Mapping[str, str] = field(default_factory=dict)
    optional: tuple[str, ...] = ()


@dataclass(frozen=True)
class Suite:
    """Contracts, the module that ports them, and their folders under `octave_ref`."""

    name: str
    module: str
    subfolders: tuple[str, ...]
    contracts: Sequence[Contract]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(contract.name for contract in self.contracts))

    @property
    def folders(self) -> list[Path]:
        return [*(OCTAVE_REF / subfolder for subfolder in self.subfolders), OCTAVE_REF]

    def contracts_of(self, name: str) -> list[Contract]:
        return [contract for contract in self.contracts if plain(contract.name) == plain(name)]

    def signature(self, name: str) -> Signature:
        name = self.contracts_of(name)[0].name
        file = next(file for folder in self.folders if (file := folder / f"{name}.m").exists())
        signature = read_signature(file)
        assert signature
        return signature

    def port(self, name: str) -> Callable[..., Any]:
        name = self.contracts_of(name)[0].name
        function: Callable[..., Any] = getattr(importlib.import_module(self.module), name)
        return function


def exercise(name: str, *contracts: Contract, borrows: tuple[str, ...] = ()) -> Suite:
    """The suite of a course exercise, some of whose .m files may be those that it `borrows`."""
    return Suite(name, f"pyoctave_ml.course.{name}", (name, *borrows), contracts)
