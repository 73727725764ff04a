"""The parts that every kind of agreement shares."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple, Self

import numpy as np

from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.runtime.protocol.values import Arguments, Array, Value

Noise = tuple[Array, ...]


class Tolerance(NamedTuple):
    """`rtol`, `atol`, `strict` and `lenient` are as in `Settings`. `exact` holds an optimiser to
    the last bit. A suite's waivers, and its latitude for other optimisers, need `waives`.
    """

    rtol: float | None = None
    atol: float | None = None
    strict: bool = False
    lenient: bool = False
    exact: bool = False
    waives: bool = False

    @property
    def replaced(self) -> bool:
        return self.rtol is not None or self.atol is not None

    @property
    def description(self) -> str:
        bounds = {"rtol": self.rtol, "atol": self.atol}
        given = [f"{name} {bound:g}" for name, bound in bounds.items() if bound is not None]
        return f"replaced by {', '.join(given)}" if given else "default"


class Mismatch(NamedTuple):
    """`output` is 0-based, and `where` follows the output's name, as in `(2,1)` or `.mean`.

    In scripts, `lines` are where each side made what differs.
    """

    fault: Fault
    text: str = ""
    output: int | None = None
    where: str = ""
    expected: str = ""
    got: str = ""
    lines: tuple[int, int] = (0, 0)


@dataclass(slots=True)
class Comparison:
    """One case, judged.

    `mentions` are differences of form, each a clause. A case is no evidence if it has a `discard`
    or a `waiver` and no mismatch. `reach` is how many iterations or evaluations were compared.
    `right_outputs` are those that are right although a mismatch is of the whole call.
    `notes` are for the report, and are no fault. `unproved` says why it is not enough that nothing
    differs, if it is not.
    """

    mismatches: list[Mismatch] = field(default_factory=list)
    mentions: set[str] = field(default_factory=set)
    error: float = 0.0
    discard: Discard | None = None
    waiver: str | None = None
    reach: int = 0
    right_outputs: Collection[int] = ()
    notes: set[str] = field(default_factory=set)
    unproved: str = ""
    is_before_draws: bool = False  # A mismatch comes before the reference's first random number.


@dataclass(frozen=True)
class Agreement(ABC):
    """A rule for comparing outcomes. Recordings store its `kind` and its fields, by those names."""

    kinds: ClassVar[dict[str, type["Agreement"]]] = {}
    kind: ClassVar[str]
    always_measures: ClassVar[bool] = False  # Else noise is measured only to explain a mismatch.
    needs_a_solver: ClassVar[bool] = False  # It suits only a reference that calls an optimiser.
    random: ClassVar[bool] = False
    traced: ClassVar[bool] = False  # The points asked for come before the function's outputs.
    separable: ClassVar[bool] = True  # Else one wrong output leaves the others unjudged.
    reach_unit: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            Agreement.kinds[cls.kind] = cls

    @abstractmethod
    def describe(self, largest_error: float) -> str:
        """Name the kind of check, for the report."""

    @abstractmethod
    def judge(
        self,
        arguments: Arguments,
        expected: Arguments,
        got: Arguments,
        noise: Noise | None,
        tolerance: Tolerance,
    ) -> Comparison: ...

    def parts(self) -> Sequence[str]:
        """What `Mismatch.output` counts, if that is the parts of one output."""
        return ()

    def for_outputs(self, sample: Sequence[Arguments]) -> Self:
        """Return the agreement for a function that gave these outputs on ordinary cases."""
        return self

    def compared(
        self, expected: Arguments, outputs: Arguments, wrong: Collection[int | None]
    ) -> dict[str, Value]:
        """What is compared, by name, in those of either side's outputs that are `wrong`.
        They show whether a port only puts random numbers to other uses."""
        return {str(k): output for k, output in enumerate(outputs) if k in wrong}

    def unsuited(self, arguments: Arguments, expected: Arguments) -> str:
        """Why this kind of agreement does not suit a reference that gave these outputs."""
        return ""

    def nudged(self, arguments: Arguments, rng: np.random.Generator) -> list[Arguments]:
        """Return the copies of a case on which the reference's noise is measured."""
        return []

    def measure(
        self, arguments: Arguments, expected: Arguments, reruns: list[Arguments | None]
    ) -> Noise:
        """Reduce the reference's outputs on those copies, with None for each failure."""
        return ()
