"""A check of one function: its cases, what the reference made of them, and how the port fared."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple, Protocol, Self

from pyoctave_ml.harness.compare import Agreement, Comparison, Noise
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.rng import batch_sizes
from pyoctave_ml.harness.names import padded
from pyoctave_ml.harness.reasons import Discard, Fault
from pyoctave_ml.harness.report.results import Coverage, Difference
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import Arguments


class ExpectedCase(NamedTuple):
    """A case with the reference's outputs.

    `detail` is the reference's own error, if it is discarded for that. `waiver` is a suite's reason
    to overlook a difference on it. That and `noise` are None until they are measured.
    """

    case: Case
    outputs: Arguments
    discard: Discard | None = None
    detail: str = ""
    waiver: str | None = None
    noise: Noise | None = None

    @property
    def why_discarded(self) -> str:
        return ": ".join(filter(None, (self.discard, self.detail)))


class CaseResult(NamedTuple):
    """`outcome` is the port's, with the outputs that were compared."""

    expected: ExpectedCase
    outcome: Outcome
    comparison: Comparison

    @property
    def faults(self) -> list[Fault]:
        return [mismatch.fault for mismatch in self.comparison.mismatches]


def failures(results: Sequence[CaseResult]) -> list[CaseResult]:
    return [result for result in results if result.comparison.mismatches]


class Oracle(Protocol):
    """Where expected cases come from: a live reference, or a recording."""

    @property
    def count(self) -> int: ...

    def batches(self) -> Iterator[list[ExpectedCase]]: ...

    def measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        """Return the cases with their noise."""

    def waiver_for(self, expected: ExpectedCase) -> str | None: ...


@dataclass(frozen=True)
class Recorded:
    """Cases that were all measured beforehand."""

    cases: Sequence[ExpectedCase]

    @property
    def count(self) -> int:
        return len(self.cases)

    def batches(self) -> Iterator[list[ExpectedCase]]:
        rest = iter(self.cases)
        return (list(islice(rest, size)) for size in batch_sizes(self.count))

    def measured(self, cases: Sequence[ExpectedCase]) -> list[ExpectedCase]:
        return list(cases)

    def waiver_for(self, expected: ExpectedCase) -> str | None:
        return expected.waiver


@dataclass(frozen=True)
class Check:
    """All of one check of one function but the port.

    `inputs` says where the cases come from, and `left_out` counts the script's calls that are not
    among them. `labels`, `unrolled` and `cost` are as in `Contract`. `advice` may bear on any
    difference. `idle_text` has the places of text that no answer depends on, if they are known,
    and `coverage` is that of a recorded reference.
    """

    signature: Signature
    agreement: Agreement
    oracle: Oracle
    inputs: str
    suite: str = ""
    labels: tuple[str, ...] = ()
    unrolled: Mapping[str, str] = field(default_factory=dict)
    cost: int = 1
    left_out: int = 0
    advice: tuple[str, ...] = ()
    idle_text: Sequence[str] | None = ()
    asked_outputs: int = 0  # The most that the script took, if it made any call.
    coverage: Coverage | None = None
    explainer: Callable[..., Difference] | None = None  # In place of explain/, for a script.
    callees: tuple[str, ...] = ()  # The functions that recorded handles call.
    extra_seconds: float = 0.0  # For the port, if a call in the script was slow.

    def all_cases(self) -> list[ExpectedCase]:
        return [expected for batch in self.oracle.batches() for expected in batch]

    def with_cases(self, cases: Sequence[ExpectedCase]) -> Self:
        return replace(self, oracle=Recorded(cases))

    def output_names(self, count: int) -> list[str]:
        if parts := self.agreement.parts():
            return list(parts)
        if self.agreement.traced:
            return ["points asked", *padded(self.signature.outputs, count - 1, "output")]
        return padded(self.signature.outputs, count, "output")
